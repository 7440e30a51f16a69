"""Intimacy between words (IBW; Wang, Pan, Ma and Wang): two terms are close if each is high in the other's list.

With L(a) the n nearest others of a, and rank(a, b) the position of b in it from 0, the paper's equations 1 and 2 are

    Sim(a, b) = sigmoid(-rank(a, b) / scale), or 0 if b is not in L(a)
    S(a, b)   = Sim(a, b) + Sim(b, a) + weight / n * (sum of Sim(a, c) for c in L(b) + sum of Sim(b, c) for c in L(a))

The paper leaves the sigmoid's argument open, and has weight = n. We add a thousandth of the cosine, so that any two
terms have an intimacy, and those that share no neighbour are still in order.
"""

from dataclasses import dataclass

import numpy as np

from synet.core.simd import kernel, on_threads
from synet.vectors.neighbours.lists import NeighbourCache

_COSINE_WEIGHT = 1e-3
_PAIRS_PER_JOB = 1 << 16


@dataclass(frozen=True)
class Intimacy:
    """The two settings that the paper leaves open. The defaults were chosen on Wikipedia's training words."""

    scale: float = 60.0
    weight: float = 0.05

    def between(self, lists: NeighbourCache, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """S for each pair of rows."""
        return self._score(lists, left, right, pair_cosines(lists.unit, left, right))

    def of_neighbours(self, lists: NeighbourCache, rows: np.ndarray) -> np.ndarray:
        """S between each of `rows` and each of its neighbours, in the order of its list: (rows, n)."""
        ids = lists.fetch(rows)
        scores = self._score(lists, np.repeat(rows, lists.top), ids.ravel(), lists.scores[rows].ravel())
        return scores.reshape(ids.shape)

    def _score(self, lists: NeighbourCache, left: np.ndarray, right: np.ndarray, cosines: np.ndarray) -> np.ndarray:
        needed = np.zeros(len(lists.ids), bool)
        needed[left] = needed[right] = True
        lists.fetch(np.flatnonzero(needed))
        there, back, shared = compare_lists(lists.ids, left, right, self.scale)
        sims = _sims(lists.top, self.scale)
        return sims[there] + sims[back] + self.weight * shared + _COSINE_WEIGHT * cosines


def compare_lists(
    ids: np.ndarray, left: np.ndarray, right: np.ndarray, scale: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each pair of rows: rank(left, right), rank(right, left), which are n where absent, and the two sums over n.

    Pairs that share their left row are quickest when they come together.
    """
    left, right, sims = left.astype(np.int32), right.astype(np.int32), _sims(ids.shape[1], scale)
    ranks, shared = np.empty((len(left), 2), np.int32), np.empty(len(left), np.float32)

    def fill(start: int) -> None:
        job = slice(start, start + _PAIRS_PER_JOB)
        _compare_lists(ids, sims, left[job], right[job], ranks[job], shared[job])

    on_threads(fill, range(0, len(left), _PAIRS_PER_JOB))
    return ranks[:, 0], ranks[:, 1], shared


def _sims(top: int, scale: float) -> np.ndarray:
    """Sim by rank, and last the 0 of a term that is not in the list."""
    return np.r_[0.5 - 0.5 * np.tanh(np.arange(top) / scale / 2), 0].astype(np.float32)


def pair_cosines(unit: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The dot product of each pair of rows."""
    cosines = np.empty(len(left), np.float32)
    for start in range(0, len(left), 256):
        batch = slice(start, start + 256)
        cosines[batch] = np.vecdot(unit[left[batch]], unit[right[batch]])
    return cosines


@kernel
def _compare_lists(
    ids: np.ndarray, sims: np.ndarray, left: np.ndarray, right: np.ndarray, found: np.ndarray, sums: np.ndarray
) -> None:
    top = ids.shape[1]
    ranks = np.full(len(ids), top, np.uint32)
    for pair in range(len(left)):
        a, b = left[pair], right[pair]
        if pair == 0 or a != left[pair - 1]:
            for rank in range(top if pair else 0):
                ranks[ids[left[pair - 1], rank]] = top
            for rank in range(top):
                ranks[ids[a, rank]] = rank
        theirs, back, shared = ids[b], top, np.float32(0)
        for rank in range(top):
            ours = ranks[np.uint32(theirs[rank])]
            shared += sims[ours] + sims[rank] * np.float32(ours < top)
            back = rank if theirs[rank] == a else back
        # A term is the nearest there is to itself.
        found[pair, 0], found[pair, 1] = (0, 0) if a == b else (int(ranks[b]), back)
        sums[pair] = shared / max(top, 1)
