"""Merging senses, the surest first, and judging each merge anew as its two sides grow."""

from collections.abc import Callable, Sequence

import numpy as np

from synet.sets.graph import Couple, SenseGraph

Score = Callable[[SenseGraph, Sequence[Couple]], np.ndarray]
"""The probability that each couple of senses is one sense."""

Permit = Callable[[SenseGraph, Couple, float], bool]
"""Whether a couple may merge at its probability."""

MAX_SET_SIZE = 500
"""No merge makes a set larger than this. A group that the user gave may be of any size."""
_LEVELS = (0.97, 0.9, 0.8, 0.65, 0.5, 0.0)


def merge_senses(graph: SenseGraph, score: Score, permit: Permit) -> dict[tuple[int, int], float]:
    """Merge while `permit` allows. Returns, for each two linked units, the probability that settled their link.

    Doubtful merges wait until the sure ones are made. By then each side shows what it is about, so a bad edge
    between two sets is judged by both sets as wholes, while each step of a clean chain still looks right.
    """
    settled: dict[tuple[int, int], float] = {}
    chances: dict[Couple, float] = {}
    ready: dict[Couple, float] = {}
    stale = graph.couples()
    for level in _LEVELS:
        while True:
            for couple, chance in zip(stale, score(graph, stale).tolist() if stale else [], strict=True):
                chances[couple] = chance
                if can_merge(graph, couple) and permit(graph, couple, chance):
                    ready[couple] = chance
            changed: set[int] = set()
            for couple in sorted((c for c in ready if ready[c] >= level), key=lambda c: (-ready[c], c)):
                if changed.isdisjoint(couple):
                    changed.update(couple)
                    settled |= {link.units: chances[couple] for link in graph.links(couple)}
                    graph.merge(couple)
            ready = {couple: chance for couple, chance in ready.items() if changed.isdisjoint(couple)}
            grown = changed & graph.senses.keys()
            stale = sorted({(min(a, b), max(a, b)) for a in grown for b in graph.senses[a].links})
            if not changed:
                break
    return settled | {link.units: chances[couple] for couple in graph.couples() for link in graph.links(couple)}


def can_merge(graph: SenseGraph, couple: Couple) -> bool:
    """Two concepts never merge, and nor do senses that would make too large a set."""
    first, second = (graph.senses[number] for number in couple)
    return None in (first.concept, second.concept) and len(first.terms) + len(second.terms) <= MAX_SET_SIZE
