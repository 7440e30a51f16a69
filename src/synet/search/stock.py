"""The words that the documents and the queries have, as they are written."""

import math
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

import numpy as np
import polars as pl

from synet.search.index import SearchIndex

_TOKENS_A_MENTION = 2_500_000
"""Two words must meet once more for each so many tokens to be listed."""


class WordPairs:
    """How often two words stand side by side. Most pairs are rare, so only those that are asked for are spelt out."""

    def __init__(self, index: SearchIndex) -> None:
        text, self._words = index.text, pl.Series(index.words, dtype=pl.String)
        self._numbers = {word: number for number, word in enumerate(index.words)}
        self._table = (
            pl.DataFrame({"first": text[:-1], "second": text[1:]})
            .filter(pl.min_horizontal("first", "second") > 0)
            .select(packed=pl.col("first").cast(pl.Int64) * len(index.words) + pl.col("second"))
            .group_by("packed", maintain_order=True)
            .len("count")
            .filter(pl.col("count") > len(text) // _TOKENS_A_MENTION)
        )
        ordered = self._table.sort("packed")
        self._packed, self._counts = ordered["packed"].to_numpy(), ordered["count"].to_numpy()

    def count(self, phrase: str) -> int:
        first, _, second = phrase.partition(" ")
        packed = self._numbers.get(first, 0) * len(self._numbers) + self._numbers.get(second, 0)
        at = self._packed.searchsorted(packed)
        return int(self._counts[at]) if at < len(self._packed) and self._packed[at] == packed else 0

    def usual(self, least: int) -> dict[str, int]:
        """The pairs that come so often, with a space between their words."""
        return self._listed(self._table.filter(pl.col("count") >= least), pl.lit(True))

    def running_into(self, words: Iterable[str]) -> dict[str, int]:
        """The pairs whose first word and next letter are how one of these words starts."""
        openings = pl.Series([*{word[:end] for word in words for end in range(2, len(word) + 1)}], dtype=pl.String)
        return self._listed(self._table, (pl.col("first") + pl.col("second").str.head(1)).is_in(openings.implode()))

    def _listed(self, table: pl.DataFrame, wanted: pl.Expr) -> dict[str, int]:
        first, second = map(self._words.gather, np.divmod(table["packed"].to_numpy(), len(self._words)))
        table = table.with_columns(first=first, second=second).filter(wanted)
        return dict(table.select(pl.format("{} {}", "first", "second"), "count").iter_rows())


class Stock:
    """Each table is in the order in which its terms first come, which for a log is that of the most searched."""

    def __init__(self, documents: SearchIndex, queries: SearchIndex) -> None:
        self._documents, self._queries = documents, queries
        self.words, self.typed = _words(documents), _words(queries)
        """How often the documents, and the log's different queries, have each word."""

    @cached_property
    def pairs(self) -> WordPairs:
        """Those of the documents."""
        return WordPairs(self._documents)

    @cached_property
    def typed_pairs(self) -> dict[str, int]:
        """How often the queries have two words side by side."""
        return WordPairs(self._queries).usual(1)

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
        return self.pairs.count(term) if " " in term else self.words.get(term, 0)

    def queries(self, term: str) -> int:
        """How often the queries have a word, or two side by side."""
        return (self.typed_pairs if " " in term else self.typed).get(term, 0)


def _words(index: SearchIndex) -> dict[str, int]:
    return dict(zip(index.words[1:], np.bincount(index.text, minlength=len(index.words))[1:].tolist(), strict=True))
