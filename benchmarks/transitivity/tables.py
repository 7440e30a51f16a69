"""The rows of each table, and the comparisons that the paper's claims rest on."""

from dataclasses import dataclass

from benchmarks.transitivity.runs import Row

INPUTS = {"word2vec": "Word2vec", "bilstm": "BiLSTM", "frozen": "BERT"}
ENCODERS = ("bilstm", "frozen")


@dataclass(frozen=True)
class Table:
    rows: list[Row]
    comparisons: list[tuple[Row, Row]]
    """The paper expects the first of each to beat the second."""
    tasks: tuple[str, ...] = ("english",)
    floors: bool = False
    """Whether to begin with the verifiers that read nothing."""


def synet(input: str, change: str = "", **switches) -> Row:
    name = f"SYNET ({INPUTS.get(input, f'BERT, {input}')})"
    return Row(f"{name}, {change}" if change else name, "synet", input, switches)


def only(input: str, perspective: str, bags: str = "bridge") -> Row:
    change = f"only {perspective.upper()}" + (", term bags" if bags == "term" else "")
    return synet(input, change, perspectives=(perspective,), bags=bags)


def main_results(baselines: list[Row], tasks: tuple[str, ...]) -> Table:
    ours = [synet(input) for input in ENCODERS]
    like_for_like = [(row, other) for row in ours for other in baselines if other.input == row.input]
    return Table(baselines + ours, like_for_like, tasks, floors=True)


PERCEPTRONS = [Row(name, "concatenation", input) for input, name in INPUTS.items()]
SYNONYMNET = [Row(f"SynonymNet ({loss})", loss, "bilstm") for loss in ("triplet", "siamese")]
SYNSETMINE = [
    Row(f"SynSetMine ({name}, {pooling})", pooling, input)
    for input, name in INPUTS.items()
    for pooling in ("sum", "mean")
]
ABLATIONS = {
    input: [synet(input, "no auxiliary task", auxiliary="none"), *(only(input, one) for one in ("m2m", "b2b", "m2b"))]
    for input in ENCODERS
}
BAGS = [(only(input, one), only(input, one, "term")) for input in ENCODERS for one in ("m2b", "b2b")]

TABLES = {
    "2": main_results(PERCEPTRONS + SYNONYMNET + SYNSETMINE, ("english",)),
    "3": Table(
        [row for input, rows in ABLATIONS.items() for row in (synet(input), *rows)],
        [(synet(input), row) for input, rows in ABLATIONS.items() for row in rows],
    ),
    "4": Table([row for pair in BAGS for row in pair], BAGS),
    "auxiliary": Table(
        [row for input, rows in ABLATIONS.items() for row in (synet(input), rows[0])],
        [(synet(input), rows[0]) for input, rows in ABLATIONS.items()],
    ),
    "choices": Table(
        [
            *(synet("frozen", join, join=join) for join in ("product", "concatenation", "pairwise")),
            synet("frozen", "term bags", bags="term"),
            synet("frozen", "auxiliary negatives", auxiliary="negatives"),
        ],
        [],
    ),
    "chinese": main_results([*PERCEPTRONS, SYNONYMNET[1], SYNSETMINE[4]], ("chinese-with", "chinese-without")),
    "fine-tuned": Table([synet("frozen"), synet("fine-tuned")], [(synet("fine-tuned"), synet("frozen"))]),
}
