"""Triples by transitivity: where two units share a term, the verifier is asked whether they share its sense."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, product
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import logit

from synet.core.progress import note
from synet.models.spelling import spell
from synet.records import Pair, Support, Triple
from synet.sets.rules import Ruling, rule_on
from synet.sets.units import Unit, gather_units
from synet.text.languages import ENGLISH
from synet.text.words import has_han
from synet.verifier.protocol import Verifier, probabilities
from synet.verifier.scripts import is_latin

if TYPE_CHECKING:
    from synet.corpus import Corpus

HUB_DEGREE = 12
"""A term in more units than this is a hub. Each of its units meets about this many others, and not all of them."""
MAX_DEGREE = 300
"""A term in more units than this names no one thing (a placeholder, a category), and is no bridge at all."""
_CROWDED = 3
_TERMS_A_SIDE = 2
_BRIDGES_A_COUPLE = 2
_RULED = 3.0  # the log odds that a ruling counts as, beside the verifier's


@dataclass(frozen=True, slots=True)
class Link:
    """One judged triple between two units. `triple.left` is in `units[0]`."""

    units: tuple[int, int]
    triple: Triple
    log_odds: float
    found: bool
    """Whether either unit rests on a found pair."""
    ruling: Ruling | None = None


def judge_links(
    units: Sequence[Unit], found: Sequence[Pair], corpus: "Corpus | None", verifier: Verifier
) -> list[Link]:
    """Build the triples between units, find their support, and judge them. Rules cost nothing, so they go first."""
    ruled, unsettled = _propose_links(units, found, language_of(corpus))
    if not unsettled:
        return ruled
    triples = [link.triple for link in unsettled]
    if corpus is not None:
        from synet.verifier.triples.supporting import add_support

        triples = add_support(triples, corpus)
    scores = logit(np.clip(probabilities(verifier, triples, corpus), 1e-4, 1 - 1e-4)).tolist()
    judged = zip(unsettled, triples, scores, strict=True)
    return ruled + [Link(link.units, t, _tempered(t, score), link.found) for link, t, score in judged]


def foresee_triples(found: Sequence[Pair], language: str) -> list[Triple]:
    """Most of the triples that the verifier will be asked about if these pairs are accepted."""
    triples = (link.triple for link in _propose_links(gather_units((), found), found, language)[1])
    return [triple for triple in triples if triple.left_support and triple.right_support]


def _propose_links(units: Sequence[Unit], found: Sequence[Pair], language: str) -> tuple[list[Link], list[Link]]:
    """The links that a rule settles, and the others."""
    bags = _own_support(found)
    ruled, unsettled = [], []
    for couple, left, bridge, right in _candidates(units):
        triple = Triple(left, bridge, right, bags.get((left, bridge), ()), bags.get((right, bridge), ()))
        is_found = units[couple[0]].found or units[couple[1]].found
        if is_found and (ruling := rule_on(triple, language)):
            ruled.append(Link(couple, triple, _RULED if ruling.same_sense else -_RULED, is_found, ruling))
        else:
            unsettled.append(Link(couple, triple, 0.0, is_found))
    return ruled, unsettled


def language_of(corpus: "Corpus | None") -> str:
    """The language whose inflections make two terms variants."""
    return ENGLISH.code if corpus is None else corpus.language


def _tempered(triple: Triple, log_odds: float) -> float:
    """Without support the verifier leans on spelling, so its verdict counts for less where spelling cannot tell."""
    left, right = triple.left, triple.right
    if is_latin(left) != is_latin(right) and not (triple.left_support and triple.right_support):
        return 0.0  # two scripts share no letters, whatever they mean
    unrelated = has_han(left) and spell(left).vocabulary.isdisjoint(spell(right).vocabulary)
    return min(log_odds, 0.0) if unrelated and not (triple.left_support or triple.right_support) else log_odds


def units_by_term(units: Sequence[Unit]) -> dict[str, list[int]]:
    holders = defaultdict(list)
    for index, unit in enumerate(units):
        for term in unit.terms:
            holders[term].append(index)
    return holders


def _candidates(units: Sequence[Unit]) -> Iterator[tuple[tuple[int, int], str, str, str]]:
    bridges: dict[tuple[int, int], list[str]] = defaultdict(list)
    tangled = _tangled(units)
    for term, holders in units_by_term(units).items():
        if len(holders) > MAX_DEGREE:
            note(f"'{term}' is in {len(holders):,} groups, over the limit of {MAX_DEGREE}: none are joined through it.")
            continue
        for couple in _couples(term, holders, units):
            if not tangled.issuperset(couple):
                bridges[couple].append(term)
    for couple, shared in bridges.items():
        first, second = (units[index] for index in couple)
        if first.concept is not None and second.concept is not None:
            continue
        lefts, rights = (
            list(islice((term for term in own.terms if term not in other.terms), _TERMS_A_SIDE))
            for own, other in ((first, second), (second, first))
        )
        # A unit that holds all of a concept's terms, and more, is judged on what it adds to two of them.
        for left, bridge, right in product(lefts or shared[-1:], shared[:_BRIDGES_A_COUPLE], rights or shared[-1:]):
            if bridge not in (left, right):
                yield couple, left, bridge, right


def _tangled(units: Sequence[Unit]) -> set[int]:
    """The known units in the dense parts of a list. Two of them are not compared.

    Where terms are paired with many that are paired with many, a pair that is missing is seldom missing by chance.
    """
    tangled = {index for index, unit in enumerate(units) if not unit.found}
    for _ in range(2):
        degrees = Counter(term for index in tangled for term in units[index].terms)
        tangled = {index for index in tangled if all(degrees[term] >= _CROWDED for term in units[index].terms)}
    return tangled


def _couples(term: str, holders: list[int], units: Sequence[Unit]) -> list[tuple[int, int]]:
    """Which units meet at a term. At a hub, each meets those whose other term starts or ends most like its own."""
    if len(holders) <= HUB_DEGREE:
        return list(combinations(holders, 2))
    letters = {index: spell(next((t for t in units[index].terms if t != term), term)).letters for index in holders}
    couples = set()
    for step in (1, -1):
        order = [index for _, index in sorted((letters[index][::step], index) for index in holders)]
        for at, index in enumerate(order):
            couples |= {(min(index, other), max(index, other)) for other in order[at + 1 : at + 1 + HUB_DEGREE // 4]}
    return sorted(couples)


def _own_support(found: Sequence[Pair]) -> dict[tuple[str, str], tuple[Support, ...]]:
    """A found pair's own sentences carry its sense, where others that mention both terms may not."""
    bags = {}
    for pair in found:
        bags[pair.left, pair.right] = pair.support
        bags[pair.right, pair.left] = tuple(Support(s.text, s.second, s.first, s.document) for s in pair.support)
    return bags
