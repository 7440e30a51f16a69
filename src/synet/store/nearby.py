"""The few sets and rules that bear on one query, so that a preview need not plan the whole export."""

import sqlite3
from collections.abc import Iterable, Sequence
from functools import cache
from operator import itemgetter
from typing import TYPE_CHECKING

from synet.records import Thesaurus
from synet.store.database import AMONG, listed
from synet.store.rows import rules_holding, sets_holding

if TYPE_CHECKING:
    from synet.engines import Analyzer

_MOST_WORDS = 30
"""In a term that a query can match."""


@cache
def _loosest() -> "Analyzer":
    """Terms that any engine's default analyzer cannot tell apart are alike to this one."""
    from synet.engines.analysis import POSTGRES_STOP_WORDS, Analyzer

    return Analyzer("english", POSTGRES_STOP_WORDS, fold_accents=True)


def token_tables(folded: set[str]) -> dict[str, Sequence[tuple[str, str]]]:
    """The rows of the tables `tokens` and `phrases` for some terms."""
    words, terms = _loosest().words, sorted(folded)
    phrases = [(word, term) for term in terms if len(some := words(term)) > 1 for word in set(some)]
    tables = {"tokens": [(_key(term), term) for term in terms], "phrases": phrases}
    return {table: sorted(rows, key=itemgetter(0)) for table, rows in tables.items()}


def index_tokens(db: sqlite3.Connection, folded: set[str]) -> None:
    for table, rows in token_tables(folded).items() if folded else ():
        db.executemany(f"INSERT OR IGNORE INTO {table} VALUES (?, ?)", rows)


def thesaurus_near(db: sqlite3.Connection, query: str) -> Thesaurus:
    """The entries that match a stretch of the query, and the other senses of their terms."""
    return _thesaurus_at(db, _alike(db, _stretches(query)))


def thesaurus_around(db: sqlite3.Connection, folded: set[str]) -> Thesaurus:
    """The entries whose lines may change with those of these terms, and all that those lines depend on.

    That takes in the phrases that hold one of the terms, since a phrase's rule stands in for those of its words.
    """
    changing = _mates(db, _alike(db, map(_key, folded))) | folded
    phrases = changing | {phrase for term in changing for phrase in _phrases_with(db, term)}
    return _thesaurus_at(db, _alike(db, {key for phrase in phrases for key in _stretches(phrase)}))


def _thesaurus_at(db: sqlite3.Connection, folded: list[str]) -> Thesaurus:
    further = _alike(db, map(_key, _mates(db, folded)))
    return Thesaurus(tuple(sets_holding(db, further)), tuple(rules_holding(db, folded + further)))


def _mates(db: sqlite3.Connection, folded: list[str]) -> set[str]:
    """The terms of these terms' sets, and of the mined sets that those came from."""
    return {term for one in sets_holding(db, folded) for each in (one, *(one.made_from or ())) for term in each.terms}


def _alike(db: sqlite3.Connection, keys: Iterable[str]) -> list[str]:
    return [term for (term,) in db.execute(f"SELECT folded FROM tokens WHERE key {AMONG}", [listed(set(keys))])]


def _phrases_with(db: sqlite3.Connection, term: str) -> list[str]:
    """The phrases that have all of a term's words, found by its longest, which is likely to be its rarest."""
    words = sorted(set(_loosest().words(term)), key=len, reverse=True)[:4]
    also = " AND EXISTS (SELECT 1 FROM phrases WHERE word = ? AND folded = own.folded)" * len(words[1:])
    return [
        phrase for (phrase,) in db.execute(f"SELECT folded FROM phrases AS own WHERE word = ?{also}", words or [""])
    ]


def _key(term: str) -> str:
    return " ".join(_loosest().key(term))


def _stretches(text: str) -> set[str]:
    words = _loosest().key(text)
    starts = range(len(words))
    return {"", *(" ".join(words[start : end + 1]) for start in starts for end in starts[start : start + _MOST_WORDS])}
