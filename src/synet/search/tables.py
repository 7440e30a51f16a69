"""The tables that a shop exports of its searches, as rows whose cells are named by their roles."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from synet.core.files import open_text, suffix
from synet.formats.entries import Reading
from synet.formats.reading import is_path, name_of
from synet.formats.sheets import WORKBOOKS, Row, as_rows, read_sheet, split_rows
from synet.formats.structured import parse_json

Guess = Callable[[Sequence[Row], str], list[str]]
"""The roles of a table's columns, from its first rows and its name, where it has no header."""

# A role goes to the column that fits the earliest of its patterns. Names are in lower case, with spaces between words.
_ROLES = {
    "query": (
        r"((user|top|search|site search|raw|original) ?)?(quer(y|ies)|keywords?|terms?|phrases?)( ?(text|string))?",
        r"q|search( ?(text|string))?|such(begriff|anfrage)e?|recherche|requête|búsqueda|consulta|搜索词|关键词",
        r"text",
    ),
    "id": (r"qid|query ?id", r"id|topic"),
    "count": (
        r"(?!.*(result|hit|match|zero|product|doc|\bno\b(?! of)|click|%|after|per |with))(.* )?(searches|freq(uency)?)",
        r"((search|query|event|total) ?)?(counts?|volume)|total|n|uses|times|popularity|occurrences|anzahl|sessions",
        r"hits|impressions",
    ),
    "clicks": (r"((total|num|n|number of) ?)?clicks|click ?count",),
    "document": (
        r"((clicked|click) ?)?(doc(ument)?|corpus|product|item|object|article) ?(u?id|no|number|sku)|(clicked )?sku",
        r"((clicked|click) ?)?(doc(ument)?|corpus|product|item|url) ?(name|title)?|target|clicked",
    ),
    "grade": (r"grade|score|rel(evance)?|rating|label|judge?ment",),
    "session": (r"(session|visit) ?(id)?|sid", r"(client|user|visitor|anon) ?(id)?"),
    "time": (r"(\w+ ?)?time ?(stamp)?|ts|date|created at|searched at",),
    "action": (r"action( ?name)?|event( ?(name|type))?|type",),
}
_LONE_HEADER = re.compile(r"(?i)(search )?(quer(y|ies)|terms?)")
_NESTED = ("_source", "event_attributes", "object")
_WORD_BREAK = re.compile(r"[\s_.@-]+|(?<=[a-z])(?=[A-Z])")


def read_records(source: Any, guess: Guess, encoding: str | None = None) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line, and its cells under their roles, which the header gives or else `guess`."""
    rows = _rows(source, encoding)
    widest = max((sum(map(bool, row.cells)) for row in rows[:20]), default=0)
    for place, row in enumerate(rows[:12]):
        columns = _columns(row.cells)
        lone = len(row.cells) == 1 and (place > 0 or not _LONE_HEADER.fullmatch(row.cells[0]))
        is_whole = sum(map(bool, row.cells)) >= widest and not any(map(str.isdigit, row.cells))
        if ("query" in columns or "document" in columns) and is_whole and not lone:
            del rows[: place + 1]
            if "count" in columns and _counts_results(row.cells[columns["count"]], columns, rows):
                del columns["count"]
            break
    else:
        columns = {role: at for at, role in reversed(list(enumerate(guess(rows, name_of(source))))) if role}
    for line, cells in rows:
        yield line, {role: cells[at] for role, at in columns.items() if at < len(cells)}


def _columns(header: Sequence[str]) -> dict[str, int]:
    names = [_WORD_BREAK.sub(" ", cell).strip().lower() for cell in header]
    columns: dict[str, int] = {}
    for role, patterns in _ROLES.items():
        fitting = (at for pattern in patterns for at, name in enumerate(names) if re.fullmatch(pattern, name))
        if (at := next((at for at in fitting if at not in columns.values()), None)) is not None:
            columns[role] = at
    return columns


def _counts_results(name: str, columns: Mapping[str, int], rows: Sequence[Row]) -> bool:
    """Whether a column with an unclear name counts what was found: nothing is searched for no times, and a row of one
    session is one search."""
    if not re.fullmatch(r"(?i)hits|count|total|n", name):
        return False
    at = columns["count"]
    by_search = "session" in columns or ("time" in columns and name.lower() == "hits")
    return "document" not in columns and (by_search or any(row.cells[at : at + 1] == ["0"] for row in rows))


def _rows(source: Any, encoding: str | None) -> list[Row]:
    if hasattr(source, "columns"):
        values = source.iter_rows() if hasattr(source, "iter_rows") else source.to_numpy(object, na_value=None)
        return as_rows([source.columns, *values], 0)
    if not is_path(source):
        return _item_rows(list(source.items() if isinstance(source, Mapping) else source))
    if suffix(source) in WORKBOOKS:
        return read_sheet(source)
    with open_text(source, encoding=encoding) as stream:
        text = stream.read()
    sample = [line.strip() for line in text[:200_000].split("\n") if line.strip()]
    lines = ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())
    reading = Reading(str(source))
    if len(sample) > 1 and all(line.startswith("{") for line in sample[:20]):
        return _item_rows([_flattened(parse_json(line, reading, number)) for number, line in lines])
    if re.match(r'\s*(\{\s*"|\[\s*[{"\[])', text):
        return _item_rows(_items_in(parse_json(text, reading)))
    tabular = sum(bool(re.search(r"\t|[,;]\s*\d+$|^[\d/:. TZ-]{8,}[,;]", line)) for line in sample) >= 0.6 * len(sample)
    has_header = [len(_columns(re.split("[,;]", line))) > 1 for line in sample[:3]]
    if tabular or suffix(source) in (".csv", ".tsv") or any(has_header[:1]):
        # Under a header of one column, a comma is part of a query.
        is_list = not (tabular or any(has_header)) and any(map(_LONE_HEADER.fullmatch, sample[:1]))
        return split_rows(text, str(source), "\t" if is_list else None)
    plain = [Row(number, [line]) for number, line in lines]
    # The output of `sort | uniq -c`, and TREC's `query 0 document grade`.
    for pattern in map(re.compile, (r" +(\d+) (.*)", r"(\S+) +(Q?0) +(\S+) +(-?\d+) *")):
        if all(pattern.fullmatch(row.cells[0]) for row in plain):
            return [Row(row.line, pattern.split(row.cells[0])[1:-1]) for row in plain]
    return [Row(row.line, [row.cells[0].strip()]) for row in plain]


def _items_in(value: Any) -> list[Any]:
    """The records in a JSON document: itself, or the list that an engine's reply wraps."""
    if isinstance(value, Mapping):
        inner = next((each for key in ("hits", "searches", "results", "data") if (each := value.get(key))), None)
        if isinstance(inner, list | Mapping):
            return _items_in(inner)
        return [_flattened(value)] if _columns(list(value)) else list(value.items())
    return list(map(_flattened, value))


def _flattened(item: Any) -> Any:
    """A record's plain fields, with those that User Behavior Insights nests."""
    if not isinstance(item, Mapping):
        return item
    fields = {key: value for key, value in item.items() if not isinstance(value, Mapping | list)}
    for key in _NESTED:
        if isinstance(item.get(key), Mapping):
            fields |= _flattened(item[key])
    # Beside the user's words, its plugin puts the engine's own query under this name.
    if "user_query" in fields:
        fields["query"] = fields.pop("user_query")
    elif str(fields.get("query")).startswith("{"):
        del fields["query"]
    return fields


def _item_rows(items: list[Any]) -> list[Row]:
    if items and all(isinstance(item, Mapping) for item in items):
        items = list(map(_flattened, items))
        names = list(dict.fromkeys(name for item in items for name in item))
        return as_rows([names, *([item.get(name) for name in names] for item in items)], 0)
    return as_rows([item] if isinstance(item, str) else item for item in items)
