"""The running text of a web page, a Markdown page, or a field that holds HTML."""

import html
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from synet.corpus.documents import Document
from synet.corpus.readers.glossaries import BREAK, CELL, ROW, TABLE, lay_out
from synet.corpus.readers.hyphens import mend_words
from synet.corpus.readers.pieces import whole
from synet.corpus.readers.reading import Reading

_UNREAD = ["script", "style", "noscript", "template", "svg", "nav", "footer", "pre", "rt", "iframe"]
_BLOCKS = (
    "p div br hr li ul ol h1 h2 h3 h4 h5 h6 title section article aside header main blockquote caption figcaption "
    "option button summary address legend center pre"
)
_MARKS = {
    **dict.fromkeys(_BLOCKS.split(), (BREAK, BREAK)),
    **dict.fromkeys(["table", "dl"], (TABLE, TABLE)),
    **dict.fromkeys(["td", "th"], (CELL, "")),
    "tr": (ROW, ROW),
    "dt": (ROW + CELL, ""),
    "dd": (CELL, ROW),
}
"""What goes before and after each element."""
_MARKED = ",".join(_MARKS)
_XML_ONLY = re.compile(rf"<(?:(?:{'|'.join(_UNREAD)}|title|textarea)\b[^<>]*/>|!\[CDATA\[([^\0]{{0,100000}}?)\]\]>)")
"""In XHTML `<script/>` is closed and CDATA is text. To an HTML parser they swallow the page and are a comment."""
_TAG = re.compile(r"<(?:/[a-z][\w:]*>|(?:br|hr|p|li|ul|div|img|span|h\d)(?:\s[^<>]*)?/?>)", re.IGNORECASE)
_BLOCK_TAG = re.compile(r"<(?:br|p|li|div|td)\b", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w+;")
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_DEFINITION = re.compile(r"\n(?<=\S\n)\n?: +")
_ENTRY = re.compile(r"\n(?=\*\*[^*\n]+(?::\*\*|\*\*(?::| [-–—])) |[A-Z][\w&/-]{0,8}[A-Z]: )")
"""A glossary's next line, which Markdown would run into the last."""


def read_html(name: str, pieces: Iterator[str], reading: Reading) -> Iterator[Document]:
    yield Document(name, from_html(whole(name, pieces)))


def read_markdown(name: str, pieces: Iterator[str], reading: Reading) -> Iterator[Document]:
    text = _DEFINITION.sub(": ", _ENTRY.sub("\n\n", _FRONT_MATTER.sub("", whole(name, pieces))))
    yield Document(name, from_html(_markdown().render(text)))


@cache
def _markdown() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt().enable("table")


def from_html(page: str) -> str:
    """What a reader of the page reads, without its navigation and code listings."""
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(_XML_ONLY.sub(lambda part: html.escape(part[1] or ""), page))
    for element in tree.css(_MARKED):
        before, after = _MARKS[element.tag or ""]
        element.insert_before(before)
        if after:
            element.insert_after(after)
    tree.strip_tags(_UNREAD)
    return mend_words(lay_out(tree.root.text())) if tree.root else ""


def from_field(text: str) -> str:
    """The text of a field, which may be HTML, or escaped HTML. `a<b` and `List<String>` are not."""
    if "&" in text and not _TAG.search(text):
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if not _TAG.search(text):
        return text
    # Shops show a blank line as a new paragraph, and where there are no paragraphs a line end too.
    return from_html(text.replace("\n\n" if _BLOCK_TAG.search(text) else "\n", "<br>"))
