"""Alias groups from files with one JSON value a line: Wikidata dumps, Baike-style articles, and plain groups."""

import json
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from synet.core.errors import InputError
from synet.core.files import StrPath, open_text
from synet.formats.dumps.aliases import aliases_in, bare_title, tidy_names
from synet.records import SynonymSet

# Wikimedia's own disambiguation pages, categories, templates and lists are items too, but name no concept.
_HOUSEKEEPING = frozenset(["Q4167410", "Q22808320", "Q4167836", "Q11266439", "Q13406463"])


def read_wikidata(path: StrPath, language: str, encoding: str | None = None) -> Iterator[SynonymSet]:
    """Each item's label and aliases in a language and its regional forms (`zh` takes `zh-hans` and `zh-tw` too)."""
    for number, entity in _read_values(path, encoding):
        try:
            if entity.get("type", "item") != "item" or _HOUSEKEEPING.intersection(_classes(entity)):
                continue
            labels = [label["value"] for label in _in_language(entity.get("labels"), language)]
            aliases = [alias["value"] for found in _in_language(entity.get("aliases"), language) for alias in found]
            terms = tuple(dict.fromkeys(labels + aliases))
            concept = entity["id"]
        except (AttributeError, KeyError, TypeError) as error:
            raise InputError(path, "this is not a Wikidata entity. Use the JSON dump as it comes.", number) from error
        yield SynonymSet(terms, concept=concept, preferred=tuple(labels[:1]), source=str(path), line=number)


def _classes(entity: dict[str, Any]) -> list[str]:
    claims = (entity.get("claims") or {}).get("P31", ())
    return [claim["mainsnak"].get("datavalue", {}).get("value", {}).get("id") for claim in claims]


def _in_language(by_code: dict[str, Any] | None, language: str) -> list[Any]:
    """The entries for a language, its own first. `mul` holds names that all languages share."""
    by_code = by_code or {}  # older dumps write an empty map as []
    codes = [language.lower(), *(code for code in by_code if code.startswith(f"{language.lower()}-")), "mul"]
    return [by_code[code] for code in codes if code in by_code]


def read_baike(path: StrPath, encoding: str | None = None) -> Iterator[SynonymSet]:
    """Each article's title, and the aliases in its infobox. An ambiguous title has one article for each sense."""
    for number, article in _read_values(path, encoding):
        title = _first(article, "title", "name", "lemma", "word")
        if not isinstance(title, str):
            raise InputError(path, 'this article has no "title". Give each one a title and an "infobox".', number)
        names = [bare_title(title.strip())]
        for field, value in _infobox_fields(_first(article, "infobox", "basic_info", "basicinfo")):
            names += aliases_in(str(field), "\n".join(map(str, value)) if isinstance(value, list) else str(value or ""))
        concept = _first(article, "id", "url") or f"{title}#{number}"
        terms = tuple(tidy_names(names))
        yield SynonymSet(terms, concept=str(concept), preferred=terms[:1], source=str(path), line=number)


def _infobox_fields(infobox: Any) -> list[tuple[Any, Any]]:
    """Crawlers keep an infobox as a map, as a list of pairs, or as a list of records."""
    if isinstance(infobox, dict):
        return list(infobox.items())
    rows = infobox if isinstance(infobox, list) else []
    pairs = [[_first(row, "name", "key"), _first(row, "value")] if isinstance(row, dict) else row for row in rows]
    return [(pair[0], pair[1]) for pair in pairs if isinstance(pair, list) and len(pair) == 2]


def read_group_lines(path: StrPath, encoding: str | None = None) -> Iterator[SynonymSet]:
    """Lines such as `{"id": "Q30", "terms": ["USA", "United States"]}`, or bare lists of terms."""
    for number, group in _read_values(path, encoding):
        terms = group if isinstance(group, list) else _first(group, "terms")
        if not isinstance(terms, list) or not all(isinstance(term, str) for term in terms):
            raise InputError(path, 'this is not a group. Write {"terms": ["sofa", "couch"]}.', number)
        concept = _first(group, "concept", "id")
        yield SynonymSet(
            tuple(dict.fromkeys(filter(None, map(str.strip, terms)))),
            concept=None if concept is None else str(concept),
            source=str(path),
            line=number,
        )


def read_group_splits(path: StrPath, encoding: str | None = None) -> dict[str, str]:
    """The split of each concept in a file of groups, for the lines that give both."""
    rows = ((_first(group, "concept", "id"), _first(group, "split")) for _, group in _read_values(path, encoding))
    return {str(concept): str(split) for concept, split in rows if concept is not None and split is not None}


def _first(record: Any, *names: str) -> Any:
    """The value of the first of these fields that a record fills, in any case."""
    fields = {key.lower(): value for key, value in record.items()} if isinstance(record, dict) else {}
    return next((fields[name] for name in names if fields.get(name) not in (None, "")), None)


def _read_values(path: StrPath, encoding: str | None) -> Iterator[tuple[int, Any]]:
    """Each record, with the line where it starts. Records may be indented, or in one array, as Wikidata's are."""
    with open_text(path, encoding=encoding) as stream:
        lines = enumerate(stream, 1)
        for number, line in lines:
            text = line.strip()
            if text == "{":  # an indented record ends at a brace in the same column
                text += _until(line[: line.index("{")] + "}", lines) + "}"
            if text in ("", "[", "]"):
                continue
            try:
                value = json.loads(text.removesuffix(","))
            except json.JSONDecodeError as error:
                problem = f"this line is not JSON ({error.msg}). Put one whole record on each line."
                raise InputError(path, problem, number) from error
            whole_array = isinstance(value, list) and all(isinstance(item, dict | list) for item in value)
            yield from ((number, record) for record in (value if whole_array else [value]))


def _until(end: str, lines: Iterator[tuple[int, str]]) -> str:
    return "".join(takewhile(lambda line: not line.startswith(end), (line for _, line in lines)))
