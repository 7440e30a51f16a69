"""Which reader a file gets, and the files inside archives and messages."""

import errno
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path

from synet.core.errors import InputError, SynetError
from synet.core.files import open_bytes, open_text, suffix
from synet.corpus.documents import Document
from synet.corpus.readers import archives, epub, json_files, mail, markup, office, pdf, plain, tables, wiki, xml_files
from synet.corpus.readers.archives import Allowance, Member
from synet.corpus.readers.charsets import as_codec, page_codec
from synet.corpus.readers.pieces import read_pieces
from synet.corpus.readers.reading import Reading

_TEXT_READERS: dict[str, Callable[[str, Iterator[str], Reading], Iterator[Document]]] = {
    **dict.fromkeys([".txt", ".text", ".rst", ".adoc", ""], plain.read_plain),
    **dict.fromkeys([".html", ".htm", ".xhtml"], markup.read_html),
    **dict.fromkeys([".md", ".markdown", ".mdx"], markup.read_markdown),
    **dict.fromkeys([".xml", ".rss", ".atom", ".dbk", ".docbook", ".dita", ".nxml"], xml_files.read_xml),
    **dict.fromkeys([".jsonl", ".ndjson"], json_files.read_json_lines),
    **dict.fromkeys([".csv", ".tsv"], tables.read_delimited),
    ".json": json_files.read_json,
    ".wikiextractor": wiki.read_wikiextractor,
}
FileReader = Callable[[str, Path, Reading], Iterator[Document | Member]]
_STREAM_READERS: dict[str, FileReader] = {
    **dict.fromkeys([".eml", ".mht", ".mhtml"], mail.read_message),
    **dict.fromkeys([".mbox", ".mbx"], mail.read_mbox),
    **dict.fromkeys([".tar", ".tgz", ".tbz2", ".txz"], archives.read_tar),
    ".mediawiki": wiki.read_mediawiki,
}
"""These take bytes, compressed or not."""
_PACKAGE_READERS: dict[str, FileReader] = {
    **dict.fromkeys([".docx", ".docm", ".dotx"], office.read_word),
    **dict.fromkeys([".pptx", ".pptm", ".ppsx"], office.read_powerpoint),
    **dict.fromkeys([".odt", ".ott", ".odp", ".odg"], office.read_open_document),
    **dict.fromkeys([".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"], tables.read_workbook),
    ".epub": epub.read_epub,
}
_SEEKING_READERS = {
    **_PACKAGE_READERS,
    ".pdf": pdf.read_pdf,
    ".zip": archives.read_zip,
    ".parquet": tables.read_parquet,
}
_FILE_READERS = {**_STREAM_READERS, **_SEEKING_READERS}
_TO_CONVERT = {
    **dict.fromkeys([".doc", ".rtf", ".pages", ".fodt"], ".docx"),
    **dict.fromkeys([".ppt", ".fodp"], ".pptx"),
    **dict.fromkeys([".numbers", ".fods"], ".xlsx"),
    **dict.fromkeys([".msg", ".pst"], ".eml or .mbox"),
    **dict.fromkeys([".7z", ".rar"], ".zip"),
}
SUFFIXES = frozenset({*_TEXT_READERS, *_FILE_READERS, *_TO_CONVERT})
"""The files in a folder or an archive that are read, or else named with the reason."""

_OPENINGS = (
    (re.compile(r"\s*<doc\b[^<>]*>[ \t]*\n(?!\s*<)"), ".wikiextractor"),
    (re.compile(r"\s*\{ *\".*\}[ \t]*$", re.MULTILINE), ".jsonl"),
    (re.compile(r"\s*\[\s*\{\s*\""), ".json"),
    (re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<mediawiki"), ".mediawiki"),
    (re.compile(r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*)?<(?:!doctype html|html)", re.IGNORECASE), ".html"),
    (re.compile(r"\s*<(?:\?xml |rss\b|[\w:]+\s+xmlns\b)"), ".xml"),
    (re.compile("%PDF-"), ".pdf"),
)
_NAMELESS_OPENINGS = (
    (re.compile(rb"%PDF-"), ".pdf"),
    (re.compile(rb"From \S*.* \d+:\d\d.*\n[\w-]+:"), ".mbox"),
    (re.compile(rb"(?:(?:[\w-]+:|[ \t]).*\n)*?(?:Message-I[Dd]|MIME-Version|Received): "), ".eml"),
)
"""How a file with no known ending shows what it is: a download, a mail folder, a saved message."""
_OPENING_BYTES = 1 << 12


def is_hidden(name: str) -> bool:
    """Hidden files, and those that macOS and Office leave beside others."""
    return name.startswith((".", "~$", "__MACOSX")) and name not in (".", "..")


def read_file(path: Path, reading: Reading) -> Iterator[Document]:
    """The documents of one file, or of standard input for `-`."""
    name = "standard input" if str(path) == "-" else str(path)
    try:
        yield from _read(name, path, reading, Allowance(path.stat().st_size if path.is_file() else 0), 0)
    except archives.TooLargeError as error:
        raise InputError(name, str(error)) from error


def _read(name: str, path: Path, reading: Reading, allowance: Allowance, depth: int) -> Iterator[Document]:
    form = suffix(path)
    if form in _TO_CONVERT:
        raise InputError(name, f"{form} files are not read. Save it as {_TO_CONVERT[form]}.")
    if depth > archives.MAX_DEPTH:
        raise InputError(name, f"it is packed over {archives.MAX_DEPTH} times. Unpack the outer layers.")
    with _naming_faults(name, path):
        if (not form or form not in SUFFIXES) and path.is_file():
            opening = _opening(path)
            form = next((form for sign, form in _NAMELESS_OPENINGS if sign.match(opening)), form)
        if (depth or form in _SEEKING_READERS) and path.is_file() and archives.is_compressed(path):
            with open_bytes(path) as packed, allowance.unpack(packed, form) as copy:
                yield from _read(name, copy, reading, allowance, depth + 1)
            return
        if form not in _FILE_READERS:
            with open_text(path, encoding=_page_encoding(path, form) or reading.encoding) as stream:
                pieces = read_pieces(stream)
                first = next(pieces, "")
                form = next((form for sign, form in _OPENINGS if sign.match(first)), form)
                if form not in _FILE_READERS:
                    yield from _TEXT_READERS.get(form, plain.read_plain)(name, chain([first], pieces), reading)
                    return
        if not path.is_file():
            raise InputError(name, "a file of this kind cannot be piped in. Name it, compressed or not.")
        if form in _PACKAGE_READERS:
            archives.check_package(name, path, allowance, is_held=_PACKAGE_READERS[form] is not tables.read_workbook)
        for found in _FILE_READERS[form](name, path, reading):
            if isinstance(found, Document):
                yield found
            elif any(map(is_hidden, found.name[len(name) :].split("/"))):
                continue
            elif suffix(found.name) in SUFFIXES:
                yield from reading.leniently(_read_member(found, reading, allowance, depth + 1))
            else:
                reading.report.others.append(found.name)


def _read_member(member: Member, reading: Reading, allowance: Allowance, depth: int) -> Iterator[Document]:
    reading = replace(reading, encoding=as_codec(member.charset) or reading.encoding)
    with _naming_faults(member.name), allowance.unpack(member.stream, suffix(member.name)) as copy:
        yield from _read(member.name, copy, reading, allowance, depth)


@contextmanager
def _naming_faults(name: str, path: Path | None = None) -> Iterator[None]:
    """Whatever goes wrong is put down to the file, under the name that the user knows it by.

    Given a damaged file, the libraries raise errors of nearly every class.
    """
    try:
        yield
    except InputError as error:
        raise InputError(name, error.problem, error.line) if error.source == str(path) else error from None
    except SynetError:
        raise
    except BaseException as error:
        # A library in Rust that gives up raises a class of its own, which is no `Exception`.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            raise SynetError(f"There is no room to unpack {name}. Make room in {tempfile.gettempdir()}.") from error
        cause = " ".join(str(error).replace(str(path), name).split())[:200].rstrip(".") or type(error).__name__
        problem = f"the file is damaged, locked by a password, or not what its name says ({cause}). Save it again."
        raise InputError(name, problem) from error


def _opening(path: Path) -> bytes:
    with open_bytes(path) as stream:
        return stream.read1(_OPENING_BYTES)


def _page_encoding(path: Path, form: str) -> str | None:
    is_page = _TEXT_READERS.get(form) is markup.read_html and path.is_file()
    return page_codec(_opening(path)) if is_page else None
