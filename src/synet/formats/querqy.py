"""Querqy's common rules."""

import re
from collections.abc import Iterator

from synet.core.progress import note
from synet.formats.entries import Entry, Reading, regroup, squeeze

SYNONYM = re.compile(r"SYNONYM\s*(?:\([^)]*\))?\s*:(.*)", re.IGNORECASE)
_BEFORE_COMMENT = re.compile(r"(?:[^\\#]|\\.?)*")
_CONDITIONAL = re.compile(r'(?<!\\)["*]|\b(AND|OR|NOT)\b')


def read_querqy(text: str, reading: Reading) -> Iterator[Entry]:
    """The SYNONYM instructions. Boosts, filters, and inputs with wildcards, anchors or operators are not synonyms."""
    lists: dict[str, list[str]] = {}
    lines: dict[str, int | None] = {}
    current: list[str] | None = None
    conditional = []
    for number, raw in enumerate(text.split("\n"), 1):
        line = found[0].strip() if (found := _BEFORE_COMMENT.match(raw)) else ""
        if synonym := SYNONYM.match(line):
            if current is None:
                reading.refuse("a SYNONYM needs a line 'input =>' above it. Add one.", number, line)
            else:
                current.append(_unescape(synonym[1]))
        elif line.endswith("=>"):
            term, current = _unescape(line[:-2]), []
            if _CONDITIONAL.search(line) or not term:
                conditional.append(number)
            else:
                current = lists.setdefault(term, [])
                lines.setdefault(term, number)
    if conditional:
        note(f"{reading.source}: left out {len(conditional):,} conditional rules, the first on line {conditional[0]}.")
    return regroup({term: others for term, others in lists.items() if others}, lines, reading)


def _unescape(text: str) -> str:
    return squeeze(re.sub(r"\\(.)", r"\1", text))
