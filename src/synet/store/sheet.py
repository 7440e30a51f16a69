"""Pairs out to a spreadsheet, and decisions back."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from synet.core.errors import InputError, SynetError
from synet.core.files import StrPath, check_output, suffix
from synet.formats import sheets
from synet.formats.reading import is_path
from synet.store.asking import make_decision
from synet.store.decisions import Decision
from synet.store.rows import Finding
from synet.text.words import fold

HEADER = (
    "left",
    "right",
    "decision",
    "note",
    "status",
    "probability",
    "origin",
    "kind",
    "bridge",
    "sentence",
    "document",
    "key",
)
ENDINGS = (".xlsx", ".csv", ".tsv")

_WORDS = {
    "accept": ("accept", "accepted", "a", "yes", "y", "true", "1", "ok", "✓", "✔", "是", "接受"),
    "reject": ("reject", "rejected", "r", "no", "n", "false", "0", "否", "拒绝", "拒絕"),
    "one-way": ("oneway", "o", "→"),
    "merge": ("merge", "merged", "m", "合并", "合併"),
    "backwards": ("backwards", "b", "←"),
    "": ("", "skip", "s", "?", "suggested"),
}
_MEANINGS = {word: meaning for meaning, words in _WORDS.items() for word in words}
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_CONVERTED = re.compile(rf"(?i)true|false|#\w+[?!]|.*[?\ufffd].*|(?=.*\d)(?:[\W\d]|{_MONTHS}|e(?=[+-])|[ap]m)+")
"""What a spreadsheet leaves of a term that it took for a number, date or formula, or could not encode."""


def write_sheet(path: StrPath, findings: Iterable[Finding], *, force: bool) -> None:
    if suffix(path) not in ENDINGS:
        raise InputError(path, f"a sheet's name must end in {', '.join(ENDINGS)}. Rename it.")
    try:
        check_output(path, _is_blank_sheet, force=force)
    except InputError as error:
        raise InputError(path, "this exists, and may hold your work. Choose another name, or pass --force.") from error
    sheets.write_sheet(path, HEADER, map(_row, findings))


def _is_blank_sheet(path: Path) -> bool:
    rows = sheets.read_sheet(path)
    untouched = (len(row.cells) == len(HEADER) and not any(row.cells[2:4]) for row in rows[1:])
    return bool(rows) and tuple(rows[0].cells) == HEADER and all(untouched)


def _row(finding: Finding) -> tuple[Any, ...]:
    said = [(s.text, s.document) for pair in finding.evidence for s in pair.support]
    said += [(one.text, f"{one.kind} × {one.count}") for pair in finding.evidence for one in pair.examples]
    terms = finding.left, finding.right
    described = finding.status, round(finding.probability, 3), finding.origin, finding.kind, finding.evidence[0].bridge
    # The key holds the terms again, in a form that no spreadsheet takes for a number or a date.
    return *terms, "", "", *described, *(said[0] if said else ("", "")), json.dumps(terms)


def read_decisions(source: Any, encoding: str | None = None) -> list[Decision]:
    """The filled-in rows of a sheet, a data frame, or an iterable of `(left, right, decision)`."""
    name = str(source) if is_path(source) else "the given rows"
    rows = sheets.read_sheet(source, encoding=encoding) if is_path(source) else _given(source)
    names = ([fold(cell) for cell in row.cells] for row in rows)
    start, header = next(((n, cells) for n, cells in enumerate(names, 1) if {*HEADER[:3]} <= {*cells}), (0, []))
    if not header:
        raise InputError(name, "no row has the headings left, right and decision. Put them above their columns.")
    if twice := [heading for heading in HEADER[:3] if header.count(heading) > 1]:
        raise InputError(name, f"two columns are headed {twice[0]}. Rename one.", rows[start - 1].line)

    made: dict[frozenset[frozenset[str]], tuple[int, Decision]] = {}
    for line, cells in rows[start:]:
        if [fold(cell) for cell in cells] == header:
            continue
        try:
            decision = _decision(dict(zip(header, cells, strict=False)))
        except SynetError as error:
            raise InputError(name, str(error), line) from error
        if decision:
            first_line, first = made.setdefault(decision.subject, (line, decision))
            if first.verdict != decision.verdict:
                raise InputError(
                    name, f"“{decision}” contradicts line {first_line}, “{first}”. Clear one of them.", line
                )
    return [decision for _, decision in made.values()]


def _given(source: Any) -> list[sheets.Row]:
    if hasattr(source, "columns"):
        columns = list(source.columns)
        return sheets.as_rows([columns, *zip(*(source[column] for column in columns), strict=True)])
    rows = ([row.get(heading) for heading in HEADER[:4]] if isinstance(row, dict) else row for row in source)
    return sheets.as_rows([HEADER[:4], *rows], first_line=0)


def _decision(row: dict[str, str]) -> Decision | None:
    typed = row.get("decision", "")
    action = _MEANINGS.get(re.sub(r"[\s_.。-]", "", fold(typed)))
    if action is None:
        raise SynetError(
            f"“{typed}” is not a decision. Write accept, reject, one-way, backwards or merge, or leave it empty."
        )
    if not action:
        return None
    left, right = _restored([row.get("left", ""), row.get("right", "")], row.get("key", ""))
    if action == "backwards":
        action, left, right = "one-way", right, left
    return make_decision(action, left, right, "sheet", row.get("note", ""))


def _restored(cells: Sequence[str], key: str) -> Iterator[str]:
    """The terms as they were written out, where a spreadsheet has converted them. The curator's own edits stay."""
    try:
        written = json.loads(key)
    except ValueError:
        written = None
    if not (isinstance(written, list) and [type(term) for term in written] == [str, str]):
        written = cells
    for cell, term in zip(cells, written, strict=True):
        yield term if cell not in written and _CONVERTED.fullmatch(cell) else cell
