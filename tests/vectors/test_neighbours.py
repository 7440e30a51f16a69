import json
import math
import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from synet.core import simd
from synet.vectors import Vectors, write_vectors
from synet.vectors.lookup import Similar
from synet.vectors.neighbours import find_neighbours, gpu
from synet.vectors.neighbours.clustered import search_clusters
from synet.vectors.neighbours.intimacy import Intimacy


def assert_as_a_full_sort(vectors, ids, scores):
    cosines = vectors.unit.astype(float) @ vectors.unit.T
    np.fill_diagonal(cosines, -np.inf)
    np.testing.assert_allclose(scores, -np.sort(-cosines)[:, : ids.shape[1]], atol=1e-5)
    np.testing.assert_allclose(scores, np.take_along_axis(cosines, ids, 1), atol=1e-5)
    assert (np.diff(np.sort(ids)) > 0).all()


@pytest.fixture(scope="module", autouse=True)
def screen_small_searches():
    """Where the processor can screen, it does so for these tests' few terms too."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("synet.vectors.neighbours.exact._FEW_PAIRS", 0)
        yield


@pytest.mark.parametrize("screened", [True, False])
@pytest.mark.parametrize("dimensions", [3, 50, 200, 301, 768])
def test_both_searches_match_a_full_sort(clustered, monkeypatch, dimensions, screened):
    if screened and not simd.HAS_AVX2:
        pytest.skip("this processor has no AVX2")
    monkeypatch.setattr(simd, "HAS_AVX2", screened)
    vectors = clustered(1111, dimensions)
    found = find_neighbours(vectors)
    assert found.ids.shape == (1111, 117)
    assert_as_a_full_sort(vectors, found.ids, found.scores)


@given(st.integers(1, 450), st.integers(1, 40), st.integers(1, 500), st.integers(0, 9))
def test_any_size_with_twins_zeros_and_one_large_dimension(clustered, count, dimensions, top, seed):
    vectors = clustered(count, dimensions, seed)
    vectors.matrix[::5] = vectors.matrix[0]
    vectors.matrix[1::50] = 0
    vectors.matrix[:, 0] *= 1 + seed * 3
    found = find_neighbours(vectors, top=top)
    assert found.ids.shape == (count, min(top, count - 1))
    assert_as_a_full_sort(vectors, found.ids, found.scores)


@pytest.mark.parametrize(
    "distort",
    [
        pytest.param(np.sign, id="two values"),
        pytest.param(lambda matrix: np.maximum(matrix - 1.5 * matrix.std(), 0), id="sparse"),
        pytest.param(lambda matrix: matrix + 2.5 * matrix.std(), id="a common direction"),
        pytest.param(lambda matrix: matrix + 20 * matrix.std(), id="crowded"),
        pytest.param(lambda matrix: matrix * (np.arange(matrix.shape[1]) % 4 < 2), id="one half of the sums"),
        pytest.param(lambda matrix: matrix * np.where(np.arange(matrix.shape[1]) < 2, 50, 1), id="one pair of bytes"),
    ],
)
@pytest.mark.parametrize("dimensions", [8, 200, 1536])
def test_vectors_that_strain_the_rounding(clustered, dimensions, distort):
    vectors = clustered(900, dimensions)
    vectors.matrix[:] = distort(vectors.matrix)
    found = find_neighbours(vectors, top=20)
    assert_as_a_full_sort(vectors, found.ids, found.scores)


def test_the_approximate_search_finds_nearly_the_same(clustered):
    pytest.importorskip("faiss")
    vectors = clustered(8000, 25)
    vectors.matrix[::500] = 0
    rough, exact = (find_neighbours(vectors, top=10, exact=exact) for exact in (False, True))
    assert (rough.ids[:, :, None] == exact.ids[:, None]).any(axis=1).mean() > 0.98
    assert (rough.ids != np.arange(8000)[:, None]).all()
    assert np.allclose(rough.scores, np.vecdot(vectors.unit[:, None], vectors.unit[rough.ids]), atol=1e-5)


def test_search_training_and_encoding_on_a_processor_without_x86_extensions():
    """As on ARM. Numba takes its target once, so the tests against plain twins run again in another process."""
    files = __file__, Path(__file__).with_name("test_embed.py"), Path(__file__).parents[1] / "encoder"
    chosen = "(strain and 200) or gradient_descent or sigmoid or own_copies or int8_agrees"
    generic = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    done = subprocess.run([sys.executable, "-m", "pytest", *files, "-k", chosen], env=generic, capture_output=True)
    assert done.returncode == 0, done.stdout.decode()


def test_a_node_that_screens_otherwise_gives_the_same_lists(clustered, monkeypatch):
    def on_another_processor(function, shared, jobs):
        monkeypatch.setattr("synet.vectors.neighbours.exact._IN_HALVES", simd.HAS_VNNI)
        return (function(*shared, *job) for job in jobs)

    monkeypatch.setattr("synet.vectors.neighbours.exact.run_jobs", on_another_processor)
    vectors = clustered(900, 20)
    found = find_neighbours(vectors)
    assert_as_a_full_sort(vectors, found.ids, found.scores)


def test_the_command_without_avx_512_from_an_install_that_cannot_be_written(cli, clustered, tmp_path):
    vectors = clustered(700, 50)
    write_vectors(vectors, tmp_path / "v.bin")
    ignore = shutil.ignore_patterns("__pycache__")
    package = shutil.copytree(Path(simd.__file__).parents[1], tmp_path / "site" / "synet", ignore=ignore)
    (
        package / "vectors" / "neighbours" / "__pycache__"
    ).touch()  # Unlike permissions, a file in the way also stops root.
    home = {"PYTHONPATH": str(package.parent), "HOME": str(tmp_path / "home"), "XDG_CACHE_HOME": str(tmp_path / "home")}
    generic = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "NUMBA_CACHE_DIR": ""}
    cli("neighbours", tmp_path / "v.bin", "--top", 9, "-o", tmp_path / "n.npz", env=home | generic)
    assert_as_a_full_sort(vectors, **np.load(tmp_path / "n.npz"))
    assert list((tmp_path / "home").rglob("*.nbc"))


def test_the_command_keeps_a_file_that_it_did_not_write(cli, clustered, tmp_path):
    write_vectors(clustered(9, 2), tmp_path / "v.bin")
    np.savez(tmp_path / "theirs.npz", ids=[1], scores=[1])
    assert "did not write" in cli("neighbours", tmp_path / "v.bin", "-o", tmp_path / "theirs.npz", status=2).stderr


def test_intimacy_follows_the_equation(clustered):
    vectors, n, settings = clustered(200, 8), 12, Intimacy(scale=5, weight=3)
    lists = find_neighbours(vectors, top=n).ids.tolist()

    def sim(a, b):
        return 1 / (1 + math.exp(lists[a].index(b) / settings.scale)) if b in lists[a] else 0

    def intimacy(a, b):
        sums = sum(sim(a, c) for c in lists[b]) + sum(sim(b, c) for c in lists[a])
        return sim(a, b) + sim(b, a) + settings.weight * sums / n + vectors.unit[a] @ vectors.unit[b] / 1000

    similar, pairs = Similar(vectors, n=n, intimacy=settings), [(a, b) for a in range(9) for b in range(9, 200)]
    scores = similar.score([(f"w{a}", f"w{b}") for a, b in pairs])
    np.testing.assert_allclose(scores, [intimacy(*pair) for pair in pairs], atol=1e-5)
    (answer,) = Similar(vectors, n=n, intimacy=settings).lookup("w3", top=n)
    assert [match.term for match in answer.similar] == [
        f"w{b}" for b in sorted(lists[3], key=lambda b: -intimacy(3, b))
    ]
    assert np.isnan(similar.score([("w1", "absent")])).all()


def test_intimacy_keeps_to_the_part_of_speech_and_form():
    terms = ["bird", "birds", "happy", "quickly", "Darwin", "fowl", "zxqv"]
    similar = Similar(Vectors(terms, np.random.default_rng(0).random((7, 4), np.float32)))
    assert {match.term for match in similar.lookup("bird")[0].similar} == {"fowl", "zxqv"}
    assert len(similar.lookup("bird", same_part_of_speech=False)[0].similar) == 6
    assert similar.lookup("bird", method="cosine", variants=False)[0].variants == ("birds",)


def test_similar_reads_standard_input_and_names_unknown_terms(cli, clustered, tmp_path):
    vectors = clustered(300, 8)
    write_vectors(vectors, tmp_path / "v.bin")
    done = cli("similar", tmp_path / "v.bin", "-", "--method", "cosine", "--top", 3, "--json", stdin="W7\n\nnothing\n")
    known, unknown = map(json.loads, done.stdout.splitlines())
    assert [match["term"] for match in known["similar"]] == [f"w{row}" for row in find_neighbours(vectors).ids[7, :3]]
    assert (known["term"], unknown["similar"]) == ("W7", [])
    assert "'nothing'" in done.stderr
    assert "no vector for 'nothing'" in cli("similar", tmp_path / "v.bin", "nothing", status=2).stderr
    assert "no project with vectors" in cli("similar", tmp_path, "w1", status=2).stderr


def test_a_search_can_be_sent_to_another_process_with_its_arrays_read_only(clustered, monkeypatch):
    def as_on_a_cluster(function, shared, jobs):
        buffers = []
        sent = pickle.dumps((function, shared), protocol=5, buffer_callback=buffers.append)
        function, shared = pickle.loads(sent, buffers=[bytes(buffer.raw()) for buffer in buffers])
        return (function(*shared, *job) for job in jobs)

    local = find_neighbours(clustered(900, 20))
    monkeypatch.setattr("synet.vectors.neighbours.exact.run_jobs", as_on_a_cluster)
    remote = find_neighbours(clustered(900, 20))
    assert (remote.ids == local.ids).all() and (remote.scores == local.scores).all()


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_the_search_for_a_gpu_matches_a_full_sort(clustered, monkeypatch, device):
    torch = pytest.importorskip("torch", reason="needs the extra 'torch'")
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("there is no GPU")
    monkeypatch.setattr(gpu, "_TILE_SCORES", 70_000)
    vectors = clustered(500, 50)
    assert_as_a_full_sort(vectors, *gpu.search_on_device(vectors.unit, 20, device))


def test_a_search_by_clusters_finds_most_of_the_nearest(clustered):
    vectors = clustered(6000, 24)
    ids, scores = search_clusters(vectors.unit, 10)
    exact = find_neighbours(vectors, top=10).ids
    assert (ids[:, :, None] == exact[:, None]).any(axis=1).mean() > 0.9
    np.testing.assert_allclose(scores, np.vecdot(vectors.unit[:, None], vectors.unit[ids]), atol=1e-5)
    assert (np.diff(scores) <= 0).all() and (ids != np.arange(6000)[:, None]).all()


def test_a_search_by_clusters_fills_lists_that_are_longer_than_its_clusters(clustered):
    ids, _ = search_clusters(clustered(5000, 4).unit, 1200)
    assert ids.min() == 0 and len(set(ids[0].tolist())) == 1200
