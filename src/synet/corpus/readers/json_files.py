"""JSON and JSON Lines, with the envelopes that engines and shops put around their records."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from synet.core.errors import InputError
from synet.corpus.documents import Document
from synet.corpus.readers.fields import find_layout
from synet.corpus.readers.pieces import lines_of, whole
from synet.corpus.readers.reading import Reading
from synet.corpus.readers.records import read_records

_BODIES = ("_source", "document", "node", "doc")
"""Where a hit of Elasticsearch, Typesense, GraphQL or CouchDB holds its record."""
_LISTS = frozenset(
    "hits response docs documents products items data results records rows entries articles posts value edges".split()  # noqa: SIM905
)
_ACTIONS = frozenset({"index", "create", "update", "delete"})
_DECODER = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"\s*")


def read_json_lines(name: str, pieces: Iterator[str], reading: Reading) -> Iterator[Document]:
    return read_records(name, _line_records(name, lines_of(name, pieces)), reading)


def read_json(name: str, pieces: Iterator[str], reading: Reading) -> Iterator[Document]:
    """One value, or several in a row, as when the pages of a scroll are saved to one file."""
    records = (record for value in _values(name, whole(name, pieces), 1) for record in _unwrap(value))
    return read_records(name, ((f"{name}:{n}", record) for n, record in enumerate(records, 1)), reading)


def _values(name: str, text: str, line: int) -> Iterator[Any]:
    end = 0
    try:
        while (start := _SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
            value, end = _DECODER.raw_decode(text, start)
            yield value
    except json.JSONDecodeError as error:
        problem = f"this is not valid JSON ({error.msg}). Mend the line, or copy the file again if it was cut short."
        raise InputError(name, problem, line + error.lineno - 1) from error
    except (RecursionError, ValueError) as error:
        raise InputError(name, "the JSON is nested too deeply, or has an endless number. Mend it.", line) from error


def _line_records(name: str, lines: Iterable[str]) -> Iterator[tuple[str, Any]]:
    """In a bulk file of Elasticsearch, the line before a record gives its id.

    Once a line has been a bare record the others are taken to be, which spares looking into each.
    """
    action: dict[str, Any] = {}
    decode, are_bare = _DECODER.raw_decode, False
    for number, line in enumerate(lines, 1):
        try:
            value, end = decode(line)
        except (ValueError, RecursionError):
            end = -1
        for value in (value,) if end == len(line) else _values(name, line, number):  # noqa: B020
            if are_bare and not action and type(value) is dict and len(value) > 1:
                yield f"{name}:{number}", value
            elif _is_action(value):
                action = {} if "delete" in value else {"_id": next(iter(value.values())).get("_id")}
            else:
                records = list(_unwrap(value))
                yield from ((f"{name}:{number}", _with(record, action)) for record in records)
                action, are_bare = {}, not action and len(records) == 1 and records[0] is value


def _is_action(value: Any) -> bool:
    if not isinstance(value, dict) or len(value) != 1:
        return False
    ((key, details),) = value.items()
    return key in _ACTIONS and isinstance(details, dict)


def _with(record: Any, more: dict[str, Any]) -> Any:
    return {**record, **more} if isinstance(record, dict) else record


def _unwrap(value: Any, depth: int = 0) -> Iterator[Any]:
    """The records in a value: itself, or what it lists, or what it holds by their ids."""
    if isinstance(value, list) and depth < 8:
        for item in value:
            yield from _unwrap(item, depth + 1) if isinstance(item, dict) else [item]
        return
    if not isinstance(value, dict) or depth >= 8:
        yield value
        return
    body = next((key for key in _BODIES if isinstance(value.get(key), dict)), None)
    layout = find_layout(tuple(value))
    if body == "_source" or (body and not layout.titles and not any(map(_is_sentence, value.values()))):
        yield {**{key: value[key] for key in layout.ids if key != "_id"}, **value[body], "_id": value.get("_id")}
    elif layout.ids:
        yield value
    elif lists := [key for key in value if _holds_records(key, value, is_titled=bool(layout.titles))]:
        if own := {key: text for key, text in value.items() if _is_sentence(text)}:
            yield own
        for key in [key for key in lists if key in _LISTS] or lists:
            yield from _unwrap(value[key], depth + 1)
    elif len(value) > 1 and all(isinstance(item, dict) for item in value.values()) and not layout.titles:
        yield from ({**item, "_id": key} for key, item in value.items())
    else:
        yield value


def _holds_records(key: str, value: dict[str, Any], *, is_titled: bool) -> bool:
    """A record with a title has lists of its own too, such as variants, so there only the usual names count."""
    inner = value[key]
    if isinstance(inner, dict):
        return not is_titled and (key in _LISTS or len(value) == 1)
    if not isinstance(inner, list) or not (isinstance(inner[0], dict) if inner else key in _LISTS):
        return False
    return key in _LISTS or not (is_titled or any(map(_is_sentence, value.values())))


def _is_sentence(value: Any) -> bool:
    return isinstance(value, str) and (value.count(" ") > 3 or not value.isascii())
