"""Features as named columns. A name is `group.feature`, and no column changes when left and right swap."""

from collections.abc import Sequence

import numpy as np

Columns = dict[str, np.ndarray]
Rows = Sequence[tuple[float, ...]]


def either_side(name: str, left: np.ndarray, right: np.ndarray) -> Columns:
    """One measure of each side, as the smaller and the larger. A side without it (NaN) gives way to the other."""
    return {f"{name}_low": np.minimum(left, right), f"{name}_high": np.fmax(left, right)}


def named(group: str, names: tuple[str, ...], rows: Rows) -> Columns:
    """Rows of measures as columns."""
    table = np.array(rows, np.float32).reshape(len(rows), len(names))
    return {f"{group}.{name}": column for name, column in zip(names, table.T, strict=True)}


def both_sides(group: str, names: tuple[str, ...], left: Rows, right: Rows) -> Columns:
    """Rows of measures for each side, as symmetric columns."""
    lefts, rights = named(group, names, left), named(group, names, right)
    return {key: column for name in lefts for key, column in either_side(name, lefts[name], rights[name]).items()}


def cosine(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Along the last axis. NaN where either vector is zero."""
    with np.errstate(invalid="ignore", divide="ignore"):
        lengths = np.sqrt(np.vecdot(first, first) * np.vecdot(second, second))
        result: np.ndarray = np.vecdot(first, second) / lengths
    return result
