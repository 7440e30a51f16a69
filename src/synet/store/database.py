"""Creating and opening a project's SQLite file."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from synet.core.errors import InputError, SynetError
from synet.core.files import StrPath, check_output
from synet.core.layout import is_project

FILE_NAME = "project.sqlite"
FORMAT = 1
_APPLICATION_ID = int.from_bytes(b"SYNT")
_WAIT_SECONDS = 120

AMONG = "IN (SELECT value FROM json_each(?))"
"""SQL for membership of a list of any length, which is passed as `listed(values)`."""

# `item` turns NumPy's numbers into Python's.
to_json = json.JSONEncoder(
    ensure_ascii=False, separators=(",", ":"), check_circular=False, default=lambda number: number.item()
).encode


def listed(values: Iterable[str | int]) -> str:
    """The parameter that goes with `AMONG`."""
    return to_json(list(values))


def open_project(folder: StrPath) -> Path:
    """Claim `folder` for a run: create the project, or check that this release can write to the one that is there."""
    folder = Path(folder)
    if folder.exists() and not folder.is_dir():
        raise InputError(folder, "this is a file, and a project is a folder. Choose another output.")
    check_output(folder, is_project)
    folder.mkdir(parents=True, exist_ok=True)
    with _connect(folder) as db:
        _check_format(db, folder)
    return folder


@contextmanager
def reading(folder: Path) -> Iterator[sqlite3.Connection]:
    """A view of the project at one moment, which neither waits for writers nor holds them up."""
    with _transaction(folder, "BEGIN") as db:
        yield db


@contextmanager
def writing(folder: Path) -> Iterator[sqlite3.Connection]:
    """A change that is on the disk, whole, when the block ends, or else has left no trace. Writers take turns."""
    with _transaction(folder, "BEGIN IMMEDIATE") as db:
        yield db


def get_setting(db: sqlite3.Connection, name: str, default: Any = None) -> Any:
    row = db.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
    return default if row is None else json.loads(row[0])


def put_setting(db: sqlite3.Connection, name: str, value: Any) -> None:
    db.execute("REPLACE INTO settings VALUES (?, ?)", (name, json.dumps(value)))


def advance_revision(db: sqlite3.Connection) -> None:
    """Record that the sets or rules may have changed."""
    put_setting(db, "revision", get_setting(db, "revision", 0) + 1)


@contextmanager
def _transaction(folder: Path, begin: str) -> Iterator[sqlite3.Connection]:
    if not (folder / FILE_NAME).is_file():
        raise InputError(folder, f"this is not a project: it has no {FILE_NAME}. Make one with `synet mine -o`.")
    with _connect(folder) as db:
        _check_format(db, folder)
        db.execute(begin)
        yield db
        db.execute("COMMIT")


@contextmanager
def _connect(folder: Path) -> Iterator[sqlite3.Connection]:
    path = folder / FILE_NAME
    # Without the right to write beside it, SQLite can read a write-ahead file only if told that it will not change.
    frozen = not os.access(folder, os.W_OK) and not Path(f"{path}-wal").exists()
    address = path.resolve().as_uri() + ("?immutable=1" if frozen else "")
    try:
        with closing(sqlite3.connect(address, uri=True, timeout=_WAIT_SECONDS, isolation_level=None)) as db:
            db.execute("PRAGMA synchronous = FULL")
            db.execute("PRAGMA mmap_size = 1000000000")
            yield db
    except UnicodeEncodeError as error:
        raise SynetError(f"{error.object[:60]!a} is not valid Unicode. Give the term in UTF-8.") from error
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise InputError(path, f"the file is damaged ({error}). Restore it from a backup.") from error
        if code == sqlite3.SQLITE_BUSY:
            raise InputError(path, "another process is writing to it. Try again when that has finished.") from error
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
            raise InputError(path, f"{error}. Check the folder's permissions and the free space.") from error
        raise


def _check_format(db: sqlite3.Connection, folder: Path) -> None:
    if _pragma(db, "page_count") == 0:
        _create_tables(db)
    if _pragma(db, "application_id") != _APPLICATION_ID:
        raise InputError(folder / FILE_NAME, "synet did not write this file. Choose another folder.")
    if (found := _pragma(db, "user_version")) > FORMAT:
        raise InputError(
            folder, f"this project has format {found}, and this release of synet reads up to {FORMAT}. Upgrade synet."
        )
    if os.access(folder, os.W_OK) and _pragma(db, "journal_mode") != "wal":
        db.execute("PRAGMA journal_mode = WAL")


def _create_tables(db: sqlite3.Connection) -> None:
    db.execute("BEGIN IMMEDIATE")
    if _pragma(db, "application_id") == 0:
        for statement in Path(__file__).with_name("schema.sql").read_text("utf-8").split(";\n"):
            db.execute(statement)
        db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {FORMAT}")
    db.execute("COMMIT")


def _pragma(db: sqlite3.Connection, name: str) -> Any:
    return db.execute(f"PRAGMA {name}").fetchone()[0]
