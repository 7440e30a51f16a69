"""Vectors kept on disk between runs, so that new documents do not cost the old ones' encoding again."""

import sqlite3
import weakref
from collections.abc import Callable, Iterator
from contextlib import closing, nullcontext
from hashlib import blake2b
from pathlib import Path
from threading import Lock

import numpy as np

from synet.core.errors import InputError
from synet.records import Span

Texts = list[tuple[str, dict[Span | None, int]]]
"""Texts, each with the output row of each of its wanted spans."""
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class VectorCache:
    """One encoder's vectors, by text and span. The file may be deleted at any time.

    Without a path, SQLite keeps them in a temporary file that goes when this object does.
    """

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._lock = Lock()
        self._temporary = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._temporary.close)

    def fill(self, texts: Texts, vectors: np.ndarray) -> Texts:
        """Copy what is known into `vectors`, which are all zero, and return the texts that still need encoding."""

        def copy(database: sqlite3.Connection) -> None:
            for key, row in _keyed(texts):
                hit = database.execute("SELECT vector FROM vectors WHERE key = ?", (key,)).fetchone()
                if hit and isinstance(hit[0], bytes) and len(hit[0]) == vectors.strides[0]:
                    vectors[row] = np.frombuffer(hit[0], vectors.dtype)

        self._use(copy)
        # A vector that was not there, or was damaged, has not the length 1.
        whole = (abs(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float32) - 1) < 2e-3).tolist()
        return [(text, rows) for text, rows in texts if not all(whole[row] for row in rows.values())]

    def keep(self, texts: Texts, vectors: np.ndarray) -> None:
        """Store the texts' rows of `vectors`."""
        fresh = ((key, vectors[row].tobytes()) for key, row in _keyed(texts))
        self._use(lambda database: database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", fresh))

    def _use(self, action: Callable[[sqlite3.Connection], object]) -> None:
        """Do something in one transaction. A damaged file is deleted, and the next use starts a new one."""
        if self.path:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            connection = closing(sqlite3.connect(self.path, timeout=60)) if self.path else nullcontext(self._temporary)
            with self._lock, connection as database, database:
                database.execute("PRAGMA synchronous = OFF")  # a cache is not worth waiting for the disk
                database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB NOT NULL)")
                database.execute("BEGIN")  # or each lookup would take the file's lock anew
                action(database)
        except sqlite3.Error as error:
            if self.path is None or getattr(error, "sqlite_errorcode", 0) & 0xFF not in _DAMAGE:
                place = self.path or "the temporary folder"
                raise InputError(place, f"the encoder's cache failed ({error}). Delete it, or make room.") from error
            self.path.unlink(missing_ok=True)


def _keyed(texts: Texts) -> Iterator[tuple[bytes, int]]:
    """Each wanted vector's key and row."""
    for text, rows in texts:
        for span, row in rows.items():
            place = "" if span is None else f"{span[0]}-{span[1]}"
            yield blake2b(f"{place}:{text}".encode(), digest_size=16).digest(), row
