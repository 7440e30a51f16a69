"""What is known of a proposed pair: from the thesaurus, the encoder, the corpus, and the searches."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from rapidfuzz.distance import Indel, Prefix

from synet.records import Origin
from synet.search.trials import Searches
from synet.sources.choosing import Proposal
from synet.sources.everyday.proposing import REASONS, Ground
from synet.sources.fitting import Slots
from synet.text.abbreviation import abbreviation_fit
from synet.text.kinds import kind_of
from synet.text.speech import UNKNOWN
from synet.vectors.ranker import RELATIONS, relation_head
from synet.vectors.space import unit_rows

_NEIGHBOURS = 20
_SLOTS = 300
"""The terms whose places in the log are kept. A term's pairs come close together."""


def describe(pairs: Mapping[tuple[str, str], Origin], ground: Ground) -> list[Proposal]:
    """A proposal for each pair, with the features that need no searches. Its left is the rarer term."""
    mentions, proposals = ground.mentions(term for pair in pairs for term in pair), []
    for pair, origin in pairs.items():
        left, right = sorted(pair, key=mentions.__getitem__)
        features = _listed(left, right, ground) | _spelling(left, right, ground)
        counts = [math.log1p(mentions[term]) for term in (left, right)]
        features |= {"least_mentions": counts[0], "mention_ratio": counts[1] - counts[0]}
        kind = "spelling" if features["respelled"] else kind_of(left, right, ground.language.code)
        proposals.append(Proposal(left, right, kind, origin, REASONS[origin], features))
    columns = _meanings(proposals, ground) | _vectors(proposals, ground) if proposals else {}
    for name, column in columns.items():
        for proposal, value in zip(proposals, column.tolist(), strict=True):
            proposal.features[name] = value
    return proposals


def add_usage(proposals: list[Proposal], ground: Ground) -> list[Proposal]:
    """Add the costly features, which come from the searches. The left becomes the term that people need help with."""
    if (searches := ground.searches) is None:
        return proposals
    slots = lru_cache(_SLOTS)(lambda term: Slots(searches, searches.key(term)))

    def need(left: str, right: str) -> float:
        return slots(left).gains(searches.key(right)) * len(slots(left).uses)

    for one in proposals:
        if need(one.right, one.left) > need(one.left, one.right):
            one.left, one.right = one.right, one.left
            one.features |= _listed(one.left, one.right, ground)
        one.features |= _usage(one.left, one.right, slots(one.left), searches)
    return proposals


def _listed(left: str, right: str, ground: Ground) -> dict[str, float]:
    features = ground.listing.features(left, right)
    if features["listed"] or features["respelled"]:
        return features
    return ground.listing.features(ground.lemma(left), ground.lemma(right))


def _spelling(left: str, right: str, ground: Ground) -> dict[str, float]:
    language, (short, long) = ground.language, sorted((left, right), key=len)
    words = [term.replace("-", " ").split() for term in (short, long)]
    parts = [language.parts_of_speech(own[-1]) for own in words]
    return {
        "likeness": Indel.normalized_similarity(short, long),
        "same_start": Prefix.similarity(short, long) / len(short),
        "same_end": float(long.endswith(short)),
        "shortens": abbreviation_fit(short, long),
        "shortest": len(short),
        "phrases": sum(len(own) > 1 for own in words),
        "shared_words": len(set(words[0]) & set(words[1])),
        "same_lemma": float(ground.lemma(left) == ground.lemma(right)),
        "known_words": sum(part != UNKNOWN for part in parts),
        "same_role": float(bool(language.roles(short) & language.roles(long))),
    }


def _usage(left: str, right: str, slots: Slots, searches: Searches) -> dict[str, float]:
    index, keys = searches.index, (searches.key(left), searches.key(right))
    both = (index.holding(keys[0]) & index.holding(keys[1])).bit_count()
    beside = index.mentions(keys[0] + keys[1]) + index.mentions(keys[1] + keys[0])
    rarer = min(map(index.count, keys))
    features = {
        "company": searches.profiles.likeness(*keys),
        "close_company": searches.profiles.likeness(*keys, reach=1),
    }
    features |= searches.profiles.contrast(*keys)
    if rarer:
        features |= {"together": both / rarer, "side_by_side": beside / rarer}
    if slots.uses:
        features |= slots.fit(keys[1]) | {"gains": slots.gains(keys[1]), "queries": len(slots.uses)}
        features["own_fit"] = slots.fit(keys[0]).get("whole", math.nan)
    return features


def _meanings(proposals: Sequence[Proposal], ground: Ground) -> dict[str, np.ndarray]:
    """By the encoder. Two phrases are also compared without the words that they share."""
    if (encoder := ground.encoder) is None:
        return {}
    whole = [(one.left, one.right) for one in proposals]
    own = [(_without(first, second), _without(second, first)) for first, second in whole]
    rows = {term: row for row, term in enumerate(dict.fromkeys(term for pair in whole + own for term in pair))}
    vectors, head = encoder.embed(list(rows)), relation_head(ground.language.code, encoder.probe)
    senses = None if head is None else head.senses(vectors)
    columns = {}
    for prefix, pairs in (("", whole), ("own_", own)):
        first, second = np.array([[rows[term] for term in pair] for pair in pairs]).T
        columns[f"{prefix}cosine"] = np.vecdot(vectors[first], vectors[second])
        if head is not None and senses is not None:
            chances = np.exp(head.relations(senses, first, second)).T
            columns |= {f"{prefix}{name}": column for name, column in zip(RELATIONS, chances, strict=True)}
    return columns


def _without(term: str, other: str) -> str:
    return " ".join(word for word in term.split() if word not in other.split()) or term


def _vectors(proposals: Sequence[Proposal], ground: Ground) -> dict[str, np.ndarray]:
    """By the corpus's own vectors, in ranks, which mean the same in a small corpus as in a large one."""
    if (space := ground.material.space) is None:
        return {}
    names = ("ranked", "best_rank", "worst_rank", "shared_neighbours", "closeness")
    columns = np.full((len(names), len(proposals)), np.nan, np.float32)
    rows = [(space.vectors.find(one.left), space.vectors.find(one.right)) for one in proposals]
    placed = [at for at, pair in enumerate(rows) if None not in pair]
    if not placed:
        return {}
    first, second = np.array([rows[at] for at in placed]).T
    ids, scores = space.neighbours.ids, space.neighbours.scores
    hits = np.stack([ids[first] == second[:, None], ids[second] == first[:, None]])
    ranks = np.where(hits.any(axis=2), hits.argmax(axis=2), 2 * ids.shape[1])
    columns[1:3, placed] = np.log1p(np.sort(ranks, axis=0))
    columns[3, placed] = (ids[first, :_NEIGHBOURS, None] == ids[second, None, :_NEIGHBOURS]).sum(axis=(1, 2))
    usual = (scores[first, :_NEIGHBOURS].mean(axis=1) + scores[second, :_NEIGHBOURS].mean(axis=1)) / 2
    columns[4, placed] = np.vecdot(*(unit_rows(space.vectors.matrix[side]) for side in (first, second))) - usual
    if space.ranking is not None:
        ground.material.corpus.release()
        columns[0, placed] = space.ranking.score([(proposals[at].left, proposals[at].right) for at in placed])
    return dict(zip(names, columns, strict=True))
