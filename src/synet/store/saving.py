"""Saving the results of a run, and going back to the run before."""

import sqlite3
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from synet.core.errors import InputError, SynetError
from synet.core.files import StrPath
from synet.core.layout import MINED
from synet.core.memory import collecting_seldom
from synet.records import Pair, Rule, SynonymSet, Thesaurus
from synet.store import journal
from synet.store.asking import make_threshold
from synet.store.database import get_revision, get_setting, put_setting
from synet.store.history import author
from synet.store.identity import assign_ids
from synet.store.indexing import index_run, make_tables
from synet.store.opening import open_project, read, write
from synet.store.results import Run, pack_run, read_run, run_files, run_stamp, write_run
from synet.store.rows import load_thesaurus, select_sets
from synet.store.synonyms_file import plan, refresh_synonyms_file, rule_lines
from synet.store.threshold import lay_layers, run_sets

if TYPE_CHECKING:
    from synet.engines import Export


@dataclass(frozen=True, slots=True)
class RuleChange:
    """How many lines synonyms.txt has gained and lost, and how many it has."""

    added: int
    removed: int
    total: int

    def __str__(self) -> str:
        return f"{self.total:,} rules: {self.added:,} added, {self.removed:,} removed"


def last_summary(folder: StrPath) -> dict[str, Any]:
    """The summary that the last finished run saved, or an empty one."""
    return dict(read(Path(folder), lambda db: get_setting(db, "summary")))


def held_back(folder: StrPath) -> tuple[int, int]:
    """How many mined pairs synonyms.txt has in one direction only, and how many not at all."""

    def look(db: sqlite3.Connection) -> list[int] | Thesaurus:
        revision, *counts = get_setting(db, "held_back") or [None]
        return counts if revision == get_revision(db) else load_thesaurus(db)

    found = read(Path(folder), look)
    return plan(found).held_back() if isinstance(found, Thesaurus) else (found[0], found[1])


@collecting_seldom()
def save_run(
    folder: StrPath,
    sets: Iterable[SynonymSet],
    pairs: Iterable[Pair],
    *,
    rules: Iterable[Rule] = (),
    guarded: Iterable[str] = (),
    threshold: float | None = None,
    summary: dict[str, Any],
) -> RuleChange:
    """Replace a project's mined results at one stroke, keep its decisions and ids, and rewrite synonyms.txt.

    The sets and statuses may be those of any threshold: the project's own, or else `threshold`, is laid over them.
    `guarded` names the terms of suggested pairs that are common words too, for the sets that a lower threshold or a
    decision makes of them.
    """
    folder, sets = open_project(folder), list(sets)

    def present_sets(db: sqlite3.Connection) -> list[SynonymSet]:
        made = select_sets(db, "anchor IS NOT NULL").values()
        return list({one.id: one for one in (*made, *run_sets(db))}.values())

    ids = assign_ids(read(folder, present_sets), sets, lambda _: False)
    sets = [replace(one, id=name) for one, name in zip(sets, ids, strict=True)]
    return _install(folder, Run(sets, list(pairs), list(rules), sorted(guarded), summary), threshold, "run")


@collecting_seldom()
def restore_run(folder: Path) -> RuleChange:
    """Save the run before the last one again, with the threshold from before the last run if that moved it."""
    files = run_files(folder)
    if len(files) < 2:
        raise InputError(folder, "there is no earlier run to go back to.")
    return _install(folder, read_run(files[-2]), read_run(files[-1]).earlier_threshold, "restore")


def set_threshold(folder: StrPath, threshold: float) -> RuleChange:
    """Accept the last run's found pairs from another probability up, as if it had been saved with that threshold."""
    _settle_file(Path(folder))
    write(Path(folder), lambda db: _move_threshold(db, Path(folder), threshold, "run"))
    return _refresh_and_count(Path(folder))


def _install(folder: Path, run: Run, threshold: float | None, source: str) -> RuleChange:
    _settle_file(folder)
    before = read(folder, lambda db: get_setting(db, "threshold"))
    moves = threshold is not None and make_threshold(before, threshold).right != (str(before),)
    run = replace(run, earlier_threshold=before if moves else None)
    # All this is made before the index is locked, so that a curator at work waits as little as possible.
    with ThreadPoolExecutor(1) as thread:
        packing, time = [], datetime.now(UTC).isoformat()
        tables = make_tables(run, lambda evidence: packing.append(thread.submit(pack_run, run, evidence, time)))
        content = packing[0].result()

    def replace_run(db: sqlite3.Connection) -> None:
        previous = None if get_setting(db, "problem") else folder / MINED / get_setting(db, "run")[0]
        index_run(db, run, tables)
        if threshold is None or not _move_threshold(db, folder, threshold, source):
            lay_layers(db)
        write_run(folder, content)
        for path in run_files(folder)[:-1]:
            if path != previous:
                path.unlink()
        put_setting(db, "run", run_stamp(folder))
        put_setting(db, "problem", None)

    write(folder, replace_run)
    tables.clear()
    return _refresh_and_count(folder)


def _move_threshold(db: sqlite3.Connection, folder: Path, threshold: float, source: str) -> bool:
    move = make_threshold(get_setting(db, "threshold"), threshold, source)
    return move.left != move.right and bool(journal.record(db, [move], author(folder)))


def _settle_file(folder: Path) -> None:
    """A run's rules are counted against the file, which must have every decision first. A failure shows later."""
    with suppress(SynetError):
        refresh_synonyms_file(folder)


def _refresh_and_count(folder: Path) -> RuleChange:
    def count_held_back(export: "Export", revision: str) -> None:
        counts.extend([revision, *export.held_back()])

    def remember(db: sqlite3.Connection) -> None:
        put_setting(db, "summary", get_setting(db, "summary") | {"rules": asdict(change)})
        if counts:
            put_setting(db, "held_back", counts)

    counts: list[str | int] = []
    before, after = (set(rule_lines(content)) for content in refresh_synonyms_file(folder, count_held_back))
    change = RuleChange(len(after - before), len(before - after), len(after))
    write(folder, remember)
    return change
