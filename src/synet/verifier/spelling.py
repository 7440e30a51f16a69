"""What the spelling of a triple's three terms says. It needs no model of the language."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from synet.records import Triple
from synet.text.words import HAN, fold, has_han, simplify, without_accents
from synet.verifier.columns import Columns, both_sides, named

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
_OVERLAP = ("bigrams", "words", "within", "inside", "initials", "in_order", "prefix", "suffix", "first", "last", "case")
_REST = ("rest_bigrams", "rest_words", "rest_initial", "rest_unmatched", "numerals", "same_side")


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
    return Spelling(words, letters, frozenset(words), _bigrams(words), frozenset(_NUMERAL.findall(term)), shape)


def spelling_columns(triples: Sequence[Triple]) -> Columns:
    """Each term's shape, how each two overlap, and how what left and right add to the bridge compares."""
    spelt = [(spell(t.left), spell(t.bridge), spell(t.right)) for t in triples]
    lefts, rights = [(left, bridge) for left, bridge, _ in spelt], [(right, bridge) for _, bridge, right in spelt]
    return (
        named("spelling", tuple(f"bridge_{name}" for name in SHAPE), [bridge.shape for _, bridge, _ in spelt])
        | both_sides("spelling", SHAPE, [term.shape for term, _ in lefts], [term.shape for term, _ in rights])
        | named("spelling", tuple(f"ends_{name}" for name in _OVERLAP), [_overlap(a, b) for a, _, b in spelt])
        | both_sides(
            "spelling",
            (*(f"leg_{name}" for name in _OVERLAP), "leg_longer"),
            *([(*_overlap(a, b), len(a.letters) - len(b.letters)) for a, b in legs] for legs in (lefts, rights)),
        )
        | named("spelling", _REST, [_rest(*terms) for terms in spelt])
    )


def abbreviates(short: Spelling, long: Spelling) -> bool:
    """Whether the letters of `short` open `long` and run through it in order, as in *Pa.* or *ATM*."""
    remaining = iter(long.letters)
    return short.letters[:1] == long.letters[:1] and all(letter in remaining for letter in short.letters)


def jaccard(first: frozenset[str], second: frozenset[str]) -> float:
    shared = len(first & second)
    return shared / (len(first) + len(second) - shared) if first and second else float("nan")


def _bigrams(words: Sequence[str]) -> frozenset[str]:
    text = f" {' '.join(words)} "
    return frozenset(text[i : i + 2] for i in range(len(text) - 1)) if words else frozenset()


def _overlap(first: Spelling, second: Spelling) -> tuple[float, ...]:
    short, long = sorted((first, second), key=lambda term: (len(term.letters), term.words))
    initials = "".join(word[:1] for word in long.words)
    size = len(short.letters) or 1
    return (
        jaccard(short.bigrams, long.bigrams),
        jaccard(short.vocabulary, long.vocabulary),
        len(short.vocabulary & long.vocabulary) / min(len(short.vocabulary), len(long.vocabulary)),
        (short.letters in long.letters) + (short.letters == long.letters),
        len(initials) > 1 and size > 1 and abbreviates(short, long._replace(letters=initials)),
        abbreviates(short, long),
        Prefix.similarity(short.letters, long.letters) / size,
        Postfix.similarity(short.letters, long.letters) / size,
        short.words[0] == long.words[0],
        short.words[-1] == long.words[-1],
        short.shape[2] == long.shape[2],
    )


def _rest(left: Spelling, bridge: Spelling, right: Spelling) -> tuple[float, ...]:
    """*J. Smith* and *John Smith* add like words to *Smith*; *John Smith* and *Adam Smith* do not."""
    first, second = left.vocabulary - bridge.vocabulary, right.vocabulary - bridge.vocabulary
    unmatched = (
        sum(not any(word.startswith(other) or other.startswith(word) for other in others) for word in own)
        for own, others in ((first, second), (second, first))
    )
    return (
        jaccard(_bigrams(sorted(first)), _bigrams(sorted(second))),
        jaccard(first, second),
        jaccard(frozenset(word[:1] for word in first), frozenset(word[:1] for word in second)),
        min(unmatched),
        jaccard(left.numerals, right.numerals),
        (left.words[-1] == right.words[-1] == bridge.words[-1]) - (left.words[0] == right.words[0] == bridge.words[0]),
    )
