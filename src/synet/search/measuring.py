"""Each query's documents before and after some synonyms, and the rule to blame where a query got worse."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING, Literal

from synet.core.progress import bar
from synet.core.tabular import Row, Tabular
from synet.engines.analysis import Key
from synet.engines.previewing import Part, Previewer
from synet.search.judgments import DEPTH, ndcg

if TYPE_CHECKING:
    from synet.search.index import SearchIndex

FLOOD_FACTOR, FLOOD_SHARE, FLOOD_DOCUMENTS = 5, 0.05, 10
"""A synonym floods if it multiplies a query's matches so, and adds this share of the corpus and this many documents."""
NOTICED = 0.01
"""The least change in a query's nDCG that makes it better or worse."""


@dataclass(frozen=True, slots=True)
class Flood:
    """A query that matches far more documents because its `term` also finds `added`."""

    query: str
    term: str
    added: str
    before: int
    after: int
    line: int | None


@dataclass(frozen=True, slots=True)
class Harm:
    """How a query got worse, and the rule to blame, as it rewrites the query: `term => what it searches for`."""

    kind: Literal["lost", "flooded", "ranked lower"]
    rule: str
    line: int | None


@dataclass(frozen=True, slots=True)
class QueryImpact:
    """How many documents hold all of a query's words, before and after. With judgments, nDCG at ten too."""

    query: str
    searches: int
    before: int
    after: int
    finds: tuple[str, ...]
    floods: tuple[Flood, ...] = ()
    ndcg_before: float | None = None
    ndcg_after: float | None = None
    lost: int = 0
    """How many of the documents that it matched before it no longer does."""
    harm: Harm | None = None


@dataclass(frozen=True, slots=True, repr=False)
class Impact(Tabular):
    """The report, with the most searched query first."""

    queries: list[QueryImpact]
    documents: int

    @property
    def rescued(self) -> list[QueryImpact]:
        """The queries that no longer come back empty."""
        return [query for query in self.queries if query.after and not query.before]

    @property
    def worse(self) -> list[QueryImpact]:
        """The queries that lost documents, were flooded, or rank their judged documents lower."""
        return [query for query in self.queries if query.harm]

    @property
    def floods(self) -> list[Flood]:
        return [flood for query in self.queries for flood in query.floods]

    @property
    def searches(self) -> int:
        return sum(query.searches for query in self.queries)

    @property
    def empty(self) -> tuple[int, int]:
        """How many searches find nothing, before and after."""
        return sum(q.searches for q in self.queries if not q.before), sum(
            q.searches for q in self.queries if not q.after
        )

    @property
    def ndcg(self) -> tuple[float, float] | None:
        """The mean nDCG at ten of the judged queries, before and after."""
        judged = [(q.ndcg_before, q.ndcg_after or 0.0) for q in self.queries if q.ndcg_before is not None]
        return (fmean(before for before, _ in judged), fmean(after for _, after in judged)) if judged else None

    def summary(self) -> list[str]:
        """The report in a few lines."""
        before, after = (f"{count:,} ({count / max(self.searches, 1):.1%})" for count in self.empty)
        lines = [
            f"Of {self.searches:,} searches, {before} found nothing before, and {after} do now.",
            f"{sum(q.after != q.before for q in self.queries):,} of {len(self.queries):,} queries match another "
            f"number of the {self.documents:,} documents. {len(self.rescued):,} of the "
            f"{sum(not q.before for q in self.queries):,} empty queries now find something.",
        ]
        if worse := [(query.query, query.harm) for query in self.queries if query.harm]:
            query, harm = worse[0]
            lines.append(f"{len(worse):,} got worse, such as '{query}' ({harm.kind}: {harm.rule}).")
        if ndcg := self.ndcg:
            lines.append(f"nDCG@{DEPTH}: {ndcg[0]:.3f} before, {ndcg[1]:.3f} after.")
        return lines

    def __repr__(self) -> str:
        return "\n".join(self.summary())

    def caption(self) -> str:
        return " ".join(self.summary())

    def rows(self) -> list[Row]:
        plain = ("query", "searches", "before", "after", "lost", "ndcg_before", "ndcg_after")
        return [
            {name: getattr(one, name) for name in plain}
            | {"finds": list(one.finds), "harm": one.harm and one.harm.kind, "rule": one.harm and one.harm.rule}
            for one in self.queries
        ]


def compare_searches(
    index: "SearchIndex",
    old: Previewer,
    new: Previewer,
    counts: Mapping[str, int],
    grades: Mapping[str, Mapping[str, float]] | None = None,
) -> Impact:
    """Search for each query under the old rules and the new. `grades` names documents as the index does."""
    measured = []
    with bar("Searching", len(counts)) as advance:
        for query, searches in counts.items():
            measured.append(_Comparison(index, query, old, new, (grades or {}).get(query, {})).impact(searches))
            advance(1)
    return Impact(measured, len(index))


class _Comparison:
    """One query under two sets of rules."""

    def __init__(
        self, index: "SearchIndex", query: str, old: Previewer, new: Previewer, grades: Mapping[str, float]
    ) -> None:
        self.index, self.query, self.grades = index, query, grades
        self.old, self.new = tuple(old.parts(query)), tuple(new.parts(query))

    def impact(self, searches: int) -> QueryImpact:
        key = self.index.analyzer.key
        was, now = self._keys(self.old), self._keys(self.new)
        matched = self.index.matching(was)
        matches = matched if now == was else self.index.matching(now)
        before, after, lost = matched.bit_count(), matches.bit_count(), (matched & ~matches).bit_count()
        floods = tuple(self._floods(before)) if self._is_flood(before, after) else ()
        first = self._ndcg(was)
        second = first if now == was else self._ndcg(now)
        harm = None
        if floods:
            harm = Harm("flooded", f"{floods[0].term} => {floods[0].added}", floods[0].line)
        elif first is not None and second is not None and second < first - NOTICED:
            harm = self._blame("ranked lower", matched)
        elif lost:
            harm = self._blame("lost", matched)
        added = (term for part in self.new if part.links for term in part.terms if key(term) != key(part.text))
        return QueryImpact(
            self.query, searches, before, after, tuple(dict.fromkeys(added)), floods, first, second, lost, harm
        )

    def _keys(self, parts: Sequence[Part], without: Part | None = None) -> list[list[Key]]:
        key = self.index.analyzer.key
        plain: list[list[Key]] = [[(token,)] for token in key(without.text)] if without else []
        return [list(map(key, part.terms)) for part in parts if part is not without] + plain

    def _ndcg(self, parts: list[list[Key]]) -> float | None:
        if not any(grade > 0 for grade in self.grades.values()):
            return None
        ranking = [self.grades.get(self.index.names[number], 0) for number in self.index.best(parts, DEPTH)]
        return ndcg(ranking, list(self.grades.values()))

    def _blame(self, kind: Literal["lost", "ranked lower"], matched: int) -> Harm:
        """The new rule without which the query does best. If none helps, an old rule is missed."""

        def quality(without: Part | None) -> float:
            parts = self._keys(self.new, without)
            return (matched & self.index.matching(parts)).bit_count() if kind == "lost" else self._ndcg(parts) or 0

        was, now = ({(part.text, part.terms) for part in parts} for parts in (self.old, self.new))
        added = [part for part in self.new if part.links and (part.text, part.terms) not in was]
        gone = [part for part in self.old if part.links and (part.text, part.terms) not in now]
        part = max(added, key=quality, default=None)
        if gone and (part is None or quality(part) <= quality(None)):
            return Harm(kind, f"no longer {gone[0].text} => {', '.join(gone[0].terms)}", None)
        assert part is not None
        return Harm(kind, f"{part.text} => {', '.join(part.terms)}", part.links[0].entry.line)

    def _is_flood(self, before: int, after: int) -> bool:
        # A query that found nothing may rightly find much: only most of the corpus is too much for it.
        least = max(FLOOD_DOCUMENTS, len(self.index) * (FLOOD_SHARE if before else 0.5))
        return after >= FLOOD_FACTOR * before and after - before >= least

    def _floods(self, before: int) -> Iterator[Flood]:
        """The synonyms that flood the query by themselves."""
        key = self.index.analyzer.key
        for part in self.new:
            for added, link in {term: own for own in part.links for term in own.outputs}.items():
                parts = [[key(other.text), *[key(added)] * (other is part)] for other in self.new]
                if self._is_flood(before, after := self.index.matching(parts).bit_count()):
                    yield Flood(self.query, part.text, added, before, after, link.entry.line)
