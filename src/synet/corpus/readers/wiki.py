"""Wikipedia, as a MediaWiki dump or as WikiExtractor's output."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

from synet.corpus.documents import Document
from synet.corpus.readers.pieces import check_size
from synet.corpus.readers.reading import Reading

_DOC_TAG = re.compile(r"<(?<![^\n]<)(?:doc\b(?:[^\n]*?\btitle=\"([^\n]*)\")?[^\n]*|/doc)>$", re.MULTILINE)
"""A tag on a line of its own. The pattern opens with a literal, and not with ^, so that the search can skip ahead."""


def read_wikiextractor(name: str, pieces: Iterator[str], reading: Reading) -> Iterator[Document]:
    title, text = name, ""
    for piece in pieces:
        start = 0
        for tag in _DOC_TAG.finditer(piece):
            if text := (text + piece[start : tag.start()]).strip():
                yield Document(title, html.unescape(text))
            title, text, start = html.unescape(tag[1] or name), "", tag.end()
        text += piece[start:]
        check_size(name, len(text))
    if text.strip():
        yield Document(title, html.unescape(text.strip()))


def read_mediawiki(name: str, path: Path, reading: Reading) -> Iterator[Document]:
    from synet.formats.dumps import read_articles

    return (Document(title, f"{title}\n{text}") for title, text in read_articles(path))
