"""Telling what kind of synonym file a source is, and reading it."""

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
from synet.formats import lexicons, postgres, querqy, skos, solr, structured, tables
from synet.formats.entries import SIGNATURE, Entry, Reading
from synet.formats.sheets import WORKBOOKS, Row, as_rows, read_workbook
from synet.records import Rule, SynonymSet, Thesaurus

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
}
_OTHER_NAMES = {"tsv": "csv"} | dict.fromkeys(["elasticsearch", "opensearch", "meilisearch", "typesense"], "json")
_ENDINGS = {
    **dict.fromkeys([".csv", ".tsv", ".tab"], "csv"),
    **dict.fromkeys([".jsonl", ".ndjson"], "jsonl"),
    **dict.fromkeys([".yml", ".yaml"], "yaml"),
    **dict.fromkeys([".ttl", ".nt", ".rdf", ".owl", ".skos"], "skos"),
    ".obo": "obo",
    ".ths": "postgres-thesaurus",
}
_DUMP_ENDINGS = (".xml", ".json", ".jsonl", ".ndjson", "")
_OPENINGS = {
    "skos": r"(?i:@?prefix\s+\S*:\s*<|@?base\s+<)|<\?xml|<[\w:]*RDF\b|<https?://\S+>\s+<",
    "obo": r"format-version:|\[Term\]",
    "wordnet": r"(?:[%:].*\n\s*)*s\(\s*\d",
    "cilin": r"(?:[A-Z]\w{0,4} .*\n)*" + lexicons.CILIN_ROW.pattern,
    "mythes": r"[\w\-]+\s*\n[^|\n]*\|\d+\s*\n.*\|",
    "querqy": r".*=>[ \t]*(#.*)?\n(?s:.*)(?im:^\s*SYNONYM\b)",
    "csv": ",".join(tables.HEADER),
    "jsonl": r"(\{.*\}|\[.*\])[ \t]*\n\s*[{\[]|\{\"(id|terms|from)\":.*\[.*\}\s*$",
    "json": r"\{\s*[\"}]|\[\s*[\"{\[\]]",
}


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
    sets = tuple(entry for entry in entries if isinstance(entry, SynonymSet) and entry.terms)
    rules = tuple(entry for entry in entries if isinstance(entry, Rule))
    if len(sets) > 1 and not rules and not any(len(group.terms) > 1 or group.concept for group in sets):
        problem = "no line holds two terms. Separate synonyms with commas, or name the format with --from."
        raise InputError(reading.source, problem, sets[0].line)
    lone = [group for group in sets if len(group.terms) < 2] if reading.format == "solr" else []
    if lone and not reading.lenient:
        where = f"{reading.source}, line {lone[0].line}"
        more = f", as on {len(lone) - 1:,} more lines" if lone[1:] else ""
        note(f"{where}: '{lone[0].terms[0]}' is a single term{more}, and does nothing. Separate synonyms with commas.")
    if not (sets or rules):
        note(f"{reading.source} holds no synonyms.")
    return _in_language(Thesaurus(sets, rules), reading.language)


def _object_entries(source: Any, reading: Reading) -> Iterator[Entry]:
    if hasattr(source, "columns"):
        names = list(source.columns)
        values = source.iter_rows() if hasattr(source, "iter_rows") else source.to_numpy(object, na_value=None)
        # Columns that are only numbered say nothing of what they hold.
        reading.header = not all(re.fullmatch(r"(column_)?\d+", str(name)) for name in names)
        flat = ([_joined(value) for value in row] for row in values)
        yield from tables.read_table([Row(0, list(map(str, names)))] * reading.header + as_rows(flat), reading)
    elif isinstance(source, Mapping):
        yield from structured.read_mapping(source, reading)
    elif isinstance(source, Iterable):
        for number, item in enumerate(source, 1):
            yield from structured.read_item(item, number, reading)
    else:
        raise SynetError(f"Cannot read synonyms from {type(source).__name__}. Give a path, groups or a data frame.")


def _joined(value: Any) -> Any:
    return "|".join(map(str, value)) if isinstance(value, Iterable) and not isinstance(value, str) else value


def _file_entries(path: StrPath, reading: Reading) -> Iterator[Entry]:
    format = _OTHER_NAMES.get(reading.format or "", reading.format)
    if format == "xlsx" or (format is None and suffix(path) in WORKBOOKS):
        for rows in read_workbook(path).values():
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
    reading.format = format or detect_format(text, suffix(path), reading)
    yield from READERS[reading.format](text, reading)


def detect_format(text: str, ending: str, reading: Reading) -> str:
    """The format, from a telling ending or else from how the text begins."""
    lines = [line for line in map(str.strip, text[:50_000].split("\n")) if line and line[0] != "#"]
    sample = "\n".join(lines)
    if reading.columns or reading.id_column or reading.header is not None:
        return "csv"
    if _ENDINGS.get(ending) == "jsonl" and re.match(r"\[\s*[{\[]", sample):
        return "json"
    if ending in _ENDINGS:
        # Solr rules are often saved as .csv.
        is_solr = ending == ".csv" and any(re.fullmatch(r'[^"=]+ => [^"]+', line) for line in lines)
        return "solr" if is_solr and not sample.startswith(_OPENINGS["csv"]) else _ENDINGS[ending]
    if found := next((name for name, opening in _OPENINGS.items() if re.match(opening, sample)), None):
        return found
    if ending == ".json":
        return "json"
    if sum("\t" in line and not re.search(r",\s*\t|\t\s*,|=>", line) for line in lines) > len(lines) / 2:
        return "csv"
    if len(lines) > 1 and SIGNATURE not in text[:100] and all(re.match(r"[^,:=]*[^,:=\s]: \S", line) for line in lines):
        problem = (
            "each line begins with a term and a colon. Write commas for the colons, or name the format with --from."
        )
        raise InputError(reading.source, problem)
    if not lines or "=>" in sample or sum("," in line for line in lines) >= len(lines) / 2:
        return "solr"
    if all(" : " in line for line in lines[:-1] or lines):
        return "postgres-thesaurus"
    if "," not in sample and re.search("[;|，]", sample):
        return "csv"
    words = [line.split() for line in lines[:-1] or lines]
    replacements = all(len(pair) == 2 for pair in words) and any(pair[0] == pair[1] for pair in words)
    return "postgres-synonym" if replacements or (ending == ".syn" and "," not in sample) else "solr"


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
            sets.append(replace(group, languages=tags, **kept))
    if thesaurus.sets and not sets:
        known = ", ".join(sorted({tag for group in thesaurus.sets for _, tag in group.languages}))
        raise SynetError(f"No label is in the language '{language}'. The labels' tags are: {known}.")
    return replace(thesaurus, sets=tuple(sets))
