"""LightGBM's text as arrays, and the kernel that runs them. Predicting so needs no LightGBM, nor its OpenMP library."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from synet.core.simd import kernel, on_threads

_BLOCK = 512
_ROWS_A_JOB = 16 * _BLOCK
_CATEGORICAL, _DEFAULT_LEFT, _ZERO_IS_MISSING, _NAN_IS_MISSING = 1, 2, 4, 8  # the bits of `decision_type`


class Forest(NamedTuple):
    """The nodes of all trees, numbered so that a child follows its parent. Leaf n is referred to as ~n."""

    starts: np.ndarray
    """Each tree's first node, and last the number of nodes."""
    roots: np.ndarray
    features: np.ndarray
    thresholds: np.ndarray
    nan_goes_left: np.ndarray
    children: np.ndarray
    """(nodes, 2): left and right."""
    choices: np.ndarray
    """For a node that tests a category, its row in `members`, and otherwise -1."""
    members: np.ndarray
    """(choices, categories): which go left."""
    leaves: np.ndarray


def read_forest(text: str, width: int) -> Forest:
    """The trees of a model of `width` features. Text that does not make whole trees is a `ValueError`."""

    def lines(key: str) -> list[str]:
        return re.findall(rf"\n{key}=(.*)", text)

    def numbers(key: str, kind: type = np.int64) -> np.ndarray:
        return np.array(" ".join(lines(key)).split(), kind)

    sizes, kinds, features = numbers("num_leaves") - 1, numbers("decision_type"), numbers("split_feature")
    starts, trees = np.r_[0, sizes.cumsum()], np.arange(len(sizes)).repeat(sizes)
    first_leaves = starts + np.arange(len(starts))
    local = np.column_stack([numbers("left_child"), numbers("right_child")])
    children = np.where(local < 0, local - first_leaves[trees, None], local + starts[trees, None])
    exact, leaves = numbers("threshold", np.float64), numbers("leaf_value", np.float64)

    sets = [
        np.unpackbits(words.view(np.uint8), bitorder="little")
        for bounds, line in zip(lines("cat_boundaries"), lines("cat_threshold"), strict=True)
        for words in np.split(np.array(line.split(), "<u4"), np.array(bounds.split(), int)[1:-1])
    ]
    members = np.zeros((len(sets), max(map(len, sets), default=0)), bool)
    for row, bits in zip(members, sets, strict=True):
        row[: len(bits)] = bits
    choices = np.where(kinds & _CATEGORICAL, np.r_[0, numbers("num_cat").cumsum()][trees] + exact, -1).astype(np.int32)

    # The kernel checks no bounds.
    inner = (children > np.arange(len(trees))[:, None]) & (children < starts[trees + 1, None])
    linked = np.where(children < 0, ~children < len(leaves), inner).all() and len(leaves) == first_leaves[-1]
    known = len(features) == len(trees) and ((features >= 0) & (features < width) & (choices < len(sets))).all()
    if not (len(sizes) and linked and known) or (kinds & _ZERO_IS_MISSING).any():
        raise ValueError("these are not whole trees")

    # Rounded down, a threshold parts float32 values just as the exact one does.
    with np.errstate(over="ignore"):
        thresholds = exact.astype(np.float32)
    thresholds = np.where(thresholds > exact, np.nextafter(thresholds, -np.inf), thresholds)
    nan_goes_left = np.where(kinds & _NAN_IS_MISSING, kinds & _DEFAULT_LEFT > 0, exact >= 0)
    roots = np.where(sizes > 0, starts[:-1], ~first_leaves[:-1]).astype(np.int32)
    return Forest(
        starts, roots, features, thresholds, nan_goes_left, children.astype(np.int32), choices, members, leaves
    )


def add_up(forest: Forest, features: Sequence[np.ndarray]) -> np.ndarray:
    """The sum of the leaves that each row ends in, given a column for each feature."""
    sums = np.zeros(len(features[0]))

    def add(first: int) -> None:
        rows = slice(first, first + _ROWS_A_JOB)
        _add_up(forest, np.stack([column[rows] for column in features], dtype=np.float32), sums[rows])

    on_threads(add, range(0, len(sums), _ROWS_A_JOB))
    return sums


@kernel
def _add_up(forest: Forest, table: np.ndarray, sums: np.ndarray) -> None:
    """Every node is tried on a whole block of rows. That is more work than following each row down, but no branches."""
    starts, roots, features, thresholds, nan_goes_left, children, choices, members, leaves = forest
    places = np.empty(_BLOCK, np.int32)
    for start in range(0, len(sums), _BLOCK):
        size, offset = np.uint64(min(_BLOCK, len(sums) - start)), np.uint64(start)
        for tree in range(len(roots)):
            for row in range(size):
                places[row] = roots[tree]
            for node in range(starts[tree], starts[tree + 1]):
                here, left, right = np.int32(node), children[node, 0], children[node, 1]
                feature, threshold, takes_nan = np.uint64(features[node]), thresholds[node], nan_goes_left[node]
                if choices[node] >= 0:
                    for row in range(size):
                        if places[row] == here:
                            value = table[feature, offset + row]
                            is_member = -1 < value < members.shape[1] and members[choices[node], int(value)]
                            places[row] = left if is_member else right
                    continue
                for row in range(size):
                    value, place = table[feature, offset + row], places[row]
                    child = left if (value <= threshold) | (takes_nan & (value != value)) else right
                    # As unsigned numbers places only grow. An `if` would compile to a slow masked store.
                    places[row] = max(np.uint32(place), np.uint32(child if place == here else here))
            for row in range(size):
                sums[offset + row] += leaves[np.uint32(~places[row])]
