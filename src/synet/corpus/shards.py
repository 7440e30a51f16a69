"""Turn some documents into a shard: a folder of token ids, with a vocabulary of its own."""

import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import polars as pl

from synet.corpus.documents import Document
from synet.corpus.tokens import GLUE, segment, split_sentences, tidy, tokenise
from synet.words import HAN

SENTENCE = np.dtype([("length", "i4"), ("document", "i4"), ("opens_paragraph", "?"), ("hash", "u8")])
_BATCH_CHARACTERS = 1 << 21


def write_shard(documents: Iterable[Document], folder: Path) -> None:
    """Write `tokens.bin`, `sentences.bin`, and the `words`, `segments` and `documents` that they refer to."""
    folder.mkdir(parents=True)
    ids: dict[str, int] = {}
    segments: set[str] = set()
    names: list[str] = []
    with (folder / "tokens.bin").open("wb") as token_file, (folder / "sentences.bin").open("wb") as sentence_file:
        for batch in _batches(documents, names):
            texts = segment(batch["text"])
            segments.update(texts.str.extract_all(f"[{HAN}](?:{GLUE}[{HAN}])+").explode().drop_nulls().unique())
            lists = tokenise(texts)
            tokens = lists.explode()
            words = tokens.unique(maintain_order=True)
            numbers = [ids.setdefault(word, len(ids)) for word in words.to_list()]
            token_file.write(tokens.replace_strict(words, numbers, return_dtype=pl.Int32).to_numpy().tobytes())

            sentences = np.empty(len(batch), SENTENCE)
            sentences["length"] = lists.list.len()
            sentences["document"], sentences["opens_paragraph"] = batch["document"], batch["opens_paragraph"]
            sentences["hash"] = [_fingerprint(text) for text in texts.cast(pl.Binary).to_list()]
            sentence_file.write(sentences.tobytes())
    plain_segments = sorted(word.replace(GLUE, "") for word in segments)
    for name, values in (("words", list(ids)), ("segments", plain_segments), ("documents", names)):
        pl.DataFrame({name: values}, schema={name: pl.String}).write_parquet(folder / f"{name}.parquet")


def _fingerprint(text: bytes) -> int:
    """64 bits that, unlike Polars' own hash, stay the same from one release to the next."""
    return zlib.crc32(text) << 32 | zlib.adler32(text)


def _batches(documents: Iterable[Document], names: list[str]) -> Iterator[pl.DataFrame]:
    """Tables of tidy sentences. The name of each document is added to `names`."""
    rows: list[tuple[str, int, bool]] = []
    size = 0
    for document in documents:
        for paragraph in document.text.splitlines():
            rows.extend((text, len(names), not i) for i, text in enumerate(split_sentences(paragraph)))
            size += len(paragraph)
            if size > _BATCH_CHARACTERS:
                yield from _table(rows)
                rows, size = [], 0
        names.append(document.name.encode(errors="replace").decode())
    yield from _table(rows)


def _table(rows: list[tuple[str, int, bool]]) -> Iterator[pl.DataFrame]:
    schema = {"text": pl.String, "document": pl.Int32, "opens_paragraph": pl.Boolean}
    table = pl.DataFrame(rows, schema=schema, orient="row")
    table = table.with_columns(tidy(table["text"])).filter(pl.col("text") != "")
    if len(table):
        yield table
