"""Finding the synonyms in what engines take and answer: envelopes, pages of a list, and an index's settings."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from synet.core.errors import InputError
from synet.formats.entries import Entry, Phase, Reading
from synet.formats.fields import TERM_ROLES, role_of
from synet.formats.items import SHAPES, is_record, is_rule, line_of, read_item, read_mapping, strings, terms_in
from synet.formats.lexicons import read_facts
from synet.formats.solr import read_rule

_ENVELOPE = re.compile(
    r"(?i)\w*synonym_?(s|sets?|groups?|mappings?|rules|s_set)|items|results?|rules|sets|groups|aliases|settings|hits"
    r"|values?|data|entries|records|expansions|managedMap"
)
_MAPS = ("managedMap", "synonyms", "aliases")
_TOTALS = {
    "entries": re.compile(r"(?i)(@odata\.)?count|nbHits|(num)?found|total(_?(count|results|hits|items|elements))?"),
    "pages": re.compile(r"(?i)(nb|total|num)_?pages|page_?count"),
}
_NEXT = re.compile(r"(?i)(@odata\.)?next(_?(link|url|page|cursor|(page_?)?token))?|has_?(more|next(_?page)?)")
_FLAT_SETTING = re.compile(r"(?:index\.)?analysis\.filter\.(.+)\.(\w+)")


@dataclass
class _Pages:
    """What a file's envelopes say of the whole list, and how much of it they hold."""

    promised: Counter[str] = field(default_factory=Counter)
    held: Counter[str] = field(default_factory=Counter)
    has_next: bool = False

    def count(self, envelope: dict[str, Any], entries: int) -> None:
        facts = list(_facts(envelope))
        for unit, name in _TOTALS.items():
            counts = {
                int(value) for key, value in facts if name.fullmatch(key) and re.fullmatch(r"\d{1,18}", str(value))
            }
            self.promised[unit] = max([self.promised[unit], *counts])
        self.held.update(entries=entries, pages=entries > 0)
        self.has_next = any(_NEXT.fullmatch(key) and value not in (None, "", False, "false") for key, value in facts)

    def shortfall(self) -> str | None:
        short = [unit for unit in _TOTALS if self.held[unit] < self.promised[unit] > (unit == "pages")]
        if short:
            return f"{self.held[short[0]]:,} of {self.promised[short[0]]:,} {short[0]}"
        return "a link to the next page" if self.has_next else None


def read_documents(documents: Iterable[tuple[Any, int | None]], reading: Reading) -> Iterator[Entry]:
    """The entries in a file's documents, each given with its line. All pages of a list must be there."""
    pages = _Pages()
    for document, line in documents:
        yield from _read(document, line, reading, pages)
    if part := pages.shortfall():
        problem = f"this is only part of a longer list: it has {part}. Fetch every page, or let synet pull do it."
        raise InputError(reading.source, problem)


def _read(document: Any, line: int | None, reading: Reading, pages: _Pages, *, item: bool = False) -> Iterator[Entry]:
    line = line_of(document) or line
    if isinstance(document, list) and not item:
        for each in document:
            yield from _read(each, line, reading, pages, item=True)
    elif not isinstance(document, dict):
        if document and not item:
            raise InputError(reading.source, f"this holds no list of synonyms. {SHAPES}")
        yield from read_item(document, line, reading)
    elif item and (
        "terms" in document or any(role_of(key) == "list" and strings(value) for key, value in document.items())
    ):
        reading.has_parts |= document.get("format") == "solr"
        yield from read_item(document, line, reading)
    elif filters := _filters(document):
        reading.has_parts |= item or len(filters) > 1
        for name, settings in filters:
            yield from _read_filter(name, settings, reading)
    elif keys := _contents(document):
        reading.has_parts |= item
        maps = [key for key in keys if isinstance(document[key], dict) and key in _MAPS]
        pages.count(document, sum(len(document[k]) for k in keys if k in maps or isinstance(document[k], list)))
        for key in keys:
            if key in maps:
                yield from read_mapping(document[key], reading, adds=key != "managedMap")
            else:
                yield from _read(document[key], line, reading, pages)
    elif item or is_record(document, reading):
        yield from read_item(document, line, reading)
    elif _is_message(document):
        problem = "this is an error message or another record, with no list of synonyms. Fetch the synonyms again."
        raise InputError(reading.source, problem, line)
    else:
        yield from read_mapping(document, reading)


def _contents(document: dict[str, Any]) -> list[str]:
    """The keys that hold entries, and are not terms with their synonyms, as `items` may well be."""
    has_head = bool(document.keys() & {"root", "input", "term", "word"})
    is_entry = has_head or "id" in document or "objectID" in document
    lists = sum(isinstance(value, list) and bool(strings(value)) for value in document.values())

    def holds_entries(key: str, value: Any) -> bool:
        if isinstance(value, str):
            return False
        if terms := terms_in(value):
            # `Paris, France` may be one term of a single entry.
            are_rules = any("=>" in term for term in terms) or (all if is_entry else any)(map(is_rule, terms))
            return bool(re.search("(?i)synonym|rules", key)) and are_rules and lists == 1 and not has_head
        if isinstance(value, dict):
            return key in _MAPS or not (is_entry and lists)
        return isinstance(value, list) and (bool(value) or not lists)

    return [key for key, value in document.items() if _ENVELOPE.fullmatch(key) and holds_entries(key, value)]


def _facts(envelope: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """What an envelope says beside its entries, at any depth."""
    for key, value in envelope.items():
        if isinstance(value, dict) and not _ENVELOPE.fullmatch(key):
            yield from _facts(value)
        elif not isinstance(value, dict | list):
            yield key, value


def _is_message(document: dict[str, Any]) -> bool:
    """Whether the keys are the fields of a reply, and no terms: several have such names, and none has a list."""
    names = sum(key in ("error", "message") or role_of(key) not in (None, *TERM_ROLES) for key in document)
    is_flat = not any(isinstance(value, list) for value in document.values())
    return is_flat and (2 * names >= len(document) > 0) and (names > 1 or "error" in document or "message" in document)


def _filters(value: Any) -> list[tuple[str, dict[str, Any]]]:
    """The synonym filters, with their names, in the settings of an index or a template: nested or flat."""
    if not isinstance(value, dict):
        return [found for each in value for found in _filters(each)] if isinstance(value, list) else []
    analysis = value.get("analysis")
    declared = analysis.get("filter") if isinstance(analysis, dict) else None
    filters = dict(declared) if isinstance(declared, dict) else {}
    for key, setting in value.items():
        if flat := _FLAT_SETTING.fullmatch(key):
            filters.setdefault(flat[1], {})[flat[2]] = setting
    if str(value.get("type")) in ("synonym", "synonym_graph") and value.keys() & {"expand", "format", "lenient"}:
        filters[""] = value
    own = [(name, each) for name, each in filters.items() if isinstance(each, dict) and "synonyms" in " ".join(each)]
    inner = (each for key, each in value.items() if isinstance(each, dict) or key.endswith("templates"))
    return own or [found for each in inner for found in _filters(each)]


def _read_filter(name: str, settings: dict[str, Any], reading: Reading) -> Iterator[Entry]:
    rules = strings(settings.get("synonyms"))
    if elsewhere := settings.get("synonyms_path") or settings.get("synonyms_set"):
        problem = f"the filter '{name}' keeps its rules in '{elsewhere}'. Name that file, or fetch that set."
        raise InputError(reading.source, problem, line_of(elsewhere))
    phase: Phase = "index" if "index" in name.lower() else "search"
    expand = str(settings.get("expand")).lower() != "false"
    if str(settings.get("format")).lower() != "wordnet":
        for rule in rules:
            for text in filter(None, rule.split("\n")):
                yield from read_rule(text, line_of(rule), reading, phase, expand=expand)
        return
    for group in read_facts([(line_of(rule), rule) for rule in rules], reading):
        whole = expand and phase == "search"
        yield group if whole else reading.rule(group.terms, group.terms[: None if expand else 1], group.line, phase)
