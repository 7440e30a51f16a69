"""The pairs in the order of review, their counts, and what another threshold would change."""

import sqlite3
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, get_args

from synet.errors import SynetError
from synet.records import Kind, Origin, Status
from synet.store.database import get_setting
from synet.store.rows import Finding, select_findings
from synet.words import fold

# Known pairs and decisions outrank a threshold, and a bare neighbour is never accepted on its probability.
# The index `scored_pairs` has the same condition.
SCORED = "decision IS NULL AND origin != 'known' AND origin != 'neighbour' AND mined != 'rejected'"


@dataclass(frozen=True, slots=True)
class ThresholdChange:
    """The undecided pairs whose probability lies between the run's threshold and another one."""

    current: float
    threshold: float
    adds: bool
    """True if they would be accepted, false if they would go back to being suggested."""
    count: int
    pairs: tuple[Finding, ...]
    """The most useful of them."""


def select_queue(
    db: sqlite3.Connection, filters: dict[str, str | None], search: str, after: int, limit: int | None
) -> list[Finding]:
    conditions: dict[str, Any] = {"rank > ?": after}
    for name, choices in (("status", Status), ("origin", Origin), ("kind", Kind)):
        if (value := filters[name]) is not None:
            if value not in get_args(choices):
                raise SynetError(f"“{value}” is not a pair's {name}. Use {', '.join(get_args(choices))}.")
            conditions[f"{name} = ?"] = value
    if search.strip():
        conditions["instr(words, ?)"] = fold(search.strip())
    return select_findings(db, " AND ".join(conditions), list(conditions.values()), -1 if limit is None else limit)


def count(db: sqlite3.Connection) -> dict[str, int]:
    """From small indexes and the run's own tally, so that the page can ask after every decision."""
    tally = Counter(get_setting(db, "mined", {}))
    moved = db.execute("SELECT mined, status, count(*) FROM pairs WHERE decision IS NOT NULL GROUP BY mined, status")
    for mined, status, number in moved:
        tally[mined] -= number
        tally[status] += number
    queries = {
        "sets": f"SELECT {tally['sets']} + count(*) - (SELECT count(*) FROM sets WHERE hidden) "
        "FROM sets WHERE anchor IS NOT NULL",
        "rules": "SELECT count(*) FROM rules",
        "decisions": "SELECT count(*) FROM decisions WHERE undone IS NULL",
        "contradictions": "SELECT count(*) FROM contradictions",
    }
    counts = {name: db.execute(query).fetchone()[0] for name, query in queries.items()}
    return counts | {status: tally[status] for status in get_args(Status)}


def try_threshold(db: sqlite3.Connection, threshold: float, limit: int) -> ThresholdChange:
    if not 0 <= threshold <= 1:
        raise SynetError(f"A threshold is a probability, and {threshold} is not. Give one from 0 to 1.")
    current = get_setting(db, "threshold")
    adds = threshold < current
    where = f"{SCORED} AND mined = ? AND probability >= ? AND probability < ?"
    values = ["suggested" if adds else "accepted", *sorted((threshold, current))]
    (number,) = db.execute(f"SELECT count(*) FROM pairs WHERE {where}", values).fetchone()
    return ThresholdChange(current, threshold, adds, number, tuple(select_findings(db, where, values, limit)))


def spread(db: sqlite3.Connection, steps: int) -> list[int]:
    """How many of the pairs that a threshold decides lie in each of some equal steps of probability."""
    query = f"SELECT count(*) FROM pairs WHERE {SCORED} AND probability >= ? AND probability < ?"
    edges = [*(step / steps for step in range(steps)), 2]
    return [db.execute(query, bounds).fetchone()[0] for bounds in pairwise(edges)]
