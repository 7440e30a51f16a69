"""Keeping PROJECT/synonyms.txt in step with the project, without losing what a person wrote in it.

Planning every rule of a large project takes seconds. So a decision there leaves a patch, the lines that it removes and
adds, and the file is patched if it is as it was written and no step since has gone without one.
"""

import json
import logging
import sqlite3
from bisect import bisect_left
from collections.abc import Callable, Iterable
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from synet.core.errors import SynetError
from synet.core.files import write_atomically
from synet.core.layout import DERIVED, SYNONYMS_FILE
from synet.records import Thesaurus
from synet.store.database import get_revision, get_setting, listed, put_setting
from synet.store.opening import read, write
from synet.store.results import checksum
from synet.store.rows import load_thesaurus

if TYPE_CHECKING:
    from synet.engines import Export

    Planned = Callable[[Export, str], None]

PATCHED_FROM = 1_000
"""Lines in the file."""
_MOST_PATCHES = 200
_WRITTEN = Path(DERIVED, "synonyms.checksums")


def plan(thesaurus: Thesaurus, english: bool | None = None) -> "Export":
    """The export that synonyms.txt is. A part of a project cannot tell by itself whether the whole is `english`."""
    from synet.engines import prepare

    return prepare(thesaurus, english=english)


def rule_lines(content: bytes) -> list[str]:
    return [line for line in content.decode(errors="replace").split("\n") if line and not line.startswith("#")]


def is_current(db: sqlite3.Connection, folder: Path) -> bool:
    """Whether synonyms.txt is there, and was written since the latest run or decision."""
    return get_setting(db, "written") == get_revision(db) and (folder / SYNONYMS_FILE).is_file()


def takes_a_patch(db: sqlite3.Connection) -> bool:
    """Whether a patch for the next decision would spare the planning of every rule."""
    is_large = get_setting(db, "english") is not None
    return is_large and (patches := _patches(db)) is not None and len(patches) < _MOST_PATCHES


def add_patch(db: sqlite3.Connection, before: str, removed: Iterable[str], added: Iterable[str]) -> None:
    if before != (after := get_revision(db)):
        db.execute("INSERT INTO patches VALUES (?, ?, ?, ?)", (before, after, listed(removed), listed(added)))


def kept_edits(folder: Path) -> list[Path]:
    return sorted(folder.glob("synonyms.edited-*.txt"))


def refresh_synonyms_file(folder: Path, planned: "Planned | None" = None) -> tuple[bytes, bytes]:
    """Rewrite synonyms.txt if it is missing, stale or not as it was written. Returns its old and new content.

    If every rule had to be planned, `planned` gets that export and its revision.
    """
    from filelock import FileLock

    try:
        # Writers of the file take turns, or a slow one could replace a newer file with its older one.
        with FileLock(folder / f".{SYNONYMS_FILE}.lock"):
            return _rewrite(folder, folder / SYNONYMS_FILE, planned)
    except OSError as error:
        cause = error.strerror or error
        raise SynetError(f"Cannot write {folder / SYNONYMS_FILE}: {cause}. Check its permissions.") from error


def _rewrite(folder: Path, path: Path, planned: "Planned | None") -> tuple[bytes, bytes]:
    """Readers and decisions go on meanwhile."""
    ours = _content(folder / _WRITTEN).decode(errors="replace").split()

    def look(db: sqlite3.Connection) -> tuple[str, bool | None, bytes | Thesaurus | None]:
        patched = _patched(db, old) if ours == [checksum(old := _content(path))] else None
        source = None if get_setting(db, "problem") else patched or load_thesaurus(db)
        return get_revision(db), get_setting(db, "english"), source

    def remember(db: sqlite3.Connection) -> None:
        put_setting(db, "written", revision)
        put_setting(db, "english", english)
        if revision == get_revision(db):
            db.execute("DELETE FROM patches")

    revision, english, new = read(folder, look)
    if new is None:
        return b"", b""
    if isinstance(new, Thesaurus):
        new = (export := plan(new)).content
        english = export.english if new.count(b"\n") >= PATCHED_FROM else None
        if planned:
            planned(export, revision)
    if (old := _content(path)) != new:
        if old and checksum(old) not in ours:
            _keep(folder, old)
        # Until the index knows of the new file, either may be there if the process is killed, and neither is patched.
        claim(folder, old, new)
        with write_atomically(path, binary=True) as stream:
            stream.write(new)
    if read(folder, lambda db: get_setting(db, "written")) != revision:
        write(folder, remember)
    if old != new or ours != [checksum(new)]:
        claim(folder, new)
    return old, new


def claim(folder: Path, *contents: bytes) -> None:
    """Record that synet wrote synonyms.txt if it holds one of these. The record outlasts the index."""
    with write_atomically(folder / _WRITTEN) as stream:
        stream.writelines(f"{checksum(content)}\n" for content in contents)


def _patches(db: sqlite3.Connection) -> list[list[str]] | None:
    """Those that lead from the file to the present revision, if they do."""
    at, revision, patches = get_setting(db, "written"), get_revision(db), []
    while at != revision:
        if not (row := db.execute("SELECT after, removed, added FROM patches WHERE before = ?", [at]).fetchone()):
            return None
        at, *patch = row
        patches.append(patch)
    return patches


def _patched(db: sqlite3.Connection, content: bytes) -> bytes | None:
    """The file at the present revision, or None if the patches do not lead there or do not fit."""
    if not (patches := _patches(db)):
        return None if patches is None else content
    heading, *lines = content.decode().removesuffix("\n").split("\n")
    for removed, added in patches:
        for line in json.loads(removed):
            if lines[(place := bisect_left(lines, _order(line), key=_order)) : place + 1] != [line]:
                return None
            del lines[place]
        for line in json.loads(added):
            if lines[(place := bisect_left(lines, _order(line), key=_order)) : place + 1] == [line]:
                return None
            lines.insert(place, line)
    return "\n".join([heading, *lines, ""]).encode()


def _order(line: str) -> tuple[str, str]:
    return line.lower(), line


def _content(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def _keep(folder: Path, edited: bytes) -> None:
    kept = folder / f"synonyms.edited-{date.today()}-{checksum(edited)[:6]}.txt"
    with write_atomically(kept, binary=True) as stream:
        stream.write(edited)
    logging.getLogger("synet").warning(
        "%s was changed outside synet, and has been written again. The edited file is kept as %s. "
        "To make an edit last, use `synet decide`, or put the rule in a file that you give as --known.",
        folder / SYNONYMS_FILE,
        kept.name,
    )
