"""The senses and links as records: sets that keep what the user brought, and pairs that `explain` can show."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from synet.records import Pair, Support, SynonymSet
from synet.sets.graph import SenseGraph
from synet.sets.linker import RULED_IN, Verdict
from synet.sets.links import Link, units_by_term
from synet.sets.units import Unit
from synet.text.kinds import kind_of
from synet.verifier.protocol import Verifier


def make_sets(graph: SenseGraph, units: Sequence[Unit]) -> Iterator[SynonymSet]:
    """One set for each sense. A sense whose terms all lie within a larger one adds nothing, and joins that."""
    members: dict[int, list[int]] = {}
    holders: dict[str, set[int]] = defaultdict(set)
    for number, sense in sorted(graph.senses.items(), key=lambda item: (-len(item[1].terms), item[0])):
        around = set.intersection(*sorted((holders[term] for term in sense.terms), key=len)) if sense.terms else set()
        if around and sense.concept is None:
            members[min(around)] += sense.units
            continue
        members[number] = list(sense.units)
        for term in sense.terms:
            holders[term].add(number)
    for number in sorted(members):
        own = [units[index] for index in sorted(members[number])]
        groups = [group for unit in own for group in unit.groups]
        given = tuple(dict.fromkeys(terms for unit in own for terms in unit.given()))
        known = dict.fromkeys(chain(*(group.terms for group in groups), *given))
        terms = known | dict.fromkeys(term for unit in own for term in unit.terms)
        weights: dict[str, float] = {}
        for term, weight in (weighted for group in groups for weighted in group.weights):
            weights.setdefault(term, weight)
        yield SynonymSet(
            tuple(terms),
            concept=graph.senses[number].concept,
            preferred=_preferred(groups),
            languages=tuple(dict.fromkeys(tagged for group in groups for tagged in group.languages)),
            new=tuple(term for term in terms if term not in known),
            guarded=tuple(dict.fromkeys(term for group in groups for term in group.guarded)),
            given=None if any(len(group) == len(terms) for group in given) else given,
            roles=tuple(dict.fromkeys(role for group in groups for role in group.roles)),
            weights=tuple(weights.items()),
            source=groups[0].source if groups else "",
            line=groups[0].line if groups else None,
        )


def _preferred(groups: Sequence[SynonymSet]) -> tuple[str, ...]:
    """The first group's preferred labels, and those of later groups for the languages that still have none."""
    labels: dict[str, None] = {}
    covered: set[str] = set()
    for group in groups:
        tags = {term: {tag for own, tag in group.languages if own == term} or {""} for term in group.preferred}
        labels |= dict.fromkeys(term for term in group.preferred if covered.isdisjoint(tags[term]))
        covered.update(*(tags[term] for term in tags if term in labels))
    return tuple(labels)


def make_pairs(
    verdicts: list[tuple[Link, Verdict]],
    units: Sequence[Unit],
    sets: list[SynonymSet],
    verifier: Verifier,
    language: str,
) -> list[Pair]:
    """A pair for each link, unless its ends were given as a pair, or it was refused and they share a set anyway."""
    direct = {term: set(own) for term, own in units_by_term(units).items()}
    joined: dict[str, set[int]] = defaultdict(set)
    for index, group in enumerate(sets):
        for term in group.terms:
            joined[term].add(index)
    kept: dict[tuple[str, ...], tuple[Link, Verdict]] = {}
    for link, verdict in verdicts:
        left, right = link.triple.left, link.triple.right
        shown = verdict.status == "accepted" or joined[left].isdisjoint(joined[right])
        if direct[left].isdisjoint(direct[right]) and shown:
            kept.setdefault((link.triple.bridge, *sorted((left, right))), (link, verdict))
    triples = [link.triple for link, _ in kept.values()]
    pairs = [
        Pair(t.left, t.right, chance, "transitive", status, kind_of(t.left, t.right, language), t.bridge, reason)
        for t, (_, (chance, status, reason)) in zip(triples, kept.values(), strict=True)
    ]
    if triples and (weigh := getattr(verifier, "weigh_support", None)):
        pairs = [
            replace(pair, left_support=_weighed(t.left_support, left), right_support=_weighed(t.right_support, right))
            for pair, t, (left, right) in zip(pairs, triples, weigh(triples), strict=True)
        ]
    return pairs


def fill_gaps(units: Sequence[Unit], language: str) -> list[Pair]:
    """A pair for each that the user left out of a group whose other pairs they gave."""
    gaps = {frozenset(ends): (ends, bridge) for unit in units for ends, bridge in unit.gaps.items()}
    reason = "nearly all the other pairs of their group are given"
    return [
        Pair(left, right, RULED_IN, "transitive", "accepted", kind_of(left, right, language), bridge, reason)
        for (left, right), bridge in gaps.values()
    ]


def _weighed(bag: Sequence[Support], weights: Sequence[float]) -> tuple[Support, ...]:
    return tuple(replace(support, weight=float(weight)) for support, weight in zip(bag, weights, strict=True))
