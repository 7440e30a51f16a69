"""Keeping PROJECT/synonyms.txt in step with the project, without losing what a person wrote in it."""

import logging
import sqlite3
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from synet.core.errors import SynetError
from synet.core.files import write_atomically
from synet.core.layout import SYNONYMS_FILE
from synet.records import Thesaurus
from synet.store.database import get_revision, get_setting, put_setting
from synet.store.opening import read, write
from synet.store.results import checksum
from synet.store.rows import load_thesaurus


@dataclass(frozen=True, slots=True)
class RuleChange:
    """How many lines synonyms.txt has gained and lost, and how many it has."""

    added: int
    removed: int
    total: int

    def __str__(self) -> str:
        return f"{self.total:,} rules: {self.added:,} added, {self.removed:,} removed"


def render(thesaurus: Thesaurus) -> bytes:
    """What synonyms.txt holds for these sets and rules."""
    from synet.engines import prepare

    return prepare(thesaurus).content


def rule_lines(content: bytes) -> list[str]:
    return [line for line in content.decode(errors="replace").split("\n") if line and not line.startswith("#")]


def is_current(db: sqlite3.Connection, folder: Path) -> bool:
    """Whether synonyms.txt is there, and was written since the latest run or decision."""
    return get_setting(db, "written") == get_revision(db) and (folder / SYNONYMS_FILE).is_file()


def kept_edits(folder: Path) -> list[Path]:
    return sorted(folder.glob("synonyms.edited-*.txt"))


def refresh_synonyms_file(folder: Path) -> RuleChange:
    """Rewrite synonyms.txt if it is missing, stale or not as it was written. Readers and decisions go on meanwhile."""
    from filelock import FileLock

    try:
        # Writers of the file take turns, or a slow one could replace a newer file with its older one.
        with FileLock(folder / f".{SYNONYMS_FILE}.lock"):
            old, new = _rewrite(folder, folder / SYNONYMS_FILE)
    except OSError as error:
        cause = error.strerror or error
        raise SynetError(f"Cannot write {folder / SYNONYMS_FILE}: {cause}. Check its permissions.") from error
    before, after = set(rule_lines(old)), set(rule_lines(new))
    return RuleChange(len(after - before), len(before - after), len(after))


def _rewrite(folder: Path, path: Path) -> tuple[bytes, bytes]:
    """Returns what the file held, and what it holds."""

    def look(db: sqlite3.Connection) -> tuple[list[str], str, Thesaurus | None]:
        ours = get_setting(db, "checksums", [])
        is_settled = get_setting(db, "problem") or (is_current(db, folder) and checksum(_content(path)) in ours)
        return ours, get_revision(db), None if is_settled else load_thesaurus(db)

    def remember(db: sqlite3.Connection, written: str | None, *contents: bytes) -> None:
        put_setting(db, "written", written)
        put_setting(db, "checksums", list(map(checksum, contents)))

    ours, revision, thesaurus = read(folder, look)
    new = _content(path) if thesaurus is None else render(thesaurus)
    if thesaurus is None:
        return new, new
    if (old := _content(path)) != new:
        if old and checksum(old) not in ours:
            _keep(folder, old)
        # Both are known as ours until the file is replaced, in case the process is killed.
        write(folder, lambda db: remember(db, None, old, new))
        with write_atomically(path, binary=True) as stream:
            stream.write(new)
    write(folder, lambda db: remember(db, revision, new))
    return old, new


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
