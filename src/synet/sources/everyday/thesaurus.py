"""The shipped thesauri. A line is a group: its part of speech, or `s` for spellings, and then `term|share|count`."""

import lzma
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import polars as pl


class Sense(NamedTuple):
    """A term as a member of one group."""

    part: str
    size: int
    """The group's."""
    share: float
    """Of the term's uses in general English, those that have this group's sense."""
    uses: int
    """Its uses in a tagged sample of general English."""


def table_path(language: str) -> Path:
    return Path(__file__).with_name(f"{language}.tsv.xz")


class Listing:
    """One language's thesaurus, which may be empty. A corpus needs little of it, so it stays a table."""

    def __init__(self, lines: list[str]) -> None:
        cells, fields = pl.col("line").str.split("\t"), pl.col("member").str.split_exact("|", 2)
        self._members = (
            pl.DataFrame({"line": lines}, {"line": pl.String})
            .select(part=cells.list.first(), size=cells.list.len() - 1, member=cells.list.slice(1))
            .with_row_index("group")
            .explode("member")
            .with_columns(fields.struct.rename_fields(["term", "share", "uses"]))
            .unnest("member")
            .cast({"share": pl.Float64, "uses": pl.Int64})
        )
        ordered = self._members.sort("term", maintain_order=True)
        self._terms = ordered["term"].to_list()
        self._columns = [ordered[name].to_list() for name in ("group", *Sense._fields)]
        self._senses = lru_cache(1 << 16)(self._look_up)

    def _look_up(self, term: str) -> dict[int, Sense]:
        """By the number of the group."""
        own = slice(bisect_left(self._terms, term), bisect_right(self._terms, term))
        return {group: Sense(*rest) for group, *rest in zip(*(column[own] for column in self._columns), strict=True)}

    def pairs(self, words: pl.Series) -> Iterator[tuple[str, str]]:
        """The pairs of terms that begin with one of these words, or with its singular."""
        start = pl.col("term").str.extract("^([^ -]*)").str.to_lowercase()
        members = self._members.filter(start.is_in(words.implode()) | (start + "s").is_in(words.implode()))
        groups = members.filter(pl.col("group").is_duplicated()).group_by("group", maintain_order=True).agg("term")
        for terms in groups["term"].to_list():
            yield from combinations(terms, 2)

    def features(self, first: str, second: str) -> dict[str, float]:
        """What it says of two terms in their dictionary forms. `first_share` and `second_share` tell them apart."""
        senses = [self._senses(term) or self._senses(term.upper()) for term in (first, second)]
        numbers = senses[0].keys() & senses[1].keys()
        shared = [senses[0][number] for number in numbers]
        meanings = [number for number in numbers if senses[0][number].part != "s"]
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
            "group_size": min((group.size for group in shared), default=0),
            "listed_noun": float(any(group.part == "n" for group in shared)),
            "listed_adverb": float(any(group.part == "r" for group in shared)),
            "listed_verb": float(any(group.part == "v" for group in shared)),
        }


@cache
def listing_of(language: str | None) -> Listing:
    if language is None or not table_path(language).exists():
        return Listing([])
    return Listing(lzma.decompress(table_path(language).read_bytes()).decode().splitlines())
