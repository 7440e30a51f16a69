"""`embed`, `neighbours` and `similar`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from synet.cli.common import Device, Force, Json, print_json
from synet.cli.reading import Encoding
from synet.core.errors import InputError, SynetError
from synet.core.files import check_output, open_text
from synet.core.progress import note

app = typer.Typer()

Source = Annotated[Path, typer.Argument(help="A project's folder, or a vectors file.", show_default=False)]
Language = Annotated[str | None, typer.Option(help="An ISO 639-1 code, such as en or zh.  [default: detected]")]
ListLength = Annotated[
    int, typer.Option("--n", min=1, max=2000, help="The length of the lists that intimacy compares.")
]


@app.command()
def embed(
    corpus: Annotated[list[str], typer.Argument(help="Files or folders of text, or - for standard input.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="In word2vec's binary format, or its text format for .txt and .vec.")
    ],
    epochs: Annotated[int | None, typer.Option(min=1, help="[default: 5, and more for a small corpus]")] = None,
    dimensions: Annotated[int, typer.Option(min=1)] = 200,
    window: Annotated[int, typer.Option(min=1, help="How many words on each side are a word's context.")] = 5,
    min_count: Annotated[int | None, typer.Option(min=1, help="[default: 10, and less for a small corpus]")] = None,
    phrases: Annotated[bool, typer.Option("--phrases", help="Give collocations vectors too, as New_York.")] = False,
    column: Annotated[list[str] | None, typer.Option(help="A text column of tables or JSON records.")] = None,
    language: Language = None,
    seed: Annotated[int, typer.Option(min=0)] = 1,
    reproducible: Annotated[bool, typer.Option("--reproducible", help="One thread: same seed, same file.")] = False,
    encoding: Encoding = None,
    force: Force = False,
) -> None:
    """Train word vectors on a corpus."""
    from synet.vectors import embed

    vectors = embed(
        corpus,
        output,
        columns=column or (),
        language=language,
        min_count=min_count,
        phrases=phrases,
        dimensions=dimensions,
        window=window,
        epochs=epochs,
        seed=seed,
        reproducible=reproducible,
        encoding=encoding,
        force=force,
    )
    note(f"Wrote vectors for {len(vectors):,} terms to {output}. Try: synet similar {output} TERM")


@app.command()
def neighbours(
    vectors: Annotated[Path, typer.Argument(help="A word2vec, GloVe or fastText .vec file.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="An .npz file with the arrays ids and scores.")],
    top: Annotated[int, typer.Option(min=1, help="How many neighbours each term gets.")] = 117,
    exact: Annotated[
        bool | None, typer.Option("--exact/--approximate", help="[default: exact up to 500,000 terms]")
    ] = None,
    device: Device = "cpu",
    encoding: Encoding = None,
    force: Force = False,
) -> None:
    """Find every term's nearest others by cosine."""
    from synet.vectors import read_vectors
    from synet.vectors.neighbours.lists import find_neighbours, is_our_neighbours

    check_output(output, is_our_neighbours, force=force)
    found = find_neighbours(read_vectors(vectors, encoding=encoding), top=top, exact=exact, device=device)
    found.write(output)
    note(f"Wrote {found.ids.shape[1]:,} neighbours for each of {len(found.ids):,} terms to {output}.")


@app.command()
def similar(
    source: Source,
    terms: Annotated[list[str], typer.Argument(help="Terms, or - to read one a line from standard input.")],
    method: Annotated[
        Literal["cosine", "intimacy", "learned"] | None,
        typer.Option(help="[default: learned for a project, intimacy for a vectors file]"),
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="How many terms to list.")] = 10,
    variants: Annotated[
        bool | None, typer.Option(help="Rank inflections and other variants too.  [default: yes, but not for learned]")
    ] = None,
    same_part_of_speech: Annotated[
        bool | None,
        typer.Option("--same-part-of-speech/--any-part-of-speech", help="[default: the same for intimacy, else any]"),
    ] = None,
    n: ListLength = 117,
    scale: Annotated[float, typer.Option(min=0.01, help="Intimacy's sigmoid is taken of -rank / scale.")] = 60.0,
    weight: Annotated[float, typer.Option(min=0, help="The weight of shared neighbours in intimacy.")] = 0.05,
    language: Language = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """List the terms most like the given ones."""
    from synet.vectors.lookup import Similar
    from synet.vectors.neighbours.intimacy import Intimacy

    wanted = [term for given in terms for term in (read_lines(given, encoding) if given == "-" else [given])]
    if not wanted:
        raise SynetError("Standard input held no terms. Give one term a line.")
    space = Similar.open(source, language=language, encoding=encoding, n=n, intimacy=Intimacy(scale, weight))
    answers = space.lookup(wanted, method=method, top=top, variants=variants, same_part_of_speech=same_part_of_speech)
    unknown = [repr(answer.term) for answer in answers if answer.found_as is None]
    if unknown:
        names = ", ".join(unknown[:5]) + (f" and {len(unknown) - 5:,} more" if len(unknown) > 5 else "")
        problem = f"there is no vector for {names}. Check the spelling: a term that the corpus seldom uses gets none."
        if len(unknown) == len(answers):
            raise InputError(source, problem)
        note(f"{source}: {problem}")
    if json:
        print_json(map(asdict, answers))
        return
    for answer in answers:
        if answer.found_as is not None:
            print(answer.found_as + (f"  (variants: {', '.join(answer.variants)})" if answer.variants else ""))
            for match in answer.similar:
                print(f"  {match.score:6.3f}  {match.term}")


def read_lines(path: str | Path, encoding: str | None) -> list[str]:
    """The terms of a file or of standard input, one a line."""
    with open_text(path, encoding=encoding) as lines:
        return [line.strip() for line in lines if not line.isspace()]
