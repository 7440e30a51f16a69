"""The pair scorer: from every reading of every cue to pairs with probabilities."""

from typing import Any

import numpy as np
import polars as pl
from scipy.special import expit

from synet.core.shelf import Shelf, map_rows
from synet.corpus import Corpus
from synet.encoder import Encoder
from synet.models import Trees, shipped
from synet.records import THRESHOLD, Kind, Pair, Support
from synet.sources.choosing import FLOOR
from synet.sources.definitions.checks import FIND_COLUMNS, doubt, is_no_pair, is_ruled_out, needs_meanings
from synet.sources.definitions.features import describe
from synet.sources.definitions.finds import MENTION
from synet.sources.definitions.meanings import add_meanings
from synet.sources.definitions.naming import name_terms
from synet.sources.definitions.scanning import find_patterns
from synet.text.kinds import differ_in_number, kind_of

MODEL = "pairs"
_SUPPORT = 16
_DOUBTFUL = 0.6
"""The most that a pair gets when a check has a doubt about it."""
_SURE, _OUTRUN = 0.94, 0.4
"""The encoder is spared the finds that are sure, and the readings that are this far behind their cue's best."""
_UNLIKELY, _MOST_UNLIKELY = 0.4, 4000
"""The encoder lifts under one in a hundred of the finds below this to acceptance."""
_SHOWN = ("left", "right", "text", "cue", "family", "link", "kind", "probability", "doubt", "frequency")
_SHOWN += ("head_start", "head_end", "alias_start", "alias_end")  # type: ignore[assignment]
_WITHOUT_WORDS = {
    "apposed": "in apposition",
    "titled": "the title, named in full",
    "clipped": "the title, cut short",
}


def find_definitions(corpus: Corpus, encoder: Encoder | None, shelf: Shelf | None = None) -> list[Pair]:
    """The pairs that a corpus states, likeliest first. `encoder` reads English, and is used for English text alone."""
    finds = name_terms(find_patterns(corpus, shelf), corpus, shelf)
    if finds.is_empty():
        return []
    model = shipped(MODEL)
    encoder = encoder if encoder and model.manifest.fits(encoder.probe) else None
    finds = score_finds(finds, describe(finds, corpus, shelf), model.trees, encoder, shelf)
    return choose_pairs(finds, corpus, shelf)


def score_finds(
    finds: pl.DataFrame, features: pl.DataFrame, trees: Trees, encoder: Encoder | None, shelf: Shelf | None = None
) -> pl.DataFrame:
    """The finds that pass the checks, with their `probability`, any `doubt`, and the rarer term's `frequency`."""
    features = add_meanings(features, finds, None)
    probabilities = predict(features, trees)
    if encoder:
        needs, is_out = (
            _named(features, finds).select(a=needs_meanings(), b=is_ruled_out().fill_null(False)).to_numpy().T
        )
        probabilities[is_out] = 0
        is_sure = (probabilities >= _SURE) & ~needs
        best = finds.with_columns(best=probabilities).select(pl.col("best").max().over(MENTION)).to_series().to_numpy()
        has_a_chance = probabilities >= np.maximum(_floor(probabilities), best - _OUTRUN)
        # Terms that stand side by side have nothing but their meaning to show.
        wanted = (has_a_chance & ~is_sure) | (finds["family"] == "beside").to_numpy()
        features = add_meanings(features, finds, encoder, wanted, shelf)
        probabilities[wanted] = predict(features.filter(wanted), trees)
        probabilities[~(wanted | is_sure)] = 0
    checks = _named(features, finds).select(
        doubt=doubt(), kept=~is_no_pair(), frequency=pl.min_horizontal("left_mentions", "right_mentions").cast(pl.Int64)
    )
    probability = np.minimum(probabilities, np.where(checks["doubt"].is_null(), 1, _DOUBTFUL))
    return finds.hstack(checks).with_columns(probability=probability).filter(pl.col("kept").fill_null(True))


def _floor(probabilities: np.ndarray) -> float:
    """What a find needs to be kept. That is more where there are far more unlikely ones than a curator will see."""
    unlikely = np.sort(probabilities[(probabilities >= FLOOR) & (probabilities < _UNLIKELY)])
    return float(unlikely[-_MOST_UNLIKELY]) if len(unlikely) > _MOST_UNLIKELY else FLOOR


def _named(features: pl.DataFrame, finds: pl.DataFrame) -> pl.DataFrame:
    return features.with_columns(finds.select(FIND_COLUMNS))


def choose_pairs(scored: pl.DataFrame, corpus: Corpus, shelf: Shelf | None = None) -> list[Pair]:
    """Keep each cue's best reading, and give each pair the probability of its best sentence."""
    best = (
        scored.filter(pl.col("probability") >= FLOOR)
        .sort("probability", descending=True, maintain_order=True)
        .unique(MENTION, keep="first", maintain_order=True)
    )
    best = best.hstack(map_rows(_plain_kind, best.select("left", "right", "language"), {"kind": pl.String}, shelf))
    groups: dict[frozenset[str], list[dict[str, Any]]] = {}
    for find in best.select(*_SHOWN, document=corpus.places(best["sentence"])).iter_rows(named=True):
        groups.setdefault(frozenset((find["left"], find["right"])), []).append(find)
    return [_pair(group) for group in groups.values() if not differ_in_number(group[0]["left"], group[0]["right"])]


def predict(features: pl.DataFrame, trees: Trees) -> np.ndarray:
    """Each find's probability."""
    return np.asarray(expit(trees.log_odds(as_columns(features))))


def as_columns(features: pl.DataFrame) -> dict[str, np.ndarray]:
    return {column.name: column.to_numpy() for column in features}


def _pair(finds: list[dict[str, Any]]) -> Pair:
    first = finds[0]
    support: dict[str, Support] = {}
    for find in finds[:_SUPPORT]:
        spans = [(find[f"{side}_start"], find[f"{side}_end"]) for side in ("head", "alias")]
        left, right = spans if find["left"] == first["left"] else spans[::-1]
        support.setdefault(find["text"], Support(find["text"], left, right, find["document"]))
    place = "in brackets" if "bracket" in first["link"] else "side by side"
    cue = f"“{first['cue']}”" if first["cue"] else _WITHOUT_WORDS.get(first["family"], place)
    probability = round(first["probability"], 4)
    kind = _kind(finds)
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


def _plain_kind(left: str, right: str, language: str) -> tuple[Kind]:
    return (kind_of(left, right, language),)


def _kind(finds: list[dict[str, Any]]) -> Kind:
    """What the terms show, unless the text says more."""
    kind: Kind = finds[0]["kind"]
    families = {find["family"] for find in finds}
    if kind != "variant" and families & {"initials", "expanded"}:
        return "abbreviation"
    return "translation" if kind in ("synonym", "spelling") and "translated" in families else kind
