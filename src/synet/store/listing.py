"""Pages of a project's pairs, sets and history, and their counts."""

import sqlite3
from collections import Counter
from dataclasses import asdict, dataclass, replace
from typing import get_args

from synet.core.errors import SynetError
from synet.core.tabular import Row, Table
from synet.records import Kind, Origin, Status, SynonymSet
from synet.store.database import AMONG, get_setting, listed
from synet.store.decisions import BY_CURATORS, UPGRADE, Decision
from synet.store.rows import SET_COLUMNS, Finding, load_set, select_decisions, select_findings
from synet.text.words import fold

_BOUNDS = ("lowest", ">="), ("highest", "<=")
_HOLDING = "NOT hidden AND (?1 = '' OR id = ?1 OR number IN (SELECT number FROM members WHERE instr(folded, ?1)))"


@dataclass(frozen=True, slots=True)
class Filter:
    """Which pairs to take."""

    status: Status | None = None
    origin: Origin | None = None
    kind: Kind | None = None
    search: str = ""
    """Text that one of the terms has, in any case."""
    lowest: float | None = None
    """The least probability."""
    highest: float | None = None


def select_ranks(db: sqlite3.Connection, which: Filter, after: int = 0, limit: int | None = None) -> list[int]:
    """The places in the queue of the pairs that pass a filter."""
    conditions = [f"probability {sign} :{name}" for name, sign in _BOUNDS if getattr(which, name) is not None]
    for name, choices in (("status", get_args(Status)), ("origin", get_args(Origin)), ("kind", get_args(Kind))):
        value = getattr(which, name)
        if value not in (None, *choices):
            raise SynetError(f"“{value}” is not a pair's {name}. Use {', '.join(choices)}.")
        conditions.append(f"{name} IN ({', '.join(map(repr, [value] if value else choices))})")
    where = " AND ".join(conditions)
    if search := fold(which.search.strip()):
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
    values = asdict(which) | {"after": after, "search": search, "limit": _limit(limit)}
    return [rank for (rank,) in db.execute(query, values)]


def findings_at(db: sqlite3.Connection, ranks: list[int]) -> Table[Finding]:
    return Table(select_findings(db, f"rank {AMONG}", [listed(ranks)]), Finding.row)


def undecided_pairs(db: sqlite3.Connection, which: Filter, action: str) -> list[tuple[str, str]]:
    """The terms of the pairs that pass a filter and have no decision. None that looks private is for accepting."""
    if action not in ("accept", "reject"):
        raise SynetError(f"“{action}” cannot be decided in bulk. Use accept or reject.")
    query = f"SELECT first, second FROM pairs WHERE rank {AMONG} AND decision IS NULL AND private <= ? ORDER BY rank"
    return db.execute(query, (listed(select_ranks(db, which)), action == "reject")).fetchall()


def select_page_of_sets(db: sqlite3.Connection, search: str, start: int, limit: int | None) -> Table[SynonymSet]:
    """The sets that have this id, or this text in a term, in the order of their first terms."""
    query = f"SELECT {SET_COLUMNS} FROM sets WHERE {_HOLDING} ORDER BY terms COLLATE NOCASE, id LIMIT ?2 OFFSET ?3"
    return Table((load_set(*row) for row in db.execute(query, (fold(search.strip()), _limit(limit), start))), _set_row)


def count_sets(db: sqlite3.Connection, search: str) -> int:
    return int(db.execute(f"SELECT count(*) FROM sets WHERE {_HOLDING}", [fold(search.strip())]).fetchone()[0])


def _set_row(one: SynonymSet) -> Row:
    return {"id": one.id, "terms": list(one.terms), "concept": one.concept}


def select_history(
    db: sqlite3.Connection, search: str, before: int | None, limit: int | None, grouped: bool
) -> Table[Decision]:
    """Newest first. Grouped, a batch is its first decision that has the search text, and is undone once all are."""
    query = (
        f"SELECT min(id) AS first FROM decisions WHERE source != '{UPGRADE}' AND instr(words, :search) "
        "GROUP BY iif(:grouped AND batch != '', batch, id) HAVING :before IS NULL OR first < :before "
        "ORDER BY first DESC LIMIT :limit"
    )
    values = {"search": fold(search.strip()), "grouped": grouped, "before": before, "limit": _limit(limit)}
    found = select_decisions(db, f"id {AMONG}", [listed(number for (number,) in db.execute(query, values))])[::-1]

    def whole(first: Decision) -> Decision:
        tally = (
            f"SELECT count(*), count(undone) FROM decisions WHERE batch != '' AND batch = ? AND +source != '{UPGRADE}'"
        )
        size, undone = db.execute(tally, [first.batch]).fetchone()
        return replace(first, size=size, undone=first.undone if undone == size else None)

    return Table((whole(decision) if grouped and decision.batch else decision for decision in found), Decision.row)


def count(db: sqlite3.Connection) -> dict[str, int]:
    """From small indexes and the run's own tally, so that the page can ask after every decision."""
    tally = Counter(get_setting(db, "mined", {}))
    query = "SELECT mined, status, count(*) FROM pairs WHERE decision IS NOT NULL OR status != mined GROUP BY 1, 2"
    for mined, status, number in db.execute(query):
        tally[mined] -= number
        tally[status] += number
    queries = {
        "sets": f"SELECT {tally['sets']} + count(*) - (SELECT count(*) FROM sets WHERE hidden) "
        "FROM sets WHERE anchor IS NOT NULL",
        "rules": "SELECT count(*) FROM rules WHERE score IS NULL",
        "decisions": f"SELECT count(*) FROM decisions WHERE {BY_CURATORS}",
        "contradictions": "SELECT count(*) FROM contradictions",
    }
    counts = {name: db.execute(query).fetchone()[0] for name, query in queries.items()}
    return counts | {status: tally[status] for status in get_args(Status)}


def _limit(limit: int | None) -> int:
    return -1 if limit is None else limit
