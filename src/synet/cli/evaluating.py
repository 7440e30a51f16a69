"""The `evaluate` commands: scores for a verifier, for sets, and for rankings."""

from pathlib import Path
from typing import Annotated

import typer

from synet.cli import ranking
from synet.cli.common import Json, print_json
from synet.cli.reading import Encoding
from synet.cli.verifying import Device, EncoderName, Language, Model

evaluate = typer.Typer(help="Score a verifier, synonym sets or a ranking against gold data.", no_args_is_help=True)
app = typer.Typer()
app.add_typer(evaluate, name="evaluate")


@evaluate.command()
def verifier(
    triples: Annotated[list[Path], typer.Argument(help="Labelled triples. Each file is scored by itself.")],
    model: Model = None,
    train: Annotated[
        list[Path] | None, typer.Option(help="Training triples, to add the shortcuts-only baseline. May be repeated.")
    ] = None,
    language: Language = None,
    encoder: EncoderName = None,
    device: Device = "cpu",
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Score a verifier on labelled triples: with all their support, with one sentence, and with none."""
    from synet.evaluation.verifying import evaluate_verifier

    rows = evaluate_verifier(
        triples, model, train=train or (), language=language, encoder=encoder, device=device, encoding=encoding
    )
    if json:
        print_json(rows)
        return
    print(f"{'':22}accuracy (95%)        precision  recall  F1     AUC    calibration error")
    for number, row in enumerate(rows):
        if number == 0 or row["source"] != rows[number - 1]["source"]:
            print("{source}: {triples:,} triples, {bridges:,} bridges".format(**row))
        print(
            "  {setting:20}{accuracy:.3f} ({accuracy_interval[0]:.3f}-{accuracy_interval[1]:.3f})   {precision:<11.3f}"
            "{recall:<8.3f}{f1:<7.3f}{auc:<7.3f}{calibration_error:.3f}".format(**row)
        )


@evaluate.command()
def sets(
    source: Annotated[Path, typer.Argument(help="A project, or a synonym file.")],
    gold: Annotated[Path, typer.Option(help="The true groups, in any synonym format.")],
    known: Annotated[
        list[Path] | None, typer.Option(help="The pairs that were given, which earn nothing. May be repeated.")
    ] = None,
    split: Annotated[str | None, typer.Option(help="Use only the gold groups of this split, such as test.")] = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Score synonym sets against true groups: mean precision, recall and F1 by term."""
    from synet.evaluation.sets import evaluate_sets

    scores = evaluate_sets(source, gold, known=known or (), split=split, encoding=encoding)
    if json:
        print_json([scores])
    else:
        print("{terms:,} terms: precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f}".format(**scores))
        print("{pair_precision:.1%} of all the new pairs are right.".format(**scores))


evaluate.add_typer(ranking.app)
