"""Skip-gram with negative sampling (Mikolov et al. 2013).

The words of a window share their negatives (Ji et al. 2016), which turns a window into two small matrix products
that run in registers. Threads update the weights without locks.
"""

import numpy as np

from synet.core.progress import bar
from synet.core.simd import (
    LANES,
    add_product,
    aligned,
    kernel,
    load,
    on_threads,
    padded,
    prefetch,
    registers,
    spread,
    store,
    total,
)

NEGATIVES = 5
_TARGETS = NEGATIVES + 1
_FIRST_RATE, _LAST_RATE = 0.025, 0.0001
_CHUNK_TOKENS = 50_000
_NOISE_SLOTS_PER_TERM = 32
_LOGIT_LIMIT, _STEPS_PER_LOGIT = 8, 64
_LOGITS = (np.arange(2 * _LOGIT_LIMIT * _STEPS_PER_LOGIT + 1) + 0.5) / _STEPS_PER_LOGIT - _LOGIT_LIMIT
_SIGMOID = (1 / (1 + np.exp(-_LOGITS))).astype(np.float32)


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
    inputs = padded((random.random((len(counts) * places, dimensions), np.float32) * 2 - 1) / dimensions)
    outputs = aligned((len(counts), inputs.shape[1]))
    relative = np.maximum(counts, 1) / (sample * counts.sum())
    keep = ((np.sqrt(relative) + 1) / relative).astype(np.float32)
    noise = _noise_table(counts)
    cuts = np.unique(np.searchsorted(sentence_starts, np.r_[0 : len(ids) : _CHUNK_TOKENS, len(ids)]))
    # Chunks come in a new order each epoch, or the end of the corpus would always have the last word.
    chunks = np.concatenate([random.permutation(len(cuts) - 1) for _ in range(epochs)])
    rates = np.linspace(_FIRST_RATE, _LAST_RATE, len(chunks), dtype=np.float32)

    def train(step: int) -> None:
        starts = np.asarray(sentence_starts[cuts[chunks[step]] : cuts[chunks[step] + 1] + 1])
        draws = np.random.default_rng([seed, step])
        words = np.asarray(ids[starts[0] : starts[-1]])
        kept = np.flatnonzero((words >= 0) & (draws.random(len(words), np.float32) < keep[words]))
        targets = noise[draws.integers(len(noise), size=(len(kept), _TARGETS), dtype=np.int32)]
        targets[:, 0] = words[kept]
        reaches = draws.integers(1, window + 1, len(kept))
        _train_sentences(inputs, outputs, targets, np.searchsorted(kept, starts - starts[0]), reaches, rates[step])
        advance(1)

    with bar("Training vectors", len(chunks)) as advance:
        on_threads(train, range(len(chunks)), threads)
    return inputs[:, :dimensions], outputs[:, :dimensions]


def _noise_table(counts: np.ndarray) -> np.ndarray:
    """Term ids, each repeated in proportion to its count to the power 0.75."""
    ends = np.cumsum(counts**0.75)
    ends = np.rint(ends / ends[-1] * len(counts) * _NOISE_SLOTS_PER_TERM).astype(np.int64)
    return np.repeat(np.arange(len(counts), dtype=np.int32), np.diff(ends, prepend=0))


@kernel
def _train_sentences(
    inputs: np.ndarray, outputs: np.ndarray, targets: np.ndarray, starts: np.ndarray, reaches: np.ndarray, rate: float
) -> None:
    """Take one gradient step for each position. Its row of `targets` holds its word, and then its negatives."""
    if len(targets) == 0:
        return
    width, last, widest = inputs.shape[1], len(targets) - 1, reaches.max()
    places = len(inputs) // len(outputs)
    context = np.empty(2 * widest, np.int64)
    errors = np.empty((2 * widest, _TARGETS), np.float32)
    for sentence in range(len(starts) - 1):
        start, end = starts[sentence], starts[sentence + 1]
        for centre in range(start, end):
            size = 0
            for position in range(max(start, centre - reaches[centre]), min(end, centre + reaches[centre] + 1)):
                if position != centre:
                    place = position - centre + places // 2 - (position > centre) if places > 1 else 0
                    context[size] = (targets[position, 0] * places + place) * width
                    size += 1

            for word in range(size):
                dots = registers(_TARGETS, spread(0.0))
                for lane in range(0, width, LANES):
                    vector = load(inputs, context[word] + lane)
                    for k in range(_TARGETS):
                        dots[k] = add_product(dots[k], vector, load(outputs, targets[centre, k] * width + lane))
                for k in range(_TARGETS):
                    errors[word, k] = total(dots[k])
            for word in range(size):
                for k in range(_TARGETS):
                    step = int((errors[word, k] + np.float32(_LOGIT_LIMIT)) * np.float32(_STEPS_PER_LOGIT))
                    error = np.float32(k == 0) - _SIGMOID[min(max(step, 0), len(_SIGMOID) - 1)]
                    errors[word, k] = error * rate if k == 0 or targets[centre, k] != targets[centre, 0] else 0

            # Rows are scattered over far more memory than the caches hold, so those of later steps are asked for now.
            soon, entering = min(centre + 2, last), targets[min(centre + widest + 1, last), 0] * places * width
            for lane in range(0, width, LANES):
                for place in range(places):
                    prefetch(inputs, entering + place * width + lane)
                before, change = registers(_TARGETS, spread(0.0)), registers(_TARGETS, spread(0.0))
                for k in range(_TARGETS):
                    prefetch(outputs, targets[soon, k] * width + lane)
                    before[k] = load(outputs, targets[centre, k] * width + lane)
                for word in range(size):
                    vector = moved = load(inputs, context[word] + lane)
                    for k in range(_TARGETS):
                        change[k] = add_product(change[k], spread(errors[word, k]), vector)
                        moved = add_product(moved, spread(errors[word, k]), before[k])
                    store(inputs, context[word] + lane, moved)
                for k in range(_TARGETS):
                    at = targets[centre, k] * width + lane
                    store(outputs, at, add_product(load(outputs, at), change[k], spread(1.0)))
