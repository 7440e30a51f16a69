"""Meilisearch: each term with the terms that it also finds."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import starmap

from synet.engines.analysis import Analyzer
from synet.engines.bodies import expendability, listed
from synet.engines.plan import Export, Link, Refusal, expansions
from synet.engines.target import Target
from synet.formats.entries import Entry
from synet.formats.structured import dump
from synet.records import SynonymSet
from synet.text.words import has_han, without_accents

MEILISEARCH_KEY_WORDS, MEILISEARCH_SYNONYMS, MEILISEARCH_WORDS = 3, 50, 100
MEILISEARCH_WORD_BYTES, MEILISEARCH_BYTES = 250, 2 << 20
_WORD = re.compile(r"[^\W_]+")
_PHRASE_BREAK = re.compile(r"\w\W*([.,] |[;!?()\[\]{}|])\W*\w")


def check_meilisearch(term: str, analyzer: Analyzer) -> Refusal | None:
    """Meilisearch does not index very long words."""
    if len(term) > 60 and any(len(word.encode()) > MEILISEARCH_WORD_BYTES for word in analyzer.words(term)):
        return "limit", f"Meilisearch skips a word of more than {MEILISEARCH_WORD_BYTES} bytes"
    return None


def _meilisearch_words(term: str) -> int:
    if has_han(term):
        import rjieba

        return sum(any(map(str.isalnum, word)) for word in rjieba.cut(term, False))
    return len(_WORD.findall(term))


def meilisearch_lists(export: Export) -> dict[str, list[str]]:
    """Each query term with its synonyms, cut to what Meilisearch reads."""
    spellings: dict[str, str] = {}
    lists = {}
    # Of two keys that fold alike Meilisearch would keep only one list, so they share a spelling.
    spell = cache(lambda term: spellings.setdefault(without_accents(term.lower()), term.lower()))
    added = expansions(export.links(), export, spell)
    sizes = {term: _meilisearch_words(term) for term in spellings.values()}
    for term, link in {term: link for others in added.values() for term, link in others.items()}.items():
        if _PHRASE_BREAK.search(term):
            reason = "Written, but found only without its punctuation, at which Meilisearch ends a phrase."
            export.lose("phrase-break", [term], reason, link.entry)
    for term, others in added.items():
        entry: Entry = next(iter(others.values())).entry
        if sizes[term] > MEILISEARCH_KEY_WORDS:
            reason = f"Its synonyms find it, but it finds none: a key has {MEILISEARCH_KEY_WORDS} words at most."
            export.lose("limit", [term], reason, entry)
            continue
        kept: list[str] = []
        words = 0
        for other in others:
            words += sizes[other]
            if len(kept) == MEILISEARCH_SYNONYMS or words > MEILISEARCH_WORDS:
                reason = f"'{term}' does not find these: a term has {MEILISEARCH_SYNONYMS} synonyms, of "
                export.lose("limit", list(others)[len(kept) :], f"{reason}{MEILISEARCH_WORDS} words, at most.", entry)
                break
            kept.append(other)
        lists[term] = sorted(kept)
    room = MEILISEARCH_BYTES - 4
    for term in sorted(lists, key=lambda term: min(map(expendability, added[term].values()))) if export.limits else ():
        room -= len(_meilisearch_line(term, lists[term]).encode(errors="replace")) + 2 if room >= 0 else 0
        if room < 0:
            reason = "It finds no synonyms: Meilisearch 1.5 takes 2 MiB of them. If yours takes more, use --no-limits."
            export.lose("limit", [term], reason, next(iter(added[term].values())).entry)
            del lists[term]
    return lists


def _meilisearch_line(term: str, others: list[str]) -> str:
    return f"{dump(term)}:[{','.join(map(dump, others))}]"


def write_meilisearch(export: Export) -> Iterator[str]:
    """The body of `PUT /indexes/NAME/settings/synonyms`."""
    return listed("{", starmap(_meilisearch_line, meilisearch_lists(export).items()), "}\n")


def _loaded(export: Export) -> list[Link]:
    return [Link((term,), tuple(others), SynonymSet(())) for term, others in meilisearch_lists(export).items()]


MEILISEARCH = Target(
    write_meilisearch,
    ".json",
    None,
    check=check_meilisearch,
    analyzer=lambda given: replace(given, fold_case=True, fold_accents=True),
    loaded=_loaded,
    adds=True,
)
