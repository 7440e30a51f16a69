"""Turn some documents into a shard: a folder of token ids, with a vocabulary of its own."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl

from synet.corpus.documents import Document
from synet.corpus.sentences import glue_words, mark_sentences
from synet.corpus.tokeniser import DOCUMENT_END, PARAGRAPH_END, Tokeniser

_BATCH_CHARACTERS = 1 << 18


def write_shard(documents: Iterable[Document], folder: Path) -> None:
    """Write `tokens.bin`, `sentences.bin`, and the `words`, `segments` and `documents` that they refer to."""
    folder.mkdir(parents=True)
    tokeniser = Tokeniser()
    segments: set[str] = set()
    names: list[str] = []
    with (folder / "tokens.bin").open("wb") as token_file, (folder / "sentences.bin").open("wb") as sentence_file:
        for batch in _batches(documents, names, segments):
            tokens, sentences = tokeniser.read(batch)
            token_file.write(tokens.tobytes())
            sentence_file.write(sentences.tobytes())
    for name, values in (("words", tokeniser.words), ("segments", sorted(segments)), ("documents", names)):
        pl.DataFrame({name: values}, schema={name: pl.String}).write_parquet(folder / f"{name}.parquet")


def _batches(documents: Iterable[Document], names: list[str], segments: set[str]) -> Iterator[str]:
    """Whole paragraphs, marked up for the tokeniser. Each document's name is added to `names`."""
    parts: list[str] = []
    size = 0
    for document in documents:
        for paragraph in filter(None, document.text.splitlines()):
            parts += glue_words(mark_sentences(paragraph), segments), PARAGRAPH_END
            size += len(paragraph)
            if size > _BATCH_CHARACTERS:
                yield "".join(parts)
                parts, size = [], 0
        parts.append(DOCUMENT_END)
        names.append(document.name.encode(errors="replace").decode())
    yield "".join(parts)
