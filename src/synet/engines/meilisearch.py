"""Meilisearch: each term with the terms that it also finds."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import groupby, starmap

from synet.engines.analysis import Analyzer
from synet.engines.draft import Draft
from synet.engines.fitting import cut_to_bytes, expansions, listed
from synet.engines.links import Link, finds_of
from synet.engines.plan import Refusal
from synet.engines.target import Target
from synet.formats.structured import dump
from synet.text.words import has_han, without_accents

KEY_WORDS, SYNONYMS, WORDS, WORD_BYTES = 3, 50, 100, 250
BYTES_BEFORE_1_6 = 2 << 20
_WORD = re.compile(r"[^\W_]+")
_PHRASE_BREAK = re.compile(r"\w\W*([.,] |[;!?()\[\]{}|])\W*\w")


def _check(term: str, analyzer: Analyzer, strict: bool) -> Refusal | None:
    if len(term) > 60 and any(len(word.encode()) > WORD_BYTES for word in analyzer.words(term)):
        return "limit", f"Meilisearch skips a word of more than {WORD_BYTES} bytes"
    return None


def _count_words(term: str) -> int:
    if has_han(term):
        import rjieba

        return sum(any(map(str.isalnum, word)) for word in rjieba.cut(term, False))
    return len(_WORD.findall(term))


def _fit(draft: Draft, links: list[Link]) -> list[Link]:
    """For each query term, a link to the user's synonyms and one to the mined, cut to what Meilisearch reads."""
    # Of two keys that fold alike Meilisearch would keep only one list, so they share a spelling.
    standing = finds_of(draft.beside)
    spellings = {without_accents(term.lower()): term for term in standing}
    spell = cache(lambda term: spellings.setdefault(without_accents(term.lower()), term.lower()))
    size = cache(_count_words)
    added = expansions(draft, links, spell)
    for term, link in {term: link for others in added.values() for term, link in others.items()}.items():
        if _PHRASE_BREAK.search(term):
            reason = "Written, but found only without its punctuation, at which Meilisearch ends a phrase."
            draft.lose("phrase-break", [term], reason, link.entry, link.mined)
    fitted = []
    for term, others in added.items():
        taken = standing[term] - {term}
        count, words = len(taken), sum(map(size, taken))
        for _, run in groupby(others, lambda other: others[other].mined):  # noqa: B023
            own = list(run)
            link = others[own[0]]
            kept: list[str] = []
            if size(term) > KEY_WORDS:
                reason = f"Its synonyms find it, but it finds none: a key has {KEY_WORDS} words at most."
                draft.lose("limit", [term], reason, link.entry, link.mined)
                continue
            for other in own:
                if other not in taken:
                    count, words = count + 1, words + size(other)
                if count > SYNONYMS or words > WORDS:
                    reason = f"'{term}' does not find these: a term has {SYNONYMS} synonyms, of {WORDS} words, at most."
                    draft.lose("limit", own[len(kept) :], reason, link.entry, link.mined)
                    break
                kept.append(other)
            fitted += [link._replace(inputs=(term,), outputs=tuple(kept))] * bool(kept)
    return cut_to_bytes(draft, fitted, 4, lambda link: _line(link.inputs[0], link.outputs) + ",\n")


def _line(term: str, others: Iterable[str]) -> str:
    return f"{dump(term)}:[{','.join(map(dump, sorted(others)))}]"


def _write(draft: Draft, links: list[Link]) -> Iterator[str]:
    """The body of `PUT /indexes/NAME/settings/synonyms`."""
    return listed("{", starmap(_line, finds_of(links).items()), "}\n")


MEILISEARCH = Target(
    render=_write,
    ending=".json",
    analyzer=lambda given: replace(given, fold_case=True, fold_accents=True),
    check=_check,
    fit=_fit,
    adds=True,
    usual_bytes=(BYTES_BEFORE_1_6, "Meilisearch before 1.6"),
)
