"""Relevance judgments, and nDCG."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from synet.core.errors import InputError
from synet.formats.entries import squeeze
from synet.formats.reading import name_of
from synet.formats.sheets import Row
from synet.search.queries import QueryLog
from synet.search.tables import read_records
from synet.text.private import looks_personal

DEPTH = 10


def read_judgments(
    source: Any, log: QueryLog | None = None, *, encoding: str | None = None
) -> dict[str, dict[str, float]]:
    """Each query's documents with their grades, from rows of query, document and grade, or TREC's qrels."""
    if isinstance(source, Mapping):
        source = [(query, document, grade) for query, grades in source.items() for document, grade in grades.items()]
    judged: dict[str, dict[str, float]] = defaultdict(dict)
    for line, record in read_records(source, _guess, encoding):
        query = record.get("query") or record.get("id", "")
        grade = record.get("grade", "1").replace(",", ".")
        if not (query and record.get("document") and re.fullmatch(r"-?\d+(\.\d+)?(E\+0\d)?", grade)):
            problem = "a judgment is a query, a document's id and a numeric grade. Mend it."
            raise InputError(name_of(source), problem, line)
        judged[(log.ids.get(query) if log else None) or squeeze(query).lower()][record["document"]] = float(grade)
    if not judged:
        raise InputError(name_of(source), "this holds no judgment. Give rows of query, document and grade.")
    return {query: grades for query, grades in judged.items() if not looks_personal(query)}


def _guess(rows: Sequence[Row], name: str) -> list[str]:
    trec = all(len(row.cells) == 4 for row in rows)
    return ["query", "", "document", "grade"] if trec else ["query", "document", "grade"]


def ndcg(ranking: Sequence[float], grades: Sequence[float]) -> float:
    """Normalised discounted cumulative gain of a ranking's first ten grades, among all `grades`, as in trec_eval."""

    def gain(values: Sequence[float]) -> float:
        return sum(max(value, 0) / math.log2(rank + 2) for rank, value in enumerate(values[:DEPTH]))

    return gain(ranking) / gain(sorted(grades, reverse=True))
