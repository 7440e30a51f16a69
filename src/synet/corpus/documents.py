"""Documents, and the running text in a record, a web page or a text file."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from synet.core.errors import SynetError

_TITLE_FIELDS = ("title", "name", "headline", "subject", "word", "term")
_TEXT_FIELDS = ("text", "body", "content", "contents")
_ID_FIELD = re.compile(r"(?:.*[_ ])?(?:id|sku|uuid|url|uri)")
_NOT_PROSE = re.compile(r"\w+://\S+|\S+@\S+|[\W\d]*")

_UNREAD_TAGS = ["script", "style", "noscript", "template", "svg", "nav", "footer", "pre"]
_BLOCK_TAGS = (
    "p,div,br,hr,li,dt,dd,td,th,h1,h2,h3,h4,h5,h6,title,section,article,aside,header,main,blockquote,caption,"
    "figcaption,option,button,summary"
)
_BREAK = "\ue000"
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_WRAP = re.compile(r"\n(?<![.!?:。！？：」]\n)(?<![\s.!?:。！？：」]\s\n)(?<=.{40}\n)(?<!.{132}\n)[ \t]*(?=[^\s*•-])")
"""The end of a line of 40 to 131 characters that stops in mid-sentence."""
_LINE_WITH_STOP = re.compile(r"[a-z)\"]\.(?: [A-Z].*| *)$", re.MULTILINE)


class Document(NamedTuple):
    """A named text, one paragraph to a line. A title, if it has one, is the first line."""

    name: str
    text: str


class MissingColumnError(SynetError):
    """A record has none of the columns that the user asked for."""


def from_record(record: Mapping[Any, Any], columns: Sequence[str], place: str) -> Document:
    """The text in the named columns. Without names: a title and a text column, or else every column of prose."""
    fields = {str(key).strip().lower(): value for key, value in record.items()}
    title = next((key for key in _TITLE_FIELDS if fields.get(key)), None)
    ids = [key for key in fields if _ID_FIELD.fullmatch(key)]
    if columns:
        chosen = [column.lower() for column in columns if column.lower() in fields]
        if not chosen:
            raise MissingColumnError(
                f"there is no column {' or '.join(map(repr, columns))}. Choose among: {', '.join(map(str, record))}."
            )
    else:
        body = [key for key in _TEXT_FIELDS if key in fields] or [key for key in fields if key not in ids]
        chosen = list(dict.fromkeys([title, *body] if title else body))
    lines = [text for key in chosen for text in _strings(fields[key]) if not _NOT_PROSE.fullmatch(text)]
    name = next((str(fields[key]) for key in [*ids, title] if key and fields[key] not in (None, "")), place)
    return Document(name, "\n".join(from_html(line) if "</" in line else line for line in lines))


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def from_html(html: str) -> str:
    """What a reader of the page reads, without its navigation and code listings."""
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(html)
    page.strip_tags(_UNREAD_TAGS)
    for block in page.css(_BLOCK_TAGS):
        block.insert_before(_BREAK)
        block.insert_after(_BREAK)
    blocks = page.root.text().split(_BREAK) if page.root else []
    return "\n".join(filter(None, (" ".join(block.split()) for block in blocks)))


def from_markdown(markdown: str) -> str:
    """The text of a Markdown page, as it reads once rendered."""
    from markdown_it import MarkdownIt

    return from_html(MarkdownIt().enable("table").render(_FRONT_MATTER.sub("", markdown)))


def unwrap(text: str) -> str:
    """Join the lines of hard-wrapped prose. A list of short records, which has few full stops, keeps its lines."""
    sample = text[:20_000]
    is_prose = len(_LINE_WITH_STOP.findall(sample)) * 10 >= sample.count("\n")
    return _WRAP.sub(" ", text) if is_prose else text
