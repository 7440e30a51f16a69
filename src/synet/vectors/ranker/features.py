"""A ranker's candidates, and the features of a pair. A feature whose source is missing is NaN."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from synet.models.columns import Columns, prefixed, take
from synet.models.spelling import Spellings
from synet.text.languages import get_language
from synet.vectors.neighbours.exact import search_exactly
from synet.vectors.neighbours.intimacy import compare_lists, pair_cosines
from synet.vectors.ranker.evidence import Evidence
from synet.vectors.ranker.grammar import grammar_columns
from synet.vectors.ranker.head import RELATIONS, RelationHead
from synet.vectors.ranker.usage import JOINS

_CIRCLE = 8
"""A term's nearest few. How close they are to it is the yardstick for its cosine with any other term."""
_SCALE = 30.0
_MOST_LIKELY = 1_500_000
_SCORED_SHARE = 0.3
"""Of close neighbours, the share that the relation head lets through. Few of the rest would score well."""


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


def likely_pairs(evidence: Evidence, senses: np.ndarray | None) -> np.ndarray:
    """The pairs of the whole vocabulary that are worth a score, (pairs, 2): close mutual neighbours, and the links."""
    size, top = evidence.blend_ids.shape
    width = min(max(_MOST_LIKELY // size, 4), 32, top)
    rows, others = np.arange(size).repeat(width), evidence.blend_ids[:, :width].ravel()
    mutual = compare_lists(evidence.blend_ids, rows, others, _SCALE)[1] < top
    rows, others, cosines = rows[mutual], others[mutual], evidence.blend_scores[:, :width].ravel()[mutual]
    if senses is not None and len(rows):
        usual = evidence.blend_scores[:, :_CIRCLE].mean(axis=1)
        promise = pair_cosines(senses, rows, others) + cosines - (usual[rows] + usual[others]) / 2
        kept = promise >= np.quantile(promise, 1 - _SCORED_SHARE)
        rows, others = rows[kept], others[kept]
    pairs = np.sort(np.concatenate([np.c_[rows, others], evidence.links]))
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    return np.c_[np.divmod(np.unique(pairs @ [size, 1]), size)].astype(np.int32)


def pair_features(
    evidence: Evidence,
    head: RelationHead | None,
    senses: np.ndarray | None,
    left: np.ndarray,
    right: np.ndarray,
    guests: Guests | None = None,
) -> Columns:
    """Features of pairs of rows. Each pair is put in order, `a` the more frequent term, so they are symmetric."""
    size, guests = len(evidence.vectors), guests or Guests()
    a, b = np.minimum(left, right), np.maximum(left, right)
    rows, local = np.unique([a, b], return_inverse=True)
    terms = [evidence.vectors.terms[row] if row < size else guests.terms[row - size] for row in rows.tolist()]
    spellings = Spellings(terms)
    features = spellings.overlap(*local) | grammar_columns(terms, get_language(evidence.vectors.language), *local)
    features |= prefixed("a_", take(spellings.shapes, local[0])) | prefixed("b_", take(spellings.shapes, local[1]))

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
    relations = np.full((len(a), len(RELATIONS)), np.nan, np.float32)
    if head is not None and senses is not None:
        features["sense"], relations = pair_cosines(senses, *local), head.relations(senses, *local)
    features |= dict(zip(RELATIONS, relations.T, strict=True))
    return features | {"synonym_over_antonym": features["synonym"] - features["antonym"]}


def _corpus_features(evidence: Evidence, senses: np.ndarray | None, a: np.ndarray, b: np.ndarray) -> Columns:
    rows, (local_a, local_b) = np.unique([a, b], return_inverse=True)
    features = {"row_a": np.log1p(a), "row_b": np.log1p(b), "rarity": np.log1p(b) - np.log1p(a)}
    features["vocabulary"] = np.full(len(a), np.log(len(evidence.vectors)))

    spaces = {"topic": evidence.topic, "place": evidence.place, "encoded": evidence.encoded, "sense": senses}
    circle = evidence.blend_ids[rows, :_CIRCLE]
    for name, unit in spaces.items():
        cosines, usual = np.full(len(a), np.nan, np.float32), np.zeros(len(rows), np.float32)
        if unit is not None:
            cosines = pair_cosines(unit, a, b)
            usual = pair_cosines(unit, rows.repeat(circle.shape[1]), circle.ravel()).reshape(circle.shape).mean(axis=1)
        features |= {name: cosines, f"{name}_a": cosines - usual[local_a], f"{name}_b": cosines - usual[local_b]}
        features[f"{name}_local"] = features[f"{name}_a"] + features[f"{name}_b"]
    present = [name for name, unit in spaces.items() if unit is not None]
    features["blend"] = np.mean([features[name] for name in present], axis=0)
    features["blend_local"] = np.mean([features[f"{name}_local"] for name in present], axis=0)

    ranks = {}
    for name, ids in ("cosine", evidence.neighbours.ids), ("blend", evidence.blend_ids):
        there, back, features[f"{name}_shared"] = compare_lists(ids, a, b, _SCALE)
        ranks[name] = features[f"{name}_rank_a"], features[f"{name}_rank_b"] = there, back
        features[f"{name}_ranks"] = np.log1p(there) + np.log1p(back)

    return features | _usage_features(evidence, a, b, *ranks["blend"])


def _usage_features(evidence: Evidence, a: np.ndarray, b: np.ndarray, there: np.ndarray, back: np.ndarray) -> Columns:
    """`there` and `back` are the two terms' ranks in each other's `blend_ids`."""
    counts, joins = np.full(len(evidence.vectors), np.nan), np.full((len(a), len(JOINS)), np.nan)
    if evidence.counts is not None and evidence.joins is not None:
        counts, top = evidence.counts.astype(float), evidence.joins.shape[1]
        listed = evidence.joins[np.where(there < top, a, b), np.where(there < top, there, np.minimum(back, top - 1))]
        joins = np.where((np.minimum(there, back) < top)[:, None], listed, np.nan)
    features = {"count_a": np.log(counts[a]), "count_b": np.log(counts[b])}
    for name, count in zip(JOINS, joins.T, strict=True):
        features[name] = (count + 0.1) / counts[b]
        features[f"{name}_share"] = (count + 0.1) / (joins[:, 0] + 1)
    return features | {"near_surprise": np.log((joins[:, 0] + 0.1) * counts.sum() / counts[a] / counts[b])}
