"""How well a term fits where people typed another: whether the documents have it with the queries' other words."""

import math
from collections.abc import Sequence

from synet.engines.analysis import Key
from synet.search.index import Matches
from synet.search.trials import Searches, Use

_MOST_USES = 12
_TELLING_SHARE = 0.25
"""A word that more of the documents have says nothing."""


class Slots:
    """The places in the log where one term was typed."""

    def __init__(self, searches: Searches, key: Key, uses: Sequence[Use] | None = None) -> None:
        self._index = index = searches.index
        self.uses = searches.uses(key, _MOST_USES) if uses is None else uses[:_MOST_USES]
        self._slots = []
        self._missing: list[Matches] = []
        for use in self.uses:
            own = searches.query_key(use.query)
            parts = searches.others(use)
            self._missing.append(searches.common(parts) & ~searches.matches(own) if parts else 0)
            sized = ((matches, matches.bit_count()) for matches in parts)
            others = [(matches, size) for matches, size in sized if 0 < size <= _TELLING_SHARE * len(index) + 2]
            whole = searches.common(matches for matches, _ in others) if others else 0
            self._slots.append((others, whole, own[max(use.start - 1, 0) : use.start], own[use.end : use.end + 1]))

    def gains(self, key: Key) -> float:
        """The share of the queries that have other words, and would find more with this key."""
        holders = self._index.holding(key)
        return sum(bool(holders & missing) for missing in self._missing) / max(len(self.uses), 1)

    def fit(self, key: Key) -> dict[str, float]:
        """Means over the queries that have other words to tell by. Without such a query there are no features."""
        index = self._index
        holders, count = index.holding(key), index.count(key)
        rows = []
        for others, whole, before, after in self._slots:
            if others:
                shared = [(holders & matches).bit_count() for matches, _ in others]
                chance = [count * size / len(index) for _, size in others]
                lifts = [math.log((n + 0.3) / (e + 0.3)) for n, e in zip(shared, chance, strict=True)]
                beside = max(index.mentions(phrase) for phrase in (before + key, key + after, ()) if phrase != key)
                met = sum(map(bool, shared)) / len(shared)
                rows.append(
                    (met, sum(lifts) / len(lifts), max(lifts), bool(holders & whole), beside > 0, math.log1p(beside))
                )
        names = ("met", "lift", "best_lift", "whole", "beside", "beside_count")
        return {name: sum(values) / len(rows) for name, values in zip(names, zip(*rows, strict=True), strict=False)}
