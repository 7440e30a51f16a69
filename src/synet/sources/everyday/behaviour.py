"""What people clicked and retyped, as evidence that one term stands for another."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from scipy.special import expit, logit

from synet.engines.analysis import Key
from synet.records import Example
from synet.search.trials import Searches

_MOST_CLICKED = 20
_TITLE_WORDS = 60
_STAND_INS = 6
_LONGEST_SWAP = 3
_MOST_SHIFT = 3.5
"""In log odds."""


class Behaviour:
    """A query is one witness, however many clicks it has: a hundred on one product show no more than one."""

    def __init__(self, searches: Searches) -> None:
        self._searches, index = searches, searches.index
        numbers = {query: number for number, query in enumerate(searches.queries)}
        self._clicked: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for (query, document), times in sorted(searches.log.clicks.items(), key=lambda click: -click[1]):
            if document in index.numbers and query in numbers and len(self._clicked[numbers[query]]) < _MOST_CLICKED:
                self._clicked[numbers[query]].append((index.numbers[document], times))
        self._swaps: dict[tuple[Key, Key], list[tuple[str, str, int]]] = defaultdict(list)
        self.swapped: list[tuple[str, str]] = []
        """The terms that people replaced by others in the next query of a session."""
        for (first, second), times in searches.log.rewordings.items():
            if swap := _swap(searches.words(numbers[first]), searches.words(numbers[second])):
                self.swapped.append(swap)
                self._swaps[searches.key(swap[0]), searches.key(swap[1])].append((first, second, times))
        self._misses: dict[Key, tuple[float, list[tuple[int, list[tuple[int, int]], int]]]] = {}

    def _missed(self, key: Key) -> tuple[float, list[tuple[int, list[tuple[int, int]], int]]]:
        """How many of the term's queries have clicks, and for each the clicked documents that lack it, of how many."""
        if key not in self._misses:
            searches = self._searches
            holders = searches.matches(key)
            clicked = [
                (use.query, self._clicked[use.query]) for use in searches.uses(key) if use.query in self._clicked
            ]
            lacking = (
                (query, [click for click in own if not holders >> click[0] & 1], len(own)) for query, own in clicked
            )
            self._misses[key] = len(clicked), [entry for entry in lacking if entry[1]]
        return self._misses[key]

    def stand_ins(self, term: str) -> Iterator[str]:
        """The words and phrases that clicked titles have where they lack this term, the most telling first."""
        searches, index = self._searches, self._searches.index
        votes: Counter[str] = Counter()
        for query, lacking, _ in self._missed(searches.key(term))[1][:40]:
            own: Counter[str] = Counter()
            typed = searches.words(query)
            for document, _ in lacking:
                start = index.starts[document]
                numbers = index.text[start : start + _TITLE_WORDS].tolist()
                words = [index.words[number] for number in numbers[: numbers.index(0) if 0 in numbers else None]]
                new = [word if word.isalpha() and word not in typed else "" for word in words]
                own.update({*filter(None, new), *(f"{a} {b}" for a, b in pairwise(new) if a and b)})
            votes.update({found: count / len(lacking) for found, count in own.items()})
        rarity = {
            found: math.log(len(index) / (20 + searches.stock.count(found))) for found in votes if votes[found] > 1.2
        }
        return iter(sorted(rarity, key=lambda found: (-votes[found] * rarity[found], found))[:_STAND_INS])

    def revise(self, probability: float, left: str, right: str) -> float:
        """A pair's probability once the clicks and sessions are counted.

        They move its odds by a bounded factor, so they settle a plausible pair and cannot make one: people who search
        for chain do click a brand of fence.
        """
        keys = self._searches.key(left), self._searches.key(right)
        votes = min(len(self._swaps.get(keys, ())) + len(self._swaps.get(keys[::-1], ())), 4.0)
        share = 1.0 if votes else 0.0
        if missed := self._missed(keys[0])[1]:
            typed, holders = map(self._searches.index.holding, keys)
            # What stands beside the term as often as in its place is its company, and no stand-in.
            beside = (typed & holders).bit_count() / max(typed.bit_count(), 1)
            found = sum(sum(holders >> document & 1 for document, _ in own) / len(own) for _, own, _ in missed)
            found = max(0.0, found - 2 * beside * len(missed))
            votes, share = votes + found, max(share, found / (len(missed) + 1))
        return float(expit(logit(probability) + _MOST_SHIFT * min(2 * share, 1) * votes / (votes + 1.5)))

    def examples(self, left: Key, right: Key) -> tuple[Example, ...]:
        """A query or two with the title that was clicked, or with what was typed next."""
        searches, index = self._searches, self._searches.index
        examples = [Example("query", f"{a} → {b}", times) for a, b, times in self._swaps.get((left, right), [])[:2]]
        for query, lacking, _ in self._missed(left)[1] if self._clicked else ():
            for document, times in [click for click in lacking if index.holding(right) >> click[0] & 1][:1]:
                if len(examples) < 4:
                    examples.append(Example("query", searches.queries[query], searches.counts[query]))
                    examples.append(Example("title", index.titles[document], times))
        return tuple(examples)


def _swap(first: tuple[str, ...], second: tuple[str, ...]) -> tuple[str, str] | None:
    """The stretch in which two queries differ, if it is short and neither is empty."""
    while first and second and first[0] == second[0]:
        first, second = first[1:], second[1:]
    while first and second and first[-1] == second[-1]:
        first, second = first[:-1], second[:-1]
    is_short = 0 < len(first) <= _LONGEST_SWAP and 0 < len(second) <= _LONGEST_SWAP
    return (" ".join(first), " ".join(second)) if is_short else None
