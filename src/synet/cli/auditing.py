"""`synet audit`."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from synet.cli.analyzer import ENGINES, analyzer_options
from synet.cli.common import Force, Json, Queries, TextColumns, print_json
from synet.cli.gating import Gate, gate_options
from synet.cli.groups import with_options
from synet.cli.reading import Source, keep_source, reading_options
from synet.core.progress import note

if TYPE_CHECKING:
    from synet.auditing import Audit
    from synet.engines import Analyzer

app = typer.Typer()


@app.command()
@with_options(analyzer=analyzer_options, reading=reading_options, gate=gate_options)
def audit(
    source: Source,
    corpus: Annotated[list[str] | None, typer.Option(help="Your documents, for unused and missing terms.")] = None,
    target: Annotated[str | None, typer.Option(help=f"The engine that must load the file: {ENGINES}.")] = None,
    queries: Queries = None,
    repair: Annotated[
        Path | None,
        typer.Option("--repair", "--output", "-o", help="Write a copy in which only the faults are changed."),
    ] = None,
    show_all: Annotated[
        bool, typer.Option("--all", help="List every finding, not the first few of each kind.")
    ] = False,
    encoder: Annotated[str | None, typer.Option(help="A folder with the default encoder, or 'none'.")] = None,
    text_columns: TextColumns = None,
    *,
    analyzer: "Analyzer",
    reading: dict[str, Any],
    gate: Gate,
    as_json: Json = False,
    force: Force = False,
) -> None:
    """Report what is wrong with a synonym file, worst first. The status is 1 if there are new errors."""
    from synet.auditing import audit
    from synet.engines import summarise_losses

    keep_source(source, repair, gate.baseline)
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
    verdict = gate.check(result.findings, default="error")
    new = replace(result, findings=verdict.new)
    if gate.markdown:
        print(verdict.markdown(f"Audit of {Path(source).name}", filter(None, [result.notice])), end="")
    elif as_json:
        print_json(finding.as_json() for finding in new)
    else:
        _print_audit(new, source, show_all)
    if gate.baseline:
        note(f"Against {gate.baseline}: {verdict.counts}.")
    if repair:
        for line in summarise_losses(result.write_repaired(repair, force=force)):
            note(line)
        note(f"Wrote {repair}. What has more than one remedy is left for you: audit the copy to see it.")
    raise typer.Exit(int(verdict.failed))


def _print_audit(result: "Audit", source: str, show_all: bool) -> None:
    seen: Counter[tuple[str, str]] = Counter()
    hidden = 0
    for finding in result:
        seen[finding.severity, finding.kind] += 1
        if show_all or seen[finding.severity, finding.kind] <= (3 if finding.severity == "note" else 10):
            lines = ",".join(map(str, finding.lines[:8])) + ",…" * (len(finding.lines) > 8)
            searches = f" ({finding.searches:,} searches)" if finding.searches else ""
            print(f"{Path(source).name}{':' * bool(lines)}{lines}: {finding.severity}: {finding.kind}{searches}")
            print(f"  {finding.message}\n  {finding.remedy}\n")
        else:
            hidden += 1
    print(*result.summary(), *[f"--all lists the other {hidden:,}."] * bool(hidden), sep="\n")
