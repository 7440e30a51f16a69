"""The pairs in the order of review, and their counts."""

import sqlite3
from collections import Counter
from typing import get_args

from synet.core.errors import SynetError
from synet.records import Kind, Origin, Status
from synet.store.database import AMONG, get_setting, listed
from synet.store.rows import Finding, select_findings
from synet.text.words import fold


def select_queue(
    db: sqlite3.Connection, filters: dict[str, str | None], search: str, after: int, limit: int | None
) -> list[Finding]:
    """The pairs after a rank whose status, origin and kind pass the filters, and whose terms hold the search text."""
    conditions = []
    for name, choices in (("status", get_args(Status)), ("origin", get_args(Origin)), ("kind", get_args(Kind))):
        value = filters[name]
        if value not in (None, *choices):
            raise SynetError(f"“{value}” is not a pair's {name}. Use {', '.join(choices)}.")
        conditions.append(f"{name} IN ({', '.join(map(repr, [value] if value else choices))})")
    where = " AND ".join(conditions)
    if search := fold(search.strip()):
        query = (
            "SELECT rank FROM blocks CROSS JOIN pairs NOT INDEXED ON rank BETWEEN first_rank AND last_rank "
            f"WHERE instr(blocks.words, :search) AND instr(pairs.words, :search) AND {where} "
            "AND +rank > :after ORDER BY first_rank, rank LIMIT :limit"
        )
    else:
        query = (
            f"SELECT rank FROM pairs INDEXED BY pairs_by_class WHERE {where} "
            "AND rank > :after ORDER BY rank LIMIT :limit"
        )
    ranks = db.execute(query, {"after": after, "search": search, "limit": -1 if limit is None else limit})
    return select_findings(db, f"rank {AMONG}", [listed(rank for (rank,) in ranks)])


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
