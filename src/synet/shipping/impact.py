"""`impact`: a project's or a file's rules, tried on the user's documents and queries."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any

from synet.core.errors import InputError, SynetError
from synet.core.progress import note
from synet.engines import Analyzer, Previewer
from synet.formats.reading import name_of
from synet.records import Thesaurus
from synet.search import Impact, QueryLog, compare_searches, read_judgments
from synet.shipping.gates import Finding, Severity
from synet.shipping.opening import read_source

if TYPE_CHECKING:
    from synet.search.index import SearchIndex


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
    encoding: str | None = None,
) -> Impact:
    """Search the corpus for each query, without the synonyms and with them as `synet export` writes them for Solr.

    `before` is the synonym file that is live today, taken as it is written; `as_written` takes `synonyms` so too.
    `judgments` grades documents for queries, and stands in for `queries` where they are not given.
    """
    from synet.corpus import Corpus, read_documents
    from synet.search.index import SearchIndex, documents_of

    if queries is None and judgments is None:
        raise SynetError("There is nothing to search for. Give --queries, --judgments or both.")
    analyzer = analyzer or Analyzer()
    log = None if queries is None else QueryLog.read(queries, encoding=encoding)
    grades = {} if judgments is None else read_judgments(judgments, log, encoding=encoding)
    counts = dict(log.counts) if log else {}
    counts |= {query: 1 for query in grades if query not in counts}
    live = Thesaurus() if before is None else read_source(before, encoding=encoding)
    old = Previewer(live, analyzer=analyzer, as_written=True)
    new = Previewer(read_source(synonyms, encoding=encoding), analyzer=analyzer, as_written=as_written)
    if isinstance(corpus, Corpus):
        index = SearchIndex.of(documents_of(corpus), analyzer)
    else:
        documents = read_documents(corpus, columns, encoding=encoding)
        index = SearchIndex.of(((document.name, document.text) for document in documents), analyzer)
    if len(index.words) < 2:
        raise SynetError("The corpus has no text. Check the paths, or name the text column with --column.")
    return compare_searches(index, old, new, counts, _by_name(grades, index, name_of(judgments)))


def harm_findings(impact: Impact) -> list[Finding]:
    """The queries that got worse, for a gate. One that now finds nothing is an error."""
    findings = []
    for query in impact.queries:
        if (harm := query.harm) is not None:
            change = f"{query.before:,} documents before and {query.after:,} after, {query.lost:,} lost"
            if harm.kind == "ranked lower":
                change = f"nDCG {query.ndcg_before:.2f} before and {query.ndcg_after:.2f} after"
            message = f"{harm.kind} ({change}) through {harm.rule}" + (f" (line {harm.line})" if harm.line else "")
            severity: Severity = "error" if query.before and not query.after else "warning"
            findings.append(Finding(harm.kind, severity, (query.query,), (harm.line,) if harm.line else (), message))
    return findings


def limits_passed(
    impact: Impact, worse: Collection[str], max_worse: float | None, max_ndcg_loss: float | None
) -> list[str]:
    """A line for each limit, in percent, that the report is past. `worse` are the queries that count against it."""
    lines = []
    share = 100 * sum(query.searches for query in impact.queries if query.query in worse) / max(impact.searches, 1)
    if max_worse is not None and share > max_worse:
        lines.append(f"Failed: {share:.2f}% of the searches got worse, and the limit is {max_worse:g}%.")
    before, after = impact.ndcg or (0, 0)
    if max_ndcg_loss is not None and before and (loss := 100 * (1 - after / before)) > max_ndcg_loss:
        lines.append(f"Failed: nDCG fell by {loss:.2f}%, and the limit is {max_ndcg_loss:g}%.")
    return lines


def _by_name(grades: dict[str, dict[str, float]], index: "SearchIndex", source: str) -> dict[str, dict[str, float]]:
    """The judgments under the corpus's own names."""
    judged = {document for some in grades.values() for document in some}
    known = {name: index.names[index.numbers[name]] for name in judged if name in index.numbers}
    if missing := sorted(judged - known.keys()):
        problem = f"{len(missing):,} judged documents, such as '{missing[0]}', are not in the corpus"
        if not known:
            raise InputError(source, f"all {problem}. Use its own names, such as '{min(index.names)}'.")
        note(f"{source}: {problem}.")
    return {query: {known.get(name, name): grade for name, grade in some.items()} for query, some in grades.items()}
