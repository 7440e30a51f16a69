"""Zip and tar archives, and the limits that keep one small file from filling the disk or the memory."""

import io
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

from synet.core.errors import InputError, SynetError
from synet.core.files import open_bytes
from synet.corpus.readers.reading import Reading

MAX_DEPTH = 6
"""Archives, messages and compressions, one inside another."""
MAX_GROWTH, FREE_BYTES = 200, 1 << 26
"""A file may unpack to this many times its size, all levels together, and any file to this many bytes."""
MAX_MARKUP = 1 << 28
"""Bytes of XML in a Word, PowerPoint, OpenDocument or EPUB file, which is held in memory."""

_COMPRESSED = (b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")
_LEAST_BYTES = 1 << 12
"""What any member counts for, so that countless empty ones cannot take for ever."""


class Member(NamedTuple):
    """A file inside another. Its stream can be read until the next member is asked for."""

    name: str
    stream: IO[bytes]
    charset: str | None = None


class TooLargeError(SynetError):
    """Not an `InputError`, so that it ends the whole archive and not only a member."""


class Allowance:
    """The bytes that one file may still unpack to."""

    def __init__(self, size: int) -> None:
        self._left = max(FREE_BYTES, MAX_GROWTH * size)

    def spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise TooLargeError(f"it unpacks to over {MAX_GROWTH} times its size. If that is right, unpack it first.")

    @contextmanager
    def unpack(self, stream: IO[bytes], ending: str) -> Iterator[Path]:
        """A copy to read like any other file. Its name is ours, so that a member's name can lead nowhere."""
        self.spend(_LEAST_BYTES)
        handle, name = tempfile.mkstemp(ending, "synet-")
        try:
            with open(handle, "wb") as copy:  # noqa: PTH123
                shutil.copyfileobj(_Metered(stream, self), copy)
            yield Path(name)
        finally:
            Path(name).unlink()


class _Metered(io.RawIOBase):
    def __init__(self, stream: IO[bytes], allowance: Allowance) -> None:
        self._stream, self._allowance = stream, allowance

    def readinto(self, buffer: Any) -> int:
        size: int = self._stream.readinto(buffer)  # type: ignore[attr-defined]
        self._allowance.spend(size)
        return size


def is_compressed(path: Path) -> bool:
    """By its first bytes, which is how `open_bytes` tells."""
    with path.open("rb", buffering=0) as stream:
        return stream.read(8).startswith(_COMPRESSED)


def check_package(name: str, path: Path, allowance: Allowance, *, is_held: bool) -> None:
    """Refuse a document that is a zip file, if it is too large to unpack or, where it `is_held`, to parse."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as package:
        parts = package.infolist()
    allowance.spend(sum(part.file_size for part in parts))
    if is_held and sum(part.file_size for part in parts if part.filename.endswith("ml")) > MAX_MARKUP:
        raise InputError(name, f"it holds over {MAX_MARKUP >> 20} MB of XML. Split it, or save it as text.")


def read_zip(name: str, path: Path, reading: Reading) -> Iterator[Member]:
    with zipfile.ZipFile(path) as archive:
        Allowance(path.stat().st_size).spend(sum(entry.file_size for entry in archive.infolist()))
        for entry in (entry for entry in archive.infolist() if not entry.is_dir()):
            try:
                stream = archive.open(entry)
            except (RuntimeError, zipfile.BadZipFile, zlib.error) as error:
                cause = "it needs a password" if entry.flag_bits & 1 else f"it cannot be unpacked ({error})"
                reading.report.faults.append(f"Skipped {name}/{entry.filename}: {cause}. Unpack it first.")
                continue
            with stream:
                yield Member(f"{name}/{entry.filename}", stream)


def read_tar(name: str, path: Path, reading: Reading) -> Iterator[Member]:
    """Only plain files are read: a link in an archive leads nowhere."""
    with open_bytes(path) as stream:
        metered: Any = _Metered(stream, Allowance(path.stat().st_size))
        with tarfile.open(fileobj=metered, mode="r|", bufsize=1 << 16) as archive:
            while entry := archive.next():
                if entry.isfile() and (member := archive.extractfile(entry)):
                    yield Member(f"{name}/{entry.name.removeprefix('./')}", member)
                archive.members.clear()  # type: ignore[attr-defined]
