"""Records as documents, wherever they come from: the title first, then every field that holds text."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from synet.core.errors import InputError
from synet.corpus.documents import Document
from synet.corpus.readers.fields import Layout, find_layout
from synet.corpus.readers.hyphens import mend_words
from synet.corpus.readers.markup import from_field
from synet.corpus.readers.plain import from_plain
from synet.corpus.readers.reading import Reading

_NOT_TEXT = re.compile(
    r"[\W\d_]*+|(?a:\s*+(?:(?:\w++://[!-~]++[\s,|]*+)++|[\w.+-]++@[\w.-]++|\d{4}-\d\d-\d\dT[\d:.,+Z-]++|[\da-f-]{32,}+"
    r"|(?i:true|false|null|nan|#?n/a|#[a-z/0]+[!?]|-?[\d.]++e[+-]?\d++|[\w/.-]+\.(?:jpe?g|png|gif|webp|svg))|data:[!-~]++|[\w+/=]{200,}+"
    r"|\w{3}, \d+ \w{3} \d{4} [\d:]++ \S++)\s*+)"
)
"""Numbers, links, addresses, times, hashes, flags, empty and failed cells, pictures and Base64."""
_DEEPEST = 32


def read_records(name: str, records: Iterable[tuple[str, Any]], reading: Reading) -> Iterator[Document]:
    """Records, each after its place, as documents. One may lack the chosen columns, but not all of a file's.

    A record without a title that repeats the last one's id continues it, as the variants in a shop's export do.
    """
    columns = tuple(reading.columns)
    taken: dict[Any, None] = {}
    lacking: Iterable[Any] | None = None
    last: Document | None = None
    continued: list[str] = []
    found = False
    try:
        for place, record in records:
            if type(record) is Document:
                document = record
            else:
                fields = record if type(record) is dict or isinstance(record, Mapping) else {"text": record}
                layout = find_layout(tuple(fields), columns)
                if columns and not layout.texts:
                    lacking = lacking or fields
                    continue
                found, document = True, _document(fields, layout, place, taken)
                if last and last.titled and not document.titled and document.name == last.name:
                    continued.append(document.text)
                    continue
            if last:
                yield _continue(last, continued) if continued else last
            last = document
    except InputError:
        yield from [_continue(last, continued)] if last else []
        raise
    finally:
        if taken:
            reading.report.fields[name] = list(map(str, taken))
    if lacking is not None and not found:
        wanted, there = " or ".join(map(repr, columns)), ", ".join(map(str, lacking))
        raise InputError(name, f"there is no column {wanted}. Choose among: {there}.")
    if last:
        yield _continue(last, continued)


def _continue(document: Document, texts: list[str]) -> Document:
    document.text = "\n".join([document.text, *filter(None, texts)])
    texts.clear()
    return document


def _document(record: Mapping[Any, Any], layout: Layout, place: str, taken: dict[Any, None]) -> Document:
    texts = {}
    for key, is_bookkeeping in layout.texts:
        if text := _text(record[key], is_bookkeeping, 0):
            texts[key], taken[key] = text, None
    if layout.glossary:
        layout.glossary.write(texts, keep_term=layout.glossary.term in layout.titles)
    name = ""
    for key in layout.ids:
        if name := _as_name(record[key]):
            break
    for key in layout.titles:
        if key in texts:
            title = texts.pop(key).replace("\n", " ")
            return Document(name or title, "\n".join([title, *texts.values()]), True)
        name = name or _as_name(record[key])
    return Document(name or place, "\n".join(texts.values()))


def _as_name(value: Any) -> str:
    """A spreadsheet holds the id 7 as 7.0, and Solr may hold it in a list."""
    if type(value) is str:
        return value.strip()
    if isinstance(value, float):
        return "" if value != value else str(value).removesuffix(".0")
    if isinstance(value, list):
        return _as_name(value[0]) if value and not isinstance(value[0], list) else ""
    return "" if value is None or isinstance(value, dict) else str(value)


def _text(value: Any, is_bookkeeping: bool, depth: int) -> str:
    if isinstance(value, str):
        if not value or (is_bookkeeping and " " not in value and value.isascii()) or _NOT_TEXT.fullmatch(value):
            return ""
        return field_text(from_field(value) if "<" in value or "&" in value else value)
    if isinstance(value, dict) and depth < _DEEPEST:
        parts = [_text(value[key], kept, depth + 1) for key, kept in find_layout(tuple(value)).texts]
    elif isinstance(value, list | tuple) and depth < _DEEPEST:
        parts = [_text(item, is_bookkeeping, depth + 1) for item in value]
    else:
        return ""
    return "\n".join(filter(None, parts))


def field_text(text: str) -> str:
    """Its lines are paragraphs, unless one ends in a hyphen, as in text that was copied out of a PDF."""
    if "-" not in text and "\x1b" not in text and text.isascii():
        return text
    return from_plain(text) if "-\n" in text else mend_words(text)
