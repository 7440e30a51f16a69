"""The threshold, as a layer between a run's own results and the decisions, so that moving it needs no rerun.

A pair that falls under it takes with it whatever only that pair held in its set. A pair that rises to it is a set of
its own, as nothing has judged its bridges. The sets that it replaces are shelved, so that going back restores them.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from synet.records import THRESHOLD, SynonymSet
from synet.store.database import AMONG, begin_era, get_setting, listed, put_setting
from synet.store.identity import assign_ids
from synet.store.layer import apply_decisions
from synet.store.nearby import index_tokens
from synet.store.reshaping import fall_apart
from synet.store.rows import (
    SET_COLUMNS,
    delete_sets,
    guarded_terms,
    insert_sets,
    load_set,
    select_decisions,
    select_sets,
    sets_by_term,
)
from synet.text.words import fold

_CROSSING = "rank, first, second, link, linked, score >= ?1, run"


def spread(db: sqlite3.Connection, steps: int) -> list[int]:
    """How many of the pairs that a threshold decides lie in each of some equal steps of probability."""
    edges = [*(step / steps for step in range(steps)), 2]
    query = "SELECT count(*) FROM pairs WHERE decision IS NULL AND score >= ? AND score < ?"
    return [db.execute(query, bounds).fetchone()[0] for bounds in pairwise(edges)]


def run_sets(db: sqlite3.Connection) -> list[SynonymSet]:
    """The sets as the run made them."""
    sets = select_sets(db, "number < ? AND anchor IS NULL", [get_setting(db, "run_sets", 0)]) | _shelved(db)
    return [sets[number] for number in sorted(sets)]


def lay_layers(db: sqlite3.Connection) -> None:
    """Apply to the run's own sets and pairs the threshold that stands, and then the decisions."""
    delete_sets(db, "anchor IS NOT NULL")
    delete_sets(db, "number >= ?", [get_setting(db, "run_sets", 0)])
    db.execute("UPDATE sets SET hidden = 0 WHERE hidden")
    insert_sets(db, _shelved(db))
    db.execute("DELETE FROM shelved_sets")
    db.execute("DELETE FROM contradictions")

    moves = select_decisions(db, "action = 'threshold' AND undone IS NULL")
    threshold = float(moves[-1].right[0]) if moves else THRESHOLD
    put_setting(db, "threshold", threshold)
    moved = _move_sets(db, threshold)
    db.execute("UPDATE pairs SET status = mined, decision = NULL WHERE decision IS NOT NULL OR status != mined")
    db.execute(f"UPDATE pairs SET mined = run, status = run WHERE mined != run AND NOT rank {AMONG}", [listed(moved)])
    other = "iif(run = 'accepted', 'suggested', 'accepted')"
    db.execute(
        f"UPDATE pairs SET mined = {other}, status = {other} WHERE +mined = run AND rank {AMONG}", [listed(moved)]
    )
    tally = dict(db.execute("SELECT mined, count(*) FROM pairs GROUP BY mined"))
    put_setting(db, "mined", dict(tally, sets=db.execute("SELECT count(*) FROM sets").fetchone()[0]))
    apply_decisions(db, select_decisions(db, "undone IS NULL"))
    begin_era(db)


def _shelved(db: sqlite3.Connection) -> dict[int, SynonymSet]:
    return {number: load_set(*row) for number, *row in db.execute(f"SELECT number, {SET_COLUMNS} FROM shelved_sets")}


def _select_holding(db: sqlite3.Connection, terms: Iterable[str]) -> dict[int, SynonymSet]:
    return select_sets(
        db, f"number IN (SELECT number FROM members WHERE folded {AMONG})", [listed({*map(fold, terms)})]
    )


def _move_sets(db: sqlite3.Connection, threshold: float) -> list[int]:
    """Shelve and add sets, and return the ranks of the pairs that no longer have the run's own status."""
    crossing = db.execute(
        f"SELECT {_CROSSING} FROM pairs WHERE score IS NOT NULL "
        "AND ((score >= ?1) != (run = 'accepted') OR (link >= ?1) != linked) ORDER BY rank",
        [threshold],
    ).fetchall()
    if not crossing:
        return []
    sets = _select_holding(db, (term for _, a, b, *_ in crossing for term in (a, b)))
    holding = sets_by_term(sets)
    shaken = {
        n for _, a, b, link, linked, *_ in crossing if linked and link < threshold for n in holding[a] & holding[b]
    }
    rising = [(a, b) for _, a, b, link, linked, *_ in crossing if not linked and link is not None and link >= threshold]

    members = {term for number in shaken for term in sets[number].terms}
    sets |= _select_holding(db, members)
    holding = sets_by_term(sets)
    inside = db.execute(
        f"SELECT {_CROSSING} FROM pairs WHERE first {AMONG} AND +run = 'accepted'",
        (threshold, listed(members)),
    ).fetchall()
    inside = [row for row in inside if not shaken.isdisjoint(holding[row[1]] & holding[row[2]])]
    links = defaultdict(list)
    for _, a, b, link, linked, *_ in inside:
        for number in holding[a] & holding[b] if linked and link >= threshold else ():
            links[number].append((a, b))
    parts = {number: fall_apart(sets[number], links[number]) for number in sorted(shaken)}
    gone = {number: sets.pop(number) for number, left in parts.items() if left[:1] != [sets[number]]}

    guarded = guarded_terms(db, (term for pair in rising for term in pair))
    new = [part for number in gone for part in parts[number]] + [
        SynonymSet((a, b), new=(a, b), guarded=tuple(term for term in (a, b) if term in guarded), given=())
        for a, b in rising
        if holding[a].isdisjoint(holding[b])
    ]
    names = dict(db.execute("SELECT number, id FROM sets"))
    ids = assign_ids(list(gone.values()), new, {names[n] for n in names.keys() - gone.keys()}.__contains__)
    added = {len(names) + place: replace(one, id=ids[place]) for place, one in enumerate(new)}
    db.execute(f"INSERT INTO shelved_sets SELECT number, {SET_COLUMNS} FROM sets WHERE number {AMONG}", [listed(gone)])
    delete_sets(db, f"number {AMONG}", [listed(gone)])
    insert_sets(db, added)
    index_tokens(db, {fold(term) for pair in rising for term in pair})

    now = sets_by_term(sets | added)
    return [
        rank
        for rank, a, b, _, _, passes, run in crossing + inside
        if (bool(passes) or not now[a].isdisjoint(now[b])) != (run == "accepted")
    ]
