"""Terms that are in the sets of several senses, and what a merge through them would fuse."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from synet.auditing.findings import Finding, lines_of, listed
from synet.auditing.meaning import is_latin
from synet.encoder import Encoder
from synet.engines.analysis import Key, shortens
from synet.engines.senses import Senses
from synet.records import SynonymSet, Triple
from synet.shipping.gates import Severity
from synet.text.languages import ENGLISH
from synet.text.words import are_variants
from synet.verifier import load_verifier

SAME_SENSE, LIKELY_OTHER, SURELY_OTHER, OTHER_ALIAS = 0.68, 0.3, 0.2, 0.08
"""The verifier's probability above which two sets are one sense, and below which they are a warning and an error.
In a list of pairs, a name's aliases are one sense down to the last."""
_MOST_SETS = 30
_FEW = 20
"""With more doubtful bridges than this, overlapping sets are the way of the file, as they are of a thesaurus."""

Rests = dict[int, list[str]]
"""A bridge's sets, each with its other terms."""
Chances = dict[tuple[Key, int, int], float]


class _Bridge(NamedTuple):
    key: Key
    names: list[str]
    """A term for each sense that it may have."""
    likeness: float | None
    """The probability that the most unlike of those senses is one of the others, if the verifier could tell."""


def check_bridges(senses: Senses, encoder: Encoder | None, *, by_sense: bool) -> Iterator[Finding]:
    """A finding for each term whose sets may fall into several senses. `by_sense`: each set is declared a sense.

    A list of pairs shares terms as a matter of course, so an error needs evidence: the term abbreviates unlike terms,
    or it is an ordinary word and the verifier is sure.
    """
    judged, doubtful = [], []
    for bridge in _ambiguous(senses, encoder):
        sets = [senses.sets[number] for number in sorted(senses.shared[bridge.key])]
        terms = tuple(dict.fromkeys(t for group in sets for t in group.terms if senses.keys[t] == bridge.key))
        likeness = bridge.likeness if bridge.likeness is not None and _is_word(terms[0]) else 1.0
        if (by_sense and encoder) or all(group.concept or group.id for group in sets):
            # One label on two concepts is how a vocabulary says that a term is ambiguous.
            judged.append(_finding("warning", terms, bridge.names, sets, senses))
        elif _abbreviates_several(terms[0], bridge.names) or likeness < SURELY_OTHER:
            judged.append(_finding("warning" if by_sense else "error", terms, bridge.names, sets, senses))
        elif likeness < LIKELY_OTHER:
            judged.append(_finding("warning", terms, bridge.names, sets, senses, verb="may have"))
        else:
            message = f"'{terms[0]}' is in sets that share nothing else, with {listed(bridge.names, 6)}."
            remedy = "If they mean the same, join them, so that they find one another. If not, keep them apart."
            severity: Severity = "note" if encoder else "warning"
            doubtful.append(Finding("ambiguous-bridge", severity, terms, lines_of(sets), message, remedy))
    yield from judged
    yield from doubtful if len(doubtful) <= _FEW else [_overlap(doubtful)]
    yield from _closure(senses, judged + doubtful)


def _is_word(term: str) -> bool:
    """Whether it is an ordinary word. Phrases and coined names seldom have two senses."""
    return len(term) > 2 and term.isalpha() and ENGLISH.is_word(term.lower())


def _abbreviates_several(short: str, names: Sequence[str]) -> bool:
    """Whether it stands for two terms of which neither shortens, extends or shares most words with the other."""
    if not (1 < len(short) <= 4 and short.isascii()) or (short.islower() and _is_word(short)):
        return False
    full = [name.lower() for name in names if len(name) > len(short) + 1 and shortens(short, name)]

    def are_akin(first: str, second: str) -> bool:
        words = set(first.split()), set(second.split())
        shares_words = 2 * len(words[0] & words[1]) > min(map(len, words))
        return shares_words or shortens(first, second) or shortens(second, first)

    return not all(itertools.starmap(are_akin, itertools.combinations(full, 2)))


def _overlap(bridges: Sequence[Finding]) -> Finding:
    terms = tuple(finding.terms[0] for finding in bridges)
    lines = tuple(sorted({line for finding in bridges for line in finding.lines}))
    message = f"{len(terms):,} terms are in sets that share nothing else: {listed(terms)}. Some may have two senses."
    severity = Counter(finding.severity for finding in bridges).most_common(1)[0][0]
    return Finding("ambiguous-bridge", severity, terms, lines, message, "--json lists them all.")


def _ambiguous(senses: Senses, encoder: Encoder | None) -> Iterator[_Bridge]:
    """Each bridge whose sets are not known to be one sense."""
    sets, keys = senses.sets, senses.keys
    akin = cache(senses.akin)
    is_pair_list = sum(len(group.terms) == 2 for group in sets) > 0.95 * len(sets) > 20
    rests = {
        key: {n: _full_forms([term for term in sets[n].terms if keys[term] != key]) for n in sorted(own)[:_MOST_SETS]}
        for key, own in senses.shared.items()
    }
    chances = _likeness(rests, senses, encoder)

    def is_alias(key: Key, number: int) -> bool:
        """Whether the row gives the bridge an alias, as opposed to giving the bridge as an alias."""
        return keys[sets[number].terms[0]] == key or max(map(len, rests[key][number]), default=0) < len("".join(key))

    def are_one_sense(key: Key, first: int, second: int) -> bool:
        if sets[first].concept != sets[second].concept:
            return False
        # In a list of pairs, a name with each of its aliases is one sense, written over several rows.
        aliases = is_pair_list and is_alias(key, first) and is_alias(key, second)
        if aliases and all(_is_part(term, key) for number in (first, second) for term in rests[key][number]):
            return True
        alike = chances.get((key, first, second), 0.5) > (OTHER_ALIAS if aliases else SAME_SENSE)
        return alike or second in akin(first) or _are_linked(rests[key][first], rests[key][second], senses)

    for key, own in rests.items():
        found: list[list[int]] = []
        for number, rest in own.items():
            # A set that only respells the bridge, such as `mouse, mice`, gives it no sense of its own.
            if sets[number].concept or not all(_are_spelt_alike(term, " ".join(key)) for term in rest):
                same = [sense for sense in found if any(are_one_sense(key, earlier, number) for earlier in sense)]
                found = [sense for sense in found if sense not in same] + [sorted([number, *itertools.chain(*same)])]
        if len(found) > 1:
            names = [next(iter(own[first]), sets[first].concept or "") for first, *_ in sorted(found)]
            yield _Bridge(key, names, _least_likeness(key, found, chances))


def _least_likeness(key: Key, senses: list[list[int]], chances: Chances) -> float | None:
    """A sense is as like the others as its closest pair of sets is, so one odd verdict among many counts for little."""
    closest = []
    for sense in senses:
        pairs = ((min(a, b), max(a, b)) for a in sense for other in senses if other is not sense for b in other)
        closest += sorted(chances[key, *pair] for pair in pairs if (key, *pair) in chances)[-1:]
    return min(closest, default=None)


def _is_part(term: str, key: Key) -> bool:
    return term.lower() in " ".join(key).lower() or shortens(term, " ".join(key))


def _are_spelt_alike(first: str, second: str) -> bool:
    mistyped = min(len(first), len(second)) > 5 and OSA.distance(first, second) == 1
    return mistyped or are_variants(first, second) or len(set(map(ENGLISH.respelling_key, (first, second)))) == 1


def _full_forms(terms: list[str]) -> list[str]:
    """The terms that are no short form of another. Senses often share those, so they say little."""
    some = terms[:_MOST_SETS]
    return [t for t in some if len(t) > 4 or not any(len(other) > len(t) and shortens(t, other) for other in some)]


def _are_linked(first: Sequence[str], second: Sequence[str], senses: Senses) -> bool:
    """Whether the file joins the two sets without the bridge too: some set holds a term of each."""
    one, other = ([senses.shared.get(senses.keys[term], frozenset()) for term in side] for side in (first, second))
    return any(not these.isdisjoint(those) for these in one if these for those in other)


def _likeness(rests: dict[Key, Rests], senses: Senses, encoder: Encoder | None) -> Chances:
    """For each two sets of each bridge, the probability that their leading terms mean the same, where we can tell."""
    chances, doubtful = {}, {}
    for key, own in rests.items():
        heads = {number: rest[0] for number, rest in own.items() if rest}
        bridge = next(term for term in senses.sets[min(own)].terms if senses.keys[term] == key)
        for first, second in itertools.combinations(heads, 2):
            pair = heads[first], heads[second]
            if senses.sets[first].concept != senses.sets[second].concept:
                continue
            if _are_spelt_alike(*pair):
                chances[key, first, second] = 1.0
            # Words that share an abbreviation look alike without being so, which misleads the verifier.
            elif all(map(is_latin, pair)) and not all(shortens("".join(key), term) for term in pair):
                doubtful[key, first, second] = Triple(pair[0], bridge, pair[1], (), ())
    if encoder and doubtful:
        verdicts = load_verifier(encoder=encoder).judge(list(doubtful.values()))
        chances.update(zip(doubtful, verdicts.tolist(), strict=True))
    return chances


def _finding(
    severity: Severity,
    terms: tuple[str, ...],
    names: list[str],
    sets: list[SynonymSet],
    senses: Senses,
    verb: str = "has",
) -> Finding:
    fused = len({senses.keys[term] for group in sets for term in group.terms})
    subject = f"'{terms[0]}' {verb}"
    rule = f"{terms[0]} => {', '.join([terms[0], *names[:6]])}"
    remedy = f"Keep these sets apart. If the others should not find it, write it one-way: {rule}"
    if len({term.lower() for term in terms}) > 1:
        subject = f"{listed(terms)} are analysed alike, as one term that {verb}"
        remedy = "Have the analyzer tell them apart (protected words, another tokenizer), or write them one-way."
    message = (
        f"{subject} {len(names)} senses: {listed(names, 6)}. A search for '{names[0]}' also finds documents that mean "
        f"'{names[1]}', and a merge through it would fuse {fused} terms."
    )
    return Finding("ambiguous-bridge", severity, terms, lines_of(sets), message, remedy, len(names) + fused / 1e3)


def _closure(senses: Senses, bridges: Sequence[Finding]) -> Iterator[Finding]:
    """The largest set that merging by transitivity would make, if it holds more than one bridge."""
    numbers = {key: number for number, key in enumerate(dict.fromkeys(senses.keys.values()))}
    edges = [(numbers[senses.keys[g.terms[0]]], numbers[senses.keys[term]]) for g in senses.sets for term in g.terms]
    if len(bridges) < 2:
        return
    graph = coo_array((np.ones(len(edges)), tuple(zip(*edges, strict=True))), shape=(len(numbers),) * 2)
    labels = connected_components(graph, directed=False)[1]
    largest = np.bincount(labels).argmax()
    inside = [finding for finding in bridges if labels[numbers[senses.keys[finding.terms[0]]]] == largest]
    if len(inside) > 1:
        terms = tuple(finding.terms[0] for finding in sorted(inside, key=lambda finding: -finding.weight))
        lines = tuple(sorted({line for finding in inside for line in finding.lines}))
        message = (
            f"Merging the sets that share a term would fuse {(labels == largest).sum():,} of the {len(numbers):,} "
            f"terms into one, through {listed(terms)}."
        )
        yield Finding("transitive-merge", "note", terms, lines, message, "To merge sense by sense, run synet expand.")
