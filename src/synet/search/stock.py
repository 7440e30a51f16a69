"""The words that the documents and the queries have, as they are written."""

import math
from collections import Counter
from functools import cached_property

import numpy as np

from synet.search.index import SearchIndex

_TOKENS_A_MENTION = 2_500_000
"""Two words must meet once more for each so many tokens to be listed."""


class Stock:
    """Each table is in the order in which its terms first come, which for a log is that of the most searched."""

    def __init__(self, documents: SearchIndex, queries: SearchIndex) -> None:
        self._documents, self._queries = documents, queries
        self.words, self.typed = _words(documents), _words(queries)
        """How often the documents, and the log's different queries, have each word."""

    @cached_property
    def pairs(self) -> dict[str, int]:
        """How often the documents have two words side by side, with a space between them."""
        return _pairs(self._documents)

    @cached_property
    def typed_pairs(self) -> dict[str, int]:
        """The same for the queries."""
        return _pairs(self._queries)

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
        """How often the queries have a word, or two side by side."""
        return (self.typed_pairs if " " in term else self.typed).get(term, 0)


def _words(index: SearchIndex) -> dict[str, int]:
    return dict(zip(index.words[1:], np.bincount(index.text, minlength=len(index.words))[1:].tolist(), strict=True))


def _pairs(index: SearchIndex) -> dict[str, int]:
    text, words = index.text, index.words
    packed, places, counts = np.unique(
        text[:-1].astype(np.int64) * len(words) + text[1:], return_index=True, return_counts=True
    )
    first, second = np.divmod(packed, len(words))
    kept = np.flatnonzero((first > 0) & (second > 0) & (counts > len(text) // _TOKENS_A_MENTION))
    kept = kept[np.argsort(places[kept])]
    rows = zip(first[kept].tolist(), second[kept].tolist(), counts[kept].tolist(), strict=True)
    return {f"{words[a]} {words[b]}": count for a, b, count in rows}
