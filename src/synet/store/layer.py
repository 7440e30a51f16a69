"""Keeping the stored sets in step with the decisions.

The mined sets are never changed: one that decisions reshape is hidden, and what they make of it is stored beside it.
Only the cluster around a decision is worked out again, so the cost does not grow with the project.
"""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from synet.records import SynonymSet
from synet.store.database import AMONG, listed
from synet.store.decisions import Decision, Verdicts
from synet.store.identity import fresh_ids
from synet.store.nearby import token_rows
from synet.store.reshaping import reshape
from synet.store.rows import (
    contradiction_row,
    decisions_about,
    delete_sets,
    guarded_terms,
    insert_sets,
    select_sets,
    sets_by_term,
    weigh,
)
from synet.text.words import fold


@dataclass(slots=True)
class _Cluster:
    """Decisions that may bear on each other, through shared terms and sets, and the mined sets that they touch."""

    folded: set[str] = field(default_factory=set)
    decisions: dict[int, Decision] = field(default_factory=dict)
    mined: dict[int, SynonymSet] = field(default_factory=dict)

    @property
    def reach(self) -> set[str]:
        return self.folded | {fold(term) for one in self.mined.values() for term in one.terms}


def reach_of(db: sqlite3.Connection, terms: Iterable[str]) -> set[str]:
    """The folded terms of every set that a decision on these terms, or its undoing, could change."""
    return {term for cluster in _clusters(db, map(fold, terms)) for term in cluster.reach}


def apply_decisions(db: sqlite3.Connection, terms: Iterable[str]) -> None:
    """Bring the sets, pairs and contradictions around these terms up to date."""
    seeds = set(map(fold, terms))
    # After an undo a seed may be in no decision, so clusters start from the decided terms near it.
    mined, nearby = _look_around(db, seeds)
    clusters = list(_clusters(db, (fold(decision.terms[0]) for decision in nearby)))
    decided = {term for cluster in clusters for term in cluster.folded}
    mined |= {number: one for cluster in clusters for number, one in cluster.mined.items()}
    delete_sets(db, f"anchor {AMONG}", [listed(seeds | decided)])
    db.execute(f"DELETE FROM contradictions WHERE anchor {AMONG}", [listed(seeds | decided)])
    db.executemany("INSERT OR IGNORE INTO tokens VALUES (?, ?)", token_rows(seeds & decided))

    hidden: list[int] = []
    weighed: dict[str, Verdicts] = {}
    for cluster in clusters:
        anchor, verdicts = min(cluster.folded), weigh(db, map(cluster.decisions.__getitem__, sorted(cluster.decisions)))
        rows = [(anchor, *contradiction_row(found)) for found in verdicts.contradictions()]
        db.executemany("INSERT INTO contradictions VALUES (?, ?, ?, ?)", rows)
        sets = [cluster.mined[number] for number in sorted(cluster.mined)]
        result = reshape(sets, verdicts.widened.values(), guarded_terms(db, cluster.folded))
        kept = {one.id for one in result if one.made_from is None}
        hidden += [number for number, one in cluster.mined.items() if one.id not in kept]
        made = [one for one in result if one.made_from is not None]
        _insert(db, made, {one.id for one in sets} - kept, anchor)
        weighed |= dict.fromkeys(cluster.folded, verdicts)
    db.execute(f"UPDATE sets SET hidden = number {AMONG} WHERE number {AMONG}", [listed(hidden), listed(mined)])
    _mark_pairs(db, _Cluster(seeds | decided, mined=mined).reach, weighed)


def _insert(db: sqlite3.Connection, made: Sequence[SynonymSet], freed: set[str], anchor: str) -> None:
    """Ids follow from the run and the decisions alone, so that every clone has the same."""
    for one in sorted(made, key=lambda one: not one.id):
        for name in chain(filter(None, [one.id]), fresh_ids(one)):
            if name in freed or not db.execute("SELECT 1 FROM sets WHERE id = ?", (name,)).fetchone():
                break
        freed.discard(name)
        (last,) = db.execute("SELECT coalesce(max(number), 0) FROM sets").fetchone()
        insert_sets(db, {last + 1: replace(one, id=name)}, anchor)


def _clusters(db: sqlite3.Connection, seeds: Iterable[str]) -> Iterator[_Cluster]:
    done: set[str] = set()
    for seed in seeds:
        if seed not in done:
            cluster = _cluster_around(db, seed)
            done |= cluster.folded
            yield cluster


def _cluster_around(db: sqlite3.Connection, seed: str) -> _Cluster:
    cluster, frontier = _Cluster(), {seed}
    while frontier:
        cluster.folded |= frontier
        sets, decisions = _look_around(db, frontier)
        cluster.mined |= sets
        cluster.decisions |= {decision.id: decision for decision in decisions}
        frontier = {fold(term) for decision in decisions for term in decision.terms} - cluster.folded
    return cluster


def _look_around(db: sqlite3.Connection, folded: set[str]) -> tuple[dict[int, SynonymSet], list[Decision]]:
    """The mined sets of these terms, and the decisions about the terms or about any other term of those sets."""
    where = f"+anchor IS NULL AND number IN (SELECT number FROM members WHERE folded {AMONG})"
    sets = select_sets(db, where, [listed(folded)])
    return sets, decisions_about(db, _Cluster(folded, mined=sets).reach)


def _mark_pairs(db: sqlite3.Connection, folded: set[str], verdicts: dict[str, Verdicts]) -> None:
    """Give each pair among these terms its decision's status, or `accepted` if it has none and shares a made set."""
    where = f"anchor IS NOT NULL AND number IN (SELECT number FROM members WHERE folded {AMONG})"
    holding = sets_by_term(select_sets(db, where, [listed(folded)]))
    spelled = f"IN (SELECT term FROM terms WHERE folded {AMONG})"
    query = (
        f"SELECT rank, first, second, mined, status, decision FROM pairs WHERE first {spelled} AND +second {spelled}"
    )
    for rank, first, second, mined, *before in db.execute(query, [listed(folded)] * 2).fetchall():
        decision = verdicts[fold(first)].on(first, second) if fold(first) in verdicts else None
        together = not holding[first].isdisjoint(holding[second])
        state = [decision.status, decision.id] if decision else ["accepted" if together else mined, None]
        if state != before:
            db.execute("UPDATE pairs SET status = ?, decision = ? WHERE rank = ?", (*state, rank))
