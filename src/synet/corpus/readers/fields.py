"""What the fields of a record are for, by their names."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from synet.corpus.readers.glossaries import Glossary, find_glossary, is_glossary_header

_OWNER = r"(?:(?:product|item|article|doc|document|post|page|record|object|entity|listing) ?)"
_IDS = [
    re.compile(pattern)
    for pattern in (
        "id",
        f"{_OWNER}(?:id|uid|number|no)",
        f"{_OWNER}?(?:sku|uid|uuid|guid|asin|docno|pmid|handle)|artikelnummer|编号|編號",
        "(?:.* )?sku",
        f"{_OWNER}?(?:url|uri|link|permalink|slug)",
    )
]
"""The names of a record's own id, the surest first. `category_id` is another record's."""
_TITLES = [
    re.compile(rf"{_OWNER}?(?:{names})(?: (?:t|s|txt|str|text))?(?: (?:en|de|fr|es|zh))?")
    for names in (
        "title|titel|titre|t[ií]tulo|(?:商品)?(?:标题|標題)",
        "name|nom|nombre|bezeichnung|(?:produkt|artikel)name|(?:商品|产品|產品)?(?:名称|名稱)",
        "headline|subject|word|term",
    )
]
"""Solr's dynamic fields add a type and a language: `name_txt_en`."""
_TEXT = re.compile(r"(?:.* )?(?:text|body|contents?|description|summary|abstract|html)|beschreibung|内容|正文|描述")
_BOOKKEEPING = re.compile(
    r"(?:.* )?(?:ids?|skus?|g?uu?id|ur[il]|href|src|handle|slug|status|policy|service|tracker|unit|currency|lang"
    r"|language|locale|availability|visibility|in catalog|condition|scope|hash|token|version|index|rel|is .*)"
)
"""One ASCII word in such a field is a code."""
_ECHOES = ("_highlightResult", "_snippetResult", "_rankingInfo", "_formatted", "_links")
"""What an engine adds to a hit."""


class Layout(NamedTuple):
    """The keys of a record's fields, by their use."""

    ids: list[Any]
    titles: list[Any]
    texts: list[tuple[Any, bool]]
    """The fields to read, each with whether it is mere bookkeeping."""
    glossary: Glossary | None


@lru_cache(maxsize=1024)
def find_layout(keys: tuple[Any, ...], columns: tuple[str, ...] = ()) -> Layout:
    names = {key: _plain_name(key) for key in keys}
    ids, titles = ([key for form in forms for key in keys if form.fullmatch(names[key])] for forms in (_IDS, _TITLES))
    if columns:
        written = {str(key).strip().lower(): key for key in keys}
        texts = [(written[column], False) for column in map(str.lower, columns) if column in written]
    else:
        texts = [(key, key in ids or bool(_BOOKKEEPING.fullmatch(names[key]))) for key in keys if key not in _ECHOES]
    read = {key: names[key] for key, is_bookkeeping in texts if not is_bookkeeping}
    title = next((key for key in titles if key in read), None)
    glossary = find_glossary(read, title)
    if not glossary and len(read) == 2 and title is None and not any(map(_TEXT.fullmatch, read.values())):
        first, second = read
        glossary = Glossary(first, {second: ""})
    return Layout(ids, titles, texts, glossary)


def is_field_name(cell: str, columns: Sequence[str]) -> bool:
    """Whether a row with this cell is a table's header."""
    name = _plain_name(cell) if len(cell) < 40 else ""
    known = any(form.fullmatch(name) for form in (*_IDS, *_TITLES, _TEXT)) or is_glossary_header(name)
    return known or cell.strip().lower() in map(str.lower, columns)


@lru_cache(maxsize=4096)
def _plain_name(key: Any) -> str:
    """A field's name as words in lower case: `product id` for `productID`."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(key)))).lower()
