"""Build a corpus folder: one shard for each group of files, then one token array over them all."""

import json
import shutil
import uuid
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from synet.core.errors import SynetError
from synet.core.files import StrPath, write_atomically
from synet.core.keys import digest, file_stamp
from synet.core.progress import bar
from synet.core.workers import run_jobs
from synet.corpus.documents import Document
from synet.corpus.index import Corpus
from synet.corpus.merging import merge_shards
from synet.corpus.readers import read_file
from synet.corpus.shards import write_shard
from synet.corpus.sources import Source, split_sources

_VERSION = 4
_SHARD_BYTES = 1 << 22


def build_corpus(
    sources: Source, folder: StrPath, *, columns: Sequence[str] = (), language: str | None = None
) -> Corpus:
    """Read and tokenise a corpus into `folder`. Files that an earlier call read, and that are unchanged, are not read.

    `columns` names the text columns of tables and JSON records. `language` is an ISO 639-1 code, detected by default.
    """
    folder = Path(folder).resolve()
    files, streams = split_sources(sources, columns)
    shards = _read_files(files, columns, folder / "shards")
    shards += [_read_stream(stream, folder / "shards") for stream in streams]
    key = digest([shard.name for shard in shards], language)
    summary = folder / "corpus.json"
    if not summary.exists() or json.loads(summary.read_bytes())["key"] != key:
        if not any((shard / "tokens.bin").stat().st_size for shard in shards):
            raise SynetError("The corpus has no text. Check the paths, or name the text column with --column.")
        summary.unlink(missing_ok=True)
        merge_shards(shards, folder)
        with write_atomically(summary) as stream:
            json.dump({"key": key, "language": language}, stream)
    for stale in set((folder / "shards").iterdir()) - set(shards):
        shutil.rmtree(stale)
    return Corpus(folder)


def _read_files(files: list[Path], columns: Sequence[str], home: Path) -> list[Path]:
    """The shards that hold these files, in the files' order. A shard is kept while all its files are unchanged."""
    home.mkdir(parents=True, exist_ok=True)
    stamps = {file: digest(_VERSION, file_stamp(file), list(columns)) for file in files}
    unread = {stamp: file for file, stamp in stamps.items()}
    shard_of: dict[str, Path] = {}
    for manifest in sorted(home.glob("*/files.json")):
        held = json.loads(manifest.read_bytes())
        if unread.keys() >= set(held):
            for stamp in held:
                shard_of[stamp] = manifest.parent
                del unread[stamp]

    jobs = [(group, [stamps[file] for file in group]) for group in _groups(unread.values())]
    with bar("Reading", sum(file.stat().st_size for file in unread.values())) as advance:
        for (group, held), shard in zip(
            jobs, run_jobs(_read_group, (home, columns), jobs, holds_gil=True), strict=True
        ):
            shard_of.update(dict.fromkeys(held, shard))
            advance(sum(file.stat().st_size for file in group))
    return list(dict.fromkeys(shard_of[stamp] for stamp in stamps.values()))


def _read_group(home: Path, columns: Sequence[str], files: list[Path], stamps: list[str]) -> Path:
    """The list of a shard's files is written last, so a shard that was cut short is never taken for whole."""
    shard = home / digest(stamps)
    shutil.rmtree(shard, ignore_errors=True)
    write_shard(chain.from_iterable(read_file(file, columns) for file in files), shard)
    with write_atomically(shard / "files.json") as stream:
        json.dump(stamps, stream)
    return shard


def _groups(files: Iterable[Path]) -> Iterator[list[Path]]:
    group: list[Path] = []
    size = 0
    for file in files:
        group.append(file)
        size += file.stat().st_size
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
