"""The company that a term keeps in the documents."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from synet.engines.analysis import Key
from synet.search.index import SearchIndex

_MOST_PLACES, _MOST_SETTINGS = 300, 600
_MIXERS = np.random.default_rng(0).integers(1 << 62, size=5)


class _Weights(NamedTuple):
    tokens: np.ndarray
    weights: np.ndarray


class Profiles:
    """A term's profile weighs the tokens near it by how often they are there, and how rare they are elsewhere."""

    def __init__(self, index: SearchIndex) -> None:
        self._index = index
        self._rarity = np.log(len(index.stream) / (1 + np.bincount(index.stream, minlength=len(index.tokens)))) - 3
        self._rarity = self._rarity.clip(0, 7)
        self._rarity[0] = 0
        self._zeros = np.zeros(len(index.tokens))
        self._profile = lru_cache(1 << 12)(self._make)
        self._settings = lru_cache(1 << 12)(self._make_settings)

    def _make(self, key: Key, reach: int) -> _Weights:
        index = self._index
        places = index.places(key)
        places = places[:: len(places) // _MOST_PLACES + 1, None]
        around = places + np.array([*range(-reach, 0), *range(len(key), len(key) + reach)])
        documents = index.documents_at(places)
        around = around[(around >= index.starts[documents]) & (around < index.starts[documents + 1])]
        tokens, counts = _tally(index.stream[around])
        weights = np.sqrt(counts) * self._rarity[tokens]
        return _Weights(tokens, weights / max(float(weights @ weights) ** 0.5, 1e-9))

    def _make_settings(self, key: Key) -> tuple[_Weights, np.ndarray]:
        """The share of each word that opens the term's documents, and a number for each such word with the term's
        four neighbours."""
        index = self._index
        places = index.places(key)[:_MOST_SETTINGS]
        openers = index.stream[index.starts[index.documents_at(places)]]
        around = index.stream.take(places[:, None] + np.array([-2, -1, len(key), len(key) + 1]), mode="wrap")
        makers, counts = _tally(openers)
        return _Weights(makers, counts / max(len(places), 1)), _tally(around @ _MIXERS[1:] + openers * _MIXERS[0])[0]

    def _at(self, own: _Weights, tokens: np.ndarray) -> np.ndarray:
        """The weights of other tokens."""
        self._zeros[own.tokens] = own.weights
        found = self._zeros[tokens]
        self._zeros[own.tokens] = 0
        return found

    def contrast(self, first: Key, second: Key) -> dict[str, float]:
        """Whether the same makers use both terms, and in titles that are otherwise the same.

        A maker keeps to one word for a thing, and sells the same thing in black and in white. A title opens with the
        maker's name.
        """
        (makers, settings), (others, other_settings) = self._settings(first), self._settings(second)
        if not (len(settings) and len(other_settings)):
            return {}
        shared = np.minimum(self._at(makers, others.tokens), others.weights).sum()
        swapped = np.count_nonzero(settings.take(settings.searchsorted(other_settings), mode="clip") == other_settings)
        return {
            "same_makers": float(shared),
            "swapped": swapped / min(len(settings), len(other_settings)),
            "makers": min(len(makers.tokens), len(others.tokens)),
        }

    def likeness(self, first: Key, second: Key, reach: int = 6) -> float:
        """The cosine of two profiles of `reach` words a side, or NaN if a term is not in the documents."""
        own, other = self._profile(first, reach), self._profile(second, reach)
        if not (len(own.tokens) and len(other.tokens)):
            return float("nan")
        return float(self._at(own, other.tokens) @ other.weights)


def _tally(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`np.unique` with counts, which for a few hundred values spends most of its time on other things."""
    values = np.sort(values)
    edges = np.ones(len(values) + 1, np.bool_)
    edges[1:-1] = values[1:] != values[:-1]
    (starts,) = edges.nonzero()
    return values[starts[:-1]], starts[1:] - starts[:-1]
