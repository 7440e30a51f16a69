"""Most of each row's nearest others, for a small share of an exact search's work: only nearby clusters are searched."""

import numpy as np

from synet.core.progress import bar
from synet.core.simd import kernel, on_threads
from synet.core.threads import one_blas_thread
from synet.core.workers import run_jobs
from synet.vectors.neighbours.exact import empty_heaps, offer, read_heaps, search_exactly
from synet.vectors.space import unit_rows

_PROBES = 32
_LEAST_ROWS = 5000
"""Below this, an exact search is as quick."""
_SAMPLE_A_CLUSTER, _ROUNDS = 24, 5
_BLOCK, _AT_ONCE = 16_384, 512
"""The rows of a job, and of one product."""


def search_clusters(unit: np.ndarray, top: int) -> tuple[np.ndarray, np.ndarray]:
    """The ids and cosines of about the `top` nearest others of each row, best first. Time grows as rows ** 1.5."""
    if len(unit) < _LEAST_ROWS:
        return search_exactly(unit, np.arange(len(unit)), top)
    centres = _centres(unit, int(2 * len(unit) ** 0.5))
    with one_blas_thread():
        starts = range(0, len(unit), _AT_ONCE)
        probes = np.concatenate(on_threads(lambda at: _nearest_centres(unit[at : at + _AT_ONCE], centres), starts))
    homes = probes[:, 0]
    # Rows of one cluster search much the same others, so they go in one job.
    order = np.argsort(homes, kind="stable")
    members = np.split(order, np.bincount(homes, minlength=len(centres)).cumsum()[:-1])
    blocks = np.array_split(order, -(-len(order) // _BLOCK // 2) * 2)
    ids, scores = np.empty((len(unit), top), np.int32), np.empty((len(unit), top), np.float32)
    with bar("Finding neighbours", len(unit)) as advance, one_blas_thread():
        results = run_jobs(_search_block, [unit, members, top], [(rows, probes[rows]) for rows in blocks])
        for rows, found in zip(blocks, results, strict=True):
            ids[rows], scores[rows] = found
            advance(len(rows))
    short = np.flatnonzero(ids[:, -1] < 0)  # their clusters were too small to fill a list
    ids[short], scores[short] = search_exactly(unit, short, top)
    return ids, scores


def _centres(unit: np.ndarray, count: int) -> np.ndarray:
    """Spherical k-means on a sample."""
    sample = unit[np.random.default_rng(0).permutation(len(unit))[: count * _SAMPLE_A_CLUSTER]]
    centres = sample[:count]
    for _ in range(_ROUNDS):
        sums = np.zeros_like(centres)
        for row, home in zip(sample, (sample @ centres.T).argmax(axis=1).tolist(), strict=True):
            sums[home] += row
        centres = unit_rows(sums)
    return centres


def _nearest_centres(queries: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """(queries, `_PROBES`), nearest first."""
    heaps, places = empty_heaps(len(queries), _PROBES), np.arange(len(queries))
    worst = np.full(len(queries), -2, np.float32)
    _scan(queries @ centres.T, places, np.full(len(queries), -1), np.arange(len(centres)), heaps, worst)
    return read_heaps(heaps)[0].astype(np.uint16)


def _search_block(
    unit: np.ndarray, members: list[np.ndarray], top: int, rows: np.ndarray, probes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    heaps, worst = empty_heaps(len(rows), top), np.full(len(rows), -2, np.float32)
    visitors = np.split(np.argsort(probes.ravel(), kind="stable") // _PROBES, np.bincount(probes.ravel()).cumsum()[:-1])
    for own, places in zip(members, visitors, strict=False):
        for some in (places[at : at + _AT_ONCE] for at in range(0, len(places), _AT_ONCE)):
            _scan(unit[rows[some]] @ unit[own].T, some, rows, own, heaps, worst)
    return read_heaps(heaps)


@kernel
def _scan(
    tile: np.ndarray, places: np.ndarray, rows: np.ndarray, others: np.ndarray, heaps: np.ndarray, worst: np.ndarray
) -> None:
    for line, query in enumerate(places):
        for column, other in enumerate(others):
            if tile[line, column] > worst[query] and other != rows[query]:
                worst[query] = offer(heaps, query, other, tile[line, column])
