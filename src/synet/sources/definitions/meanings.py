"""What the English encoder makes of a find's terms. These are the costly features."""

import numpy as np
import polars as pl

from synet.encoder import Encoder
from synet.text.languages import ENGLISH
from synet.text.words import HAN
from synet.vectors.ranker import RELATIONS, relation_head

MEANINGS = ("cosine", *RELATIONS)
_BLOCK = 20_000


def add_meanings(
    features: pl.DataFrame, finds: pl.DataFrame, encoder: Encoder | None, wanted: np.ndarray | bool = True
) -> pl.DataFrame:
    """The features, with the terms' cosine and the ranker's probability of each relation for the `wanted` finds."""
    columns = np.full((len(MEANINGS), len(finds)), np.nan, np.float32)
    readable = (pl.col("language") == ENGLISH.code) & ~(pl.col("left") + pl.col("right")).str.contains(f"[{HAN}]")
    rows = np.flatnonzero(finds.select(readable).to_series().to_numpy() & wanted)
    if encoder is not None and len(rows):
        head = relation_head(ENGLISH.code, encoder.probe)
        for start in range(0, len(rows), _BLOCK):
            block = rows[start : start + _BLOCK]
            vectors = encoder.embed([*finds["left"].gather(block), *finds["right"].gather(block)])
            left, right = np.arange(len(vectors)).reshape(2, -1)
            columns[0, block] = np.einsum("nd,nd->n", vectors[left], vectors[right])
            if head:
                columns[1:, block] = np.exp(head.relations(head.senses(vectors), left, right)).T
    return features.with_columns(**dict(zip(MEANINGS, columns, strict=True)))
