"""The corpora of these benchmarks, taken through the stages once. A stopped run goes on at its last finished stage."""

import os
import shutil
from itertools import islice
from pathlib import Path

from recipes import DATA, RUNS
from synet.corpus import TermStream, build_corpus, build_stream, read_documents
from synet.encoder import default_encoder
from synet.vectors import Vectors, train_vectors
from synet.vectors.neighbours import Neighbours, find_neighbours
from synet.vectors.ranker.evidence import Evidence, assemble_evidence, gather_evidence
from synet.vectors.ranker.model import load_model
from synet.vectors.ranker.ranking import Ranking

FOLDER = RUNS / "vectors"
WORDNET = Path(os.environ.get("WNSEARCHDIR", "/usr/share/wordnet"))
RATINGS = DATA / "similarity"


def sources(name: str):
    if name == "wiki":
        return DATA / "wikipedia"
    if name == "wiki-shard":
        return DATA / "wikipedia" / "core-00.txt.xz"
    if name == "wiki-pages":
        return (document.text for document in islice(read_documents(DATA / "wikipedia" / "core-01.txt.xz"), 250))
    if name == "postgres":
        return Path("/usr/share/doc/postgresql-doc-15/html")
    from recipes.chinese_triples import documents, read_senses

    return documents(read_senses())


def derived(name: str) -> Path:
    return FOLDER / name / "derived"


def stream(name: str) -> TermStream:
    if not (derived(name) / "stream" / "stream.json").exists():
        build_stream(build_corpus(sources(name), derived(name) / "corpus"), derived(name) / "stream")
        shutil.rmtree(derived(name) / "corpus")
    return TermStream(derived(name) / "stream")


def vectors(name: str) -> tuple[Vectors, Neighbours]:
    folder = derived(name)
    if not (folder / "neighbours" / "scores.npy").exists():
        find_neighbours(train_vectors(stream(name), folder / "vectors"), folder / "neighbours")
    return Vectors.load(folder / "vectors"), Neighbours.load(folder / "neighbours")


def evidence(name: str) -> Evidence:
    folder, (space, neighbours) = derived(name) / "ranking", vectors(name)
    if not (folder / "joins.npy").exists():
        gather_evidence(space, neighbours, stream(name), default_encoder(space.language)).save(folder)
    return Evidence.load(folder, space, neighbours)


def without_encoder(name: str) -> Evidence:
    full = evidence(name)
    return assemble_evidence(full.vectors, full.neighbours, stream(name), None, full.place)


def ranked_project(name: str) -> Path:
    """A folder that `Similar.open` takes, ranked by the model that ships now."""
    found, summary = evidence(name), derived(name) / "ranking" / "ranking.json"
    if not summary.exists() or load_model(found.vectors.language).digest not in summary.read_text():
        Ranking(found, default_encoder(found.vectors.language).name).save(summary.parent)
    return FOLDER / name
