"""Faults of meaning within an entry: antonyms, and sets that mix senses."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from rapidfuzz.distance import OSA
from scipy.special import expit, logit

from synet.auditing.findings import Edit, Finding, lines_of, listed
from synet.auditing.model import (
    OPPOSITE,
    SAME,
    Judge,
    Split,
    TermPair,
    TermVectors,
    affix_change,
    differing_words,
    words_of,
)
from synet.engines.analysis import shortens
from synet.formats.entries import Entry, entries_of, sides_of, terms_of
from synet.formats.language import sample_of
from synet.records import Rule, SynonymSet, Thesaurus, Triple
from synet.text.languages import ENGLISH
from synet.text.words import are_variants
from synet.verifier import load_verifier

OPPOSITE_LIKELY, OPPOSITE_SURE, OPPOSITE_REPAIRED = 2.0, 4.0, 6.0
"""The log odds for a note, for an error, and for parting the two in a repaired copy."""
MIXED_POSSIBLE, MIXED_LIKELY, MIXED_SURE = 0.49, 0.75, 0.95
_VERIFIER_WEIGHT = 0.5
_CLEARLY = 2.0
"""A difference in log odds."""
LARGEST_SET = 40
"""Of a larger set only the first terms are judged: its pairs grow as the square of its size."""

_NEGATIONS = frozenset(["no", "not", "non", "un", "dis", "anti", "without", "free", "less"])
_LATIN = re.compile(r"[ -\u024f\u2010-\u2027]*[A-Za-z][ -\u024f\u2010-\u2027]*")


def is_latin(term: str) -> bool:
    return _LATIN.fullmatch(term) is not None


def english_terms(entry: Entry) -> tuple[str, ...]:
    """The terms that the encoder can read: in Latin letters, and not tagged as another language."""
    terms = [term for term in terms_of(entry) if is_latin(term)]
    if isinstance(entry, SynonymSet) and entry.languages:
        english = {term for term, tag in entry.languages if tag.lower().startswith("en")}
        foreign = {term for term, _ in entry.languages} - english
        terms = [term for term in terms if term not in foreign]
    return tuple(terms[:LARGEST_SET])


def has_english_words(entries: Sequence[Entry]) -> bool:
    """Whether a good share of the entries have a term made of English words. Names and codes make up the rest."""
    sample = [terms for terms in map(english_terms, sample_of(entries)) if terms]

    def is_known(term: str) -> bool:
        return len(term) > 3 and all(ENGLISH.is_word(word) for word in words_of(term))

    return bool(sample) and sum(any(map(is_known, terms)) for terms in sample) >= 0.3 * len(sample)


def make_judge(entries: Sequence[Entry], encoder: Any) -> Judge:
    """A judge of these entries' terms, and of the single words in which their phrases differ."""
    terms = [term for entry in entries for term in english_terms(entry)]
    words = [word for entry in entries for pair in _pairs(entry) for word in _contrast(pair) or ()]
    return Judge(TermVectors.encode(terms + words, encoder))


def _pairs(entry: Entry) -> list[TermPair]:
    pairs = itertools.combinations(english_terms(entry), 2)
    return [pair for pair in pairs if not isinstance(entry, Rule) or pair[0] in entry.inputs]


def _contrast(pair: TermPair) -> TermPair | None:
    words = differing_words(*pair) if " " in pair[0] or "-" in pair[0] else None
    return words if words and min(map(len, words)) > 1 and all(map(str.isalpha, words)) else None


def opposition(pairs: Sequence[TermPair], judge: Judge) -> np.ndarray:
    """The log odds that each pair are antonyms. Two phrases that differ in one word are as opposed as those words."""
    odds = judge.relations(pairs)[:, OPPOSITE]
    contrasts = {place: words for place, pair in enumerate(pairs) if (words := _contrast(pair))}
    places = list(contrasts)
    odds[places] = np.maximum(odds[places], judge.relations(list(contrasts.values()))[:, OPPOSITE])
    return odds


def check_antonyms(thesaurus: Thesaurus, judge: Judge) -> Iterator[Finding]:
    """Each entry's most clearly opposed pair, with the other entries in which it is that."""
    owned = [(entry, pair) for entry in entries_of(thesaurus) for pair in _pairs(entry)]
    odds = opposition([pair for _, pair in owned], judge)
    by_entry: dict[int, list[int]] = defaultdict(list)
    for place in sorted(np.flatnonzero(odds >= OPPOSITE_LIKELY).tolist(), key=lambda place: -odds[place]):
        pair = owned[place][1]
        # One letter can negate a word, as in `atypical`, but is more often a slip.
        if not are_variants(*pair) and (odds[place] >= OPPOSITE_SURE or OSA.distance(*pair) > 1):
            by_entry[id(owned[place][0])].append(place)
    by_pair: dict[frozenset[str], list[list[int]]] = defaultdict(list)
    for places in by_entry.values():
        by_pair[frozenset(owned[places[0]][1])].append(places)
    for (best, *others), *repeats in by_pair.values():
        pair = owned[best][1]
        sure = odds[best] >= OPPOSITE_SURE and _can_oppose(*pair)
        mended = sure and odds[best] >= OPPOSITE_REPAIRED
        cases = [owned[best], *(owned[places[0]] for places in repeats)]
        more = [owned[place][1] for place in others if odds[place] >= OPPOSITE_SURE][:3]
        message = f"'{pair[0]}' and '{pair[1]}' {'are' if sure else 'may be'} opposites"
        message += "".join(f", as are '{first}' and '{second}'" for first, second in more)
        yield Finding(
            "antonyms",
            "error" if sure else "note",
            tuple(dict.fromkeys([*pair, *itertools.chain(*more)])),
            lines_of(entry for entry, _ in cases),
            f"{message}, yet a search for one finds the other.",
            "Put them in separate sets.",
            float(odds[best]),
            edits=tuple(edit for case in cases if mended for edit in _part_opposites(*case, judge)),
        )


def _can_oppose(first: str, second: str) -> bool:
    """The model is misled by a word that only narrows (*chronic pain*), by *re-*, and by names."""
    short, long = sorted(map(words_of, _contrast((first, second)) or (first, second)), key=lambda w: len("".join(w)))
    if set(short) < set(long):
        return not _NEGATIONS.isdisjoint(set(long) - set(short))
    front = "".join(long).removesuffix("".join(short))
    swaps_affix = "/" in affix_change(first, second).strip("-/")  # as in hyper-/hypo-
    return front != "re" and (front in _NEGATIONS or swaps_affix or all(map(ENGLISH.is_word, short + long)))


def _part_opposites(entry: Entry, pair: TermPair, judge: Judge) -> list[Edit]:
    """The later of the two leaves the entry, with the terms that are clearly more like it than like the other.

    A term that is like both stays with both, so that no sound pair is lost. In a rule the input only loses the output.
    """
    inputs, outputs = sides_of(entry)
    if set(inputs) != set(outputs):
        return [Edit("cut", entry, pair), Edit("cut", entry, (pair[1], pair[0]))]
    rest = [term for term in english_terms(entry) if term not in pair]
    with_pole = [[(term, pole) for term in rest] for pole in pair]
    alike = [judge.relations(pairs)[:, SAME] for pairs in with_pole]
    opposed = [opposition(pairs, judge) for pairs in with_pole]
    leaving, shared = [pair[1]], list[str]()
    for n, term in enumerate(rest):
        if max(opposed[0][n], opposed[1][n]) > 0:
            leaving += [term] * bool(opposed[0][n] > opposed[1][n])
        elif alike[1][n] > min(alike[0][n], 0):
            (shared if alike[0][n] > alike[1][n] - _CLEARLY else leaving).append(term)
    return [Edit("part", entry, tuple(leaving)), Edit("share", entry, tuple(shared))]


def check_mixed_senses(sets: Sequence[SynonymSet], judge: Judge, encoder: Any) -> Iterator[Finding]:
    """Sets that fall into two parts with little in common."""
    distinct = list({frozenset(group.terms): group for group in reversed(sets)}.values())
    splits = _verified(judge.splits([english_terms(group) for group in distinct]), encoder)
    for group, split in zip(distinct, splits, strict=True):
        if split is None or split.probability < MIXED_POSSIBLE or _are_spellings(split.left, split.right):
            continue
        # An ontology sets a lay term beside a technical one on purpose, and the encoder finds them unlike.
        if group.concept and group.preferred and split.probability < MIXED_SURE:
            continue
        left, right = sorted((split.left, split.right), key=lambda side: group.terms.index(side[0]))
        joint = f", joined by '{split.bridge}'" if split.bridge else ""
        message = f"This set seems to mix two senses{joint}: {listed(left)} and, on the other hand, {listed(right)}."
        remedy = "If so, split it, and keep a term of both senses in each set."
        yield Finding(
            "mixed-senses",
            "warning" if split.probability >= MIXED_LIKELY else "note",
            group.terms,
            lines_of([group]),
            message,
            remedy,
            split.probability,
        )


def _verified(splits: list[Split | None], encoder: Any) -> list[Split | None]:
    """The splits, with the verifier's opinion weighed in where one has a bridge and is in doubt."""
    doubtful = {n: split for n, split in enumerate(splits) if split and split.bridge and 0.2 < split.probability < 0.9}
    if not doubtful:
        return splits
    triples = [Triple(max(s.left, key=len), s.bridge or "", max(s.right, key=len), (), ()) for s in doubtful.values()]
    alike = logit(np.clip(load_verifier(encoder=encoder).judge(triples), 0.01, 0.99))
    for (n, split), odds in zip(doubtful.items(), alike, strict=True):
        splits[n] = split._replace(probability=float(expit(logit(split.probability) - _VERIFIER_WEIGHT * odds)))
    return splits


def _are_spellings(left: Sequence[str], right: Sequence[str]) -> bool:
    """Whether most terms of one side only shorten or misspell terms of the other, or all are codes such as `xing`."""
    if any(all(re.fullmatch("[a-z]{1,5}", t) and not ENGLISH.is_word(t) for t in side) for side in (left, right)):
        return True

    def respells(term: str, other: str) -> bool:
        return " " not in term and (shortens(term, other) or OSA.distance(term, other) <= len(term) // 5)

    sides = ((left, right), (right, left))
    return any(2 * sum(any(respells(t, other) for other in far) for t in near) > len(near) for near, far in sides)
