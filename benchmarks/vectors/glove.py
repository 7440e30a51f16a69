"""GloVe (Pennington, Socher and Manning 2014) on a term stream, as a baseline.

The settings are the paper's (window 10, alpha 0.75, AdaGrad at 0.05, word plus context vectors), but for x_max 10, as
suits a small corpus. To fit a small machine, cells whose weighted count is below 1 are left out, and each of 25
epochs visits one of the two orders of each pair.
"""

import numpy as np
from numba import njit

from synet.core.simd import on_threads, prefetch
from synet.corpus import TermStream
from synet.vectors import Vectors

_PASSES, _CHUNK = 16, 1 << 18


def train_glove(stream: TermStream, dimensions: int = 200, window: int = 10, epochs: int = 25) -> Vectors:
    size, random = len(stream.terms), np.random.default_rng(1)
    keys, counts = map(np.concatenate, zip(*(_cells(stream, window, part) for part in range(_PASSES)), strict=True))
    order = random.permutation(len(keys))
    pairs, counts = np.c_[np.divmod(keys[order], size)].astype(np.int32), counts[order]
    # Words' rows and then contexts' rows. The last column is the bias.
    weights = (random.random((2 * size, dimensions + 1), np.float32) - 0.5) / dimensions
    squares, turns = np.ones_like(weights), range(0, len(pairs), _CHUNK)
    for epoch in range(epochs):
        on_threads(lambda at, e=epoch: _descend(weights, squares, pairs[at : at + _CHUNK], counts[at:], e), turns)
    return Vectors(stream.terms, weights[:size, :-1] + weights[size:, :-1], stream.language)


def _cells(stream: TermStream, window: int, part: int) -> tuple[np.ndarray, np.ndarray]:
    """One share of the co-occurrence matrix's upper half. A meeting at distance d counts 1 / d."""
    meetings = np.sort(_meetings(stream.ids, stream.sentence_starts, len(stream.terms), window, part))
    keys = meetings >> 4
    firsts = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1]])
    counts = np.add.reduceat(1 / (meetings & 15).astype(np.float32), firsts)
    return keys[firsts][counts >= 1], counts[counts >= 1]


@njit(cache=True)
def _meetings(ids, starts, size, window, part):
    found, count = np.empty(len(ids) * window + 1, np.int64), 0
    for sentence in range(len(starts) - 1):
        for here in range(starts[sentence], starts[sentence + 1]):
            for there in range(here + 1, min(here + window + 1, starts[sentence + 1])):
                low, high = min(ids[here], ids[there]), max(ids[here], ids[there])
                found[count] = (low * size + high) << 4 | (there - here)
                count += (low >= 0) & ((low + high) % _PASSES == part)
    return found[:count]


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _descend(weights, squares, pairs, counts, epoch):
    size, width = len(weights) // 2, weights.shape[1]
    for cell in range(len(pairs)):
        side, soon = (cell + epoch) % 2, min(cell + 2, len(pairs) - 1)
        for row in pairs[soon, side] + 0, pairs[soon, 1 - side] + size:
            for column in range(0, width, 16):
                prefetch(weights, row * width + column)
                prefetch(squares, row * width + column)
        i, j = pairs[cell, side], pairs[cell, 1 - side] + size
        word, context, word_squares, context_squares = weights[i], weights[j], squares[i], squares[j]
        error = word[-1] + context[-1] - np.log(counts[cell])
        for k in range(width - 1):
            error += word[k] * context[k]
        step = np.float32(0.05 * error * min(counts[cell] / 10, 1.0) ** 0.75)
        for k in range(width - 1):
            for_word, for_context = step * context[k], step * word[k]
            word[k] -= for_word / np.sqrt(word_squares[k])
            context[k] -= for_context / np.sqrt(context_squares[k])
            word_squares[k] += for_word * for_word
            context_squares[k] += for_context * for_context
        for row in i + 0, j + 0:
            weights[row, -1] -= step / np.sqrt(squares[row, -1])
            squares[row, -1] += step * step
