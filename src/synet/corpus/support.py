"""The sentences that mention both terms of a pair, or one term, found for all of them in one pass over the corpus."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from synet.core.simd import inlined, kernel
from synet.corpus import Corpus
from synet.corpus.filters import Filter, build_filter, may_hold
from synet.corpus.matching import MAX_MENTIONS, Lexicon, Text, find_mentions
from synet.corpus.numbering import MULTIPLIER, Numbering, Slots, pair_number
from synet.records import Context, Support

_SAMPLE_BITS = 24
_BLOCK = 1 << 15


def find_support(corpus: Corpus, pairs: Sequence[tuple[str, str]], limit: int = 16) -> list[tuple[Support, ...]]:
    """Up to `limit` sentences for each pair: closest mentions first, and among equals the earliest."""
    terms = list(chain.from_iterable(pairs))
    ids, fresh = Numbering().add(np.fromiter(map(hash, terms), np.int64, len(terms)).view(np.uint64))
    firsts, seconds = ids[::2], ids[1::2]
    distinct = Numbering()
    numbers = distinct.add_pairs(firsts, seconds)
    possible = build_filter(np.minimum(firsts, seconds), np.maximum(firsts, seconds))
    lexicon = corpus.lexicon([terms[place] for place in fresh.tolist()])
    places, sizes = _merge(corpus.scan(_closest_mentions, lexicon, possible, distinct.slots, len(distinct), limit))
    found = (Support(text, (a, b), (c, d), document) for text, document, a, b, c, d in _quote(corpus, places))
    bags = [tuple(islice(found, size)) if size else () for size in sizes.tolist()]
    return [bags[number] for number in numbers.tolist()]


def find_contexts(corpus: Corpus, terms: Sequence[str], limit: int = 8) -> list[tuple[Context, ...]]:
    """Up to `limit` sentences for each term: a repeatable sample from the whole corpus, of middling length first."""
    places, sizes = _merge(corpus.scan(_sample_mentions, corpus.lexicon(terms), limit))
    found = (Context(text, (start, end), document) for text, document, start, end in _quote(corpus, places))
    return [tuple(islice(found, size)) for size in sizes.tolist()]


def _merge(parts: Iterator[tuple[NDArray[np.int32], NDArray[np.int64]]]) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """The best rows over consecutive ranges of sentences, without their costs, and how many each list has."""
    best, sizes = next(parts)
    for part in parts:
        best, sizes = np.require(best, requirements="W"), np.require(sizes, requirements="W")
        _offer_all(best, sizes, *part)
    return best[np.arange(best.shape[1]) < sizes[:, None]][:, 1:], sizes


def _quote(corpus: Corpus, places: NDArray[np.int32]) -> Iterator[tuple[Any, ...]]:
    """The text, document and character offsets for rows of (sentence, token offsets)."""
    widths = corpus.spellings.str.len_chars().to_numpy()
    spaced = corpus.spellings.str.starts_with(" ").to_numpy()
    for start in range(0, len(places), _BLOCK):
        block = places[start : start + _BLOCK]
        documents = corpus.places(block[:, 0])
        offsets = _character_offsets(corpus.text, widths, spaced, block)
        yield from zip(corpus.sentences(block[:, 0]).to_list(), documents.to_list(), *offsets.T.tolist(), strict=True)


@kernel
def _character_offsets(
    text: Text, widths: NDArray[np.uint32], spaced: NDArray[np.bool_], places: NDArray[np.int32]
) -> NDArray[np.int32]:
    offsets = np.zeros((len(places), places.shape[1] - 1), np.int32)
    for row in range(len(places)):
        start = text.sentence_starts[places[row, 0]]
        for column in range(offsets.shape[1]):
            stop = start + places[row, column + 1]
            for position in range(start, stop):
                offsets[row, column] += widths[text.tokens[position]]
            if column % 2 == 0:
                offsets[row, column] += spaced[text.tokens[stop]]
    return offsets


@inlined
def _offer(best: NDArray[np.int32], size: int, row: Sequence[int]) -> int:
    """Put a row of (cost, sentence, ...) into a list sorted by cost that has each sentence once. Return its size."""
    place = size
    for i in range(size):
        if best[i, 1] == row[1]:
            if best[i, 0] <= row[0]:
                return size
            place, size = i, size - 1
            break
    place = min(place, len(best) - 1)
    while place and best[place - 1, 0] > row[0]:
        for column in range(len(row)):
            best[place, column] = best[place - 1, column]
        place -= 1
    for column in range(len(row)):
        best[place, column] = row[column]
    return min(size + 1, len(best))


@kernel
def _offer_all(
    best: NDArray[np.int32], sizes: NDArray[np.int64], more: NDArray[np.int32], more_sizes: NDArray[np.int64]
) -> None:
    for i in range(len(best)):
        for row in more[i, : more_sizes[i]]:
            if sizes[i] < best.shape[1] or row[0] < best[i, -1, 0]:
                sizes[i] = _offer(best[i], sizes[i], row)


@inlined
def _shuffled(sentence: int) -> int:
    code = np.uint64(sentence) * np.uint64(0x2545F491) * MULTIPLIER
    return np.int64(code >> np.uint64(64 - _SAMPLE_BITS))  # type: ignore[return-value]


@kernel
def _closest_mentions(
    text: Text, lexicon: Lexicon, possible: Filter, pairs: Slots, count: int, limit: int, start: int, stop: int
) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    best = np.zeros((count, limit, 6), np.int32)
    sizes = np.zeros(count, np.int64)
    worst = np.full(count, MAX_MENTIONS, np.int16)
    found = np.empty((MAX_MENTIONS, 3), np.int64)
    for sentence in range(start, stop):
        mentions = find_mentions(text, lexicon, sentence, found)
        for i in range(mentions):
            for j in range(i + 1, mentions):
                if not may_hold(possible, min(found[i, 0], found[j, 0]), max(found[i, 0], found[j, 0])):
                    continue
                gap = found[j, 1] - found[i, 2]
                for a, b in ((i, j), (j, i)):
                    pair = pair_number(pairs, found[a, 0], found[b, 0])
                    if pair >= 0 and 0 <= gap < worst[pair]:
                        row = gap, sentence, found[a, 1], found[a, 2], found[b, 1], found[b, 2]
                        sizes[pair] = _offer(best[pair], sizes[pair], row)
                        if sizes[pair] == limit:
                            worst[pair] = best[pair, limit - 1, 0]
    return best, sizes


@kernel
def _sample_mentions(
    text: Text, lexicon: Lexicon, limit: int, start: int, stop: int
) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    best = np.zeros((len(lexicon.next_term), limit, 4), np.int32)
    sizes = np.zeros(len(best), np.int64)
    worst = np.full(len(best), 1 << 30, np.int32)
    found = np.empty((MAX_MENTIONS, 3), np.int64)
    for sentence in range(start, stop):
        length = text.sentence_starts[sentence + 1] - text.sentence_starts[sentence]
        cost = _shuffled(sentence) + (0 if 8 <= length <= 50 else 1 << _SAMPLE_BITS)
        for i in range(find_mentions(text, lexicon, sentence, found)):
            term = found[i, 0]
            if cost < worst[term]:
                row = cost, sentence, found[i, 1], found[i, 2]
                sizes[term] = _offer(best[term], sizes[term], row)
                if sizes[term] == limit:
                    worst[term] = best[term, limit - 1, 0]
    return best, sizes
