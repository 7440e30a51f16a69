"""Keeping the stored sets in step with the decisions.

The mined sets are never changed: one that decisions reshape is hidden, and what they make of it is stored beside it.
Only the cluster around a decision is worked out again, so the cost does not grow with the project.
"""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from synet.records import Pair, SynonymSet
from synet.store.database import AMONG, listed
from synet.store.decisions import Decision, Verdicts
from synet.store.identity import assign_ids
from synet.store.nearby import token_rows
from synet.store.reshaping import reshape
from synet.store.rows import (
    SET_COLUMNS,
    contradiction_row,
    decisions_about,
    delete_sets,
    findings_among,
    guarded_terms,
    insert_sets,
    load_set,
    weigh,
)
from synet.text.words import fold


@dataclass(slots=True)
class _Cluster:
    """Decisions that may bear on each other, through shared terms and sets, and the mined sets that they touch."""

    folded: set[str] = field(default_factory=set)
    decisions: dict[int, Decision] = field(default_factory=dict)
    mined: dict[int, SynonymSet] = field(default_factory=dict)


def apply_decisions(db: sqlite3.Connection, terms: Iterable[str], earlier: Sequence[SynonymSet] = ()) -> None:
    """Bring the sets, pairs and contradictions around these terms up to date.

    A set that decisions make takes its id from the one that was there before, or from one of `earlier`.
    """
    seeds = set(map(fold, terms))
    # After an undo a seed may be in no decision, so clusters start from the decided terms near it.
    mined, nearby = _look_around(db, seeds)
    clusters = list(_clusters(db, (fold(decision.left[0]) for decision in nearby)))
    decided = {term for cluster in clusters for term in cluster.folded}
    mined |= {number: one for cluster in clusters for number, one in cluster.mined.items()}
    before = [*delete_sets(db, f"anchor {AMONG}", [listed(seeds | decided)]), *earlier]
    _mark_pairs(db, seeds - decided, Verdicts(()))
    db.executemany("INSERT OR IGNORE INTO tokens VALUES (?, ?)", token_rows(seeds & decided))

    def evidence(among: Sequence[str]) -> list[Pair]:
        return [pair for finding in findings_among(db, among) for pair in finding.evidence]

    made: list[tuple[SynonymSet, str]] = []
    hidden: list[int] = []
    db.execute(f"DELETE FROM contradictions WHERE anchor {AMONG}", [listed(seeds | decided)])
    for cluster in clusters:
        standing = weigh(db, (cluster.decisions[key] for key in sorted(cluster.decisions)))
        rows = [(min(cluster.folded), *contradiction_row(found)) for found in standing.contradictions()]
        db.executemany("INSERT INTO contradictions VALUES (?, ?, ?, ?)", rows)
        sets = [cluster.mined[number] for number in sorted(cluster.mined)]
        result = reshape(sets, standing, evidence, guarded_terms(db, cluster.folded))
        kept = {one.id for one in result}
        hidden += [number for number, one in cluster.mined.items() if one.id not in kept]
        made += [(one, min(cluster.folded)) for one in result if not one.id]
        _mark_pairs(db, cluster.folded, standing)
    db.execute(f"UPDATE sets SET hidden = number {AMONG} WHERE number {AMONG}", [listed(hidden), listed(mined)])

    def is_taken(name: str) -> bool:
        return db.execute("SELECT 1 FROM sets WHERE id = ?", (name,)).fetchone() is not None

    freed = {mined[number].id for number in hidden}
    before = [one for one in before if one.id in freed or not is_taken(one.id)] + [mined[n] for n in hidden]
    for (one, anchor), name in zip(made, assign_ids(before, [one for one, _ in made], is_taken), strict=True):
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
        frontier = {fold(term) for d in decisions for term in d.left + d.right} - cluster.folded
    return cluster


def _look_around(db: sqlite3.Connection, folded: set[str]) -> tuple[dict[int, SynonymSet], list[Decision]]:
    """The mined sets of these terms, and the decisions about the terms or about any other term of those sets."""
    where = f"+anchor IS NULL AND number IN (SELECT number FROM members WHERE folded {AMONG})"
    rows = db.execute(f"SELECT number, {SET_COLUMNS} FROM sets WHERE {where}", [listed(folded)])
    sets = {number: load_set(*row) for number, *row in rows}
    return sets, decisions_about(db, folded | {fold(term) for one in sets.values() for term in one.terms})


def _mark_pairs(db: sqlite3.Connection, folded: set[str], verdicts: Verdicts) -> None:
    rows = db.execute(
        "SELECT rank, first, second, mined, decision FROM pairs "
        f"WHERE first IN (SELECT term FROM terms WHERE folded {AMONG})",
        [listed(folded)],
    ).fetchall()
    for rank, first, second, mined, before in rows:
        decision = verdicts.on(first, second)
        if (decision and decision.id) != before:
            state = (decision.status, decision.id) if decision else (mined, None)
            db.execute("UPDATE pairs SET status = ?, decision = ? WHERE rank = ?", (*state, rank))
