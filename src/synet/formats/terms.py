"""Plain lists of terms, such as a blocklist."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from synet.core.errors import InputError
from synet.core.files import StrPath, open_text, suffix
from synet.formats.entries import Reading, tidy
from synet.formats.fields import TERM_ROLES, plain_name, role_of, split_list
from synet.formats.items import strings
from synet.formats.reading import is_path
from synet.formats.sheets import WORKBOOKS, Row, frame_rows, read_workbook, split_rows
from synet.formats.structured import parse_documents

_TERMS = re.compile(r"((block|black|deny|stop|exclu[ds]|ignor|bann?|bad|forbidd)\w* ?)+((term|word|phrase|list)s?)?")
_TREES = {".json": "json", ".jsonl": "jsonl", ".ndjson": "jsonl", ".yml": "yaml", ".yaml": "yaml"}


def read_terms(source: Any, *, encoding: str | None = None) -> list[str]:
    """The distinct terms in a list: one a line, parted by commas, a table's column of terms, JSON or YAML.

    `source` is a path, a data frame or an iterable of terms.
    """
    if hasattr(source, "columns"):
        return list(tidy(_in_table(frame_rows(source), "the given terms")))
    if not is_path(source):
        return list(tidy(map(str, source)))
    if suffix(source) in WORKBOOKS:
        return list(tidy(term for rows in read_workbook(source).values() for term in _in_table(rows, source)))
    with open_text(source, encoding=encoding) as stream:
        return list(tidy(_in_text(stream.read(), source)))


def _in_text(text: str, path: StrPath) -> Iterator[str]:
    if syntax := _TREES.get(suffix(path), "json" if re.match(r'\s*[\[{]\s*"', text) else None):
        for document, _ in parse_documents(text, syntax, Reading(str(path))):
            yield from _in_tree(document, path)
        return
    text = re.sub(r"(?m)^\s*?#(?!\w+$).*|[ \t]+#[ \t].*|^[ \t]*[-*•] |^```.*", "", text)
    lines = [line.strip() for line in text.split("\n")]
    first = re.split("[,;\t|]", next(filter(None, lines), ""))
    if suffix(path) in (".csv", ".tsv", ".tab") or "\t" in "".join(lines) or (first[1:] and _term_columns(first)):
        yield from _in_table(split_rows(text, str(path)), path)
        return
    for line in lines:
        # `Washington, D.C.` may be one term, and `sofa, couch` two. No harm comes of listing the whole line as well.
        yield from (part.strip().strip('"') for part in [line, *split_list(line)])


def _in_tree(value: Any, path: StrPath) -> Iterator[str]:
    if terms := strings(value):
        yield from terms
    elif isinstance(value, list):
        yield from (term for item in value for term in _in_tree(item, path))
    elif isinstance(value, dict) and value:
        keys = [key for key in value if _names_terms(key)] or list(value)
        if len(keys) > 1 and not all(map(_names_terms, keys)):
            problem = f"it is not clear which of {json.dumps(keys[:5])} holds the terms. Give a plain list of them."
            raise InputError(path, problem)
        yield from (term for key in keys for term in _in_tree(value[key], path))


def _names_terms(name: str) -> bool:
    return role_of(name) in TERM_ROLES or _TERMS.fullmatch(plain_name(name)) is not None


def _term_columns(names: Sequence[str]) -> list[int]:
    """The columns of terms, if the row is a header: most of its cells are known names."""
    known = [bool(role_of(name)) or _names_terms(name) for name in names if name]
    return [n for n, name in enumerate(names) if _names_terms(name)] if 2 * sum(known) >= len(known) else []


def _in_table(rows: Sequence[Row], path: StrPath) -> Iterator[str]:
    width = max((sum(map(bool, row.cells)) for row in rows), default=0)
    # A title above the header is narrower than the table.
    place = next((n for n, row in enumerate(rows[:12]) if sum(map(bool, row.cells)) > 1), 0)
    columns = _term_columns(rows[place].cells) if rows else []
    if columns and (rows[place + 1 :] or any(role_of(name) == "other" for name in rows[place].cells)):
        yield from (row.cells[n] for row in rows[place + 1 :] for n in columns if n < len(row.cells))
    elif width > 1 and len(rows) > 1:
        problem = "it is not clear which columns hold terms. Put a header above them, such as term,reason."
        raise InputError(path, problem, rows[place].line)
    else:
        yield from (cell for row in rows for cell in row.cells)
