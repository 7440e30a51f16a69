"""Querqy's common rules."""

import re
from collections.abc import Iterator

from synet.core.progress import note
from synet.formats.analysis import Analyzer
from synet.formats.entries import SIGNATURE, Entry, Reading, regroup, squeeze
from synet.formats.plan import Export, Refusal, expansions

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


def _escape(term: str) -> str:
    return re.sub(r'[\\*#"]', r"\\\g<0>", term)


def check_term(term: str, analyzer: Analyzer) -> Refusal | None:
    """Some of Querqy's syntax has no escape."""
    if found := re.search(r":|=>|\$\d|^[@}]", term):
        return "syntax", f"Querqy gives '{found[0]}' a meaning of its own, and has no escape for it"
    return None


def write_querqy(export: Export) -> Iterator[str]:
    """A synonym's weight is the pair's probability, shared out among the senses of the input."""
    yield SIGNATURE + "\n"
    weights = {frozenset(term.lower() for term in pair): weight for pair, weight in export.weights.items()}
    # In lower case AND, OR and NOT are words. Querqy ignores case.
    for term, others in expansions(export.links(), export, str.lower).items():
        senses = len({id(link.entry) for link in others.values()})
        yield f"\n{_escape(term)} =>\n"
        for other in others:
            weight = weights.get(frozenset((term, other)), 1.0) if weights else 1.0
            yield f"  SYNONYM({max(round(weight / senses, 2), 0.01)}): {_escape(other)}\n"
