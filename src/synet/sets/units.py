"""Units: the groups of terms that are one sense before any model is asked."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, combinations

from synet.records import Pair, SynonymSet

_LEAST_DENSE = 5
"""Fewer terms than this are one unit only if all their pairs are given."""
_HUB_RATIO = 4

_Neighbours = dict[str, dict[str, None]]


@dataclass(slots=True)
class Unit:
    """Terms that are given as synonyms of each other, all or nearly all. It is never split."""

    terms: dict[str, None]
    groups: list[SynonymSet] = field(default_factory=list)
    """The user's groups that it stands for."""
    concept: str | None = None
    found: bool = False
    """Whether it rests on a found pair."""
    gaps: dict[tuple[str, str], str] = field(default_factory=dict)
    """The pairs within it that were not given, each with a term that both were given with."""

    def given(self) -> list[tuple[str, ...]]:
        """The groups within it in which the user paired every term with every other."""
        if self.gaps:
            return [pair for pair in combinations(self.terms, 2) if pair not in self.gaps]
        return [] if self.found else [tuple(self.terms)]


def gather_units(groups: Sequence[SynonymSet], found: Sequence[Pair]) -> list[Unit]:
    """Make the merges that need no model: one concept, a group within another, pairs that form a clique or nearly."""
    units: list[Unit] = []
    holders: dict[str, set[int]] = defaultdict(set)
    neighbours: _Neighbours = defaultdict(dict)

    def add(unit: Unit) -> None:
        for term in unit.terms:
            holders[term].add(len(units))
        units.append(unit)

    def place(terms: Sequence[str], *, is_found: bool) -> Unit:
        around = set.intersection(*sorted((holders[term] for term in terms), key=len))
        if around:
            return units[min(around)]
        is_pair = len(terms) == 2 and terms[0] != terms[1]
        add(
            _around(terms[0], terms[1], neighbours, is_found) if is_pair else Unit(dict.fromkeys(terms), found=is_found)
        )
        return units[-1]

    def connect(left: str, right: str) -> None:
        if left != right:
            neighbours[left][right] = neighbours[right][left] = None

    concepts: dict[str, list[SynonymSet]] = defaultdict(list)
    plain = []
    for group in groups:
        if group.concept is not None:
            concepts[group.concept].append(group)
        elif group.terms:
            plain.append(group)
            if len(group.terms) == 2:
                connect(*group.terms)
    for concept, own in concepts.items():
        add(Unit(dict.fromkeys(term for group in own for term in group.terms), own, concept))
    for group in sorted(plain, key=lambda group: -len(group.terms)):
        place(group.terms, is_found=False).groups.append(group)
    for pair in found:
        connect(pair.left, pair.right)
    for pair in found:
        place((pair.left, pair.right), is_found=True)
    return units


def _around(left: str, right: str, neighbours: _Neighbours, is_found: bool) -> Unit:
    """A pair with the other terms of its clique or, if the user gave them, of a group that lacks only a few pairs."""
    terms, size = [left, right], 2
    pairs, ends = 1, len(neighbours[left]) + len(neighbours[right])
    for term, links in _closest_first(left, right, neighbours):
        terms.append(term)
        pairs, ends = pairs + links, ends + len(neighbours[term])
        is_clique = 2 * pairs == len(terms) * (len(terms) - 1)
        # Within a larger tangle, a few terms have most of their pairs by chance. So these must keep to themselves.
        if is_clique or (not is_found and len(terms) >= _LEAST_DENSE and 2 * pairs >= 2 / 3 * ends):
            size = len(terms)
    unit = Unit(dict.fromkeys(terms[:size]), found=is_found)
    for first, second in combinations(unit.terms, 2):
        if second not in neighbours[first]:
            shared = (term for term in unit.terms if term in neighbours[first] and term in neighbours[second])
            unit.gaps[first, second] = next(chain(shared, neighbours[first]))
    return unit


def _closest_first(left: str, right: str, neighbours: _Neighbours) -> Iterator[tuple[str, int]]:
    """Further terms, each paired with at least two thirds of those before it, and with how many."""
    rarer, commoner = sorted((neighbours[left], neighbours[right]), key=len)
    third = next((term for term in rarer if term in commoner), None)
    if third is None:
        return
    # A hub's other terms are not looked at, or the work would grow as the square of their number.
    lists = (own for own in (rarer, commoner, neighbours[third]) if len(own) <= _HUB_RATIO * len(rarer))
    links = {term: (term in rarer) + (term in commoner) for own in lists for term in own if term not in (left, right)}
    for size in range(2, 2 + len(links)):
        term = max(links, key=links.__getitem__)
        if 3 * links[term] < 2 * size:
            return
        yield term, links.pop(term)
        for other in links.keys() & neighbours[term].keys():
            links[other] += 1
