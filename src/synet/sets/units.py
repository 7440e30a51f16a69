"""Units: the groups of terms that are one sense before any model is asked."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from synet.records import Pair, SynonymSet


@dataclass(slots=True)
class Unit:
    """Terms that are all given as synonyms of each other. It is never split."""

    terms: dict[str, None]
    groups: list[SynonymSet] = field(default_factory=list)
    """The user's groups within it."""
    concept: str | None = None
    found: bool = False
    """Whether it rests on a found pair."""


def gather_units(groups: Sequence[SynonymSet], found: Sequence[Pair]) -> list[Unit]:
    """Make every merge that claims no new pair: one concept, a group within another, or pairs that form a clique."""
    units: list[Unit] = []
    holders: dict[str, set[int]] = defaultdict(set)
    neighbours: dict[str, set[str]] = defaultdict(set)

    def add(unit: Unit) -> None:
        for term in unit.terms:
            holders[term].add(len(units))
        units.append(unit)

    def place(terms: Sequence[str], *, is_found: bool) -> Unit:
        around = set.intersection(*sorted((holders[term] for term in terms), key=len))
        if around:
            return units[min(around)]
        clique = dict.fromkeys(terms)
        if len(clique) == 2:
            for other in sorted(neighbours[terms[0]] & neighbours[terms[1]]):
                if clique.keys() <= neighbours[other]:
                    clique[other] = None
        add(Unit(clique, found=is_found))
        return units[-1]

    def connect(left: str, right: str) -> None:
        neighbours[left].add(right)
        neighbours[right].add(left)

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
