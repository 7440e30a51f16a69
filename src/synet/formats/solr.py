"""Solr rules, which are also the rule syntax of Elasticsearch and OpenSearch."""

import re
from collections import Counter
from collections.abc import Iterator

from synet.core.errors import InputError
from synet.formats.entries import Entry, Flaw, Phase, Reading, Slip, sides_of, squeeze, weigh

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
    if arrow := _ARROW.search(rule):
        problem = f"Lucene does not know '{arrow[0].strip()}', and reads it as part of a term."
        problem += " Write a, b for both directions, or a => a, b for one."
        if not reading.lenient:
            raise InputError(reading.source, problem, line)
        reading.flaws.append(Flaw("arrow", line, stripped, problem))
    sides = split_rule(rule)
    kept = [[term for term in map(term_in, side) if term] for side in sides]
    if len(sides) > 2:
        return reading.refuse("a rule has one => at most. Split the rule, or write \\=> inside a term.", line, text)
    if len(sides) == 2 and not all(kept):
        return reading.refuse("one side of => is empty. Give it a term, or delete the rule.", line, text)
    if len(kept) == 2 or not expand:
        entry = reading.rule(kept[0], kept[1] if kept[1:] else kept[0][:1], line, phase)
    else:
        entry = reading.group(kept[0], line) if phase == "search" else reading.rule(kept[0], kept[0], line, phase)
    if reading.lenient:
        reading.rule_texts[id(entry)] = text
        reading.flaws += (
            Flaw(kind, line, part, problem, entry) for kind, part, problem in _slips(stripped, sides, kept, comment)
        )
    yield entry


def _slips(text: str, sides: list[list[str]], kept: list[list[str]], comment: str) -> Iterator[tuple[Slip, str, str]]:
    if comment:
        problem = f"a comment must begin in the first column, so Lucene reads '{comment.strip()}' as part of a term."
        yield "inline-comment", comment, f"{problem} Move it to its own line."
    for side, terms in zip(sides, kept, strict=True):
        if len(terms) < len(side) and any(term.isspace() for term in side):
            yield "empty-term", text, "a term is empty. Remove the spare comma."
        if repeated := [term for term, count in Counter(terms).items() if count > 1]:
            yield "repeated-term", repeated[0], "the rule lists it twice. Remove one."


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


def respell_rule(text: str, entry: Entry) -> str:
    """A rule's text, changed to say what the entry says. The terms that stay keep their spelling, order and spaces."""
    sides, (inputs, outputs) = split_rule(text), sides_of(entry)
    if len(sides) == 1 and set(inputs) == set(outputs):
        return _respell_side(sides[0], inputs)
    if len(sides) == 1:
        return f"{_respell_side(sides[0], inputs).rstrip()} => {spell_terms(outputs)}"
    return f"{_respell_side(sides[0], inputs)}=>{_respell_side(sides[1], outputs)}"


def _respell_side(pieces: list[str], terms: tuple[str, ...]) -> str:
    spelt: dict[str, str] = {}
    for piece, term in zip(pieces, weigh(map(term_in, pieces))[0], strict=True):
        spelt.setdefault(squeeze(term), piece)
    space = " " * (len(pieces) < 2 or pieces[1][:1] == " ")
    added = [spell_terms((term,)) for term in terms if term not in spelt]
    kept = ",".join(piece for term, piece in spelt.items() if term in terms).strip()
    whole = ",".join(pieces)
    before, after = whole[: len(whole) - len(whole.lstrip())], whole[len(whole.rstrip()) :]
    return before + f",{space}".join(filter(None, [*added, kept])) + after
