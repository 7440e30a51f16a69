"""Options and output that the commands share."""

import json
from collections.abc import Iterable
from typing import Annotated, Any

import typer

Json = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]
Device = Annotated[str, typer.Option(help="cpu, or cuda for a GPU.")]
Force = Annotated[bool, typer.Option("--force", help="Replace the output even if synet did not write it.")]
Queries = Annotated[
    str | None, typer.Option("--queries", help="A log of your users' queries, one a line, with or without counts.")
]
TextColumns = Annotated[list[str] | None, typer.Option("--column", help="A text column of the corpus's records.")]


def print_json(rows: Iterable[dict[str, Any]]) -> None:
    """Print one JSON object a line."""
    for row in rows:
        print(json.dumps(row, ensure_ascii=False))
