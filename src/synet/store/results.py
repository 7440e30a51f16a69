"""What a run found, as one file under `mined/`, from which a fresh clone has the same sets and evidence.

A file is never changed, and the latest by name is the one that counts, so two clones that both mine do not conflict.
Each is JSON Lines in one LZMA stream, whose bytes share nothing with another run's. Git would take two similar files,
one deleted and one added, for a rename, and two renames of one file are a conflict.
"""

import hashlib
import json
import lzma
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import chain, islice
from pathlib import Path
from typing import Any

from synet.core.errors import InputError
from synet.core.files import write_atomically
from synet.core.layout import MINED
from synet.records import Pair, Rule, SynonymSet
from synet.store.database import to_json
from synet.store.rows import parse_pair, parse_rule, parse_set, rule_row, set_row

_NAME = re.compile(r"\d{4}-\d\d-\d\d-\d{6}-[0-9a-f]{12}\.jsonl\.lzma")
_TIME = "%Y-%m-%d-%H%M%S"


@dataclass(frozen=True, slots=True)
class Run:
    """A run's own results, before any threshold or decision."""

    sets: list[SynonymSet]
    pairs: list[Pair]
    rules: list[Rule]
    guarded: list[str]
    summary: dict[str, Any]
    earlier_threshold: float | None = None
    """The threshold before this run, if the run moved it."""


def run_files(folder: Path) -> list[Path]:
    """Oldest first."""
    try:
        return [folder / MINED / name for name in sorted(os.listdir(folder / MINED)) if _NAME.fullmatch(name)]  # noqa: PTH208
    except FileNotFoundError:
        return []


def run_stamp(folder: Path) -> list[Any] | None:
    """What changes when another run counts."""
    try:
        return next(
            ([path.name, path.stat().st_size, path.stat().st_mtime_ns] for path in run_files(folder)[-1:]), None
        )
    except FileNotFoundError:  # git is at work
        return None


def pack_run(run: Run, evidence: Iterable[str], time: str) -> bytes:
    """The file's bytes. `evidence` is the run's pairs, as the index has them."""
    head = {"time": time, "summary": run.summary, "guarded": run.guarded, "earlier_threshold": run.earlier_threshold}
    lines = chain(
        [to_json(head)],
        (f'["set",{to_json(name)},{terms},{details or "null"}]' for name, terms, details in map(set_row, run.sets)),
        (f'["rule",{rule_row(rule)}]' for rule in run.rules),
        (f'["pairs",{records}]' for records in evidence),
    )
    compressor = lzma.LZMACompressor(lzma.FORMAT_ALONE, preset=0)
    # In large pieces, so that another thread can work meanwhile.
    pieces = ("\n".join([*some, ""]).encode() for some in iter(lambda: list(islice(lines, 20_000)), []))
    return b"".join([*map(compressor.compress, pieces), compressor.flush()])


def write_run(folder: Path, content: bytes, time: datetime | None = None) -> None:
    """Save a packed run as the latest, or under a time of its own."""
    if time is None:
        taken = (datetime.strptime(path.name[:17], _TIME).replace(tzinfo=UTC) for path in run_files(folder)[-1:])
        time = max([datetime.now(UTC), *(latest + timedelta(seconds=1) for latest in taken)])
    with write_atomically(folder / MINED / f"{time:{_TIME}}-{checksum(content)}.jsonl.lzma", binary=True) as stream:
        stream.write(content)


def is_whole(path: Path) -> bool:
    return checksum(path.read_bytes()) in path.name


def read_run(path: Path) -> Run:
    if not is_whole(path):
        raise InputError(path, "the file is damaged. Restore it from git, or run `synet mine` again.")
    with lzma.open(path, "rt", encoding="utf-8", newline="\n") as lines:
        head = json.loads(next(lines))
        run = Run([], [], [], head["guarded"], head["summary"], head["earlier_threshold"])
        for kind, *row in map(json.loads, lines):
            if kind == "set":
                run.sets.append(parse_set(*row))
            elif kind == "rule":
                run.rules.append(parse_rule(*row))
            else:
                run.pairs.extend(map(parse_pair, *row))
    return run


def checksum(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=6).hexdigest()
