import random

import numpy as np
import pytest

from synet.corpus import build_corpus, build_stream
from synet.encoder import default_encoder
from synet.vectors import Vectors, train_vectors
from synet.vectors.neighbours import find_neighbours
from synet.vectors.ranker import build_ranking

# Each topic: terms that stand for each other, a pair that is listed side by side, and the words around them.
TOPICS = [
    ("car automobile", "north south", "road engine wheel driver traffic garage petrol highway brake steering"),
    ("doctor physician", "Monday Tuesday", "hospital nurse patient fever medicine ward clinic illness bandage pulse"),
    ("film movie", "good bad", "actor cinema screen director scene camera ticket audience script studio"),
    ("colour color", "red blue", "paint brush canvas artist gallery portrait easel shade sketch frame"),
    ("buy purchase", "increase decrease", "price market customer shop money discount receipt basket coin wallet"),
    ("sofa couch", "left right", "cushion room lamp carpet table curtain shelf blanket window fireplace"),
]


@pytest.fixture(scope="session")
def planted():
    return [tuple(synonyms.split()) for synonyms, _, _ in TOPICS]


@pytest.fixture(scope="session")
def contrasted():
    return [tuple(pair.split()) for _, pair, _ in TOPICS]


@pytest.fixture(scope="session")
def text_file(tmp_path_factory):
    draw, sentences = random.Random(0), []
    for _ in range(3000):
        synonyms, pair, around = (part.split() for part in draw.choice(TOPICS))
        first, second, third, fourth = draw.sample(around, 4)
        if draw.random() < 0.3:
            sentences.append(
                f"It is {' and '.join(draw.sample(pair, 2))} that the {first} of the {second} has {third}."
            )
        else:
            term = draw.choice([*synonyms, *synonyms, synonyms[0] + "s"])
            sentences.append(f"The {first} with a {term} by the {second} is {third} {fourth}.")
    path = tmp_path_factory.mktemp("text") / "topics.txt"
    path.write_text("\n".join(sentences))
    return path


@pytest.fixture(scope="session")
def stream(text_file, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stream")
    return build_stream(
        build_corpus(text_file, folder / "corpus", language="en"), folder / "stream", collocations=False
    )


@pytest.fixture(scope="session")
def project(stream, tmp_path_factory):
    """A folder with the three stages that `similar` reads."""
    derived = tmp_path_factory.mktemp("project") / "derived"
    vectors = train_vectors(stream, derived / "vectors", dimensions=48, reproducible=True)
    neighbours = find_neighbours(vectors, derived / "neighbours")
    encoder = default_encoder("en")
    build_ranking(vectors, neighbours, stream, derived / "ranking", encoder=encoder, reproducible=True)
    return derived.parent


@pytest.fixture(scope="session")
def clustered():
    """Make vectors in loose clusters, as real ones are."""

    def make(count, dimensions, seed=0):
        random = np.random.default_rng(seed)
        centres = random.standard_normal((count // 20 + 1, dimensions))
        matrix = centres[random.integers(len(centres), size=count)] + random.standard_normal((count, dimensions)) * 0.7
        return Vectors([f"w{row}" for row in range(count)], matrix.astype(np.float32), "und")

    return make
