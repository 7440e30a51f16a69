"""Which sets each term is in, and so which terms of a set may safely find which.

A term `a` may lead to a term `b` only if every sense of `b` is a sense of `a`. Otherwise a search for `a` would find
the documents that use `b` in another sense.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Literal

from synet.engines.analysis import Key, shortens
from synet.formats.entries import in_order
from synet.records import SynonymSet

Ambiguous = Literal["one-way", "two-way", "drop"]
"""What to do with a term that is in several sets."""
Sides = tuple[tuple[str, ...], tuple[str, ...]]
"""A rule's inputs and outputs."""


class Senses:
    """The sets that each term is in, as the analyzer sees terms."""

    def __init__(self, sets: Sequence[SynonymSet], keys: Mapping[str, Key]) -> None:
        self.sets, self.keys = sets, keys
        places: dict[Key, list[int]] = defaultdict(list)
        for number, group in enumerate(sets):
            if len(group.terms) > 1 or group.concept:
                for term in group.terms:
                    places[keys[term]].append(number)
        self.shared = {key: frozenset(numbers) for key, numbers in places.items() if numbers[0] != numbers[-1]}
        self._reasons: dict[Key, str] = {}

    def classes(self, number: int, terms: Sequence[str]) -> dict[frozenset[int], list[str]]:
        """Some terms of one set, grouped by the senses that they have."""
        alone = frozenset([number])
        own = [self.shared.get(self.keys[term], alone) for term in terms]
        akin = self.akin(number) if sum(senses is not alone for senses in own) > 1 else None
        classes: dict[frozenset[int], list[str]] = {}
        for term, senses in zip(terms, own, strict=True):
            classes.setdefault(senses - akin if akin else senses, []).append(term)
        return classes

    def spread(self, number: int, terms: tuple[str, ...], mode: Ambiguous) -> tuple[list[Sides], dict[str, Ambiguous]]:
        """The rules for some terms of one set, and what they do with each ambiguous term."""
        classes = self.classes(number, terms)
        if len(classes) == 1 and (mode != "drop" or len(next(iter(classes))) == 1):
            return [(terms, terms)], {}
        # A sense needs a term that all its others find. If each has senses that another lacks, none is safe to find,
        # and the longest is the least likely to mean something else.
        lowest = [own for own in classes if not any(theirs < own for theirs in classes)]
        anchor = max(lowest, key=lambda own: (max(map(len, classes[own])), -len(own)))
        is_safe = len(lowest) == 1 and (mode != "drop" or len(anchor) == 1)
        clear = tuple(classes[anchor]) if is_safe else ()
        treated = dict.fromkeys(
            [t for own, some in classes.items() if not is_safe or own != anchor for t in some], mode
        )
        if mode != "one-way":
            kept = clear if mode == "drop" else terms
            return [(kept, kept)], treated
        rules = []
        for own in sorted(classes, key=lambda own: (own != anchor, len(own))):
            others = [t for theirs, some in classes.items() if theirs < own or theirs == anchor != own for t in some]
            rules.append((tuple(classes[own]), (*classes[own], *in_order(others, self.sets[number].preferred))))
        return rules, treated | dict.fromkeys(() if is_safe else classes[anchor], "two-way")

    def akin(self, number: int) -> set[int]:
        """The sets that restate this one's sense. Sets with different ids never do."""
        group = self.sets[number]
        keys = {self.keys[term] for term in group.terms}
        places = sorted((self.shared[key] for key in keys if key in self.shared), key=len)
        # A set that shares two terms shares one besides the commonest, whose many sets need no visit.
        overlaps = Counter(other for numbers in places[:-1] for other in numbers if other != number)
        return {
            other
            for other, count in overlaps.items()
            if count + (other in places[-1]) > 1
            and (self.sets[other].id, self.sets[other].concept) == (group.id, group.concept)
            and _restates(keys, {self.keys[term] for term in self.sets[other].terms})
        }

    def why_ambiguous(self, term: str) -> str:
        """How a term comes to be in several sets."""
        key = self.keys[term]
        if key not in self._reasons:
            numbers = self.shared[key]
            alike = in_order({t for number in numbers for t in self.sets[number].terms if self.keys[t] == key})
            cause = f"{' and '.join(map(repr, alike[:3]))} are analysed alike, which puts it" if alike[1:] else "it is"
            self._reasons[key] = f"{cause} in {len(numbers)} sets"
        return self._reasons[key]


def _restates(first: set[Key], second: set[Key]) -> bool:
    """Whether one set holds the other, or half of it with two full words: senses often share short forms."""
    shared, smaller = first & second, min(len(first), len(second))
    if len(shared) == smaller or 2 * len(shared) < smaller:
        return len(shared) == smaller
    terms = ["".join(key) for key in first | second]
    full = (not any(len(word) < len(term) and shortens(word, term) for term in terms) for word in map("".join, shared))
    return len(list(islice(filter(None, full), 2))) == 2
