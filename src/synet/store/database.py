"""The SQLite file that indexes a project."""

import json
import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import orjson

from synet.core.errors import InputError, SynetError
from synet.core.layout import DERIVED

_WAIT_SECONDS = 120

AMONG = "IN (SELECT value FROM json_each(?))"
"""SQL for membership of a list of any length, which is passed as `listed(values)`."""


class DamagedError(InputError):
    """An SQLite file cannot be read."""


def to_json(value: Any) -> str:
    """Compact JSON. Named tuples and NumPy's numbers count as Python's own."""
    try:
        return orjson.dumps(value, lambda other: [*other] if isinstance(other, tuple) else other.item()).decode()
    except orjson.JSONEncodeError:
        json.dumps(value, ensure_ascii=False, default=str).encode()  # Half a character: this error names the text.
        raise


def listed(values: Iterable[str | int]) -> str:
    """The parameter that goes with `AMONG`."""
    return to_json(list(values))


def get_setting(db: sqlite3.Connection, name: str, default: Any = None) -> Any:
    row = db.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
    return default if row is None else json.loads(row[0])


def put_setting(db: sqlite3.Connection, name: str, value: Any) -> None:
    db.execute("REPLACE INTO settings VALUES (?, ?)", (name, json.dumps(value)))


def get_revision(db: sqlite3.Connection) -> str:
    """An era, which lasts until anything may have changed, and the number of steps that decisions have taken in it."""
    return f"{get_setting(db, 'era')}.{get_setting(db, 'step', 0)}"


def begin_era(db: sqlite3.Connection) -> None:
    put_setting(db, "era", os.urandom(6).hex())


def take_step(db: sqlite3.Connection) -> int:
    put_setting(db, "step", step := int(get_setting(db, "step", 0)) + 1)
    return step


def index_path(folder: Path) -> Path:
    """Named after its schema, so that each release builds and finds its own."""
    return folder / DERIVED / f"index-{zlib.crc32(_schema().encode()):08x}.sqlite"


def delete_indexes(folder: Path, but: str | None = None) -> None:
    for path in (folder / DERIVED).glob("index-*.sqlite*"):
        if not (but and path.name.startswith(but)):
            path.unlink(missing_ok=True)


@contextmanager
def open_index(folder: Path) -> Iterator[sqlite3.Connection]:
    """The index, with its tables. A transaction that is open when the block ends leaves no trace."""
    with connect(index_path(folder)) as db:
        # What a power cut loses of the index is made good from the files.
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA mmap_size = 1000000000")
        if pragma(db, "user_version") == 0:
            _create_tables(db, folder)
        yield db


@contextmanager
def connect(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection whose failures are told in the user's terms."""
    try:
        with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)) as db:
            yield db
    except UnicodeEncodeError as error:
        raise SynetError(f"{error.object[:60]!a} is not valid Unicode. Give the term in UTF-8.") from error
    except (sqlite3.DatabaseError, json.JSONDecodeError) as error:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) and not isinstance(error, sqlite3.ProgrammingError):
            raise DamagedError(path, f"the file is damaged ({error}). Restore it from a backup.") from error
        if code == sqlite3.SQLITE_BUSY:
            raise InputError(path, "another process is writing to it. Try again when that has finished.") from error
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
            raise InputError(path, f"{error}. Check the folder's permissions and the free space.") from error
        raise


def pragma(db: sqlite3.Connection, name: str) -> Any:
    return db.execute(f"PRAGMA {name}").fetchone()[0]


@cache
def _schema() -> str:
    return Path(__file__).with_name("schema.sql").read_text("utf-8")


def _create_tables(db: sqlite3.Connection, folder: Path) -> None:
    from filelock import FileLock

    # SQLite does not wait its turn to change the journal's mode.
    with FileLock(folder / DERIVED / "index.lock"):
        if pragma(db, "user_version") == 0:
            delete_indexes(folder, but=index_path(folder).name)
            db.execute("PRAGMA journal_mode = WAL")
            db.executescript(f"BEGIN IMMEDIATE; {_schema()} PRAGMA user_version = 1; COMMIT;")
