"""Build a corpus folder: one shard for each group of files, then one token array over them all."""

import json
import shutil
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import Any

from synet.core.checksums import checksums
from synet.core.errors import SynetError
from synet.core.files import StrPath, write_atomically
from synet.core.keys import digest, file_stamp
from synet.core.memory import collecting_often
from synet.core.progress import bar, note
from synet.core.workers import run_jobs
from synet.corpus.documents import Document
from synet.corpus.index import Corpus
from synet.corpus.merging import MERGED, merge_shards
from synet.corpus.readers import Reading, Report
from synet.corpus.shards import write_shard
from synet.corpus.sources import File, Source, split_sources

_VERSION = 5
_SHARD_BYTES = 1 << 22


@collecting_often()
def build_corpus(
    sources: Source,
    folder: StrPath,
    *,
    columns: Sequence[str] = (),
    language: str | None = None,
    encoding: str | None = None,
    quiet: bool = False,
) -> Corpus:
    """Read and tokenise a corpus into `folder`. Files that an earlier call read, and that are unchanged, are not read.

    `columns` names the text columns of tables and JSON records. `language` is an ISO 639-1 code, detected by default.
    `encoding` is that of the text files which name none, UTF-8 by default. A caller that shows `Corpus.notes` itself
    asks for `quiet`. Whatever is damaged in `folder` is made again.
    """
    folder = Path(folder).resolve()
    reading = Reading(columns, encoding)
    files, streams = split_sources(sources, reading)
    shards = _read_files(files, reading, folder / "shards")
    shards += [_read_stream(stream, folder / "shards") for stream in streams]
    if not any((shard / "tokens.bin").stat().st_size for shard in shards):
        remedy = reading.report.warnings() or ["Check the paths, or name the text column with --column."]
        raise SynetError(" ".join(["The corpus has no text.", *remedy]))

    key, notes = digest([shard.name for shard in shards], language), reading.report.notes()
    manifest = folder / "corpus.json"
    summary = _read_manifest(manifest)
    if summary.get("key") != key:
        manifest.unlink(missing_ok=True)
        merge_shards(shards, folder)
        summary = {"key": key, "language": language, "checksums": checksums(folder, MERGED)}
    if summary.get("notes") != notes:
        _write_manifest(manifest, summary | {"notes": notes})
    for stale in set((folder / "shards").iterdir()) - set(shards):
        shutil.rmtree(stale, ignore_errors=True)
    for line in () if quiet else notes:
        note(line)
    return Corpus(folder)


def _read_files(files: list[File], reading: Reading, home: Path) -> list[Path]:
    """The shards that hold these files, in the files' order. A shard is kept while all its files are unchanged."""
    home.mkdir(parents=True, exist_ok=True)
    settings = list(reading.columns), reading.encoding
    stamps = {file: digest(_VERSION, file_stamp(file.path), file.is_named, settings) for file in files}
    unread = {stamp: file for file, stamp in stamps.items()}
    shard_of: dict[str, Path] = {}
    manifests: dict[Path, dict[str, Any]] = {}
    for shard in sorted(home.iterdir()):
        manifest = _read_manifest(shard / "shard.json")
        if manifest and unread.keys() >= set(manifest["files"]):
            manifests[shard] = manifest
            for stamp in manifest["files"]:
                shard_of[stamp] = shard
                del unread[stamp]

    jobs = [(group, [stamps[file] for file in group]) for group in _groups(unread.values())]
    with bar("Reading", sum(file.path.stat().st_size for file in unread.values())) as advance:
        results = run_jobs(_read_group, (home, *settings), jobs, holds_gil=True)
        for (group, held), (shard, manifest) in zip(jobs, results, strict=True):
            manifests[shard] = manifest
            shard_of.update(dict.fromkeys(held, shard))
            advance(sum(file.path.stat().st_size for file in group))
    shards = list(dict.fromkeys(shard_of[stamp] for stamp in stamps.values()))
    for shard in shards:
        reading.report.add(Report(**manifests[shard]["report"]))
    return shards


def _read_group(
    home: Path, columns: Sequence[str], encoding: str | None, files: list[File], stamps: list[str]
) -> tuple[Path, dict[str, Any]]:
    """A shard's manifest is written last, so a shard that was cut short is never taken for whole."""
    shard, reading = home / digest(stamps), Reading(columns, encoding)
    shutil.rmtree(shard, ignore_errors=True)
    write_shard(chain.from_iterable(file.read(reading) for file in files), shard)
    sums = checksums(shard, (path.name for path in shard.iterdir()))
    manifest = {"files": stamps, "report": asdict(reading.report), "checksums": sums}
    _write_manifest(shard / "shard.json", manifest)
    return shard, manifest


def _groups(files: Iterable[File]) -> Iterator[list[File]]:
    group: list[File] = []
    size = 0
    for file in files:
        group.append(file)
        size += file.path.stat().st_size
        if size >= _SHARD_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group


def _read_stream(documents: Iterator[Document], home: Path) -> Path:
    """A shard named after its content, so that the same text again changes nothing downstream."""
    draft = home / uuid.uuid4().hex
    write_shard(documents, draft)
    shard = home / digest(*sorted(draft.iterdir()))
    shutil.rmtree(shard, ignore_errors=True)
    return draft.rename(shard)


def _write_manifest(path: Path, manifest: dict[str, Any]) -> None:
    with write_atomically(path) as stream:
        json.dump(manifest, stream)


def _read_manifest(path: Path) -> dict[str, Any]:
    """What was written about a folder, or nothing if that or any file that it lists is missing or damaged."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        manifest: dict[str, Any] = json.loads(path.read_bytes())
        if manifest["checksums"] == checksums(path.parent, manifest["checksums"]):
            return manifest
    return {}
