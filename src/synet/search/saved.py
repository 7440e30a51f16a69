"""The log and the index that a run keeps, so that a change of rules can be tried on them at any time."""

import json
from collections import defaultdict
from functools import lru_cache
from pathlib import Path

from synet.core.memory import return_free_memory
from synet.engines.previewing import Previewer
from synet.records import Thesaurus
from synet.search.index import SearchIndex
from synet.search.measuring import QueryImpact, compare_searches
from synet.search.queries import QueryLog

_MOST_TRIED = 2000


def save_searches(index: SearchIndex, log: QueryLog, folder: Path) -> None:
    index.save(folder)
    (folder / "log.json").write_text(json.dumps(log.counts))


def searches_changed(folder: Path, before: Thesaurus, after: Thesaurus, terms: list[str]) -> list[QueryImpact] | None:
    """The most searched queries that hold one of `terms` and match other documents after than before.

    `folder` is a run's `derived/searches`. Without a log there, the answer is None.
    """
    try:
        index, counts, holders = _load(folder, (folder / "log.json").stat().st_mtime_ns)
    except (OSError, ValueError):
        return None
    keys = filter(None, map(index.analyzer.key, terms))
    queries = {query for key in keys for query in min((holders.get(token, []) for token in key), key=len)}
    tried = {query: counts[query] for query in sorted(queries, key=lambda q: (-counts[q], q))[:_MOST_TRIED]}
    old, new = (Previewer(rules, analyzer=index.analyzer) for rules in (before, after))
    return [one for one in compare_searches(index, old, new, tried).queries if one.lost or one.after != one.before]


def empty_searches(folder: Path, rules: Thesaurus) -> tuple[int, int, int] | None:
    """How many searches the log has, and how many find nothing without any synonyms and with these."""
    if not (folder / "log.json").exists():
        return None
    return_free_memory()
    index, counts = SearchIndex.load(folder), json.loads((folder / "log.json").read_bytes())
    key, previewer = lru_cache(1 << 16)(index.analyzer.key), Previewer(rules, analyzer=index.analyzer)
    before = after = 0
    for query, count in counts.items():
        parts = list(previewer.parts(query))
        plain = index.matching([[(token,)] for part in parts for token in key(part.text)])
        is_same = not any(part.links for part in parts)
        before += count * (not plain)
        after += count * (not (plain if is_same else index.matching([list(map(key, part.terms)) for part in parts])))
    return sum(counts.values()), before, after


@lru_cache(maxsize=1)
def _load(folder: Path, version: int) -> tuple[SearchIndex, dict[str, int], dict[str, list[str]]]:
    index, counts, holders = SearchIndex.load(folder), json.loads((folder / "log.json").read_bytes()), defaultdict(list)
    for query in counts:
        for token in set(index.analyzer.key(query)):
            holders[token].append(query)
    return index, counts, holders
