"""Pairs among the terms that are used alike."""

from collections import defaultdict
from itertools import combinations
from typing import TYPE_CHECKING

import polars as pl

from synet.core.shelf import Shelf, map_rows
from synet.records import Pair
from synet.sources.protocol import Material, Space
from synet.sources.supporting import with_support
from synet.text.kinds import differ_in_number, kind_of
from synet.text.languages import Language, get_language
from synet.text.words import are_variants, fold

if TYPE_CHECKING:
    from synet.vectors.ranker import Ranking

_SUGGESTIONS = 20_000
_RESPELLING_RANK = 30
_RESPELLED = 0.95


def find_neighbour_pairs(material: Material) -> list[Pair]:
    if (space := material.space) is None:
        return []
    pairs = _respelled(space, material.language, material.shelf) if material.language.respellings else []
    pairs += [] if space.ranking is None else _ranked(space.ranking, material.language)
    return with_support(pairs, material.corpus)


def _ranked(ranking: "Ranking", language: Language) -> list[Pair]:
    """The ranker's best pairs. Being used alike is too little to accept a pair on, so all are suggested."""
    best = ((one.left, one.right, one.probability) for one in ranking.suggestions(_SUGGESTIONS) if not one.variant)
    return [
        Pair(a, b, round(probability, 4), "neighbour", "suggested", kind_of(a, b, language.code), reason="used alike")
        for a, b, probability in best
        if not differ_in_number(a, b) and language.function_words.isdisjoint((fold(a), fold(b)))
    ]


def _respelled(space: Space, language: Language, shelf: Shelf | None) -> list[Pair]:
    """Terms that differ by a regular respelling and are each other's near neighbours: colour and color."""
    vectors, groups = space.vectors, defaultdict(list)
    table = pl.DataFrame({"term": vectors.terms, "language": language.code})
    for row, key in enumerate(map_rows(_respelling_key, table, {"spelling": pl.String}, shelf).to_series()):
        # A text that speaks of letters means different ones by ê and ë.
        if len(key) > 2:
            groups[key].append(row)
    near = space.neighbours.ids[:, :_RESPELLING_RANK]
    rows = (pair for group in groups.values() for pair in combinations(group, 2))
    terms = ((vectors.terms[a], vectors.terms[b]) for a, b in rows if a in near[b] and b in near[a])
    # Labour owes its usual capital to a name that labor has no part in.
    terms = ((a.lower(), b.lower()) if a.islower() or b.islower() else (a, b) for a, b in terms)
    return [
        Pair(a, b, _RESPELLED, "neighbour", "accepted", "spelling", reason="a regular respelling, and used alike")
        for a, b in terms
        if not are_variants(a, b, language.code)
    ]


def _respelling_key(term: str, language: str) -> tuple[str]:
    return (get_language(language).respelling_key(term),)
