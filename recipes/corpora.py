"""The corpora that models learn from, each taken through the stages once. Delete one's folder to have it built anew."""

from functools import cache
from itertools import islice
from pathlib import Path

from recipes import DATA, ENCODER_CACHE, RUNS, moedict
from synet.corpus import Corpus, TermStream, build_corpus, build_stream, read_documents
from synet.encoder import Encoder, default_encoder
from synet.vectors import Vectors, train_vectors
from synet.vectors.neighbours import Neighbours, find_neighbours
from synet.vectors.ranker.evidence import Evidence, assemble_evidence, gather_evidence
from synet.vectors.ranker.ranking import Ranking

FOLDER = RUNS / "corpora"
RATINGS = DATA / "similarity"
_WIKIPEDIA = DATA / "wikipedia"
SOURCES = {
    "wiki": lambda: _WIKIPEDIA,
    "wiki-shard": lambda: _WIKIPEDIA / "core-00.txt.xz",
    "wiki-pages": lambda: (document.text for document in islice(read_documents(_WIKIPEDIA / "core-01.txt.xz"), 250)),
    "postgres": lambda: Path("/usr/share/doc/postgresql-doc-15/html"),
    "moedict": lambda: moedict.documents(moedict.read_senses()),
}


@cache
def encoder(language: str) -> Encoder:
    return default_encoder(language, cache=ENCODER_CACHE)


def derived(name: str) -> Path:
    return FOLDER / name / "derived"


@cache
def corpus(name: str) -> Corpus:
    folder = derived(name) / "corpus"
    return Corpus(folder) if (folder / "corpus.json").exists() else build_corpus(SOURCES[name](), folder)


def stream(name: str) -> TermStream:
    if not (derived(name) / "stream" / "stream.json").exists():
        build_stream(corpus(name), derived(name) / "stream")
    return TermStream(derived(name) / "stream")


def vectors(name: str) -> tuple[Vectors, Neighbours]:
    folder = derived(name)
    if not (folder / "neighbours" / "scores.npy").exists():
        find_neighbours(train_vectors(stream(name), folder / "vectors"), folder / "neighbours")
    return Vectors.load(folder / "vectors"), Neighbours.load(folder / "neighbours")


def evidence(name: str) -> Evidence:
    folder, (space, neighbours) = derived(name) / "ranking", vectors(name)
    if not (folder / "joins.npy").exists():
        gather_evidence(space, neighbours, stream(name), encoder(space.language)).save(folder)
    return Evidence.load(folder, space, neighbours)


def without_encoder(name: str) -> Evidence:
    full = evidence(name)
    return assemble_evidence(full.vectors, full.neighbours, stream(name), None, full.place)


def ranking(name: str) -> Ranking:
    """By the ranker that ships now."""
    found = evidence(name)
    return Ranking(found, encoder(found.vectors.language))
