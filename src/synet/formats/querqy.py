"""Querqy's common rules."""

import re
from collections.abc import Iterator
from dataclasses import replace

from synet.core.progress import note
from synet.formats.entries import Entry, Reading, regroup, squeeze, terms_of
from synet.records import Rule, SynonymSet

SYNONYM = re.compile(r"SYNONYM\s*(?:\(\s*(\d*\.?\d+)?[^)]*\))?\s*:(.*)", re.IGNORECASE)
_FIELDS = re.compile(r"(?<!\S)([A-Za-z_][\w.]*|\{[\w.,]+\}):(?=[^\s/])")
_BEFORE_COMMENT = re.compile(r"(?:[^\\#]|\\.?)*")
_CONDITIONAL = re.compile(r'(?<!\\)["*]|\b(AND|OR|NOT)\b')


def read_querqy(text: str, reading: Reading) -> Iterator[Entry]:
    """The SYNONYM instructions. Boosts, filters, and inputs with wildcards, anchors or operators are not synonyms."""
    lists: dict[str, dict[str, float]] = {}
    lines: dict[str, int | None] = {}
    current: dict[str, float] | None = None
    conditional, fielded = [], []
    for number, raw in enumerate(text.split("\n"), 1):
        line = found[0].strip() if (found := _BEFORE_COMMENT.match(raw)) else ""
        if synonym := SYNONYM.match(line):
            if current is None:
                reading.refuse("a SYNONYM needs a line 'input =>' above it. Add one.", number, line)
            else:
                current[_term(synonym[2])] = float(synonym[1] or 1)
                fielded += [number] * bool(_FIELDS.search(synonym[2]))
        elif line.endswith("=>"):
            term, current = _term(line[:-2]), {}
            if _CONDITIONAL.search(line) or not term:
                conditional.append(number)
            else:
                current = lists.setdefault(term, {})
                lines.setdefault(term, number)
    if conditional:
        note(f"{reading.source}: left out {len(conditional):,} conditional rules, the first on line {conditional[0]}.")
    if fielded:
        note(f"{reading.source}: {len(fielded):,} synonyms lose their field, the first on line {fielded[0]}.")
    for entry in regroup({term: others for term, others in lists.items() if others}, lines, reading):
        yield from _weighed(entry, lists)


def _weighed(entry: Entry, lists: dict[str, dict[str, float]]) -> Iterator[Entry]:
    """An entry has one weight for a term. A set whose terms give another different weights is a rule for each."""
    inputs = entry.terms if isinstance(entry, SynonymSet) else entry.inputs
    outputs = terms_of(entry)
    weights = {pair for term in inputs for pair in lists.get(term, {}).items() if pair[0] in outputs}
    if len(dict(weights)) == len(weights):
        yield replace(entry, weights=tuple(sorted(pair for pair in weights if pair[1] != 1)))
        return
    for term in inputs:
        yield from _weighed(Rule((term,), outputs, source=entry.source, line=entry.line), lists)


def _term(text: str) -> str:
    return squeeze(re.sub(r"\\(.)", r"\1", _FIELDS.sub("", text)))
