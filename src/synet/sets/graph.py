"""Senses as they grow from units, and what a merge of two of them looks like to the linker."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from math import nan
from typing import TYPE_CHECKING, Any

import numpy as np

from synet.models.columns import Columns, both_sides, named
from synet.models.spelling import SHAPE, abbreviates, jaccard, spell
from synet.sets.links import Link, units_by_term
from synet.sets.units import Unit
from synet.verifier.scripts import is_latin

if TYPE_CHECKING:
    from synet.corpus import Corpus
    from synet.encoder import Encoder

Couple = tuple[int, int]
"""Two senses, the lower number first."""

_SAMPLE = 12
_VERDICTS = ("mean", "best", "worst", "count", "support", "shared_terms")
_BRIDGE = (*SHAPE, "degree", "mentions", "mean", "worst", "outside", "mentions_over_ends")
_SIDE = ("terms", "largest_unit", "at_bridge", "end_degree", "end_mentions", "capitals", "bridge_words", "rivals")
_WORDS = ("words", "bigrams", "best_bigrams", "abbreviates", "capitals_gap")
_VECTORS = ("centres", "best", "mean", "best_low", "bridge_low", "bridge_high", "surroundings")


@dataclass(slots=True)
class Sense:
    units: list[int]
    terms: dict[str, None]
    concept: str | None
    largest_unit: int
    links: dict[int, list[Link]]
    """The links to each neighbouring sense."""


class SenseGraph:
    """At first each unit is a sense, under its own number. Links join senses, never strings."""

    def __init__(
        self, units: Sequence[Unit], links: Sequence[Link], corpus: "Corpus | None", encoder: "Encoder | None"
    ) -> None:
        self.senses = {i: Sense([i], dict(u.terms), u.concept, len(u.terms), {}) for i, u in enumerate(units)}
        self.units = units
        self.owners = list(range(len(units)))
        """The sense that each unit is in."""
        verdicts = defaultdict(list)
        for link in links:
            first, second = link.units
            between = self.senses[first].links.setdefault(second, [])
            self.senses[second].links[first] = between
            between.append(link)
            verdicts[link.triple.bridge].append(link.log_odds)
        self._verdicts = {bridge: (sum(own) / len(own), min(own)) for bridge, own in verdicts.items()}
        self.holders = units_by_term(units)
        terms = list(dict.fromkeys(term for sense in self.senses.values() if sense.links for term in sense.terms))
        mentions = np.log1p(corpus.count(terms)).tolist() if corpus is not None and terms else [nan] * len(terms)
        self._mentions = dict(zip(terms, mentions, strict=True))
        self._rows = {term: row for row, term in enumerate(terms)}
        self._encoder = encoder
        self._vectors = np.zeros((len(terms), encoder.width if encoder else 0), np.float32)
        self._is_encoded = np.zeros(len(terms), bool)

    def couples(self) -> list[Couple]:
        """Every two senses that a link joins."""
        return [(first, second) for first, sense in self.senses.items() for second in sense.links if first < second]

    def links(self, couple: Couple) -> list[Link]:
        return self.senses[couple[0]].links[couple[1]]

    def merge(self, couple: Couple) -> None:
        """Move the second sense into the first."""
        number, old = couple
        sense, gone = self.senses[number], self.senses.pop(old)
        sense.units += gone.units
        sense.terms |= gone.terms
        sense.concept = gone.concept if sense.concept is None else sense.concept
        sense.largest_unit = max(sense.largest_unit, gone.largest_unit)
        for unit in gone.units:
            self.owners[unit] = number
        for other, links in gone.links.items():
            del self.senses[other].links[old]
            if other != number:
                sense.links[other] = self.senses[other].links[number] = sense.links.get(other, []) + links

    def columns(self, couples: Sequence[Couple]) -> Columns:
        """The verifier's verdicts between two senses, the graph around their bridge, and how alike they are."""
        verdicts, bridges, firsts, seconds, words, samples = zip(*map(self._describe, couples), strict=True)
        return (
            named("verdicts", _VERDICTS, verdicts)
            | named("bridge", _BRIDGE, bridges)
            | both_sides(named("side", _SIDE, firsts), named("side", _SIDE, seconds))
            | named("words", _WORDS, words)
            | named("vectors", _VECTORS, self._compare_vectors(samples))
        )

    def _describe(self, couple: Couple) -> tuple[Any, ...]:
        senses = first, second = self.senses[couple[0]], self.senses[couple[1]]
        links = self.links(couple)
        scores = [link.log_odds for link in links]
        best = links[scores.index(max(scores))]
        bridge, ends = best.triple.bridge, (best.triple.left, best.triple.right)
        if self.owners[best.units[0]] != couple[0]:
            ends = ends[::-1]
        shared = first.terms.keys() & second.terms.keys()
        supported = sum(bool(link.triple.left_support) + bool(link.triple.right_support) for link in links)
        verdicts = (
            sum(scores) / len(scores),
            max(scores),
            min(scores),
            len(links),
            supported / len(links),
            len(shared),
        )

        samples = [
            [end, *islice((term for term in sense.terms if term not in shared and term != end), _SAMPLE)]
            for sense, end in zip(senses, ends, strict=True)
        ]
        sides = [self._side(couple[i], couple[1 - i], bridge, samples[i]) for i in (0, 1)]
        degree, mentions = len(self.holders[bridge]), self._mentions[bridge]
        outside = degree - sum(side[_SIDE.index("at_bridge")] for side in sides)
        commoner_end = max(self._mentions[end] for end in ends)
        around = (*spell(bridge).shape, degree, mentions, *self._verdicts[bridge], outside, mentions - commoner_end)
        capitals = [side[_SIDE.index("capitals")] for side in sides]
        words = (*_compare_words(bridge, *samples), abs(capitals[0] - capitals[1]))
        return verdicts, around, *sides, words, self._samples(couple, bridge, *samples)

    def _side(self, number: int, other: int, bridge: str, sample: list[str]) -> tuple[float, ...]:
        sense, words = self.senses[number], spell(bridge).vocabulary
        rivals = (
            link.log_odds
            for neighbour, links in islice(sense.links.items(), 4 * _SAMPLE)
            if neighbour != other
            for link in links[:_SAMPLE]
            if link.triple.bridge == bridge
        )
        return (
            len(sense.terms),
            sense.largest_unit,
            sum(self.owners[unit] == number for unit in self.holders[bridge][: 4 * _SAMPLE]),
            len(self.holders[sample[0]]),
            self._mentions[sample[0]],
            sum(term[:1].isupper() for term in sample) / len(sample),
            sum(not words.isdisjoint(spell(term).vocabulary) for term in sample) / len(sample),
            max(rivals, default=nan),
        )

    def _samples(self, couple: Couple, bridge: str, first: list[str], second: list[str]) -> list[list[str]]:
        """The terms whose vectors are compared: the bridge, each sense, and each sense with its other neighbours."""
        if self._encoder is None or not is_latin(bridge, first[0], second[0]):
            return []
        beyond = [
            [
                term
                for neighbour in islice(self.senses[number].links, _SAMPLE)
                if neighbour not in couple and bridge not in self.senses[neighbour].terms
                for term in islice(self.senses[neighbour].terms, 3)
            ]
            for number in couple
        ]
        return [[bridge], first, second, first + beyond[0], second + beyond[1]]

    def _compare_vectors(self, samples: Sequence[list[list[str]]]) -> list[tuple[float, ...]]:
        terms = dict.fromkeys(term for sample in samples for part in sample for term in part)
        if self._encoder and (new := [term for term in terms if not self._is_encoded[self._rows[term]]]):
            rows = [self._rows[term] for term in new]
            self._vectors[rows], self._is_encoded[rows] = self._encoder.embed(new), True
        return [
            _compare_senses([self._vectors[[self._rows[t] for t in part]] for part in sample]) for sample in samples
        ]


def _compare_senses(parts: list[np.ndarray]) -> tuple[float, ...]:
    """`parts` holds the vectors of each of `SenseGraph._samples`."""
    if not parts:
        return (nan,) * len(_VECTORS)
    centres = np.array([part.sum(axis=0) for part in parts])
    centres /= np.sqrt(np.vecdot(centres, centres))[:, None]
    cosines, grid = (centres @ centres.T).tolist(), parts[1] @ parts[2].T
    best = [grid.max(axis=axis).tolist() for axis in (0, 1)]
    weaker = min(sum(side) / len(side) for side in best)
    return cosines[1][2], max(best[0]), grid.sum() / grid.size, weaker, *sorted(cosines[0][1:3]), cosines[3][4]


def _compare_words(bridge: str, first: list[str], second: list[str]) -> tuple[float, ...]:
    """What two senses' terms share, apart from the bridge."""
    common = spell(bridge)
    sides = lefts, rights = [spell(term) for term in first], [spell(term) for term in second]
    words = [frozenset().union(*(term.vocabulary for term in side)) - common.vocabulary for side in sides]
    bigrams = [frozenset().union(*(term.bigrams for term in side)) - common.bigrams for side in sides]
    return (
        jaccard(*words),
        jaccard(*bigrams),
        max(jaccard(left.bigrams, right.bigrams) for left in lefts for right in rights),
        any(abbreviates(a, b) or abbreviates(b, a) for a in lefts for b in rights if a.letters[:1] == b.letters[:1]),
    )
