"""Train a ranker on several views of corpora, so that it carries over to other sizes and to missing evidence."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from recipes.ranker.labels import Labels, is_held_out
from synet.core.progress import note
from synet.models import Trees
from synet.models.columns import Columns, join
from synet.text.words import lemma
from synet.vectors.ranker.evidence import Evidence
from synet.vectors.ranker.features import Guests, candidates, pair_features
from synet.vectors.ranker.head import RELATIONS, RelationHead
from synet.vectors.space import plain

if TYPE_CHECKING:
    from synet.encoder import Encoder

FOLDS = 3
_SYNONYM, _ANTONYM = RELATIONS.index("synonym"), RELATIONS.index("antonym")
_ANTONYM_WEIGHT = 10
"""An antonym on top misleads far more than a merely related term."""
_NEAR_RANKS, _FAR_SHARE = 8, 0.15
"""Unrelated pairs beyond these first neighbours are thinned out to this share, and weigh more in return."""
_GUEST_SHARE = 0.1
_SETTINGS = {
    "num_leaves": 48,
    "min_data_in_leaf": 80,
    "feature_fraction": 0.3,
    "extra_trees": False,
    "lambda_l2": 30,
    "max_bin": 127,
}


@dataclass(frozen=True)
class View:
    """A vocabulary to learn from, and how many queries to draw: terms with a known synonym, and terms without."""

    evidence: Evidence
    listed: int
    unlisted: int
    with_head: bool = True


@dataclass(frozen=True)
class Examples:
    """Pairs for the trees."""

    features: Columns
    relations: np.ndarray
    weights: np.ndarray


def fold_of(term: str) -> int:
    """The fold of a plain term, which its inflections share."""
    return zlib.adler32(lemma(term).encode(errors="replace")) % FOLDS


def train_heads(evidence: Evidence, labels: Labels, encoder: "Encoder") -> list[dict[str, np.ndarray]]:
    """A head without each fold of the terms, and last a head on them all.

    The trees learn how far to trust a head from queries that it has never seen, as most of a user's will be.
    """
    from recipes.ranker.head import train_head

    assert evidence.encoded is not None
    terms = [plain(term) for term in evidence.vectors.terms]
    rows = {term: row for row, term in reversed(list(enumerate(terms)))}
    close = (pair for pair, relation in labels.relations.items() if relation in ("synonym", "antonym", "akin"))
    absent = sorted({term for pair in close for term in pair if term not in rows and " " not in term})
    rows |= {term: len(terms) + at for at, term in enumerate(absent)}
    related = labels.relations.items()
    pairs = [(rows[a], rows[b], RELATIONS.index(name)) for (a, b), name in related if a in rows and b in rows]

    listed = np.unique([row for pair in pairs for row in pair[:2] if row < len(terms)])
    others = np.c_[evidence.blend_ids[listed, :12], np.random.default_rng(0).permutation(listed)]
    for row, near in zip(listed.tolist(), others.tolist(), strict=True):
        pairs += [(row, other, 0) for other in near if labels.relation(terms[row], terms[other]) == "other"]

    table, encoded = np.array(pairs), np.concatenate([evidence.encoded, encoder.embed(absent)])
    folds = np.array([fold_of(term) for term in terms + absent])[table[:, :2]]
    parts = (table[(folds != fold).all(axis=1)] for fold in range(FOLDS + 1))
    return [train_head(encoded, part[:, :2], part[:, 2].copy()) for part in parts]


def draw_examples(view: View, labels: Labels, heads: Sequence[RelationHead]) -> list[Examples]:
    """The labelled candidates of the view's queries. Some come twice, the second time as terms without vectors."""
    evidence, random = view.evidence, np.random.default_rng(len(view.evidence.vectors))
    terms = [plain(term) for term in evidence.vectors.terms]
    queries = _draw_queries(view, labels, terms, random)
    examples = []
    for fold in range(FOLDS):
        head = heads[fold] if heads and view.with_head else None
        senses = None if head is None or evidence.encoded is None else head.senses(evidence.encoded)
        a, b = candidates(evidence, senses, np.array([row for row in queries if fold_of(terms[row]) == fold]))
        names = (labels.relation(terms[i], terms[j]) for i, j in zip(a.tolist(), b.tolist(), strict=True))
        relations = np.array([-1 if name is None else RELATIONS.index(name) for name in names])
        far = ~(evidence.blend_ids[a, :_NEAR_RANKS] == b[:, None]).any(axis=1) & ~np.isin(
            relations, [_SYNONYM, _ANTONYM]
        )
        weights = np.where(far, 1 / _FAR_SHARE, np.where(relations == _ANTONYM, _ANTONYM_WEIGHT, 1))
        kept = (relations >= 0) & (~far | (random.random(len(a)) < _FAR_SHARE))
        again = kept & (random.random(len(a)) < _GUEST_SHARE)
        guests = Guests(evidence.vectors.terms, evidence.encoded)
        for rows, shift, strangers in (kept, 0, None), (again, len(terms), guests):
            features = pair_features(evidence, head, senses, a[rows] + shift, b[rows] + shift, strangers)
            examples.append(Examples(features, relations[rows], weights[rows]))
    return examples


def _draw_queries(view: View, labels: Labels, terms: list[str], random: np.random.Generator) -> list[int]:
    vocabulary = set(terms)
    synonyms = (pair for pair, name in labels.relations.items() if name == "synonym" and vocabulary.issuperset(pair))
    listed = {term for pair in synonyms for term in pair}
    rows = [row for row in random.permutation(len(terms)).tolist() if not is_held_out(terms[row])]
    with_synonym = [row for row in rows if terms[row] in listed][: view.listed]
    return with_synonym + [row for row in rows if terms[row] not in listed][: view.unlisted]


def train_trees(examples: Sequence[Examples], rounds: int) -> Trees:
    """Trees that tell synonyms from all other candidates."""
    synonym = np.concatenate([part.relations for part in examples]) == _SYNONYM
    weights = np.concatenate([part.weights for part in examples])
    note(f"Training on {len(synonym):,} pairs, of which {synonym.sum():,} are synonyms.")
    return Trees.fit(join([part.features for part in examples]), synonym, weights, rounds=rounds, **_SETTINGS)
