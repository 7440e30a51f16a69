"""Tables of synonyms: pairs, one set a row, or id and term columns."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from typing import TYPE_CHECKING

from synet.core.progress import note
from synet.formats.columns import Layout, denies_synonymy, find_layout, is_column_name, is_one_way
from synet.formats.entries import PHASES, Concept, Entry, Phase, Reading, id_of, squeeze
from synet.formats.sheets import Row, delimited, split_rows
from synet.formats.solr import read_rule

if TYPE_CHECKING:
    from synet.engines.plan import Export

HEADER = ("id", "term", "role", "language", "new", "guarded", "phase")
_BLANKS = ("N/A", "n/a", "#N/A", "-", "\u2013", "\u2014")


def read_delimited(text: str, reading: Reading) -> Iterator[Entry]:
    """CSV, TSV and their like."""
    return read_table(split_rows(text, reading.source), reading)


def read_table(rows: Sequence[Row], reading: Reading) -> Iterator[Entry]:
    """Rows with one id make one set. Without ids, each row is a set of its own."""
    if _holds_rules(rows) and not reading.id_column:
        has_header = is_column_name(rows[0].cells[0]) and "," not in rows[0].cells[0]
        for row in rows[has_header if reading.header is None else reading.header :]:
            yield from read_rule(row.cells[0], row.line, reading)
        return
    layout = find_layout(rows, reading)
    body = [row for row in layout.body if not row.cells[0].startswith("# ")]
    if "role" not in layout.roles:
        body = _without_fillers(body, reading)
    if set(layout.roles) <= {"term"}:
        yield from (reading.group(row.cells, row.line) for row in body)
        return
    concepts: dict[str | int, Concept] = {}
    rules: dict[str | int, tuple[list[str], list[str], int, Phase]] = {}
    others = []
    for line, cells in _cells_by_role(layout, body):
        if any(map(denies_synonymy, cells["relation"])):
            others.append(line)
            continue
        key = cells["id"][0] if cells["id"] else line
        role, language = "".join(cells["role"][:1]).lower(), "".join(cells["language"][:1])
        if role in ("from", "to", "preferred"):
            cells[role] += cells.pop("term", [])
        if any(map(is_one_way, cells["relation"])) and not (cells["from"] or cells["to"]):
            cells["to"] = cells["preferred"] + cells["term"]
            cells["from"] = cells["to"][:1]
        if cells["from"] or cells["to"]:
            phase = next((phase for phase in PHASES if phase in cells["phase"]), PHASES[0])
            inputs, outputs, _, _ = rules.setdefault(key, ([], [], line, phase))
            inputs += cells["from"] or cells["term"]
            outputs += cells["to"] or cells["term"]
            continue
        concept = concepts.get(key) or concepts.setdefault(key, Concept(line))
        terms = cells["preferred"] + cells["term"]
        for term in terms:
            concept.add(term, language, preferred=term in cells["preferred"])
        concept.new += terms if cells["new"] == ["yes"] else []
        concept.guarded += terms if cells["guarded"] == ["yes"] else []
    if others:
        note(f"{reading.source}: left out {len(others):,} rows of other relations, the first on line {others[0]}.")
    yield from (concept.finish(reading, key if isinstance(key, str) else None) for key, concept in concepts.items())
    for inputs, outputs, line, phase in rules.values():
        if inputs and outputs:
            yield reading.rule(inputs, outputs, line, phase)
        else:
            reading.refuse("a one-way rule needs both a 'from' and a 'to' term. Add the missing one.", line)


def _holds_rules(rows: Sequence[Row]) -> bool:
    """Whether the table is one column of Solr rules."""
    if any(len(row.cells) != 1 for row in rows):
        return False
    return 2 * sum("," in row.cells[0] or "=>" in row.cells[0] for row in rows) >= len(rows) > 0


def _without_fillers(body: list[Row], reading: Reading) -> list[Row]:
    """`N/A` in one row may be a term. In several it stands for an empty cell."""
    counts = Counter(cell for row in body for cell in row.cells[1:] if cell in _BLANKS)
    fillers = {cell for cell, count in counts.items() if count > 2}
    if not fillers:
        return body
    note(f"{reading.source}: took {' and '.join(map(repr, sorted(fillers)))} for an empty cell.")
    return [Row(row.line, ["" if cell in fillers else cell for cell in row.cells]) for row in body]


def _cells_by_role(layout: Layout, body: Sequence[Row]) -> Iterator[tuple[int, dict[str, list[str]]]]:
    listed = [n for n, role in enumerate(layout.roles) if role == "list"]
    lists = "".join(row.cells[n] for row in body for n in listed if n < len(row.cells))
    mark = next((mark for mark in "|;；\n、,，" if mark in lists), "|")
    for row in body:
        cells: dict[str, list[str]] = defaultdict(list)
        for role, cell in zip(chain(layout.roles, repeat(layout.rest)), row.cells, strict=False):
            if role == "list":
                cells["term"] += filter(squeeze, cell.split(mark))
            elif cell:
                cells[role].append(cell)
        yield row.line, cells


def table_rows(export: Export) -> list[tuple[str, ...]]:
    """One term a row, under its set's id, so that nothing is lost and a spreadsheet can sort and filter it."""
    rows: list[tuple[str, ...]] = [HEADER]
    for group in export.thesaurus.sets:
        identifier, languages = group.concept or id_of(group), defaultdict(list)
        for term, language in group.languages:
            languages[term].append(language)
        for term in group.new if export.only_new else group.terms:
            role = "preferred" if term in group.preferred else "synonym"
            marks = ["yes" if term in marked else "" for marked in (group.new, group.guarded)]
            rows += [(identifier, term, role, language, *marks, "") for language in languages[term] or [""]]
    for rule in export.thesaurus.rules:
        identifier = id_of(rule)
        for role, terms in (("from", rule.inputs), ("to", rule.outputs)):
            rows += [(identifier, term, role, "", "", "", rule.phase) for term in terms]
    return rows


def write_csv(export: Export) -> Iterator[str]:
    """The table as CSV."""
    yield delimited(table_rows(export))
