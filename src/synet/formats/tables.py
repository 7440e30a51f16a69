"""Tables of synonyms: pairs, one set a row, or id and term columns."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, repeat

from synet.formats.columns import Layout, denies_synonymy, find_layout
from synet.formats.entries import PHASES, Concept, Entry, Phase, Reading, id_of, squeeze
from synet.formats.plan import Export
from synet.formats.sheets import Row, delimited, split_rows
from synet.progress import note

HEADER = ("id", "term", "role", "language", "new", "guarded", "phase")


def read_delimited(text: str, reading: Reading) -> Iterator[Entry]:
    """CSV, TSV and their like."""
    return read_table(split_rows(text, reading.source), reading)


def read_table(rows: Sequence[Row], reading: Reading) -> Iterator[Entry]:
    """Rows with one id make one set. Without ids, each row is a set of its own."""
    layout = find_layout(rows, reading)
    body = [row for row in layout.body if not row.cells[0].startswith("# ")]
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
