"""Opening users' files, and writing ours so that a crash leaves the old one whole."""

import io
import lzma
import os
import sys
import uuid
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, TextIO

from synet.core.errors import InputError, SynetError

StrPath = str | os.PathLike[str]

COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "gb18030", "big5hkscs")
_SAMPLE_BYTES = 1 << 22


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
            yield io.BufferedReader(raw, _SAMPLE_BYTES)  # type: ignore[arg-type]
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
    """Stream a text file in whatever encoding it was saved, with every kind of line end read as `\\n`."""
    import chardet

    with open_bytes(path) as stream:
        sample = stream.peek(_SAMPLE_BYTES)
        encoding = encoding or chardet.detect(sample, max_bytes=_SAMPLE_BYTES, include_encodings=_ENCODINGS)["encoding"]
        if encoding is None:
            raise InputError(path, "this is a binary file, not text. Convert it to text, or leave it out.")
        try:
            yield io.TextIOWrapper(stream, encoding="utf-8" if encoding == "ascii" else encoding)
        except UnicodeDecodeError as error:
            raise InputError(path, f"the text is not all {error.encoding}. Save it as UTF-8.") from error


@contextmanager
def write_atomically(path: StrPath, *, binary: bool = False, encoding: str = "utf-8") -> Iterator[IO[Any]]:
    """Write to a file beside `path` that takes its place only once it is complete."""
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") if binary else draft.open("w", encoding=encoding, newline="") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        raise SynetError(f"Cannot write {path}: {error.strerror or error}. Make room, or write elsewhere.") from error
    finally:
        if draft.exists():
            draft.unlink()


def check_output(path: StrPath, is_ours: Callable[[Path], bool], *, force: bool = False) -> None:
    """Refuse, before any work is done, an output path that holds something which synet did not write."""
    target = Path(path)
    empty = not target.exists() or (not any(target.iterdir()) if target.is_dir() else target.stat().st_size == 0)
    if not (empty or force or is_ours(target)):
        raise InputError(path, "this exists, and synet did not write it. Choose another output, or move it away.")
