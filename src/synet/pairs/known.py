"""The pairs in the user's own sets."""

from collections.abc import Iterable
from itertools import combinations
from pathlib import Path

from synet.kinds import kind_of
from synet.records import Pair, SynonymSet

_LARGE = 50
"""Past this many terms, a set's pairs are those of its first term alone."""


def known_pairs(sets: Iterable[SynonymSet]) -> list[Pair]:
    """Each two terms of each set, accepted, with the file and line that they came from."""
    pairs = []
    for one in sets:
        place = Path(one.source).name + ("" if one.line is None else f", line {one.line}")
        terms = one.terms
        ends = combinations(terms, 2) if len(terms) <= _LARGE else ((terms[0], other) for other in terms[1:])
        pairs.extend(Pair(a, b, 1.0, "known", "accepted", kind_of(a, b), reason=place) for a, b in ends)
    return pairs
