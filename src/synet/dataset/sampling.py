"""Choosing balanced triples from alias groups, in splits that share no group and no bridge."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, islice

from synet.records import Triple
from synet.text.words import fold

SPLITS = ("train", "dev", "test")

Make = Callable[[str, str, str, int], Triple | None]
"""Gives (left, bridge, right, label) its support, or refuses it."""


@dataclass(frozen=True, slots=True)
class Leg:
    """A term that shares a group with a bridge, and has enough support with it."""

    term: str
    bridge: str
    """The bridge as this group spells it."""
    group: int


@dataclass(frozen=True, slots=True)
class _Candidate:
    triple: Triple
    groups: tuple[int, int]


def sample_triples(
    groups: Sequence[Sequence[str]],
    legs: Sequence[Leg],
    make: Make,
    *,
    shares: Mapping[str, float],
    given: Mapping[int, str],
    per_bridge: int,
    seed: int,
) -> tuple[dict[str, list[Triple]], dict[int, str]]:
    """Each split's triples, and the split of each group that they come from.

    Label 1: the three terms are in one group. Label 0: left and right each share a group with the bridge, and none
    with each other. A bridge gives at most `per_bridge` triples of each label, so that hubs do not swamp the rest.
    The groups in `given` keep the split that it names.
    """
    generator = random.Random(seed)
    memberships: dict[str, set[int]] = defaultdict(set)
    for index, terms in enumerate(groups):
        for term in terms:
            memberships[fold(term)].add(index)
    by_bridge: dict[str, list[Leg]] = defaultdict(list)
    for leg in legs:
        by_bridge[fold(leg.bridge)].append(leg)

    bridges = [
        [list(islice(_candidates(found, label, memberships, make, generator), per_bridge)) for label in (0, 1)]
        for _, found in sorted(by_bridge.items())
    ]
    generator.shuffle(bridges)
    # Negatives are the scarce label, so their bridges choose their splits first.
    bridges.sort(key=lambda candidates: not candidates[0])
    group_splits = dict(given)
    chosen: dict[str, list[list[list[Triple]]]] = {split: [] for split in shares}
    sizes: Counter[tuple[str, int]] = Counter()
    for candidates in bridges:
        scarce = 0 if candidates[0] else 1
        taken = Counter(group_splits[g] for c in candidates[scarce] for g in c.groups if g in group_splits)
        split = max(shares, key=lambda name: (taken[name], -(sizes[name, scarce] + 1) / shares[name]))
        kept = [[c for c in some if all(group_splits.get(g, split) == split for g in c.groups)] for some in candidates]
        for label, some in enumerate(kept):
            group_splits.update((group, split) for candidate in some for group in candidate.groups)
            sizes[split, label] += len(some)
        chosen[split].append([[candidate.triple for candidate in some] for some in kept])
    return {split: _balance(found, generator) for split, found in chosen.items()}, group_splits


def _candidates(
    legs: list[Leg], label: int, memberships: Mapping[str, set[int]], make: Make, generator: random.Random
) -> Iterator[_Candidate]:
    """One bridge's triples of one label, in random order, each pair of terms once."""
    pairs = list(combinations(generator.sample(legs, min(len(legs), 64)), 2))
    generator.shuffle(pairs)
    seen = set()
    for left, right in pairs:
        key = frozenset((fold(left.term), fold(right.term)))
        apart = memberships[fold(left.term)].isdisjoint(memberships[fold(right.term)])
        fits = left.group == right.group if label else apart and left.bridge == right.bridge
        if fits and key not in seen and (triple := make(left.term, left.bridge, right.term, label)):
            seen.add(key)
            yield _Candidate(triple, (left.group, right.group))


def _balance(bridges: list[list[list[Triple]]], generator: random.Random) -> list[Triple]:
    """As many positives as negatives. A bridge that has both gives both, so that the bridge alone tells little."""
    matched: list[Triple] = []
    spare: tuple[list[Triple], list[Triple]] = ([], [])
    for negatives, positives in bridges:
        count = min(len(negatives), len(positives))
        matched += negatives[:count] + positives[:count]
        spare[0].extend(negatives[count:])
        spare[1].extend(positives[count:])
    count = min(map(len, spare))
    triples = matched + generator.sample(spare[0], count) + generator.sample(spare[1], count)
    generator.shuffle(triples)
    return triples
