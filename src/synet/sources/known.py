"""The pairs in the user's own sets."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from synet.records import Pair, SynonymSet
from synet.text.kinds import kind_of
from synet.text.words import fold

_LARGE = 50
"""Past this many terms, a set's pairs are those of its first term alone."""


def adopt_spellings(found: Iterable[Pair], terms: Iterable[str]) -> list[Pair]:
    """Found pairs in the user's own case, so that a file with `atm` meets a corpus with `ATM`."""
    exact = dict.fromkeys(terms)
    # Capitals in the user's file are meant: their US is not the corpus's us.
    by_fold = {fold(term): term for term in exact if not term.isupper()}

    def adopt(term: str) -> str:
        return term if term in exact else by_fold.get(fold(term), term)

    pairs = (replace(pair, left=adopt(pair.left), right=adopt(pair.right)) for pair in found) if exact else found
    return [pair for pair in pairs if pair.left != pair.right]


def known_pairs(sets: Iterable[SynonymSet], language: str = "en") -> list[Pair]:
    """Each two terms of each set, accepted, with the file and line that they came from."""
    pairs: list[Pair] = []
    for one in sets:
        place = Path(one.source).name + ("" if one.line is None else f", line {one.line}")
        terms = one.terms
        ends = combinations(terms, 2) if len(terms) <= _LARGE else ((terms[0], other) for other in terms[1:])
        pairs.extend(Pair(a, b, 1.0, "known", "accepted", kind_of(a, b, language), reason=place) for a, b in ends)
    return pairs
