"""One streaming reader for each kind of corpus file."""

import csv
import html
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from synet.core.errors import InputError
from synet.core.files import open_text, suffix
from synet.corpus.documents import Document
from synet.corpus.readers.markup import from_html, from_markdown
from synet.corpus.readers.reading import Reading
from synet.corpus.readers.records import read_records
from synet.corpus.readers.wrapping import unwrap

MAX_RECORD = 1 << 26
"""Characters in one record, page or JSON file, after decompression. Plain text has no limit."""

_PIECE = 1 << 20
_DOC_TAG = re.compile(r"<(?<![^\n]<)(?:doc\b(?:[^\n]*?\btitle=\"([^\n]*)\")?[^\n]*|/doc)>$", re.MULTILINE)
"""A tag on a line of its own. The pattern opens with a literal, and not with ^, so that the search can skip ahead."""
_OPENINGS = (
    (re.compile(r"\s*<doc\b"), ".wikiextractor"),
    (re.compile(r"\s*\{ *\".*\}[ \t]*$", re.MULTILINE), ".jsonl"),
    (re.compile(r"\s*\[\s*\{\s*\""), ".json"),
    (re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<mediawiki"), ".mediawiki"),
    (re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)", re.IGNORECASE), ".html"),
)

Reader = Callable[[str, Iterator[str], Reading], Iterator[Document]]


def read_file(path: Path, reading: Reading) -> Iterator[Document]:
    """The documents of one file. Its first line tells the format, or failing that its name."""
    if suffix(path) == ".parquet":
        yield from _read_parquet(path, reading)
        return
    with open_text(path, encoding=reading.encoding) as stream:
        pieces = _pieces(stream)
        first = next(pieces, "")
        form = next((form for opening, form in _OPENINGS if opening.match(first)), suffix(path))
        name = "standard input" if str(path) == "-" else str(path)
        yield from _READERS.get(form, _read_plain)(name, chain([first], pieces), reading)


def _pieces(stream: TextIO) -> Iterator[str]:
    """The text in large pieces that end at a line's end, or at a space where a line is very long."""
    rest = ""
    while block := stream.read(_PIECE):
        text = rest + block
        cut = len(text) if len(block) < _PIECE else text.rfind("\n") + 1 or text.rfind(" ") + 1 or len(text)
        yield text[:cut]
        rest = text[cut:]
    yield rest


def _whole(name: str, pieces: Iterable[str]) -> str:
    text = ""
    for piece in pieces:
        text += piece
        _check_size(name, text)
    return text


def _lines(name: str, pieces: Iterable[str]) -> Iterator[str]:
    rest = ""
    for piece in pieces:
        *lines, rest = (rest + piece).split("\n")
        _check_size(name, rest)
        yield from lines
    yield rest


def _check_size(name: str, record: str) -> None:
    if len(record) > MAX_RECORD:
        raise InputError(name, f"one record has over {MAX_RECORD:,} characters. Split it, or save it as JSON Lines.")


def _read_plain(name: str, pieces: Iterator[str], reading: Reading) -> Iterator[Document]:
    return (Document(name, unwrap(piece)) for piece in pieces if piece)


def _read_html(name: str, pieces: Iterator[str], reading: Reading) -> Iterator[Document]:
    yield Document(name, from_html(_whole(name, pieces)))


def _read_markdown(name: str, pieces: Iterator[str], reading: Reading) -> Iterator[Document]:
    yield Document(name, from_markdown(_whole(name, pieces)))


def _read_wikiextractor(name: str, pieces: Iterator[str], reading: Reading) -> Iterator[Document]:
    title, text = name, ""
    for piece in pieces:
        start = 0
        for tag in _DOC_TAG.finditer(piece):
            if text := (text + piece[start : tag.start()]).strip():
                yield Document(title, html.unescape(text))
            title, text, start = html.unescape(tag[1] or name), "", tag.end()
        text += piece[start:]
        _check_size(name, text)
    if text.strip():
        yield Document(title, html.unescape(text.strip()))


def _read_mediawiki(name: str, pieces: Iterator[str], reading: Reading) -> Iterator[Document]:
    from synet.formats.dumps import read_articles

    if not Path(name).is_file():
        raise InputError(name, "a MediaWiki dump cannot be piped in. Name its file, compressed or not.")
    return (Document(title, f"{title}\n{text}") for title, text in read_articles(name))


def _read_json_lines(name: str, pieces: Iterator[str], reading: Reading) -> Iterator[Document]:
    lines = enumerate(_lines(name, pieces), 1)
    return _from_records(name, ((n, _parse_json(name, line, n)) for n, line in lines if line.strip()), reading)


def _read_json(name: str, pieces: Iterator[str], reading: Reading) -> Iterator[Document]:
    value = _parse_json(name, _whole(name, pieces), 1)
    return _from_records(name, enumerate(value if isinstance(value, list) else [value], 1), reading)


def _parse_json(name: str, text: str, line: int) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        problem = f"this is not valid JSON ({error.msg}). Mend the line, or copy the file again if it was cut short."
        raise InputError(name, problem, line + error.lineno - 1) from error
    except RecursionError as error:
        raise InputError(name, "the JSON is nested too deeply. Flatten the record.", line) from error


def _read_table(name: str, pieces: Iterator[str], reading: Reading) -> Iterator[Document]:
    lines = (line + "\n" for line in _lines(name, pieces))
    head = list(islice(lines, 200))
    csv.field_size_limit(MAX_RECORD)
    layouts = {delimiter: _usual_width(head, delimiter) for delimiter in ",\t;|"}
    delimiter = max(layouts, key=lambda delimiter: layouts[delimiter])
    reader = csv.reader(chain(head, lines), delimiter=delimiter)
    rows: Iterator[tuple[int, list[str]]] = (
        (reader.line_num, row) for row in reader if any(cell.strip() for cell in row)
    )
    # A title above the header fills one cell at most.
    titled = layouts[delimiter][1] > 1
    header = next((row for _, row in rows if not titled or sum(bool(cell.strip()) for cell in row) > 1), [])
    names = [cell if cell not in header[:i] else f"{cell} {i}" for i, cell in enumerate(header)]
    if not reading.columns and any(len(cell.split()) > 3 for cell in header):
        rows = chain([(reader.line_num, header)], rows)
    cells = ((n, row if titled else [delimiter.join(row)]) for n, row in rows)
    return _from_records(name, ((n, dict(zip(names, row, strict=False))) for n, row in cells), reading)


def _usual_width(lines: list[str], delimiter: str) -> tuple[int, int]:
    """How many rows have the commonest width, and that width. No rows count if most have one cell."""
    widths = Counter(len(row) for row in csv.reader(lines, delimiter=delimiter) if any(row))
    width, rows = max(widths.items(), key=lambda item: item[::-1], default=(1, 0))
    return (rows, width) if width > 1 else (0, 1)


def _read_parquet(path: Path, reading: Reading) -> Iterator[Document]:
    import polars as pl

    try:
        batches = pl.scan_parquet(path, glob=False).collect_batches(chunk_size=2000)
        rows = (row for batch in batches for row in batch.iter_rows(named=True))
        yield from _from_records(str(path), enumerate(rows, 1), reading)
    except pl.exceptions.PolarsError as error:
        raise InputError(path, f"this is not a whole Parquet file ({error}). Copy or write it again.") from error


def _from_records(name: str, records: Iterable[tuple[int, Any]], reading: Reading) -> Iterator[Document]:
    return read_records(name, ((f"{name}:{line}", record) for line, record in records), reading)


_READERS: dict[str, Reader] = {
    **dict.fromkeys([".txt", ".text", ".rst", ".adoc", ""], _read_plain),
    **dict.fromkeys([".html", ".htm", ".xhtml"], _read_html),
    **dict.fromkeys([".md", ".markdown", ".mdx"], _read_markdown),
    **dict.fromkeys([".jsonl", ".ndjson"], _read_json_lines),
    **dict.fromkeys([".csv", ".tsv"], _read_table),
    ".xml": _read_html,
    ".json": _read_json,
    ".wikiextractor": _read_wikiextractor,
    ".mediawiki": _read_mediawiki,
}

SUFFIXES = frozenset({*_READERS, ".parquet"})
"""The files that are read when a folder is named."""
