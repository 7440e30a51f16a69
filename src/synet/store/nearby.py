"""The few sets and rules that bear on one query, so that a preview need not plan the whole export."""

import sqlite3
from collections.abc import Iterable
from functools import cache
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


def token_rows(folded: Iterable[str]) -> list[tuple[str, str]]:
    """Rows for the table `tokens`."""
    key = _loosest().key
    return sorted((" ".join(key(term)), term) for term in set(folded))


def thesaurus_near(db: sqlite3.Connection, query: str) -> Thesaurus:
    """The entries that match a stretch of the query, and the other senses of their terms."""

    words = _loosest().key(query)
    return _thesaurus_at(db, {" ".join(words[at : at + n]) for at in range(len(words) + 1) for n in range(_MOST_WORDS)})


def thesaurus_around(db: sqlite3.Connection, folded: set[str]) -> Thesaurus:
    """The entries whose rules may change with those of these terms, and the other senses of their terms."""
    return _thesaurus_at(db, {key for key, _ in token_rows(folded)})


def _thesaurus_at(db: sqlite3.Connection, keys: set[str]) -> Thesaurus:
    def alike(keys: Iterable[str]) -> list[str]:
        return [term for (term,) in db.execute(f"SELECT folded FROM tokens WHERE key {AMONG}", [listed(keys)])]

    matched = alike(keys)
    synonyms = [term for one in sets_holding(db, matched) for s in (one, *(one.made_from or ())) for term in s.terms]
    further = alike(key for key, _ in token_rows(synonyms))
    return Thesaurus(tuple(sets_holding(db, further)), tuple(rules_holding(db, matched + further)))
