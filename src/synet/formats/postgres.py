"""PostgreSQL's synonym and thesaurus dictionaries. Both replace every term of a sense by one of them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from synet.formats.entries import SIGNATURE, Entry, Reading, squeeze

PARSER_WORD = re.compile(r"(?!\d+-)[^\W_]+(?:-[^\W_]+)+|[^\W_]+")


def read_synonym_dictionary(text: str, reading: Reading) -> Iterator[Entry]:
    """`word replacement` on each line."""
    return _read_replacements(text, reading, None)


def read_thesaurus(text: str, reading: Reading) -> Iterator[Entry]:
    """`sample words : indexed words` on each line."""
    return _read_replacements(text, reading, ":")


def _read_replacements(text: str, reading: Reading, separator: str | None) -> Iterator[Entry]:
    """Terms with one replacement find one another, since documents and queries are both rewritten."""
    groups: dict[str, tuple[list[str], int]] = {}
    original = None
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line.startswith("#"):
            original = line.removeprefix("# term: ") if line.startswith("# term: ") else None
        elif line:
            sides = [squeeze(re.sub(r"(?<!\S)\*|\*$", "", side.strip())) for side in line.split(separator)]
            if len(sides) < 2 or not all(sides[:2]):
                shape = "sample words : indexed words" if separator else "word replacement"
                reading.refuse(f"a rule has the form '{shape}'. Mend it.", number, line)
            else:
                groups.setdefault(sides[1], ([], number))[0].append(original or sides[0])
            original = None
    for replacement, (terms, number) in groups.items():
        # What we write as a replacement is no term, but the words of several.
        listed = text.startswith(SIGNATURE) or any(
            set(replacement.split()) <= set(parser_tokens(term)) for term in terms
        )
        group = reading.group(terms if listed else [replacement, *terms], number)
        yield replace(group, preferred=(replacement,)) if replacement in group.terms else group


def parser_tokens(term: str) -> list[str]:
    """The parser gives a hyphenated word whole, and then its parts."""
    return [token for word in PARSER_WORD.findall(term.lower()) for token in [word] * ("-" in word) + word.split("-")]
