"""`synet impact`."""

from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Annotated, Any

import typer

from synet.cli.analyzer import analyzer_options
from synet.cli.common import Json, Queries, TextColumns, print_json
from synet.cli.gating import Gate, gate_options
from synet.cli.groups import with_options
from synet.cli.reading import Source, read_as_told, reading_options
from synet.core.errors import SynetError
from synet.core.progress import note

if TYPE_CHECKING:
    from synet.engines import Analyzer
    from synet.search import Impact

app = typer.Typer()


@app.command()
@with_options(analyzer=analyzer_options, reading=reading_options, gate=gate_options)
def impact(
    source: Source,
    corpus: Annotated[list[str], typer.Option(help="The documents to search.", show_default=False)],
    queries: Queries = None,
    judgments: Annotated[str | None, typer.Option(help="Rows of query, document and grade, or TREC qrels.")] = None,
    before: Annotated[str | None, typer.Option(help="The synonym file that is live today.  [default: none]")] = None,
    as_written: Annotated[bool, typer.Option("--as-written", help="Take the source as it is, not exported.")] = False,
    text_columns: TextColumns = None,
    *,
    analyzer: "Analyzer",
    reading: dict[str, Any],
    max_worse: Annotated[
        float | None, typer.Option(metavar="PERCENT", min=0, max=100, help="Fail if more of the searches get worse.")
    ] = None,
    max_ndcg_loss: Annotated[
        float | None, typer.Option(metavar="PERCENT", min=0, max=100, help="Fail if mean nDCG falls by more.")
    ] = None,
    gate: Gate,
    as_json: Json = False,
) -> None:
    """Search your documents for your users' queries, before and after the synonyms."""
    from synet.shipping.impact import harm_findings, limits_passed, measure_impact

    if max_ndcg_loss is not None and judgments is None:
        raise SynetError("--max-ndcg-loss needs --judgments. Give some, or use --max-worse.")
    result = measure_impact(
        read_as_told(source, reading),
        corpus,
        queries,
        judgments=judgments,
        before=before,
        analyzer=analyzer,
        columns=text_columns or (),
        as_written=as_written,
        encoding=reading.get("encoding"),
    )
    verdict = gate.check(harm_findings(result))
    passed = limits_passed(result, {finding.terms[0] for finding in verdict.new}, max_worse, max_ndcg_loss)
    verdict = replace(verdict, failed=verdict.failed or bool(passed))
    if gate.markdown:
        print(verdict.markdown("What the synonyms do to searches", [*result.summary(), *passed]), end="")
    elif as_json:
        print_json(map(asdict, result.queries))
        note("\n".join([*result.summary(), *passed]))
    else:
        _print_impact(result)
        if verdict.new:
            print("Worse:", *(f"  {finding.terms[0]}: {finding.message}" for finding in verdict.new), "", sep="\n")
        print(*result.summary(), *passed, sep="\n")
    raise typer.Exit(verdict.failed)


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
