"""`synet impact`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from synet.cli.analyzer import analyzer_options
from synet.cli.common import Json, Queries, TextColumns, print_json
from synet.cli.groups import with_options
from synet.cli.reading import Source, read_as_told, reading_options
from synet.core.progress import note

if TYPE_CHECKING:
    from synet.engines import Analyzer
    from synet.search import Impact

app = typer.Typer()


@app.command()
@with_options(analyzer=analyzer_options, reading=reading_options)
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
    as_json: Json = False,
) -> None:
    """Search your documents for your users' queries, before and after the synonyms."""
    from synet.shipping.impact import measure_impact

    options = {"judgments": judgments, "before": before, "analyzer": analyzer, "as_written": as_written}
    synonyms = read_as_told(source, reading)
    result = measure_impact(
        synonyms, corpus, queries, columns=text_columns or (), encoding=reading.get("encoding"), **options
    )  # type: ignore[arg-type]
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
