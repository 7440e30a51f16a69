"""A ranker's candidates, and the features of a pair. A feature whose source is missing is NaN."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from synet.vectors.neighbours.exact import search_exactly
from synet.vectors.neighbours.intimacy import compare_lists, pair_cosines
from synet.vectors.ranker.evidence import Evidence
from synet.vectors.ranker.head import RELATIONS, RelationHead
from synet.vectors.ranker.spelling import spelling_features
from synet.vectors.ranker.usage import JOINS

_CIRCLE = 8
"""A term's nearest few. How close they are to it is the yardstick for its cosine with any other term."""
_SCALE = 30.0
_MOST_LIKELY = 1_500_000


@dataclass(frozen=True, eq=False)
class Guests:
    """Terms that have no vector. Their rows follow those of the vocabulary."""

    terms: Sequence[str] = ()
    encoded: np.ndarray | None = None


def candidates(evidence: Evidence, senses: np.ndarray | None, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pairs (query, candidate), sorted: neighbours in each space, their neighbours in turn, and the links."""
    nearest = evidence.blend_ids[rows]
    lists = [nearest, evidence.neighbours.ids[rows, :24], evidence.blend_ids[nearest[:, :4], :6].reshape(len(rows), -1)]
    if senses is not None:
        lists.append(search_exactly(senses, rows, min(32, len(senses) - 1))[0])
    links = evidence.links[np.isin(evidence.links[:, 0], rows)].astype(np.int64)
    size = len(evidence.vectors)
    keys = np.unique(np.r_[(rows[:, None].astype(np.int64) * size + np.hstack(lists)).ravel(), links @ [size, 1]])
    queries, others = np.divmod(keys, size)
    return queries[queries != others], others[queries != others]


def likely_pairs(evidence: Evidence) -> np.ndarray:
    """The pairs of the whole vocabulary that are worth a score, (pairs, 2): close mutual neighbours, and the links."""
    size = len(evidence.vectors)
    nearest = evidence.blend_ids[:, : min(max(_MOST_LIKELY // size, 4), 32)]
    rows, others = np.arange(size).repeat(nearest.shape[1]), nearest.ravel()
    mutual = compare_lists(evidence.blend_ids, rows, others, _SCALE)[1] < evidence.blend_ids.shape[1]
    pairs = np.sort(np.concatenate([np.c_[rows, others][mutual], evidence.links]))
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    return np.c_[np.divmod(np.unique(pairs @ [size, 1]), size)].astype(np.int32)


def pair_features(
    evidence: Evidence,
    head: RelationHead | None,
    senses: np.ndarray | None,
    left: np.ndarray,
    right: np.ndarray,
    guests: Guests | None = None,
) -> dict[str, np.ndarray]:
    """Features of pairs of rows. Each pair is put in order, `a` the more frequent term, so they are symmetric."""
    size, guests = len(evidence.vectors), guests or Guests()
    a, b = np.minimum(left, right), np.maximum(left, right)
    rows, local = np.unique([a, b], return_inverse=True)
    terms = [evidence.vectors.terms[row] if row < size else guests.terms[row - size] for row in rows.tolist()]
    features = spelling_features(terms, evidence.vectors.language, *local)

    both = b < size
    for name, values in _corpus_features(evidence, senses, a[both], b[both]).items():
        features[name] = np.full(len(a), np.nan, np.float32)
        features[name][both] = values

    own, outside = rows[rows < size], rows[rows >= size] - size
    if evidence.encoded is not None and guests.encoded is not None:
        encoded = np.concatenate([evidence.encoded[own], guests.encoded[outside]])
        features["encoded"] = pair_cosines(encoded, *local)
        senses = None if head is None else head.senses(encoded)
    elif senses is not None:
        senses = np.concatenate([senses[own], np.full((len(outside), senses.shape[1]), np.nan, np.float32)])
    if head is not None and senses is not None:
        features["sense"] = pair_cosines(senses, *local)
        features |= dict(zip(RELATIONS, head.relations(senses, *local).T, strict=True))
        features["synonym_over_antonym"] = features["synonym"] - features["antonym"]
    return features


def _corpus_features(
    evidence: Evidence, senses: np.ndarray | None, a: np.ndarray, b: np.ndarray
) -> dict[str, np.ndarray]:
    rows, (local_a, local_b) = np.unique([a, b], return_inverse=True)
    features = {"row_a": np.log1p(a), "row_b": np.log1p(b), "rarity": np.log1p(b) - np.log1p(a)}
    features["vocabulary"] = np.full(len(a), np.log(len(evidence.vectors)))

    spaces = {"topic": evidence.topic, "place": evidence.place, "encoded": evidence.encoded, "sense": senses}
    circle = evidence.blend_ids[rows, :_CIRCLE]
    for name, unit in spaces.items():
        if unit is not None:
            cosines = features[name] = pair_cosines(unit, a, b)
            usual = pair_cosines(unit, rows.repeat(circle.shape[1]), circle.ravel()).reshape(circle.shape).mean(axis=1)
            features[f"{name}_a"], features[f"{name}_b"] = cosines - usual[local_a], cosines - usual[local_b]
            features[f"{name}_local"] = features[f"{name}_a"] + features[f"{name}_b"]
    present = [name for name in spaces if name in features]
    features["blend"] = np.mean([features[name] for name in present], axis=0)
    features["blend_local"] = np.mean([features[f"{name}_local"] for name in present], axis=0)

    ranks = {}
    for name, ids in ("cosine", evidence.neighbours.ids), ("blend", evidence.blend_ids):
        there, back, features[f"{name}_shared"] = compare_lists(ids, a, b, _SCALE)
        ranks[name] = features[f"{name}_rank_a"], features[f"{name}_rank_b"] = there, back
        features[f"{name}_ranks"] = np.log1p(there) + np.log1p(back)

    if evidence.counts is not None and evidence.joins is not None:
        counts_a, counts_b = evidence.counts[a].astype(float), evidence.counts[b].astype(float)
        features["count_a"], features["count_b"] = np.log(counts_a), np.log(counts_b)
        (there, back), top = ranks["blend"], evidence.joins.shape[1]
        joins = evidence.joins[np.where(there < top, a, b), np.where(there < top, there, np.minimum(back, top - 1))]
        joins = np.where((np.minimum(there, back) < top)[:, None], joins, np.nan)
        for name, count in zip(JOINS, joins.T, strict=True):
            features[name] = (count + 0.1) / counts_b
            features[f"{name}_share"] = (count + 0.1) / (joins[:, 0] + 1)
        features["near_surprise"] = np.log((joins[:, 0] + 0.1) * evidence.counts.sum() / counts_a / counts_b)
    return features


def feature_matrix(features: dict[str, np.ndarray], names: Sequence[str]) -> np.ndarray:
    """The named features as the columns of one array."""
    matrix = np.full((len(next(iter(features.values()))), len(names)), np.nan, np.float32, order="F")
    for column, name in enumerate(names):
        if name in features:
            matrix[:, column] = features[name]
    return matrix
