"""From format 1, in which one SQLite file was the whole project.

A decision then did more than it said: an accepted pair could join two sets, a rejected one took other pairs with it,
and a decision on a pair outranked a later one on a set. Whatever the stored sets show of that is written out as further
decisions, which are undone with the one that caused them. Nothing here depends on the time or the machine, so two
clones that upgrade the same project write the same files.
"""

import json
import logging
import shutil
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from itertools import combinations
from pathlib import Path

from filelock import FileLock

from synet.core.errors import InputError, SynetError
from synet.core.files import write_atomically
from synet.core.layout import DECISIONS, DERIVED, FORMAT_1_FILE, SYNONYMS_FILE, has_format_1
from synet.formats import read_synonyms
from synet.records import THRESHOLD, Pair, Rule, SynonymSet
from synet.store.asking import make_decision, make_threshold
from synet.store.cliques import cover
from synet.store.database import connect, get_setting, pragma
from synet.store.decisions import UPGRADE, Decision, Verdicts
from synet.store.history import undo_line
from synet.store.reshaping import reshape
from synet.store.results import Run, checksum, pack_run, write_run
from synet.store.rows import decision_line, parse_pair, parse_rule, select_sets, sets_by_term, weigh
from synet.store.synonyms_file import claim
from synet.store.threshold import run_sets

_LONG_AGO = datetime(1970, 1, 1, tzinfo=UTC)
_LONG_LINE = 50
"""Past this many terms, a known line was stored as the pairs of its first term alone."""


def upgrade(folder: Path, mark: Callable[[Path], None]) -> None:
    """Write the present format's files, `mark` the folder, and only then move the old file away."""
    with FileLock(folder / ".upgrade.lock"):
        if not has_format_1(folder):
            return
        backup = folder / DERIVED / "format-1"
        with connect(folder / FORMAT_1_FILE) as db:
            if (found := pragma(db, "user_version")) > 1:
                raise InputError(folder, f"its {FORMAT_1_FILE} has format {found}, which is unknown. Upgrade synet.")
            backup.mkdir(parents=True, exist_ok=True)
            if found and get_setting(db, "summary") is not None:
                _convert(db, folder, backup)
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        mark(folder)
        (folder / FORMAT_1_FILE).replace(backup / FORMAT_1_FILE)
    logging.getLogger("synet").warning(
        "Upgraded %s, which earlier releases can no longer open. Its old %s and %s are kept in %s.",
        *(folder, FORMAT_1_FILE, SYNONYMS_FILE, backup),
    )


def _convert(db: sqlite3.Connection, folder: Path, backup: Path) -> None:
    evidence = [records for (records,) in db.execute("SELECT records FROM evidence ORDER BY rank")]
    known = [parse_pair(row) for records in evidence if '"known"' in records for row in json.loads(records)]
    sets = _with_given(run_sets(db), [pair for pair in known if pair.origin == "known"])
    rules = [parse_rule(json.loads(row)[:5]) for (row,) in db.execute("SELECT rule FROM rules ORDER BY number")]
    guarded = [term for (term,) in db.execute("SELECT term FROM terms WHERE guarded")]
    write_run(folder, pack_run(Run(sets, [], rules, guarded, get_setting(db, "summary")), evidence, ""), _LONG_AGO)

    decisions = _read_decisions(db)
    if content := "".join(f"{line}\n" for line in _history_lines(db, decisions)).encode():
        with write_atomically(folder / DECISIONS / f"0000-format-1-{checksum(content)}.jsonl", binary=True) as stream:
            stream.write(content)

    if (written := folder / SYNONYMS_FILE).is_file():
        shutil.copyfile(written, backup / SYNONYMS_FILE)
        held = [*(one.terms for one in select_sets(db).values()), *(decision.terms for decision in decisions)]
        if not _has_foreign_lines(written, held + [rule.inputs + rule.outputs for rule in rules]):
            claim(folder, written.read_bytes())


def _with_given(sets: list[SynonymSet], known: list[Pair]) -> list[SynonymSet]:
    """Format 1 did not say which of a set's pairs were the user's, but it kept the known pairs."""
    lines = defaultdict(list)
    for pair in known:
        lines[pair.left, pair.reason].append(pair.right)
    groups = [(pair.left, pair.right) for pair in known]
    groups += [(first, *rest) for (first, _), rest in lines.items() if len(rest) >= _LONG_LINE]  # type: ignore[misc]
    holding, given = sets_by_term(dict(enumerate(sets))), defaultdict(list)
    for group in groups:
        for number in set.intersection(*sorted((holding[term] for term in group), key=len)):
            given[number].append(group)
    return [
        replace(one, given=tuple(cover(given[n] or [set(one.terms) - set(one.new)], one.terms)))
        for n, one in enumerate(sets)
    ]


def _read_decisions(db: sqlite3.Connection) -> list[Decision]:
    decisions, latest = [], ""
    query = "SELECT undone, id, time, action, sides, source, note FROM decisions ORDER BY id"
    for undone, *row in db.execute(query):
        number, time, action, sides, source, note = row
        # The order of time has to be the order in which they were made.
        latest, key = max(latest, time), checksum(json.dumps(row).encode())
        left, right = json.loads(sides)
        asked = make_decision(action, left, right, source, note)
        decisions.append(replace(asked, id=number, time=latest, key=key, undone=undone))
    return decisions


def _history_lines(db: sqlite3.Connection, decisions: list[Decision]) -> Iterator[str]:
    standing = [decision for decision in decisions if not decision.undone]
    history, time = list(standing), decisions[-1].time if decisions else _LONG_AGO.isoformat()

    def add(further: Iterable[Decision]) -> None:
        for decision in list(further):
            key, number = checksum(f"{decision.batch} {decision}".encode()), len(decisions) + len(history) + 1
            history.append(replace(decision, source=UPGRADE, time=time, key=key, id=number))

    add(_outranking(standing))
    add(_side_effects(db, standing, history))
    if (threshold := get_setting(db, "threshold")) != THRESHOLD:
        add([make_threshold(THRESHOLD, threshold)])
    verdicts = Verdicts(history)
    for decision in decisions + history[len(standing) :]:
        overrules = tuple(other.key for other in verdicts.opposing(decision) if other.id < decision.id)
        yield decision_line(replace(decision, overrules=overrules))
    yield from (undo_line([decision.key], decision.undone, "") for decision in decisions if decision.undone)


def _outranking(standing: Sequence[Decision]) -> Iterator[Decision]:
    """The decisions on pairs that held against a later one on a set, to be made again."""
    verdicts = Verdicts(standing)
    for _, _, first in Verdicts(decision for decision in standing if decision.is_pair).decided():
        if (holder := verdicts.on(*first.terms)) and holder.verdict != first.verdict:
            yield Decision(first.action, first.left, first.right, batch=first.key)


def _side_effects(db: sqlite3.Connection, standing: list[Decision], history: list[Decision]) -> Iterator[Decision]:
    """The decisions that turn the sets which `history` gives today into those that were stored."""
    mined, stored = select_sets(db, "anchor IS NULL"), select_sets(db, "NOT hidden")
    today = dict(enumerate(reshape(list(mined.values()), weigh(db, history).widened.values(), ())))
    in_mined, in_stored, in_today = map(sets_by_term, (mined, stored, today))
    naming = defaultdict(list)
    for decision in standing:
        for term in decision.terms:
            naming[term].append(decision)

    def caused(effect: Decision) -> Decision:
        near = {*effect.terms, *(t for term in effect.terms for n in in_mined[term] for t in mined[n].terms)}
        suspects = [decision for term in near for decision in naming[term]] or standing
        own = set(effect.terms)
        cause = max(suspects, key=lambda d: (d.joins == effect.joins, not own.isdisjoint(d.terms), d.id))
        return replace(effect, batch=cause.key)

    pairs = (pair for one in today.values() if one.made_from is not None for pair in combinations(one.terms, 2))
    for a, b in dict.fromkeys(pairs):
        if in_stored[a].isdisjoint(in_stored[b]):
            yield caused(Decision("split", (a,), (b,)))
    for one in stored.values():
        if len(one.terms) > 1 and not set.intersection(*sorted((in_today[term] for term in one.terms), key=len)):
            yield caused(Decision("new-set", one.terms))


def _has_foreign_lines(path: Path, groups: list[tuple[str, ...]]) -> bool:
    """Whether synonyms.txt has a comment, or puts terms together, as the project could not have."""
    holding = sets_by_term(dict(enumerate(map(SynonymSet, groups))))
    try:
        written = read_synonyms(path, format="solr")
    except SynetError:
        return True
    entries: list[SynonymSet | Rule] = [*written.sets, *written.rules]
    lines = (entry.inputs + entry.outputs if isinstance(entry, Rule) else entry.terms for entry in entries)
    return b"\n#" in path.read_bytes() or not all(set.intersection(*(holding[t] for t in line)) for line in lines)
