"""Terms that are in the sets of several senses, and what a merge through them would fuse."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from rapidfuzz.distance import OSA
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from synet.auditing.findings import Edit, Finding, Severity, lines_of, listed
from synet.auditing.meaning import is_latin
from synet.encoder import Encoder
from synet.engines.analysis import Key, shortens
from synet.engines.plan import Senses
from synet.records import Triple
from synet.text.kinds import respelling_key
from synet.text.words import are_variants
from synet.verifier import load_verifier

SAME_SENSE, OTHER_SENSE = 0.68, 0.08
"""Where the verifier overrules a file's layout, by which two rows are two senses, and a name's aliases are one."""
_MOST_SETS = 30
_FEW = 20
"""With more unjudged bridges than this, overlapping sets are the way of the file, as they are of a thesaurus."""

Rests = dict[int, list[str]]
"""A bridge's sets, each with its other terms."""


def check_bridges(senses: Senses, encoder: Encoder | None, *, by_sense: bool, foreign: bool) -> Iterator[Finding]:
    """A finding for each term whose sets fall into two or more senses.

    `by_sense`: each set is declared a sense. `foreign`: we do not know the terms' meanings, so only ids and
    abbreviations show two senses, and of other terms we say no more than that they are in several sets.
    """
    judged, unjudged = [], []
    for key, names in _ambiguous(senses, encoder):
        finding = _finding(key, names, senses, by_sense)
        has_ids = all(senses.sets[number].concept or senses.sets[number].id for number in senses.shared[key])
        short = finding.terms[0]
        if not foreign or has_ids or sum(_abbreviates(short, name) for name in names) > 1:
            judged.append(finding)
        else:
            message = f"'{short}' is in sets that share nothing else, with {listed(names, 6)}."
            remedy = "If they mean the same, join them. If not, write it one-way, as synet export does."
            unjudged.append(replace(finding, severity="warning", message=message, remedy=remedy, edits=()))
    yield from judged
    yield from unjudged if len(unjudged) <= _FEW else [_overlap(unjudged)]
    yield from _closure(senses, judged + unjudged)


def _abbreviates(short: str, term: str) -> bool:
    return 1 < len(short) <= min(4, len(term) - 2) and short.isascii() and shortens(short, term)


def _overlap(bridges: Sequence[Finding]) -> Finding:
    terms = tuple(finding.terms[0] for finding in sorted(bridges, key=lambda finding: -finding.weight))
    lines = tuple(sorted({line for finding in bridges for line in finding.lines}))
    message = f"{len(terms):,} terms are in sets that share nothing else: {listed(terms)}. Some may have two senses."
    remedy = "synet export writes each of them one-way, which is safe in either case. --json lists them."
    return Finding("ambiguous-bridge", "warning", terms, lines, message, remedy)


def _ambiguous(senses: Senses, encoder: Encoder | None) -> Iterator[tuple[Key, list[str]]]:
    """Each bridge that seems to have several senses, with a term for each sense."""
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
        alike = chances.get((key, first, second), 0.5) > (OTHER_SENSE if aliases else SAME_SENSE)
        return alike or second in akin(first) or _are_linked(rests[key][first], rests[key][second], senses)

    for key, own in rests.items():
        names: dict[int, str] = {}
        for number, rest in own.items():
            # A set that only respells the bridge, such as `mouse, mice`, gives it no sense of its own.
            says_more = not all(_are_spelt_alike(term, " ".join(key)) for term in rest)
            if (says_more or sets[number].concept) and not any(
                are_one_sense(key, earlier, number) for earlier in names
            ):
                names[number] = next(iter(rest), sets[number].concept or "")
        if len(names) > 1:
            yield key, list(names.values())


def _is_part(term: str, key: Key) -> bool:
    return term.lower() in " ".join(key).lower() or shortens(term, " ".join(key))


def _are_spelt_alike(first: str, second: str) -> bool:
    mistyped = min(len(first), len(second)) > 5 and OSA.distance(first, second) == 1
    return mistyped or are_variants(first, second) or respelling_key(first) == respelling_key(second)


def _full_forms(terms: list[str]) -> list[str]:
    """The terms that are no short form of another. Senses often share those, so they say little."""
    some = terms[:_MOST_SETS]
    return [t for t in some if len(t) > 4 or not any(len(other) > len(t) and shortens(t, other) for other in some)]


def _are_linked(first: Sequence[str], second: Sequence[str], senses: Senses) -> bool:
    """Whether the file joins the two sets without the bridge too: some set holds a term of each."""
    one, other = ([senses.shared.get(senses.keys[term], frozenset()) for term in side] for side in (first, second))
    return any(not these.isdisjoint(those) for these in one if these for those in other)


def _likeness(rests: dict[Key, Rests], senses: Senses, encoder: Encoder | None) -> dict[tuple[Key, int, int], float]:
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


def _finding(key: Key, names: list[str], senses: Senses, by_sense: bool) -> Finding:
    sets = [senses.sets[number] for number in sorted(senses.shared[key])]
    spellings = tuple(dict.fromkeys(term for group in sets for term in group.terms if senses.keys[term] == key))
    fused = len({senses.keys[term] for group in sets for term in group.terms})
    bridge = spellings[0]
    subject = f"'{bridge}' has"
    if confused := len({spelling.lower() for spelling in spellings}) > 1:
        subject = f"{listed(spellings)} are analysed alike, and so have"
    message = (
        f"{subject} {len(names)} senses: {listed(names, 6)}. A search for '{names[0]}' also finds documents that mean "
        f"'{names[1]}', and a merge through it would fuse {fused} terms."
    )
    # One label on two concepts is how a vocabulary says that a term is ambiguous.
    declared = by_sense or all(group.concept or group.id for group in sets)
    severity: Severity = "warning" if declared else "error"
    remedy = f"Take it out of these sets, and write it one-way: {bridge} => {bridge}, {', '.join(names[:6])}"
    if confused:
        remedy = "Have the analyzer tell them apart (protected words, another tokenizer), or write them one-way."
    elif declared:
        remedy = "Keep the sets apart. For a search engine, synet export writes such a term one-way."
    edits = () if declared else tuple(Edit("one-way", group, spellings) for group in sets)
    return Finding(
        "ambiguous-bridge", severity, spellings, lines_of(sets), message, remedy, len(names) + fused / 1e3, edits=edits
    )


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
