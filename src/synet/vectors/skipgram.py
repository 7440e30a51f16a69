"""Skip-gram with negative sampling (Mikolov et al. 2013).

The words of a window share their negatives (Ji et al. 2016), which turns a window into small matrix products
that run in registers, two words at a time. Threads update the weights without locks.
"""

import numpy as np

from synet.core.progress import bar
from synet.core.simd import (
    LANES,
    NARROW,
    add_product,
    aligned,
    kernel,
    load,
    load_narrow,
    on_threads,
    padded,
    prefetch,
    registers,
    sigmoid,
    spread_narrow,
    store,
    totals,
)

NEGATIVES = 5
_TARGETS = NEGATIVES + 1
_TILE = 2 * _TARGETS
"""The products of two words with every target: as many as AVX2 can keep in registers."""
_FIRST_RATE, _LAST_RATE = 0.025, 0.0001
_CHUNK_TOKENS = 50_000
_NOISE_SLOTS_PER_TERM, _FEWEST_NOISE_SLOTS = 32, 1 << 20


def train_skipgram(
    ids: np.ndarray,
    sentence_starts: np.ndarray,
    counts: np.ndarray,
    *,
    dimensions: int,
    window: int,
    epochs: int,
    seed: int,
    threads: int | None = None,
    sample: float = 1e-3,
    by_position: bool = False,
) -> tuple[np.ndarray, np.ndarray]:
    """The input and the output vectors, learned from term ids in which -1 is skipped.

    Terms more frequent than `sample` are thinned out as in word2vec. One thread gives the same result every time.
    With `by_position`, a term has an input vector for each place in the window, so that its output vector tells what
    stands just before and after it: terms that can replace each other then come closer than terms of one topic.
    """
    random = np.random.default_rng(seed)
    places = 2 * window if by_position else 1
    inputs = random.random((len(counts) * places, dimensions), np.float32)
    inputs -= 0.5
    inputs *= 2 / dimensions
    inputs = padded(inputs)
    outputs = aligned((len(counts), inputs.shape[1]))
    relative = np.maximum(counts, 1) / (sample * counts.sum())
    keep = ((np.sqrt(relative) + 1) / relative).astype(np.float32)
    noise = _noise_table(counts)
    random.shuffle(noise)  # A run of it is then a sample, and far quicker to read than scattered slots.
    cuts = np.unique(np.searchsorted(sentence_starts, np.r_[0 : len(ids) : _CHUNK_TOKENS, len(ids)]))
    # Chunks come in a new order each epoch, or the end of the corpus would always have the last word.
    chunks = np.concatenate([random.permutation(len(cuts) - 1) for _ in range(epochs)])
    rates = np.linspace(_FIRST_RATE, _LAST_RATE, len(chunks), dtype=np.float32)

    def train(step: int) -> None:
        starts = np.asarray(sentence_starts[cuts[chunks[step]] : cuts[chunks[step] + 1] + 1])
        draws = np.random.default_rng([seed, step])
        words = np.asarray(ids[starts[0] : starts[-1]])
        kept = np.flatnonzero((words >= 0) & (draws.random(len(words), np.float32) < keep[words]))
        slot = draws.integers(len(noise))
        targets = noise.take(np.arange(slot, slot + len(kept) * _TARGETS), mode="wrap").reshape(-1, _TARGETS)
        targets[:, 0] = words[kept]
        reaches = draws.integers(1, window + 1, len(kept))
        kept_starts = np.searchsorted(kept, starts - starts[0])
        _train_sentences(inputs, outputs, dimensions, targets, kept_starts, reaches, rates[step])
        advance(1)

    with bar("Training vectors", len(chunks)) as advance:
        on_threads(train, range(len(chunks)), threads)
    return inputs[:, :dimensions], outputs[:, :dimensions]


def _noise_table(counts: np.ndarray) -> np.ndarray:
    """Term ids, each repeated in proportion to its count to the power 0.75."""
    ends, slots = np.cumsum(counts**0.75), max(len(counts) * _NOISE_SLOTS_PER_TERM, _FEWEST_NOISE_SLOTS)
    ends = np.rint(ends / ends[-1] * slots).astype(np.int64)
    return np.repeat(np.arange(len(counts), dtype=np.int32), np.diff(ends, prepend=0))


@kernel
def _train_sentences(
    inputs: np.ndarray,
    outputs: np.ndarray,
    dimensions: int,
    targets: np.ndarray,
    starts: np.ndarray,
    reaches: np.ndarray,
    rate: float,
) -> None:
    """Take one gradient step for each position. Its row of `targets` holds its word, and then its negatives."""
    if len(targets) == 0:
        return
    width, last, widest = inputs.shape[1], len(targets) - 1, reaches.max()
    places = len(inputs) // len(outputs)
    context = np.empty(2 * widest, np.int64)
    # A pair of words has a lane for each word and target. Its step is the rate times the label less the prediction.
    steps = np.empty((widest, LANES), np.float32)
    labels, rates = np.zeros(LANES, np.float32), np.zeros(LANES, np.float32)
    labels[0] = labels[_TARGETS] = rate
    for sentence in range(len(starts) - 1):
        start, end = starts[sentence], starts[sentence + 1]
        for centre in range(start, end):
            size = 0
            for position in range(max(start, centre - reaches[centre]), min(end, centre + reaches[centre] + 1)):
                if position != centre:
                    place = position - centre + places // 2 - (position > centre) if places > 1 else 0
                    context[size] = (targets[position, 0] * places + place) * width
                    size += 1
            rows, later_rows = registers(_TARGETS, width), registers(_TARGETS, width)
            for k in range(_TARGETS):
                rows[k], later_rows[k] = targets[centre, k] * width, targets[min(centre + 2, last), k] * width
                rates[k] = rates[_TARGETS + k] = -rate if k == 0 or rows[k] != rows[0] else 0
            entering = targets[min(centre + widest + 1, last), 0] * places * width

            for word in range(0, size, 2):
                pair = context[word], context[min(word + 1, size - 1)]
                dots = registers(_TILE, spread_narrow(0.0))
                for lane in range(0, dimensions, NARROW):
                    first, second = load_narrow(inputs, pair[0] + lane), load_narrow(inputs, pair[1] + lane)
                    for k in range(_TARGETS):
                        target = load_narrow(outputs, rows[k] + lane)
                        dots[k] = add_product(dots[k], first, target)
                        dots[_TARGETS + k] = add_product(dots[_TARGETS + k], second, target)
                predicted = sigmoid(totals(dots, _TILE))
                store(steps, word // 2 * LANES, add_product(load(labels, 0), predicted, load(rates, 0)))
                if pair[0] == pair[1]:  # One row can be stored only once. It is a repeated word, or the odd one out.
                    for k in range(_TARGETS):
                        steps[word // 2, k] *= np.float32(min(size - word, 2))
                        steps[word // 2, _TARGETS + k] = 0

            for word in range(0, size, 2):
                pair = context[word], context[min(word + 1, size - 1)]
                step = registers(_TILE, spread_narrow(0.0))
                for k in range(_TILE):
                    step[k] = spread_narrow(steps[word // 2, k])
                for lane in range(0, dimensions, NARROW):
                    # Rows are scattered over far more memory than the caches hold, so later ones are asked for now.
                    if word == 0 and lane % LANES == 0:
                        for place in range(places):
                            prefetch(inputs, entering + place * width + lane)
                        for k in range(_TARGETS):
                            prefetch(outputs, later_rows[k] + lane)
                    first, second = load_narrow(inputs, pair[0] + lane), load_narrow(inputs, pair[1] + lane)
                    first_moved, second_moved = first, second
                    for k in range(_TARGETS):
                        target = load_narrow(outputs, rows[k] + lane)
                        first_moved = add_product(first_moved, step[k], target)
                        second_moved = add_product(second_moved, step[_TARGETS + k], target)
                        target = add_product(add_product(target, step[k], first), step[_TARGETS + k], second)
                        store(outputs, rows[k] + lane, target)
                    store(inputs, pair[1] + lane, second_moved)
                    store(inputs, pair[0] + lane, first_moved)
