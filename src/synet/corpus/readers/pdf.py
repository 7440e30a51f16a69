"""A PDF's text, page by page, with its paragraphs put together again and without its running heads."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import Any

from synet.core.errors import InputError
from synet.corpus.documents import PAGE_BREAK, Document
from synet.corpus.readers.glossaries import SHORT_FORM, define
from synet.corpus.readers.hyphens import mend_words
from synet.corpus.readers.reading import Reading
from synet.text.words import HAN

_EDGE = 3
"""The lines at each end of a page that may be running heads."""
_NUMBER = re.compile(r"(?<![\d.])\d{1,5}(?!\.?\d)")
_BARE_NUMBER = re.compile(
    r"[\W_]*(?:(?i:page|seite|página) )?(?:\d{1,4}(?: ?(?:/|of|von|de|sur) ?\d+)?|[ivx]{1,6})[\W_]*"
)
_BULLET = re.compile(r"[•·▪■●◦‣*\uf000-\uf8ff]|[-–—] |\(?\d{1,2}[.)] |\d+(?:\.\d+)+\.? [^a-z]")
_ROW = re.compile(rf"({SHORT_FORM})(?::| [-–—=])? +((?i:\2).*)")
_WIDE = re.compile(f"[{HAN}\u3000-\u30ff\uff00-\uffef]")
_SENTENCE_END = re.compile(r"(?<=[^\W\dA-Z]{3}[.!?]) (?=[A-Z])|(?<=[^\W\d]\)\.) |(?<=。)|(?<!-)\n|$")
_STOPS = ".!?:。！？："
_OCR = "Run it through OCR first, for example with OCRmyPDF."


def read_pdf(name: str, path: Path, reading: Reading) -> Iterator[Document]:
    import pypdfium2 as pdfium

    try:
        book = pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
            raise InputError(name, "the PDF needs a password. Save a copy without one.") from error
        raise
    with closing(book):
        pages = _without_running_heads([_lines(page) for page in book])
        scans = sum(not lines and _has_picture(book[number]) for number, lines in enumerate(pages))
    if not any(pages):
        raise InputError(name, f"the PDF has no text, so it is probably a scan. {_OCR}")
    if scans * 5 > len(pages):
        reading.report.faults.append(f"Read only part of {name}: {scans:,} of its pages are scans with no text. {_OCR}")
    yield Document(name, mend_words(PAGE_BREAK.join(_page_texts(pages))), paging="page")


def _lines(page: Any) -> list[str]:
    """PDFium joins the lines around a hyphen, which it writes as U+FFFE, even if it is the word's own."""
    with closing(page), closing(page.get_textpage()) as layer:
        text = layer.get_text_range()
    return list(filter(None, map(str.strip, text.replace("\ufffe", "-\n").splitlines())))


def _has_picture(page: Any) -> bool:
    import pypdfium2 as pdfium

    with closing(page):
        return next(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]), None) is not None


def _without_running_heads(pages: list[list[str]]) -> list[list[str]]:
    """A head comes again on the pages around, either word for word or with a number that keeps step with the page's."""
    edges = [
        {line: _signs(line, number) for line in (*lines[:_EDGE], *lines[-_EDGE:])} for number, lines in enumerate(pages)
    ]
    signs = [set[Hashable]().union(*edge.values()) for edge in edges]
    enough = 1 if len(pages) <= 4 else 2
    bodies = []
    for number, (lines, edge) in enumerate(zip(pages, edges, strict=True)):
        nearby = Counter(chain(*signs[max(0, number - 4) : number], *signs[number + 1 : number + 5]))
        heads = {
            line for line in edge if max(map(nearby.__getitem__, edge[line])) >= enough or _BARE_NUMBER.fullmatch(line)
        }
        start, end = 0, len(lines)
        while start < min(_EDGE, end) and lines[start] in heads:
            start += 1
        while end > max(start, len(lines) - _EDGE) and lines[end - 1] in heads:
            end -= 1
        # Where short pages are alike, their sentences are their text.
        bodies.append(lines[start:end] or [line for line in lines if line[-1] in _STOPS])
    return bodies


def _signs(line: str, page: int) -> set[Hashable]:
    """What a running head shares with that of another page. The chapter's name beside a page number may change."""
    signs: set[Hashable] = {line}
    for number in _NUMBER.finditer(line):
        before, after, step = line[: number.start()], line[number.end() :], int(number[0]) - page
        signs.add((before, step, after))
        if not (before and after) and len(line) <= 80 and line[-1] not in _STOPS:
            signs.add(step)
    return signs


def _page_texts(pages: list[list[str]]) -> list[str]:
    """A sentence that runs over a page's end belongs to the page on which it begins."""
    texts: list[str] = []
    last, width = "", 0.0
    for lines in pages:
        joint = _joint(last, lines[0], width) if last and lines else "\n"
        text, width = _paragraphs(lines)
        if joint != "\n" or (last.endswith("-") and lines):
            end = _SENTENCE_END.search(text).end()  # type: ignore[union-attr]
            texts[-1], text = texts[-1] + joint + text[:end], text[end:]
        texts.append(text)
        last = lines[-1] if text else ""
    return texts


def _paragraphs(lines: list[str]) -> tuple[str, float]:
    """A page's text, and the width from which a line counts as full."""
    if not lines:
        return "", 0
    width = max(30, 0.75 * sorted(map(_width, lines))[len(lines) * 3 // 4])
    rows = _glossary_rows(lines)
    parts = [rows.get(0, lines[0])]
    for n in range(1, len(lines)):
        parts += ("\n", rows[n]) if n in rows else (_joint(lines[n - 1], lines[n], width), lines[n])
    return "".join(parts), width


def _width(line: str) -> int:
    """A Chinese character is as wide as two letters, and has three bytes."""
    return len(line) if line.isascii() else (len(line) + len(line.encode(errors="replace"))) // 2


def _joint(line: str, following: str, width: float) -> str:
    """What stands between two lines. After a hyphen it is a line end, for `mend_words` to judge."""
    end, start = line[-1], following[0]
    if end in "-\u2010\u00ad" and line[-2:-1].isalnum():
        return "\n"
    if start.islower():
        return " " if end == "," or 2 * _width(line) >= width else "\n"
    if end in _STOPS or _BULLET.match(following) or (_width(line) < width and line.rfind("(") <= line.rfind(")")):
        return "\n"
    return "" if _WIDE.match(end) and _WIDE.match(start) else " "


def _glossary_rows(lines: list[str]) -> dict[int, str]:
    """A PDF has no cells, so a row is known by a short form before words that spell it, close to another such row."""
    rows = {n: row for n, row in enumerate(map(_ROW.match, lines)) if row and _spells(row[3], row[1])}
    return {n: define(row[1], row[3]) for n, row in rows.items() if sum(m in rows for m in range(n - 4, n + 5)) > 1}


def _spells(words: str, short_form: str) -> bool:
    letters = iter(words.lower())
    return all(letter.lower() in letters for letter in short_form if letter.isupper())
