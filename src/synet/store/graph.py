"""A term's senses as a graph: the pairs that hold each sense together, and the refused bridges between senses."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from synet.records import Origin, SynonymSet
from synet.store.database import AMONG, listed
from synet.store.rows import decisions_about, weigh
from synet.text.words import fold

MOST_DRAWN = 40
"""Of the terms of one sense."""


@dataclass(frozen=True, slots=True)
class Link:
    """An accepted pair within a sense."""

    left: str
    right: str
    origin: Origin
    probability: float | None


@dataclass(frozen=True, slots=True)
class Gap:
    """Why two senses are apart: a decision about `left` and `right`, or else the verifier's best try to join them."""

    senses: tuple[str, str]
    left: str
    right: str
    probability: float | None
    decision: int | None


@dataclass(frozen=True, slots=True)
class SenseGraph:
    links: tuple[Link, ...]
    """The direct pairs within each sense, and the transitive ones of the term itself."""
    gaps: tuple[Gap, ...]
    """There is none for two senses that nobody has judged."""


def sense_graph(db: sqlite3.Connection, term: str, sets: Sequence[SynonymSet]) -> SenseGraph:
    others = {one.id: [other for other in one.terms if other != term][:MOST_DRAWN] for one in sets}
    terms = {term, *(other for some in others.values() for other in some)}
    verdicts = weigh(db, decisions_about(db, map(fold, terms)))
    rows = db.execute(
        "SELECT first, second, origin, probability, status, bridge FROM pairs "
        f"WHERE first {AMONG} AND +second {AMONG} ORDER BY probability",
        [listed(terms)] * 2,
    ).fetchall()

    links = {
        frozenset((a, b)): Link(a, b, origin, probability)
        for a, b, origin, probability, status, _ in rows
        if status == "accepted" and (origin != "transitive" or term in (a, b))
    }
    links |= {
        frozenset((a, b)): Link(a, b, "decision", None) for a in terms for b in verdicts.accepted_with(a) if b in terms
    }
    judged = {frozenset((a, b)): probability for a, b, _, probability, _, bridge in rows if bridge == term}

    gaps = []
    for (first, left), (second, right) in combinations(others.items(), 2):
        only_left, only_right = sorted(set(left) - set(right)), sorted(set(right) - set(left))
        across = [(a, b, judged.get(frozenset((a, b))), verdicts.on(a, b)) for a in only_left for b in only_right]
        tried = [
            Gap((first, second), a, b, probability, made.id if made and not made.joins else None)
            for a, b, probability, made in across
            if (made and not made.joins) or probability is not None
        ]
        gaps += sorted(tried, key=lambda gap: (gap.decision is None, -(gap.probability or -1)))[:1]
    inside = [set(some) | {term} for some in others.values()]
    return SenseGraph(tuple(link for pair, link in links.items() if any(pair <= s for s in inside)), tuple(gaps))
