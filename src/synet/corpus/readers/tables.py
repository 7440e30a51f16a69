"""Tables of records: CSV and its like, Parquet, and workbooks."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from synet.corpus.documents import Document
from synet.corpus.readers.fields import is_field_name
from synet.corpus.readers.pieces import MAX_RECORD, lines_of
from synet.corpus.readers.reading import Reading
from synet.corpus.readers.records import read_records

Row = tuple[int, Sequence[Any]]

_HEAD = 200
_CODE = re.compile(r"[!-~]*\d[!-~]*")
_WOOCOMMERCE = {"Short description", "Regular price"}
"""Its exporter writes a line end as a backslash and an n."""


def read_delimited(name: str, pieces: Iterator[str], reading: Reading) -> Iterator[Document]:
    lines = lines_of(name, pieces)
    head = list(islice(lines, _HEAD))
    csv.field_size_limit(MAX_RECORD)
    if declared := re.fullmatch(r'"?sep=(.)"?', head[0]):
        head[0] = ""
    layouts = {delimiter: _usual_width(head, delimiter) for delimiter in (declared[1] if declared else "\t,;|")}
    delimiter = max(layouts, key=layouts.__getitem__)
    rows = _split(chain(head, lines), delimiter, layouts[delimiter][1])
    if all(column in head[0] for column in _WOOCOMMERCE):
        rows = ((line, [cell.replace("\\n", "\n") for cell in cells]) for line, cells in rows)
    return read_records(name, _records(f"{name}:", rows, reading.columns), reading)


def _usual_width(lines: list[str], delimiter: str) -> tuple[int, int]:
    """How many rows have the commonest width, and that width. No rows count if the table has one column."""
    widths = [len(cells) for _, cells in _split(lines, delimiter, None) if "".join(cells).strip()]
    # Commas in a column of prose make no table.
    wide = Counter(width for width in widths if width > 1)
    width, rows = max(wide.items(), key=lambda item: item[::-1], default=(1, 0))
    is_headed_by_one = widths[:1] == [1] and is_field_name(next(filter(str.strip, lines)).strip('"'), ())
    return (0, 1) if is_headed_by_one or rows < widths.count(1) else (rows, width)


def _split(lines: Iterable[str], delimiter: str, width: int | None) -> Iterator[Row]:
    """The rows, each after its line. A quotation mark that opens a cell and does not close it is part of the text."""
    fresh, again, held = iter(lines), deque[str](), list[str]()

    def feed() -> Iterator[str]:
        while (line := again.popleft() if again else next(fresh, None)) is not None:
            held.append(line)
            yield line + "\n"

    number = 1
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True):
                if len(held) > 1 and _swallows_rows(held, cells, delimiter, width):
                    break
                yield number, [held[0]] if width == 1 and len(cells) > 1 else cells
                number += len(held)
                held.clear()
            else:
                return
        except csv.Error:
            pass
        cells = [held[0]] if width == 1 else held[0].split(delimiter)
        yield number, cells if len(cells) == width else next(csv.reader(held[:1], delimiter=delimiter))
        number += 1
        again.extendleft(reversed(held[1:]))
        held.clear()


def _swallows_rows(lines: list[str], cells: list[str], delimiter: str, width: int | None) -> bool:
    """Whether lines that were read as one row are each a whole row: `"Big Tom` in one and `12"` in a later one."""
    counts = {line.count(delimiter) + 1 for line in lines if line}
    return counts == {width or max(counts)} != {1} and (delimiter == "\t" or len(cells) not in counts or len(cells) > 2)


def _records(place: str, rows: Iterable[Row], columns: Sequence[str]) -> Iterator[tuple[str, Any]]:
    """The rows under their header. Titles may stand above it, and a first row of unknown names may be a record."""
    rows = (row for row in rows if any(row[1]))
    head = list(islice(rows, 20))
    filled = [sum(bool(str(cell).strip()) for cell in cells) for _, cells in head]
    wide = [n for n, count in enumerate(filled) if 2 * count > max(filled)]
    if not wide:
        return
    named = [n for n in wide[:4] if any(is_field_name(str(cell), columns) for cell in head[n][1])]
    start = (named or wide)[0]
    header = [str(cell).strip() for cell in head[start][1]]
    if not named and any(cell.count(" ") > 3 or len(cell) > 40 or _CODE.fullmatch(cell) for cell in header):
        header = ["id" if _CODE.fullmatch(header[0]) else "", *[""] * (len(header) - 1)]
    firsts = {cell: n for n, cell in reversed(list(enumerate(header)))}
    names = [cell if cell and firsts[cell] == n else f"column {n + 1}" for n, cell in enumerate(header)]
    for line, cells in head[:start]:
        if notes := [cell for cell in map(str, cells) if cell.count(" ") > 6 or "。" in cell]:
            yield "", Document(f"{place}{line}", "\n".join(notes))
    margins = [name for n, name in enumerate(names) if not any(any(cells[n : n + 1]) for _, cells in head[start:])]
    for line, cells in chain(head[start + bool(named) :], rows):
        record = dict(zip(names, cells, strict=False))
        for name in margins:
            if record.get(name) == "":
                del record[name]
        if len(cells) > len(names):
            record["further columns"] = list(cells[len(names) :])
        yield f"{place}{line}", record


def read_workbook(name: str, path: Path, reading: Reading) -> Iterator[Document]:
    """Every sheet is a table of its own."""
    from python_calamine import CalamineWorkbook

    def records() -> Iterator[tuple[str, Any]]:
        for title in book.sheet_names:
            rows = book.get_sheet_by_name(title, load_merged_cells=False).iter_rows()
            yield from _records(f"{name}, {title}:", enumerate(rows, 1), reading.columns)

    with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as book:
        yield from read_records(name, records(), reading)


def read_parquet(name: str, path: Path, reading: Reading) -> Iterator[Document]:
    import polars as pl

    batches = pl.scan_parquet(path, glob=False).collect_batches(chunk_size=2000)
    rows = (row for batch in batches for row in batch.iter_rows(named=True))
    return read_records(name, ((f"{name}:{n}", row) for n, row in enumerate(rows, 1)), reading)
