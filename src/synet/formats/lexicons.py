"""The line formats of published thesauri and ontologies: OBO, MyThes, Cilin and WordNet's prolog files."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from synet.formats.entries import Concept, Entry, Reading, tidy
from synet.records import SynonymSet

CILIN_ROW = re.compile(r"([A-Z][a-z]\d\d[A-Z]\d\d)([=#@])\s+(.*)")
MYTHES_HEAD = re.compile(r"([^|]*)\|(\d{1,6})\s*")
_PROLOG_FACT = re.compile(r"s\(\s*(\d+)\s*,\s*\d+\s*,\s*'(.*)'\s*,[^']*\)\s*\.")
_OBO_SYNONYM = re.compile(r'"((?:[^\\]|\\.)*?)"(?:\s*((?i:EXACT|BROAD|NARROW|RELATED))\b|\s*$|\s+(?:[\w:]+\s+)?[\[{!])')
"""The term ends at the quote before its scope, so that an unescaped one, as in `2,2',2"-nitrilo…`, is part of it."""
_OBO_VALUE = re.compile(r"(?:\\.|(?!\s!\s|\s\{\S+=).)*")
_MYTHES_TAG = re.compile(r"(?<!\S)\(([^()]*)\)(?!\S)")
_NO_SYNONYM = re.compile(
    r"\bant\S{1,3}n[iy]m|^ant\.|[аa]нт(он[иі]м|\.)|gegenteil|gegenwort|contrario|protipomenka|opak|ellentét"
    r"|generic|related|similar|(ober|unter)begriff|(over|under)begre[bp]|(nad|pod)(rzędn|pomenka|řazen|raden)"
    r"|h[iy]p(er|o)[oóòô]?n[iy]m|kategória|^kat\.|сходный|связанный|^пор\.",
    re.IGNORECASE,
)
"""How the thesauri of LibreOffice's languages tag antonyms, and broader, narrower, similar and related terms."""


def read_obo(text: str, reading: Reading) -> Iterator[Entry]:
    """Each term that is not obsolete, with its name and its exact synonyms."""
    concept, identifier = None, None
    for number, line in enumerate([*map(str.strip, text.split("\n")), "[End]"], 1):
        if line.startswith("["):
            if concept:
                yield concept.finish(reading, identifier)
            concept, identifier = Concept(number) if line.startswith("[Term]") else None, None
        elif concept:
            tag, _, value = (part.strip() for part in line.partition(":"))
            if tag == "id":
                identifier = _obo_value(value)
            elif tag == "name":
                concept.add(_obo_value(value), preferred=True)
            elif tag == "is_obsolete" and value.lower().startswith("true"):
                concept = None
            elif tag in ("synonym", "exact_synonym"):
                if not (quoted := _OBO_SYNONYM.match(value)):
                    reading.refuse(
                        'a synonym needs its quotes and a scope. Write synonym: "term" EXACT [].', number, line
                    )
                elif tag == "exact_synonym" or (quoted[2] or "").upper() == "EXACT":
                    concept.add(_obo_unescape(quoted[1]))


def _obo_value(value: str) -> str:
    """A tag's value without its trailing `{modifiers}` and `! comment`."""
    found = _OBO_VALUE.match(value)
    return _obo_unescape(found[0] if found else value).strip()


def _obo_unescape(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: " " if found[1] in "ntW" else found[1], text)


def read_mythes(text: str, reading: Reading) -> Iterator[Entry]:
    """A set for each sense. The file repeats a sense under each of its words, in lower case; we keep it once."""
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()][1:]
    senses: dict[frozenset[str], tuple[list[str], int]] = {}
    headword, left = "", 0
    for number, line in lines:
        if not left:
            if head := MYTHES_HEAD.fullmatch(line):
                headword, left = head[1].strip(), int(head[2])
            else:
                reading.refuse("an entry must begin with word|number of senses. Mend the count above it.", number, line)
            continue
        left -= 1
        # The first field is a part of speech or, in some languages, the relation of the whole row.
        kind, *cells = line.split("|")
        if any(map(_NO_SYNONYM.search, re.findall(r"^\s*\(([^()]*)\)", kind))):
            continue
        listed = tidy(map(_mythes_term, cells))
        terms = [*([] if headword.lower() in map(str.lower, listed) else [_mythes_term(headword)]), *listed]
        if len(terms) > 1:
            kept, _ = senses.setdefault(frozenset(term.lower() for term in terms), (terms, number))
            kept[0] = next((term for term in listed if term.lower() == kept[0].lower()), kept[0])
    return (reading.group(terms, number) for terms, number in senses.values())


def _mythes_term(cell: str) -> str:
    """The term without its usage tags, or nothing if a tag says that it is no synonym."""
    if "(" not in cell:
        return "" if cell.lstrip().startswith("≠") else cell
    return "" if any(map(_NO_SYNONYM.search, _MYTHES_TAG.findall(cell))) else _MYTHES_TAG.sub("", cell)


def read_cilin(text: str, reading: Reading) -> Iterator[Entry]:
    """The rows marked `=`. Those marked `#` are related words, and those marked `@` have no synonym."""
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if row := CILIN_ROW.match(line):
            if row[2] == "=":
                yield reading.group(row[3].split(), number, row[1])
        elif line and not re.match(r"#|[A-Z]([a-z](\d\d[A-Z]?)?)?\s", line):
            reading.refuse("a row must begin with a code such as Aa01A01=. Mend it.", number, line)


def read_wordnet(text: str, reading: Reading) -> Iterator[Entry]:
    """The facts `s(synset, number, 'word', …)` of `wn_s.pl`."""
    return read_facts(enumerate(text.split("\n"), 1), reading)


def read_facts(lines: Iterable[tuple[int | None, str]], reading: Reading) -> Iterator[SynonymSet]:
    """The synsets in numbered lines of WordNet's facts."""
    synsets: dict[str, Concept] = {}
    for number, line in ((number, line.strip()) for number, line in lines):
        if fact := _PROLOG_FACT.match(line):
            synsets.setdefault(fact[1], Concept(number)).add(fact[2].replace("''", "'"), preferred=True)
        elif line and not line.startswith(("%", ":-", "#")):
            reading.refuse("this is not a fact like s(100000001,1,'word',n,1,0). Mend it.", number, line)
    return (concept.finish(reading, synset) for synset, concept in synsets.items())
