"""The ways to split a set into two senses, and what the split network reads of each."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import JaroWinkler

from synet.models.spelling import Spelling, abbreviates, jaccard, spell

Floats = NDArray[np.float32]

_MOST_WORDS = 64


def wording(first: str, second: str) -> tuple[float, ...]:
    """How far each of two terms accounts for the other's words.

    *J. Smith* adds nothing to *John Smith*, while *Adam Smith* contradicts it. An encoder finds both pairs alike.
    """
    short, long = sorted((spell(first), spell(second)), key=lambda term: (len(term.letters), term.words))
    shared = len(short.vocabulary & long.vocabulary)
    shortened = len(short.words) < 3 and abbreviates(short, long)
    own, others = _unexplained(short, long), _unexplained(long, short)
    return (
        jaccard(short.bigrams, long.bigrams),
        own / len(short.vocabulary),
        others / len(long.vocabulary),
        shortened and not shared,
        bool(shared and own and others),
        bool(short.numerals - long.numerals and long.numerals - short.numerals),
    )


def _unexplained(term: Spelling, other: Spelling) -> int:
    """How many of a term's words the other term does not have, respell, shorten or spell out."""
    initials = _initials(other.words)
    return sum(
        not (word in initials or word in other.letters or any(_is_respelt(word, rival) for rival in other.words))
        for word in term.vocabulary - other.vocabulary
    )


@lru_cache(maxsize=1 << 12)
def _initials(words: tuple[str, ...]) -> str:
    return "".join(word[0] for word in words)


def _is_respelt(word: str, other: str) -> bool:
    return word.startswith(other) or (word[0] == other[0] and JaroWinkler.similarity(word, other) > 0.85)


def word_table(terms: Sequence[str]) -> Floats:
    """(terms, words): which of the set's words each term has."""
    table, columns = np.zeros((len(terms), _MOST_WORDS), np.float32), dict[str, int]()
    for row, term in enumerate(terms):
        table[row, [columns.setdefault(word[:5], len(columns)) % _MOST_WORDS for word in spell(term).words]] = 1
    return table


def shape(term: str) -> tuple[float, ...]:
    """What a term looks like: a name, a code, a phrase, or a name with a qualifier."""
    words = len(spell(term).words)
    qualified = "," in term or "(" in term
    return (
        term[0].isupper(),
        term.isupper(),
        words > 1,
        min(words, 6) / 3,
        min(len(term), 30) / 10,
        len(term) < 5,
        qualified,
        not term.isascii(),
    )


def candidate_sides(similarity: Floats) -> tuple[Floats, Floats]:
    """Ways to split sets of n terms, as masks (sets, splits, n) of each side. A term on neither side is the bridge.

    Terms are lined up along the main axis of their similarities, and the line is cut at each place. Then each term in
    turn is set aside as the bridge, and the rest are lined up anew and cut in the middle.
    """
    n = similarity.shape[1]
    ranks = _main_axis(similarity).argsort(1).argsort(1)[:, None, :]
    cuts = np.array([(at, at + 1) for at in range(1, n - 1)] + [(at, at) for at in range(2, n - 1)])
    rests = np.array([np.delete(np.arange(n), bridge) for bridge in range(n)])
    sides = np.zeros((len(similarity), n, n), np.float32)
    axes = _main_axis(similarity[:, rests[:, :, None], rests[:, None, :]])
    sides[:, np.arange(n)[:, None], rests] = np.where(axes > 0, 1, -1)
    return (
        np.concatenate([ranks < cuts[:, :1], sides > 0], axis=1, dtype=np.float32),
        np.concatenate([ranks >= cuts[:, 1:], sides < 0], axis=1, dtype=np.float32),
    )


def _main_axis(similarity: Floats) -> Floats:
    n = similarity.shape[-1]
    centring = np.eye(n, dtype=np.float32) - 1 / n
    # The identity keeps the axis off the constant vector, even where all the terms are alike.
    return np.asarray(np.linalg.eigh(centring @ (similarity + np.eye(n)) @ centring)[1][..., -1], np.float32)


def split_features(matrices: Floats, shapes: Floats, words: Floats, left: Floats, right: Floats) -> Floats:
    """(sets, splits, features), from likenesses (sets, kinds, n, n), shapes and words (sets, n, …), and the sides."""
    bridge = 1 - left - right
    apart = 1 - np.eye(left.shape[2], dtype=np.float32)

    def mean(rows: Floats, columns: Floats) -> Floats:
        total = ((rows[:, None] @ (matrices * apart)) * columns[:, None]).sum(3).swapaxes(1, 2)
        return total / np.maximum(((rows @ apart) * columns).sum(2, keepdims=True), 1)

    def extreme(sign: int, rows: Floats, columns: Floats) -> Floats:
        chosen = (rows[..., None] * columns[:, :, None, :] > 0)[:, :, None]
        return sign * np.where(chosen, sign * matrices[:, None], -2).max((3, 4))

    def side(own: Floats, far: Floats) -> Floats:
        size, vocabulary = own.sum(2, keepdims=True), own @ words > 0
        alone = (vocabulary & ((far + bridge) @ words == 0)).sum(2, keepdims=True)
        return np.concatenate(
            [
                mean(own + bridge, own + bridge),
                mean(own, bridge),
                extreme(1, own, bridge),
                own @ shapes / size,
                np.log(size),
                np.log1p(alone),
                alone / vocabulary.sum(2, keepdims=True),
            ],
            axis=2,
            dtype=np.float32,
        )

    one, other = side(left, right), side(right, left)
    common = ((left @ words > 0) & (right @ words > 0) & (bridge @ words == 0)).sum(2, keepdims=True)
    return np.concatenate(
        [
            mean(left, right),
            extreme(1, left, right),
            extreme(-1, left, right),
            np.minimum(one, other),
            np.maximum(one, other),
            np.log1p(common),
            bridge @ shapes,
            bridge.sum(2, keepdims=True),
        ],
        axis=2,
        dtype=np.float32,
    )
