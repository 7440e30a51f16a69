"""`embed`, `neighbours` and intimacy, each beside its peer: `python -m benchmarks.vectors.speed STEP`.

faiss's BLAS may not recognise a new processor. Name its best kernel, as in OPENBLAS_CORETYPE=SkylakeX for AVX-512
or Haswell for AVX2. Kernels are compiled before the clock starts. On a busy machine, use `--cpu-time` and one thread.
"""

import argparse
import os
import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from recipes import DATA, corpora
from synet.core import simd
from synet.core.threads import thread_count
from synet.corpus import build_corpus, build_stream
from synet.evaluation.ratings import evaluate_ratings
from synet.vectors import Vectors, read_vectors, train_vectors, write_vectors
from synet.vectors.lookup import Similar
from synet.vectors.neighbours import TOP, find_neighbours
from synet.vectors.neighbours.approximate import search_approximately
from synet.vectors.neighbours.exact import search_exactly
from synet.vectors.neighbours.intimacy import Intimacy
from synet.vectors.space import unit_rows


def cpu_time() -> float:
    """Of this process and the commands that it has run."""
    return sum(os.times()[:4])


def timed(function, *arguments, clock=time.perf_counter, **options):
    start = clock()
    result = function(*arguments, **options)
    return clock() - start, result


def command(*arguments) -> None:
    subprocess.run([sys.executable, "-m", "synet", *map(str, arguments)], check=True)


def recall(found: np.ndarray, truth: np.ndarray) -> float:
    return (
        sum(len(set(ours) & set(theirs)) for ours, theirs in zip(found.tolist(), truth.tolist(), strict=True))
        / truth.size
    )


def write_tokens(corpus, scratch: Path):
    """The corpus's words in a file for gensim, and the stream that they are from."""
    stream = build_stream(corpus, scratch / "stream", min_count=1, collocations=False)
    words = np.array([term.replace(" ", "_") for term in stream.terms], object)
    with (scratch / "tokens.txt").open("w", encoding="utf-8") as text:
        text.writelines(" ".join(words[stream.ids[a:b]]) + "\n" for a, b in pairwise(stream.sentence_starts.tolist()))
    return stream


def train_gensim(scratch: Path, epochs: int, min_count: int, clock=time.perf_counter):
    from gensim.models import Word2Vec

    settings = {"sg": 1, "vector_size": 200, "window": 5, "negative": 5, "min_count": min_count, "epochs": epochs}
    return timed(Word2Vec, clock=clock, corpus_file=str(scratch / "tokens.txt"), workers=thread_count(), **settings)


def embed(options, scratch: Path) -> None:
    """Our whole command, from compressed articles, against gensim's training on the same tokens, ready in a file."""
    files = sorted((DATA / "wikipedia").glob("core-*"))[: options.shards]
    stream = write_tokens(build_corpus(files, scratch / "corpus"), scratch)
    print(f"{len(stream.ids):,} tokens, {options.epochs} epochs, {thread_count()} threads")
    train_vectors(stream, dimensions=8, window=1, epochs=1)
    arguments = "embed", *files, "-o", scratch / "ours.bin", "--epochs", options.epochs, "--min-count", 10
    ours, _ = timed(command, *arguments, clock=options.clock)
    theirs, model = train_gensim(scratch, options.epochs, 10, options.clock)
    results = (
        ("synet", ours, read_vectors(scratch / "ours.bin")),
        ("gensim", theirs, Vectors(model.wv.index_to_key, model.wv.vectors)),
    )
    for name, seconds, vectors in results:
        rated = {file: corpora.RATINGS / f"{file}.txt" for file in ("simlex999", "men")}
        rhos = {
            file: evaluate_ratings(Similar(vectors), path, ["cosine"])[0]["spearman"] for file, path in rated.items()
        }
        print(f"{name}: {seconds:.1f} s, {len(vectors):,} terms, SimLex-999 {rhos['simlex999']}, MEN {rhos['men']}")
    print(f"{theirs / ours:.1f} times as fast")


def wikipedia_vectors(count: int, dimensions: int) -> Vectors:
    """Real vectors. For another width they are projected at random, which keeps their clusters."""
    full, random = corpora.vectors("wiki")[0], np.random.default_rng(0)
    matrix = full.matrix[:count]
    if dimensions != matrix.shape[1]:
        matrix = matrix @ random.standard_normal((matrix.shape[1], dimensions), np.float32)
    return Vectors(full.terms[:count], matrix)


def neighbours(options, scratch: Path) -> None:
    """The library call and the whole command, against faiss's exact search, which also gives the truth."""
    import faiss

    def peer(unit: np.ndarray) -> np.ndarray:
        index = faiss.IndexFlatIP(unit.shape[1])
        index.add(unit)
        return index.search(unit, TOP + 1)[1][:, 1:]

    faiss.omp_set_num_threads(thread_count())
    find_neighbours(wikipedia_vectors(12_000, 200))
    screen = "AVX-512 VNNI" if simd.HAS_VNNI else "AVX2" if simd.HAS_AVX2 else "BLAS"
    for dimensions in options.dimensions:
        vectors = wikipedia_vectors(options.terms, dimensions)
        write_vectors(vectors, scratch / "vectors.bin")
        ours, found = timed(find_neighbours, vectors, clock=options.clock)
        whole, _ = timed(command, "neighbours", scratch / "vectors.bin", "-o", scratch / "n.npz", clock=options.clock)
        theirs, truth = timed(peer, vectors.unit, clock=options.clock)
        print(
            f"{len(vectors):,} x {dimensions}, with {screen}: faiss {theirs:.1f} s, "
            f"call {ours:.1f} s ({theirs / ours:.1f}x), command {whole:.1f} s ({theirs / whole:.1f}x), "
            f"recall {recall(found.ids, truth):.6f}"
        )


def intimacy(options, _: Path) -> None:
    """Lists for 20,000 words from bare vectors. The peer's time for each list and each word is taken on a sample."""
    from gensim.models import KeyedVectors

    vectors, settings = wikipedia_vectors(options.terms, 200), Intimacy()
    Similar(wikipedia_vectors(12_000, 200)).lookup(vectors.terms[:12_000])
    similar, words = Similar(vectors), vectors.terms[:20_000]
    ours, _ = timed(similar.lookup, words, method="intimacy", same_part_of_speech=False)

    peer = KeyedVectors(200)
    peer.add_vectors(vectors.terms, vectors.matrix)
    sims, lists = [1 / (1 + np.exp(rank / settings.scale).item()) for rank in range(TOP)], {}

    def fetch(word: str) -> None:
        if word not in lists:
            lists[word] = {other: sims[rank] for rank, (other, _) in enumerate(peer.most_similar(word, topn=TOP))}

    def score(a: str, b: str) -> float:
        shared = sum(lists[a][c] + lists[b][c] for c in lists[a].keys() & lists[b].keys())
        return lists[a].get(b, 0) + lists[b].get(a, 0) + settings.weight * shared / TOP

    sample = words[:: len(words) // options.sample]
    listing, _ = timed(lambda: [[fetch(word), *map(fetch, lists[word])] for word in sample])
    scoring, best = timed(lambda: [max(lists[word], key=lambda other: score(word, other)) for word in sample])
    needed = len(np.union1d(search_exactly(vectors.unit, np.arange(len(words)), TOP)[0], np.arange(len(words))))
    theirs = listing / len(lists) * needed + scoring / len(sample) * len(words)
    answers = similar.lookup(sample, method="intimacy", same_part_of_speech=False)
    same = sum(answer.similar[0].term == term for answer, term in zip(answers, best, strict=True))
    print(f"synet {ours:.1f} s; gensim {theirs:.0f} s for {needed:,} lists, scaled from {len(lists):,}")
    print(f"{theirs / ours:.0f} times as fast, with the same first term for {same} of {len(sample)} words")


def approximate(options, _: Path) -> None:
    """Recall among a million vectors, each a mixture of a real one, one of its neighbours and a random other."""
    real, lists = corpora.vectors("wiki")
    random, unit = np.random.default_rng(0), np.empty((1_000_000, 200), np.float32)
    for part in np.split(unit, 20):
        first, other = random.integers(len(real), size=(2, len(part)))
        near = lists.ids[first, random.integers(TOP, size=len(part))]
        part[:] = unit_rows(real.unit[first] + real.unit[near] / 2 + real.unit[other] / 2)
    ours, (found, _) = timed(search_approximately, unit, np.arange(len(unit)), TOP)
    rows = random.choice(len(unit), 20_000, replace=False)
    exact, (truth, _) = timed(search_exactly, unit, rows, TOP)
    print(f"all {len(unit):,} lists: {ours:.0f} s with building the index; {len(rows):,} exact lists: {exact:.1f} s")
    found = found[rows]
    for top in 10, TOP:
        print(f"recall of the first {top}: {recall(found[:, :top], truth[:, :top]):.4f}")


def main() -> None:
    steps = {step.__name__: step for step in (embed, neighbours, intimacy, approximate)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=steps)
    parser.add_argument("--shards", type=int, default=3, help="embed: 3 shards are 10M tokens, and 20 are 65M")
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument("--terms", type=int, default=100_000)
    parser.add_argument("--dimensions", type=int, nargs="+", default=[200])
    parser.add_argument("--sample", type=int, default=20, help="intimacy: how many words the peer is timed on")
    parser.add_argument(
        "--cpu-time",
        dest="clock",
        action="store_const",
        const=cpu_time,
        default=time.perf_counter,
        help="embed and neighbours: compare CPU time, not wall time",
    )
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        steps[options.step](options, Path(scratch))


if __name__ == "__main__":
    main()
