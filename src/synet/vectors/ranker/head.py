"""A small network over a frozen encoder, which tells how two terms are related.

Cosines put antonyms, siblings and synonyms equally close. The network reshapes each term's vector, and reads the
product, difference and sum of the two results, which are the same whichever term comes first.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from synet.vectors.space import unit_rows

RELATIONS = ("other", "synonym", "antonym", "broader", "sibling", "akin")
_BATCH = 4096


def reshape(weights: Mapping[str, Any], encoded: Any) -> Any:
    """(terms, encoder's width) to (terms, 128). Like `relate`, it takes NumPy's arrays or PyTorch's tensors."""
    hidden = (encoded @ weights["term_in"] + weights["term_bias"]).clip(min=0)
    return encoded @ weights["term_skip"] + hidden @ weights["term_out"]


def relate(weights: Mapping[str, Any], first: Any, second: Any) -> Any:
    """Two arrays of reshaped unit vectors, (pairs, 128), to the logits of `RELATIONS`."""
    hidden = (first * second) @ weights["product"] + abs(first - second) @ weights["difference"]
    hidden = (hidden + (first + second) @ weights["sum"] + weights["pair_bias"]).clip(min=0)
    return hidden @ weights["pair_out"] + weights["relation_bias"]


class RelationHead:
    """The trained network, in NumPy."""

    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self.weights = {name: array.astype(np.float32) for name, array in weights.items()}

    def senses(self, encoded: np.ndarray) -> np.ndarray:
        """Unit vectors in which synonyms are closer than other related terms."""
        batches = (encoded[start : start + _BATCH] for start in range(0, len(encoded), _BATCH))
        return np.concatenate([unit_rows(reshape(self.weights, batch)) for batch in batches])

    def relations(self, senses: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """The log probability of each of `RELATIONS` for the pairs of rows: (pairs, relations)."""
        batches = (slice(start, start + _BATCH) for start in range(0, len(a), _BATCH))
        logits = np.concatenate([relate(self.weights, senses[a[batch]], senses[b[batch]]) for batch in batches])
        logits -= logits.max(axis=1, keepdims=True)
        return logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))
