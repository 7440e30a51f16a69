"""Rows of text in and out of CSV, TSV and spreadsheet files. A cell that looks like a formula stays text."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import IO, Any, NamedTuple

from synet.core.errors import InputError, SynetError
from synet.core.files import StrPath, open_bytes, open_text, suffix, write_atomically

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_WORKBOOK_ROWS = 1 << 20


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_sheet(path: StrPath, *, encoding: str | None = None) -> list[Row]:
    """The rows of a table that are not blank, with trimmed cells. Of a workbook, the first sheet that has any."""
    if suffix(path) in WORKBOOKS:
        return next(iter(read_workbook(path).values()), [])
    with open_text(path, encoding=encoding) as stream:
        return split_rows(stream.read(), str(path))


def read_workbook(path: StrPath) -> dict[str, list[Row]]:
    """The rows of each sheet that has any, by its name."""
    from python_calamine import CalamineError, CalamineWorkbook

    with open_bytes(path) as stream:
        content = io.BytesIO(stream.read())
    try:
        book = CalamineWorkbook.from_filelike(content)
        cells = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in book.sheet_names
        }
    except CalamineError as error:
        raise InputError(path, f"this is not a readable workbook ({error}). Save it again as .xlsx or CSV.") from error
    return {name: rows for name, values in cells.items() if (rows := as_rows(values))}


def as_rows(values: Iterable[Iterable[Any]], first_line: int = 1) -> list[Row]:
    """Typed values, from a workbook or a data frame, as rows of text."""
    rows = (Row(line, [_as_text(value) for value in row]) for line, row in enumerate(values, first_line))
    return [row for row in rows if any(row.cells)]


def frame_rows(frame: Any) -> list[Row]:
    """The rows of a data frame of Polars or pandas, under its header. Columns that are only numbered have none."""
    names = list(map(str, frame.columns))
    values = frame.iter_rows() if hasattr(frame, "iter_rows") else frame.to_numpy(object, na_value=None)
    header = [] if all(re.fullmatch(r"(column_)?\d+", name) for name in names) else [Row(0, names)]
    return header + as_rows(values)


def _as_text(value: Any) -> str:
    if isinstance(value, float):
        return "" if value != value else str(int(value)) if value.is_integer() else str(value)
    if isinstance(value, Iterable) and not isinstance(value, str):
        return json.dumps(list(map(str, value)), ensure_ascii=False)
    return "" if value is None else str(value).strip()


def split_rows(text: str, source: str, separator: str | None = None) -> list[Row]:
    """The rows of delimited text. The separator is found out, unless it is given."""
    if declared := re.match(r'"?sep=(.)"?\n', text):
        separator, text = declared[1], text[declared.end() - 1 :]
    elif separator is None:
        separator = _separator(text[:50_000], "\t" if suffix(source) in (".tsv", ".tab") else ",")
    try:
        return list(_rows(text, separator, csv.QUOTE_MINIMAL, source))
    except InputError:
        if separator != "\t":
            raise
        # Most tab-separated files quote nothing, so a quotation mark is part of its term.
        return list(_rows(text, separator, csv.QUOTE_NONE, source))


def _separator(sample: str, usual: str) -> str:
    """The mark that splits the most rows, then splits them the most evenly, and then comes first in them."""

    def merit(mark: str) -> tuple[int, int, int]:
        widths = Counter(line.count(mark) for line in lines if mark in line)
        return widths.total(), max(widths.values(), default=0), firsts[mark]

    lines = [line for line in re.sub(r'"[^"\n]*"', "", sample).split("\n") if not line.startswith("#")]
    firsts = Counter(found[0] for line in lines if (found := re.search(r"[\t;|，]|,(?! )", line)))
    best = max([usual, "\t", ";", ",", "|", "，"], key=merit)
    return usual if usual == "\t" and 2 * merit(usual)[0] > merit(best)[0] else best


def _rows(text: str, separator: str, quoting: Any, source: str) -> Iterator[Row]:
    # With strict on, padding after a closing quote would be an error.
    text = re.sub(rf'(?<=[^"{re.escape(separator)} ]") +(?={re.escape(separator)}|$)', "", text, flags=re.MULTILINE)
    reader = csv.reader(io.StringIO(text), delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            cells = [as_typed(cell.strip()) for cell in row]
            if any(cells):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(source, f'a quoted cell is broken ({error}). Write a quote in a cell as "".', line) from error


def as_typed(cell: str) -> str:
    """A cell without the apostrophe that keeps a spreadsheet from running it."""
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def write_sheet(path: StrPath, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Write a table as `.xlsx`, `.tsv` or, for any other ending, CSV."""
    if suffix(path) == ".xlsx":
        with write_atomically(path, binary=True) as stream:
            write_workbook(stream, [header, *rows])
    else:
        # Excel takes a file without a byte order mark to be in the system's own encoding.
        with write_atomically(path, encoding="utf-8-sig") as stream:
            stream.write(delimited([header, *rows], "\t" if suffix(path) == ".tsv" else ","))


def delimited(rows: Iterable[Sequence[Any]], separator: str = ",") -> str:
    """Rows as CSV. A cell that a spreadsheet would run as a formula gets an apostrophe, which reading takes off."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row] for row in rows
    )
    return text.getvalue()


def write_workbook(stream: IO[bytes], rows: Sequence[Sequence[Any]]) -> None:
    """Rows as one sheet, whose first row stays in view."""
    write_sheets(stream, {"Sheet1": rows})


def write_sheets(stream: IO[bytes], sheets: Mapping[str, Sequence[Sequence[Any]]]) -> None:
    """A workbook with these sheets."""
    import xlsxwriter

    if (most := max(map(len, sheets.values()), default=0)) > _WORKBOOK_ROWS:
        raise SynetError(f"A sheet holds {_WORKBOOK_ROWS:,} rows, and this table has {most:,}. Write it as CSV.")
    with xlsxwriter.Workbook(stream, {"constant_memory": True, "nan_inf_to_errors": True}) as book:
        as_text = book.add_format({"num_format": "@"})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, max(map(len, rows), default=1) - 1, 22)
            for down, row in enumerate(rows):
                for across, cell in enumerate(row):
                    if isinstance(cell, int | float):
                        sheet.write_number(down, across, cell)
                    elif cell:
                        sheet.write_string(down, across, str(cell), as_text)
