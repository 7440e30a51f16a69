"""The decisions as text, in `decisions/*.jsonl`.

No line ever changes: an undo is a line of its own. A file grows only in the clone that began it, and only until git
knows of it. So two branches never change one file, and merging them cannot conflict.
"""

import getpass
import json
import os
import sqlite3
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from typing import Any

from synet.core.errors import InputError, SynetError
from synet.core.files import open_text, write_atomically
from synet.core.layout import DECISIONS
from synet.store.asking import make_decision, make_threshold
from synet.store.database import get_setting, put_setting
from synet.store.decisions import Decision
from synet.store.rows import insert_decision, parse_decision

_FULL_BYTES = 1 << 18
"""Past this a new file is begun, since adding a line rewrites the file."""


def history_stamp(folder: Path) -> dict[str, list[int]]:
    """What changes when any file of decisions does."""
    try:
        with os.scandir(folder / DECISIONS) as entries:
            return {e.name: _stamp(e.stat()) for e in entries if e.name.endswith(".jsonl") and e.name[0] != "."}
    except FileNotFoundError:
        return {}


def _stamp(status: os.stat_result) -> list[int]:
    return [status.st_size, status.st_mtime_ns]


def load_history(db: sqlite3.Connection, folder: Path) -> None:
    """Replace the index's decisions with those of the files, in order of time."""
    stamp = history_stamp(folder)
    entries = [entry for name in sorted(stamp) for entry in _read_file(folder / DECISIONS / name)]
    entries.sort(key=lambda entry: entry[0])
    made: dict[str, Decision] = {}
    undone: dict[str, dict[str, Any]] = {}
    for _, entry in entries:
        if isinstance(entry, Decision):
            made.setdefault(entry.key, entry)
        else:
            for key in entry["undoes"]:
                undone.setdefault(key, {"undone": entry["time"], "undone_by": entry.get("by")})
    db.execute("DELETE FROM decisions")
    db.execute("DELETE FROM decision_terms")
    for key, decision in made.items():
        insert_decision(db, replace(decision, **undone[key]) if key in undone else decision, 0)
    put_setting(db, "latest", entries[-1][0].isoformat() if entries else None)
    put_setting(db, "history", stamp)


def _read_file(path: Path) -> Iterator[tuple[datetime, Decision | dict[str, Any]]]:
    if not path.stat().st_size:
        return
    with open_text(path) as lines:
        for number, line in enumerate(lines, 1):
            try:
                if not line.isspace():
                    fields = json.loads(line)
                    time = datetime.fromisoformat(fields["time"])
                    yield time.replace(tzinfo=time.tzinfo or UTC), _checked(fields)
            except (SynetError, ValueError, LookupError, TypeError) as error:
                cause = f"it has no {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
                problem = f"this is not a decision ({cause}). Mend the line, or restore the file from git."
                raise InputError(path, problem, number) from error


def _checked(fields: dict[str, Any]) -> Decision | dict[str, Any]:
    lists = [fields.get(name, []) for name in ("left", "right", "undoes", "overrules")] + fields.get("spared", [])
    texts = [fields.get(name, "") for name in ("by", "note", "source", "key", "batch")]
    if not all(isinstance(some, list) and all(isinstance(text, str) for text in some) for some in (*lists, texts)):
        raise TypeError("its sides and keys must be lists of text, and its other fields text")
    if fields["action"] == "undo":
        return {name: fields[name] for name in ("undoes", "time")} | fields
    decision = parse_decision(fields | {"key": fields["key"]})
    if decision.action == "threshold":
        asked = make_threshold(float(decision.left[0]), float(decision.right[0]))
    else:
        asked = make_decision(decision.action, decision.left, decision.right)
    return replace(decision, action=asked.action, left=asked.left, right=asked.right)


def undo_line(keys: Sequence[str], time: str, by: str) -> str:
    return json.dumps({"action": "undo", "undoes": keys, "by": by, "time": time}, ensure_ascii=False)


def next_time(db: sqlite3.Connection) -> str:
    """Now, or just after the latest entry, so that a slow clock cannot put a decision before one that it overrules."""
    time = datetime.now(UTC)
    if latest := get_setting(db, "latest"):
        time = max(time, datetime.fromisoformat(latest) + timedelta(milliseconds=1))
    put_setting(db, "latest", text := time.isoformat(timespec="milliseconds"))
    return text


def save_history(db: sqlite3.Connection, folder: Path) -> None:
    """Write the transaction's new lines, all or none. From then on they stand, whatever becomes of the index."""
    lines = [f"{line}\n" for (line,) in db.execute("SELECT line FROM unsaved ORDER BY rowid")]
    if not lines:
        return
    now, stamp = datetime.now(UTC), get_setting(db, "history")
    sitting = [str(folder.resolve()), f"{now:%F}", author(folder)]
    *before, name = get_setting(db, "sitting", [None])
    if before == sitting and name in stamp and stamp[name][0] < _FULL_BYTES and not _is_in_git(folder, name):
        with open_text(folder / DECISIONS / name) as stream:
            lines.insert(0, stream.read().removesuffix("\n") + "\n")
    else:
        name = f"{now:%Y-%m-%d-%H%M%S}-{os.urandom(4).hex()}.jsonl"
    with write_atomically(folder / DECISIONS / name) as stream:
        stream.writelines(lines)
    db.execute("DELETE FROM unsaved")
    put_setting(db, "sitting", [*sitting, name])
    put_setting(db, "history", stamp | {name: _stamp((folder / DECISIONS / name).stat())})


def author(folder: Path) -> str:
    """Who is deciding: `SYNET_USER`, else git's `user.name`, else the login."""
    return os.environ.get("SYNET_USER") or _usual_author(folder.resolve())


@cache
def _usual_author(folder: Path) -> str:
    try:
        return _ask_git(folder, "config", "user.name") or getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return ""


def _is_in_git(folder: Path, name: str) -> bool:
    """Where git cannot say, a new file is the safe answer."""
    in_repository = any((parent / ".git").exists() for parent in (folder / DECISIONS).resolve().parents)
    return in_repository and _ask_git(folder / DECISIONS, "ls-files", "--", name) != ""


def _ask_git(folder: Path, *arguments: str) -> str | None:
    try:
        done = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    return done.stdout.decode(errors="replace").strip()
