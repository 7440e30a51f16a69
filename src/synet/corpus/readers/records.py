"""Records as documents: which field is the id, which the title, and which hold text."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from synet.core.errors import InputError
from synet.corpus.documents import Document
from synet.corpus.readers.markup import from_html
from synet.corpus.readers.reading import Reading

_OWNER = r"(?:product|item|article|doc|document|post|page|record|object|entity|listing) ?"
_IDS = [
    re.compile(pattern)
    for pattern in (
        "id",
        f"{_OWNER}(?:id|uid)",
        f"(?:{_OWNER})?(?:sku|uid|uuid|guid|asin|docno|pmid|handle|number|no)|artikelnummer|编号|編號",
        "(?:.* )?sku",
        f"(?:{_OWNER})?(?:url|uri|link|permalink|slug)",
    )
]
"""The names of a record's own id, the surest first. `category_id` is another record's."""
_TITLES = [
    re.compile(rf"(?:{_OWNER})?(?:{names})(?: (?:t|s|txt|str|text))?(?: [a-z]{{2}}(?<!id))?")
    for names in (
        "title|titel|titre|t[ií]tulo|(?:商品)?(?:标题|標題)",
        "name|nom|nombre|bezeichnung|(?:produkt|artikel)name|(?:商品|产品|產品)?(?:名称|名稱)",
        "headline|subject|word|term",
    )
]
"""Solr's dynamic fields add a type and a language: `name_txt_en`."""
_BOOKKEEPING = re.compile(
    r"(?:.* )?(?:ids?|skus?|g?uu?id|ur[il]|href|src|handle|slug|status|policy|service|tracker|unit|currency|lang"
    r"|language|locale|availability|visibility|in catalog|condition|scope|hash|token|version|index|rel)"
)
"""One ASCII word in such a field is a code."""
_NOT_TEXT = re.compile(
    r"[\W\d_]*|(?a:\s*(?:(?:\w+://[!-~]+[\s,|]*)++|[\w.+-]+@[\w.-]+|\d{4}-\d\d-\d\d[T ][\d:.,+Z -]+|[\da-f-]{32,}"
    r"|(?i:true|false|null|[\w/.-]+\.(?:jpe?g|png|gif|webp|svg)))\s*)"
)
"""Numbers, links, addresses, times, hashes, flags and pictures."""


class _Layout(NamedTuple):
    """What the fields of a record are for."""

    ids: list[Any]
    titles: list[Any]
    texts: list[tuple[Any, bool]]
    """The fields to read, each with whether it is mere bookkeeping."""


def read_records(name: str, records: Iterable[tuple[str, Any]], reading: Reading) -> Iterator[Document]:
    """Records, each after its place, as documents. One may lack the chosen columns, but not all of a file's."""
    columns = tuple(reading.columns)
    taken: dict[Any, None] = {}
    lacking = None
    found = False
    try:
        for place, record in records:
            if isinstance(record, Document):
                yield record
                continue
            fields = record if isinstance(record, dict | Mapping) else {"text": record}
            layout = _layout(tuple(fields), columns)
            if layout.texts or not columns:
                found = True
                yield _document(fields, layout, place, taken)
            elif lacking is None:
                lacking = fields
    finally:
        if taken:
            reading.report.fields[name] = list(map(str, taken))
    if lacking is not None and not found:
        wanted, there = " or ".join(map(repr, columns)), ", ".join(map(str, lacking))
        raise InputError(name, f"there is no column {wanted}. Choose among: {there}.")


def _document(record: Mapping[Any, Any], layout: _Layout, place: str, taken: dict[Any, None]) -> Document:
    texts = {}
    for key, is_bookkeeping in layout.texts:
        if text := _text(record[key], is_bookkeeping):
            texts[key], taken[key] = text, None
    title = next((key for key in layout.titles if key in texts), None)
    lines = [] if title is None else [texts.pop(title).replace("\n", " ")]
    names = (_as_name(record[key]) for key in (*layout.ids, *layout.titles))
    return Document(next(filter(None, names), place), "\n".join([*lines, *texts.values()]), title is not None)


def _as_name(value: Any) -> str:
    """A spreadsheet holds the id 7 as 7.0, and Solr may hold it in a list."""
    if isinstance(value, list) and value:
        value = value[0]
    if isinstance(value, float):
        return "" if value != value else str(value).removesuffix(".0")
    return "" if value is None or isinstance(value, dict | list) else str(value).strip()


def _text(value: Any, is_bookkeeping: bool) -> str:
    if isinstance(value, str):
        if _NOT_TEXT.fullmatch(value) or (is_bookkeeping and value.isascii() and " " not in value):
            return ""
        return from_html(value) if "</" in value else value
    if isinstance(value, dict):
        parts = [_text(value[key], kept) for key, kept in _layout(tuple(value), ()).texts]
    elif isinstance(value, list | tuple):
        parts = [_text(item, is_bookkeeping) for item in value]
    else:
        return ""
    return "\n".join(filter(None, parts))


@lru_cache(maxsize=4096)
def _layout(keys: tuple[Any, ...], columns: Sequence[str]) -> _Layout:
    names = {key: plain_name(key) for key in keys}
    ids, titles = ([key for form in forms for key in keys if form.fullmatch(names[key])] for forms in (_IDS, _TITLES))
    if columns:
        written = {str(key).strip().lower(): key for key in keys}
        texts = [(written[column], False) for column in map(str.lower, columns) if column in written]
    else:
        texts = [(key, key in ids or bool(_BOOKKEEPING.fullmatch(names[key]))) for key in keys]
    return _Layout(ids, titles, texts)


@lru_cache(maxsize=4096)
def plain_name(key: Any) -> str:
    """A field's name as words in lower case: `product id` for `productID`."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(key)))).lower()
