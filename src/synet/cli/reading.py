"""The options that say how to read a synonym file."""

from pathlib import Path
from typing import Annotated, Any

import typer

from synet.core.errors import InputError
from synet.core.files import check_encoding

Source = Annotated[str, typer.Argument(help="A project, a synonym file, or - for standard input.", show_default=False)]
TermColumns = Annotated[
    list[str] | None,
    typer.Option("--term-column", help="A column of terms in a table, by name or number. Repeat it."),
]
IdColumn = Annotated[str | None, typer.Option("--id-column", help="The column of concept ids in a table.")]
Header = Annotated[
    bool | None, typer.Option("--header/--no-header", help="Whether a table has a header row.  [default: detected]")
]
Encoding = Annotated[
    str | None,
    typer.Option(
        "--encoding",
        callback=lambda name: name and check_encoding(name),
        help="The encoding of text files that do not name their own, such as cp1252.  [default: utf-8]",
    ),
]


def reading_options(
    source_format: Annotated[
        str | None, typer.Option("--from", help="The source's format.  [default: detected]")
    ] = None,
    term_columns: TermColumns = None,
    id_column: IdColumn = None,
    header: Header = None,
    language: Annotated[
        str | None, typer.Option("--language", help="Keep only the labels with this language tag, or none.")
    ] = None,
    encoding: Encoding = None,
) -> dict[str, Any]:
    """The options of `read_synonyms` that the user gave."""
    options = {
        "format": source_format,
        "columns": term_columns,
        "id_column": id_column,
        "header": header,
        "language": language,
        "encoding": encoding,
    }
    return {name: value for name, value in options.items() if value is not None}


def read_as_told(source: str, reading: dict[str, Any]) -> Any:
    """The source as read with the user's options. Without any it stays a path, so that a project keeps its weights."""
    from synet.shipping.opening import read_source

    return read_source(source, **reading) if reading else source


def keep_source(source: str, *outputs: Path | None) -> None:
    """Refuse to write over the source."""
    for path in filter(None, outputs):
        if path.exists() and Path(source).exists() and path.samefile(source):
            raise InputError(path, "this is the source, and some of it may be lost. Choose another output.")
