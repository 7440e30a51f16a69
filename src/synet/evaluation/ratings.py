"""Pair scores against human ratings: Spearman's ρ, with the share of pairs that have vectors."""

import math
from collections.abc import Iterable, Sequence
from os import PathLike
from typing import Any, NamedTuple

import numpy as np

from synet.core.errors import InputError
from synet.core.files import StrPath
from synet.evaluation.ranking import Estimate, bootstrap
from synet.formats.sheets import read_sheet
from synet.text.words import fold
from synet.vectors.lookup import Method, Similar


class RatedPair(NamedTuple):
    left: str
    right: str
    rating: float


def as_number(cell: str) -> float | None:
    """The finite number in a cell, with a decimal point or a decimal comma."""
    try:
        number = float(fold(cell).replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def read_ratings(path: StrPath, encoding: str | None = None) -> list[RatedPair]:
    """Rows of two terms and then a rating, which is the first number after them. SCWS's layout is read too."""
    pairs: list[RatedPair] = []
    past_header = False
    for line, given in read_sheet(path, encoding=encoding):
        cells = given[0].split() if len(given) == 1 else given
        if len(cells) > 7 and cells[0].isdigit() and len(cells[2]) == len(cells[4]) == 1:
            cells = [cells[1], cells[3], cells[7]]
        rating = next((number for number in map(as_number, cells[2:]) if number is not None), None)
        if cells[0].startswith("#") and (rating is None or cells[0] == "#"):
            continue
        if rating is not None and all(cells[:2]):
            pairs.append(RatedPair(cells[0], cells[1], rating))
        elif pairs or past_header:
            raise InputError(path, "expected two terms and then a rating. Mend or remove the line.", line)
        past_header = past_header or sum(map(bool, given)) > 2
    if not pairs:
        raise InputError(path, "there are no rated pairs in it. Give two terms and a rating on each line.")
    return pairs


def spearman(first: np.ndarray, second: np.ndarray) -> float:
    """The correlation of the two columns' ranks, in which ties share the mean of their ranks."""
    ranks = []
    for column in first, second:
        _, which, counts = np.unique(column, return_inverse=True, return_counts=True)
        ranks.append((np.cumsum(counts) - counts / 2)[which])
    return float(np.corrcoef(ranks[0], ranks[1])[0, 1])


def in_vocabulary(similar: Similar, pairs: Iterable[RatedPair]) -> list[RatedPair]:
    """The pairs whose terms both have vectors."""
    return [pair for pair in pairs if None not in map(similar.vectors.find, (pair.left, pair.right))]


def evaluate_ratings(
    similar: Similar, ratings: StrPath | Iterable[Sequence[Any]], methods: Sequence[Method]
) -> list[dict[str, Any]]:
    """A row for each method, over the rated pairs that have vectors. With fewer than three, `spearman` is None."""
    pairs = read_ratings(ratings) if isinstance(ratings, str | PathLike) else [RatedPair(*row) for row in ratings]
    covered = in_vocabulary(similar, pairs)
    rows = []
    for method in methods:
        rho: Estimate | None = None
        if len(covered) > 2:
            scores = similar.score([pair[:2] for pair in covered], method=method)
            rho = bootstrap(spearman, scores, np.array([pair.rating for pair in covered]))
        rows.append({"method": method, "pairs": len(pairs), "covered": len(covered), "spearman": rho})
    return rows
