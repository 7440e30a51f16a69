"""What the English encoder makes of a find's terms. These are the costly features."""

from functools import partial

import numpy as np
import polars as pl

from synet.core.shelf import Shelf, map_table
from synet.encoder import Encoder
from synet.text.languages import ENGLISH
from synet.text.words import HAN
from synet.vectors.ranker import RELATIONS, relation_head

MEANINGS = ("cosine", *RELATIONS)
_BLOCK = 20_000


def add_meanings(
    features: pl.DataFrame,
    finds: pl.DataFrame,
    encoder: Encoder | None,
    wanted: np.ndarray | bool = True,
    shelf: Shelf | None = None,
) -> pl.DataFrame:
    """The features, with the terms' cosine and the ranker's probability of each relation for the `wanted` finds."""
    columns = np.full((len(MEANINGS), len(finds)), np.nan, np.float32)
    if encoder is not None:
        readable = (pl.col("language") == ENGLISH.code) & ~(pl.col("left") + pl.col("right")).str.contains(f"[{HAN}]")
        rows = np.flatnonzero(finds.select(readable).to_series().to_numpy() & wanted)
        pairs = finds.select("left", "right", encoder=pl.lit(str(encoder.probe)))[rows]
        columns[:, rows] = map_table(partial(_meanings, encoder), pairs, shelf, "meanings").to_numpy().T
    return features.with_columns(**dict(zip(MEANINGS, columns, strict=True)))


def _meanings(encoder: Encoder, pairs: pl.DataFrame) -> pl.DataFrame:
    columns = np.full((len(pairs), len(MEANINGS)), np.nan, np.float32)
    for start in range(0, len(pairs), _BLOCK):
        block = slice(start, start + _BLOCK)
        vectors = encoder.embed([*pairs["left"][block], *pairs["right"][block]])
        left, right = np.arange(len(vectors)).reshape(2, -1)
        columns[block, 0] = np.einsum("nd,nd->n", vectors[left], vectors[right])
        if head := relation_head(ENGLISH.code, encoder.probe):
            columns[block, 1:] = np.exp(head.relations(head.senses(vectors), left, right))
    return pl.DataFrame(columns, list(MEANINGS), orient="row")
