"""The word forms of Sphinx and Manticore."""

import re
from collections.abc import Iterator
from dataclasses import replace

from synet.formats.entries import Entry, Reading, squeeze

WORD_FORM = re.compile(r"\s*~?((?:\\.|[^\\#>])*?[^\\#>\-=<])=?>((?:\\.|[^\\#>])+)(#.*)?")


def read_word_forms(text: str, reading: Reading) -> Iterator[Entry]:
    """`source > destination` on each line. Documents and queries are both rewritten, so the two find each other."""
    groups: dict[str, tuple[list[str], int]] = {}
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        found = WORD_FORM.fullmatch(line)
        source, destination = (squeeze(re.sub(r"\\(.)", r"\1", found[n])) if found else "" for n in (1, 2))
        if source and destination:
            groups.setdefault(destination, ([destination], number))[0].append(source)
        elif line and line[0] != "#":
            reading.refuse("a word form is written 'source > destination'. Mend it.", number, line)
    return (replace(reading.group(terms, number), preferred=(name,)) for name, (terms, number) in groups.items())
