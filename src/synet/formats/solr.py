"""Solr rules, which are also the rule syntax of Elasticsearch and OpenSearch."""

import re
from collections.abc import Iterator

from synet.formats.entries import Entry, Flaw, Phase, Reading

_PIECES = re.compile(r"\\.?|=>|,|[^\\=,]+|=", re.DOTALL)
_SPECIAL = re.compile(r"[\\,]|=>|^#", re.MULTILINE)


def read_solr(text: str, reading: Reading) -> Iterator[Entry]:
    """A file with one rule a line."""
    for number, line in enumerate(text.split("\n"), 1):
        if line and line[0] != "#":
            yield from read_rule(line, number, reading)


def read_rule(text: str, line: int | None, reading: Reading, phase: Phase = "search") -> Iterator[Entry]:
    """One rule. Slips that leave its meaning clear are noted as flaws, although Lucene is stricter."""
    stripped = text.strip()
    if not stripped:
        reading.flaws.append(Flaw("empty-term", line, text, "this line holds only spaces. Empty it."))
        return
    if stripped[0] == "#":
        if text[0] != "#":
            problem = "an indented comment is read as a rule. Move the # to the first column."
            reading.flaws.append(Flaw("stray-comment", line, stripped, problem))
        return
    sides = _split(text)
    kept = [[term for term in map(str.strip, side) if term] for side in sides]
    if len(sides) > 2:
        return reading.refuse("a rule has one => at most. Split the rule, or write \\=> inside a term.", line, text)
    if len(sides) == 2 and not all(kept):
        return reading.refuse("one side of => is empty. Give it a term, or delete the rule.", line, text)
    for side, terms in zip(sides, kept, strict=True):
        if len(terms) < len(side) and any(term.isspace() for term in side):
            reading.flaws.append(Flaw("empty-term", line, stripped, "a term is empty. Remove the spare comma."))
        if len(set(terms)) < len(terms):
            repeated = next(term for place, term in enumerate(terms) if term in terms[:place])
            reading.flaws.append(Flaw("repeated-term", line, repeated, "the rule lists it twice. Remove one."))
    if len(kept) == 1 and phase == "search":
        yield reading.group(kept[0], line)
    else:
        yield reading.rule(kept[0], kept[-1], line, phase)


def _split(text: str) -> list[list[str]]:
    """The sides of a rule, each as its terms, unescaped."""
    if "\\" not in text:
        return [side.split(",") for side in text.split("=>")]
    sides = [[""]]
    for piece in _PIECES.findall(text):
        if piece == "=>":
            sides.append([""])
        elif piece == ",":
            sides[-1].append("")
        else:
            sides[-1][-1] += piece[-1] if piece[0] == "\\" else piece
    return sides


def spell_terms(terms: tuple[str, ...]) -> str:
    """One side of a rule, escaped."""
    if _SPECIAL.search("\n".join(terms)):
        terms = tuple(_SPECIAL.sub(r"\\\g<0>", term) for term in terms)
    return ", ".join(terms)
