"""From groups and found pairs to sets, with the verdict on every link between them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.special import expit

from synet.errors import SynetError
from synet.kinds import kind_of
from synet.records import Pair, Status, Support, SynonymSet
from synet.sets.graph import Couple, SenseGraph
from synet.sets.links import Link, judge_links, units_by_term
from synet.sets.merging import MAX_SET_SIZE, merge_senses
from synet.sets.rules import is_one_list, objection
from synet.sets.units import Unit, gather_units
from synet.verifier.boosting import Trees
from synet.verifier.loading import SHIPPED
from synet.verifier.protocol import Verifier
from synet.verifier.trees import TREES

if TYPE_CHECKING:
    from synet.corpus import Corpus

LINKER = SHIPPED / "linker" / TREES
_SUGGESTED = 0.35
_ONE_LIST = 0.98


class Senses(NamedTuple):
    sets: list[SynonymSet]
    pairs: list[Pair]
    """The pairs that transitivity proposed: accepted, suggested or rejected, each with its bridge and reason."""


def separate_senses(
    groups: Sequence[SynonymSet],
    *,
    found: Sequence[Pair] = (),
    corpus: "Corpus | None" = None,
    verifier: Verifier,
    threshold: float = 0.5,
    found_threshold: float = 0.8,
) -> Senses:
    """Merge the groups and pairs that share a term in the same sense, and keep the others apart.

    `groups` are the user's own: none is split or dropped, and two with different concepts never merge. `found` pairs
    bring the sentences that they were found in. A merge needs the probability `threshold`, or `found_threshold` if a
    found pair is one of its sides.
    """
    if not (0 < threshold <= 1 and 0 < found_threshold <= 1):
        raise SynetError("A threshold is a probability. Give a number above 0, and at most 1.")
    units = gather_units(groups, found)
    links = judge_links(units, found, corpus, verifier)
    graph = SenseGraph(units, links, corpus, getattr(verifier, "english_encoder", None))
    linker = Trees.load(LINKER)
    listed = {link.units for link in links if link.found and is_one_list(link.triple)}

    def score(graph: SenseGraph, couples: Sequence[Couple]) -> np.ndarray:
        columns = graph.columns(couples)
        chances = expit(linker.log_odds(columns))
        for row, couple in enumerate(couples):
            between = graph.links(couple)
            if any(link.units in listed for link in between):
                chances[row] = max(chances[row], _ONE_LIST)
            elif any(link.found for link in between):
                # The linker learned how often known pairs share a sense. For found ones the verifier must agree.
                chances[row] = min(chances[row], expit(columns["verdicts.mean"][row]))
        return np.asarray(chances)

    def refusal(graph: SenseGraph, couple: Couple) -> str:
        between = graph.links(couple)
        guarded = any(link.found for link in between) and not any(link.units in listed for link in between)
        first, second = (graph.senses[number].terms.keys() for number in couple)
        reasons = (objection(first - second, link.triple.bridge, second - first) for link in between if guarded)
        return next(filter(None, reasons), "")

    def needed(couple: Couple) -> float:
        return max(threshold, found_threshold) if any(link.found for link in graph.links(couple)) else threshold

    chances = merge_senses(
        graph, score, lambda _, couple, chance: chance >= needed(couple) and not refusal(graph, couple)
    )

    def verdict(link: Link) -> tuple[Status, str]:
        bridge, chance = link.triple.bridge, chances[link.units]
        first, second = sorted(graph.owners[unit] for unit in link.units)
        if first == second:
            return "accepted", "named in one list" if link.units in listed else f"{bridge} has one sense in both"
        if all(graph.senses[number].concept is not None for number in (first, second)):
            return "rejected", "they belong to different concepts"
        if reason := refusal(graph, (first, second)):
            return "suggested" if chance >= found_threshold else "rejected", reason
        if chance < min(threshold, _SUGGESTED):
            return "rejected", f"{bridge} has another sense in each"
        if chance >= needed((first, second)):
            return "suggested", f"the set would have more than {MAX_SET_SIZE} terms"
        return "suggested", f"{bridge} may have one sense in both"

    sets = list(_make_sets(graph, units))
    verdicts = [(link, chances[link.units], *verdict(link)) for link in links]
    return Senses(sets, _make_pairs(verdicts, units, sets, verifier))


def _make_sets(graph: SenseGraph, units: Sequence[Unit]) -> Iterator[SynonymSet]:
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
        given = [group for unit in own for group in unit.groups]
        known = dict.fromkeys(term for group in given for term in group.terms)
        terms = known | dict.fromkeys(term for unit in own for term in unit.terms)
        languages = tuple(dict.fromkeys(tagged for group in given for tagged in group.languages))
        yield SynonymSet(
            tuple(terms),
            concept=graph.senses[number].concept,
            preferred=_preferred(given),
            languages=languages,
            new=tuple(term for term in terms if term not in known),
            guarded=tuple(dict.fromkeys(term for group in given for term in group.guarded)),
            source=given[0].source if given else "",
            line=given[0].line if given else None,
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


def _make_pairs(
    verdicts: list[tuple[Link, float, Status, str]], units: Sequence[Unit], sets: list[SynonymSet], verifier: Verifier
) -> list[Pair]:
    """A pair for each link, unless its ends were given as a pair, or it was refused and they share a set anyway."""
    direct = {term: set(own) for term, own in units_by_term(units).items()}
    joined: dict[str, set[int]] = defaultdict(set)
    for index, group in enumerate(sets):
        for term in group.terms:
            joined[term].add(index)
    kept: dict[tuple[str, ...], tuple[Link, float, Status, str]] = {}
    for link, chance, status, reason in verdicts:
        left, right = link.triple.left, link.triple.right
        if direct[left].isdisjoint(direct[right]) and (status == "accepted" or joined[left].isdisjoint(joined[right])):
            kept.setdefault((link.triple.bridge, *sorted((left, right))), (link, chance, status, reason))
    triples = [link.triple for link, *_ in kept.values()]
    pairs = [
        Pair(t.left, t.right, chance, "transitive", status, kind_of(t.left, t.right), t.bridge, reason)
        for t, (_, chance, status, reason) in zip(triples, kept.values(), strict=True)
    ]
    if triples and (weigh := getattr(verifier, "weigh_support", None)):
        pairs = [
            replace(pair, left_support=_weighed(t.left_support, left), right_support=_weighed(t.right_support, right))
            for pair, t, (left, right) in zip(pairs, triples, weigh(triples), strict=True)
        ]
    return pairs


def _weighed(bag: Sequence[Support], weights: Sequence[float]) -> tuple[Support, ...]:
    return tuple(replace(support, weight=float(weight)) for support, weight in zip(bag, weights, strict=True))
