"""Pairs among the terms that are used alike."""

from collections import defaultdict
from itertools import combinations
from typing import TYPE_CHECKING

from synet.records import Pair
from synet.text.kinds import differ_in_number, kind_of, respelling_key
from synet.text.words import FUNCTION_WORDS, are_variants

if TYPE_CHECKING:
    from synet.vectors import Vectors
    from synet.vectors.neighbours import Neighbours
    from synet.vectors.ranker import Ranking

_SUGGESTIONS = 20_000
_RESPELLING_RANK = 30
_RESPELLED = 0.95


def neighbour_pairs(ranking: "Ranking") -> list[Pair]:
    """The ranker's best pairs. Being used alike is too little to accept a pair on, so all are suggested."""
    best = ((one.left, one.right, one.probability) for one in ranking.suggestions(_SUGGESTIONS) if not one.variant)
    return [
        Pair(left, right, round(probability, 4), "neighbour", "suggested", kind_of(left, right), reason="used alike")
        for left, right, probability in best
        if not differ_in_number(left, right) and FUNCTION_WORDS.isdisjoint((left.lower(), right.lower()))
    ]


def respelled_pairs(vectors: "Vectors", neighbours: "Neighbours") -> list[Pair]:
    """English terms that differ by a regular respelling and are each other's near neighbours: colour and color."""
    groups = defaultdict(list)
    for row, term in enumerate(vectors.terms):
        # A text that speaks of letters means different ones by ê and ë.
        if len(key := respelling_key(term)) > 2:
            groups[key].append(row)
    near = neighbours.ids[:, :_RESPELLING_RANK]
    rows = (pair for group in groups.values() for pair in combinations(group, 2))
    terms = ((vectors.terms[a], vectors.terms[b]) for a, b in rows if a in near[b] and b in near[a])
    # Labour owes its usual capital to a name that labor has no part in.
    terms = ((a.lower(), b.lower()) if a.islower() or b.islower() else (a, b) for a, b in terms)
    return [
        Pair(a, b, _RESPELLED, "neighbour", "accepted", "spelling", reason="a regular respelling, and used alike")
        for a, b in terms
        if not are_variants(a, b)
    ]
