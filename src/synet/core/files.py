"""Opening users' files, and writing ours so that a crash leaves the old one whole."""

import codecs
import io
import lzma
import os
import re
import shutil
import sys
import uuid
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, TextIO

from synet.core.errors import BinaryFileError, InputError, SynetError

StrPath = str | os.PathLike[str]

COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
_BUFFER_BYTES, _OPENING_BYTES = 1 << 22, 1 << 13
_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    **dict.fromkeys([codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE], "utf-32"),
    **dict.fromkeys([codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE], "utf-16"),
}
_HEADER = re.compile(
    rb"""\s*<\?xml[^>]*\sencoding\s*=\s*["']([\w.\-]+)"""
    rb"|((?:utf|iso|koi|microsoft|windows|cp|tis)[\w\-]*)\s*\n[^|\n]*\|\d+\s*\n",
    re.IGNORECASE,
)


def suffix(path: StrPath) -> str:
    """The ending that tells a file's format, in lower case: `.csv` for `Names.CSV.gz`."""
    name = Path(Path(path).name.lower())
    return name.with_suffix("").suffix if name.suffix in COMPRESSIONS else name.suffix


@contextmanager
def open_bytes(path: StrPath) -> Iterator[io.BufferedReader]:
    """Stream a file, or standard input for `-`, decompressed. A failure to read it is an `InputError`."""
    from xopen import xopen
    from xopen import zstd as zstandard

    try:
        source: Any = sys.stdin.buffer if str(path) == "-" else path
        with xopen(source, "rb", threads=0) as raw:
            yield io.BufferedReader(raw, _BUFFER_BYTES)  # type: ignore[arg-type]
    except FileNotFoundError as error:
        raise InputError(error.filename or path, "there is no such file. Check the path.") from error
    except (IsADirectoryError, PermissionError) as error:
        raise InputError(error.filename or path, f"{str(error.strerror).lower()}. Name a readable file.") from error
    except (EOFError, lzma.LZMAError, zlib.error, zstandard.ZstdError, OSError) as error:
        if isinstance(error, OSError) and error.errno:
            raise
        raise InputError(path, f"the file is truncated or damaged ({error}). Copy or download it again.") from error


@contextmanager
def open_text(path: StrPath, *, encoding: str | None = None) -> Iterator[TextIO]:
    """Stream a text file, with every kind of line end read as `\\n`.

    It is UTF-8, unless its byte order mark, its header or else `encoding` names another encoding. Nothing is guessed.
    """
    with open_bytes(path) as stream:
        opening = stream.peek(_OPENING_BYTES)[:_OPENING_BYTES]
        declared = declared_encoding(opening, path)
        encoding = declared or check_encoding(encoding or "utf-8")
        if b"\0" in opening and not encoding.startswith(("utf-16", "utf-32")):
            problem = "this is binary data, not text. Leave it out or, if it is UTF-16, pass --encoding utf-16-le."
            raise BinaryFileError(path, problem, opening.count(b"\n", 0, opening.index(0)) + 1)
        counted = _LineCounter(stream)
        try:
            yield io.TextIOWrapper(counted, encoding=encoding)  # type: ignore[type-var]
        except UnicodeError as error:
            name = encoding.removesuffix("-sig").upper()
            remedy = "name its encoding with --encoding, such as --encoding cp1252"
            if declared:
                name, remedy = (
                    f"{name}, as the start of the file says, which outranks --encoding",
                    "mend the line or the header",
                )
            before = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
            problem = f"this line is not {name}. Save the file as UTF-8, or {remedy}."
            raise InputError(path, problem, counted.line_after(before)) from error


def declared_encoding(opening: bytes, path: StrPath) -> str | None:
    """The encoding that a file's first bytes name: by a byte order mark, or in an XML or MyThes header."""
    if marked := next((name for mark, name in _MARKS.items() if opening.startswith(mark)), None):
        return marked
    if not (header := _HEADER.match(opening)):
        return None
    name = header[header.lastindex or 0].decode().lower()
    try:
        # A header that can be read as ASCII is not in UTF-16, whatever it says.
        return "utf-8" if name.startswith("utf") else check_encoding(name.removeprefix("microsoft-"))
    except SynetError:
        raise InputError(path, f"its header names '{name}', which is not a known encoding. Correct it.", 1) from None


def check_encoding(name: str) -> str:
    """Python's name for an encoding of text."""
    try:
        "".encode(name)
        return codecs.lookup(name).name
    except (LookupError, ValueError):
        raise SynetError(f"'{name}' is not a known encoding. Give --encoding a name such as cp1252.") from None


class _LineCounter(io.BufferedIOBase):
    """Counts the lines that pass on to a decoder, which knows only where in its last block it failed."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self._stream, self._block, self._lines = stream, b"", 0

    def readable(self) -> bool:
        return True

    def read(self, size: int | None = -1) -> bytes:
        self._lines, self._block = self.line_after(self._block) - 1, self._stream.read(size)
        return self._block

    read1 = read

    def line_after(self, start_of_block: bytes) -> int:
        return self._lines + (start_of_block.count(b"\n") or start_of_block.count(b"\r")) + 1


@contextmanager
def write_atomically(path: StrPath, *, binary: bool = False, encoding: str = "utf-8") -> Iterator[IO[Any]]:
    """Write to a file beside `path` that takes its place, and its permissions, only once it is complete."""
    if Path(path).is_fifo() or Path(path).is_char_device():  # such as /dev/stdout, which must not be replaced
        with _create(Path(path), binary, encoding) as stream:
            yield stream
        return
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with _create(draft, binary, encoding) as stream:
            if target.is_file():
                _copy_permissions(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        raise SynetError(f"Cannot write {path}: {error.strerror or error}. Make room, or write elsewhere.") from error
    finally:
        if draft.exists():
            draft.unlink()


def _create(path: Path, binary: bool, encoding: str) -> IO[Any]:
    return path.open("wb") if binary else path.open("w", encoding=encoding, newline="")


def _copy_permissions(old: Path, new: Path) -> None:
    """The mode and access lists, and the group and owner as far as we are allowed to give a file away."""
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(new, -1, old.stat().st_gid)
            os.chown(new, old.stat().st_uid, -1)
    with suppress(OSError):  # some file systems have no permissions
        shutil.copystat(old, new)
    os.utime(new)


def check_output(path: StrPath, is_ours: Callable[[Path], bool], *, force: bool = False) -> None:
    """Refuse, before any work is done, an output path that holds something which synet did not write."""
    target = Path(path)
    empty = not target.exists() or (not any(target.iterdir()) if target.is_dir() else target.stat().st_size == 0)
    if not (empty or force or is_ours(target)):
        raise InputError(path, "this exists, and synet did not write it. Choose another output, or move it away.")
