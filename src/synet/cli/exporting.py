"""`synet export`, `preview`, `audit` and `impact`."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from synet.cli.common import Force, Json, print_json
from synet.errors import InputError
from synet.progress import note

if TYPE_CHECKING:
    from synet.auditing import Audit
    from synet.formats import Analyzer
    from synet.impact import Impact

app = typer.Typer()

_ENGINES = "solr, elasticsearch, opensearch, meilisearch, typesense, postgres-synonym, postgres-thesaurus, querqy"

Source = Annotated[str, typer.Argument(help="A project, a synonym file, or - for standard input.", show_default=False)]
From = Annotated[str | None, typer.Option("--from", help="The source's format.  [default: detected]")]
TermColumns = Annotated[
    list[str] | None, typer.Option("--term-column", help="A column of terms in a table, by name or number. Repeat it.")
]
IdColumn = Annotated[str | None, typer.Option("--id-column", help="The column of concept ids in a table.")]
Header = Annotated[
    bool | None, typer.Option("--header/--no-header", help="Whether a table has a header row.  [default: detected]")
]
Labels = Annotated[str | None, typer.Option("--language", help="Keep only the labels with this language tag, or none.")]
Stemmer = Annotated[str | None, typer.Option(help="Your analyzer's Snowball stemmer, such as english or german.")]
StopWords = Annotated[str | None, typer.Option(help="Your analyzer's stop words: a file of them, or 'english'.")]
Tokenizer = Annotated[Literal["standard", "whitespace"], typer.Option(help="Your analyzer's tokenizer.")]
KeepCase = Annotated[bool, typer.Option("--keep-case", help="Your analyzer does not fold case.")]
FoldAccents = Annotated[bool, typer.Option("--fold-accents", help="Your analyzer folds accents.")]
Target = Annotated[str, typer.Option("--target", help=f"The engine: {_ENGINES}.")]
Queries = Annotated[
    str | None, typer.Option("--queries", help="A log of your users' queries, one a line, with or without counts.")
]
TextColumns = Annotated[list[str] | None, typer.Option("--column", help="A text column of the corpus's records.")]
Ambiguous = Annotated[
    Literal["one-way", "two-way", "drop"] | None,
    typer.Option(help="How to write a term that is in several sets.  [default: one-way, where the format can]"),
]


def _analyzer(
    stemmer: str | None, stop_words: str | None, tokenizer: Any, keep_case: bool, accents: bool
) -> "Analyzer":
    from synet.formats.analysis import Analyzer, read_stop_words

    stops = read_stop_words(stop_words) if stop_words else frozenset()
    return Analyzer(stemmer, stops, tokenizer, fold_case=not keep_case, fold_accents=accents)


def _reading(format: str | None, columns: Sequence[str] | None, *others: Any) -> dict[str, Any]:
    """The options of `read_synonyms` that the user gave."""
    options = zip(("format", "columns", "id_column", "header", "language"), (format, columns, *others), strict=True)
    return {name: value for name, value in options if value is not None}


def _source(source: str, *reading: Any) -> Any:
    """The source as read with the user's options. Without any it stays a path, so that a project keeps its weights."""
    from synet.formats import read_source

    options = _reading(*reading)
    return read_source(source, **options) if options else source


def _keep_source(source: str, *outputs: Path | None) -> None:
    for path in filter(None, outputs):
        if path.exists() and Path(source).exists() and path.samefile(source):
            raise InputError(path, "this is the source, and some of it may be lost. Choose another output.")


@app.command()
def export(
    source: Source,
    format: Annotated[str, typer.Option("--format", "-f", help=f"{_ENGINES}, wordnet, skos, csv, xlsx or jsonl.")],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="[default: standard output]")] = None,
    ambiguous: Ambiguous = None,
    phase: Annotated[Literal["search", "index"], typer.Option(help="When the engine applies the file.")] = "search",
    only_new: Annotated[bool, typer.Option("--only-new", help="Only what your own files did not have.")] = False,
    limits: Annotated[bool, typer.Option(help="Cut to the size that every version of the engine takes.")] = True,
    report: Annotated[Path | None, typer.Option(help="List all that the format cannot hold, as JSON Lines.")] = None,
    stemmer: Stemmer = None,
    stop_words: StopWords = None,
    tokenizer: Tokenizer = "standard",
    keep_case: KeepCase = False,
    fold_accents: FoldAccents = False,
    source_format: From = None,
    term_columns: TermColumns = None,
    id_column: IdColumn = None,
    header: Header = None,
    language: Labels = None,
    as_json: Annotated[bool, typer.Option("--json", help="With -o: print what was lost as JSON Lines.")] = False,
    force: Force = False,
) -> None:
    """Write a project's synonyms, or those of any synonym file, for a search engine or a knowledge graph."""
    from synet.files import check_output, write_atomically
    from synet.formats import summarise_losses, write_synonyms

    _keep_source(source, output, report)
    if report:
        check_output(report, lambda path: path.is_file() and path.read_bytes().startswith(b'{"kind":'), force=force)
    losses = write_synonyms(
        _source(source, source_format, term_columns, id_column, header, language),
        format,
        output,
        analyzer=_analyzer(stemmer, stop_words, tokenizer, keep_case, fold_accents),
        ambiguous=ambiguous,
        phase=phase,
        only_new=only_new,
        limits=limits,
        force=force,
    )
    for line in summarise_losses(losses):
        note(line)
    if report:
        with write_atomically(report) as stream:
            stream.writelines(json.dumps(asdict(loss), ensure_ascii=False) + "\n" for loss in losses)
    if as_json and output:
        print_json(map(asdict, losses))
    elif losses and not report:
        note("To list each of them, with its line and reason, add --report FILE.")


@app.command()
def preview(
    source: Source,
    queries: Annotated[list[str], typer.Argument(help="Queries to try.", show_default=False)],
    target: Target = "solr",
    ambiguous: Ambiguous = None,
    stemmer: Stemmer = None,
    stop_words: StopWords = None,
    tokenizer: Tokenizer = "standard",
    keep_case: KeepCase = False,
    fold_accents: FoldAccents = False,
    source_format: From = None,
    term_columns: TermColumns = None,
    id_column: IdColumn = None,
    header: Header = None,
    language: Labels = None,
    as_json: Json = False,
) -> None:
    """Show what a query will search for once the export is loaded in an engine."""
    from synet.formats import Analyzer, Preview, Previewer
    from synet.formats.reading import as_project

    analyzer = _analyzer(stemmer, stop_words, tokenizer, keep_case, fold_accents)
    synonyms = _source(source, source_format, term_columns, id_column, header, language)
    project = as_project(synonyms)
    preview_one: Callable[[str], Preview]
    if project and analyzer == Analyzer() and ambiguous is None:
        preview_one = partial(project.preview, format=target)
    else:
        preview_one = Previewer(synonyms, target, analyzer=analyzer, ambiguous=ambiguous).preview
    for found in map(preview_one, queries):
        if as_json:
            parts, losses = [part.terms for part in found.parts], [asdict(loss) for loss in found.losses]
            print_json([{"query": found.query, "finds": found.finds, "parts": parts, "losses": losses}])
            continue
        rewritten = (f"({' | '.join(part.terms)})" if part.terms[1:] else part.terms[0] for part in found.parts)
        print(f"{found.query} → {' '.join(rewritten)}")
        for reason in dict.fromkeys(f"  {loss.terms[0]}: {loss.reason}" for loss in found.losses):
            print(reason)


@app.command()
def audit(
    source: Source,
    corpus: Annotated[list[str] | None, typer.Option(help="Your documents, for unused and missing terms.")] = None,
    target: Annotated[str | None, typer.Option(help=f"The engine that must load the file: {_ENGINES}.")] = None,
    queries: Queries = None,
    repair: Annotated[Path | None, typer.Option("--repair", "--output", "-o", help="Write a repaired copy.")] = None,
    show_all: Annotated[
        bool, typer.Option("--all", help="List every finding, not the first few of each kind.")
    ] = False,
    encoder: Annotated[str | None, typer.Option(help="A folder with the default encoder, or 'none'.")] = None,
    text_columns: TextColumns = None,
    stemmer: Stemmer = None,
    stop_words: StopWords = None,
    tokenizer: Tokenizer = "standard",
    keep_case: KeepCase = False,
    fold_accents: FoldAccents = False,
    source_format: From = None,
    term_columns: TermColumns = None,
    id_column: IdColumn = None,
    header: Header = None,
    language: Labels = None,
    as_json: Json = False,
    force: Force = False,
) -> None:
    """Report what is wrong with a synonym file, worst first. The status is 1 if there are errors."""
    from synet.auditing import audit
    from synet.formats import summarise_losses

    _keep_source(source, repair)
    result = audit(
        source,
        corpus=corpus,
        queries=queries,
        target=target,
        analyzer=_analyzer(stemmer, stop_words, tokenizer, keep_case, fold_accents),
        encoder=encoder,
        corpus_columns=text_columns or (),
        **_reading(source_format, term_columns, id_column, header, language),
    )
    if as_json:
        print_json(finding.as_json() for finding in result)
    else:
        _print_audit(result, source, show_all)
    if repair:
        for line in summarise_losses(result.write_repaired(repair, force=force)):
            note(line)
        note(f"Wrote {repair}, in which {sum(bool(finding.edits) for finding in result):,} findings are mended.")
    raise typer.Exit(1 if result.errors else 0)


def _print_audit(result: "Audit", source: str, show_all: bool) -> None:
    from synet.auditing.findings import KINDS

    seen: Counter[tuple[str, str]] = Counter()
    for finding in result:
        seen[finding.severity, finding.kind] += 1
        if show_all or seen[finding.severity, finding.kind] <= (3 if finding.severity == "note" else 10):
            lines = ",".join(map(str, finding.lines[:8])) + ",…" * (len(finding.lines) > 8)
            searches = f" ({finding.searches:,} searches)" if finding.searches else ""
            print(f"{Path(source).name}{':' * bool(lines)}{lines}: {finding.severity}: {finding.kind}{searches}")
            print(f"  {finding.message}\n  {finding.remedy}\n")
    entries = len(result.thesaurus.sets) + len(result.thesaurus.rules)
    print(f"Sets and rules: {entries:,}. " + (f"Findings: {len(result):,}." if len(result) else "Nothing found."))
    for (severity, kind), count in seen.items():
        hidden = not show_all and count > (3 if severity == "note" else 10)
        print(f"{count:7,}  {severity:8} {KINDS[kind]}{' (--all lists them all)' * hidden}")


@app.command()
def impact(
    source: Source,
    corpus: Annotated[list[str], typer.Option(help="The documents to search.", show_default=False)],
    queries: Queries = None,
    judgments: Annotated[str | None, typer.Option(help="Rows of query, document and grade, or TREC qrels.")] = None,
    before: Annotated[str | None, typer.Option(help="The synonym file that is live today.  [default: none]")] = None,
    as_written: Annotated[bool, typer.Option("--as-written", help="Take the source as it is, not exported.")] = False,
    text_columns: TextColumns = None,
    stemmer: Stemmer = None,
    stop_words: StopWords = None,
    tokenizer: Tokenizer = "standard",
    fold_accents: FoldAccents = False,
    source_format: From = None,
    term_columns: TermColumns = None,
    id_column: IdColumn = None,
    header: Header = None,
    language: Labels = None,
    as_json: Json = False,
) -> None:
    """Search your documents for your users' queries, before and after the synonyms."""
    from synet.impact import measure_impact

    analyzer = _analyzer(stemmer, stop_words, tokenizer, False, fold_accents)
    options = {"judgments": judgments, "before": before, "analyzer": analyzer, "as_written": as_written}
    synonyms = _source(source, source_format, term_columns, id_column, header, language)
    result = measure_impact(synonyms, corpus, queries, columns=text_columns or (), **options)  # type: ignore[arg-type]
    if as_json:
        print_json(map(asdict, result.queries))
    else:
        _print_impact(result)
    for line in result.summary():
        (note if as_json else print)(line)


def _print_impact(result: "Impact") -> None:
    print(f"{'searches':>8} {'before':>8} {'after':>8}  query")
    for query in result.queries:
        remarks = [f"also finds {', '.join(query.finds[:5])}"] if query.finds else []
        remarks += ["no longer empty"] * bool(query.after and not query.before)
        remarks += [f"FLOODED by '{f.added}'" + (f" (line {f.line})" if f.line else "") for f in query.floods]
        if query.ndcg_before != query.ndcg_after:
            remarks.append(f"nDCG {query.ndcg_before:.2f} → {query.ndcg_after:.2f}")
        counts = f"{query.searches:8,} {query.before:8,} {query.after:8,}"
        print(f"{counts}  {query.query}" + (f"  [{'; '.join(remarks)}]" if remarks else ""))
    print()
