"""`synet export`, `preview`, `audit` and `impact`."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from synet.cli.common import Force, Json, print_json
from synet.errors import InputError
from synet.progress import note

if TYPE_CHECKING:
    from synet.formats import Analyzer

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


@app.command()
def export(
    source: Source,
    format: Annotated[str, typer.Option("--format", "-f", help=f"{_ENGINES}, wordnet, skos, csv, xlsx or jsonl.")],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="[default: standard output]")] = None,
    ambiguous: Ambiguous = None,
    phase: Annotated[Literal["search", "index"], typer.Option(help="When the engine applies the file.")] = "search",
    only_new: Annotated[bool, typer.Option("--only-new", help="Only what your own files did not have.")] = False,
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
    from synet.formats import read_source, summarise_losses, write_synonyms

    for path in filter(None, (output, report)):
        if path.exists() and Path(source).exists() and path.samefile(source):
            raise InputError(path, "this is the source, and an export may lose some of it. Choose another output.")
    if report:
        check_output(report, lambda path: path.is_file() and path.read_bytes().startswith(b'{"kind":'), force=force)
    options = _reading(source_format, term_columns, id_column, header, language)
    losses = write_synonyms(
        read_source(source, **options) if options else source,
        format,
        output,
        analyzer=_analyzer(stemmer, stop_words, tokenizer, keep_case, fold_accents),
        ambiguous=ambiguous,
        phase=phase,
        only_new=only_new,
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
    as_json: Json = False,
) -> None:
    """Show what a query will search for once the export is loaded in an engine."""
    from synet.formats import Previewer

    analyzer = _analyzer(stemmer, stop_words, tokenizer, keep_case, fold_accents)
    for found in map(Previewer(source, target, analyzer=analyzer, ambiguous=ambiguous).preview, queries):
        if as_json:
            parts, losses = [part.terms for part in found.parts], [asdict(loss) for loss in found.losses]
            print_json([{"query": found.query, "finds": found.finds, "parts": parts, "losses": losses}])
            continue
        rewritten = (f"({' | '.join(part.terms)})" if part.terms[1:] else part.terms[0] for part in found.parts)
        print(f"{found.query} → {' '.join(rewritten)}")
        for reason in dict.fromkeys(f"  {loss.terms[0]}: {loss.reason}" for loss in found.losses):
            print(reason)
