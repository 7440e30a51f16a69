"""The one way in to every reader: from a path, a data frame or Python's own data to a thesaurus."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from synet.core.errors import InputError, SynetError
from synet.core.files import StrPath, open_text, suffix
from synet.core.memory import collecting_seldom
from synet.core.progress import note
from synet.formats import items, lexicons, postgres, querqy, skos, solr, structured, tables, wordforms
from synet.formats.detection import detect_format
from synet.formats.entries import Entry, Reading, thesaurus_of
from synet.formats.fields import is_other_relation, is_sure_verdict, verdict_of
from synet.formats.sheets import WORKBOOKS, frame_rows, read_workbook
from synet.records import Thesaurus

READERS: dict[str, Callable[[str, Reading], Iterator[Entry]]] = {
    "solr": solr.read_solr,
    "csv": tables.read_delimited,
    "json": structured.read_json,
    "jsonl": structured.read_json_lines,
    "yaml": structured.read_yaml,
    "skos": skos.read_skos,
    "obo": lexicons.read_obo,
    "mythes": lexicons.read_mythes,
    "cilin": lexicons.read_cilin,
    "wordnet": lexicons.read_wordnet,
    "querqy": querqy.read_querqy,
    "postgres-synonym": postgres.read_synonym_dictionary,
    "postgres-thesaurus": postgres.read_thesaurus,
    "sphinx": wordforms.read_word_forms,
}
_OTHER_NAMES = {
    **dict.fromkeys(["elasticsearch", "opensearch", "meilisearch", "typesense", "algolia", "azure"], "json"),
    "tsv": "csv",
    "jsonld": "skos",
    "manticore": "sphinx",
}
_DUMP_ENDINGS = (".xml", ".json", ".jsonl", ".ndjson", "")
_NO_SHEET = re.compile(r"(?i)read ?me|notes?|instructions?|about|legend|change ?log|(block|black|stop) ?(list|words)")


def read_synonyms(
    source: Any,
    *,
    format: str | None = None,
    columns: Sequence[str] = (),
    id_column: str | None = None,
    header: bool | None = None,
    language: str | None = None,
    encoding: str | None = None,
) -> Thesaurus:
    """Read a synonym file, a data frame, or an iterable of groups, pairs or Solr rules. Nothing is merged.

    `format` overrides what the file's name and content suggest. `columns`, `id_column` (names, or numbers from 1)
    and `header` settle a table's layout. `language` keeps only the labels with that tag, or with none.
    `encoding` is that of a text file which is not UTF-8 and does not name its own.
    """
    columns = tuple(map(str, columns))
    reading = Reading(name_of(source), columns, id_column, header, language, format=format, encoding=encoding)
    return read_into(reading, source)


def is_path(source: Any) -> bool:
    """Whether a source names a file or folder."""
    return isinstance(source, str | os.PathLike)


def name_of(source: Any) -> str:
    """What messages call a source."""
    return str(source) if is_path(source) else "the given synonyms"


@collecting_seldom()
def read_into(reading: Reading, source: Any) -> Thesaurus:
    """Read a source, and leave the flaws of its syntax in `reading`."""
    if isinstance(source, Thesaurus):
        return _in_language(source, reading.language)
    try:
        entries = list(_file_entries(source, reading) if is_path(source) else _object_entries(source, reading))
    except RecursionError:
        raise InputError(reading.source, "this is nested too deeply to be synonyms. Check the file.") from None
    thesaurus = thesaurus_of(entries)
    sets, rules = thesaurus.sets, thesaurus.rules
    if len(sets) > 1 and not rules and not any(len(group.terms) > 1 or group.concept for group in sets):
        problem = "no line holds two terms. Separate synonyms with commas, or name the format with --from."
        raise InputError(reading.source, problem, sets[0].line)
    if reading.format == "solr" and not reading.lenient:
        for group in sets:
            if len(group.terms) < 2:
                reading.remark("a single term does nothing. Separate synonyms with commas", group.line)
    for remark, lines in reading.remarks.items():
        place = "" if lines[0] is None else f", line {lines[0]}"
        note(f"{reading.source}{place}{f' and {len(lines) - 1:,} more' * (len(lines) > 1)}: {remark}.")
    if not (sets or rules):
        note(f"{reading.source} holds no synonyms.")
    return _in_language(thesaurus, reading.language)


def read_text(text: str, reading: Reading) -> Thesaurus:
    """Read a text in the format that `reading` names."""
    return _in_language(thesaurus_of(list(READERS[reading.format or "solr"](text, reading))), reading.language)


def _object_entries(source: Any, reading: Reading) -> Iterator[Entry]:
    if hasattr(source, "columns"):
        rows = frame_rows(source)
        reading.header = bool(rows) and rows[0].line == 0
        yield from tables.read_table(rows, reading)
    elif isinstance(source, Mapping):
        yield from items.read_mapping(source, reading)
    elif isinstance(source, Iterable):
        for number, item in enumerate(source, 1):
            yield from items.read_item(item, number, reading)
    else:
        raise SynetError(f"Cannot read synonyms from {type(source).__name__}. Give a path, groups or a data frame.")


def _file_entries(path: StrPath, reading: Reading) -> Iterator[Entry]:
    format = _OTHER_NAMES.get(reading.format or "", reading.format)
    if format == "xlsx" or (format is None and suffix(path) in WORKBOOKS):
        sheets = reading.sheets = read_workbook(path)
        reading.has_parts = len(sheets) > 1
        for name, rows in sheets.items():
            if len(sheets) > 1 and _is_aside(name):
                reading.remark(f"left out the sheet '{name}'. If it holds synonyms, rename it", None)
            else:
                yield from tables.read_table(rows, reading)
        return
    if format is not None and format not in READERS:
        raise SynetError(f"There is no format '{format}' to read. Choose one of: {', '.join(READERS)}, xlsx.")
    if format is None and (Path(path).is_dir() or (Path(path).is_file() and suffix(path) in _DUMP_ENDINGS)):
        from synet.formats.dumps import group_format, read_groups

        if (dump := group_format(path, reading.encoding)) not in (None, "groups"):
            yield from read_groups(path, language=reading.language, format=dump, encoding=reading.encoding)
            return
        if Path(path).is_dir():
            raise InputError(path, "this folder is neither a project nor WordNet. Name a synonym file in it.")
    with open_text(path, encoding=reading.encoding) as stream:
        text = reading.text = stream.read()
        reading.encoding, reading.line_ends = stream.encoding, stream.newlines
    reading.format = format or detect_format(text, suffix(path), reading)
    yield from READERS[reading.format](text, reading)


def _is_aside(sheet: str) -> bool:
    """Whether a sheet's name says that it holds notes, refused pairs or antonyms."""
    is_refused = is_sure_verdict(sheet) and verdict_of(sheet) != "yes"
    return is_refused or is_other_relation(sheet) or _NO_SHEET.fullmatch(sheet) is not None


def _in_language(thesaurus: Thesaurus, language: str | None) -> Thesaurus:
    if not language:
        return thesaurus
    sets = []
    for group in thesaurus.sets:
        tags = tuple(pair for pair in group.languages if f"{pair[1].lower()}-".startswith(f"{language.lower()}-"))
        foreign = {term for term, _ in group.languages} - {term for term, _ in tags}
        kept: dict[str, Any] = {
            name: tuple(term for term in getattr(group, name) if term not in foreign)
            for name in ("terms", "preferred", "new", "guarded")
        }
        if kept["terms"]:
            roles = tuple(role for role in group.roles if not role[1] or role[:2] in tags)
            given = group.given and tuple(tuple(t for t in terms if t not in foreign) for terms in group.given)
            sets.append(replace(group, languages=tags, roles=roles, given=given, **kept))
    if thesaurus.sets and not sets:
        known = ", ".join(sorted({tag for group in thesaurus.sets for _, tag in group.languages}))
        raise SynetError(f"No label is in the language '{language}'. The labels' tags are: {known}.")
    return replace(thesaurus, sets=tuple(sets))
