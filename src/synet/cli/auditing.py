"""`synet audit`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from synet.cli.analyzer import ENGINES, analyzer_options
from synet.cli.common import Force, Json, Queries, TextColumns, print_json
from synet.cli.groups import with_options
from synet.cli.reading import Source, keep_source, reading_options
from synet.core.progress import note

if TYPE_CHECKING:
    from synet.auditing import Audit
    from synet.engines import Analyzer

app = typer.Typer()


@app.command()
@with_options(analyzer=analyzer_options, reading=reading_options)
def audit(
    source: Source,
    corpus: Annotated[list[str] | None, typer.Option(help="Your documents, for unused and missing terms.")] = None,
    target: Annotated[str | None, typer.Option(help=f"The engine that must load the file: {ENGINES}.")] = None,
    queries: Queries = None,
    repair: Annotated[Path | None, typer.Option("--repair", "--output", "-o", help="Write a repaired copy.")] = None,
    show_all: Annotated[
        bool, typer.Option("--all", help="List every finding, not the first few of each kind.")
    ] = False,
    encoder: Annotated[str | None, typer.Option(help="A folder with the default encoder, or 'none'.")] = None,
    text_columns: TextColumns = None,
    *,
    analyzer: "Analyzer",
    reading: dict[str, Any],
    as_json: Json = False,
    force: Force = False,
) -> None:
    """Report what is wrong with a synonym file, worst first. The status is 1 if there are errors."""
    from synet.auditing import audit
    from synet.engines import summarise_losses

    keep_source(source, repair)
    result = audit(
        source,
        corpus=corpus,
        queries=queries,
        target=target,
        analyzer=analyzer,
        encoder=encoder,
        corpus_columns=text_columns or (),
        **reading,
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
