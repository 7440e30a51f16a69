"""Neighbours from a faiss index, for vocabularies in which comparing every pair takes too long."""

from typing import Any

import numpy as np

from synet.progress import bar
from synet.threads import thread_count

_BATCH = 16_384
_PROBED_SHARE = 1 / 16
_RESCORED = 6
"""How many times `top` of the rows that the 4-bit codes put first are scored again in float32."""


def search_approximately(unit: np.ndarray, rows: np.ndarray, top: int) -> tuple[np.ndarray, np.ndarray]:
    """As `search_exactly`, but each query meets only the rows in the sixteenth of the clusters nearest to it."""
    import faiss

    from synet.neighbours.exact import search_exactly

    faiss.omp_set_num_threads(thread_count())
    even = np.ascontiguousarray(np.pad(unit, ((0, 0), (0, 1))) if unit.shape[1] % 2 else unit)
    clusters, width = round(len(unit) ** 0.5), even.shape[1]
    index: Any = faiss.index_factory(width, f"IVF{clusters},PQ{width // 2}x4fs,RFlat", faiss.METRIC_INNER_PRODUCT)
    index.k_factor = _RESCORED
    inverted = faiss.extract_index_ivf(index)
    inverted.nprobe, inverted.cp.spherical = max(round(clusters * _PROBED_SHARE), 8), True
    index.train(even[np.random.default_rng(0).permutation(len(even))[: 40 * clusters]])
    index.add(even)

    ids, scores = np.empty((len(rows), top), np.int32), np.empty((len(rows), top), np.float32)
    with bar("Finding neighbours", len(rows)) as advance:
        for start in range(0, len(rows), _BATCH):
            batch = slice(start, start + _BATCH)
            cosines, found = index.search(even[rows[batch]], top + 1)
            others = np.argsort(found == rows[batch, None], axis=1, kind="stable")[:, :top]
            ids[batch], scores[batch] = np.take_along_axis(found, others, 1), np.take_along_axis(cosines, others, 1)
            advance(len(found))
    short = np.flatnonzero((ids < 0).any(axis=1))
    if len(short):
        ids[short], scores[short] = search_exactly(unit, rows[short], top)
    return ids, scores
