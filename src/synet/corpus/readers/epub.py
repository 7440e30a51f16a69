"""An EPUB book: its pages of XHTML, in reading order."""

import posixpath
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote
from zipfile import ZipFile

from synet.core.errors import InputError
from synet.core.files import declared_encoding
from synet.corpus.documents import PAGE_BREAK, Document
from synet.corpus.readers.markup import from_html
from synet.corpus.readers.reading import Reading
from synet.corpus.readers.trees import parse


def read_epub(name: str, path: Path, reading: Reading) -> Iterator[Document]:
    with ZipFile(path) as book:
        package_path = parse(book.read("META-INF/container.xml")).find(".//{*}rootfile").get("full-path")
        package, home = parse(book.read(package_path)), posixpath.dirname(package_path)
        links = {
            item.get("id"): item.get("href") for item in package.iter("{*}item") if "html" in item.get("media-type", "")
        }
        spine = [links[link] for entry in package.iter("{*}itemref") if (link := entry.get("idref")) in links]
        sections = list(dict.fromkeys(posixpath.normpath(posixpath.join(home, unquote(link))) for link in spine))
        if _encrypted(book).intersection(sections):
            raise InputError(name, "the book is copy-protected. Use a copy without DRM.")
        pages = (page.decode(declared_encoding(page[:200], name) or "utf-8") for page in map(book.read, sections))
        text = PAGE_BREAK.join(from_html(page).replace(PAGE_BREAK, " ") for page in pages)
    yield Document(name, text, paging="section")


def _encrypted(book: ZipFile) -> set[str]:
    """Free books list their fonts here too."""
    if "META-INF/encryption.xml" not in book.namelist():
        return set()
    return {
        unquote(link.get("URI", "")) for link in parse(book.read("META-INF/encryption.xml")).iter("{*}CipherReference")
    }
