"""Where the items of lists and the values of keys stand in the text of JSON or YAML."""

import json
import re
from collections import defaultdict
from contextlib import suppress
from itertools import accumulate
from typing import Any, NamedTuple

from synet.core.errors import InputError
from synet.formats.entries import Reading, squeeze
from synet.formats.fields import split_list
from synet.formats.structured import REQUEST, compose_yaml

_LINE_END = re.compile(r"[ \t]*\n")


class Item(NamedTuple):
    """An item of a list, a line of a string that has several, or a whole document."""

    start: int
    end: int
    joiner: str
    """What stands between it and a copy of it."""
    whole: tuple[int, int]
    """What to delete with it: its line, or the comma before it."""
    texts: frozenset[str]
    """The rules and terms in it, leaving aside the items of its own that are lists or records."""


class Outline:
    """The items that hold each text, the innermost first, and where each key's value stands."""

    def __init__(self, reading: Reading) -> None:
        self.items: dict[str, list[Item]] = defaultdict(list)
        self.values: dict[str, tuple[int, int]] = {}
        self._text = text = reading.text or ""
        self._starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        self._is_json = reading.format == "json"
        if self._is_json:
            # JSON is YAML but for tabs and escaped surrogates, which are replaced by as many other characters.
            text = re.sub(r"(?i)\\ud[89a-f]..", r"\\u003f", text.replace("\t", " "))
            text = " " * request.end() + text[request.end() :] if (request := REQUEST.match(text)) else text
        with suppress(InputError, ValueError, IndexError):
            for root in compose_yaml(text, reading):
                start, end = self._span(root)
                self._add(Item(start, end, "", (start, end), self._visit(root)))

    def _add(self, item: Item) -> None:
        for text in item.texts:
            self.items[text].append(item)

    def _at(self, mark: Any) -> int:
        return int(self._starts[mark.line] + mark.column)

    def _span(self, node: Any) -> tuple[int, int]:
        """A block's own end lies past the comments that follow it, so that of its last value counts."""
        last = node
        while last.id != "scalar" and not last.flow_style:
            last = last.value[-1] if last.id == "sequence" else last.value[-1][1]
        return self._at(node.start_mark), self._at(last.end_mark)

    def _visit(self, node: Any) -> frozenset[str]:
        if node.id == "scalar":
            if self._is_json and node.style == '"':
                node.value = json.loads(self._text[slice(*self._span(node))])
            if "\n" in node.value.strip():
                self._add_lines(node)
                return frozenset()
            return frozenset([node.value.rstrip("\n"), squeeze(node.value), *map(squeeze, split_list(node.value))])
        if node.id == "mapping":
            for key, value in node.value:
                self.values[squeeze(str(key.value))] = self._at(key.end_mark), self._span(value)[1]
            return frozenset().union(*(self._visit(value) for _, value in node.value))
        texts, before = set[str](), self._at(node.start_mark) + 1
        for child in node.value:
            (start, end), own = self._span(child), self._visit(child)
            if node.flow_style:
                gap = self._text[before:start].rpartition(",")[2]
                self._add(Item(start, end, "," + (gap or " "), (before, end), own))
            else:
                dash = self._text.rfind("-", 0, start)
                line = self._text.rfind("\n", 0, dash) + 1
                rest = _LINE_END.match(self._text, end)
                self._add(Item(start, end, "\n" + self._text[line:start], (line, rest.end() if rest else end), own))
            texts |= own if child.id == "scalar" else set()
            before = end
        return frozenset(texts)

    def _add_lines(self, node: Any) -> None:
        start, end = self._span(node)
        for line in filter(None, node.value.split("\n")):
            if (at := self._text.find(line, start, end)) >= 0:
                joiner = "\\n" if node.style == '"' else self._text[self._text.rfind("\n", 0, at) : at]
                start = at + len(line)
                whole = at - len(joiner) * self._text.endswith(joiner, 0, at), start
                self._add(Item(at, start, joiner, whole, frozenset([line, line.removeprefix("- ")])))
