"""Build a corpus folder: one shard for each group of files, then one token array over them all."""

import json
import shutil
import uuid
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from synet.corpus.documents import Document
from synet.corpus.index import Corpus
from synet.corpus.language import detect_language
from synet.corpus.matching import fold_tokens
from synet.corpus.readers import read_file
from synet.corpus.shards import write_shard
from synet.corpus.sources import Source, split_sources
from synet.corpus.tokeniser import SENTENCE
from synet.errors import SynetError
from synet.files import StrPath, write_atomically
from synet.keys import digest, file_stamp
from synet.progress import bar
from synet.simd import kernel
from synet.workers import run_jobs

_VERSION = 3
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
        _merge(shards, folder)
        language = language or detect_language(Corpus(folder, summary={}).sample())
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


@kernel
def _renumber(local: NDArray[np.int32], ids: NDArray[np.int32], counts: NDArray[np.int64]) -> NDArray[np.int32]:
    """A shard's tokens under the corpus's ids, counted on the way."""
    tokens = np.empty(len(local), np.int32)
    for i in range(len(local)):
        tokens[i] = ids[local[i]]
        counts[tokens[i]] += 1
    return tokens


def _merge(shards: list[Path], folder: Path) -> None:
    def column(name: str) -> pl.LazyFrame:
        return pl.scan_parquet([shard / f"{name}.parquet" for shard in shards], glob=False)

    words = column("words").unique(maintain_order=True).collect().with_row_index("id")
    counts = np.zeros(len(words), np.int64)
    parts = []
    documents = 0
    with (folder / "tokens.bin").open("wb") as token_file:
        for shard in shards:
            own = pl.read_parquet(shard / "words.parquet", glob=False)
            ids = own.join(words, on="words", how="left", maintain_order="left")["id"].to_numpy().astype(np.int32)
            with (shard / "tokens.bin").open("rb") as local:
                while block := local.read(1 << 24):
                    token_file.write(_renumber(np.frombuffer(block, np.int32), ids, counts).data)
            parts.append(np.fromfile(shard / "sentences.bin", SENTENCE))
            parts[-1]["document"] += documents
            documents += len(pl.read_parquet(shard / "documents.parquet", glob=False))
    sentences = np.concatenate(parts)
    np.save(folder / "sentence_starts.npy", np.concatenate([[0], np.cumsum(sentences["length"], dtype=np.int64)]))
    np.save(folder / "sentence_documents.npy", sentences["document"])
    np.save(folder / "opens_paragraph.npy", sentences["opens_paragraph"])
    np.save(folder / "repeats.npy", ~pl.Series(sentences["hash"]).is_first_distinct().to_numpy())

    folded = fold_tokens(words["words"])
    keys = folded.unique(maintain_order=True)
    key_ids = folded.replace_strict(keys, pl.int_range(len(keys), eager=True), return_dtype=pl.Int32)
    pl.DataFrame({"word": words["words"], "key": key_ids, "count": counts}).write_parquet(folder / "words.parquet")
    keys.rename("key").to_frame().write_parquet(folder / "keys.parquet")
    column("segments").unique(maintain_order=True).sink_parquet(folder / "segments.parquet")
    column("documents").sink_parquet(folder / "documents.parquet")
