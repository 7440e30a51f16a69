"""A MediaWiki XML dump, streamed: as a corpus, and as alias groups."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from typing import NamedTuple
from unicodedata import normalize
from xml.etree import ElementTree

from synet.core.errors import InputError
from synet.core.files import StrPath, open_bytes
from synet.formats.dumps.aliases import bare_title, tidy_names
from synet.formats.dumps.wikitext import (
    is_disambiguation,
    link_target,
    listed_senses,
    plain_text,
    subject_names,
    without_appendices,
)
from synet.records import SynonymSet

_REDIRECT = re.compile(r"\s*#([^\s\[:]+)\s*:?\s*\[\[([^\]|]+)")
"""Each language has its own word for it, such as WEITERLEITUNG."""
# Editors tag the redirects whose title is not a name for their target.
_NOT_AN_ALIAS = re.compile(
    r"\{\{\s*(R |Redr\b|Redirect |This is a redirect)[^{}]*"
    r"(related|merge|subtopic|section|anchor|list|member|song|album|character|episode|product|possibilities"
    r"|misspelling|incorrect|typo|camelcase|antonym|subpage)|\{\{\s*(错字|錯字|合并|合併)重定向",
    re.IGNORECASE,
)
_NOT_AN_ARTICLE = re.compile(r"#|^\w+:\S")  # a section, or a page in another namespace
_SUBPAGE = re.compile(r"[a-z]{3}/[A-Z][a-z]{2}")
_LEAD, _REDIRECTED, _LISTED = range(3)
_NAMES_BY_PAGE = """
    SELECT coalesce(target, page) AS subject, name FROM names LEFT JOIN moved ON page = title
    WHERE subject NOT IN (SELECT title FROM moved) ORDER BY subject, rank, names.rowid
"""


class _Page(NamedTuple):
    title: str
    wikitext: str
    redirect: str | None


def read_articles(path: StrPath) -> Iterator[tuple[str, str]]:
    """Each article's title and plain text. Redirects and disambiguation pages are left out."""
    for page in _read_pages(path):
        if page.redirect is None and not is_disambiguation(page.wikitext):
            yield page.title, plain_text(without_appendices(page.wikitext))


def read_mediawiki(path: StrPath) -> Iterator[SynonymSet]:
    """For each page, its title, bold names, infobox aliases and redirects, and the ambiguous names that list it.

    A page's redirects can be anywhere in the dump, so the names are gathered in a temporary database on disk.
    """
    with closing(sqlite3.connect("")) as database:
        database.execute("CREATE TABLE names (page, name, rank)")
        # Titles that are not subjects: aliases with their target, and the rest with themselves as target.
        database.execute("CREATE TABLE moved (title PRIMARY KEY, target)")
        for page in _read_pages(path):
            names, target = _names_on(page)
            database.executemany("INSERT INTO names VALUES (?, ?, ?)", names)
            if target is not None:
                database.execute("INSERT OR REPLACE INTO moved VALUES (?, ?)", (_page_key(page.title), target))
        for title, rows in groupby(database.execute(_NAMES_BY_PAGE), key=lambda row: row[0]):
            terms = _spell([bare_title(title), *(name for _, name in rows)])
            yield SynonymSet(terms, concept=title, preferred=terms[:1], source=str(path))


def _names_on(page: _Page) -> tuple[list[tuple[str, str, int]], str | None]:
    """The (page, name, rank) that a page gives, and where links to it lead if it is not an article."""
    key, name = _page_key(page.title), bare_title(page.title)
    if page.redirect is not None:
        if _NOT_AN_ARTICLE.search(page.redirect) or _SUBPAGE.search(name) or _NOT_AN_ALIAS.search(page.wikitext):
            return [], key
        return [(_page_key(page.redirect), name, _REDIRECTED)], _page_key(page.redirect)
    if is_disambiguation(page.wikitext):
        return [(_page_key(title), spelt, _LISTED) for title, spelt in listed_senses(name, page.wikitext)], key
    return [(key, alias, _LEAD) for alias in subject_names(page.wikitext)], None


def _spell(names: list[str]) -> tuple[str, ...]:
    """The distinct names. Titles must begin with a capital, so the prose's spelling wins over theirs."""
    spellings: dict[str, str] = {}
    for name in tidy_names(names):
        if name[0].islower() or _page_key(name) not in spellings:
            spellings[_page_key(name)] = name
    return tuple(spellings.values())


def _page_key(title: str) -> str:
    title = " ".join(normalize("NFC", title).replace("_", " ").split())
    return title[:1].upper() + title[1:]


def _read_pages(path: StrPath) -> Iterator[_Page]:
    """The last revision of each page in the main namespace."""
    with open_bytes(path) as stream:
        try:
            events = ElementTree.iterparse(stream, events=("start", "end"))
            _, root = next(events)
            wikitext = ""
            for event, element in events:
                tag = element.tag.rpartition("}")[2] if event == "end" else ""
                if tag == "revision":
                    wikitext = element.findtext("{*}text") or ""
                    element.clear()
                elif tag == "page":
                    if element.findtext("{*}ns", "0") == "0":
                        yield _Page(element.findtext("{*}title", ""), wikitext, _redirect(element, wikitext))
                    wikitext = ""
                    root.clear()
        except ElementTree.ParseError as error:
            problem = "the XML is damaged or cut short. Download or export the dump again."
            raise InputError(path, problem, error.position[0]) from error


def _redirect(page: ElementTree.Element, wikitext: str) -> str | None:
    """A redirect's target. The wikitext comes first, because only it tells a section from a whole page."""
    marked, written = page.find("{*}redirect"), _REDIRECT.match(wikitext)
    # Without the mark, `#First [[item]]` opens a numbered list.
    if written and (marked is not None or written[1] == written[1].upper() or written[1].lower() == "redirect"):
        return link_target(written[2])
    return None if marked is None else marked.get("title", "#")
