"""`synet mine` and `synet expand`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from synet.cli.common import Device, Json, TextColumns
from synet.cli.groups import with_options
from synet.cli.reading import Encoding, Header, IdColumn, TermColumns
from synet.cli.summary import print_summary
from synet.records import THRESHOLD

app = typer.Typer()

Output = Annotated[Path, typer.Option("--output", "-o", help="The project folder: new, or one that synet wrote.")]
Language = Annotated[str | None, typer.Option(help="The language, such as en or zh.  [default: detected]")]
Model = Annotated[Path | None, typer.Option(help="A verifier that 'synet train' wrote.")]
Encoder = Annotated[str | None, typer.Option(help="A folder with a copy of the default encoder, or 'none'.")]
Forget = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="Drop a remembered input by its path, or all of one role or a setting by name."),
]


def _layout(term_columns: TermColumns = None, id_column: IdColumn = None, header: Header = None) -> dict[str, Any]:
    return {"columns": term_columns, "id_column": id_column, "header": header}


@app.command()
@with_options(layout=_layout)
def mine(
    corpus: Annotated[
        list[Path] | None, typer.Argument(help="Files, folders, or - for standard input.", show_default=False)
    ] = None,
    *,
    output: Output,
    known: Annotated[list[Path] | None, typer.Option(help="A file of your own synonyms. Repeat it for more.")] = None,
    queries: Annotated[list[Path] | None, typer.Option(help="A log of your users' searches. Repeat it.")] = None,
    clicks: Annotated[
        list[Path] | None, typer.Option(help="Rows of query, document and count; sessions; or UBI events.")
    ] = None,
    candidates: Annotated[list[Path] | None, typer.Option(help="Pairs for the corpus to bear out. Repeat it.")] = None,
    blocklist: Annotated[list[Path] | None, typer.Option(help="Terms to find no pairs for, one a line.")] = None,
    forget: Forget = None,
    columns: TextColumns = None,
    language: Language = None,
    threshold: Annotated[
        float | None,
        typer.Option(
            help=f"Accept a found pair from this probability on.  [default: the project's, at first {THRESHOLD}]"
        ),
    ] = None,
    patterns: Annotated[
        bool | None, typer.Option(help="Look for 'also known as', abbreviations and the like.  [default: on]")
    ] = None,
    thesaurus: Annotated[
        bool | None, typer.Option(help="Try a thesaurus's pairs on the corpus.  [default: on]")
    ] = None,
    leave_out: Annotated[
        list[str] | None, typer.Option(metavar="KIND", help="A kind of pair to find none of, such as translation.")
    ] = None,
    vectors: Annotated[Path | None, typer.Option(help="Your own word2vec, GloVe or fastText vectors.")] = None,
    model: Model = None,
    encoder: Encoder = None,
    device: Device = "cpu",
    reproducible: Annotated[bool | None, typer.Option(help="The same result bit for bit; slower.")] = None,
    ray: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Share the work with a Ray cluster.")] = None,
    encoding: Encoding = None,
    layout: dict[str, Any],
    as_json: Json = False,
) -> None:
    """Find the synonyms in your documents and searches, and leave them in OUTPUT/synonyms.txt.

    The project remembers its inputs and settings in OUTPUT/synet.toml, so name only what is new.
    """
    from synet.pipeline.jobs import mine

    project = mine(
        corpus,
        output,
        known=known,
        blocklist=blocklist or (),
        queries=queries,
        clicks=clicks,
        candidates=candidates,
        forget=forget or (),
        encoding=encoding,
        layout=layout,
        ray=ray,
        columns=columns,
        language=language,
        threshold=threshold,
        patterns=patterns,
        thesaurus=thesaurus,
        leave_out=leave_out,
        vectors=vectors,
        model=model,
        encoder=encoder,
        device=device,
        reproducible=reproducible,
    )
    print_summary(project, output, as_json)


@app.command()
@with_options(layout=_layout)
def expand(
    known: Annotated[list[Path] | None, typer.Argument(help="Files of your own synonyms.", show_default=False)] = None,
    *,
    output: Output,
    corpus: Annotated[list[Path] | None, typer.Option(help="Documents that mention the terms.")] = None,
    forget: Forget = None,
    columns: TextColumns = None,
    language: Language = None,
    model: Model = None,
    encoder: Encoder = None,
    device: Device = "cpu",
    encoding: Encoding = None,
    layout: dict[str, Any],
    as_json: Json = False,
) -> None:
    """Join your synonym pairs into sets, keeping the senses of each term apart."""
    from synet.pipeline.jobs import expand

    project = expand(
        known,
        output,
        corpus=corpus,
        forget=forget or (),
        encoding=encoding,
        layout=layout,
        columns=columns,
        language=language,
        model=model,
        encoder=encoder,
        device=device,
    )
    print_summary(project, output, as_json)
