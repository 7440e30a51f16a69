"""Each query's documents before and after the synonyms, the rules that flood, and nDCG."""

import math
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from statistics import fmean
from typing import TYPE_CHECKING, Any

from synet.core.errors import InputError, SynetError
from synet.core.progress import bar, note
from synet.engines import Analyzer, Previewer
from synet.engines.previewing import Part
from synet.formats.reading import name_of
from synet.records import Thesaurus
from synet.search.queries import QueryLog, read_judgments
from synet.shipping.opening import read_source

if TYPE_CHECKING:
    from synet.search.index import SearchIndex

DEPTH = 10
FLOOD_FACTOR, FLOOD_SHARE, FLOOD_DOCUMENTS = 5, 0.05, 10
"""A synonym floods if it multiplies a query's matches so, and adds this share of the corpus and this many documents."""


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


@dataclass(frozen=True, slots=True)
class Impact:
    """The report, with the most searched query first."""

    queries: list[QueryImpact]
    documents: int

    @property
    def rescued(self) -> list[QueryImpact]:
        """The queries that no longer come back empty."""
        return [query for query in self.queries if query.after and not query.before]

    @property
    def floods(self) -> list[Flood]:
        return [flood for query in self.queries for flood in query.floods]

    @property
    def ndcg(self) -> tuple[float, float] | None:
        """The mean nDCG at ten of the judged queries, before and after."""
        judged = [
            (q.ndcg_before, q.ndcg_after)
            for q in self.queries
            if q.ndcg_before is not None and q.ndcg_after is not None
        ]
        return (fmean(before for before, _ in judged), fmean(after for _, after in judged)) if judged else None

    def summary(self) -> list[str]:
        """The report in a few lines."""
        empty = [query for query in self.queries if not query.before]
        lines = [
            f"{sum(q.after != q.before for q in self.queries):,} of {len(self.queries):,} queries match another "
            f"number of the {self.documents:,} documents.",
            f"{len(self.rescued):,} of the {len(empty):,} empty queries now find something "
            f"({sum(q.searches for q in self.rescued):,} of {sum(q.searches for q in empty):,} searches).",
        ]
        if emptied := [query.query for query in self.queries if query.before and not query.after]:
            lines.append(f"{len(emptied):,} now come back empty, such as '{emptied[0]}'.")
        if floods := self.floods:
            lines.append(f"{len(floods):,} flooded by a synonym, such as '{floods[0].query}' by '{floods[0].added}'.")
        if ndcg := self.ndcg:
            lines.append(f"nDCG@{DEPTH}: {ndcg[0]:.3f} before, {ndcg[1]:.3f} after.")
        return lines


def measure_impact(
    synonyms: Any,
    corpus: Any,
    queries: Any = None,
    *,
    judgments: Any = None,
    before: Any = None,
    analyzer: Analyzer | None = None,
    columns: Sequence[str] = (),
    as_written: bool = False,
) -> Impact:
    """Search the corpus for each query, without the synonyms and with them as `synet export` writes them for Solr.

    `before` is the synonym file that is live today, taken as it is written; `as_written` takes `synonyms` so too.
    `judgments` grades documents for queries, and stands in for `queries` where they are not given.
    """
    from synet.search.index import SearchIndex, documents_of

    if queries is None and judgments is None:
        raise SynetError("There is nothing to search for. Give --queries, --judgments or both.")
    analyzer = analyzer or Analyzer()
    log = None if queries is None else QueryLog.read(queries)
    grades = {} if judgments is None else read_judgments(judgments, log)
    counts = dict(log.counts) if log else {}
    counts |= {query: 1 for query in grades if query not in counts}
    old = Previewer(Thesaurus() if before is None else before, analyzer=analyzer, as_written=True)
    new = Previewer(read_source(synonyms), analyzer=analyzer, as_written=as_written)
    with tempfile.TemporaryDirectory(prefix="synet-index-") as folder:
        index = SearchIndex(documents_of(corpus, columns), analyzer, folder)
        if not len(index):
            raise SynetError("The corpus has no text. Check the paths, or name the text column with --column.")
        grades = _by_name(grades, index.names, name_of(judgments))
        measured = []
        with bar("Searching", len(counts)) as advance:
            for query, searches in counts.items():
                measured.append(_measure(query, searches, old, new, index, grades.get(query, {})))
                advance(1)
        return Impact(measured, len(index))


def _measure(
    query: str, searches: int, old: Previewer, new: Previewer, index: "SearchIndex", grades: Mapping[str, float]
) -> QueryImpact:
    preview = new.preview(query)
    was, now = [part.terms for part in old.parts(query)], [part.terms for part in preview.parts]
    before = index.count(was)
    after = before if now == was else index.count(now)
    floods = tuple(_floods(query, preview.parts, before, index)) if _is_flood(before, after, len(index)) else ()
    judged = any(grade > 0 for grade in grades.values())
    scores = [ndcg(index.best(parts, DEPTH), grades) if judged else None for parts in (was, now)]
    return QueryImpact(query, searches, before, after, preview.finds, floods, *scores)


def _is_flood(before: int, after: int, documents: int) -> bool:
    # A query that found nothing may rightly find much: only most of the corpus is too much for it.
    least = max(FLOOD_DOCUMENTS, documents * (FLOOD_SHARE if before else 0.5))
    return after >= FLOOD_FACTOR * before and after - before >= least


def _floods(query: str, parts: Sequence[Part], before: int, index: "SearchIndex") -> Iterator[Flood]:
    """The synonyms that flood the query by themselves."""
    for part in parts:
        for added, link in {term: own for own in part.links for term in own.outputs}.items():
            after = index.count([(other.text, added) if other is part else (other.text,) for other in parts])
            if _is_flood(before, after, len(index)):
                yield Flood(query, part.text, added, before, after, link.entry.line)


def ndcg(ranking: Sequence[str], grades: Mapping[str, float]) -> float:
    """Normalised discounted cumulative gain of the first ten, with the grade as the gain, as in trec_eval."""

    def gain(values: Sequence[float]) -> float:
        return sum(max(value, 0) / math.log2(rank + 2) for rank, value in enumerate(values[:DEPTH]))

    return gain([grades.get(name, 0) for name in ranking]) / gain(sorted(grades.values(), reverse=True))


def _by_name(grades: dict[str, dict[str, float]], names: set[str], source: str) -> dict[str, dict[str, float]]:
    """The judgments under the corpus's own names. A file may be named without its folder or ending."""
    known = (
        {short: name for name in sorted(names) for short in (PurePath(name).stem, PurePath(name).name)}
        if grades
        else {}
    )
    known |= {name: name for name in names}
    judged = {document for some in grades.values() for document in some}
    if missing := sorted(judged - known.keys()):
        problem = f"{len(missing):,} judged documents, such as '{missing[0]}', are not in the corpus"
        if len(missing) == len(judged):
            raise InputError(source, f"all {problem}. Use its own names, such as '{min(names)}'.")
        note(f"{source}: {problem}.")
    return {query: {known.get(name, name): grade for name, grade in some.items()} for query, some in grades.items()}
