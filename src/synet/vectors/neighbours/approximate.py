"""Neighbours from a faiss index, for vocabularies in which comparing every pair takes too long."""

from typing import Any

import numpy as np

from synet.core.progress import bar
from synet.core.threads import thread_count

_BATCH = 16_384
_FEWEST, _POINTS_A_CLUSTER = 1000, 40
_PROBED = 128
_RESCORED = 6
"""How many times `top` of the rows that the 4-bit codes put first are scored again in float32."""


def search_approximately(unit: np.ndarray, rows: np.ndarray, top: int) -> tuple[np.ndarray, np.ndarray]:
    """As `search_exactly`, but each query meets only the rows in the 128 clusters nearest to it."""
    import faiss

    from synet.vectors.neighbours.exact import search_exactly

    faiss.omp_set_num_threads(thread_count())
    even = np.ascontiguousarray(np.pad(unit, ((0, 0), (0, 1))) if unit.shape[1] % 2 else unit)
    # Codes keep distances far better than products, and at unit length both give one order. Rows of zeros do not.
    is_zero = np.asarray(~unit.any(axis=1))
    kept = np.flatnonzero(~is_zero)
    if len(kept) < _FEWEST:
        return search_exactly(unit, rows, top)
    clusters, width = min(round(4 * len(kept) ** 0.5), len(kept) // _POINTS_A_CLUSTER), even.shape[1]
    index: Any = faiss.index_factory(width, f"IVF{clusters},PQ{width // 2}x4fs,RFlat")
    index.k_factor, faiss.extract_index_ivf(index).nprobe = _RESCORED, _PROBED
    index.train(even[np.random.default_rng(0).permutation(kept)[: _POINTS_A_CLUSTER * clusters]])
    index.add(even[kept] if is_zero.any() else even)

    ids, scores = np.empty((len(rows), top), np.int32), np.empty((len(rows), top), np.float32)
    with bar("Finding neighbours", len(rows)) as advance:
        for start in range(0, len(rows), _BATCH):
            batch = slice(start, start + _BATCH)
            distances, found = index.search(even[rows[batch]], top + 1)
            cosines, found = 1 - distances / 2, np.where(found < 0, -1, kept[found])
            others = np.argsort(found == rows[batch, None], axis=1, kind="stable")[:, :top]
            ids[batch], scores[batch] = np.take_along_axis(found, others, 1), np.take_along_axis(cosines, others, 1)
            advance(len(found))
    short = np.flatnonzero((ids < 0).any(axis=1) | is_zero[rows])
    if len(short):
        ids[short], scores[short] = search_exactly(unit, rows[short], top)
    return ids, scores
