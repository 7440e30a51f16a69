"""Everything that the ranker knows of a vocabulary. No trained model has a part in it."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from synet.core.files import StrPath
from synet.core.memory import return_free_memory
from synet.core.simd import LANES, aligned
from synet.vectors import Vectors
from synet.vectors.embedding import brisk_schedule
from synet.vectors.neighbours.clustered import search_clusters
from synet.vectors.neighbours.intimacy import pair_cosines
from synet.vectors.neighbours.lists import Neighbours
from synet.vectors.ranker.lookalikes import lookalikes
from synet.vectors.ranker.usage import LONGEST_LIST, count_joins
from synet.vectors.skipgram import train_skipgram
from synet.vectors.space import load_array, save_arrays, unit_rows

if TYPE_CHECKING:
    from synet.corpus import TermStream
    from synet.encoder import Encoder

MANY_TERMS = 50_000
"""A smaller vocabulary leaves too little memory behind to be worth the time of returning it."""
_BLOCK = 8192
_BLEND_ENCODER_DIMENSIONS = 192
_LINK_COSINE = 0.3
"""Terms that are spelled alike are candidates only if their blended vectors are at least this close."""


@dataclass(frozen=True, eq=False)
class Evidence:
    """Arrays with a row for each term of `vectors`. Those that need a corpus or an encoder may be missing."""

    vectors: Vectors
    neighbours: Neighbours
    topic: np.ndarray
    """The skip-gram vectors less their mean: what a term is about."""
    blend_ids: np.ndarray
    """Most of each term's nearest others by `topic`, `place` and `encoded` together."""
    blend_scores: np.ndarray
    links: np.ndarray
    """Further candidate pairs, from spelling and patterns: (pairs, 2), in both orders, sorted."""
    encoded: np.ndarray | None = None
    place: np.ndarray | None = None
    """Vectors of what stands just before and after a term."""
    counts: np.ndarray | None = None
    joins: np.ndarray | None = None
    """How often a term meets each term of its row in `blend_ids`, as `count_joins` gives it."""

    def save(self, folder: StrPath) -> None:
        """Write the arrays. The vectors and their neighbours have folders of their own."""
        for field in fields(self)[2:]:
            if (array := getattr(self, field.name)) is None:
                Path(folder, f"{field.name}.npy").unlink(missing_ok=True)
            else:
                save_arrays(folder, **{field.name: array})

    @classmethod
    def load(cls, folder: StrPath, vectors: Vectors, neighbours: Neighbours) -> "Evidence":
        """Map what `save` wrote."""
        names = [field.name for field in fields(cls)[2:] if Path(folder, f"{field.name}.npy").exists()]
        return cls(vectors, neighbours, **{name: load_array(folder, name) for name in names})


def gather_evidence(
    vectors: Vectors,
    neighbours: Neighbours,
    stream: "TermStream | None",
    encoder: "Encoder | None",
    *,
    pairs: Iterable[tuple[str, str]] = (),
    reproducible: bool = False,
) -> Evidence:
    """Encode the terms, train their place vectors, and find their candidates."""
    encoded = None if encoder is None else encoder.embed([term.replace("_", " ") for term in vectors.terms])
    place = None if stream is None else train_places(stream, reproducible)[_stream_ids(vectors, stream)]
    return assemble_evidence(vectors, neighbours, stream, encoded, place, pairs)


def train_places(stream: "TermStream", reproducible: bool = False) -> np.ndarray:
    """A unit vector for each of the stream's terms, from the two words on each side of it, in their order."""
    schedule = brisk_schedule(len(stream.ids))
    _, outputs = train_skipgram(
        stream.ids,
        stream.sentence_starts,
        stream.counts,
        dimensions=96,
        window=2,
        epochs=schedule.epochs * 3 // 5,
        rate=schedule.rate,
        sample=schedule.sample,
        seed=1,
        threads=1 if reproducible else None,
        by_position=True,
        sharing=2,
    )
    stream.release()
    return _centred(unit_rows(outputs))


def assemble_evidence(
    vectors: Vectors,
    neighbours: Neighbours,
    stream: "TermStream | None",
    encoded: np.ndarray | None,
    place: np.ndarray | None,
    pairs: Iterable[tuple[str, str]] = (),
) -> Evidence:
    """The rest of `gather_evidence`, once the terms have their vectors."""
    topic = _centred(vectors.unit)
    parts = [topic, place, None if encoded is None else _condensed(encoded)]
    blend = _blended([part for part in parts if part is not None])
    del parts
    if len(vectors) >= MANY_TERMS:
        return_free_memory()
    nearest = Neighbours(*search_clusters(blend, min(LONGEST_LIST, len(blend) - 1)))

    alike = np.array(list(lookalikes(vectors.terms)), np.int32).reshape(-1, 2)
    alike = alike[pair_cosines(blend, alike[:, 0], alike[:, 1]) >= _LINK_COSINE]
    del blend
    found = [ends for pair in pairs if None not in (ends := [vectors.find(term) for term in pair])]
    links = np.concatenate([alike, np.array(found, np.int32).reshape(-1, 2)])
    links = np.unique(np.concatenate([links, links[:, ::-1]]), axis=0)

    counts = joins = None
    if stream is not None:
        ids, rows = _stream_ids(vectors, stream), np.full(len(stream.terms), -1)
        rows[ids] = np.arange(len(ids))
        counts, joins = np.asarray(stream.counts)[ids], count_joins(stream, rows, nearest.ids)
        stream.release()
    return Evidence(vectors, neighbours, topic, nearest.ids, nearest.scores, links, encoded, place, counts, joins)


def _blended(parts: list[np.ndarray]) -> np.ndarray:
    """The parts side by side at unit length. This is a run's largest array, so it is laid out to need no copy."""
    width = sum(part.shape[1] for part in parts)
    blend = aligned((len(parts[0]), -(-width // LANES) * LANES))
    for start in range(0, len(blend), _BLOCK):
        rows = slice(start, start + _BLOCK)
        blend[rows, :width] = unit_rows(np.hstack([part[rows] for part in parts]))
    return blend


def _stream_ids(vectors: Vectors, stream: "TermStream") -> np.ndarray:
    if vectors.terms == stream.terms:
        return np.arange(len(vectors))
    ids = {term: at for at, term in enumerate(stream.terms)}
    return np.array([ids[term] for term in vectors.terms])


def _centred(unit: np.ndarray) -> np.ndarray:
    return unit_rows(unit - unit.mean(axis=0))


def _condensed(encoded: np.ndarray) -> np.ndarray:
    """The encoder's vectors on their main axes, so that the search through the blend takes less time and memory."""
    mean = encoded.mean(axis=0)
    sample = encoded[:: max(len(encoded) // 20_000, 1)] - mean
    axes = np.linalg.eigh(sample.T @ sample).eigenvectors[:, -_BLEND_ENCODER_DIMENSIONS:]
    return unit_rows(encoded @ axes - mean @ axes)
