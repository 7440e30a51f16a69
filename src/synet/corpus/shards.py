"""Turn some documents into a shard: a folder of token ids, with a vocabulary of its own."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl

from synet.corpus.characters import DOCUMENT_END
from synet.corpus.documents import PAGE_BREAK, Document
from synet.corpus.tokeniser import Tokeniser

_BATCH_CHARACTERS = 1 << 18
_DOCUMENTS = pl.Schema({"name": pl.String, "parts": pl.Int32, "titled": pl.Boolean, "paging": pl.String})


def write_shard(documents: Iterable[Document], folder: Path) -> None:
    """Write `tokens.bin`, `sentences.bin`, and the `words`, `segments` and `documents` that they refer to.

    What the tokeniser numbers as documents are their parts: a title and the rest, or pages.
    """
    folder.mkdir(parents=True)
    tokeniser = Tokeniser()
    rows: list[tuple[str, int, bool, str]] = []
    with (folder / "tokens.bin").open("wb") as token_file, (folder / "sentences.bin").open("wb") as sentence_file:
        for batch in _batches(documents, rows):
            tokens, sentences = tokeniser.read(batch)
            token_file.write(tokens.data)
            sentence_file.write(sentences.tobytes())
    for name, values in (("words", tokeniser.words), ("segments", sorted(tokeniser.segments))):
        write_table(pl.Series(name, values, pl.String).to_frame(), folder, name)
    write_table(pl.DataFrame(rows, _DOCUMENTS, orient="row"), folder, "documents")


def write_table(table: pl.DataFrame, folder: Path, name: str) -> None:
    table.write_parquet(folder / f"{name}.parquet", compression="lz4", statistics=False)


def _batches(documents: Iterable[Document], rows: list[tuple[str, int, bool, str]]) -> Iterator[str]:
    """Whole paragraphs, a few hundred kilobytes at a time. Each document adds its row to `rows`."""
    parts: list[str] = []
    size = 0
    for document in documents:
        text, start = document.text.replace(DOCUMENT_END, "\n"), 0
        if document.paging:
            text = text.replace(PAGE_BREAK, DOCUMENT_END)
        elif document.titled:
            text = text.replace("\n", DOCUMENT_END, 1)
        name = document.name.encode(errors="replace").decode()
        rows.append((name, text.count(DOCUMENT_END) + 1, document.titled, document.paging))
        while end := text.find("\n", start + max(0, _BATCH_CHARACTERS - size)) + 1:
            yield "".join([*parts, text[start:end]])
            parts, size, start = [], 0, end
        parts += text[start:], DOCUMENT_END
        size += len(text) - start + 1
        if size > _BATCH_CHARACTERS:
            yield "".join(parts)
            parts, size = [], 0
    yield "".join(parts)
