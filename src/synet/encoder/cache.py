"""Vectors kept on disk between runs, so that new documents do not cost the old ones' encoding again."""

import os
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from hashlib import blake2b
from pathlib import Path
from tempfile import TemporaryFile
from threading import Lock
from typing import IO

import numpy as np

from synet.core.errors import InputError
from synet.records import Span

Texts = list[tuple[str, dict[Span | None, int]]]
"""Texts, each with the output row of each of its wanted spans."""
_BLOCK = 4096
_SIEVE_BITS = 20


class VectorCache:
    """One encoder's vectors, by text and span, in a file of records that only grows. It may be deleted at any time.

    Without a path, they are kept in a temporary file that goes when this object does.
    """

    def __init__(self, path: Path | None, width: int) -> None:
        self.path, self._lock = path, Lock()
        self._record = np.dtype([("key", "<u8"), ("vector", "<f2", width)])
        self._keys = np.empty(0, np.uint64)
        """Of the records that have been read, in the file's order."""
        self._temporary = None if path else TemporaryFile(buffering=0)  # noqa: SIM115
        if self._temporary:
            weakref.finalize(self, self._temporary.close)

    def fill(self, texts: Texts, vectors: np.ndarray) -> Texts:
        """Copy what is known into `vectors`, which are all zero, and return the texts that still need encoding."""
        keys, rows = _keyed(texts)
        with self._opened() as (file, count):
            self._keys = self._keys[: count if count >= len(self._keys) else 0]
            new = (self._read(file, first, count)["key"].copy() for first in range(len(self._keys), count, _BLOCK))
            self._keys = np.concatenate([self._keys, *new])
            # Of two records under one key, the later replaces a damaged one.
            places, owners = _find(self._keys, keys)
            cuts = np.flatnonzero(np.diff(places // _BLOCK)) + 1
            for some, own in zip(np.split(places, cuts), np.split(owners, cuts), strict=True) if len(places) else ():
                records = self._read(file, some[0], some[-1] + 1)[some - some[0]]
                is_same = records["key"] == keys[own]  # the file may have been replaced
                vectors[rows[own[is_same]]] = records["vector"][is_same]
        # A vector that was not there, or was damaged, has not the length 1.
        whole = np.zeros(len(vectors), bool)
        found = rows[owners]
        for some in np.array_split(found, 1 + len(found) // _BLOCK):
            block = vectors[some].astype(np.float32)
            whole[some] = abs(np.vecdot(block, block) - 1) < 2e-3
        is_whole = whole.tolist().__getitem__
        return [entry for entry in texts if not all(map(is_whole, entry[1].values()))]

    def keep(self, texts: Texts, vectors: np.ndarray) -> None:
        """Store the texts' rows of `vectors`."""
        keys, rows = _keyed(texts)
        records = np.empty(len(keys), self._record)
        records["key"], records["vector"] = keys, vectors[rows]
        with self._opened() as (file, count):
            # What an interrupted write left of a record goes.
            if file.seek(0, os.SEEK_END) % self._record.itemsize:
                file.seek(file.truncate(count * self._record.itemsize))
            file.write(records.tobytes())

    def _read(self, file: IO[bytes], first: int, end: int) -> np.ndarray:
        """At most a block of records."""
        file.seek(first * self._record.itemsize)
        return np.frombuffer(file.read(min(end - first, _BLOCK) * self._record.itemsize), self._record)

    @contextmanager
    def _opened(self) -> Iterator[tuple[IO[bytes], int]]:
        """The file, and the number of its whole records."""
        try:
            if self.path:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            with self._lock, self.path.open("a+b", buffering=0) if self.path else nullcontext(self._temporary) as file:
                assert file is not None
                yield file, file.seek(0, os.SEEK_END) // self._record.itemsize
        except OSError as error:
            place, cause = self.path or "the temporary folder", error.strerror
            raise InputError(place, f"the encoder's cache failed ({cause}). Delete it, or make room.") from error


def _find(stored: np.ndarray, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The places in `stored` that hold one of the `keys`, in order, and which one each holds."""
    # Their top bits rule out nearly all the others, far sooner than a search.
    is_wanted = np.zeros(1 << _SIEVE_BITS, bool)
    is_wanted[keys >> 64 - _SIEVE_BITS] = True
    places, order = np.flatnonzero(is_wanted[stored >> 64 - _SIEVE_BITS]), np.argsort(keys)
    owners = order.take(keys[order].searchsorted(stored[places]), mode="clip")
    is_same = keys[owners] == stored[places]
    return places[is_same], owners[is_same]


def _keyed(texts: Texts) -> tuple[np.ndarray, np.ndarray]:
    """Each wanted vector's key and row."""
    names = (f"{span or ''}:{text}" for text, rows in texts for span in rows)
    keys = b"".join([blake2b(name.encode(), digest_size=8).digest() for name in names])
    return np.frombuffer(keys, "<u8"), np.array([row for _, rows in texts for row in rows.values()], np.int64)
