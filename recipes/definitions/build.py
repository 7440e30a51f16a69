"""Rebuild the shipped pair scorer, and print its cross-validated precision and recall.

python -m recipes.definitions.build
"""

import tempfile
import zlib

import polars as pl

from recipes import RUNS
from recipes.definitions.corpora import TRAINING
from recipes.definitions.excerpts import excerpts
from recipes.definitions.labels import TRAINING as LABELS
from recipes.definitions.labels import pair_key, read_labels
from synet.corpus import Corpus, build_corpus
from synet.encoder import Encoder, default_encoder
from synet.models.trees import Trees
from synet.records import THRESHOLD
from synet.sources.definitions.features import CATEGORIES, describe
from synet.sources.definitions.naming import name_terms
from synet.sources.definitions.scanning import find_patterns
from synet.sources.definitions.scoring import MODEL, as_columns, predict

HOME = RUNS / "pairs"
SETTINGS = {
    "rounds": 500,
    "learning_rate": 0.05,
    "num_leaves": 24,
    "min_data_in_leaf": 15,
    "feature_fraction": 0.3,
    "lambda_l2": 5,
    "categorical_column": list(range(len(CATEGORIES))),
    "max_cat_to_onehot": 20,
    "min_data_per_group": 10,
}
EXTRA = ("key", "label", "fold", "source", "weight")


def labelled(corpus: Corpus, encoder: Encoder | None, labels: dict[str, str]) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A corpus's labelled finds, three at most for a pair, and their features."""
    finds = name_terms(find_patterns(corpus), corpus)
    keys = pl.Series([pair_key(*pair) for pair in finds.select("left", "right").iter_rows()], dtype=pl.String)
    finds = finds.with_columns(key=keys, label=keys.replace_strict(labels, default=None).cast(pl.Int8))
    chosen = finds.select(pl.col("label").is_not_null() & (pl.int_range(pl.len()).over("key") < 3)).to_series()
    features = describe(finds, corpus, encoder).cast(pl.Float32).filter(chosen)
    finds = finds.filter(chosen)
    # All readings of one alias share a fold.
    folds = pl.Series([zlib.crc32(alias.lower().encode()) % 5 for alias in finds["right"]], dtype=pl.Int8)
    return finds, features.hstack(finds.select("key", "label", fold=folds, weight=1 / pl.len().over("key")))


def gather() -> pl.DataFrame:
    labels, english = read_labels(LABELS), default_encoder("en", cache=HOME / "encoder")
    tables = []
    for name, sources in TRAINING.items():
        corpus = build_corpus(sources(), HOME / name)
        encoder = english if corpus.language == "en" else None
        finds, table = labelled(corpus, encoder, labels)
        tables.append(table.with_columns(source=pl.lit(name)))
        for part, documents in enumerate(excerpts(corpus, finds)):
            with tempfile.TemporaryDirectory() as folder:
                small = build_corpus(documents, folder, language=corpus.language)
                # Some parts go without the encoder, as `--encoder none` does.
                _, table = labelled(small, encoder if part % 4 < 3 else None, labels)
                tables.append(table.with_columns(pl.col("weight") / 2, source=pl.lit(f"{name}, excerpts")))
    return pl.concat(tables)


def fit(table: pl.DataFrame) -> Trees:
    return Trees.fit(as_columns(table.drop(EXTRA)), table["label"].to_numpy(), table["weight"].to_numpy(), **SETTINGS)


def cross_validate(table: pl.DataFrame) -> pl.DataFrame:
    scored = pl.concat(
        part.with_columns(probability=predict(part.drop(EXTRA), fit(table.filter(pl.col("fold") != fold))))
        for (fold,), part in table.group_by("fold")
    )
    pairs = scored.group_by("source", "key").agg(pl.col("probability").max(), pl.col("label").first())
    accepted, right = pl.col("probability") >= THRESHOLD, pl.col("label") == 1
    return (
        pairs.group_by("source")
        .agg(pairs=pl.len(), precision=right.filter(accepted).mean(), recall=accepted.filter(right).mean())
        .sort("source")
    )


if __name__ == "__main__":
    gathered = gather()
    gathered.write_parquet(HOME / "features.parquet")
    print(cross_validate(gathered))
    fit(gathered).save(MODEL)
