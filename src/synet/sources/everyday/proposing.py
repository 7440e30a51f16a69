"""Pairs to try: from the user's lists, the thesaurus, the ranker, the encoder, clicks and sessions."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import polars as pl

from synet.encoder import Encoder
from synet.records import Origin
from synet.search.trials import Searches
from synet.sources.choosing import speaks
from synet.sources.everyday.behaviour import Behaviour
from synet.sources.everyday.thesaurus import Listing, listing_of
from synet.sources.fitting import Slots
from synet.sources.protocol import Material
from synet.text.kinds import differ_in_number
from synet.text.languages import Language
from synet.text.words import fold

REASONS: Mapping[Origin, str] = {
    "candidates": "in your list of candidates",
    "thesaurus": "in the thesaurus",
    "clicks": "people who search for one click or retype the other",
    "queries": "close in meaning, and found with the queries' other words",
    "catalogue": "close in meaning, and used alike",
}
_USUAL = 3
_TOKENS_A_MENTION = 3_000_000
"""In a large corpus a term needs a mention more for each so many tokens."""
_MOST_TYPED, _MOST_WRITTEN = 5000, 9000
_NEAREST, _NEAR = 6, 0.58
_LIKELY = 0.12
_MOST_RANKED = 4000


@dataclass
class Ground:
    """What a pair is tried against."""

    material: Material
    language: Language
    searches: Searches | None
    encoder: Encoder | None
    listing: Listing

    @classmethod
    def of(cls, material: Material) -> "Ground":
        language = material.language
        listing = listing_of(language.code if material.uses_thesaurus else None)
        return cls(material, language, material.searches, material.encoder(language), listing)

    @property
    def can_judge(self) -> bool:
        """If not, only the pairs from lists, clicks and sessions are tried, and all wait for review."""
        return self.encoder is not None and speaks("everyday", self.language)

    @cached_property
    def behaviour(self) -> Behaviour | None:
        log = self.searches and self.searches.log
        return Behaviour(self.searches) if self.searches and log and (log.clicks or log.rewordings) else None

    def mentions(self, terms: Iterable[str]) -> dict[str, int]:
        """Of each term as it is written, or with a plural's s."""
        terms = list(dict.fromkeys(terms))
        counts = self.material.corpus.count([form for term in terms for form in (term, f"{term}s")])
        return dict(zip(terms, counts.reshape(-1, 2).sum(axis=1).tolist(), strict=True))

    def is_typed(self, term: str) -> bool:
        return self.searches is not None and any(self.searches.stock.queries(fold(term) + end) for end in ("", "s"))

    def lemma(self, term: str) -> str:
        start, space, last = term.rpartition(" ")
        return start + space + self.language.lemma(last)


def propose_pairs(ground: Ground) -> dict[tuple[str, str], Origin]:
    """Each pair once, under the first origin that has it. The documents have one of its terms at least."""
    typed = pl.Series(list(ground.searches.stock.typed if ground.searches else ()), dtype=pl.String)
    listed = dict.fromkeys(ground.listing.pairs(pl.concat([ground.material.corpus.keys, typed])))
    mentions = ground.mentions(chain.from_iterable([*listed, *ground.material.candidates]))
    least = _USUAL + len(ground.material.corpus.tokens) // _TOKENS_A_MENTION

    def is_in_use(pair: tuple[str, str]) -> bool:
        rarer, commoner = sorted(pair, key=mentions.__getitem__)
        return mentions[rarer] >= least or (mentions[commoner] > mentions[rarer] and ground.is_typed(rarer))

    offers: dict[Origin, Iterable[tuple[str, str]]] = {
        "candidates": (pair for pair in ground.material.candidates if any(map(mentions.get, pair))),
        "thesaurus": filter(is_in_use, listed),
        "clicks": _from_behaviour(ground),
        "queries": _from_queries(ground) if ground.can_judge else (),
        "catalogue": _from_ranker(ground) if ground.can_judge else (),
    }
    same = ground.searches.key if ground.searches else ground.lemma
    seen = {frozenset(map(same, (p.left, p.right))) for p in ground.material.found if p.status == "accepted"}
    pairs: dict[tuple[str, str], Origin] = {}
    for origin, offered in offers.items():
        for pair in offered:
            if len(both := frozenset(map(same, pair))) == 2 and both not in seen and _may_pair(*pair, ground):
                seen.add(both)
                pairs[pair] = origin
    return pairs


def _may_pair(first: str, second: str, ground: Ground) -> bool:
    """Not the commonest words, nor different quantities, nor a term and a phrase that holds it."""
    short, long = sorted((fold(term).replace("-", " ").split() for term in (first, second)), key=len)
    if not short or any(words[at] in ground.language.function_words for words in (short, long) for at in (0, -1)):
        return False
    holds = set(map(ground.language.lemma, short)) <= set(map(ground.language.lemma, long))
    return not holds and "".join(short) != "".join(long) and not differ_in_number(first, second)


def _typed_terms(ground: Ground, searches: Searches) -> list[str]:
    """The words and phrases of the log that mean something, the most used first."""
    stock, common = searches.stock, ground.language.function_words
    phrases = (term for term, count in stock.typed_pairs.items() if count > 1 or stock.count(term))
    terms = (term for term in chain(stock.typed, phrases) if _is_plain(term, common))
    # Of a word that neither the documents nor the dictionary have, the encoder sees only the pieces.
    wanting = (term for term in terms if all(stock.count(w) or ground.language.is_word(w) for w in term.split()))
    return sorted(wanting, key=lambda term: -stock.queries(term) - (" " not in term))[:_MOST_TYPED]


def _is_plain(term: str, common: frozenset[str]) -> bool:
    return all(word.isalpha() and len(word) > 1 and word not in common for word in term.split())


def _from_behaviour(ground: Ground) -> Iterator[tuple[str, str]]:
    if ground.searches and (behaviour := ground.behaviour):
        index, key = ground.searches.index, ground.searches.key
        yield from (
            swap
            for swap in behaviour.swapped
            if index.mentions(key(swap[1])) and "".join(swap).replace(" ", "").isalpha()
        )
        for term in _typed_terms(ground, ground.searches):
            yield from ((term, other) for other in behaviour.stand_ins(term))


def _from_queries(ground: Ground) -> Iterator[tuple[str, str]]:
    """The written terms that are near a typed one in meaning, or spell it out, and would find more for a query."""
    searches, encoder = ground.searches, ground.encoder
    if searches is None or encoder is None or not searches.queries:
        return
    stock, common = searches.stock, ground.language.function_words
    counts = stock.words | stock.pairs.usual(_USUAL)
    written = [term for term, count in counts.items() if count >= _USUAL and _is_plain(term, common)]
    written = sorted(written, key=lambda term: -counts[term] * (1 if " " in term else 4))[:_MOST_WRITTEN]
    typed = [term for term in _typed_terms(ground, searches) if _may_gain(term, searches)]
    if not (typed and written):
        return
    vectors, shortened = encoder.embed(written), _by_short_form(written)
    for term, vector in zip(typed, encoder.embed(typed), strict=True):
        cosines = vectors @ vector
        near = np.flatnonzero(cosines >= _NEAR)
        others = (written[at] for at in near[np.argsort(-cosines[near], kind="stable")])
        slots, taken = Slots(searches, searches.key(term)), 0
        spelt = [*shortened.get(term, ()), *(short for short in _short_forms(term) if stock.count(short) >= _USUAL)]
        yield from ((term, other) for other in spelt if slots.gains(searches.key(other)) > 0.3)
        for other in others:
            if _may_pair(term, other, ground):
                yield from [(term, other)] * bool(slots.gains(searches.key(other)))
                if (taken := taken + 1) == _NEAREST:
                    break


def _may_gain(term: str, searches: Searches) -> bool:
    """Whether a query with this term finds little."""
    return any(
        searches.matches(searches.query_key(use.query)).bit_count() < 5 for use in searches.uses(searches.key(term), 12)
    )


def _short_forms(term: str) -> set[str]:
    """The ways in which people shorten: the first letters, the consonants, a phrase's initials."""
    if " " in term:
        return {"".join(word[0] for word in term.split())}
    bones = term[0] + "".join(letter for letter in term[1:] if letter not in "aeiou")
    forms = {*(term[:size] for size in range(3, 7)), bones, bones[:2] + bones[-1]}
    return {form for form in forms if 2 < len(form) < len(term) - 1}


def _by_short_form(terms: Iterable[str]) -> dict[str, list[str]]:
    longer: dict[str, list[str]] = {}
    for term in terms:
        for form in _short_forms(term):
            if len(longer.setdefault(form, [])) < 12:
                longer[form].append(term)
    return longer


def _from_ranker(ground: Ground) -> Iterator[tuple[str, str]]:
    if (space := ground.material.space) and space.ranking:
        for one in space.ranking.suggestions(_MOST_RANKED, _LIKELY):
            # A catalogue's titles put every word in capitals.
            pair = (one.left, one.right) if ground.searches is None else (fold(one.left), fold(one.right))
            if not one.variant and "".join(pair).replace(" ", "").isalpha() and "".join(pair).islower():
                yield pair
