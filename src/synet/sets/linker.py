"""The linker decides whether two senses are one. Unlike the verifier, it knows how often real bridges are ambiguous."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from synet.models.trees import Trees
from synet.records import Status
from synet.sets.graph import Couple, SenseGraph
from synet.sets.links import Link
from synet.sets.merging import MAX_SET_SIZE
from synet.sets.rules import is_acronym, is_specific, objection

KNOWN_THRESHOLD = 0.75
"""Chosen on the dev files of known pairs, so that at least nine in ten of the inferred pairs are right in each."""
ANCHORED_THRESHOLD = 0.5
_SUGGESTED_FOUND, _SUGGESTED_KNOWN = 0.35, 0.15
"""What follows from the user's own pairs is refused only where it is clearly wrong: couch ~ settee gets about 0.3."""
RULED_IN = 0.98
"""The nominal probability of what a rule settles."""
_ONE_SENSE = 1.2


class Verdict(NamedTuple):
    probability: float
    status: Status
    reason: str


@dataclass(frozen=True)
class Linker:
    trees: Trees
    threshold: float
    """For a merge of known groups."""
    anchored_threshold: float
    """For a merge of a known term with its only found sense."""
    found_threshold: float
    """For any other merge with a found pair."""
    file_allowance: float

    def score(self, graph: SenseGraph, couples: Sequence[Couple]) -> np.ndarray:
        """The probability that each two senses are one. The trees are asked only where the rules leave it open."""
        between = [graph.links(couple) for couple in couples]
        chances = np.array([RULED_IN if _is_ruled_in(links) else 0.0 for links in between])
        rows = [row for row, links in enumerate(between) if not chances[row] and not all(x.ruling for x in links)]
        if rows:
            columns = graph.columns([couples[row] for row in rows])
            log_odds = self.trees.log_odds(columns)
            ceiling = columns["verdicts.mean"] + [self._allowance(graph, couples[row]) for row in rows]
            chances[rows] = expit(np.minimum(log_odds, ceiling))
        return chances

    def permit(self, graph: SenseGraph, couple: Couple, chance: float) -> bool:
        return chance >= self._needed(graph, couple) and not _objection(graph, couple)

    def verdict(self, graph: SenseGraph, link: Link, chance: float) -> Verdict:
        """What became of a link, once all merges are made."""
        bridge, ruling = link.triple.bridge, link.ruling
        first, second = sorted(graph.owners[unit] for unit in link.units)
        if first == second:
            reason = ruling.reason if ruling and ruling.same_sense else f"{bridge} has one sense in both"
            return Verdict(chance, "accepted", reason)
        if all(graph.senses[number].concept is not None for number in (first, second)):
            return Verdict(chance, "rejected", "they belong to different concepts")
        if reason := ruling.reason if ruling and not ruling.same_sense else _objection(graph, (first, second)):
            return Verdict(chance, "suggested" if chance >= self.found_threshold else "rejected", reason)
        if chance >= self._needed(graph, (first, second)):
            return Verdict(chance, "suggested", f"the set would have more than {MAX_SET_SIZE} terms")
        if chance >= (_SUGGESTED_FOUND if _is_found(graph.links((first, second))) else _SUGGESTED_KNOWN):
            return Verdict(chance, "suggested", f"{bridge} may have one sense in both")
        return Verdict(chance, "rejected", f"{bridge} has another sense in each")

    def _needed(self, graph: SenseGraph, couple: Couple) -> float:
        if not _is_found(graph.links(couple)):
            return self.threshold
        return self.anchored_threshold if _is_anchored(graph, couple) else self.found_threshold

    def _allowance(self, graph: SenseGraph, couple: Couple) -> float:
        """How far, in log odds, the trees may go beyond the verifier: further if the bridge seems unambiguous."""
        links = graph.links(couple)
        base = 0.0 if _is_found(links) else self.file_allowance
        one_sense = any(is_specific(link.triple.bridge) or _is_local(link) for link in links)
        return max(base, _ONE_SENSE) if one_sense or _is_anchored(graph, couple) else base


def allowance_for(groups: int) -> float:
    """In a large file, a bridge that shows no second sense probably has none. In a short one, that says nothing."""
    return float(np.interp(np.log10(max(groups, 1)), (2, 4), (-0.4, 2.0)))


def _is_found(links: Sequence[Link]) -> bool:
    return any(link.found for link in links)


def _is_anchored(graph: SenseGraph, couple: Couple) -> bool:
    """Whether a known term meets the only sense that the user's own documents gave it, and is no acronym."""
    return any(
        graph.units[link.units[0]].found != graph.units[link.units[1]].found
        and not is_acronym(link.triple.bridge)
        and all(graph.owners[unit] in couple for unit in graph.holders[link.triple.bridge])
        for link in graph.links(couple)
    )


def _is_local(link: Link) -> bool:
    """Whether one document uses a found acronym with both ends. Within a document, an acronym keeps its sense."""
    left, right = ({s.document for s in bag} - {""} for bag in (link.triple.left_support, link.triple.right_support))
    return link.found and is_acronym(link.triple.bridge) and not left.isdisjoint(right)


def _is_ruled_in(links: Sequence[Link]) -> bool:
    return any(link.ruling and link.ruling.same_sense for link in links)


def _objection(graph: SenseGraph, couple: Couple) -> str:
    """The rule on short forms, applied to all of two senses' terms: a sense may have gained a long form by now."""
    links = graph.links(couple)
    if _is_ruled_in(links):
        return ""
    first, second = (graph.senses[number].terms for number in couple)
    bridges = dict.fromkeys(link.triple.bridge for link in links)
    return next(filter(None, (objection(first, bridge, second, found=_is_found(links)) for bridge in bridges)), "")
