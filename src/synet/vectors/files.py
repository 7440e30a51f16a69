"""Vector files: word2vec's binary and text formats, fastText's `.vec`, and GloVe's text, which has no header."""

import re
from collections.abc import Iterable
from io import BufferedReader
from itertools import chain, islice
from pathlib import Path

import numpy as np
from xopen import xopen

from synet.core.errors import InputError
from synet.core.files import COMPRESSIONS, StrPath, open_bytes, open_text, suffix, write_atomically
from synet.core.progress import note
from synet.vectors.space import Vectors, guess_language

MAX_DIMENSIONS = 16_384
_MAX_TERM_BYTES, _CUT_BYTES, _MOST_WORDS = 4096, 48, 32
_BATCH = 4096
_HEADER = re.compile(r"\s*(\d{1,18})[ \t]+(\d{1,18})\s*")
_OUR_HEADER = re.compile(rb"0\d{9} \d+\n")
"""We pad the count of terms with zeros. Readers of the format do not mind, and it tells our files from others'."""
_FASTTEXT_MODEL = (793712314).to_bytes(4, "little")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_WORD = re.compile(rb"[^\x00-\x20\x7f]{0,64} ")
_FORMATS = "Give vectors in word2vec's binary or text format, GloVe's text format or fastText's .vec."


def read_vectors(path: StrPath, *, encoding: str | None = None) -> Vectors:
    """Read vectors in any of the formats, which is told from the content. The file may be compressed."""
    with open_bytes(path) as stream:
        start = stream.peek(1 << 16)[: 1 << 16]
        if start.startswith((_FASTTEXT_MODEL, b"\x80", b"PK\x03\x04", b"\x93NUMPY")):
            raise InputError(path, f"this is a saved model or an archive, not a vectors file. {_FORMATS}")
        first_line, _, rest = start.partition(b"\n")
        header = _HEADER.fullmatch(first_line.decode("latin-1"))
        binary = header is not None and _is_binary(rest, int(header[2]))
        if header and binary:
            stream.readline()
            terms, matrix = _read_binary(stream, int(header[1]), _checked(int(header[2]), path), path, encoding)
    if not binary:
        if not Path(path).is_file():
            raise InputError(path, "vectors in a text format cannot be read from a pipe. Save them to a file.")
        with open_text(path, encoding=encoding) as lines:
            terms, matrix = _read_text(lines, path)
    terms, matrix = _each_once(terms, matrix, path)
    if not terms:
        raise InputError(path, f"there are no vectors in it. {_FORMATS}")
    finite = np.isfinite(matrix).all(axis=1)
    if not finite.all():
        raise InputError(path, f"the vector of {terms[finite.argmin()]!r} is not finite. Remove it, or train again.")
    return Vectors(terms, matrix, guess_language(terms))


def write_vectors(vectors: Vectors, path: StrPath) -> None:
    """Write word2vec's text format if the name ends in `.txt` or `.vec`, and its binary format if not.

    Neither format has room for a space in a term, so phrases are joined with `_`.
    """
    text, ending = suffix(path) in (".txt", ".vec"), Path(path).suffix.lower()
    compression = ending[1:] if ending in COMPRESSIONS else None
    numbers = " ".join(["%.9g"] * vectors.matrix.shape[1])
    with write_atomically(path, binary=True) as raw:
        stream = xopen(raw, "wb", format=compression, threads=0) if compression else raw
        stream.write(b"%010d %d\n" % vectors.matrix.shape)
        for term, row in zip(vectors.terms, vectors.matrix.astype("<f4", copy=False), strict=True):
            values = (numbers % tuple(row.tolist())).encode() if text else row.tobytes()
            stream.write(b"%s %s\n" % (re.sub(r"[ \t\r\n]", "_", term).encode(), values))
        if compression:
            stream.close()


def is_our_vectors(path: Path) -> bool:
    """Whether `write_vectors` wrote this file."""
    try:
        with open_bytes(path) as stream:
            return _OUR_HEADER.match(stream.read(32)) is not None
    except InputError:
        return False


def _each_once(terms: list[str], matrix: np.ndarray, path: StrPath) -> tuple[list[str], np.ndarray]:
    """Without blank terms, and with a repeated term's first vector only: these files put the commonest first."""
    rows: dict[str, int] = {}
    for row, term in enumerate(terms):
        if term.strip():
            rows.setdefault(term, row)
    if len(rows) == len(terms):
        return terms, matrix
    first = next(term for row, term in enumerate(terms) if rows.get(term) != row)
    note(f"{path}: left out the vectors of blank or repeated terms, such as {first!r}: {len(terms) - len(rows):,}.")
    return list(rows), matrix[list(rows.values())]


def _checked(dimensions: int, path: StrPath) -> int:
    if not 0 < dimensions <= MAX_DIMENSIONS:
        problem = f"a term here has {dimensions:,} numbers, and 1 to {MAX_DIMENSIONS:,} are needed. {_FORMATS}"
        raise InputError(path, problem, 1)
    return dimensions


def _is_binary(records: bytes, dimensions: int) -> bool:
    """Text has printable numbers after its first term, and no control codes anywhere.

    The bytes of a few floats can be printable by chance. Then they are no numbers, and fill a record exactly.
    """
    values, size = re.split(rb"[ \t]", records.lstrip(), maxsplit=1)[-1], 4 * dimensions
    line = re.split(rb"[\r\n]", values[:size])[0]
    fills_record = values[size : size + 1] == b"\n" and not re.fullmatch(rb"(?i)(?:[-+.,\de\s]|nan|inf)+", line)
    return fills_record or not line.isascii() or bool(re.search(rb"[\x00-\x08\x0e-\x1f]", records[:4096]))


def _read_binary(
    stream: BufferedReader, count: int, dimensions: int, path: StrPath, encoding: str | None
) -> tuple[list[str], np.ndarray]:
    terms: list[str] = []
    values, size = bytearray(), 4 * dimensions
    buffer, at = b"", 0
    while len(terms) < count:
        if len(buffer) - at <= 2 * _MAX_TERM_BYTES + size:
            buffer, at = buffer[at:] + stream.read(1 << 20), 0
        space = buffer.find(b" ", at, at + _MAX_TERM_BYTES)
        if space < 0 or space + size >= len(buffer):
            problem = f"it promises {count:,} vectors, but breaks off after {len(terms):,}. Copy or download it again."
            raise InputError(path, problem)
        if _WORD.match(buffer, space + 1):
            space = _end_of_term(buffer, space, dimensions, is_last=len(terms) + 1 == count)
        terms.append(_decoded(buffer[at:space].lstrip(b"\n"), encoding or "utf-8", path, len(terms) + 1))
        at = space + 1 + size
        values += buffer[space + 1 : at]
    if (buffer[at:] + stream.read(16)).strip():
        raise InputError(path, f"it holds more than the {count:,} vectors of its first line. Write it again.")
    return terms, np.frombuffer(values, "<f4").reshape(-1, dimensions)


def _end_of_term(buffer: bytes, space: int, dimensions: int, *, is_last: bool) -> int:
    """Which space ends a term that may be a phrase. After a wrong one, numbers are wild and the next term is junk."""

    def oddities(space: int) -> int:
        end = space + 1 + 4 * dimensions
        sizes = np.abs(np.frombuffer(buffer[space + 1 : end], "<f4"))
        following = buffer[end : end + _MAX_TERM_BYTES].lstrip(b"\n").partition(b" ")[0]
        is_junk = bool(following.strip()) if is_last else not following.decode(errors="replace").isprintable()
        return int(((sizes != 0) & ~((sizes > 1e-12) & (sizes < 1e6))).sum()) + dimensions * is_junk

    spaces = [space]
    while (word := _WORD.match(buffer, spaces[-1] + 1)) and word.end() + 4 * dimensions <= len(buffer):
        spaces.append(word.end() - 1)
    with np.errstate(invalid="ignore"):
        return min(spaces[:_MOST_WORDS], key=oddities)


def _decoded(term: bytes, encoding: str, path: StrPath, number: int) -> str:
    try:
        return term.decode(encoding)
    except UnicodeDecodeError as error:
        # The original word2vec cuts long words short in the middle of a character.
        if error.end == len(term) >= _CUT_BYTES:
            return term.decode(encoding, "replace")
        problem = f"the term of vector {number:,} is not {encoding.upper()}. Name its encoding with --encoding."
        raise InputError(path, problem) from error


def _read_text(lines: Iterable[str], path: StrPath) -> tuple[list[str], np.ndarray]:
    rows = (
        (number, re.sub("[\t ]+", " ", line) if "\t" in line or "  " in line else line)
        for number, line in enumerate(lines, 1)
    )
    rows = ((number, line.rstrip(" \n")) for number, line in rows if not line.isspace())
    first = next(rows, None)
    if first is None:
        return [], np.empty((0, 0), np.float32)
    if header := _HEADER.fullmatch(first[1]):
        dimensions = _checked(int(header[2]), path)
    else:
        dimensions = _checked(sum(bool(_NUMBER.fullmatch(field)) for field in first[1].split(" ")[1:]), path)
        rows = (row for row in chain([first], rows))
    terms: list[str] = []
    values = bytearray()
    while batch := list(islice(rows, _BATCH)):
        parts = [_split(line, dimensions, path, number) for number, line in batch]
        terms += [term for term, _ in parts]
        values += _parse([numbers for _, numbers in parts], [number for number, _ in batch], path).tobytes()
    if header and int(header[1]) != len(terms):
        problem = f"it promises {int(header[1]):,} vectors, but holds {len(terms):,}. Mend this line, or copy it again."
        raise InputError(path, problem, first[0])
    return terms, np.frombuffer(values, np.float32).reshape(-1, dimensions)


def _split(line: str, dimensions: int, path: StrPath, number: int) -> tuple[str, str]:
    """A line's term and its numbers. The term may hold spaces, as a few of GloVe's do, or be blank."""
    if line[0] == " " and line.count(" ") > dimensions:  # indented; otherwise its term is a space or a line end
        line = line[1:]
    extra = line.count(" ") - dimensions
    *words, numbers = line.split(" ", max(extra, 0) + 1)
    if extra < 0 or (extra and "." in words[-1] and _NUMBER.fullmatch(words[-1])):
        problem = f"expected a term and {dimensions} numbers, but found {dimensions + extra}. Mend or remove the line."
        raise InputError(path, problem, number)
    return " ".join(words), numbers


def _parse(rows: list[str], line_numbers: list[int], path: StrPath) -> np.ndarray:
    try:
        return np.loadtxt(rows, np.float32, comments=None, delimiter=" ")
    except ValueError:
        for number, row in zip(line_numbers, rows, strict=True):
            for field in row.split(" "):
                if not _NUMBER.fullmatch(field):
                    raise InputError(path, f"{field[:40]!r} is not a number such as -0.25. Mend it.", number) from None
        raise InputError(path, f"its numbers cannot be read. {_FORMATS}", line_numbers[0]) from None
