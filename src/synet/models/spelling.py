"""What the spelling of terms says, as every model reads it. It needs no knowledge of their language."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import LCSseq, Levenshtein, Postfix, Prefix
from rapidfuzz.process import cpdist

from synet.models.columns import Columns
from synet.text.words import HAN, fold, has_han, simplify, without_accents

_WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")
_NUMERAL = re.compile(r"\d+|\b[IVX]+\b|[一二三四五六七八九十]")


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
        return _WORD.findall(text.lower())
    return _WORD.findall(simplify(without_accents(fold(text))))


@lru_cache(maxsize=1 << 16)
def spell(term: str) -> Spelling:
    words = tuple(split_words(term)) or (term,)
    letters = "".join(words)
    shape = (
        len(term),
        len(words),
        term[:1].isupper(),
        sum(map(str.isupper, term)) / len(letters or " "),
        term.rpartition(" ")[2][:1].isupper(),
        term.count("."),
        "," in term or "(" in term,
        any(map(str.isdigit, term)),
        has_han(term),
        term.endswith("s"),
    )
    return Spelling(words, letters, frozenset(words), bigrams_of(words), frozenset(_NUMERAL.findall(term)), shape)


class Spellings:
    """Some terms, as features of each and of any two."""

    def __init__(self, terms: Iterable[str]) -> None:
        spelt = list(map(spell, terms))
        table = np.array([term.shape for term in spelt], np.float32).reshape(-1, len(SHAPE))
        self.shapes: Columns = dict(zip(SHAPE, table.T, strict=True))
        self.sizes = np.array([len(term.letters) for term in spelt], np.int64)
        """Each term's number of letters."""
        by_size = sorted(range(len(spelt)), key=lambda row: (len(spelt[row].letters), spelt[row].words))
        self._ranks = np.argsort(by_size)
        self._letters, self._vocabularies, self._bigrams, self._initials, self._firsts, self._lasts = (
            np.fromiter(map(part, spelt), object, len(spelt))
            for part in (
                lambda term: term.letters,
                lambda term: term.vocabulary,
                lambda term: term.bigrams,
                lambda term: "".join(word[:1] for word in term.words),
                lambda term: term.words[0],
                lambda term: term.words[-1],
            )
        )
        self._codes = np.fromiter(map(ord, "".join(self._letters) + " "), np.int32)
        self._starts = self.sizes.cumsum() - self.sizes

    def overlap(self, first: np.ndarray, second: np.ndarray) -> Columns:
        """How the terms of each pair of rows compare, whichever comes first."""
        short, long = np.where(self._ranks[first] <= self._ranks[second], [first, second], [second, first])
        shorts, longs, initials = self._letters[short], self._letters[long], self._initials[long]
        size, divisor = self.sizes[short], np.maximum(self.sizes[short], 1)
        words, least, most = _shared(self._vocabularies[short], self._vocabularies[long])
        bigrams, *bigram_counts = _shared(self._bigrams[short], self._bigrams[long])
        prefix, suffix, edits, in_order = (
            _measure(measure, shorts, longs)
            for measure in (Prefix.similarity, Postfix.similarity, Levenshtein.distance, LCSseq.similarity)
        )
        opens = (prefix > 0) | (self.sizes[long] == 0)
        columns = {
            "bigrams": bigrams / (sum(bigram_counts) - bigrams),
            "words": words / (least + most - words),
            "within": words / np.minimum(least, most),
            "inside": np.fromiter(map(str.__contains__, longs, shorts), int, len(size)) + (edits == 0),
            "initials": (size > 1) & opens & (_measure(LCSseq.similarity, shorts, initials) == size),
            "in_order": opens & (in_order == size),
            "prefix": prefix / divisor,
            "suffix": suffix / divisor,
            "first": self._firsts[short] == self._firsts[long],
            "last": self._lasts[short] == self._lasts[long],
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


def _measure(measure: Callable[..., Any], firsts: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    return np.asarray(cpdist(firsts.tolist(), seconds.tolist(), scorer=measure, dtype=np.int64)).reshape(-1)


def _shared(firsts: np.ndarray, seconds: np.ndarray) -> list[np.ndarray]:
    """For pairs of sets: the sizes of their intersection, of the first and of the second."""
    sides = map(frozenset.intersection, firsts, seconds), firsts, seconds
    return [np.fromiter(map(len, sets), np.int64, len(firsts)) for sets in sides]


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
