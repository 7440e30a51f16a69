"""The commands `dataset` and `train`."""

from collections import Counter
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

from synet.cli.common import Force, Json, print_json
from synet.cli.reading import Encoding
from synet.core.errors import SynetError
from synet.core.progress import note
from synet.verifier.synet.settings import Auxiliary, Bags, Join, Schedule, Settings

app = typer.Typer()

_BAR_WIDTH = 25


@app.command()
def dataset(
    groups: Annotated[list[Path], Argument(help="Wiki dumps, WordNet, Baike articles, groups, or synonym files.")],
    corpus: Annotated[list[Path], Option(help="Where to find support sentences. May be repeated.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder for train.jsonl, dev.jsonl and test.jsonl.")],
    column: Annotated[list[str] | None, Option(help="The corpus's text column. May be repeated.")] = None,
    language: Annotated[str | None, Option(help="An ISO 639-1 code. By default, told from the corpus.")] = None,
    min_support: Annotated[int, Option(help="The fewest sentences in a bag.")] = 2,
    shared_sentences: Annotated[bool, Option(help="Keep sentences that mention all three terms.")] = True,
    held_out: Annotated[float, Option(help="The share of the triples for dev, and again for test.")] = 0.1,
    per_bridge: Annotated[int, Option(help="The most triples of each label through one bridge.")] = 20,
    seed: int = 0,
    encoding: Encoding = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Make balanced, labelled triples from alias groups and a corpus."""
    from synet.dataset.building import BAG_SIZE, build_dataset

    built = build_dataset(
        groups,
        corpus,
        output,
        language=language,
        columns=column or (),
        min_support=min_support,
        shared_sentences=shared_sentences,
        held_out=held_out,
        per_bridge=per_bridge,
        seed=seed,
        encoding=encoding,
        force=force,
    )
    known, candidate = built.known_support, built.candidate_support
    if json:
        print_json(built.sizes())
        print_json({"sentences": n, "known_pairs": known[n], "candidates": candidate[n]} for n in range(BAG_SIZE + 1))
        return
    print(f"{'':5}{'total':>10}{'positive':>10}{'negative':>10}")
    for row in built.sizes():
        print("{split:5}{total:10,}{positive:10,}{negative:10,}".format(**row))
    print(f"\n{'sentences':>9}  {'pairs of a term and the bridge':{_BAR_WIDTH + 7}}  pairs of left and right")
    for count in range(BAG_SIZE + 1):
        label = f"{count}+" if count == BAG_SIZE else count
        print(f"{label:>9}  {_bar(known, count)}  {_bar(candidate, count)}".rstrip())


def _bar(pairs: Counter[int], count: int) -> str:
    share = pairs[count] / pairs.total()
    return f"{share:6.1%} {'#' * round(share * _BAR_WIDTH):{_BAR_WIDTH}}"


@app.command()
def train(
    context: typer.Context,
    triples: Annotated[list[Path], Argument(help="Labelled triples, or projects whose decisions to learn from.")],
    output: Annotated[Path, Option("--output", "-o", help="The model's folder, for --model.")],
    dev: Annotated[list[Path] | None, Option(help="Triples to stop by. By default, a fifth of the bridges.")] = None,
    architecture: Annotated[Literal["trees", "synet"], Option(help="The default verifier's, or SYNET.")] = "trees",
    encoder: Annotated[str | None, Option(help="A hub name or folder; for SYNET also bilstm, its default.")] = None,
    base: Annotated[
        str | None, Option(help="Trees to build on: a model, shipped (the default for projects) or none.")
    ] = None,
    frozen: Annotated[bool, Option("--frozen", help="Do not fine-tune the encoder. The trees never do.")] = False,
    seed: int = 0,
    device: Annotated[Literal["cpu", "cuda"], Option(help="SYNET: where to train.")] = "cpu",
    vectors: Annotated[Path | None, Option(help="SYNET: word vectors for the BiLSTM.")] = None,
    epochs: Annotated[int, Option(help="SYNET: the most epochs.")] = Schedule.epochs,
    patience: Annotated[int, Option(help="SYNET: stop after so many epochs without a gain.")] = Schedule.patience,
    batch_size: Annotated[int, Option(help="SYNET: triples a step.")] = Schedule.batch_size,
    learning_rate: Annotated[float, Option(help="SYNET: for new layers.")] = Schedule.learning_rate,
    encoder_learning_rate: Annotated[float, Option(help="SYNET: for fine-tuning.")] = Schedule.encoder_learning_rate,
    bag_size: Annotated[int, Option(help="SYNET: sentences read for each pair.")] = Settings.bag_size,
    window: Annotated[int, Option(help="SYNET: tokens read on each side of a mention.")] = Settings.window,
    width: Annotated[int, Option(help="SYNET: the size of mention vectors.")] = Settings.width,
    hidden_width: Annotated[int, Option(help="SYNET: the BiLSTM's size, both ways.")] = Settings.hidden_width,
    dropout: Annotated[float, Option(help="SYNET: the dropout rate.")] = Settings.dropout,
    auxiliary: Annotated[Auxiliary, Option(help="SYNET: what the auxiliary task sees.")] = Settings.auxiliary,
    perspectives: Annotated[str, Option(help="SYNET: which matches to use.")] = ",".join(Settings.perspectives),
    bags: Annotated[Bags, Option(help="SYNET: whose mentions B2B and M2B compare.")] = Settings.bags,
    join: Annotated[Join, Option(help="SYNET: how the matches are joined.")] = Settings.join,
    bfloat16: Annotated[bool, Option("--bfloat16", help="SYNET: encode in bfloat16.")] = False,
    encoding: Encoding = None,
    force: Force = False,
) -> None:
    """Train a verifier, for the --model of judge, expand and mine."""
    from synet import training

    switches = {field.name for kind in (Settings, Schedule) for field in fields(kind)} | {"device", "vectors"}
    if architecture == "trees":
        defaults = {option.name: option.default for option in context.command.params}
        unused = switches.intersection(context.params) - {"encoder", "frozen", "seed"}
        given = [f"--{name.replace('_', '-')}" for name in sorted(unused) if context.params[name] != defaults[name]]
        given += ["--encoder bilstm"] if encoder == Settings.encoder else []
        if given:
            raise SynetError(f"Only SYNET takes {', '.join(given)}. Add --architecture synet.")
        training.train(
            triples, output, dev=dev or None, base=base, encoder=encoder, seed=seed, encoding=encoding, force=force
        )
    elif base not in (None, "none"):
        raise SynetError("SYNET builds on no other model. Leave --base out, and list all the triples to learn from.")
    else:
        values = context.params | {
            "encoder": encoder or Settings.encoder,
            "perspectives": tuple(name.strip().lower() for name in perspectives.split(",")),
        }
        training.train_synet(
            triples,
            output,
            dev=dev or None,
            settings=Settings(**_fields_of(Settings, values)),
            schedule=Schedule(**_fields_of(Schedule, values)),
            vectors=vectors,
            device=device,
            encoding=encoding,
            force=force,
        )
    note(f"Wrote {output}. Score it with: synet evaluate verifier TRIPLES --model {output}")


def _fields_of(kind: type, values: dict[str, Any]) -> dict[str, Any]:
    return {field.name: values[field.name] for field in fields(kind) if field.name in values}
