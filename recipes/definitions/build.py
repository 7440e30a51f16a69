"""Rebuild the shipped pair scorer, and print how it and some simpler rules do on labels that it did not learn from.

python -m recipes.definitions.build
"""

import tempfile
import zlib
from collections.abc import Callable
from functools import partial

import numpy as np
import polars as pl

from recipes.corpora import encoder as open_encoder
from recipes.definitions import corpora
from recipes.definitions.excerpts import excerpts
from recipes.definitions.gold import gold_pairs, loose_key
from recipes.definitions.labels import RIGHT, Key, pair_key, training_labels
from recipes.definitions.written import written_corpora
from synet.corpus import Corpus, build_corpus
from synet.encoder import Encoder
from synet.models import SHIPPED, Manifest, Model, Trees
from synet.records import THRESHOLD
from synet.sources.definitions.features import CATEGORIES, describe
from synet.sources.definitions.finds import FAMILIES
from synet.sources.definitions.meanings import MEANINGS, add_meanings
from synet.sources.definitions.naming import name_terms
from synet.sources.definitions.scanning import find_patterns
from synet.sources.definitions.scoring import MODEL, as_columns, predict
from synet.text.languages import ENGLISH

SETTINGS = {
    "rounds": 600,
    "learning_rate": 0.05,
    "min_data_in_leaf": 15,
    "feature_fraction": 0.3,
    "lambda_l2": 5,
    "categorical_column": list(range(len(CATEGORIES))),
    "max_cat_to_onehot": len(FAMILIES) + 1,
    "min_data_per_group": 10,
}
DATA = [
    "model-labelled pairs in the English, German and Chinese Wikipedia (by their editors, CC BY-SA)",
    "model-labelled pairs in Debian's manuals, in English, French, Spanish and Chinese",
    "model-labelled pairs in the Revised Mandarin Chinese Dictionary (Taiwan's Ministry of Education, through g0v)",
    "model-labelled pairs in Chinese news (CRUD-RAG), medical abstracts (NFCorpus) and a catalogue (RetroTech)",
    "model-written sentences",
    "a quarter of Ab3P's gold standard (Sohn et al. 2008, public domain)",
]
EXTRA = ("key", "label", "fold", "source", "weight", "is_excerpt")
_FOLDS = 5

Labeller = Callable[[str, str, str], int | None]


def labelled(corpus: Corpus, label: Labeller, encoder: Encoder, encoded: float) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A corpus's labelled finds, two at most for a pair, and their features. The share `encoded` has meanings."""
    finds = name_terms(find_patterns(corpus), corpus)
    features, rows = describe(finds, corpus), finds.select("left", "right", "family").rows()
    keys = pl.Series(["\t".join(pair_key(left, right)) for left, right, _ in rows], dtype=pl.String)
    finds = finds.with_columns(key=keys, label=pl.Series([label(*row) for row in rows], dtype=pl.Int8))
    chosen = finds.select(pl.col("label").is_not_null() & (pl.int_range(pl.len()).over("key") < 2)).to_series()
    finds = finds.filter(chosen)
    features = add_meanings(
        features.filter(chosen), finds, encoder, np.random.default_rng(0).random(len(finds)) < encoded
    )
    # All readings of one alias share a fold.
    folds = pl.Series([zlib.crc32(alias.lower().encode()) % _FOLDS for alias in finds["right"]], dtype=pl.Int8)
    return finds, features.hstack(finds.select("key", "label", fold=folds, weight=1 / pl.len().over("key")))


def gather(encoder: Encoder) -> pl.DataFrame:
    labels, gold = training_labels(), gold_pairs(held_out=False)

    def by_model(left: str, right: str, family: str) -> int | None:
        found = labels.get(pair_key(left, right))
        return found and int(found.label == RIGHT)

    def by_gold(left: str, right: str, family: str) -> int | None:
        """The gold standard is complete for abbreviations, and says nothing of other pairs."""
        return 1 if loose_key(left, right) in gold else 0 if family in ("initials", "expanded") else None

    tables = []
    for name in corpora.SOURCES:
        corpus = corpora.corpus(name)
        finds, table = labelled(corpus, by_gold if name == "abstracts" else by_model, encoder, 1)
        tables.append(table.with_columns(source=pl.lit(name), is_excerpt=False))
        for documents in excerpts(corpus, finds) if name != "abstracts" else ():
            with tempfile.TemporaryDirectory() as folder:
                # Half go without the encoder, as all do in a first pass and with `--encoder none`.
                _, table = labelled(build_corpus(documents, folder, language=corpus.language), by_model, encoder, 0.5)
            tables.append(table.with_columns(pl.col("weight") / 2, source=pl.lit(name), is_excerpt=True))
    for code, sentences in written_corpora():
        right = {pair_key(*pair) for _, pair in sentences if pair}
        with tempfile.TemporaryDirectory() as folder:
            corpus = build_corpus([text for text, _ in sentences], folder, language=code)
            _, table = labelled(corpus, partial(_is_among, right), encoder, 0.7)
        tables.append(table.with_columns(source=pl.lit("written"), is_excerpt=True))
    return pl.concat(tables)


def _is_among(pairs: set[Key], left: str, right: str, family: str) -> int:
    return int(pair_key(left, right) in pairs)


def fit(table: pl.DataFrame) -> Trees:
    return Trees.fit(as_columns(table.drop(EXTRA)), table["label"].to_numpy(), table["weight"].to_numpy(), **SETTINGS)


def cross_validate(table: pl.DataFrame) -> pl.DataFrame:
    """The rows of whole corpora, each scored with and without meanings by trees that never met its alias."""
    parts = []
    for fold in range(_FOLDS):
        trees, part = (
            fit(table.filter(pl.col("fold") != fold)),
            table.filter(pl.col("fold") == fold, ~pl.col("is_excerpt")),
        )
        blind = part.with_columns(pl.lit(np.nan, pl.Float32).alias(name) for name in MEANINGS)
        parts.append(
            part.with_columns(scored=predict(part.drop(EXTRA), trees), blind=predict(blind.drop(EXTRA), trees))
        )
    return pl.concat(parts)


def _families(*names: str) -> pl.Expr:
    return pl.col("family").is_in([float(FAMILIES.index(name)) for name in names])


_BEST_FIT = _families("initials", "expanded") & (pl.col("initials_behind_best") == 0) & (pl.col("both_initials") >= 0.7)
_PLAIN_CUE = _families("also", "often", "spelled", "shortened", "equated", "hereinafter")
RULES = {
    "the pair scorer": pl.col("scored") >= THRESHOLD,
    "without the encoder": pl.col("blind") >= THRESHOLD,
    "rule: letters that fit, or a plain cue's longest reading": _BEST_FIT
    | (_PLAIN_CUE & (pl.col("longer_readings") == 0)),
    "rule: letters that fit, or a plain cue on the subject": _BEST_FIT | (_PLAIN_CUE & (pl.col("head_offset") <= 4)),
}


def measure(scored: pl.DataFrame, rule: pl.Expr, *by: str) -> pl.DataFrame:
    pairs = scored.group_by("key", *by).agg(accepted=rule.any(), right=pl.col("label").first() == 1)
    accepted, right = pl.col("accepted"), pl.col("right")
    figures = {"pairs": pl.len(), "precision": right.filter(accepted).mean(), "recall": accepted.filter(right).mean()}
    return pairs.group_by(by).agg(**figures).sort(by) if by else pairs.select(**figures)


def main() -> None:
    encoder = open_encoder(ENGLISH.code)
    table = gather(encoder)
    table.write_parquet(corpora.HOME / "features.parquet")
    scored = cross_validate(table)
    ablation = pl.concat(
        measure(scored, rule).select(pl.lit(name).alias("accepted by"), pl.all()) for name, rule in RULES.items()
    )
    with pl.Config(tbl_rows=-1, float_precision=3, fmt_str_lengths=80):
        print(measure(scored, RULES["the pair scorer"], "source"), ablation, sep="\n")
    figures = {name: round(ablation[name][0], 3) for name in ("precision", "recall")}
    Model(Manifest(data=DATA, figures=figures).with_encoder(encoder), fit(table)).save(SHIPPED / MODEL)


if __name__ == "__main__":
    main()
