"""JSON, JSON Lines and YAML, parsed so that each string knows its line."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from synet.core.errors import InputError
from synet.formats.entries import Entry, Reading
from synet.formats.items import Located, Number
from synet.formats.payloads import read_documents

REQUEST = re.compile(r"\s*(?:GET|PUT|POST|PATCH) +\S+[ \t]*(?=\n)")
"""The line above a body that was copied from an engine's console."""

dump = json.JSONEncoder(ensure_ascii=False).encode


def read_json_lines(text: str, reading: Reading) -> Iterator[Entry]:
    """One entry, or one page of entries, a line."""
    return read_documents((([value], line) for value, line in parse_documents(text, "jsonl", reading)), reading)


def read_json(text: str, reading: Reading) -> Iterator[Entry]:
    """A JSON document, or several in a row."""
    return read_documents(parse_documents(text, "json", reading), reading)


def read_yaml(text: str, reading: Reading) -> Iterator[Entry]:
    """YAML. Every value is taken as text, so `no`, `on` and `1.10` stay the terms that they are."""
    return read_documents(parse_documents(text, "yaml", reading), reading)


def parse_documents(text: str, syntax: str, reading: Reading) -> Iterator[tuple[Any, int | None]]:
    """Each document in `json`, `jsonl` or `yaml`, with its line if its strings do not know theirs."""
    if syntax == "yaml":
        yield from ((document, None) for document in _yaml_documents(text, reading))
    elif syntax == "jsonl":
        for number, line in enumerate(text.split("\n"), 1):
            if line.strip() and not line.startswith("#"):
                yield parse_json(line, reading, number), number
    else:
        lines, at = _json_lines(text), request.end() if (request := REQUEST.match(text)) else 0
        while start := _NOT_SPACE.search(text, at):
            try:
                document, at = _DECODER.raw_decode(text, start.start())
            except json.JSONDecodeError as error:
                raise _not_json(error, reading) from error
            yield _locate(document, lines), None


def compose_yaml(text: str, reading: Reading) -> list[Any]:
    """The root node of each document."""
    import yaml

    try:
        return list(yaml.compose_all(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = f"this is not valid YAML ({getattr(error, 'problem', None) or error}). Quote the rule, or mend it."
        raise InputError(reading.source, problem, mark and mark.line + 1) from error


def _yaml_documents(text: str, reading: Reading) -> list[Any]:
    def plain(node: Any) -> Any:
        line = node.start_mark.line + 1
        if node.id == "scalar":
            if node.style == "|" and "\n" in node.value.strip():  # a list, with one item a line
                rows = enumerate(node.value.split("\n"), line + 1)
                return [_located(row.removeprefix("- "), number) for number, row in rows if row]
            return _located(node.value.rstrip("\n"), line)
        if id(node) in seen:
            raise InputError(reading.source, "an alias (*name) repeats a list. Write it out.", line)
        seen.add(id(node))
        if node.id == "sequence":
            return [plain(item) for item in node.value]
        return _mapping(
            [(_located(k.value, k.start_mark.line + 1), plain(v)) for k, v in node.value if k.id == "scalar"]
        )

    seen: set[int] = set()
    return [plain(node) for node in compose_yaml(text, reading)]


def _mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A mapping in which a term that is listed twice keeps both its lists."""
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        before = mapping.get(key)
        mapping[key] = before + value if isinstance(before, list) and isinstance(value, list) else value
    return mapping


_DECODER = json.JSONDecoder(parse_int=Number, parse_float=Number, object_pairs_hook=_mapping)
_NOT_SPACE = re.compile(r"\S")


def parse_json(text: str, reading: Reading, line: int | None = None) -> Any:
    """One JSON value, with its numbers as text."""
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise _not_json(error, reading, line) from error


def _not_json(error: json.JSONDecodeError, reading: Reading, line: int | None = None) -> InputError:
    problem = f"this is not valid JSON ({error.msg}, column {error.colno}). Mend it."
    return InputError(reading.source, problem, line or error.lineno)


def _located(text: str, line: int) -> Located:
    located = Located(text)
    located.line = line
    return located


def _json_lines(text: str) -> dict[str, list[int]]:
    """The lines on which each string of a JSON document stands, last first. No string spans two lines."""
    string = re.compile(r'"((?:[^"\\]|\\.)*)"')
    lines: dict[str, list[int]] = {}
    for number, line in reversed(list(enumerate(text.split("\n"), 1))):
        for found in string.findall(line):
            with suppress(ValueError):  # the parser reports a bad escape
                lines.setdefault(json.loads(f'"{found}"') if "\\" in found else found, []).append(number)
    return lines


def _locate(value: Any, lines: dict[str, list[int]]) -> Any:
    if type(value) is str:
        return _located(value, lines[value].pop()) if lines.get(value) else value
    if isinstance(value, list):
        return [_locate(item, lines) for item in value]
    if isinstance(value, dict):
        return {_locate(key, lines): _locate(item, lines) for key, item in value.items()}
    return value
