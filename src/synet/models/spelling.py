"""What the spelling of terms says, as every model reads it. It needs no knowledge of their language."""

import re
from array import array
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import LCSseq, Levenshtein, Postfix, Prefix
from rapidfuzz.process import cpdist

from synet.core.simd import inlined, kernel
from synet.models.columns import Columns
from synet.text.words import HAN, fold, has_han, simplify, without_accents

_WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")
_ASCII_WORD = re.compile("[a-z0-9]+")
_NUMERAL = re.compile(r"\d+|\b[IVX]+\b|[一二三四五六七八九十]")
_SPACE = ord(" ")


class Spelling(NamedTuple):
    """A term without case, accents or script. In Chinese each character is a word."""

    words: tuple[str, ...]
    letters: str
    vocabulary: frozenset[str]
    bigrams: frozenset[str]
    numerals: frozenset[str]
    shape: tuple[float, ...]


SHAPE = ("length", "words", "capital", "capitals", "last_capital", "dots", "comma", "digits", "han", "plural")


def split_words(text: str) -> list[str]:
    """The words of a text, without case, accents or script."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    return _WORD.findall(simplify(without_accents(fold(text))))


@lru_cache(maxsize=1 << 16)
def spell(term: str) -> Spelling:
    words = tuple(split_words(term)) or (term,)
    letters = "".join(words)
    shape = _shape(term, len(words), len(letters))
    return Spelling(words, letters, frozenset(words), bigrams_of(words), frozenset(_NUMERAL.findall(term)), shape)


def _shape(term: str, words: int, letters: int) -> tuple[float, ...]:
    return (
        len(term),
        words,
        term[:1].isupper(),
        0 if term.islower() else sum(map(str.isupper, term)) / (letters or 1),
        term.rpartition(" ")[2][:1].isupper(),
        term.count("."),
        "," in term or "(" in term,
        not term.replace(" ", "").isalpha() and any(map(str.isdigit, term)),
        has_han(term),
        term.endswith("s"),
    )


class Spellings:
    """Many terms, as features of each and of any two. They say what `spell` does, and take far less memory."""

    def __init__(self, terms: Iterable[str]) -> None:
        spaced, letters, initials, shapes = [], [], [], array("f")
        for term in terms:
            words = split_words(term) or [term]
            spaced.append(" ".join(words))
            letters.append("".join(words))
            initials.append("".join([word[:1] for word in words]))
            shapes.extend(_shape(term, len(words), len(letters[-1])))
        self.shapes: Columns = dict(zip(SHAPE, np.array(shapes).reshape(-1, len(SHAPE)).T, strict=True))
        self.sizes = np.fromiter(map(len, letters), np.int64)
        """Each term's number of letters."""
        self._spaced, self._letters, self._initials = (np.array(part, object) for part in (spaced, letters, initials))
        self._codes, self._starts = _code_points("".join(letters) + " "), self.sizes.cumsum() - self.sizes
        starts = np.cumulative_sum(np.fromiter(map(len, spaced), np.int64) + 1, include_initial=True)
        self._text = _code_points(f" {' '.join(spaced)} "), starts

    def overlap(self, first: np.ndarray, second: np.ndarray) -> Columns:
        """How the terms of each pair of rows compare, whichever comes first."""
        in_turn = self.sizes[first] < self.sizes[second]
        ties = np.flatnonzero(self.sizes[first] == self.sizes[second])
        in_turn[ties] = self._spaced[first[ties]] <= self._spaced[second[ties]]
        short, long = np.where(in_turn, [first, second], [second, first]).astype(np.int64)
        shorts, longs = self._letters[short].tolist(), self._letters[long].tolist()
        size, divisor = self.sizes[short], np.maximum(self.sizes[short], 1)
        words, least, most, bigrams, *bigram_counts, same_first, same_last = _compare(*self._text, short, long)
        prefix, suffix, edits, in_order = (
            _measure(measure, shorts, longs)
            for measure in (Prefix.similarity, Postfix.similarity, Levenshtein.distance, LCSseq.similarity)
        )
        opens = (prefix > 0) | (self.sizes[long] == 0)
        # Only a term whose letters all come in the other, in their order, can be inside it or be its initials.
        inside, initials = np.zeros((2, len(size)), np.int64)
        rows = np.flatnonzero(in_order == size)
        fitting = self._letters[short[rows]].tolist()
        inside[rows] = list(map(str.__contains__, self._letters[long[rows]], fitting))
        initials[rows] = _measure(LCSseq.similarity, fitting, self._initials[long[rows]].tolist())
        columns = {
            "bigrams": bigrams / (sum(bigram_counts) - bigrams),
            "words": words / (least + most - words),
            "within": words / np.minimum(least, most),
            "inside": inside + (edits == 0),
            "initials": (size > 1) & opens & (initials == size),
            "in_order": opens & (in_order == size),
            "prefix": prefix / divisor,
            "suffix": suffix / divisor,
            "first": same_first,
            "last": same_last,
            "case": self.shapes["capital"][short] == self.shapes["capital"][long],
            "edits": edits,
            "edit_share": edits / np.maximum(self.sizes[long], 1),
            "order_share": in_order / divisor,
        }
        # What remains between a shared prefix and suffix lets a model tell colour from color, and unfair from fair.
        kept = prefix + np.minimum(suffix, size - prefix)
        for name, rows in ("short", short), ("long", long):
            rest = columns[f"{name}_rest"] = self.sizes[rows] - kept
            start, is_brief = self._starts[rows] + prefix, (rest > 0) & (rest <= 4)
            for edge, at in ("opens", start), ("ends", start + rest - 1):
                columns[f"{name}_rest_{edge}"] = np.minimum(self._codes[at], 128) * is_brief
        return {name: column.astype(np.float32) for name, column in columns.items()}


def _measure(measure: Callable[..., Any], firsts: list[str], seconds: list[str]) -> np.ndarray:
    return np.asarray(cpdist(firsts, seconds, scorer=measure, dtype=np.int64)).reshape(-1)


def _code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.int32)


@kernel
def _compare(codes: np.ndarray, starts: np.ndarray, firsts: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    """For pairs of the terms in `codes`, each of which `starts` at a space: the distinct words in both, in the first
    and in the second; the same for bigrams; and whether the first words are the same, and the last."""
    counts = np.zeros((8, len(firsts)), np.int64)
    keys, sizes = np.empty((4, 1 + np.diff(starts).max() if len(firsts) else 0), np.int64), np.zeros(4, np.int64)
    for pair in range(len(firsts)):
        sizes[:] = 0
        for side, term in enumerate((firsts[pair], seconds[pair])):
            word = 0
            for at in range(starts[term] + 1, starts[term + 1] + 1):
                keys[2 + side, sizes[2 + side]] = np.int64(codes[at - 1]) << 32 | codes[at]
                sizes[2 + side] += 1
                word = (word + codes[at]) * 0x2545F4914F6CDD1D
                if codes[at] == _SPACE:
                    keys[side, sizes[side]], word = word, 0
                    sizes[side] += 1
        counts[6, pair], counts[7, pair] = keys[0, 0] == keys[1, 0], keys[0, sizes[0] - 1] == keys[1, sizes[1] - 1]
        for row in range(4):
            for at in range(sizes[row]):
                if not _holds(keys, row, at, keys[row, at]):
                    counts[row + 1 + row // 2, pair] += 1
                    counts[row // 2 * 3, pair] += row % 2 and _holds(keys, row - 1, sizes[row - 1], keys[row, at])
    return counts


@inlined
def _holds(keys: np.ndarray, row: int, size: int, key: int) -> bool:
    found = False
    for at in range(size):
        found |= keys[row, at] == key
    return found


def abbreviates(short: Spelling, long: Spelling) -> bool:
    """Whether the letters of `short` open `long` and run through it in order, as in *Pa.* or *ATM*."""
    remaining = iter(long.letters)
    return short.letters[:1] == long.letters[:1] and all(letter in remaining for letter in short.letters)


def jaccard(first: frozenset[str], second: frozenset[str]) -> float:
    shared = len(first & second)
    return shared / (len(first) + len(second) - shared) if first and second else float("nan")


def bigrams_of(words: Sequence[str]) -> frozenset[str]:
    text = f" {' '.join(words)} "
    return frozenset(text[i : i + 2] for i in range(len(text) - 1)) if words else frozenset()
