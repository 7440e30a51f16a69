"""Bringing an index's documents, rules and queries out of a running engine, as files that `mine` reads."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from synet.core.errors import SynetError
from synet.core.files import StrPath, check_output, write_atomically
from synet.core.progress import bar
from synet.engines.live import Index, Record
from synet.engines.server import EngineError
from synet.engines.table import connected
from synet.formats.sheets import delimited
from synet.shipping.history import History

_LISTING = ".synet-pull"
"""The names of the files that the last pull wrote, which the next one replaces."""


@dataclass(frozen=True, slots=True)
class Pull:
    """The files that a pull wrote. Those that the engine had nothing for are None."""

    documents: Path
    rules: Path | None
    known: Path | None
    """The live rules that synet did not push. Give these to `mine`, or mined pairs would come back as your own."""
    queries: Path | None
    clicks: Path | None
    counts: dict[str, int]
    """The documents, rules, queries or events in each file, by its name."""
    warnings: tuple[str, ...] = ()


def pull(
    folder: StrPath,
    *,
    engine: str,
    url: str,
    index: str,
    history: StrPath | None = None,
    force: bool = False,
    **connection: Any,
) -> Pull:
    """Write an index's documents, its live rules and the queries that the engine has logged into a folder.

    `history` and `connection` are as for `push`. Nothing in the engine is changed.
    """
    check_output(folder, lambda existing: (existing / _LISTING).is_file(), force=force)
    files, warnings = _Files(Path(folder)), []
    with connected(engine, url, index, **connection) as live:
        documents = files.write("documents.jsonl", map(_line, live.documents()))
        rules = known = None
        try:
            live.locate()
        except EngineError:
            raise
        except SynetError as error:
            warnings.append(f"The rules were not read. {error}")
        else:
            rules, known = _write_rules(live, History(live, history), files)
        logs: dict[str, Path] = {}
        try:
            logs |= {name: files.write(f"{name}.jsonl", map(_line, rows)) for name, rows in live.logs().items()}
            if counts := {query: count for query, count in live.queries().items() if query.strip()}:
                table = delimited([("query", "count"), *sorted(counts.items(), key=lambda row: (-row[1], row[0]))])
                logs["queries"] = files.write("queries.csv", [table], len(counts))
        except EngineError as error:
            warnings.append(f"The queries were not read. {error}")
        else:
            warnings += ["The engine has logged no queries. If your site logs them, give those to mine."] * (not logs)
    files.finish()
    queries = logs.get("queries") or logs.get("ubi_queries")
    return Pull(documents, rules, known, queries, logs.get("ubi_events"), files.counts, tuple(warnings))


def _line(record: Record) -> str:
    return json.dumps(record, ensure_ascii=False) + "\n"


def _write_rules(live: Index, history: History, files: "_Files") -> tuple[Path | None, Path | None]:
    def write(name: str, items: list[Any]) -> Path | None:
        (ending, text), count = live.file(items), len(live.describe(items))
        return files.write(name + ending, [text + "\n"], count) if count else None

    items = live.read() + live.elsewhere
    theirs, ours = live.split(items, history.pushed())
    rules = write("synonyms", items)
    return rules, write("known", theirs) if ours else rules


class _Files:
    """The folder's files. Each takes its place when it is whole, and those of an earlier pull go at the end."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.counts: dict[str, int] = {}
        listing = folder / _LISTING
        self.earlier = listing.read_text().split() if listing.is_file() else []

    def write(self, name: str, pieces: Iterable[str], count: int | None = None) -> Path:
        self._list([*self.earlier, *self.counts, name])
        written = 0
        with write_atomically(self.folder / name, binary=True) as stream, bar(f"Reading {name}", None) as advance:
            for piece in pieces:
                stream.write(piece.encode(errors="replace"))
                advance(1)
                written += 1
        self.counts[name] = written if count is None else count
        return self.folder / name

    def finish(self) -> None:
        for name in set(self.earlier) - set(self.counts):
            (self.folder / Path(name).name).unlink(missing_ok=True)
        self._list(self.counts)

    def _list(self, names: Iterable[str]) -> None:
        with write_atomically(self.folder / _LISTING) as stream:
            stream.writelines(f"{name}\n" for name in dict.fromkeys(names))
