"""XML: a feed or an export is a stream of records, and DocBook and its like are prose."""

import re
from collections import Counter
from collections.abc import Iterator
from html.entities import html5
from itertools import chain
from typing import Any

from synet.core.errors import InputError
from synet.corpus.documents import Document
from synet.corpus.readers.glossaries import BREAK, CELL, ROW, TABLE
from synet.corpus.readers.markup import from_field
from synet.corpus.readers.pieces import check_size
from synet.corpus.readers.reading import Reading
from synet.corpus.readers.records import read_records
from synet.corpus.readers.trees import PARSING, Vocabulary, local_name, put_before, tree_text

_RECORDS = {"item", "entry", "product", "offer", "doc", "record", "row", "artikel"}
_PARAGRAPHS = {"p", "para", "simpara", "paragraph", "li", "h1", "h2", "h3", "h4", "h5", "h6", "title", "shortdesc"}
_PROSE_ROOTS = re.compile(
    r"book|set|part|article|chapter|appendix|preface|sect(?:ion|\d)|ref(?:entry|erence)|gloss(?:ary|group|entry)"
    r"|topic|concept|task|tei|helpdocument|document-content"
)
_TERMS = ["term", "glossterm", "dt"]
_CELLS = ["entry", "stentry", "td", "th", "cell", "dd", "def", "glossdef"]
_PROSE = Vocabulary(
    {
        **dict.fromkeys([*_PARAGRAPHS, "br", "div", "listitem", "item", "note", "footnote", "fn"], (BREAK, BREAK)),
        **dict.fromkeys(["table", "informaltable", "simpletable", "variablelist", "dl"], (TABLE, TABLE)),
        **dict.fromkeys(
            ["row", "tr", "strow", "sthead", "varlistentry", "glossentry", "dlentry", "def-item"], (ROW, ROW)
        ),
    },
    unread=["programlisting", "screen", "codeblock", "pre", "script", "style", "indexterm", "remark", "bookmark"],
    asides=["footnote", "fn"],
)
_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)([A-Za-z_][\w.-]*);")
_DECLARATION = re.compile(r"""<!ENTITY\s+([\w.-]+)\s+(["'])(.{0,200}?)\2""")
_SAMPLE = 1 << 17


def read_xml(name: str, pieces: Iterator[str], reading: Reading) -> Iterator[Document]:
    from lxml import etree

    first = next(pieces).lstrip()
    if not first:
        return
    entities = {found[1]: re.sub(r"<[^>]*>|&[^#]\S*;", "", found[3]) for found in _DECLARATION.finditer(first)}
    pieces = (_expand(piece, entities) for piece in chain([first], pieces))
    try:
        first = next(pieces)
        tag = _record_tag(first[:_SAMPLE])
        yield from read_records(name, _records(name, chain([first], pieces), tag), reading)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r",? (?:use XML_PARSE_HUGE|line \d+, column).*", "", error.msg, flags=re.DOTALL).strip()
        problem = f"this is not well-formed XML ({cause}). Mend the line, or copy the file again if it was cut short."
        raise InputError(name, problem, error.lineno) from error


def _expand(text: str, entities: dict[str, str]) -> str:
    """Entities mostly come from a DTD that is not at hand. One that is unknown stands for its own name."""

    def value(entity: re.Match[str]) -> str:
        known = "".join(f"&#{ord(character)};" for character in html5.get(entity[1] + ";", ""))
        return entities.get(entity[1], known or entity[1])

    return _ENTITY.sub(value, text)


def _record_tag(opening: str) -> str | None:
    """The element that holds one record: one with a record's name, or else the first that repeats and has fields."""
    from lxml import etree

    parser = etree.XMLParser(recover=True, **PARSING)
    parser.feed(opening)
    root = parser.close()
    if root is None or _PROSE_ROOTS.fullmatch(local_name(root).lower()):
        return None
    level, repeated = [root], None
    for _ in range(5):
        counts = Counter(element.tag for element in level if _has_fields(element))
        named = [tag for tag in counts if tag.rpartition("}")[2].lower() in _RECORDS]
        if named:
            return str(max(named, key=counts.__getitem__))
        repeated = repeated or next((tag for tag, count in counts.most_common(1) if count > 1), None)
        level = [child for element in level if element.tag != repeated and not _is_prose(element) for child in element]
    return repeated


def _has_fields(element: Any) -> bool:
    if len(element):
        return not _is_mixed(element) and local_name(element) not in _PARAGRAPHS
    return len(element.attrib) > 1 and not element.text


def _is_mixed(element: Any) -> bool:
    """Whether the element has text of its own beside its children."""
    return bool((element.text or "").strip() or any((child.tail or "").strip() for child in element))


def _is_prose(element: Any) -> bool:
    return _is_mixed(element) or any(local_name(child) in ("p", "para", "div", "ul", "table") for child in element)


def _records(name: str, pieces: Iterator[str], tag: str | None) -> Iterator[tuple[str, Any]]:
    """Each record, which then leaves the tree, and last the text that stands outside them."""
    from lxml import etree

    parser = etree.XMLPullParser(("end",) if tag else (), tag=tag, **PARSING)
    pending = 0
    for piece in pieces:
        pending += len(piece)
        check_size(name, pending)
        parser.feed(piece)
        for _, element in parser.read_events():
            if next(element.iterancestors(tag), None) is None:
                yield f"{name}:{element.sourceline}", {**element.attrib, **_fields(element)}
                # The parser may still be at work on the text after this record, but not after the one before it.
                element.clear(keep_tail=True)
                earlier = element.getprevious()
                if earlier is not None and earlier.tag == tag and not (earlier.tail or "").strip():
                    element.getparent().remove(earlier)
                pending = 0
    rest = _prose(parser.close())
    if not tag or any(line.count(" ") > 3 or not line.isascii() for line in rest.split("\n")):
        yield name, Document(name, from_field(rest) if tag else rest)


def _fields(record: Any) -> dict[str, Any]:
    """Solr writes `<field name="title">` and `<str name="title">`. A field that comes again makes a list."""
    fields: dict[str, Any] = {}
    for child in record:
        key = child.get("name") or child.tag.rpartition("}")[2]
        value = child.text if not len(child) else _prose(child) if _is_prose(child) else _fields(child)
        if key not in fields:
            fields[key] = value
        elif isinstance(fields[key], list):
            fields[key].append(value)
        else:
            fields[key] = [fields[key], value]
    if _is_mixed(record):
        fields["#text"] = " ".join(record.xpath("text()"))
    return fields


def _prose(root: Any) -> str:
    """An element is a paragraph of its own unless it stands in running text, and a cell if it stands in a row."""
    for parent in [element for element in root.iter("*") if len(element)]:
        name = local_name(parent)
        if _PROSE.marks.get(name) == (ROW, ROW):
            terms = [child for child in parent if local_name(child) in _TERMS]
            marked = [(child, BREAK if child in terms[:-1] else CELL) for child in parent]
        elif name in _PARAGRAPHS or name in _TERMS or name in _CELLS or _is_mixed(parent):
            continue
        else:
            marked = [(child, BREAK) for child in parent]
        for child, mark in marked:
            put_before(child, mark)
    return tree_text(root, _PROSE)
