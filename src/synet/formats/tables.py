"""Tables of synonyms: pairs, one set a row, or id and term columns."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat

from synet.formats.columns import Layout, find_layout
from synet.formats.entries import PHASES, Concept, Entry, Phase, Reading, weigh
from synet.formats.fields import LIST_MARKS, TERM_ROLES, Record, Role, role_of, seems_list, split_list, without_fillers
from synet.formats.sheets import Row, split_rows
from synet.formats.solr import read_rule

HEADER = ("id", "term", "role", "language", "new", "guarded", "phase")
_NO_ROW = re.compile(r"# |```|:?-{3,}:?$")
"""A comment, or a line that Markdown puts around a table or under its header."""
_SAMPLE = 1000
_ONE_TERM = "a cell with a comma was read as one term. If it lists several, name its column 'synonyms'"


def read_delimited(text: str, reading: Reading) -> Iterator[Entry]:
    """CSV, TSV and their like."""
    return read_table(split_rows(text, reading.source), reading)


def read_table(rows: Sequence[Row], reading: Reading) -> Iterator[Entry]:
    """Rows with one id make one set. Without ids, each row is a set of its own, unless it continues the one above."""
    if _holds_rules(rows) and not reading.id_column:
        has_header = role_of(rows[0].cells[0]) is not None and "," not in rows[0].cells[0]
        for row in rows[has_header if reading.header is None else reading.header :]:
            yield from read_rule(row.cells[0], row.line, reading)
        return
    layout = find_layout(rows, reading)
    body = [row for row in layout.body if not _NO_ROW.match(row.cells[0] or row.cells[-1])]
    if "role" not in layout.roles:
        body = [_without_fillers(row, reading) for row in body]
    marks = _list_marks(layout, body, reading)
    if set(layout.roles) <= {"term"} and not (marks or layout.head) and all(row.cells[0] for row in body):
        yield from (reading.group(row.cells, row.line) for row in body)
    else:
        yield from _read_records(_records(layout, body, marks, reading), reading)


def _read_records(records: Iterable[tuple[int, str | int, Record]], reading: Reading) -> Iterator[Entry]:
    concepts: dict[str | int, Concept] = {}
    rules: dict[str | int, tuple[list[str], list[str], int, Phase]] = {}
    for line, key, record in records:
        terms, language = record.of(*TERM_ROLES), "".join(record.of("language")[:1])
        role = "".join(record.of("role")[:1]).lower()
        phase = PHASES[PHASES.index(said[0])] if (said := record.of("phase")) and said[0] in PHASES else PHASES[0]
        if role in ("from", "to"):
            inputs, outputs, _, _ = rules.setdefault(key, ([], [], line, phase))
            (inputs if role == "from" else outputs).extend(terms)
        elif not role and len(terms) == 1 and "=>" in terms[0]:
            yield from read_rule(terms[0], line, reading, phase)
        elif sides := record.sides():
            yield from (entry for side in sides for entry in reading.checked_rule(*side, line, phase))
        else:
            concept = concepts.get(key) or concepts.setdefault(key, Concept(line))
            _add_labels(concept, record, role, language)
    yield from (concept.finish(reading, key if isinstance(key, str) else None) for key, concept in concepts.items())
    for rule in rules.values():
        yield from reading.checked_rule(*rule)


def _add_labels(concept: Concept, record: Record, role: str, language: str) -> None:
    terms, preferred = record.of(*TERM_ROLES), record.of("preferred")
    if not role:
        terms, weights = weigh(terms)
        concept.weights += weights
    for term in terms:
        concept.add(term, language, preferred=role == "preferred" or term in preferred, hidden=role == "hidden")
    concept.new += terms if record.of("new") == ["yes"] else []
    concept.guarded += terms if record.of("guarded") == ["yes"] else []


def _holds_rules(rows: Sequence[Row]) -> bool:
    """Whether the table is one column of Solr rules."""
    if any(len(row.cells) != 1 for row in rows):
        return False
    return 2 * sum("," in row.cells[0] or "=>" in row.cells[0] for row in rows) >= len(rows) > 0


def _without_fillers(row: Row, reading: Reading) -> Row:
    if (cells := without_fillers(row.cells)) is row.cells:
        return row
    reading.remark("took N/A, NULL, a dash or a spreadsheet's error for an empty cell", row.line)
    return Row(row.line, cells)


def _records(
    layout: Layout, body: Sequence[Row], marks: dict[int, str | None], reading: Reading
) -> Iterator[tuple[int, str | int, Record]]:
    """The line, the set's id or first line, and the fields of each row that gives synonyms, its head first."""
    # Where some rows are ticked as approved, the others are not.
    boxes = [n for n, role in enumerate(layout.roles) if role == "approved" and any(_column(body, n))]
    key: str | int = 0
    above: list[tuple[Role, list[str]]] = []
    for line, cells in body:
        columns = list(enumerate(zip(chain(layout.roles, repeat(layout.rest)), cells, strict=False)))
        if layout.head and layout.head < len(columns):
            columns.insert(0, columns.pop(layout.head))
        record = Record(
            [
                (role, split_list(cell, marks[n]) if n in marks and "=>" not in cell else [cell])
                for n, (role, cell) in columns
                if cell
            ]
        )
        if above and _continues(record, cells, layout):
            own = {role for role, _ in record.fields if role not in TERM_ROLES}
            head = next((n for n, (role, _) in enumerate(above) if role in TERM_ROLES and role != "list"), None)
            kept = [f for n, f in enumerate(above) if n == head or not (f[0] in TERM_ROLES or f[0] in own)]
            record = Record(kept + record.fields)
        else:
            key, above = next(iter(record.of("id")), line), record.fields
        if boxes and not record.of("approved"):
            reading.leave_out("not ticked as approved", line)
        elif reading.uses(record, line):
            yield line, key, record


def _continues(record: Record, cells: list[str], layout: Layout) -> bool:
    """Whether a row leaves its head or id blank to mean the one above, as merged cells do."""
    if layout.peers or "id" in record.roles:
        return False
    head = layout.head or next((n for n, role in enumerate(layout.roles) if role in TERM_ROLES), 0)
    if head < len(cells) and cells[head]:
        return "id" in layout.roles and layout.head is None and len(record.of(*TERM_ROLES)) == 1
    lone = sum(role in TERM_ROLES for role, _ in record.fields) == 1
    # A two-way row has no use for a column of inputs.
    return (lone or layout.head is not None) and not (layout.roles[head] == "from" and record.relation() == "both")


def _column(body: Sequence[Row], n: int) -> list[str]:
    return [row.cells[n] if n < len(row.cells) else "" for row in body]


def _list_marks(layout: Layout, body: Sequence[Row], reading: Reading) -> dict[int, str | None]:
    """The columns whose cells list several terms, each with what parts them, if that is not a comma."""
    terms = [n for n, role in enumerate(layout.roles) if role in TERM_ROLES]
    marks = {}
    for n in terms:
        cells = _column(body, n)
        if layout.roles[n] != "list":
            if len(terms) > 2 or "role" in layout.roles:
                continue
            others = _column(body, terms[0] + terms[-1] - n) if terms[1:] else [""] * len(body)
            sample = [(cell, head) for cell, head in zip(cells[:_SAMPLE], others, strict=False) if cell]
            lists = [seems_list(*pair) for pair in sample]
            if not any(lists) or 5 * sum(lists) < len(lists):
                for row, cell in zip(body, cells, strict=True):
                    if "," in cell and not re.search(r"\d,\d", cell):
                        reading.remark(_ONE_TERM, row.line)
                continue
        joined = re.sub(r"\|[\d.]+", "", "\0".join(cells))
        marks[n] = next((mark for mark in LIST_MARKS if mark in joined), None)
    return marks
