"""Vectors kept on disk between runs, so that new documents do not cost the old ones' encoding again."""

import sqlite3
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from hashlib import blake2b
from pathlib import Path
from threading import Lock

import numpy as np

from synet.core.errors import InputError
from synet.records import Span

Texts = list[tuple[str, dict[Span | None, int]]]
"""Texts, each with the output row of each of its wanted spans."""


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
        """Copy what is known into `vectors`, and return the texts that still need encoding."""
        missing = []
        with self._open() as database:
            for text, rows in texts:
                for span, row in rows.items():
                    hit = database.execute("SELECT vector FROM vectors WHERE key = ?", (_key(text, span),)).fetchone()
                    if hit is None:
                        missing.append((text, rows))
                        break
                    vectors[row] = np.frombuffer(hit[0], vectors.dtype)
        return missing

    def keep(self, texts: Texts, vectors: np.ndarray) -> None:
        """Store the texts' rows of `vectors`."""
        fresh = ((_key(text, span), vectors[row].tobytes()) for text, rows in texts for span, row in rows.items())
        with self._open() as database:
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", fresh)

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        if self.path:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            connection = closing(sqlite3.connect(self.path, timeout=60)) if self.path else nullcontext(self._temporary)
            with self._lock, connection as database, database:
                database.execute("PRAGMA synchronous = OFF")  # a cache is not worth waiting for the disk
                database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB NOT NULL)")
                database.execute("BEGIN")  # or each lookup would take the file's lock anew
                yield database
        except sqlite3.Error as error:
            place = self.path or "the temporary folder"
            raise InputError(place, f"the encoder's cache failed ({error}). Delete it, or make room.") from error


def _key(text: str, span: Span | None) -> bytes:
    place = "" if span is None else f"{span[0]}-{span[1]}"
    return blake2b(f"{place}:{text}".encode(), digest_size=16).digest()
