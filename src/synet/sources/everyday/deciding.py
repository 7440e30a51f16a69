"""From proposed pairs to rules: how likely each is, and in which direction it is worth having."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

from synet.records import THRESHOLD, Pair
from synet.search.trials import Searches
from synet.sources.choosing import FLOOR, Proposal, both_ways, choose, doubted, probabilities
from synet.sources.everyday.features import add_usage, describe
from synet.sources.everyday.proposing import Ground, propose_pairs
from synet.sources.protocol import Material
from synet.sources.supporting import with_support

_SURE = 0.85
"""What a pair needs in a corpus of long documents without a log, where it cannot be tried."""
_HOPELESS = 0.04
"""Searches hardly ever lift a pair from below this to a suggestion, and half of all pairs are spared their features."""
_MAIN_SENSE = 0.35
"""A term that has the pair's sense less often than this brings in documents about other things."""


def find_everyday(material: Material) -> list[Pair]:
    ground = Ground.of(material)
    proposals = add_usage(_hopeful(describe(propose_pairs(ground), ground), ground), ground)
    chances = probabilities(proposals, "everyday")
    if (behaviour := ground.behaviour) is not None:
        chances = [behaviour.revise(p, one.left, one.right) for one, p in zip(proposals, chances, strict=True)]
    pairs = [
        pair
        for proposal, probability in zip(proposals, chances, strict=True)
        # The user wants to hear of each candidate, however unlikely.
        if probability >= FLOOR or proposal.origin == "candidates"
        for pair in _directions(proposal, probability, ground)
    ]
    searches = ground.searches
    return with_support(both_ways(pairs) if searches is None else choose(pairs, searches), material.corpus, 2)


def _hopeful(proposals: list[Proposal], ground: Ground) -> list[Proposal]:
    def chance(one: Proposal, probability: float) -> float:
        if one.origin == "candidates" or ground.behaviour is None:
            return max(probability, one.origin == "candidates")
        return max(ground.behaviour.revise(probability, *way) for way in permutations((one.left, one.right)))

    if ground.searches is None or not ground.can_judge:
        return proposals
    return [
        one
        for one, p in zip(proposals, probabilities(proposals, "everyday"), strict=True)
        if chance(one, p) >= _HOPELESS
    ]


def _directions(proposal: Proposal, probability: float, ground: Ground) -> Iterator[Pair]:
    pair, features = proposal.as_pair(probability), proposal.features
    if not ground.can_judge:
        pair = doubted(pair, "the model that weighs such pairs needs English and its encoder")
    elif ground.searches is None and THRESHOLD <= probability < _SURE:
        pair = doubted(pair, "no search shows that it is wanted")
    back = replace(pair, left=pair.right, right=pair.left)
    shares = (features["second_share"], features["first_share"]) if features["listed"] else (1, 1)
    is_clear = [share >= min(_MAIN_SENSE, max(shares)) or features["respelled"] for share in shares]
    if (searches := ground.searches) is None:
        yield from (way for way, clear in zip((pair, back), is_clear, strict=True) if clear)
        return
    ways = [_tried(way, bool(clear), searches) for way, clear in zip((pair, back), is_clear, strict=True)]
    for way in [way for way in ways if way] or [doubted(pair, "no search would find more")]:
        keys = searches.key(way.left), searches.key(way.right)
        yield replace(way, examples=ground.behaviour.examples(*keys)) if ground.behaviour else way


def _tried(pair: Pair, is_clear: bool, searches: Searches) -> Pair | None:
    """A direction is worth a rule if searches gain by it. Where nobody has typed the term, its senses decide."""
    typed, found = searches.key(pair.left), searches.key(pair.right)
    if not searches.index.holding(found) & ~searches.matches(typed):
        return None
    trial = searches.trial(pair.left, pair.right)
    return pair if (trial.widened if trial.queries else is_clear) else None
