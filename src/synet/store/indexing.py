"""Putting a run's results in the index."""

import json
import math
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain
from operator import itemgetter
from typing import Any

from synet.records import Pair, Rule
from synet.store.database import get_setting, put_setting
from synet.store.nearby import token_tables
from synet.store.results import Run, pack_run
from synet.store.rows import (
    evidence_row,
    is_private,
    is_scored,
    member_rows,
    parse_rule,
    rule_row,
    set_row,
    sets_by_term,
)
from synet.store.threshold import run_sets
from synet.text.words import fold

Tables = dict[str, Sequence[tuple[Any, ...]]]

_BLOCK = 128
_STATUS_ORDER = {"accepted": 0, "suggested": 1, "rejected": 2}


def make_tables(run: Run, take_evidence: Callable[[list[str]], object] = len) -> Tables:
    """The rows of each table that a run replaces. `take_evidence` gets the pairs' records as soon as they are made."""
    folded, sets, groups = cache(fold), dict(enumerate(run.sets)), _queue(run.pairs)
    take_evidence(evidence := [evidence_row(group) for _, group in groups])
    holding = sets_by_term(sets)
    words = [f"{folded(first)}\n{folded(second)}" for (first, second), _ in groups]
    rules = [*((rule, None) for rule in run.rules), *(mined for _, group in groups for mined in _mined_rules(group))]
    tables: Tables = {
        "sets": [(number, *set_row(one), 0, None) for number, one in sets.items()],
        "shelved_sets": [],
        "members": member_rows(sets),
        "pairs": [
            (rank, a, b, *_pair_row(group, words[rank - 1], not holding[a].isdisjoint(holding[b])))
            for rank, ((a, b), group) in enumerate(groups, 1)
        ],
        "blocks": [(n + 1, n + _BLOCK, "\n".join(words[n : n + _BLOCK])) for n in range(0, len(words), _BLOCK)],
        "evidence": list(enumerate(evidence, 1)),
        "rules": [(number, rule_row(rule), score) for number, (rule, score) in enumerate(rules)],
        "rule_terms": sorted({(folded(t), n) for n, (rule, _) in enumerate(rules) for t in rule.inputs + rule.outputs}),
    }
    named = [*(key for key, _ in groups), *(one.terms for one in run.sets), *(r.inputs + r.outputs for r in run.rules)]
    common = {*run.guarded, *(term for one in run.sets for term in one.guarded)}
    tables["terms"] = sorted(((folded(term), term, term in common) for term in set(chain(*named))), key=itemgetter(0))
    return tables | token_tables({term for table in ("members", "rule_terms") for term, _ in tables[table]})


def index_run(db: sqlite3.Connection, run: Run, tables: Tables) -> None:
    """Replace the index's run. The threshold and the decisions have yet to be laid over it."""
    db.execute("PRAGMA cache_size = -200000")
    for table, rows in tables.items():
        _replace_rows(db, table, rows)
    put_setting(db, "summary", run.summary)
    put_setting(db, "run_sets", len(run.sets))


def pack_indexed_run(db: sqlite3.Connection, time: str) -> bytes:
    """The run's file again, from the index."""
    rules = [parse_rule(json.loads(row)) for (row,) in db.execute("SELECT rule FROM rules WHERE score IS NULL")]
    guarded = [term for (term,) in db.execute("SELECT term FROM terms WHERE guarded")]
    evidence = (records for (records,) in db.execute("SELECT records FROM evidence"))
    return pack_run(Run(run_sets(db), [], rules, guarded, get_setting(db, "summary")), evidence, time)


def _queue(pairs: Sequence[Pair]) -> list[tuple[tuple[str, str], list[Pair]]]:
    """Each two terms with their evidence, best first, in the order of the review queue."""
    groups: dict[tuple[str, str], list[Pair]] = defaultdict(list)
    for pair in pairs:
        groups[(pair.left, pair.right) if pair.left < pair.right else (pair.right, pair.left)].append(pair)
    for group in groups.values():
        if len(group) > 1:
            group.sort(key=lambda pair: (_STATUS_ORDER[pair.status], pair.origin != "known", -pair.probability))
    in_order = sorted(groups.items(), key=lambda item: "\n".join(item[0]))
    return sorted(in_order, key=lambda item: _place_in_queue(item[1]))


def _place_in_queue(group: list[Pair]) -> tuple[bool, int, int, float]:
    """What rescues searches comes first, then what users search for. Of the rest, likely and frequent pairs lead."""
    rescued, searches = max([pair.rescued for pair in group]), max([pair.searches for pair in group])
    # Squared, or the commonest words would lead the queue however doubtful their pairs are.
    worth = group[0].probability ** 2 * math.log(3 + max([pair.frequency for pair in group]))
    return group[0].kind == "variant" and not rescued, -rescued, -searches, -worth


def _scored(group: list[Pair]) -> list[Pair]:
    """The evidence that a threshold judges."""
    return [] if group[0].origin == "known" or any(map(is_private, group)) else list(filter(is_scored, group))


def _mined_rules(group: list[Pair]) -> Iterator[tuple[Rule, float]]:
    """A rule for each direction that a threshold could accept, with the best probability for it."""
    scores: dict[Rule, float] = {}
    for pair in _scored(group) if any(pair.direction for pair in group) else ():
        if pair.direction:
            terms = (pair.left, pair.right) if pair.direction == "forward" else tuple(sorted((pair.left, pair.right)))
            rule = Rule(terms[:1] if pair.direction == "forward" else terms, terms, mined=True)
            scores[rule] = max(scores.get(rule, 0), float(pair.probability))
    yield from scores.items()


def _pair_row(group: list[Pair], words: str, shares_a_set: bool) -> tuple[Any, ...]:
    best, scored = group[0], _scored(group)
    score = max([float(pair.probability) for pair in scored], default=None)
    link = max([float(pair.probability) for pair in scored if not pair.direction], default=None)
    linked = any(pair.status == "accepted" and pair.origin != "transitive" and not pair.direction for pair in group)
    described = float(best.probability), best.origin, best.kind, best.bridge, words, any(map(is_private, group))
    status = "accepted" if shares_a_set else best.status
    return *described, score, 1 if linked and link is None else link, linked, status, status, status, None


def _replace_rows(db: sqlite3.Connection, table: str, rows: Sequence[tuple[Any, ...]]) -> None:
    """Indexes are built after the rows are in, which is several times faster than keeping them up."""
    indexes = db.execute(
        "SELECT name, sql FROM sqlite_master WHERE type = 'index' AND tbl_name = ?", (table,)
    ).fetchall()
    for name, _ in indexes:
        db.execute(f"DROP INDEX {name}")
    db.execute(f"DELETE FROM {table}")
    if rows:
        db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)
    for _, statement in indexes:
        db.execute(statement)
