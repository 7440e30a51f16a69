"""The shipped thesauri. A line is a group: its part of speech, or `s` for spellings, and then `term|share|count`."""

import lzma
from collections import defaultdict
from collections.abc import Container, Iterator
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import NamedTuple


class Member(NamedTuple):
    term: str
    share: float
    """Of the term's uses in general English, those that have this group's sense."""
    uses: int
    """Its uses in a tagged sample of general English."""
    start: str
    """Its first word."""


class Group(NamedTuple):
    part: str
    members: tuple[Member, ...]


def table_path(language: str) -> Path:
    return Path(__file__).with_name(f"{language}.tsv.xz")


class Listing:
    """One language's thesaurus, which may be empty."""

    def __init__(self, groups: list[Group]) -> None:
        self._groups = groups
        self._senses: dict[str, dict[int, Member]] = defaultdict(dict)
        for number, group in enumerate(groups):
            for member in group.members:
                self._senses[member.term][number] = member

    def openers(self) -> list[str]:
        """The words that `pairs` asks about."""
        starts = {one.start for group in self._groups for one in group.members}
        return [*starts, *(f"{start}s" for start in starts)]

    def pairs(self, words: Container[str]) -> Iterator[tuple[str, str]]:
        """The pairs of terms that begin with one of these words, or with its singular."""
        for group in self._groups:
            yield from combinations(
                (one.term for one in group.members if one.start in words or f"{one.start}s" in words), 2
            )

    def features(self, first: str, second: str) -> dict[str, float]:
        """What it says of two terms in their dictionary forms. `first_share` and `second_share` tell them apart."""
        senses = [self._senses.get(term) or self._senses.get(term.upper(), {}) for term in (first, second)]
        shared = [self._groups[number] for number in senses[0].keys() & senses[1].keys()]
        meanings = [number for number in senses[0].keys() & senses[1].keys() if self._groups[number].part != "s"]
        shares = [min(1.0, sum(own[number].share for number in meanings)) for own in senses]
        counts = [max((member.uses for member in own.values()), default=0) for own in senses]
        return {
            "listed": len(meanings),
            "respelled": float(any(group.part == "s" for group in shared)),
            "first_share": shares[0],
            "second_share": shares[1],
            "least_share": min(shares),
            "most_share": max(shares),
            "least_count": min(counts),
            "most_count": max(counts),
            "group_size": min((len(group.members) for group in shared), default=0),
            "listed_noun": float(any(group.part == "n" for group in shared)),
            "listed_adverb": float(any(group.part == "r" for group in shared)),
            "listed_verb": float(any(group.part == "v" for group in shared)),
        }


@cache
def listing_of(language: str | None) -> Listing:
    if language is None or not table_path(language).exists():
        return Listing([])
    rows = (line.split("\t") for line in lzma.decompress(table_path(language).read_bytes()).decode().splitlines())
    return Listing([Group(part, tuple(map(_member, cells))) for part, *cells in rows])


def _member(cell: str) -> Member:
    term, share, count = cell.split("|")
    return Member(term, float(share), int(count), term.replace("-", " ").partition(" ")[0].lower())
