"""Features as named columns, with a row for each example. A name is `group.feature`."""

from collections.abc import Sequence

import numpy as np

Columns = dict[str, np.ndarray]
Rows = Sequence[tuple[float, ...]]


def join(parts: Sequence[Columns]) -> Columns:
    """The rows of several tables, one after another."""
    return {name: np.concatenate([part[name] for part in parts], dtype=np.float32) for name in parts[0]}


def take(columns: Columns, rows: np.ndarray) -> Columns:
    return {name: column[rows] for name, column in columns.items()}


def prefixed(prefix: str, columns: Columns) -> Columns:
    return {prefix + name: column for name, column in columns.items()}


def either_side(name: str, left: np.ndarray, right: np.ndarray) -> Columns:
    """One measure of each side, as the smaller and the larger. A side without it (NaN) gives way to the other."""
    return {f"{name}_low": np.minimum(left, right), f"{name}_high": np.fmax(left, right)}


def named(group: str, names: tuple[str, ...], rows: Rows) -> Columns:
    """Rows of measures as columns."""
    table = np.array(rows, np.float32).reshape(len(rows), len(names))
    return {f"{group}.{name}": column for name, column in zip(names, table.T, strict=True)}


def both_sides(left: Columns, right: Columns) -> Columns:
    """The same columns for each side, as columns that do not change when the sides swap."""
    return {key: column for name in left for key, column in either_side(name, left[name], right[name]).items()}


def cosine(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Along the last axis. NaN where either vector is zero."""
    with np.errstate(invalid="ignore", divide="ignore"):
        lengths = np.sqrt(np.vecdot(first, first) * np.vecdot(second, second))
        result: np.ndarray = np.vecdot(first, second) / lengths
    return result
