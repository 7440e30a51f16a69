"""Vectors for the terms of a corpus: trained on it, or taken from the user's file."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from synet.core.errors import InputError, SynetError
from synet.core.files import StrPath, check_output
from synet.core.progress import note
from synet.vectors.files import MAX_DIMENSIONS, is_our_vectors, read_vectors, write_vectors
from synet.vectors.space import Vectors, unit_rows

if TYPE_CHECKING:
    from synet.corpus import TermStream

MIN_TOKENS = 2000
PLENTY = 40_000_000
"""Tokens from which common words have examples to spare."""


class TooLittleText(SynetError):
    """The corpus is too small to learn vectors from."""


class Schedule(NamedTuple):
    """The defaults are word2vec's."""

    epochs: int
    rate: float = 0.025
    window: int = 5
    sample: float = 1e-3
    """The frequency from which a term is thinned out."""
    centred: bool = False
    """Whether the vectors' common direction is taken out afterwards."""


def brisk_schedule(tokens: int) -> Schedule:
    """For `mine`, whose ranker does as well on fewer epochs at a higher rate.

    Thinning more widens a window, so it is narrowed, and leaves rare terms crowded together, so they are centred.
    """
    if tokens >= PLENTY:
        return Schedule(3, 0.05, window=3, sample=1e-4, centred=True)
    return Schedule(_count_epochs(tokens, 4, 25, 9_000_000), 0.045)


def _count_epochs(tokens: int, usual: int, most: int, enough: int) -> int:
    """Short of `enough` tokens in all epochs together, all vectors point much one way."""
    return min(max(usual, enough // max(tokens, 1)), most)


def train_vectors(
    stream: "TermStream",
    folder: StrPath | None = None,
    *,
    dimensions: int = 200,
    window: int | None = None,
    epochs: int | None = None,
    seed: int = 1,
    reproducible: bool = False,
) -> Vectors:
    """Train skip-gram vectors for the stream's terms, and keep them in `folder` if one is given.

    A number of `epochs` is taken with word2vec's settings. Without one, the `brisk_schedule` holds.
    With `reproducible`, training takes one thread, and a seed gives the same bits each time on one kind of processor.
    """
    from synet.vectors.skipgram import train_skipgram

    schedule = brisk_schedule(len(stream.ids)) if epochs is None else Schedule(epochs)
    window = schedule.window if window is None else window
    if not 0 < dimensions <= MAX_DIMENSIONS or not 0 < window <= 1000 or schedule.epochs < 1:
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
        epochs=schedule.epochs,
        rate=schedule.rate,
        sample=schedule.sample,
        seed=seed,
        threads=1 if reproducible else None,
    )
    if schedule.centred:
        matrix = unit_rows(matrix)
        matrix -= matrix.mean(axis=0)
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
        epochs = _count_epochs(len(stream.ids), 5, 40, 20_000_000) if epochs is None else epochs
        vectors = train_vectors(
            stream, dimensions=dimensions, window=window, epochs=epochs, seed=seed, reproducible=reproducible
        )
    if output is not None:
        write_vectors(vectors, output)
    return vectors
