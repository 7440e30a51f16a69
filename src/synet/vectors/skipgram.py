"""Skip-gram with negative sampling (Mikolov et al. 2013).

The words of a window share their negatives (Ji et al. 2016), which turns a window into small matrix products
that run in registers, two words at a time. Threads update the weights without locks. Each has its own copy of the
commonest terms' rows, which it merges with the shared ones every few uses: passing a row from core to core at each
use can cost more than the arithmetic, and then two threads are no faster than one.
"""

from queue import SimpleQueue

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
    prefetch_to_write,
    registers,
    sigmoid,
    spread,
    spread_narrow,
    store,
    totals,
)
from synet.core.threads import thread_count

NEGATIVES = 5
_TARGETS = NEGATIVES + 1
_TILE = 2 * _TARGETS
"""The products of two words with every target: as many as AVX2 can keep in registers."""
_LAST_RATE = 0.0001
_CHUNK_TOKENS = 50_000
_NOISE_SLOTS_PER_TERM, _FEWEST_NOISE_SLOTS = 32, 1 << 20
_COPIES = 1 << 15
"""Of terms, in all threads together."""
_UNMERGED_USES = 32
"""Of a row, in all threads together. With many more, the threads would each correct the same error."""
_RUN = 32
"""Positions between two rounds of merging, at least."""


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
    rate: float = 0.025,
    sample: float = 1e-3,
    by_position: bool = False,
    sharing: int = 1,
) -> tuple[np.ndarray, np.ndarray]:
    """The input and the output vectors, learned from term ids in which -1 is skipped.

    Terms more frequent than `sample` are thinned out as in word2vec. One thread gives the same result every time.
    With `by_position`, a term has an input vector for each place in the window, so that its output vector tells what
    stands just before and after it: terms that can replace each other then come closer than terms of one topic.
    If several windows in a row are `sharing` their negatives, training is quicker and a little worse.
    """
    random = np.random.default_rng(seed)
    places = 2 * window if by_position else 1
    terms, threads = len(counts), threads or thread_count()
    period = _UNMERGED_USES // threads
    copied = min(terms, _COPIES // threads) if threads > 1 and period > 2 else 0
    # After the shared rows come each thread's copies, and then what those were at their last merge.
    outputs = aligned((terms + 2 * threads * copied, -(-dimensions // LANES) * LANES))
    inputs = aligned((len(outputs) * places, outputs.shape[1]))
    for block in np.array_split(inputs[: terms * places, :dimensions], 1 + terms // 4096):
        block[:] = (random.random(block.shape, np.float32) - 0.5) * np.float32(2 / dimensions)
    inputs[terms * places :].reshape(2 * threads, copied * places, inputs.shape[1])[:] = inputs[: copied * places]
    homes = [terms + 2 * thread * copied for thread in range(threads)]
    idle: SimpleQueue[tuple[int, np.ndarray]] = SimpleQueue()
    for home in homes:
        idle.put((home, np.zeros((2, copied), np.uint8)))
    relative = np.maximum(counts, 1) / (sample * counts.sum())
    keep = ((np.sqrt(relative) + 1) / relative).astype(np.float32)
    noise = _noise_table(counts)
    random.shuffle(noise)  # A run of it is then a sample, and far quicker to read than scattered slots.
    cuts = np.unique(np.searchsorted(sentence_starts, np.r_[0 : len(ids) : _CHUNK_TOKENS, len(ids)]))
    # Chunks come in a new order each epoch, or the end of the corpus would always have the last word.
    chunks = np.concatenate([random.permutation(len(cuts) - 1) for _ in range(epochs)])
    rates = np.linspace(rate, _LAST_RATE, len(chunks), dtype=np.float32)

    def train(step: int) -> None:
        starts = np.asarray(sentence_starts[cuts[chunks[step]] : cuts[chunks[step] + 1] + 1])
        draws = np.random.default_rng([seed, step])
        words = np.asarray(ids[starts[0] : starts[-1]])
        kept = np.flatnonzero((words >= 0) & (draws.random(len(words), np.float32) < keep[words]))
        targets = _targets(words[kept], noise, draws.integers(len(noise) - NEGATIVES), sharing)
        reaches = draws.integers(1, window + 1, len(kept))
        kept_starts = np.searchsorted(kept, starts - starts[0])
        own = idle.get()
        try:
            _train_on_copies(inputs, outputs, dimensions, targets, kept_starts, reaches, rates[step], *own, period)
        finally:
            idle.put(own)
        advance(1)

    with bar("Training vectors", len(chunks)) as advance:
        on_threads(train, range(len(chunks)), threads)
    for home in homes:
        _merge(inputs, places, np.arange(copied, dtype=np.int32), home, copied)
        _merge(outputs, 1, np.arange(copied, dtype=np.int32), home, copied)
    return inputs[: terms * places, :dimensions], outputs[:terms, :dimensions]


def _noise_table(counts: np.ndarray) -> np.ndarray:
    """Term ids, each repeated in proportion to its count to the power 0.75."""
    ends, slots = np.cumsum(counts**0.75), max(len(counts) * _NOISE_SLOTS_PER_TERM, _FEWEST_NOISE_SLOTS)
    ends = np.rint(ends / ends[-1] * slots).astype(np.int64)
    return np.repeat(np.arange(len(counts), dtype=np.int32), np.diff(ends, prepend=0))


@kernel
def _targets(words: np.ndarray, noise: np.ndarray, slot: int, sharing: int) -> np.ndarray:
    """For each word a row: itself, and then its negatives, which are read from `slot` on.

    So many words in a row, `sharing`, have the same negatives.
    """
    targets = np.empty((len(words), _TARGETS), np.int32)
    for position, word in enumerate(words):
        if position % sharing == 0:
            slot = slot + NEGATIVES if slot + 2 * NEGATIVES <= len(noise) else 0
        targets[position, 0] = word
        for k in range(NEGATIVES):
            targets[position, 1 + k] = noise[slot + k]
    return targets


@kernel
def _train_on_copies(
    inputs: np.ndarray,
    outputs: np.ndarray,
    dimensions: int,
    targets: np.ndarray,
    starts: np.ndarray,
    reaches: np.ndarray,
    rate: float,
    home: int,
    uses: np.ndarray,
    period: int,
) -> None:
    """Train with one thread's copies, which start at the row `home`, and merge each after `period` more `uses`."""
    copied, places, first = uses.shape[1], len(inputs) // len(outputs), 0
    rows = np.where(targets < copied, targets + np.int32(home), targets)
    while first < len(starts) - 1:
        end = first + 1
        while end < len(starts) - 1 and starts[end] - starts[first] < _RUN:
            end += 1
        run = targets[starts[first] : starts[end]]
        due = _due(inputs, places, run[:, 0], uses[0], period), _due(outputs, 1, run.ravel(), uses[1], period)
        _train_sentences(inputs, outputs, dimensions, rows, starts[first : end + 1], reaches, rate)
        _merge(inputs, places, due[0], home, copied)
        _merge(outputs, 1, due[1], home, copied)
        first = end


@kernel
def _due(table: np.ndarray, rows: int, terms: np.ndarray, uses: np.ndarray, period: int) -> np.ndarray:
    """Count these uses. Return the terms that are to be merged, and start to fetch their `rows` of the table."""
    due, count, size = np.empty(len(terms), np.int32), 0, rows * table.shape[1]
    for term in terms:
        if term < len(uses):
            uses[term] += 1
            if uses[term] >= period:
                uses[term], due[count] = 0, term
                count += 1
                for lane in range(0, size, LANES):
                    prefetch_to_write(table, term * size + lane)
    return due[:count]


@kernel
def _merge(table: np.ndarray, rows: int, terms: np.ndarray, home: int, copied: int) -> None:
    """Add what the copies have learned to the terms' shared rows, and copy those anew."""
    size = rows * table.shape[1]
    for term in terms:
        shared, now, before = term * size, (home + term) * size, (home + copied + term) * size
        for lane in range(0, size, LANES):
            learned = add_product(load(table, now + lane), load(table, before + lane), spread(-1.0))
            merged = add_product(load(table, shared + lane), learned, spread(1.0))
            for start in shared, now, before:
                store(table, start + lane, merged)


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
    if starts[0] == starts[-1]:
        return
    width, last, widest = inputs.shape[1], len(targets) - 1, reaches[starts[0] : starts[-1]].max()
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
                            prefetch_to_write(inputs, entering + place * width + lane)
                        for k in range(_TARGETS):
                            prefetch_to_write(outputs, later_rows[k] + lane)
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
