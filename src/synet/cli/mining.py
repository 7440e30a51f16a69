"""`synet mine` and `synet expand`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from synet.cli.common import Device, Json, Queries, TextColumns, print_json
from synet.cli.reading import Header, IdColumn, TermColumns
from synet.records import THRESHOLD

if TYPE_CHECKING:
    from synet.project import Project

app = typer.Typer()

Output = Annotated[Path, typer.Option("--output", "-o", help="The project folder: new, or one that synet wrote.")]
Language = Annotated[str | None, typer.Option(help="The language, such as en or zh.  [default: detected]")]
Model = Annotated[Path | None, typer.Option(help="A verifier that 'synet train' wrote.")]
Encoder = Annotated[str | None, typer.Option(help="A folder with a copy of the default encoder, or 'none'.")]


@app.command()
def mine(
    corpus: Annotated[list[str], typer.Argument(help="Files, folders, or - for standard input.", show_default=False)],
    output: Output,
    known: Annotated[list[Path] | None, typer.Option(help="A file of your own synonyms. Repeat it for more.")] = None,
    columns: TextColumns = None,
    language: Language = None,
    threshold: Annotated[
        float | None,
        typer.Option(
            help=f"Accept a found pair from this probability on.  [default: the project's, at first {THRESHOLD}]"
        ),
    ] = None,
    blocklist: Annotated[Path | None, typer.Option(help="Terms to find no pairs for, one a line.")] = None,
    queries: Queries = None,
    patterns: Annotated[bool, typer.Option(help="Look for 'also known as', abbreviations and the like.")] = True,
    vectors: Annotated[Path | None, typer.Option(help="Your own word2vec, GloVe or fastText vectors.")] = None,
    model: Model = None,
    encoder: Encoder = None,
    device: Device = "cpu",
    reproducible: Annotated[bool, typer.Option("--reproducible", help="The same result bit for bit; slower.")] = False,
    ray: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Share the work with a Ray cluster.")] = None,
    term_columns: TermColumns = None,
    id_column: IdColumn = None,
    header: Header = None,
    as_json: Json = False,
) -> None:
    """Find the synonyms in your documents, and leave them in OUTPUT/synonyms.txt."""
    from synet.pipeline.jobs import mine, read_known

    project = mine(
        [Path(source) for source in corpus],
        output,
        known=read_known(known or [], columns=term_columns or (), id_column=id_column, header=header),
        blocklist=blocklist or (),
        queries=queries,
        ray=ray,
        columns=columns or (),
        language=language,
        threshold=threshold,
        patterns=patterns,
        vectors=vectors,
        model=model,
        encoder=encoder,
        device=device,
        reproducible=reproducible,
    )
    _summarise(project, output, as_json)


@app.command()
def expand(
    known: Annotated[list[Path], typer.Argument(help="Files of your own synonyms.", show_default=False)],
    output: Output,
    corpus: Annotated[list[Path] | None, typer.Option(help="Documents that mention the terms.")] = None,
    columns: TextColumns = None,
    language: Language = None,
    model: Model = None,
    encoder: Encoder = None,
    device: Device = "cpu",
    term_columns: TermColumns = None,
    id_column: IdColumn = None,
    header: Header = None,
    as_json: Json = False,
) -> None:
    """Join your synonym pairs into sets, keeping the senses of each term apart."""
    from synet.pipeline.jobs import expand, read_known

    project = expand(
        read_known(known, columns=term_columns or (), id_column=id_column, header=header),
        output,
        corpus=corpus,
        columns=columns or (),
        language=language,
        model=model,
        encoder=encoder,
        device=device,
    )
    _summarise(project, output, as_json)


def _summarise(project: "Project", output: Path, as_json: bool) -> None:
    summary, counts = project.summary, project.counts()
    if as_json:
        print_json(
            [{"project": str(output), **counts, **{k: v for k, v in summary.items() if k not in ("key", "stages")}}]
        )
        return

    def listed(numbers: dict[str, int]) -> str:
        return ", ".join(f"{count:,} {name}" for name, count in sorted(numbers.items(), key=lambda item: -item[1]))

    if "documents" in summary:
        print(f"Read {summary['documents']:,} documents, {summary['tokens']:,} tokens ({summary['language']}).")
    print(f"Accepted {counts['accepted']:,} pairs, in {counts['sets']:,} synonym sets: {output / 'synonyms.txt'}")
    # The breakdown is the run's own, which a threshold or a decision may since have changed.
    if 0 < sum(summary["kinds"].values()) == counts["accepted"]:
        print(f"  by kind:    {listed(summary['kinds'])}\n  by source:  {listed(summary['origins'])}")
    print(f"Other pairs: {counts['suggested']:,} suggested for review, {counts['rejected']:,} refused.")
    for line in summary["notes"]:
        print(line)
    name = shlex.quote(str(output))
    steps = {
        f"synet review {name}": "go through the suggestions",
        f"synet lookup {name} TERM": "see a term's senses",
        f"synet export {name} --format FORMAT": "write a file for your search engine",
    }
    print("\nNext:", *(f"  {step:<{len(name) + 32}}{purpose}" for step, purpose in steps.items()), sep="\n")
