"""The pair scorer: from every reading of every cue to pairs with probabilities."""

from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from scipy.special import expit

from synet.corpus import Corpus
from synet.encoder import Encoder, default_encoder
from synet.models.trees import Trees
from synet.records import THRESHOLD, Pair, Support
from synet.sources.definitions.checks import doubt, is_no_pair
from synet.sources.definitions.features import MENTION, describe
from synet.sources.definitions.naming import name_terms
from synet.sources.definitions.scanning import find_patterns
from synet.text.kinds import differ_in_number, kind_of

MODEL = Path(__file__).parent / "model" / "trees.txt.xz"
FLOOR = 0.2
"""A pair that is less likely than this is not worth a curator's time, and is not kept."""

_SUPPORT = 16
_DOUBTFUL = 0.6
"""The most that a pair gets when a check has a doubt about it."""


def find_definitions(corpus: Corpus, encoder: Encoder | None) -> list[Pair]:
    """The pairs that a corpus states, likeliest first. `encoder` reads English, and is used for English text alone."""
    return score_finds(name_terms(find_patterns(corpus), corpus), corpus, encoder)


def find_pairs(corpus: Corpus, *, encoder: Encoder | None = None) -> list[Pair]:
    """The pairs that a corpus's patterns give, likeliest first."""
    encoder = encoder or (default_encoder("en") if corpus.language == "en" else None)
    return score_finds(name_terms(find_patterns(corpus), corpus), corpus, encoder)


def score_finds(finds: pl.DataFrame, corpus: Corpus, encoder: Encoder | None) -> list[Pair]:
    """Keep each cue's best reading, and give each pair the probability of its best sentence."""
    if finds.is_empty():
        return []
    features = describe(finds, corpus, encoder)
    checks = features.with_columns(finds["family"]).select(doubt=doubt(corpus.language), kept=~is_no_pair())
    best = (
        finds.with_columns(
            probability=np.minimum(
                predict(features, _shipped_trees()), np.where(checks["doubt"].is_null(), 1, _DOUBTFUL)
            ),
            doubt=checks["doubt"],
            frequency=features.select(pl.min_horizontal("left_mentions", "right_mentions")).to_series(),
            document=corpus.places(finds["sentence"].to_numpy()),
        )
        .filter(checks["kept"])
        .sort("probability", descending=True, maintain_order=True)
        .unique(MENTION, keep="first", maintain_order=True)
        .filter(pl.col("probability") >= FLOOR)
    )
    groups: dict[frozenset[str], list[dict]] = {}
    for find in best.iter_rows(named=True):
        groups.setdefault(frozenset((find["left"], find["right"])), []).append(find)
    return [_pair(group) for group in groups.values() if not differ_in_number(group[0]["left"], group[0]["right"])]


def predict(features: pl.DataFrame, trees: Trees) -> np.ndarray:
    """Each find's probability."""
    return np.asarray(expit(trees.log_odds(as_columns(features))))


def as_columns(features: pl.DataFrame) -> dict[str, np.ndarray]:
    return {column.name: column.cast(pl.Float32).to_numpy() for column in features}


@cache
def _shipped_trees() -> Trees:
    return Trees.load(MODEL)


def _pair(finds: list[dict]) -> Pair:
    first = finds[0]
    support: dict[str, Support] = {}
    for find in finds[:_SUPPORT]:
        spans = [(find[f"{side}_start"], find[f"{side}_end"]) for side in ("head", "alias")]
        left, right = spans if find["left"] == first["left"] else spans[::-1]
        support.setdefault(find["text"], Support(find["text"], left, right, find["document"]))
    cue = "in brackets" if first["cue"] == "brackets" else f"“{first['cue']}”"
    probability = round(first["probability"], 4)
    kind = kind_of(first["left"], first["right"])
    return Pair(
        first["left"],
        first["right"],
        probability,
        "pattern",
        # A variant is a stemmer's work.
        "accepted" if probability >= THRESHOLD and kind != "variant" else "suggested",
        kind,
        reason=f"{cue}, but {first['doubt']}" if first["doubt"] else cue,
        frequency=first["frequency"],
        support=tuple(support.values()),
    )
