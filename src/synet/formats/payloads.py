"""Finding the synonyms in what engines take and answer: envelopes, pages of a list, and an index's settings."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from synet.core.errors import InputError
from synet.formats.entries import Entry, Phase, Reading
from synet.formats.fields import role_of
from synet.formats.items import SHAPES, is_record, is_rule, line_of, read_item, read_mapping, strings, terms_in
from synet.formats.lexicons import read_facts
from synet.formats.solr import read_rule

_ENVELOPE = re.compile(
    r"(?i)\w*synonym_?(s|sets?|groups?|mappings?|rules|s_set)|items|results?|rules|sets|groups|aliases|settings|hits"
    r"|values?|data|entries|records|expansions|managedMap"
)
_MAPS = ("managedMap", "synonyms", "aliases")
_TOTAL = re.compile(r"(?i)(@odata\.)?count|nbHits|found|numFound|total(_?(count|results|hits|items|records|elements))?")
_NEXT = re.compile(r"(?i)(@odata\.)?next(_?(link|url|page|cursor|(page_?)?token))?|has_?(more|next(_?page)?)")
_FLAT_SETTING = re.compile(r"(?:index\.)?analysis\.filter\.(.+)\.(\w+)")


@dataclass
class _Pages:
    """What a file's envelopes say of the whole list, and how much of it they hold."""

    total: int = 0
    held: int = 0
    has_next: bool = False


def read_documents(documents: Iterable[tuple[Any, int | None]], reading: Reading) -> Iterator[Entry]:
    """The entries in a file's documents, each given with its line. All pages of a list must be there."""
    pages = _Pages()
    for document, line in documents:
        yield from _read(document, line, reading, pages)
    if pages.held < pages.total or pages.has_next:
        part = f"{pages.held:,} of {pages.total:,} entries" if pages.held < pages.total else "a link to the next page"
        problem = f"this is one page of a longer list: it has {part}. Fetch them all, or let synet pull do it."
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
        yield from read_item(document, line, reading)
    elif filters := _filters(document):
        for name, settings in filters:
            yield from _read_filter(name, settings, reading)
    elif keys := _contents(document):
        maps = [key for key in keys if isinstance(document[key], dict) and key in _MAPS]
        _count_page(document, sum(len(document[k]) for k in keys if k in maps or isinstance(document[k], list)), pages)
        for key in keys:
            if key in maps:
                yield from read_mapping(document[key], reading, adds=key != "managedMap")
            else:
                yield from _read(document[key], line, reading, pages)
    elif _is_failure(document):
        raise InputError(reading.source, "this is an engine's error message. Fetch the synonyms again.", line)
    elif item or is_record(document, reading):
        yield from read_item(document, line, reading)
    else:
        yield from read_mapping(document, reading)


def _contents(document: dict[str, Any]) -> list[str]:
    """The keys that hold entries, and are not terms with their synonyms, as `items` may well be."""
    is_entry = any(name in document for name in ("id", "objectID", "root", "input", "term", "word"))
    has_terms = any(isinstance(value, list) and strings(value) for value in document.values())

    def holds_entries(key: str, value: Any) -> bool:
        if isinstance(value, str):
            return False
        if terms := terms_in(value):
            return bool(re.search("(?i)synonym|rules", key)) and not is_entry and any(map(is_rule, terms))
        if isinstance(value, dict):
            return key in _MAPS or not (is_entry and has_terms)
        return isinstance(value, list) and (bool(value) or not has_terms)

    return [key for key, value in document.items() if _ENVELOPE.fullmatch(key) and holds_entries(key, value)]


def _count_page(envelope: dict[str, Any], held: int, pages: _Pages) -> None:
    facts = list(_facts(envelope))
    totals = [int(value) for key, value in facts if _TOTAL.fullmatch(key) and re.fullmatch(r"\d{1,18}", str(value))]
    pages.total, pages.held = max([pages.total, *totals]), pages.held + held
    pages.has_next = any(_NEXT.fullmatch(key) and value not in (None, "", False, "false") for key, value in facts)


def _facts(envelope: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """What an envelope says beside its entries, at any depth."""
    for key, value in envelope.items():
        if isinstance(value, dict) and not _ENVELOPE.fullmatch(key):
            yield from _facts(value)
        elif not isinstance(value, dict | list):
            yield key, value


def _is_failure(document: dict[str, Any]) -> bool:
    said = document.get("error") or document.get("message")
    return isinstance(said, str | dict) and document.keys() <= {"error", "message", "status", "code", "type", "link"}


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
