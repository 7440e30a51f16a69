"""Model-labelled pairs, a line each: the two terms, the label and the kind of pair. Correct a line, and rebuild."""

import csv
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from synet.text.words import fold

TRAINING = Path(__file__).parent / "labels"
"""A file for each corpus. A label holds for its pair in any corpus."""
RIGHT = "right"

Key = tuple[str, ...]


class Label(NamedTuple):
    left: str
    right: str
    label: str
    """`right`, `wrong`, or a word for the kind of error."""
    kind: str


def pair_key(left: str, right: str) -> Key:
    return tuple(sorted((fold(left), fold(right))))


def read_labels(*paths: Path) -> dict[Key, Label]:
    labels = {}
    for path in paths:
        with path.open(encoding="utf-8", newline="") as lines:
            for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
                labels[pair_key(row["left"], row["right"])] = Label(**row)
    return labels


def training_labels() -> dict[Key, Label]:
    return read_labels(*sorted(TRAINING.glob("*.tsv")))


def write_labels(path: Path, labels: Iterable[Label]) -> None:
    path.write_text("".join("\t".join(row) + "\n" for row in [Label._fields, *sorted(labels)]), encoding="utf-8")
