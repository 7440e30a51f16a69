"""The company that a term keeps in the documents."""

from functools import lru_cache

import numpy as np

from synet.engines.analysis import Key
from synet.search.index import SearchIndex

_MOST_PLACES = 300


class Profiles:
    """A term's profile weighs the tokens near it by how often they are there, and how rare they are elsewhere."""

    def __init__(self, index: SearchIndex) -> None:
        self._index = index
        self._rarity = np.log(len(index.stream) / (1 + np.bincount(index.stream, minlength=len(index.tokens)))) - 3
        self._rarity = self._rarity.clip(0, 7)
        self._rarity[0] = 0
        self._profile = lru_cache(1 << 13)(self._make)

    def _make(self, key: Key, reach: int) -> tuple[np.ndarray, np.ndarray]:
        index = self._index
        places = index.places(key)
        places = places[:: len(places) // _MOST_PLACES + 1, None]
        around = places + np.concatenate([np.arange(-reach, 0), len(key) + np.arange(reach)])
        documents = index.documents_at(places)
        around = around[(around >= index.starts[documents]) & (around < index.starts[documents + 1])]
        tokens, counts = np.unique(index.stream[around], return_counts=True)
        weights = np.sqrt(counts) * self._rarity[tokens]
        return tokens, weights / max(float(np.linalg.norm(weights)), 1e-9)

    def likeness(self, first: Key, second: Key, reach: int) -> float:
        """The cosine of two profiles, or NaN if a term is not in the documents."""
        (tokens, weights), (other_tokens, other_weights) = self._profile(first, reach), self._profile(second, reach)
        if not (len(tokens) and len(other_tokens)):
            return float("nan")
        _, here, there = np.intersect1d(tokens, other_tokens, assume_unique=True, return_indices=True)
        return float(weights[here] @ other_weights[there])
