"""Every query's highest dot products, without ever holding the matrix of all of them.

With AVX-512 VNNI or AVX2, an 8-bit product screens the rows, and only those that might be among a query's best are
scored in float32. Elsewhere BLAS scores a tile at a time. Both feed the same heaps.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from synet.core import simd
from synet.core.progress import bar
from synet.core.simd import (
    LANES,
    above,
    add_product,
    as_floats,
    inlined,
    kernel,
    load,
    registers,
    spread,
    total,
)
from synet.core.threads import one_blas_thread
from synet.core.workers import run_jobs

_BLOCK = 768
"""Queries in one job, and a whole number of panels."""
_QUERIES, _VECTORS = (6, 4) if simd.HAS_VNNI else (2, 2)
"""The tile of sums that stays in registers: so many queries by so many vectors of 16 rows."""
_SUMS, _PANEL = _QUERIES * _VECTORS, 4 * LANES
_IN_HALVES = not simd.HAS_VNNI
"""AVX2 is twice as quick if a product is summed in two halves of 16 bits, for which rows are rounded more coarsely."""
_SHIFT = 90 if _IN_HALVES else 128
"""What makes a rounded value unsigned. In halves it is also the largest: 2 * (90 + 90) * 90 just fits an int16."""
_add_products = simd.add_byte_pairs if _IN_HALVES else simd.add_byte_products
_TILE = 512
"""Rows in one BLAS product."""
_KEY_STEPS = float(1 << 29)
_FEW_QUERIES = 300
"""Below this, rounding all rows to 8 bits takes longer than it saves."""
_FEW_PAIRS = 100_000_000
"""Below this, BLAS needs under half a second, and a small corpus is spared the compilation of the screen."""
_CROWDED = 0.9
"""Beyond this mean cosine, rounding for halves tells too few rows apart."""
_BISECTIONS = 11
_MARGIN = 4.5 / 12**0.5
"""How many standard deviations of rounding error the screen allows for, in units of a row's rounding step."""

Search = Callable[[np.ndarray, np.ndarray], None]
"""Fills the heaps of a block of rows. It can be pickled, so that a cluster can run it."""


def search_exactly(unit: np.ndarray, rows: np.ndarray, top: int) -> tuple[np.ndarray, np.ndarray]:
    """For each of `rows`, the ids and cosines of the `top` nearest other rows of `unit`, best first."""
    search = _screened_search(unit) if _screening_pays(unit, len(rows)) else partial(_search_tiles, unit)
    ids, scores = np.empty((len(rows), top), np.int32), np.empty((len(rows), top), np.float32)

    blocks = [slice(start, start + _BLOCK) for start in range(0, len(rows) if top else 0, _BLOCK)]
    with bar("Finding neighbours", len(rows)) as advance, one_blas_thread():
        results = run_jobs(_search_block, [search], [(rows[block], top) for block in blocks])
        for block, (block_ids, block_scores) in zip(blocks, results, strict=True):
            ids[block], scores[block] = block_ids, block_scores
            advance(len(block_ids))
    return ids, scores


def _screening_pays(unit: np.ndarray, queries: int) -> bool:
    if not simd.HAS_AVX2 or queries <= _FEW_QUERIES or queries * len(unit) <= _FEW_PAIRS:
        return False
    return not _IN_HALVES or bool(np.square(unit.mean(axis=0)).sum() < _CROWDED)


def _search_block(search: Search, rows: np.ndarray, top: int) -> tuple[np.ndarray, np.ndarray]:
    heaps = empty_heaps(len(rows), top)
    search(rows.astype(np.int64), heaps)
    return read_heaps(heaps)


def empty_heaps(count: int, top: int) -> np.ndarray:
    heaps = np.zeros((count, top + 1), np.int64)
    heaps[:, top] = np.iinfo(np.int64).max
    return heaps


def read_heaps(heaps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each heap's ids and scores, best first. A place that was never filled has the id -1."""
    keys = np.sort(heaps[:, :-1])[:, ::-1]
    return ~keys.astype(np.int32), ((keys >> 32) / _KEY_STEPS - 2).astype(np.float32)


@inlined
def offer(heaps: np.ndarray, query: int, row: int, score: float) -> float:
    """Put a row in a query's min-heap if it beats the worst there, and return the worst score that is left.

    A key holds the score above the inverted id, so that one comparison decides, and ties go to the earlier row. Each
    heap ends in a key that nothing exceeds, which stands in for a missing right child.
    """
    key = int((score + 2.0) * _KEY_STEPS) << 32 | (~row & 0xFFFFFFFF)
    if key > heaps[query, 0]:
        size, at, child = np.uint64(heaps.shape[1] - 1), np.uint64(0), np.uint64(1)
        while child < size:
            child += np.uint64(heaps[query, child + np.uint64(1)] < heaps[query, child])
            if heaps[query, child] >= key:
                break
            heaps[query, at] = heaps[query, child]
            at, child = child, child + child + np.uint64(1)
        heaps[query, at] = key
    return (heaps[query, 0] >> 32) / _KEY_STEPS - 2.0


def _search_tiles(unit: np.ndarray, rows: np.ndarray, heaps: np.ndarray) -> None:
    queries, worst = unit[rows], np.full(len(rows), -2, np.float32)
    tile = simd.aligned((len(rows), _TILE))
    for start in range(0, len(unit), _TILE):
        size = min(_TILE, len(unit) - start)
        np.matmul(queries, unit[start : start + size].T, out=tile[:, :size])
        tile[:, size:] = -np.inf
        _scan_tile(tile, start, rows, heaps, worst)


@kernel
def _scan_tile(tile: np.ndarray, start: int, rows: np.ndarray, heaps: np.ndarray, worst: np.ndarray) -> None:
    for query in range(len(rows)):
        for first in range(0, _TILE, _PANEL):
            hits = 0
            for lane in range(0, _PANEL, LANES):
                hits |= above(load(tile, query * _TILE + first + lane), spread(worst[query])) << lane
            while hits:
                column = first + simd.lowest_bit(hits)
                hits &= hits - 1
                if start + column != rows[query]:
                    worst[query] = offer(heaps, query, start + column, tile[query, column])


def _screened_search(unit: np.ndarray) -> Search:
    count, quads = len(unit), -(-unit.shape[1] // 4)
    panels = -(-count // _PANEL)
    steps, signed = np.zeros(panels * _PANEL, np.float32), np.zeros((panels * _PANEL, quads * 4), np.int8)
    packed = simd.aligned((panels, quads, _PANEL), np.int32)

    def round_rows() -> None:
        for start in range(0, count, _BLOCK):
            block = slice(start, min(start + _BLOCK, count))
            largest = np.maximum(np.abs(unit[block]).max(axis=1), 1e-6)
            steps[block] = largest / (_levels_for_halves(unit[block], largest) if _IN_HALVES else 127)
            signed[block, : unit.shape[1]] = np.rint(unit[block] / steps[block, None])
            # One operand of the byte product is unsigned: rows are shifted, and each sum starts with the amends.
            shifted = (signed[start : start + _BLOCK].view(np.uint8) + _SHIFT).view(np.int32).reshape(-1, _PANEL, quads)
            packed[start // _PANEL :][: len(shifted)] = shifted.transpose(0, 2, 1)

    jobs: list[Callable[[], Any]] = [partial(simd.padded, unit), round_rows]
    exact, _ = simd.on_threads(lambda job: job(), jobs)
    return partial(_search_screened, _IN_HALVES, packed, steps, exact, signed)


def _levels_for_halves(rows: np.ndarray, largest: np.ndarray) -> np.ndarray:
    """What each row's largest value may be rounded to, so that no half of any product overflows.

    A half sums two dimensions of every four. It fits an int16 if those make a vector no longer than 181 in each row.
    """
    halves = np.arange(rows.shape[1])[:, None] // 2 % 2 == [0, 1]
    longest = np.sqrt((np.square(rows) @ halves.astype(np.float32)).max(axis=1))
    allowed = 181 - 0.5 * int(halves[:, 0].sum()) ** 0.5  # Rounding may lengthen it by the rest.
    return np.minimum(np.floor(allowed * largest / np.maximum(longest, largest)), _SHIFT)


def _search_screened(
    in_halves: bool,
    packed: np.ndarray,
    steps: np.ndarray,
    exact: np.ndarray,
    signed: np.ndarray,
    rows: np.ndarray,
    heaps: np.ndarray,
) -> None:
    if not simd.HAS_AVX2 or in_halves != _IN_HALVES:  # A cluster's node may differ from the one that rounded the rows.
        _search_tiles(exact, rows, heaps)
        return
    queries = signed[np.resize(rows, -(-len(rows) // _QUERIES) * _QUERIES)]
    if _IN_HALVES:
        halves = queries.reshape(len(queries), -1, 2, 2).sum(axis=(1, 3))
        amends = (-_SHIFT * halves).astype(np.int16).view(np.int32).ravel()
    else:
        amends = -_SHIFT * queries.sum(axis=1, dtype=np.int32)
    _screen(packed, steps, exact, queries.view(np.int32), amends, simd.padded(exact[rows]), rows, heaps)


@kernel
def _screen(
    packed: np.ndarray,
    steps: np.ndarray,
    exact: np.ndarray,
    queries: np.ndarray,
    amends: np.ndarray,
    exact_queries: np.ndarray,
    rows: np.ndarray,
    heaps: np.ndarray,
) -> None:
    """Run a block of queries past every panel of 64 rows. `packed` is (panels, quads of dimensions, 64)."""
    quads, top = packed.shape[1], heaps.shape[1] - 1
    # Rows that pass wait with bounds on their scores. Most are outdone before they would be scored in float32.
    room = 2 * top + 3 * _PANEL
    lows, highs = np.empty((len(rows), room), np.float32), np.empty((len(rows), room), np.float32)
    waiting, sizes = np.empty((len(rows), room), np.int32), np.zeros(len(rows), np.int64)
    candidates = lows, highs, waiting
    worst = np.full(len(rows), -2, np.float32)
    query_steps, margins, least = steps[rows], np.empty_like(worst), np.empty_like(worst)
    products = np.empty((_QUERIES, _PANEL), np.int32)
    for turn in range(len(packed)):
        # Neighbours tend to be about as frequent as their term, so a search that spreads out from the queries' own
        # rows finds good ones early, and spares itself many that would only be outdone.
        panel = (rows[0] // _PANEL + (-turn // 2 if turn % 2 else turn // 2)) % len(packed)
        start = panel * _PANEL
        panel_step = steps[start : start + _PANEL].max()
        for query in range(len(rows)):
            margins[query] = np.float32(_MARGIN) * np.sqrt(query_steps[query] ** 2 + panel_step * panel_step)
            least[query] = (worst[query] - margins[query]) / query_steps[query]
        for first in range(0, len(rows), _QUERIES):
            for part in range(0, _PANEL, _VECTORS * LANES):
                sums = registers(_SUMS, spread(0))
                for q in range(_QUERIES):
                    for v in range(_VECTORS):
                        sums[q * _VECTORS + v] = spread(amends[first + q])
                for quad in range(quads):
                    at = (panel * quads + quad) * _PANEL + part
                    for q in range(_QUERIES):
                        query_bytes = spread(queries[np.uint64(first + q), np.uint64(quad)])
                        for v in range(_VECTORS):
                            row_bytes = load(packed, at + v * LANES)
                            sums[q * _VECTORS + v] = _add_products(sums[q * _VECTORS + v], row_bytes, query_bytes)
                for q in range(_QUERIES):
                    for v in range(_VECTORS):
                        summed = simd.join_halves(sums[q * _VECTORS + v]) if _IN_HALVES else sums[q * _VECTORS + v]
                        simd.store(products, q * _PANEL + part + v * LANES, summed)

            for query in range(first, min(first + _QUERIES, len(rows))):
                needed, hits = spread(least[np.uint64(query)]), 0
                for lane in range(0, _PANEL, LANES):
                    product = as_floats(load(products, (query - first) * _PANEL + lane))
                    hits |= above(add_product(spread(0.0), product, load(steps, start + lane)), needed) << lane
                if not hits:
                    continue
                step, margin = query_steps[query], margins[query]
                while hits:
                    column = simd.lowest_bit(hits)
                    hits &= hits - 1
                    row, size = start + column, sizes[query]
                    score = np.float32(products[query - first, column]) * steps[row] * step
                    lows[query, size], highs[query, size] = score - margin / 2, score + margin
                    waiting[query, size] = row
                    sizes[query] += row < len(exact) and row != rows[query]
                if sizes[query] > room - _PANEL:
                    sizes[query], worst[query] = _prune(candidates, query, sizes[query], top, worst[query])
                    if sizes[query] > room - 2 * _PANEL:  # Too many are nearly tied.
                        scored = _rescore(exact, exact_queries, query, waiting, sizes[query], heaps)
                        sizes[query], worst[query] = 0, max(worst[query], scored)
    for query in range(len(rows)):
        size, _ = _prune(candidates, query, sizes[query], top, worst[query])
        _rescore(exact, exact_queries, query, waiting, size, heaps)


@inlined
def _prune(candidates: tuple[np.ndarray, ...], query: int, size: int, top: int, worst: float) -> tuple[Any, Any]:
    """Raise `worst` to about what `top` candidates are sure to reach, and drop those that cannot reach it."""
    lows, highs, waiting = candidates
    reached, beyond = np.float32(worst), np.float32(1)
    for _ in range(_BISECTIONS):
        middle, count = (reached + beyond) * np.float32(0.5), np.int32(0)
        for i in range(np.uint64(size)):
            count = np.int32(count + np.int32(lows[query, i] >= middle))
        reached, beyond = (middle, beyond) if count >= top else (reached, middle)
    kept = np.uint64(0)
    for i in range(np.uint64(size)):
        high = highs[query, i]
        lows[query, kept], highs[query, kept], waiting[query, kept] = lows[query, i], high, waiting[query, i]
        kept += np.uint64(high >= reached)
    return np.int64(kept), reached


@inlined
def _rescore(
    exact: np.ndarray, queries: np.ndarray, query: int, waiting: np.ndarray, size: int, heaps: np.ndarray
) -> float:
    """Offer the waiting rows to the query's heap with their float32 scores, and return its worst."""
    width, worst = exact.shape[1], -2.0
    for i in range(size):
        row, soon, dot = waiting[query, i], waiting[query, min(i + 4, size - 1)], spread(0.0)
        for lane in range(0, width, LANES):
            simd.prefetch(exact, soon * width + lane)
            dot = add_product(dot, load(queries, query * width + lane), load(exact, row * width + lane))
        worst = offer(heaps, query, row, total(dot))
    return worst
