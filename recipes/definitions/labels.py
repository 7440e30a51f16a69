"""Labels of pairs, kept under a hash so that the project holds nothing of the corpora's text."""

from pathlib import Path

from synet.core.keys import digest
from synet.text.words import fold

TRAINING = Path(__file__).parent / "labels.tsv"
SAMPLES = Path(__file__).parents[2] / "benchmarks" / "pairs" / "sample-labels.tsv"


def pair_key(left: str, right: str) -> str:
    return digest(sorted((fold(left), fold(right))))[:12]


def read_labels(path: Path) -> dict[str, str]:
    return dict(line.split("\t") for line in path.read_text().splitlines()) if path.exists() else {}
