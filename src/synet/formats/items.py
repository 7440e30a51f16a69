"""One entry of a list, in any shape that JSON, YAML or Python gives it: a Solr rule, a list of terms, or a record."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from math import isfinite
from typing import Any

from synet.core.errors import InputError
from synet.formats.entries import PHASES, Entry, Reading, concept_of, regroup, squeeze, tidy
from synet.formats.fields import IDENTIFIER, TERM_ROLES, Record, Role, role_of, split_list
from synet.formats.solr import read_rule
from synet.records import Rule, SynonymSet

SHAPES = 'Give a Solr rule, a list of terms, {"terms": […]} or {"from": […], "to": […]}.'
_HEADS = ("preferred", "canonical", "label", "name", "term", "word")
_OURS = {"id", "terms", "concept", "preferred", "languages", "new", "guarded", "given", "roles", "weights"}
_SURE_KEYS = ({"synonyms"}, {"terms"}, {"from", "to"})
_ROLES: dict[str, Role] = {"value": "term", "concept": "id", "weights": "other", "mined": "other", "format": "other"}


class Located(str):
    """A string that knows the line that it stands on."""

    line: int


class Number(str):
    """A number of JSON's, as it was written."""


def line_of(value: Any) -> int | None:
    while isinstance(value, list | dict) and value:
        value = next(iter(value))
    return getattr(value, "line", None)


def strings(value: Any) -> list[str]:
    """A string, or a flat collection of them, as a list. Anything else gives none."""
    if isinstance(value, str):
        return [value]
    if isinstance(value, Iterable) and not isinstance(value, Mapping):
        items = [item for item in value if item is not None]
        return items if all(isinstance(item, str) for item in items) else []
    return []


def _is_score(value: Any) -> bool:
    return isinstance(value, float) or (isinstance(value, Number) and re.fullmatch(r"[01]\.\d+", value) is not None)


def terms_in(value: Any) -> list[str]:
    """The terms in a list, which may be written as one string, or with a score for each term."""
    if isinstance(value, str):
        return split_list(value)
    if isinstance(value, Mapping):
        return strings(list(value)) if all(map(_is_score, value.values())) else []
    if not isinstance(value, Iterable):
        return []
    items = list(value)
    if len(unscored := [item for item in items if not _is_score(item)]) > 1:  # but `["half", 0.5]` is a pair
        items = unscored
    scored = all(isinstance(item, list | tuple) and len(item) == 2 and _is_score(item[1]) for item in items)
    return strings([item[0] for item in items] if scored else items)


def read_mapping(mapping: Mapping[Any, Any], reading: Reading, *, adds: bool = True) -> Iterator[Entry]:
    """Each term with the terms that it finds: besides itself, as in Meilisearch, or else instead of itself."""
    if mapping and all(key in PHASES and _are_rules(rules) for key, rules in mapping.items()):
        for phase, rules in mapping.items():
            for rule in strings(rules):
                yield from read_rule(rule, line_of(rule), reading, phase)
        return
    lists = {}
    for term, others in mapping.items():
        lists[str(term)] = found = terms_in(others)
        if others and not found:
            reading.refuse(f"'{term}' has no list of terms. Write it as term: [synonym, synonym].", line_of(term))
    lines = {squeeze(str(term)): line_of(term) for term in mapping}
    yield from regroup({term: found for term, found in lists.items() if squeeze(term)}, lines, reading, adds=adds)


def _are_rules(value: Any) -> bool:
    """`search: [find, seek]` gives the synonyms of a word, and no rules for a time."""
    return isinstance(value, str) or not value or any(map(is_rule, strings(value)))


def is_rule(text: str) -> bool:
    return "," in text or "=>" in text


def read_item(item: Any, line: int | None, reading: Reading) -> Iterator[Entry]:
    """One entry of a list, in any shape that we know."""
    if isinstance(item, SynonymSet | Rule):
        yield item
    elif isinstance(item, str):
        yield from read_rule(item, line, reading) if item else ()
    elif isinstance(item, Mapping):
        yield from _read_record(item, line, reading)
    elif terms := terms_in(item):
        yield reading.group(terms, line)
    elif item:
        reading.refuse(f"this entry is not synonyms. {SHAPES}", line)


def _role(key: Any, reading: Reading) -> Role | None:
    role = _ROLES.get(key) or role_of(str(key))
    if not reading.columns:
        return role
    if str(key).lower() in map(str.lower, reading.columns):
        return role if role in TERM_ROLES else "term"
    return "other" if role in (*TERM_ROLES, None) else role


def is_record(mapping: Mapping[Any, Any], reading: Reading) -> bool:
    """Whether the keys name the fields of one entry, and are not terms with their synonyms."""
    roles = [_role(key, reading) for key in mapping]
    if all(isinstance(value, list) for value in mapping.values()):
        return 2 * roles.count(None) < len(roles) and any(keys <= mapping.keys() for keys in _SURE_KEYS)
    has_terms = "list" in roles or sum(role in TERM_ROLES for role in roles) > 1
    return 3 * roles.count(None) <= 2 * len(roles) and (has_terms or "placeholder" in mapping)


def _read_record(fields: Mapping[str, Any], line: int | None, reading: Reading) -> Iterator[Entry]:
    listed = strings(fields["terms"]) if isinstance(fields.get("terms"), list | tuple) and not reading.columns else []
    if isinstance(rule := fields.get("synonyms"), str) and fields.keys() <= {"id", "synonyms"} and "\n" not in rule:
        yield from read_rule(rule, line_of(rule) or line, reading)
    elif listed and fields.keys() <= _OURS:
        yield _whole_set(fields, listed, line, reading)
    else:
        if isinstance(concept := fields.get("concept"), str) and not (listed or IDENTIFIER.fullmatch(concept)):
            fields = {"concept name" if key == "concept" else key: value for key, value in fields.items()}
        if not reading.uses(record := _as_record(fields, reading), line):
            return
        if listed and not record.sides() and set(record.of("list")) <= set(listed):
            yield _whole_set(fields, listed, line, reading)
        else:
            yield from _read_fields(fields, record, line, reading)


def _read_fields(fields: Mapping[str, Any], record: Record, line: int | None, reading: Reading) -> Iterator[Entry]:
    """A record of someone else's, by the roles of its fields."""
    named = [(key, role) for key in fields if (role := _role(key, reading)) in TERM_ROLES]
    if len(named) < 2 and not any(role == "list" for _, role in named):
        if fields and all(map(terms_in, fields.values())) and (len(fields) == 1 or fields.keys() <= set(PHASES)):
            yield from read_mapping(fields, reading)
        else:
            reading.refuse(f"this entry is not synonyms. {SHAPES}", line)
        return
    if fields.get("format") == "solr":  # one of Azure's maps, whose name is no term
        named = [(key, role) for key, role in named if role == "list"] or named
    _check_fields(fields, has_head=len(named) > 1, line=line, reading=reading)
    phase = fields.get("phase", "search")
    if phase not in PHASES:
        reading.refuse(f"'{phase}' is not a phase. Give search, index or both.", line)
    elif len(named) == 1 and isinstance(text := fields[named[0][0]], str) and not record.sides():
        for rule in filter(str.strip, text.split("\n")):
            yield from read_rule(rule, line_of(text) or line, reading, phase)
    elif sides := record.sides():
        rules = (rule for side in sides for rule in reading.checked_rule(*side, line, phase))
        yield from (_with_marks(rule, fields) for rule in rules)
    elif terms := record.of("preferred", "from") + record.of("term") + record.of("list", "to"):
        group = reading.group(terms, line, concept_of(str(fields.get("concept") or fields.get("id") or "")))
        yield replace(group, preferred=tidy(record.of("preferred")))


def _as_record(fields: Mapping[str, Any], reading: Reading) -> Record:
    found: list[tuple[Role, list[str]]] = []
    for key, value in fields.items():
        role = _role(key, reading)
        if role in TERM_ROLES:
            values = terms_in(value) if role == "list" or key in ("synonym", "alias") else strings(value)
        elif key == "mappingType" and value == "explicit":  # MongoDB's, which does not keep the input
            values = ["replace"]
        else:
            values = [str(value)] if isinstance(value, str | int) else []
        if role and (values := list(filter(None, values))):
            found.append((role, values))
    return Record(found)


def _check_fields(fields: Mapping[str, Any], *, has_head: bool, line: int | None, reading: Reading) -> None:
    """Refuse a record with terms that would be lost: in a shape that we do not know, or under an unknown name."""
    for key, value in fields.items():
        role, words = _role(key, reading), any(re.match(r"\W*[^\W\d]", text) for text in strings(value))
        if role in TERM_ROLES and value and not terms_in(value):
            raise InputError(reading.source, f"'{key}' holds no list of terms. {SHAPES}", line)
        if role is None and words and not (has_head and isinstance(value, str)):
            problem = f"it is not clear whether '{key}' holds terms. Name the fields of terms with --term-column."
            raise InputError(reading.source, problem, line)


def _weights(fields: Mapping[str, Any]) -> tuple[tuple[str, float], ...]:
    weights = fields.get("weights")
    pairs = weights.items() if isinstance(weights, Mapping) else ()
    numbers = ((str(term), float(weight)) for term, weight in pairs if isinstance(weight, Number | int | float))
    return tuple((term, weight) for term, weight in numbers if isfinite(weight))


def _with_marks(entry: Entry, fields: Mapping[str, Any]) -> Entry:
    marked = replace(entry, weights=_weights(fields)) if "weights" in fields else entry
    return replace(marked, mined=True) if isinstance(marked, Rule) and fields.get("mined") is True else marked


def _whole_set(fields: Mapping[str, Any], listed: list[str], line: int | None, reading: Reading) -> SynonymSet:
    """A set as we write it, with all that is known of it."""
    identifier = str(fields.get("id") or "")
    terms = tidy(listed + [term for key in _HEADS for term in strings(fields.get(key))])
    concept = concept_of(str(fields.get("concept") or identifier))
    group = SynonymSet(terms, concept=concept, source=reading.source, line=line)
    if fields.keys() <= {"id", "terms"}:
        return group

    def own(value: Any) -> tuple[str, ...]:
        return tuple(term for term in tidy(strings(value)) if term in terms)

    def rows(key: str, width: int) -> Any:
        found = map(strings, fields[key]) if isinstance(fields.get(key), list) else ()
        return tuple(tuple(map(str, row)) for row in found if len(row) == width and row[0] in terms)

    return replace(
        group,
        id=identifier if fields.get("concept") else "",
        preferred=own(fields.get("preferred")),
        languages=rows("languages", 2),
        new=own(fields.get("new")),
        guarded=own(fields.get("guarded")),
        given=tuple(map(own, fields["given"])) if isinstance(fields.get("given"), list) else None,
        roles=rows("roles", 3),
        weights=_weights(fields),
    )
