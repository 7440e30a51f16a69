"""Saving the results of a run."""

import math
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import Any

from synet.core.files import StrPath
from synet.core.memory import collecting_seldom
from synet.records import Pair, Rule, SynonymSet
from synet.store.database import get_setting, open_project, put_setting, reading, writing
from synet.store.identity import assign_ids
from synet.store.nearby import token_rows
from synet.store.rows import SET_COLUMNS, evidence_row, is_private, is_scored, load_set, member_rows, rule_row, set_row
from synet.store.synonyms_file import refresh_synonyms_file
from synet.store.threshold import check_threshold, lay_layers, lift_layers
from synet.text.words import fold

_REPLACED_TABLES = (
    "terms",
    "tokens",
    "sets",
    "members",
    "contradictions",
    "rules",
    "rule_terms",
    "pairs",
    "blocks",
    "evidence",
)
_BLOCK = 128
_ROOMY_CACHE = "PRAGMA cache_size = -200000"
_STATUS_ORDER = {"accepted": 0, "suggested": 1, "rejected": 2}


def last_summary(folder: StrPath) -> dict[str, Any]:
    """The summary that the last finished run saved, or an empty one."""
    with reading(Path(folder)) as db:
        return dict(get_setting(db, "summary", {}))


def save_run(
    folder: StrPath,
    sets: Iterable[SynonymSet],
    pairs: Iterable[Pair],
    *,
    rules: Iterable[Rule] = (),
    guarded: Iterable[str] = (),
    threshold: float,
    summary: dict[str, Any],
) -> None:
    """Replace a project's mined results in one transaction, keep its decisions and ids, and rewrite synonyms.txt.

    The sets and statuses may be those of any threshold: `threshold` is laid over them. `guarded` names the terms of
    suggested pairs that are common words too, for the sets that a lower threshold or a decision makes of them.
    """

    threshold, folder, sets = check_threshold(threshold), open_project(folder), list(sets)
    # The rows are made before the file is locked, so that a curator at work waits as little as possible.
    with collecting_seldom():
        tables = _make_rows(sets, pairs, list(rules), guarded)
    with collecting_seldom(), writing(folder) as db:
        db.execute(_ROOMY_CACHE)
        made = lift_layers(db)
        old = [load_set(*row) for row in db.execute(f"SELECT {SET_COLUMNS} FROM sets")]
        mined_ids = {one.id for one in old}
        ids = assign_ids(old + [one for one in made if one.id not in mined_ids], sets, lambda _: False)
        tables["sets"] = [(n, ids[n], *set_row(one), 0, None) for n, one in enumerate(sets)]
        for table in _REPLACED_TABLES:
            _replace_rows(db, table, tables.get(table, ()))
        put_setting(db, "summary", summary)
        put_setting(db, "run_sets", len(sets))
        lay_layers(db, threshold, made)
    refresh_synonyms_file(folder)


def set_threshold(folder: StrPath, threshold: float, *, refresh: bool = True) -> None:
    """Accept the last run's found pairs from another probability up, as if it had been saved with that threshold."""

    with collecting_seldom(), writing(Path(folder)) as db:
        if get_setting(db, "threshold", threshold) != check_threshold(threshold):
            db.execute(_ROOMY_CACHE)
            lay_layers(db, float(threshold), lift_layers(db))
    if refresh:
        refresh_synonyms_file(Path(folder))


def _make_rows(
    sets: list[SynonymSet], pairs: Iterable[Pair], rules: list[Rule], guarded: Iterable[str]
) -> dict[str, Sequence[tuple[Any, ...]]]:
    """The rows of each table, but for the sets, whose ids depend on those that the project has."""
    folded = cache(fold)
    groups = _queue(pairs)
    words = [f"{folded(first)}\n{folded(second)}" for (first, second), _ in groups]
    mined = [scored for _, group in groups for scored in _mined_rules(group)]
    rows = [*map(rule_row, rules), *(rule_row(*scored) for scored in mined)]
    rules = rules + [rule for rule, _ in mined]
    tables: dict[str, Sequence[tuple[Any, ...]]] = {
        "pairs": [_pair_row(rank, key, group, words[rank - 1]) for rank, (key, group) in enumerate(groups, 1)],
        "blocks": [(n + 1, n + _BLOCK, "\n".join(words[n : n + _BLOCK])) for n in range(0, len(words), _BLOCK)],
        "evidence": [(rank, evidence_row(group)) for rank, (_, group) in enumerate(groups, 1)],
        "members": member_rows(dict(enumerate(sets))),
        "rules": list(enumerate(rows)),
        "rule_terms": sorted(
            {(folded(term), n) for n, rule in enumerate(rules) for term in rule.inputs + rule.outputs}
        ),
    }
    named = [*(key for key, _ in groups), *(one.terms for one in sets), *(r.inputs + r.outputs for r in rules)]
    common = {*guarded, *(term for one in sets for term in one.guarded)}
    tables["terms"] = sorted(((folded(term), term, term in common) for term in set(chain(*named))), key=itemgetter(0))
    tables["tokens"] = token_rows(term for table in ("members", "rule_terms") for term, _ in tables[table])
    return tables


def _queue(pairs: Iterable[Pair]) -> list[tuple[tuple[str, str], list[Pair]]]:
    """Each two terms with their evidence, best first, in the order of the review queue."""
    groups: dict[tuple[str, str], list[Pair]] = defaultdict(list)
    for pair in pairs:
        groups[(pair.left, pair.right) if pair.left < pair.right else (pair.right, pair.left)].append(pair)
    for group in groups.values():
        if len(group) > 1:
            group.sort(key=lambda pair: (_STATUS_ORDER[pair.status], pair.origin != "known", -pair.probability))
    in_order = sorted(groups.items(), key=lambda item: "\n".join(item[0]))
    return sorted(in_order, key=lambda item: _place_in_queue(item[1]))


def _mined_rules(group: list[Pair]) -> list[tuple[Rule, float]]:
    """A rule for each direction that a threshold could accept, with the best probability for it."""
    scores: dict[Rule, float] = {}
    for pair in group if not any(map(is_private, group)) else ():
        if pair.direction and is_scored(pair):
            terms = (pair.left, pair.right) if pair.direction == "forward" else tuple(sorted((pair.left, pair.right)))
            rule = Rule(terms[:1] if pair.direction == "forward" else terms, terms, mined=True)
            scores[rule] = max(scores.get(rule, 0), float(pair.probability))
    return list(scores.items())


def _pair_row(rank: int, key: tuple[str, str], group: list[Pair], words: str) -> tuple[Any, ...]:
    best = group[0]
    scores = [float(pair.probability) for pair in group if pair.status == best.status and is_scored(pair)]
    score = max(scores) if scores and best.origin != "known" and not any(map(is_private, group)) else None
    return (
        rank,
        *key,
        float(best.probability),
        best.origin,
        best.kind,
        best.bridge,
        words,
        score,
        *[best.status] * 3,
        None,
    )


def _place_in_queue(group: list[Pair]) -> tuple[bool, int, int, float]:
    """What rescues searches comes first, then what users search for. Of the rest, likely and frequent pairs lead."""
    searches = max([pair.searches for pair in group])
    rescued, uses = max([pair.rescued for pair in group]), max([pair.frequency for pair in group])
    # Squared, or the commonest words would lead the queue however doubtful their pairs are.
    worth = group[0].probability ** 2 * math.log(3 + uses)
    return group[0].kind == "variant" and not rescued, -rescued, -searches, -worth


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
