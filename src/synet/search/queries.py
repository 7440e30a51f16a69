"""Query logs, with the clicks and sessions in them. A query that looks personal is dropped as it is read."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from itertools import pairwise
from typing import Any

from synet.core.errors import InputError, SynetError
from synet.engines.analysis import Analyzer
from synet.formats.entries import squeeze
from synet.formats.reading import name_of
from synet.formats.sheets import Row
from synet.search.tables import read_records
from synet.text.private import looks_personal

_COUNT = re.compile(r"\d{1,12}(\.0+)?|\d{1,3}([,.' \u00a0\u202f]\d{3})+")
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}([ T].*)?|1\d{9}(\d{3})?")
_NO_CLICK = re.compile(r"(?i).*(impression|search|query|hover|scroll|filter|sort|exit|page|remove).*")
_LONGEST_QUERY = 2000
_SAME_NEED = 300
"""The most seconds between a query and its rewording."""


@dataclass(frozen=True)
class QueryLog:
    """Queries in lower case, the most searched first, each with how often it was searched for."""

    counts: Mapping[str, int]
    ids: Mapping[str, str] = field(default_factory=dict)
    """The query that each of the log's ids names, for judgments and events that go by id."""
    clicks: Mapping[tuple[str, str], int] = field(default_factory=dict)
    """How often each query led to each document."""
    rewordings: Mapping[tuple[str, str], int] = field(default_factory=dict)
    """How often one query came straight after another in a session."""
    personal: int = 0
    """How many rows were dropped for looking personal."""

    @classmethod
    def read(cls, source: Any, *, encoding: str | None = None) -> "QueryLog":
        """Read a log: a query a line, with a count before or after it or none; a table; JSON; or Python data."""
        if isinstance(source, QueryLog):
            return source
        reader = LogReader()
        reader.read(source, encoding=encoding)
        return reader.log()

    @cached_property
    def _holders(self) -> dict[str, list[tuple[tuple[str, ...], int]]]:
        holders, analyzer = defaultdict(list), Analyzer()
        for query, count in self.counts.items():
            entry = analyzer.key(query), count
            for word in set(entry[0]):
                holders[word].append(entry)
        return dict(holders)

    def searches(self, terms: Iterable[str]) -> int:
        """How many searches held the most searched of these terms."""
        return max((self._searches(Analyzer().key(term)) for term in terms), default=0)

    def _searches(self, key: tuple[str, ...]) -> int:
        rarest = min((self._holders.get(word, []) for word in key), key=len, default=[])
        size = len(key)
        return sum(n for words, n in rarest if size == 1 or any(words[i : i + size] == key for i in range(len(words))))


class LogReader:
    """Gathers logs of searches and of clicks into one `QueryLog`."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._ids: dict[str, str] = {}
        self._clicks: Counter[tuple[str, str]] = Counter()
        self._events: Counter[tuple[str, str]] = Counter()
        self._sessions: dict[str, list[tuple[float, str]]] = defaultdict(list)
        self._personal = 0

    @staticmethod
    def rows(source: Any, clicks: bool, encoding: str | None) -> Iterator[dict[str, str]]:
        """A log's rows in a form that `read` takes, without personal queries and with no session's own name."""
        sessions: dict[str, int] = {}
        for _, record in read_records(source, _guess_clicks if clicks else _guess_searches, encoding):
            if session := record.get("session"):
                record["session"] = str(sessions.setdefault(session, len(sessions)))
            if not looks_personal(record.get("query", "")):
                yield record

    def read(self, source: Any, *, clicks: bool = False, encoding: str | None = None) -> None:
        """Add a log. With `clicks`, a table without a header is one of query, document and count."""
        name, counts, usable = name_of(source), Counter[str](), False
        for line, record in read_records(source, _guess_clicks if clicks else _guess_searches, encoding):
            query, document = squeeze(record.get("query", "")).lower(), record.get("document")
            # Among clicks, a row with neither a document nor a session is a total or a remark.
            is_row = bool(query or (document and record.get("id"))) and (
                not clicks or bool(document or "session" in record)
            )
            usable |= is_row
            if not is_row or len(query) > _LONGEST_QUERY:
                continue
            if query not in counts and looks_personal(query):
                self._personal += 1
                continue
            action = record.get("action", "")
            if document and not _NO_CLICK.fullmatch(action):
                times = _whole(record.get("clicks") or record.get("count"), name, line)
                (self._clicks if query else self._events)[query or record.get("id", ""), document] += times
            if not query:
                continue
            self._ids[record.get("id", "")] = query
            if session := record.get("session"):
                self._sessions[session].append((_seconds(record.get("time", "")), query))
            # An event repeats the query that it follows, and is no search of its own.
            is_event = document and (action or clicks)
            counts[query] += 0 if is_event else _whole(record.get("count") or record.get("clicks"), name, line)
        if len(counts) > 2 and 2 * counts["total"] == counts.total():
            del counts["total"]
        if not usable:
            wanted = "click. Give the columns query, document and count, or session and query"
            raise InputError(
                name, f"this holds no {wanted if clicks else 'query. Give one a line, or a column of them'}."
            )
        self._counts.update(counts)

    def log(self) -> QueryLog:
        """All that has been read."""
        if self._events and not any(name in self._ids for name, _ in self._events) and not self._clicks:
            raise SynetError(
                "The clicks name their queries by id, and no query has those ids. Give them with --queries."
            )
        clicks = self._clicks.copy()
        for (name, document), times in self._events.items():
            if name in self._ids:
                clicks[self._ids[name], document] += times
        rewordings = Counter(
            (first, second)
            for searches in self._sessions.values()
            for (then, first), (now, second) in pairwise(sorted(searches, key=lambda search: search[0]))
            if first != second and now - then <= _SAME_NEED
        )
        counts = {query: max(count, 1) for query, count in self._counts.most_common()}
        ids = {name: query for name, query in self._ids.items() if name}
        return QueryLog(counts, ids, dict(+clicks), dict(rewordings), self._personal)


def _whole(count: str | None, source: str, line: int) -> int:
    if not count or count.isdecimal():
        return int(count or 1)
    if re.fullmatch(r"(?i)\d(\.\d+)?E\+?0?\d", count):
        return round(float(count))
    if not _COUNT.fullmatch(count):
        raise InputError(source, f"the count '{count}' is not a whole number. Mend it.", line)
    return int(re.sub(r"\.0{1,2}$|\D", "", count))


def _seconds(time: str) -> float:
    """An ISO or Unix time in seconds. Any other is 0, which leaves a session in the order of its rows."""
    try:
        return float(time[:10]) if time.replace(".", "").isdecimal() else datetime.fromisoformat(time).timestamp()
    except ValueError:
        return 0.0


def _guess_searches(rows: Sequence[Row], name: str) -> list[str]:
    width = max((len(row.cells) for row in rows), default=0)
    columns = {at: [row.cells[at] for row in rows if row.cells[at : at + 1] not in ([], [""])] for at in range(width)}
    roles = [""] * width
    rest = [at for at, cells in columns.items() if cells and not (width > 1 and all(map(_DATE.fullmatch, cells)))]
    if len(rest) > 2 or (len(rest) == 2 and not (found := _two_roles(*(columns[at] for at in rest)))):
        line = next(row.line for row in rows if sum(map(bool, row.cells)) > 1)
        raise InputError(
            name, "it is not clear which column holds the queries. Add a header such as query,count.", line
        )
    for at, role in zip(rest, found if len(rest) == 2 else ["query"], strict=False):
        roles[at] = role
    return roles


def _two_roles(firsts: list[str], seconds: list[str]) -> list[str]:
    if all(map(_COUNT.fullmatch, seconds)):
        # Nothing is searched for no times, so such a column counts results.
        return ["query", "" if "0" in seconds else "count"]
    numbers = [int(first) for first in firsts if first.isdecimal()]
    # Ids count upwards. Counts repeat, or fall.
    if len(numbers) == len(firsts) and (len(firsts) < 3 or numbers != sorted(set(numbers))):
        return ["count", "query"]
    is_id = len(set(firsts)) == len(firsts) and all(re.fullmatch(r"\S*\d\S*", first) for first in firsts)
    return ["id", "query"] if is_id else []


def _guess_clicks(rows: Sequence[Row], name: str) -> list[str]:
    if all(len(row.cells) in (2, 3) and all(map(_COUNT.fullmatch, row.cells[2:])) for row in rows):
        return ["query", "document", "count"]
    problem = "it is not clear what the columns hold. Add a header such as query,document,count."
    raise InputError(name, problem, rows[0].line)
