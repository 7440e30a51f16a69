"""Keeping the stored sets in step with the decisions.

The mined sets are never changed: one that decisions reshape is hidden, and what they make of it is stored beside it.
Only the cluster around a decision is worked out again, so the cost does not grow with the project.
"""

import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from synet.records import SynonymSet
from synet.store.database import AMONG, listed
from synet.store.decisions import Decision
from synet.store.identity import fresh_ids
from synet.store.nearby import index_tokens
from synet.store.reshaping import reshape
from synet.store.rows import (
    contradiction_row,
    delete_sets,
    guarded_terms,
    insert_sets,
    select_decisions,
    select_sets,
    sets_by_term,
    weigh,
)
from synet.text.words import fold

_ON_SETS = "action NOT IN ('accept', 'reject', 'one-way')"
_NAMING = f"SELECT decision FROM decision_terms WHERE folded {AMONG}"


@dataclass(slots=True)
class _Cluster:
    """Decisions that may bear on each other, and the mined sets that they touch."""

    decisions: dict[int, Decision] = field(default_factory=dict)
    mined: dict[int, SynonymSet] = field(default_factory=dict)


def reach_of(db: sqlite3.Connection, decision: Decision) -> set[str]:
    """The folded terms of every set that making or undoing a decision could change."""
    cluster = _cluster_around(db, decision)
    return _folded([*cluster.decisions.values(), *cluster.mined.values()])


def apply_decisions(db: sqlite3.Connection, changed: Sequence[Decision]) -> None:
    """Bring the sets, pairs and contradictions up to date around some decisions that were just made or undone."""
    whole, clusters = _Cluster(), []
    seeds = [decision for decision in changed if not decision.undone]
    for decision in changed:
        if decision.undone:
            sets, numbers = _look_around(db, decision, whole)
            whole.mined |= sets
            seeds += select_decisions(db, f"id {AMONG}", [listed(numbers)])
    for seed in seeds:
        if seed.id not in whole.decisions:
            clusters.append(cluster := _cluster_around(db, seed))
            whole.decisions |= cluster.decisions
            whole.mined |= cluster.mined
    decisions = [*whole.decisions.values(), *changed]
    anchors = listed(decision.id for decision in decisions)
    delete_sets(db, f"anchor {AMONG}", [anchors])
    db.execute(f"DELETE FROM contradictions WHERE anchor {AMONG}", [anchors])
    index_tokens(db, _folded(decision for decision in changed if decision.status == "accepted"))

    hidden: list[int] = []
    guarded = guarded_terms(db, _folded(decisions))
    for cluster in clusters:
        anchor, verdicts = (
            min(cluster.decisions),
            weigh(db, map(cluster.decisions.__getitem__, sorted(cluster.decisions))),
        )
        for found in verdicts.contradictions():
            db.execute("INSERT INTO contradictions VALUES (?, ?, ?, ?)", (anchor, *contradiction_row(found)))
        mined = [cluster.mined[number] for number in sorted(cluster.mined)]
        result = reshape(mined, verdicts.widened.values(), guarded)
        kept = {one.id for one in result if one.made_from is None}
        hidden += [number for number, one in cluster.mined.items() if one.id not in kept]
        _insert(db, [one for one in result if one.made_from is not None], {one.id for one in mined} - kept, anchor)
    db.execute(f"UPDATE sets SET hidden = number {AMONG} WHERE number {AMONG}", [listed(hidden), listed(whole.mined)])
    _mark_pairs(db, _folded([*decisions, *whole.mined.values()]))


def decisions_within(db: sqlite3.Connection, folded: Iterable[str], least: int = 2) -> list[Decision]:
    """The decisions, not undone, that name two of these folded terms, and so may be about a pair of them."""
    where = f"undone IS NULL AND id IN ({_NAMING} GROUP BY decision HAVING count(*) >= ?)"
    return select_decisions(db, where, (listed(folded), least))


def _folded(entries: Iterable[Decision | SynonymSet]) -> set[str]:
    return set(map(fold, {term for entry in entries for term in entry.terms}))


def _insert(db: sqlite3.Connection, made: Sequence[SynonymSet], freed: set[str], anchor: int) -> None:
    """Ids follow from the run and the decisions alone, so that every clone has the same."""
    for one in sorted(made, key=lambda one: not one.id):
        for name in chain(filter(None, [one.id]), fresh_ids(one)):
            if name in freed or not db.execute("SELECT 1 FROM sets WHERE id = ?", (name,)).fetchone():
                break
        freed.discard(name)
        (last,) = db.execute("SELECT coalesce(max(number), 0) FROM sets").fetchone()
        insert_sets(db, {last + 1: replace(one, id=name)}, anchor)


def _cluster_around(db: sqlite3.Connection, seed: Decision) -> _Cluster:
    cluster, waiting = _Cluster({seed.id: seed}), [seed]
    while waiting:
        sets, numbers = _look_around(db, waiting.pop(), cluster)
        cluster.mined |= sets
        if new := numbers - cluster.decisions.keys():
            waiting += (found := select_decisions(db, f"id {AMONG}", [listed(new)]))
            cluster.decisions |= {decision.id: decision for decision in found}
    return cluster


def _look_around(db: sqlite3.Connection, decision: Decision, seen: _Cluster) -> tuple[dict[int, SynonymSet], set[int]]:
    """The mined sets that a decision touches, and the ids of the decisions that it meets, which meet it in turn.

    One on sets meets every decision on a term of its own or of their sets. Two on pairs meet only on the same pair or
    within one set, or else deciding the whole queue would tie most of the project into one cluster.
    """
    own = _folded([decision])
    where = f"+anchor IS NULL AND number IN (SELECT number FROM members WHERE folded {AMONG})"
    sets = select_sets(db, where, [listed(own)])
    query = f"SELECT id FROM decisions WHERE undone IS NULL AND id IN ({_NAMING})"
    near = db.execute(query + f" AND {_ON_SETS}" * decision.is_pair, [listed(own | _folded(sets.values()))])
    numbers = {number for (number,) in near}
    if decision.is_pair:
        sets = {number: one for number, one in sets.items() if own <= _folded([one])}
        numbers |= {other.id for other in decisions_within(db, own) if _folded([other]) == own}
        for number in sets.keys() - seen.mined.keys():
            numbers |= {other.id for other in decisions_within(db, _folded([sets[number]]))}
    return sets, numbers


def _mark_pairs(db: sqlite3.Connection, folded: set[str]) -> None:
    """Give each pair among these terms its decision's status, or `accepted` if it has none and shares a made set."""
    where = f"anchor IS NOT NULL AND number IN (SELECT number FROM members WHERE folded {AMONG})"
    holding = sets_by_term(select_sets(db, where, [listed(folded)]))
    verdicts = weigh(db, decisions_within(db, folded))
    spelled = f"IN (SELECT term FROM terms WHERE folded {AMONG})"
    query = (
        f"SELECT rank, first, second, mined, status, decision FROM pairs WHERE first {spelled} AND +second {spelled}"
    )
    for rank, first, second, mined, *before in db.execute(query, [listed(folded)] * 2).fetchall():
        decision = verdicts.on(first, second)
        together = not holding[first].isdisjoint(holding[second])
        state = [decision.status, decision.id] if decision else ["accepted" if together else mined, None]
        if state != before:
            db.execute("UPDATE pairs SET status = ?, decision = ? WHERE rank = ?", (*state, rank))
