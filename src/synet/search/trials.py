"""Trying one more rule on the user's searches: what it rescues, what it brings in, and what it takes away."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from synet.engines.analysis import Key
from synet.records import Example, Pair
from synet.search.index import Matches, SearchIndex, numbers_in
from synet.search.profiles import Profiles
from synet.search.queries import QueryLog
from synet.search.stock import Stock

_MOST_USES = 100
"""A rule is tried on this many of the queries that hold its input, the most searched."""
_EXAMPLES = 3


class Use(NamedTuple):
    """The words from `start` to `end` of the query with this number."""

    query: int
    start: int
    end: int


@dataclass(slots=True)
class Trial:
    """What a rule does to the searches that hold its input, where every word must match."""

    queries: int = 0
    searches: int = 0
    empty: int = 0
    """The searches that find nothing without the rule."""
    rescued: int = 0
    emptied: int = 0
    widened: int = 0
    """The searches that find more with the rule, the rescued among them."""
    narrowed: int = 0
    """The searches that lose more documents than they gain: an engine takes an input of several words for a phrase."""
    examples: tuple[Example, ...] = ()


class Searches:
    """A log on an index, under some rules. Queries are numbered from the most searched."""

    def __init__(self, index: SearchIndex, log: QueryLog) -> None:
        self.index, self.log = index, log
        self.key = lru_cache(1 << 17)(index.analyzer.key)
        self.queries, self.counts = list(log.counts), list(log.counts.values())
        self._typed = SearchIndex.of((("", query) for query in self.queries), index.analyzer)
        self.rules: dict[Key, set[Key]] = {}
        self._longest: dict[str, int] = {}
        """The length of the longest input that starts with each token."""
        self._everything: Matches = (1 << len(index)) - 1
        self._tokens = list(self._typed.tokens)
        self.query_key = lru_cache(1 << 17)(self._query_key)
        """A query's tokens, by its number."""

    def words(self, number: int) -> tuple[str, ...]:
        """A query's words before stemming."""
        return tuple(map(self._typed.words.__getitem__, self._typed.text[self._span(number)].tolist()))

    def _query_key(self, number: int) -> Key:
        return tuple(map(self._tokens.__getitem__, self._typed.stream[self._span(number)].tolist()))

    def _span(self, number: int) -> slice:
        return slice(self._typed.starts[number], self._typed.starts[number + 1] - 1)

    @cached_property
    def stock(self) -> Stock:
        return Stock(self.index, self._typed)

    def letters(self, term: str) -> str:
        """What terms share that are the same once their words are joined and stemmed."""
        return "".join(self.index.analyzer.key(term.replace(" ", "")))

    def is_common(self, key: Key) -> bool:
        """Whether the key is that of a word which nearly every text has."""
        return key in self.index.analyzer.common_keys

    @cached_property
    def profiles(self) -> Profiles:
        return Profiles(self.index)

    def under(self, pairs: Iterable[Pair]) -> "Searches":
        """Take the accepted among these pairs for the rules."""
        self.rules = {}
        for pair in pairs:
            if pair.status == "accepted":
                self.add(pair)
        return self

    def add(self, pair: Pair) -> None:
        left, right = self.key(pair.left), self.key(pair.right)
        for typed, found in [(left, right), (right, left)][: 1 if pair.direction == "forward" else 2]:
            if typed and found and typed != found:
                self.rules.setdefault(typed, {typed}).add(found)
                self._longest[typed[0]] = max(self._longest.get(typed[0], 1), len(typed))

    def uses(self, key: Key, limit: int = _MOST_USES) -> list[Use]:
        """Where a key stands in the most searched queries that hold it."""
        places = self._typed.places(key)[:limit]
        numbers = self._typed.documents_at(places)
        starts = dict(zip(numbers[::-1].tolist(), (places - self._typed.starts[numbers])[::-1].tolist(), strict=True))
        return [Use(number, start, start + len(key)) for number, start in reversed(starts.items())]

    def cut(self, key: Key) -> Iterator[Key]:
        """The stretches of a query as the rules take them: from the left, the longest first."""
        start = 0
        while start < len(key):
            end = min(len(key), start + self._longest.get(key[start], 1))
            while end > start + 1 and key[start:end] not in self.rules:
                end -= 1
            yield key[start:end]
            start = end

    def finds(self, typed: Key) -> Matches:
        """The documents that one stretch finds."""
        return self.index.holding_any(self.rules[typed]) if typed in self.rules else self.index.holding(typed)

    def others(self, use: Use) -> list[Matches]:
        """What each stretch of the query around a use finds."""
        key = self.query_key(use.query)
        return [*map(self.finds, self.cut(key[: use.start])), *map(self.finds, self.cut(key[use.end :]))]

    def common(self, parts: Iterable[Matches]) -> Matches:
        """The documents that are in all of these."""
        found = None
        for matches in parts:
            if not (found := matches if found is None else found & matches):
                return 0
        return self._everything if found is None else found

    def matches(self, key: Key) -> Matches:
        """The documents that a query finds under the rules."""
        return self.common(map(self.finds, self.cut(key)))

    def trial(self, left: str, right: str) -> Trial:
        """What letting `left` find `right` as well would do."""
        typed, found = self.key(left), self.key(right)
        trial = Trial()
        if not (uses := self.uses(typed)):
            return trial
        finds = self.index.holding_any(self.rules.get(typed, {typed}) | {found})
        # A rule that is already in force is tried against its absence.
        in_force = found != typed and found in self.rules.get(typed, ())
        if in_force and not self._remove(typed, found):
            del self.rules[typed]
        helped: list[tuple[bool, int, Matches]] = []
        for use in uses:
            before = self.matches(self.query_key(use.query))
            after = before if self._is_hidden(use) else self.common([finds, *self.others(use)])
            count, gained = self.counts[use.query], after & ~before
            trial.queries += 1
            trial.searches += count
            trial.empty += count * (not before)
            trial.rescued += count * bool(after and not before)
            trial.emptied += count * bool(before and not after)
            trial.widened += count * bool(gained)
            trial.narrowed += count * ((before & ~after).bit_count() > gained.bit_count())
            if gained and sum(not matched for matched, *_ in helped) < _EXAMPLES:
                helped.append((bool(before), use.query, gained))
        if in_force:
            self.rules.setdefault(typed, {typed}).add(found)
        helped = sorted(helped)[:_EXAMPLES]
        numbers = [number for _, number, _ in helped] or [use.query for use in uses[:_EXAMPLES]]
        queries = (Example("query", self.queries[number], self.counts[number]) for number in numbers)
        trial.examples = (*queries, *(title for *_, gained in helped for title in self.titles(gained, 1)))
        return trial

    def _remove(self, typed: Key, found: Key) -> bool:
        """Take an output from a rule, and say whether it has others."""
        self.rules[typed].discard(found)
        return len(self.rules[typed]) > 1

    def _is_hidden(self, use: Use) -> bool:
        """Whether a rule that starts earlier, or is longer, takes these words first."""
        start = 0
        for typed in self.cut(self.query_key(use.query)):
            if start + len(typed) > use.start:
                return start < use.start or start + len(typed) > use.end
            start += len(typed)
        return False

    def titles(self, matches: Matches, limit: int) -> list[Example]:
        return [Example("title", self.index.titles[number]) for number in islice(numbers_in(matches), limit)]

    def weigh(self, pair: Pair) -> Pair:
        """A two-way pair, with the searches that hold its terms and those that it rescues."""
        trials = self.trial(pair.left, pair.right), self.trial(pair.right, pair.left)
        if not (searches := max(trial.searches for trial in trials)):
            return pair
        examples = max(trials, key=lambda trial: (trial.rescued, trial.searches)).examples
        return replace(pair, searches=searches, rescued=sum(trial.rescued for trial in trials), examples=examples)

    def unknown_clicks(self) -> str:
        """A line for the user if many clicks name documents that the corpus lacks."""
        documents = {document for _, document in self.log.clicks}
        unknown = sorted(documents - self.index.numbers.keys())
        if 10 * len(unknown) <= len(documents):
            return ""
        return (
            f"{len(unknown):,} of the {len(documents):,} clicked documents, such as '{unknown[0]}', are not in the "
            f"corpus, whose names are like '{self.index.names[0]}'. Their clicks were left out."
        )
