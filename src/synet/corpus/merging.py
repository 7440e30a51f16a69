"""Join shards into one corpus: one vocabulary, one token array and one list of sentences."""

from collections.abc import Callable
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from synet.core.simd import kernel, on_threads
from synet.corpus.matching import fold_tokens
from synet.corpus.numbering import Numbering
from synet.corpus.shards import write_table
from synet.corpus.tokeniser import SENTENCE

MERGED = (
    "tokens.bin",
    *(f"{name}.parquet" for name in ("words", "keys", "documents", "segments")),
    *(f"sentence_{name}.npy" for name in ("starts", "documents", "pages")),
    *(f"{name}.npy" for name in ("opens_paragraph", "repeats", "titles")),
)
"""The files that `Corpus` reads."""

_BLOCK = 1 << 16


def merge_shards(shards: list[Path], folder: Path) -> None:
    """Write the `MERGED` files. Words are numbered in the order in which the shards have them."""
    numbering = Numbering()
    ids, fresh_words = [], []
    for shard in shards:
        words = _read(shard, "words").to_series()
        numbers, fresh = numbering.add(words.hash().to_numpy())
        ids.append(numbers)
        fresh_words.append(words.gather(fresh).rechunk())
    words = pl.concat(fresh_words)
    del numbering, fresh_words

    (folder / "tokens.bin").write_bytes(b"")
    offsets = accumulate(((shard / "tokens.bin").stat().st_size for shard in shards), initial=0)
    jobs: list[Callable[[], object]] = [partial(_write_keys, words, folder), partial(_write_sentences, shards, folder)]
    jobs += [partial(_write_tokens, *shard, folder) for shard in zip(shards, ids, offsets, strict=False)]
    key_ids, _, *own_counts = on_threads(lambda job: job(), jobs)
    counts = np.zeros(len(words), np.int64)
    for numbers, own in zip(ids, own_counts, strict=True):
        counts[numbers] += own
    write_table(pl.DataFrame({"word": words, "key": key_ids, "count": counts}), folder, "words")


def _read(shard: Path, name: str) -> pl.DataFrame:
    return pl.read_parquet(shard / f"{name}.parquet", glob=False)


def _write_keys(words: pl.Series, folder: Path) -> NDArray[np.int32]:
    folded = fold_tokens(words)
    key_ids, fresh = Numbering().add(folded.hash().to_numpy())
    write_table(folded.gather(fresh).to_frame("key"), folder, "keys")
    return key_ids


def _write_sentences(shards: list[Path], folder: Path) -> None:
    tables = [_read(shard, "documents") for shard in shards]
    records = [np.fromfile(shard / "sentences.bin", SENTENCE) for shard in shards]
    for some, before in zip(records, accumulate((table["parts"].sum() for table in tables), initial=0), strict=False):
        some["document"] += before

    def column(name: str) -> NDArray[Any]:
        return np.concatenate([some[name] for some in records])

    documents, parts = pl.concat(tables), column("document")
    sizes = documents["parts"].to_numpy()
    owners = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)[parts]
    pages = parts + 1 - (np.cumsum(sizes, dtype=np.int32) - sizes)[owners]
    np.save(folder / "sentence_starts.npy", np.cumulative_sum(column("length"), dtype=np.int64, include_initial=True))
    np.save(folder / "sentence_documents.npy", owners)
    np.save(folder / "sentence_pages.npy", pages)
    np.save(folder / "titles.npy", documents["titled"].to_numpy()[owners] & (pages == 1))
    np.save(folder / "opens_paragraph.npy", column("opens_paragraph"))
    np.save(folder / "repeats.npy", ~pl.Series(column("hash")).is_first_distinct().to_numpy())
    write_table(documents.select("name", "paging"), folder, "documents")
    write_table(pl.concat(_read(shard, "segments") for shard in shards).unique(maintain_order=True), folder, "segments")


def _write_tokens(shard: Path, ids: NDArray[np.int32], offset: int, folder: Path) -> NDArray[np.int64]:
    """Put a shard's tokens in their place under the corpus's ids, and return how often each of its words comes."""
    counts, block = np.zeros(len(ids), np.int64), np.empty(_BLOCK, np.int32)
    with (shard / "tokens.bin").open("rb") as source, (folder / "tokens.bin").open("r+b") as target:
        target.seek(offset)
        while size := source.readinto(block.data) // block.itemsize:
            _renumber(block[:size], ids, counts)
            target.write(block[:size].data)
    return counts


@kernel
def _renumber(tokens: NDArray[np.int32], ids: NDArray[np.int32], counts: NDArray[np.int64]) -> None:
    for i in range(len(tokens)):
        counts[tokens[i]] += 1
        tokens[i] = ids[tokens[i]]
