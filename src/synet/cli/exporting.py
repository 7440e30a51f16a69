"""`synet export` and `synet preview`."""

import json
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from synet.cli.analyzer import ENGINES, analyzer_options
from synet.cli.common import Force, Json, print_json
from synet.cli.groups import with_options
from synet.cli.reading import Source, keep_source, read_as_told, reading_options
from synet.core.progress import note

if TYPE_CHECKING:
    from synet.engines import Analyzer

app = typer.Typer()

Target = Annotated[str, typer.Option("--target", help=f"The engine: {ENGINES}.")]
MaxRules = Annotated[int | None, typer.Option(min=1, help="The number of rules that your engine holds.")]
MaxBytes = Annotated[int | None, typer.Option(min=1, help="The bytes of rules that your engine takes.")]
Ambiguous = Annotated[
    Literal["one-way", "two-way", "drop"] | None,
    typer.Option(help="How to write every term that is in several sets.  [default: yours two-way, mined ones one-way]"),
]


@app.command()
@with_options(analyzer=analyzer_options, reading=reading_options)
def export(
    source: Source,
    format: Annotated[str, typer.Option("--format", "-f", help=f"{ENGINES}, wordnet, skos, csv, xlsx or jsonl.")],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="[default: standard output]")] = None,
    ambiguous: Ambiguous = None,
    phase: Annotated[Literal["search", "index"], typer.Option(help="When the engine applies the file.")] = "search",
    only_new: Annotated[bool, typer.Option("--only-new", help="Only what your own files did not have.")] = False,
    max_rules: MaxRules = None,
    max_bytes: MaxBytes = None,
    limits: Annotated[bool, typer.Option(help="Cut mined rules, and then yours, to what the engine holds.")] = True,
    boosts: Annotated[bool, typer.Option("--boosts", help="For Solr: write your weights, as term|0.8.")] = False,
    locale: Annotated[str | None, typer.Option(help="For Typesense: the locale of the searched field.")] = None,
    report: Annotated[Path | None, typer.Option(help="List all that the format cannot hold, as JSON Lines.")] = None,
    *,
    analyzer: "Analyzer",
    reading: dict[str, Any],
    as_json: Annotated[bool, typer.Option("--json", help="With -o: print what was lost as JSON Lines.")] = False,
    force: Force = False,
) -> None:
    """Write a project's synonyms, or those of any synonym file, for a search engine or a knowledge graph."""
    from synet.core.files import check_output, write_atomically
    from synet.engines import summarise_losses
    from synet.shipping.exporting import write_synonyms

    keep_source(source, output, report)
    if report:
        check_output(report, lambda path: path.is_file() and path.read_bytes().startswith(b'{"kind":'), force=force)
    losses = write_synonyms(
        read_as_told(source, reading),
        format,
        output,
        analyzer=analyzer,
        ambiguous=ambiguous,
        phase=phase,
        only_new=only_new,
        max_rules=max_rules,
        max_bytes=max_bytes,
        limits=limits,
        boosts=boosts,
        locale=locale,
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
@with_options(analyzer=analyzer_options, reading=reading_options)
def preview(
    source: Source,
    queries: Annotated[list[str], typer.Argument(help="Queries to try.", show_default=False)],
    target: Target = "solr",
    ambiguous: Ambiguous = None,
    *,
    analyzer: "Analyzer",
    reading: dict[str, Any],
    as_json: Json = False,
) -> None:
    """Show what a query will search for once the export is loaded in an engine."""
    from synet.engines import Analyzer, Preview
    from synet.shipping.exporting import previewer
    from synet.shipping.opening import as_project

    synonyms = read_as_told(source, reading)
    project = as_project(synonyms)
    preview_one: Callable[[str], Preview]
    if project and analyzer == Analyzer() and ambiguous is None:
        preview_one = partial(project.preview, format=target)
    else:
        preview_one = previewer(synonyms, target, analyzer=analyzer, ambiguous=ambiguous).preview
    for found in map(preview_one, queries):
        if as_json:
            parts, losses = [part.terms for part in found.parts], [asdict(loss) for loss in found.losses]
            print_json([{"query": found.query, "finds": found.finds, "parts": parts, "losses": losses}])
            continue
        rewritten = (f"({' | '.join(part.terms)})" if part.terms[1:] else part.terms[0] for part in found.parts)
        print(f"{found.query} → {' '.join(rewritten)}")
        for reason in dict.fromkeys(f"  {loss.terms[0]}: {loss.reason}" for loss in found.losses):
            print(reason)
