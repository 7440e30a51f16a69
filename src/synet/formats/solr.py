"""Solr rules, which are also the rule syntax of Elasticsearch and OpenSearch."""

import re
from collections.abc import Iterator

from synet.formats.entries import Entry, Flaw, Phase, Reading

_PIECES = re.compile(r"\\.?|=>|,|[^\\=,]+|=", re.DOTALL)
_COMMENT = re.compile(r"(?<=[^\s,>])\s+#\s+[^\W\d_].*")
_ARROW = re.compile(r"(?<=[^\s,>])\s(<?-+>|[→↔⇒])\s+(?=[^\s,=])|(?<!\\)<=>")
_SPECIAL = re.compile(r"[\\,]|=>|^#|(?<=\s)(#|<?-+>|[→↔⇒])(?=\s)|<$", re.MULTILINE)


def read_solr(text: str, reading: Reading) -> Iterator[Entry]:
    """A file with one rule a line."""
    for number, line in enumerate(text.split("\n"), 1):
        if line and line[0] != "#":
            yield from read_rule(line, number, reading)


def read_rule(
    text: str, line: int | None, reading: Reading, phase: Phase = "search", *, expand: bool = True
) -> Iterator[Entry]:
    """One rule. Slips that leave its meaning clear are noted as flaws, although Lucene is stricter.

    Without `expand`, a list of terms means that each is replaced by the first.
    """
    stripped = text.strip()
    if not stripped:
        reading.flaws.append(Flaw("empty-term", line, text, "this line holds only spaces. Empty it."))
        return
    if stripped[0] == "#":
        if text[0] != "#":
            problem = "an indented comment is read as a rule. Move the # to the first column."
            reading.flaws.append(Flaw("stray-comment", line, stripped, problem))
        return
    rule, comment = without_comment(text)
    if comment:
        problem = f"a comment must begin in the first column, so Lucene reads '{comment.strip()}' as part of a term."
        reading.flaws.append(Flaw("inline-comment", line, comment, f"{problem} Move it to its own line."))
    if arrow := _ARROW.search(rule):
        problem = f"Lucene does not know '{arrow[0].strip()}', and reads it as part of a term."
        return reading.refuse(f"{problem} Write a, b for both directions, or a => a, b for one.", line, text)
    sides = split_rule(rule)
    kept = [[term for term in map(term_in, side) if term] for side in sides]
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
    if len(kept) == 2 or not expand:
        yield reading.rule(kept[0], kept[1] if kept[1:] else kept[0][:1], line, phase)
    else:
        yield reading.group(kept[0], line) if phase == "search" else reading.rule(kept[0], kept[0], line, phase)


def without_comment(text: str) -> tuple[str, str]:
    """A rule, and the comment after it."""
    found = _COMMENT.search(text) if "#" in text else None
    return (text[: found.start()], found[0]) if found else (text, "")


def split_rule(text: str) -> list[list[str]]:
    """The sides of a rule, each as the text between its commas, spaces and escapes included."""
    if "\\" not in text:
        return [side.split(",") for side in text.split("=>")]
    sides = [[""]]
    for piece in _PIECES.findall(text):
        if piece == "=>":
            sides.append([""])
        elif piece == ",":
            sides[-1].append("")
        else:
            sides[-1][-1] += piece
    return sides


def term_in(spelt: str) -> str:
    """The term that the text between two commas spells."""
    return (re.sub(r"(?s)\\(.)", r"\1", spelt) if "\\" in spelt else spelt).strip()


def spell_terms(terms: tuple[str, ...]) -> str:
    """One side of a rule, escaped."""
    if _SPECIAL.search("\n".join(terms)):
        terms = tuple(_SPECIAL.sub(r"\\\g<0>", term) for term in terms)
    return ", ".join(terms)
