"""Changing a few entries in a synonym file's own text, so that its comments, layout and other entries stay."""

import csv
import io
import json
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from synet.core.errors import InputError
from synet.core.progress import show_progress
from synet.formats.columns import is_header
from synet.formats.entries import Entry, Reading, entries_of, sides_of, terms_of, thesaurus_of
from synet.formats.outline import Outline
from synet.formats.reading import read_text
from synet.formats.sheets import as_typed, delimited
from synet.formats.solr import respell_rule, without_comment
from synet.formats.structured import dump
from synet.formats.tables import read_table
from synet.records import Thesaurus

_CHECKS = 64
"""How often a file is read again at most, to find the changes that do not come out as meant."""
_GAP = "\0"
"""Stands for a deleted item, until all patches are made."""
_ID = re.compile(r"""(?<![\w.])((?:id|objectID)["']?\s*:\s*["']?[^"',}\n]+)""")
_SPELLINGS: tuple[Callable[[str], str], ...] = (
    lambda text: json.dumps(text, ensure_ascii=False)[1:-1],
    lambda text: json.dumps(text)[1:-1],
    lambda text: text.replace("'", "''"),
    lambda text: text.replace('"', '""'),
    str,
)
"""How JSON, YAML and CSV may write a text inside their quotes."""


class Change(NamedTuple):
    """An entry, and what takes its place."""

    entry: Entry
    replacements: Sequence[Entry]


class _Patch(NamedTuple):
    start: int
    end: int
    text: str


def patch_text(reading: Reading, thesaurus: Thesaurus, changes: Sequence[Change]) -> tuple[str, list[Change]]:
    """The text that was read, with the changes made, and the changes that its format or layout does not allow.

    The result is read again, and a change counts only if every term then finds just what it should.
    """
    patcher = _Patcher(reading)
    patches = {id(change): patcher.patches(change) for change in changes}
    made: list[Change] = []
    waiting = [[change for change in changes if patches[id(change)]]]

    def patched(some: list[Change]) -> str:
        return _apply(patcher.text, [patch for change in some for patch in patches[id(change)]])

    for _ in range(_CHECKS):
        if not waiting:
            break
        tried = waiting.pop()
        if _reads_as(patched(made + tried), reading, changed(thesaurus, made + tried)):
            made += tried
        elif len(tried) > 1:
            waiting += [tried[len(tried) // 2 :], tried[: len(tried) // 2]]
    done = set(map(id, made))
    return patched(made), [change for change in changes if id(change) not in done]


def patch_sheets(reading: Reading, changes: Sequence[Change]) -> tuple[dict[str, list[list[str]]], list[Change]]:
    """The same for a workbook: its sheets' cells with the changes made, each sheet patched as delimited text."""
    waiting, sheets = {(change.entry, change.entry.line): change for change in changes}, {}
    for name, rows in reading.sheets.items():
        cells = {row.line: row.cells for row in rows}
        text = delimited((cells.get(line, []) for line in range(1, rows[-1].line + 1)), "\t")
        own = replace(reading.again(), source=f"{name}.tsv", format="csv", text=text)
        with suppress(InputError):  # a sheet of notes
            thesaurus = read_text(text, own)
            # A cell with several lines moves the rows below it, so the entries are matched by their order.
            originals = entries_of(thesaurus_of(list(read_table(rows, reading.again()))))
            pairs = zip(((entry, entry.line) for entry in originals), entries_of(thesaurus), strict=False)
            wanted = {key: Change(twin, waiting[key].replacements) for key, twin in pairs if key in waiting}
            text, unmade = patch_text(own, thesaurus, list(wanted.values()))
            waiting = {key: change for key, change in waiting.items() if key not in wanted or wanted[key] in unmade}
        sheets[name] = [list(map(as_typed, row)) for row in csv.reader(io.StringIO(text), delimiter="\t")]
    return sheets, list(waiting.values())


def changed(thesaurus: Thesaurus, changes: Iterable[Change]) -> list[Entry]:
    """The entries, with the changes made."""
    replacements = {id(change.entry): change.replacements for change in changes}
    return [new for entry in entries_of(thesaurus) for new in replacements.get(id(entry), [entry])]


def _apply(text: str, patches: list[_Patch]) -> str:
    pieces, at = [], 0
    for start, end, new in sorted(patches):
        pieces += [text[at:start], new]
        at = max(at, end)
    # Where the first items of a list are deleted, the comma after them is left over.
    return re.sub(rf"(?<=\[){_GAP}+\s*,[ \t]*|{_GAP}", "", "".join([*pieces, text[at:]]))


def _reads_as(text: str, reading: Reading, expected: list[Entry]) -> bool:
    try:
        with show_progress(False):
            found = _finds(entries_of(read_text(text, reading.again())))
    except InputError:
        return False
    wanted = _finds(expected)
    return found.keys() == wanted.keys() and all(
        lists == wanted[key] or frozenset().union(*lists) == frozenset().union(*wanted[key])
        for key, lists in found.items()
    )


def _finds(entries: Iterable[Entry]) -> dict[tuple[str, str], set[frozenset[str]]]:
    """For each term and phase, the lists of terms that it leads to."""
    finds = defaultdict(set)
    for entry in entries:
        inputs, outputs = sides_of(entry)
        listed = frozenset(outputs)
        for term in inputs:
            if listed != {term}:
                finds[term, getattr(entry, "phase", "search")].add(listed)
    return finds


def _spelt(term: str) -> str:
    """A pattern for a term as a list holds it: bare or quoted, with its weight or language tag."""
    forms = "|".join(re.escape(form) for form in dict.fromkeys(spell(term) for spell in _SPELLINGS))
    weighed = rf"(?:{forms})(?:[|^]\d*\.\d+| \(0\.\d+\))?"
    return rf"""(?:"{weighed}"(?:@[\w-]+)?|'{weighed}'|{weighed})"""


def _without(text: str, term: str) -> str:
    """A list in any syntax, without one of its terms and the mark or line that goes with it."""
    spelt = _spelt(term)
    for pattern in (
        rf"\n[ \t]*- {spelt}(?=[ \t]*(?:#|$))",
        rf"\s*[,;|\t]\s*{spelt}(?=\s*(?:[,;|\t\]\"'}}#]|\s\.)|[ \t]*$)",
        rf"(?:^|(?<=[\[\"'\t,;|:])|(?<=Label))(\s*){spelt}\s*[,;|\t]\s*",
        rf"(?<=\[)\s*{spelt}\s*(?=\])",
    ):
        if found := re.search(pattern, text, re.MULTILINE):
            return text[: found.start()] + "".join(found.groups()) + text[found.end() :]
    return text


def _with(text: str, terms: Iterable[str]) -> str:
    """The text, with more terms at the start of its last list in brackets."""
    before, bracket, after = text.rpartition("[")
    return before + bracket + "".join(f"{dump(term)}, " for term in terms) + after if bracket else text


class _Patcher:
    """Works out the patches for each change. They may be wrong, and are checked by reading the result."""

    def __init__(self, reading: Reading) -> None:
        self.reading, self.text = reading, reading.text or ""
        self.starts = [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]
        self.taken: set[int] = set()

    def patches(self, change: Change) -> list[_Patch]:
        if change.entry.line is None:
            return []
        match self.reading.format:
            case "json" | "yaml":
                return self._in_tree(change)
            case "solr" | "jsonl" | "csv" if self._is_on_its_line(change.entry):
                start, end = self._line(change.entry)
                return self._in_unit(change, start, end, "\n") or [_Patch(start, end + 1, "")]
            case _:
                return self._in_statements(change)

    def _line(self, entry: Entry) -> tuple[int, int]:
        """Where the entry's first line starts and ends."""
        number = entry.line or 1
        return self.starts[number - 1], self.starts[number] - 1

    def _is_on_its_line(self, entry: Entry) -> bool:
        line = self.text[slice(*self._line(entry))]
        return id(entry) in self.reading.rule_texts or all(re.search(_spelt(term), line) for term in terms_of(entry))

    def _in_unit(self, change: Change, start: int, end: int, joiner: str) -> list[_Patch]:
        """The text of one entry, written again for each replacement. A copy gets an id of its own."""
        copies = [self._rewritten(self.text[start:end], change.entry, new) for new in change.replacements]
        if self.reading.format != "solr":
            copies[1:] = [_ID.sub(rf"\1-{n}", copy, count=1) for n, copy in enumerate(copies[1:], 2)]
        elif comment := without_comment(self.text[start:end])[1]:
            copies = [comment.strip(), *(without_comment(copy)[0] for copy in copies)]
        return [_Patch(start, end, joiner.join(copies))] if copies else []

    def _rewritten(self, unit: str, entry: Entry, new: Entry) -> str:
        if (rule := self.reading.rule_texts.get(id(entry))) is not None:
            rule = without_comment(rule)[0]
            spellings = [str] if self.reading.format == "solr" else _SPELLINGS
            spell = next((spell for spell in spellings if spell(rule) in unit), str)
            before, _, after = unit.rpartition(spell(rule))
            return before + spell(respell_rule(rule, new)) + after
        for term in set(terms_of(entry)) - set(terms_of(new)):
            unit = self._without_cell(unit, term) if self._has_columns else _without(unit, term)
        return _with(unit, [term for term in sides_of(new)[1] if term not in sides_of(entry)[1]])

    @cached_property
    def _has_columns(self) -> bool:
        rows = (re.split("[,;\t|]", line.replace('"', "")) for line in self.text.split("\n", 12)[:12])
        return self.reading.format == "csv" and (bool(self.reading.header) or any(map(is_header, rows)))

    def _without_cell(self, row: str, term: str) -> str:
        """Under a header a cell is emptied, so that the others stay in their columns."""
        mark = re.escape(max(",;\t|", key=self.text[: self.starts[min(12, len(self.starts) - 1)]].count))
        for cell in re.finditer(rf'\s*"(?:[^"]|"")*"|[^{mark}]+', row):
            if re.fullmatch(_spelt(term), cell[0].strip()):
                return row[: cell.start()] + row[cell.end() :]
            if (shorter := _without(cell[0], term)) != cell[0]:
                return row[: cell.start()] + shorter + row[cell.end() :]
        return row

    def _in_statements(self, change: Change) -> list[_Patch]:
        """Where each label has a line or a statement of its own, those of the terms that go are deleted."""
        kept = {term for new in change.replacements[:1] for term in terms_of(new)}
        gone = [term for term in terms_of(change.entry) if term not in kept]
        # With a single label a concept has no synonyms, and need not go.
        gone = gone if kept else gone[1:]
        start, patches = self._line(change.entry)[0], []
        for term in gone if len(change.replacements) < 2 else ():
            mention = re.compile(rf"(?:^|[\"'>,;\t|]|: )\s*{_spelt(term)}(?=[\"'<,;\t|]|\s*(?:$|[>#.]))", re.MULTILINE)
            if not (found := mention.search(self.text, start)):
                return []
            begin = self.text.rfind("\n", 0, found.end()) + 1
            line = self.text[begin : self.starts[bisect_right(self.starts, begin)] - 1]
            patches.append(self._without_label(line, begin, term))
        return patches

    def _without_label(self, line: str, begin: int, term: str) -> _Patch:
        end = begin + len(line)
        if self.reading.format == "skos":
            statement = rf"(?:;\s*)?[\w:]+Label\s+{_spelt(term)}(?=\s*[;.])|<([\w:]+)[^<>]*>{_spelt(term)}</\1>"
            if not re.search(statement, line):
                return _Patch(begin, end, _without(line, term))
            if (rest := re.sub(statement, "", line, count=1)).strip(" \t;"):
                return _Patch(begin, end, rest)
        return _Patch(begin, end + 1, "")

    @cached_property
    def _outline(self) -> Outline:
        return Outline(self.reading)

    def _in_tree(self, change: Change) -> list[_Patch]:
        entry, rule = change.entry, self.reading.rule_texts.get(id(change.entry))
        wanted = set(terms_of(entry)) if rule is None else {rule}
        start, end = self._line(entry)
        items = self._outline.items.get(rule or terms_of(entry)[0], ())
        here = [
            i for i in items if i.start <= end and i.end > start and wanted <= i.texts and i.start not in self.taken
        ]
        if not here:
            return self._in_map(change) if rule is None else []
        # The smallest that holds it. Of entries that are alike and on one line, the first is the one that stays.
        order = 1 if change.replacements else -1
        item = min(here, key=lambda item: (len(item.texts), not item.joiner, order * item.start))
        self.taken.add(item.start)
        return self._in_unit(change, item.start, item.end, item.joiner) or [_Patch(*item.whole, _GAP)]

    def _in_map(self, change: Change) -> list[_Patch]:
        """Each key's list loses the terms that the key is no longer to find."""
        patches = []
        inputs, outputs = sides_of(change.entry)
        for key in inputs:
            kept = {term for new in change.replacements if key in sides_of(new)[0] for term in sides_of(new)[1]}
            start, end = self._outline.values.get(key, (0, 0))
            text = self.text[start:end]
            for term in set(outputs) - kept - {key}:
                text = _without(text, term)
            patches.append(_Patch(start, end, _with(text, kept - set(outputs))))
        return patches
