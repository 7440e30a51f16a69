"""The threshold, as a layer between a run's own results and the decisions, so that moving it needs no rerun.

A pair that falls under it takes with it whatever only that pair held in its set. A pair that rises to it is a set of
its own, as nothing has judged its bridges. The sets that it replaces are shelved, so that going back restores them.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from synet.core.errors import SynetError
from synet.records import SynonymSet
from synet.store.database import AMONG, advance_revision, get_setting, listed, put_setting
from synet.store.identity import assign_ids
from synet.store.layer import apply_decisions
from synet.store.nearby import token_rows
from synet.store.reshaping import fall_apart
from synet.store.rows import (
    SET_COLUMNS,
    Finding,
    delete_sets,
    guarded_terms,
    insert_sets,
    load_set,
    select_findings,
)
from synet.text.words import fold

_UNDECIDED_BETWEEN = "decision IS NULL AND score >= ? AND score < ?"


@dataclass(frozen=True, slots=True)
class ThresholdChange:
    """The undecided found pairs that lie between the project's threshold and another one."""

    current: float
    threshold: float
    adds: bool
    """True if they would be accepted, false if they would go back to being suggested."""
    count: int
    pairs: tuple[Finding, ...]
    """The most useful of them."""


def check_threshold(threshold: float) -> float:
    if not 0 <= threshold <= 1:
        raise SynetError(f"A threshold is a probability, and {threshold} is not. Give one from 0 to 1.")
    return float(threshold)


def try_threshold(db: sqlite3.Connection, threshold: float, limit: int) -> ThresholdChange:
    current = get_setting(db, "threshold")
    bounds = sorted((check_threshold(threshold), current))
    (number,) = db.execute(f"SELECT count(*) FROM pairs WHERE {_UNDECIDED_BETWEEN}", bounds).fetchone()
    pairs = select_findings(db, _UNDECIDED_BETWEEN, bounds, limit)
    return ThresholdChange(current, threshold, threshold < current, number, tuple(pairs))


def spread(db: sqlite3.Connection, steps: int) -> list[int]:
    """How many of the pairs that a threshold decides lie in each of some equal steps of probability."""
    edges = [*(step / steps for step in range(steps)), 2]
    query = f"SELECT count(*) FROM pairs WHERE {_UNDECIDED_BETWEEN}"
    return [db.execute(query, bounds).fetchone()[0] for bounds in pairwise(edges)]


def lift_layers(db: sqlite3.Connection) -> list[SynonymSet]:
    """Leave the run's own sets, and return those that decisions had made, whose ids are to be kept."""
    made = delete_sets(db, "anchor IS NOT NULL")
    delete_sets(db, "number >= ?", [get_setting(db, "run_sets", 0)])
    db.execute("UPDATE sets SET hidden = 0 WHERE hidden")
    shelved = db.execute(f"SELECT number, {SET_COLUMNS} FROM shelved_sets").fetchall()
    insert_sets(db, {number: load_set(*row) for number, *row in shelved})
    db.execute("DELETE FROM shelved_sets")
    return made


def lay_layers(db: sqlite3.Connection, threshold: float, made_before: Sequence[SynonymSet]) -> None:
    """Apply a threshold to the run's own sets and pairs, and then the decisions."""
    put_setting(db, "threshold", threshold)
    moved = _move_sets(db, threshold)
    change = "UPDATE pairs SET mined = {0}, status = iif(decision IS NULL, {0}, status) WHERE "
    db.execute(change.format("run") + f"mined != run AND NOT rank {AMONG}", [listed(moved)])
    other = "iif(run = 'accepted', 'suggested', 'accepted')"
    db.execute(change.format(other) + f"+mined = run AND rank {AMONG}", [listed(moved)])
    tally = dict(db.execute("SELECT mined, count(*) FROM pairs GROUP BY mined"))
    put_setting(db, "mined", dict(tally, sets=db.execute("SELECT count(*) FROM sets").fetchone()[0]))
    apply_decisions(db, [term for (term,) in db.execute("SELECT DISTINCT folded FROM decision_terms")], made_before)
    advance_revision(db)


def _move_sets(db: sqlite3.Connection, threshold: float) -> list[int]:
    """Shelve and add sets, and return the ranks of the pairs that no longer have the run's own status."""
    crossing = "SELECT rank, first, second FROM pairs WHERE score {} ? AND +run = ? ORDER BY rank"
    falling = db.execute(crossing.format("<"), (threshold, "accepted")).fetchall()
    rising = db.execute(crossing.format(">="), (threshold, "suggested")).fetchall()
    if not (falling or rising):
        return []
    sets = {number: load_set(*row) for number, *row in db.execute(f"SELECT number, {SET_COLUMNS} FROM sets")}
    holding = _holding(sets.items())
    shaken = {number for _, a, b in falling for number in holding[a] & holding[b]}

    inside = defaultdict(list)
    accepted = db.execute(
        "SELECT rank, first, second, score, score IS NOT NULL OR origin != 'transitive' FROM pairs "
        f"WHERE first {AMONG} AND +run = 'accepted'",
        [listed({term for number in shaken for term in sets[number].terms})],
    ).fetchall()
    for _, a, b, score, direct in accepted:
        for number in holding[a] & holding[b] & shaken if direct else ():
            inside[number].append((a, b, score is None or score >= threshold))
    parts = {number: fall_apart(sets[number], inside[number]) for number in sorted(shaken)}
    gone = {number: sets[number] for number, left in parts.items() if left != [sets[number]]}

    crossed = select_findings(db, f"rank {AMONG}", [listed(rank for rank, _, _ in rising)])
    alone = {one.rank for one in crossed if all(p.direction for p in one.evidence if p.status == "accepted")}
    guarded = guarded_terms(db, (term for _, *terms in rising for term in terms))
    new = [part for number in gone for part in parts[number]] + [
        SynonymSet((a, b), new=(a, b), guarded=tuple(term for term in (a, b) if term in guarded), given=())
        for rank, a, b in rising
        if rank not in alone and holding[a].isdisjoint(holding[b])
    ]
    taken = {one.id for one in sets.values()}
    ids = assign_ids(list(gone.values()), new, taken.__contains__)
    db.execute(f"INSERT INTO shelved_sets SELECT number, {SET_COLUMNS} FROM sets WHERE number {AMONG}", [listed(gone)])
    delete_sets(db, f"number {AMONG}", [listed(gone)])
    added = {len(sets) + place: replace(one, id=ids[place]) for place, one in enumerate(new)}
    insert_sets(db, added)
    db.executemany("INSERT OR IGNORE INTO tokens VALUES (?, ?)", token_rows(fold(t) for _, *ts in rising for t in ts))

    now = _holding(added.items())
    parted = [
        rank
        for rank, a, b, *_ in accepted + falling
        if (holding[a] & holding[b]) <= gone.keys() and now[a].isdisjoint(now[b])
    ]
    return parted + [rank for rank, _, _ in rising]


def _holding(sets: Iterable[tuple[int, SynonymSet]]) -> dict[str, set[int]]:
    holding = defaultdict(set)
    for number, one in sets:
        for term in one.terms:
            holding[term].add(number)
    return holding
