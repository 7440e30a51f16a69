"""Query logs and relevance judgments."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from synet.core.errors import InputError
from synet.core.files import open_text, suffix
from synet.engines import Analyzer
from synet.engines.analysis import Key
from synet.formats.entries import Reading, squeeze
from synet.formats.reading import is_path, name_of
from synet.formats.sheets import WORKBOOKS, Row, as_rows, read_sheet, split_rows
from synet.formats.structured import parse_json

_NAMES = {
    "id": r"_?id|qid|query.?id|topic",
    "query": r"((user|top|search|site.?search).?)?(quer(y|ies)|keywords?|terms?|phrase)(.?text)?|q|text|search",
    "count": r"(.*[ _])?(counts?|freq(uency)?|searches|volume|total)|n|hits|impressions|clicks",
    "document": r"(doc(ument)?|corpus|product|item).?(id|no|name)?|sku",
    "grade": r"grade|score|rel(evance)?|rating|label|judge?ment",
}
_COUNT = re.compile(r"\d{1,12}(\.0+)?|\d{1,3}([,.' \u00a0\u202f]\d{3})+")
_LONGEST_TERM = 8


@dataclass(frozen=True)
class QueryLog:
    """Queries, each with how often it was searched for."""

    counts: Mapping[str, int]
    ids: Mapping[str, str] = field(default_factory=dict)
    """The query that each of the log's ids names, for judgments that go by id."""

    @classmethod
    def read(cls, source: Any) -> "QueryLog":
        """Read a log: a query a line, with a count before or after it or none; a table; JSON Lines; or Python data."""
        if isinstance(source, QueryLog):
            return source
        counts: Counter[str] = Counter()
        ids = {}
        for line, record in _records(source, _guess_log):
            if query := squeeze(record.get("query", "")).lower():
                count = record.get("count") or "1"
                count = str(round(float(count))) if re.fullmatch(r"\d\.\d+E\+0\d", count) else count
                if not _COUNT.fullmatch(count):
                    raise InputError(name_of(source), f"the count '{count}' is not a whole number. Mend it.", line)
                counts[query] += int(re.sub(r"\.0{1,2}$|\D", "", count))
                ids[record.get("id", "")] = query
        if len(counts) > 2 and 2 * counts["total"] == counts.total():
            del counts["total"]
        if not counts:
            raise InputError(name_of(source), "this holds no query. Give one a line, or a column named 'query'.")
        return cls(dict(counts.most_common()), {name: query for name, query in ids.items() if name})

    @cached_property
    def _phrases(self) -> Counter[Key]:
        phrases: Counter[Key] = Counter()
        analyzer = Analyzer()
        for query, count in self.counts.items():
            key = analyzer.key(query)
            for phrase in {key[at : at + size] for at in range(len(key)) for size in range(1, _LONGEST_TERM + 1)}:
                phrases[phrase] += count
        return phrases

    def searches(self, terms: Iterable[str]) -> int:
        """How many searches held the most searched of these terms."""
        return max((self._phrases[Analyzer().key(term)] for term in terms), default=0)


def read_judgments(source: Any, log: QueryLog | None = None) -> dict[str, dict[str, float]]:
    """Each query's documents with their grades, from rows of query, document and grade, or TREC's qrels."""
    if isinstance(source, Mapping):
        source = [(query, document, grade) for query, grades in source.items() for document, grade in grades.items()]
    judged: dict[str, dict[str, float]] = defaultdict(dict)
    for line, record in _records(source, _guess_judgments):
        query = record.get("query") or record.get("id", "")
        grade = record.get("grade", "1").replace(",", ".")
        if not (query and record.get("document") and re.fullmatch(r"-?\d+(\.\d+)?(E\+0\d)?", grade)):
            raise InputError(
                name_of(source), "a judgment is a query, a document's id and a numeric grade. Mend it.", line
            )
        judged[(log.ids.get(query) if log else None) or squeeze(query).lower()][record["document"]] = float(grade)
    if not judged:
        raise InputError(name_of(source), "this holds no judgment. Give rows of query, document and grade.")
    return dict(judged)


def _records(source: Any, guess: Any) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row with its cells under their roles, which the header gives or else `guess`."""
    rows = _rows(source)
    for place, row in enumerate(rows[:12]):
        roles = [next((r for r, name in _NAMES.items() if re.fullmatch(name, cell.lower())), "") for cell in row.cells]
        widest = sum(map(bool, row.cells)) >= max(sum(map(bool, other.cells)) for other in rows[:20])
        lone = len(row.cells) == 1 and (place > 0 or row.cells[0].lower() not in ("query", "queries"))
        if ("query" in roles or "document" in roles) and widest and not lone and not any(map(str.isdigit, row.cells)):
            rows = rows[place + 1 :]
            break
    else:
        roles = guess(rows, name_of(source))
    for line, cells in rows:
        yield line, {role: cell for role, cell in reversed(list(zip(roles, cells, strict=False)))}


def _rows(source: Any) -> list[Row]:
    if hasattr(source, "columns"):
        values = source.iter_rows() if hasattr(source, "iter_rows") else source.to_numpy(object, na_value=None)
        return as_rows([source.columns, *values], 0)
    if not is_path(source):
        return _item_rows(list(source.items() if isinstance(source, Mapping) else source))
    if suffix(source) in WORKBOOKS:
        return read_sheet(source)
    with open_text(source) as stream:
        text = stream.read()
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if lines and all(line.lstrip().startswith("{") for _, line in lines[:20]):
        return _item_rows([parse_json(line, Reading(str(source)), number) for number, line in lines])
    tabular = sum(bool(re.search(r"\t|[,;]\s*\d+\s*$", line)) for _, line in lines) >= 0.6 * len(lines)
    if tabular or suffix(source) in (".csv", ".tsv"):
        return split_rows(text, str(source))
    # The output of `sort | uniq -c`, and TREC's `query 0 document grade`.
    for pattern in (r" +(\d+) (.*)", r"(\S+) +(Q?0) +(\S+) +(-?\d+) *"):
        if all(found := [re.fullmatch(pattern, line) for _, line in lines]):
            return [Row(number, list(m.groups())) for (number, _), m in zip(lines, found, strict=True) if m]
    return [Row(number, [line.strip()]) for number, line in lines]


def _item_rows(items: list[Any]) -> list[Row]:
    if items and all(isinstance(item, Mapping) for item in items):
        names = list(dict.fromkeys(name for item in items for name in item))
        return as_rows([names, *([item.get(name) for name in names] for item in items)], 0)
    return as_rows([item] if isinstance(item, str) else item for item in items)


def _guess_log(rows: Sequence[Row], name: str) -> list[str]:
    filled = [[cell for cell in row.cells if cell] for row in rows]
    if all(len(cells) == 1 for cells in filled):
        return [""] * (rows[0].cells.index(filled[0][0]) if rows else 0) + ["query"]
    if all(len(cells) <= 2 for cells in filled):
        pairs = [cells for cells in filled if len(cells) == 2]
        if all(_COUNT.fullmatch(second) for _, second in pairs):
            return ["query", "count"]
        firsts = [first for first, _ in pairs]
        numbers = [int(first) for first in firsts if first.isdecimal()]
        # Ids count upwards. Counts repeat, or fall.
        if len(numbers) == len(firsts) and (len(firsts) < 3 or numbers != sorted(set(numbers))):
            return ["count", "query"]
        if len(set(firsts)) == len(firsts) and all(re.fullmatch(r"\S*\d\S*", first) for first in firsts):
            return ["id", "query"]
    line = next(row.line for row, cells in zip(rows, filled, strict=True) if len(cells) > 1)
    raise InputError(name, "it is not clear which column holds the queries. Add a header such as query,count.", line)


def _guess_judgments(rows: Sequence[Row], name: str) -> list[str]:
    trec = all(len(row.cells) == 4 for row in rows)
    return ["query", "", "document", "grade"] if trec else ["query", "document", "grade"]
