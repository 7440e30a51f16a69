"""The `judge` command."""

from pathlib import Path
from typing import Annotated

import typer

from synet.cli.common import Device, Json, print_json
from synet.cli.reading import Encoding

app = typer.Typer()

Model = Annotated[Path | None, typer.Option(help="A folder that 'synet train' wrote. Default: the shipped verifier.")]
Language = Annotated[str | None, typer.Option(help="The triples' language code. Default: en or zh, by their script.")]
EncoderName = Annotated[
    str | None, typer.Option("--encoder", help="A local copy of the model's encoder, or 'none' to do without one.")
]


@app.command()
def judge(
    triples: Annotated[str, typer.Argument(help="JSON Lines with left, bridge and right; - is standard input.")],
    model: Model = None,
    corpus: Annotated[
        list[Path] | None, typer.Option(help="Documents that supply the support a triple lacks. May be repeated.")
    ] = None,
    prior: Annotated[float, typer.Option(help="The share of such triples that you expect to be right.")] = 0.5,
    language: Language = None,
    encoder: EncoderName = None,
    device: Device = "cpu",
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Give each triple the probability that its left and right are synonyms."""
    from synet import verifier
    from synet.verifier.triples import read_triples

    candidates = read_triples(triples, encoding=encoding)
    chances = verifier.judge(
        candidates,
        model,
        corpus=corpus or None,
        prior=prior,
        language=language,
        encoder=encoder,
        device=device,
        encoding=encoding,
    )
    judged = zip(candidates, chances.tolist(), strict=True)
    if json:
        print_json(
            {"left": t.left, "bridge": t.bridge, "right": t.right, "probability": round(p, 4)} for t, p in judged
        )
        return
    for triple, chance in judged:
        terms = (" ".join(term.split()) for term in (triple.left, triple.bridge, triple.right))
        print(f"{chance:.3f}", *terms, sep="\t")
