"""One triple a line: `left`, `bridge`, `right`, and optionally `label`, `left_support` and `right_support`."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from synet.core.errors import InputError
from synet.core.files import COMPRESSIONS, StrPath, open_text, write_atomically
from synet.records import Span, Support, Triple

TripleSource = StrPath | Iterable[Any]
"""A path (`-` for standard input), a data frame, or an iterable of `Triple`s, mappings or (left, bridge, right)."""

_TERMS = ("left", "bridge", "right")
_EXAMPLE = '{"left": "cash machine", "bridge": "ATM", "right": "cashpoint"}'
MAX_TERM_LENGTH = 1000


def read_triples(source: TripleSource, *, labelled: bool = False, encoding: str | None = None) -> list[Triple]:
    """Read triples in their order. With `labelled`, each must have a label."""
    name = source if isinstance(source, str | os.PathLike) else "the triples"
    triples = []
    for line, row in _rows(source, encoding):
        try:
            triple = row if isinstance(row, Triple) else _parse(row)
            if labelled and triple.label is None:
                raise ValueError('this triple has no label. Add "label": 1 for synonyms, or 0 for others.')
        except ValueError as error:
            raise InputError(name, str(error), line) from error
        triples.append(triple)
    return triples


def write_triples(triples: Iterable[Triple], path: StrPath) -> None:
    """Write triples as JSON Lines, compressed if the name ends in `.gz`, `.bz2`, `.xz` or `.zst`."""
    from xopen import xopen

    ending = Path(path).suffix.lower()
    lines = (json.dumps(_as_row(triple), ensure_ascii=False).encode() + b"\n" for triple in triples)
    with write_atomically(path, binary=True) as stream:
        if ending in COMPRESSIONS:
            with xopen(stream, "wb", format=ending[1:], threads=0) as packed:
                packed.writelines(lines)
        else:
            stream.writelines(lines)


def _rows(source: Any, encoding: str | None) -> Iterator[tuple[int, Any]]:
    if not isinstance(source, str | os.PathLike):
        if hasattr(source, "columns"):  # a Polars or pandas data frame
            source = source.to_dicts() if hasattr(source, "to_dicts") else source.to_dict("records")
        yield from enumerate(source, 1)
        return
    with open_text(source, encoding=encoding) as stream:
        for line, text in enumerate(stream, 1):
            if text.strip():
                try:
                    yield line, json.loads(text)
                except (json.JSONDecodeError, RecursionError) as error:
                    problem = f"this is not a line of JSON. Write one triple a line, such as {_EXAMPLE}"
                    raise InputError(source, problem, line) from error


def _parse(row: Any) -> Triple:
    if isinstance(row, tuple | list) and len(row) == 3:
        row = dict(zip(_TERMS, row, strict=True))
    if not isinstance(row, Mapping):
        raise ValueError(f"this is not a triple. Write one object a line, such as {_EXAMPLE}")
    left, bridge, right = (_text(row.get(key), f'"{key}"') for key in _TERMS)
    if max(map(len, (left, bridge, right))) > MAX_TERM_LENGTH:
        raise ValueError(f"a term is longer than {MAX_TERM_LENGTH:,} characters. Shorten it, or leave it out.")
    label = row.get("label")
    if label not in (None, 0, 1, "0", "1"):
        raise ValueError(f"the label is {label!r}. Write 1 for synonyms, or 0 for others.")
    bags = _bag(row, "left_support"), _bag(row, "right_support")
    return Triple(left, bridge, right, *bags, None if label is None else int(label))


def _text(value: Any, field: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f"{field} is missing, empty or not text. Give it as a string in quotes.")
    try:
        value.encode()
    except UnicodeEncodeError as error:
        raise ValueError(f"{field} holds half of a Unicode character. Mend or remove its \\u escape.") from error
    return value


def _bag(row: Mapping[str, Any], key: str) -> tuple[Support, ...]:
    entries = row.get(key)
    if entries is None:
        return ()
    if (
        isinstance(entries, str)
        or not isinstance(entries, Iterable)
        or any(not isinstance(e, Mapping) for e in entries)
    ):
        raise ValueError(f'"{key}" must be a list of objects, each with "text", "term" and "bridge".')
    bag = []
    for entry in entries:
        text = _text(entry.get("text"), f'a "text" in "{key}"')
        spans = _span(entry.get("term"), text, key), _span(entry.get("bridge"), text, key)
        bag.append(Support(text, *spans, str(entry.get("document") or "")))
    return tuple(bag)


def _span(value: Any, text: str, key: str) -> Span:
    try:
        start, end = map(int, value)
    except (TypeError, ValueError, OverflowError):
        start = end = 0
    if not 0 <= start < end <= len(text):
        raise ValueError(
            f'the span {value!r} in "{key}" does not fit its text of {len(text)} characters. '
            'Give "term" and "bridge" as [start, end], in characters, with the end excluded.'
        )
    return start, end


def _as_row(triple: Triple) -> dict[str, Any]:
    row: dict[str, Any] = {"left": triple.left, "bridge": triple.bridge, "right": triple.right}
    if triple.label is not None:
        row["label"] = triple.label
    for key, bag in (("left_support", triple.left_support), ("right_support", triple.right_support)):
        row[key] = [
            {"text": s.text, "term": s.first, "bridge": s.second} | ({"document": s.document} if s.document else {})
            for s in bag
        ]
    return row
