"""Vectors for the terms of a corpus: trained on it, or taken from the user's file."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import numpy as np

from synet.core.errors import InputError, SynetError
from synet.core.files import StrPath, check_output
from synet.core.progress import note
from synet.vectors.files import MAX_DIMENSIONS, is_our_vectors, read_vectors, write_vectors
from synet.vectors.space import Vectors

if TYPE_CHECKING:
    from synet.corpus import TermStream

MIN_TOKENS = 2000
BRISK_RATE, _WORD2VEC_RATE = 0.045, 0.025
"""The first is for `mine`, whose ranker does as well on fewer epochs at that rate."""
_EPOCHS = {BRISK_RATE: (4, 25, 9_000_000), _WORD2VEC_RATE: (5, 40, 20_000_000)}
"""The usual number, the most, and the tokens in all epochs together short of which all vectors point much one way."""


class TooLittleText(SynetError):
    """The corpus is too small to learn vectors from."""


def count_epochs(tokens: int, rate: float = BRISK_RATE) -> int:
    """Four or five, or more for a small corpus."""
    usual, most, enough = _EPOCHS[rate]
    return min(max(usual, enough // max(tokens, 1)), most)


def train_vectors(
    stream: "TermStream",
    folder: StrPath | None = None,
    *,
    dimensions: int = 200,
    window: int = 5,
    epochs: int | None = None,
    seed: int = 1,
    reproducible: bool = False,
) -> Vectors:
    """Train skip-gram vectors for the stream's terms, and keep them in `folder` if one is given.

    A number of `epochs` is taken at word2vec's learning rate. Without one, fewer are taken at a higher rate.
    With `reproducible`, training takes one thread, and a seed gives the same bits each time on one kind of processor.
    """
    from synet.vectors.skipgram import train_skipgram

    if not 0 < dimensions <= MAX_DIMENSIONS or not 0 < window <= 1000 or (epochs is not None and epochs < 1):
        raise SynetError(f"Choose 1 to {MAX_DIMENSIONS:,} dimensions, a window of 1 to 1,000, and at least one epoch.")
    counts = np.asarray(stream.counts)
    if len(counts) < 2 or counts.sum() < MIN_TOKENS:
        raise TooLittleText(
            f"The corpus is too small for vectors: its recurring terms make {int(counts.sum()):,} tokens, "
            f"and at least {MIN_TOKENS:,} are needed. Add more text."
        )
    matrix, _ = train_skipgram(
        stream.ids,
        stream.sentence_starts,
        counts,
        dimensions=dimensions,
        window=window,
        epochs=epochs or count_epochs(len(stream.ids)),
        rate=_WORD2VEC_RATE if epochs else BRISK_RATE,
        seed=seed,
        threads=1 if reproducible else None,
    )
    vectors = Vectors(list(stream.terms), np.ascontiguousarray(matrix), stream.language)
    if folder is not None:
        vectors.save(folder)
    return vectors


def adopt_vectors(path: StrPath, stream: "TermStream", folder: StrPath, encoding: str | None = None) -> Vectors:
    """Keep in `folder` the vectors that the user's file has for the stream's terms, in the stream's order."""
    brought = read_vectors(path, encoding=encoding)
    rows = {term: row for term in stream.terms if (row := brought.find(term)) is not None}
    if len(rows) < 2:
        raise InputError(path, "it has no vectors for the corpus's terms. Give vectors of the corpus's language.")
    note(f"{path} has vectors for {len(rows):,} of the corpus's {len(stream.terms):,} terms.")
    vectors = Vectors(list(rows), brought.matrix[list(rows.values())], stream.language)
    vectors.save(folder)
    return vectors


def embed(
    sources: Any,
    output: StrPath | None = None,
    *,
    columns: Sequence[str] = (),
    language: str | None = None,
    encoding: str | None = None,
    min_count: int | None = None,
    phrases: bool = False,
    dimensions: int = 200,
    window: int = 5,
    epochs: int | None = None,
    seed: int = 1,
    reproducible: bool = False,
    force: bool = False,
) -> Vectors:
    """Train vectors on files, folders, texts or a data frame, and write them to `output` if it is given.

    With `phrases`, collocations such as "New York" are terms too. The other settings are those of `train_vectors`.
    """
    from synet.corpus import build_corpus, build_stream

    if output is not None:
        check_output(output, is_our_vectors, force=force)
    with TemporaryDirectory(prefix="synet-", ignore_cleanup_errors=True) as scratch:
        corpus = build_corpus(sources, Path(scratch, "corpus"), columns=columns, language=language, encoding=encoding)
        stream = build_stream(corpus, Path(scratch, "stream"), min_count=min_count, collocations=phrases)
        epochs = count_epochs(len(stream.ids), _WORD2VEC_RATE) if epochs is None else epochs
        vectors = train_vectors(
            stream, dimensions=dimensions, window=window, epochs=epochs, seed=seed, reproducible=reproducible
        )
    if output is not None:
        write_vectors(vectors, output)
    return vectors
