"""The words that the documents and the queries have, as they are written."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np

from synet.search.index import SearchIndex

_TOKENS_A_MENTION = 10_000_000
"""Two words must meet once more for each so many tokens to be listed."""


class Stock:
    def __init__(self, index: SearchIndex, queries: Iterable[tuple[str, ...]]) -> None:
        self._index = index
        counts = np.bincount(index.text, minlength=len(index.words)).tolist()
        self.words: dict[str, int] = dict(zip(index.words[1:], counts[1:], strict=True))
        """How often the documents have each word."""
        self.typed: Counter[str] = Counter()
        """How many different queries have each word."""
        self.typed_pairs: Counter[str] = Counter()
        """The same for two words side by side, with a space between them."""
        for words in queries:
            self.typed.update(set(words))
            self.typed_pairs.update(set(map(" ".join, pairwise(words))))

    @cached_property
    def pairs(self) -> dict[str, int]:
        """How often the documents have two words side by side."""
        return dict(self._pairs())

    def _pairs(self) -> Iterator[tuple[str, int]]:
        text, words = self._index.text, self._index.words
        packed, counts = np.unique(text[:-1].astype(np.int64) * len(words) + text[1:], return_counts=True)
        first, second = np.divmod(packed, len(words))
        kept = (first > 0) & (second > 0) & (counts > len(text) // _TOKENS_A_MENTION)
        for a, b, count in zip(first[kept].tolist(), second[kept].tolist(), counts[kept].tolist(), strict=True):
            yield f"{words[a]} {words[b]}", count

    @cached_property
    def _trigrams(self) -> Counter[str]:
        words = (f" {word} " for word in {*self.words, *(word for word, n in self.typed.items() if n > 2)})
        return Counter(word[at : at + 3] for word in words for at in range(len(word) - 2))

    def strangeness(self, word: str) -> float:
        """How rare its rarest three letters are among the words. A slip often makes what nobody could say."""
        spaced = f" {word} "
        rarest = min(self._trigrams[spaced[at : at + 3]] for at in range(len(word)))
        return -math.log(rarest / max(len(self.words), 1) + 1e-4)

    def count(self, term: str) -> int:
        """How often the documents have a word, or two side by side."""
        return (self.pairs if " " in term else self.words).get(term, 0)

    def queries(self, term: str) -> int:
        """How many different queries have a word, or two side by side."""
        return (self.typed_pairs if " " in term else self.typed)[term]
