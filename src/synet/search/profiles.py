"""The company that a term keeps in the documents."""

from collections import Counter
from functools import lru_cache

import numpy as np

from synet.engines.analysis import Key
from synet.search.index import SearchIndex

_MOST_PLACES, _MOST_SETTINGS = 300, 600


class Profiles:
    """A term's profile weighs the tokens near it by how often they are there, and how rare they are elsewhere."""

    def __init__(self, index: SearchIndex) -> None:
        self._index = index
        self._rarity = np.log(len(index.stream) / (1 + np.bincount(index.stream, minlength=len(index.tokens)))) - 3
        self._rarity = self._rarity.clip(0, 7)
        self._rarity[0] = 0
        self._profile = lru_cache(1 << 12)(self._make)
        self._settings = lru_cache(1 << 9)(self._make_settings)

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

    def _make_settings(self, key: Key) -> tuple[Counter[int], set[tuple[int, ...]]]:
        index = self._index
        places = index.places(key)[:_MOST_SETTINGS]
        openers = index.stream[index.starts[index.documents_at(places)]].tolist()
        around = index.stream.take(places[:, None] + np.array([-2, -1, len(key), len(key) + 1]), mode="wrap").tolist()
        return Counter(openers), {(opener, *words) for opener, words in zip(openers, around, strict=True)}

    def contrast(self, first: Key, second: Key) -> dict[str, float]:
        """Whether the same makers use both terms, and in titles that are otherwise the same.

        A maker keeps to one word for a thing, and sells the same thing in black and in white. A title opens with the
        maker's name.
        """
        (makers, settings), (other_makers, other_settings) = self._settings(first), self._settings(second)
        if not (makers and other_makers):
            return {}
        total, other_total = makers.total(), other_makers.total()
        shared = sum(min(n / total, other_makers[maker] / other_total) for maker, n in makers.items())
        swapped = len(settings & other_settings) / min(len(settings), len(other_settings))
        return {"same_makers": shared, "swapped": swapped, "makers": min(len(makers), len(other_makers))}

    def likeness(self, first: Key, second: Key, reach: int = 6) -> float:
        """The cosine of two profiles of `reach` words a side, or NaN if a term is not in the documents."""
        (tokens, weights), (other_tokens, other_weights) = self._profile(first, reach), self._profile(second, reach)
        if not (len(tokens) and len(other_tokens)):
            return float("nan")
        _, here, there = np.intersect1d(tokens, other_tokens, assume_unique=True, return_indices=True)
        return float(weights[here] @ other_weights[there])
