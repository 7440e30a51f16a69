"""Tables and definition lists as paragraphs that keep a term beside what is said of it.

A row becomes `term: definition`, or `term (Synonyms: other names)` under a header that says so.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

BREAK, CELL, ROW, TABLE = "\ufdd0", "\ufdd1", "\ufdd2", "\ufdd3"
"""Marks that a reader puts into a text: around a paragraph, before a cell, and around a row and a table.

Unicode sets these four aside for a program's own use.
"""

SHORT_FORM = r"([A-ZÄÖÜÉ])(?:[\w&/.-]{0,8}[A-Z]s?|\d)"

_OTHER_NAMES = re.compile(
    r"(?:synonym(?:e|es|s)?|sin[oó]nimos?|alias(?:es)?|a\.?k\.?a\.?|(?:also )?(?:known as|called)|acronym(?:e|s)?"
    r"|(?:other|alt|alternat(?:e|ive)|short|full) (?:name|term|form)s?|abbr(?:ev|eviations?)?\.?|abkürzung(?:en)?"
    r"|abréviations?|sigl[ae]s?|abreviaturas?|[别別]名|[简簡又俗全][称稱]|同[义義][词詞]|[缩縮][写寫])(?:\(s\))?",
    re.IGNORECASE,
)
_TERM = re.compile(r"(?:preferred )?(?:term|terme|término|begriff|concept|术语|術語)", re.IGNORECASE)
_NAME = re.compile(r"name|word|nom|nombre|名称|名稱", re.IGNORECASE)
_DEFINITION = re.compile(
    r"d[eé]finition|definición|meaning|expansion|stands for|long form|bedeutung|定[义義]|含[义義]", re.IGNORECASE
)
_ALIGNED_ROW = re.compile(rf"\n[ \t]*+({SHORT_FORM})(?:\t|  )[ \t]*(?=(?i:\2))")
_NUMBER = re.compile(r"[\W\d]*")
_LONGEST_TERM = 80


class Glossary(NamedTuple):
    """The columns of a table that make its entries."""

    term: Any
    entries: dict[Any, str]
    """Those that give other names for the term, each with its header, and without one that which defines it."""

    def write(self, cells: dict[Any, str], *, keep_term: bool = False) -> None:
        """Put a row's term before its definition and its other names."""
        term = cells.get(self.term, "")
        if not 0 < len(term) <= _LONGEST_TERM or term.count(" ") > 7 or "\n" in term or term[-1] in "?!。？":
            return
        for key, header in self.entries.items():
            if text := cells.get(key):
                names = text.replace("\n", ", ")
                cells[key] = f"{term} ({header}: {names})" if header else define(term, text)
                if not keep_term:
                    cells.pop(self.term, None)


def find_glossary(headers: dict[Any, str], title: Any = None) -> Glossary | None:
    """What the headers say of a table, if they say that it defines terms or lists their other names."""
    keys = list(headers)
    others, definitions, terms, names = (
        [key for key in keys if form.fullmatch(headers[key])] for form in (_OTHER_NAMES, _DEFINITION, _TERM, _NAME)
    )
    leading = keys[:1] if len(keys) > 1 and (keys[0] in others or keys[1] in (*others, *definitions)) else []
    choices = [*terms, *([] if title is None else [title]), *names, *(others if definitions else []), *leading]
    if not choices:
        return None
    term = choices[0]
    entries = {key: headers[key] for key in others if key != term}
    following = keys[keys.index(term) + 1 :][:1] if term in (*terms, *others) else []
    entries |= {key: "" for key in (definitions or following)[:1] if key not in entries}
    return Glossary(term, entries) if entries else None


def is_glossary_header(cell: str) -> bool:
    return any(form.fullmatch(cell) for form in (_OTHER_NAMES, _TERM, _DEFINITION))


def define(term: str, definition: str) -> str:
    return f"{term.rstrip(':： ')}: {definition}"


def mark_aligned_rows(text: str) -> str:
    """Put a colon between a short form and the words that a tab or some spaces set beside it."""
    return _ALIGNED_ROW.sub(r"\n\1: ", "\n" + text)[1:]


def lay_out(marked: str) -> str:
    """A marked text, one paragraph to a line. Its own line ends count as spaces."""
    text = marked.replace("\n", " ").replace(BREAK, "\n")
    if CELL in text:
        text = "\n".join(line for table in text.split(TABLE) for line in _table_lines(table))
    else:
        text = text.replace(ROW, "\n").replace(TABLE, "\n")
    return _tidy(text)


def _tidy(text: str) -> str:
    return "\n".join(filter(None, map(str.strip, text.split("\n"))))


def _table_lines(table: str) -> Iterator[str]:
    """Where no header says otherwise, a row's first cell is its term, or its second if the rows are numbered."""
    glossary, is_first = None, True
    for row in table.split(ROW):
        before, *texts = row.split(CELL)
        yield before
        if not texts:
            continue
        cells = dict(
            enumerate(_tidy(text) if "\n" in text else " ".join(text.split()) for text in map(str.strip, texts))
        )
        # A first cell alone may be a label, as in `Synonyms | couch`, or the first term.
        if is_first and any(map(is_glossary_header, list(cells.values())[1:])):
            glossary = find_glossary(cells)
        else:
            first = int(len(cells) > 2 and bool(_NUMBER.fullmatch(cells[0])))
            (glossary or Glossary(first, {first + 1: ""})).write(cells)
        is_first = False
        yield from cells.values()
