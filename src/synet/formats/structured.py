"""JSON, JSON Lines and YAML: lists of rules or groups, our own records, and the search engines' settings."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from synet.core.errors import InputError
from synet.formats.entries import PHASES, Entry, Phase, Reading, concept_of, id_of, regroup, squeeze, tidy
from synet.formats.solr import read_rule
from synet.records import Rule, SynonymSet

if TYPE_CHECKING:
    from synet.engines.plan import Export

_WRAPPERS = ("synonyms_set", "items", "results", "rules", "sets", "groups", "synonymMappings", "managedMap", "settings")
_HEADS = ("preferred", "canonical", "label", "name", "term", "word", "left")
_MEMBERS = ("terms", "synonyms", "aliases", "words", "synonym", "alias", "right")
_SHAPES = 'Give a Solr rule, a list of terms, {"terms": […]} or {"from": […], "to": […]}.'


class _Located(str):
    """A string that knows the line that it stands on."""

    line: int


def read_json_lines(text: str, reading: Reading) -> Iterator[Entry]:
    """One entry a line."""
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip() and not line.startswith("#"):
            yield from read_item(parse_json(line, reading, number), number, reading)


def read_json(text: str, reading: Reading) -> Iterator[Entry]:
    """One JSON document."""
    return _read_document(_locate(parse_json(text, reading), _json_lines(text)), reading)


def read_yaml(text: str, reading: Reading) -> Iterator[Entry]:
    """YAML. Every value is taken as text, so `no`, `on` and `1.10` stay the terms that they are."""
    import yaml

    def plain(node: Any) -> Any:
        if isinstance(node, yaml.ScalarNode):
            return _located(node.value, node.start_mark.line + 1)
        if id(node) in seen:
            raise InputError(reading.source, "an alias (*name) repeats a list. Write it out.", node.start_mark.line + 1)
        seen.add(id(node))
        if isinstance(node, yaml.SequenceNode):
            return [plain(item) for item in node.value]
        return _mapping([(plain(key), plain(value)) for key, value in node.value if isinstance(key, yaml.ScalarNode)])

    seen: set[int] = set()
    try:
        nodes = list(yaml.compose_all(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = f"this is not valid YAML ({getattr(error, 'problem', None) or error}). Quote the rule, or mend it."
        raise InputError(reading.source, problem, mark and mark.line + 1) from error
    for node in nodes:
        yield from _read_document(plain(node), reading)


def _mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A mapping in which a term that is listed twice keeps both its lists."""
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        before = mapping.get(key)
        mapping[key] = before + value if isinstance(before, list) and isinstance(value, list) else value
    return mapping


def parse_json(text: str, reading: Reading, line: int | None = None) -> Any:
    try:
        return json.loads(text, parse_int=str, parse_float=str, object_pairs_hook=_mapping)
    except json.JSONDecodeError as error:
        problem = f"this is not valid JSON ({error.msg}, column {error.colno}). Mend it."
        raise InputError(reading.source, problem, line or error.lineno) from error


def _located(text: str, line: int) -> _Located:
    located = _Located(text)
    located.line = line
    return located


def _json_lines(text: str) -> dict[str, list[int]]:
    """The lines on which each string of a JSON document stands, last first. No string spans two lines."""
    string = re.compile(r'"((?:[^"\\]|\\.)*)"')
    lines: dict[str, list[int]] = {}
    for number, line in reversed(list(enumerate(text.split("\n"), 1))):
        for found in string.findall(line):
            lines.setdefault(json.loads(f'"{found}"') if "\\" in found else found, []).append(number)
    return lines


def _locate(value: Any, lines: dict[str, list[int]]) -> Any:
    if isinstance(value, str):
        return _located(value, lines[value].pop()) if lines.get(value) else value
    if isinstance(value, list):
        return [_locate(item, lines) for item in value]
    if isinstance(value, dict):
        return {_locate(key, lines): _locate(item, lines) for key, item in value.items()}
    return value


def _line_of(value: Any) -> int | None:
    while isinstance(value, list | dict) and value:
        value = next(iter(value))
    return getattr(value, "line", None)


def _read_document(document: Any, reading: Reading) -> Iterator[Entry]:
    if isinstance(document, list):
        for item in document:
            yield from read_item(item, _line_of(item), reading)
    elif not isinstance(document, dict):
        if document:
            raise InputError(reading.source, f"this holds no list of synonyms. {_SHAPES}")
    elif filters := list(_synonym_filters(document)):
        for rules, phase in filters:
            for rule in rules:
                yield from read_rule(str(rule), _line_of(rule), reading, phase)
    elif document.get("format") == "solr" and isinstance(text := document.get("synonyms"), str):
        for rule in filter(str.strip, text.split("\n")):
            yield from read_rule(rule, _line_of(text), reading)
    elif "terms" in document and "id" in document:
        yield from read_item(document, _line_of(document), reading)
    elif inner := [document[key] for key in (*_WRAPPERS, "synonyms") if _wraps(document, key)]:
        yield from _read_document(inner[0], reading)
    else:
        yield from read_mapping(document, reading)


def _wraps(document: dict[str, Any], key: str) -> bool:
    """Whether the key holds the file's entries, and is not a term with its synonyms, as `items` may well be."""
    value = document.get(key)
    if isinstance(value, list):
        rules = key in ("synonyms", "rules") and any("," in item or "=>" in item for item in _strings(value))
        return rules or (not _strings(value) and (bool(value) or len(document) == 1))
    return isinstance(value, dict)


def _synonym_filters(document: dict[str, Any]) -> Iterator[tuple[list[Any], Phase]]:
    """The inline rules of an index's settings, each filter with the time at which the index applies it."""
    for key, value in document.items():
        if not isinstance(value, dict):
            continue
        if key != "analysis" or not isinstance(value.get("filter"), dict):
            yield from _synonym_filters(value)
            continue
        for name, settings in value["filter"].items():
            if isinstance(settings, dict) and isinstance(settings.get("synonyms"), list):
                yield settings["synonyms"], "index" if "index" in name.lower() else "search"


def read_mapping(mapping: Mapping[Any, Any], reading: Reading) -> Iterator[Entry]:
    """Each term with the terms that it also finds, as Meilisearch and Solr's managed synonyms keep them."""
    if mapping and all(key in PHASES for key in mapping):
        for phase, rules in mapping.items():
            for rule in _strings(rules):
                yield from read_rule(rule, _line_of(rule), reading, phase)
        return
    for term, others in mapping.items():
        if others and not _strings(others):
            reading.refuse(f"'{term}' has no list of terms. Write it as term: [synonym, synonym].", _line_of(term))
    lists = {str(term): _strings(others) for term, others in mapping.items() if squeeze(str(term))}
    yield from regroup(lists, {squeeze(str(term)): _line_of(term) for term in mapping}, reading)


def _strings(value: Any) -> list[str]:
    """A string, or a flat collection of them, as a list. Anything else gives none."""
    if isinstance(value, str):
        return [value]
    if isinstance(value, Iterable) and not isinstance(value, Mapping):
        items = [item for item in value if item is not None]
        return items if all(isinstance(item, str) for item in items) else []
    return []


def read_item(item: Any, line: int | None, reading: Reading) -> Iterator[Entry]:
    """One entry of a list, in any shape that we know."""
    if isinstance(item, SynonymSet | Rule):
        yield item
    elif isinstance(item, str):
        yield from read_rule(item, line, reading) if item else ()
    elif isinstance(item, Mapping):
        yield from _read_record(item, line, reading)
    elif terms := _strings(item):
        yield reading.group(terms, line)
    elif item:
        reading.refuse(f"this entry is not synonyms. {_SHAPES}", line)


def _read_record(record: Mapping[str, Any], line: int | None, reading: Reading) -> Iterator[Entry]:
    root = _strings(record.get("root") or record.get("input"))
    inputs = tidy(_strings(record.get("from")) or root)
    members = next((key for key in _MEMBERS if key in record), None)
    if inputs and (outputs := tidy(root + _strings(record.get("synonyms" if root else "to")))):
        phase = record.get("phase", "search")
        if phase in PHASES:
            yield reading.rule(inputs, outputs, line, PHASES[PHASES.index(phase)])
        else:
            reading.refuse(f"'{phase}' is not a phase. Give search, index or both.", line)
    elif members and (terms := _strings(record[members])):
        heads = [term for key in _HEADS for term in _strings(record.get(key))]
        if members == "synonyms" and isinstance(record[members], str) and not heads:
            yield from read_rule(terms[0], line, reading)
        else:
            yield _record_set(record, tidy(terms + heads if members == "terms" else heads + terms), line, reading)
    elif members and record[members] == []:
        return
    elif record and all(map(_strings, record.values())) and (len(record) == 1 or record.keys() <= set(PHASES)):
        yield from read_mapping(record, reading)
    else:
        reading.refuse(f"this entry is not synonyms. {_SHAPES}", line)


def _record_set(record: Mapping[str, Any], terms: tuple[str, ...], line: int | None, reading: Reading) -> SynonymSet:
    identifier = str(record.get("id") or "")
    group = SynonymSet(
        terms, concept=concept_of(str(record.get("concept") or identifier)), source=reading.source, line=line
    )
    if record.keys() <= {"id", "terms"}:
        return group
    preferred, new, guarded = (
        tuple(term for term in tidy(_strings(record.get(key))) if term in terms)
        for key in ("preferred", "new", "guarded")
    )
    tags = record.get("languages")
    pairs = [_strings(pair) for pair in tags] if isinstance(tags, list) else []
    languages = tuple((str(pair[0]), str(pair[1])) for pair in pairs if len(pair) == 2 and pair[0] in terms)
    own = identifier if record.get("concept") else ""
    return replace(group, id=own, preferred=preferred, languages=languages, new=new, guarded=guarded)


dump = json.JSONEncoder(ensure_ascii=False).encode


def write_json_lines(export: Export) -> Iterator[str]:
    """Whole sets and rules, with all that we know of them."""
    for group in export.thesaurus.sets:
        record: dict[str, Any] = {"id": id_of(group), "terms": group.terms}
        if group.concept and group.concept != record["id"]:
            record["concept"] = group.concept
        for name in ("preferred", "languages", "new", "guarded"):
            if value := getattr(group, name):
                record[name] = value
        yield dump(record) + "\n"
    for rule in export.thesaurus.rules:
        phase = {} if rule.phase == "search" else {"phase": rule.phase}
        yield dump({"from": rule.inputs, "to": rule.outputs, **phase}) + "\n"
