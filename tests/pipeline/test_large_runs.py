"""Runs on a corpus that is large enough for vectors and for several shards."""

import os
import random
import shutil
import signal
import threading
import time

import pytest
from huggingface_hub.constants import HF_HOME

import synet
from synet.corpus import building
from synet.sources.definitions import scanning

TOPICS = [
    ("paint wall brush shade bright canvas", ["colour", "color"]),
    ("drive road engine wheel garage fuel", ["car", "automobile"]),
    ("patient clinic nurse fever treat ward", ["doctor", "physician"]),
    ("sit cushion lounge nap leather room", ["sofa", "couch"]),
    ("letter vowel accent alphabet sound script", ["ê", "ë"]),
]


@pytest.fixture(scope="module")
def documents(tmp_path_factory):
    chance, folder = random.Random(0), tmp_path_factory.mktemp("documents")
    syllables = [a + b for a in "bdgklmnprst" for b in "aeiou"]
    topics = [(words.split(), names) for words, names in TOPICS]
    for _ in range(60):
        words = ["".join(chance.choices(syllables, k=3)) for _ in range(7)]
        topics.append((words[1:], words[:1]))
    for part in range(4):
        lines = []
        for words, names in chance.choices(topics, k=3000):
            line = [*chance.choices(words, k=7), chance.choice(names)]
            chance.shuffle(line)
            lines.append("The " + " the ".join(line) + ".")
        lines.append(["The kneecap, also known as the patella, is a bone.", "A hard disk drive (HDD) spins."][part % 2])
        (folder / f"{part}.txt").write_text("\n".join(lines))
    return folder


@pytest.fixture(scope="module")
def plain(documents, tmp_path_factory):
    return mine(documents, tmp_path_factory.mktemp("plain"))


def mine(documents, folder, **options):
    inputs = {"known": [("paint", "brush")], "queries": ["sofa cushon", "knee cap", "automobile garage"]}
    return synet.mine(documents, folder, language="en", reproducible=True, **inputs, **options)


def results(project):
    return project.thesaurus(), project.pairs()


def test_neighbours_are_suggested_and_respellings_accepted(plain):
    statuses = {frozenset((pair.left, pair.right)): pair.status for pair in plain.pairs()}
    assert statuses[frozenset(("colour", "color"))] == "accepted"
    assert statuses[frozenset(("sofa", "couch"))] == "suggested"
    assert statuses.get(frozenset(("ê", "ë"))) != "accepted"
    assert statuses[frozenset(("kneecap", "patella"))] == "accepted"


def test_a_project_answers_similar(plain, cli):
    assert "physician" in cli("similar", plain.folder, "doctor", "--top", "1").stdout


def test_users_can_bring_vectors(documents, tmp_path):
    synet.embed(documents, tmp_path / "vectors.bin", epochs=3)
    project = synet.mine(documents, tmp_path / "p", vectors=tmp_path / "vectors.bin", patterns=False, language="en")
    assert [set(one.terms) for one in project.thesaurus().sets] == [{"colour", "color"}]


def test_processes_and_a_resumed_run_give_the_plain_result(plain, documents, tmp_path, monkeypatch):
    monkeypatch.setattr(scanning, "_JOB", 1000)
    monkeypatch.setattr(scanning, "_PART", 1000)
    monkeypatch.setenv("SYNET_THREADS", "3")
    mine(documents, tmp_path)
    (tmp_path / "derived" / "vectors" / "key").unlink()
    resumed = mine(documents, tmp_path)
    assert "vectors" in resumed.summary["seconds"] and "stream" not in resumed.summary["seconds"]
    assert results(resumed) == results(plain)


@pytest.fixture
def grown(documents, tmp_path):
    """A copy of the documents with one about something else, and a function that mines it and says what ran."""
    folder = shutil.copytree(documents, tmp_path / "documents")
    (folder / "secret.txt").write_text("".join(f"The zorblax met the nurse on day {day}.\n" for day in range(9)))

    def run(**options):
        project = synet.mine(folder, tmp_path / "project", language="en", **options)
        return project, "vectors" in project.summary["seconds"]

    run()
    return folder, run


def test_a_little_more_text_keeps_the_vectors_and_is_mined(grown):
    folder, run = grown
    (folder / "1a.txt").write_text("A solid state drive (SSD) does not spin.")
    project, trained = run()
    assert not trained and any("vectors were kept" in note for note in project.summary["notes"])
    statuses = {frozenset((pair.left, pair.right)): pair.status for pair in project.pairs()}
    for pair in ("solid state drive", "SSD"), ("hard disk drive", "HDD"), ("colour", "color"):
        assert statuses[frozenset(pair)] == "accepted"


def test_vectors_are_trained_again_once_they_no_longer_serve(grown):
    folder, run = grown
    # Changes add up, from the text that the vectors learned from.
    for part, expected in enumerate([False, True]):
        (folder / f"more{part}.txt").write_text("".join(f"The sofa has {n} legs in {part}.\n" for n in range(500)))
        assert run()[1] == expected
    (folder / "secret.txt").unlink()
    project, trained = run()
    assert trained and "zorblax" not in synet.Similar.open(project.folder).vectors.terms
    assert run(known=[("leather sofa", "chesterfield")])[1]


@pytest.fixture
def cluster(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    ray = pytest.importorskip("ray", reason="needs the extra 'ray'")
    from ray.cluster_utils import Cluster

    node = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "object_store_memory": 200 << 20}
    # Without this file the head asks the clouds' metadata servers where it runs, even with usage reports off.
    home = tmp_path_factory.mktemp("home")
    (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
    monkeypatch.setenv("HF_HOME", HF_HOME)
    monkeypatch.setenv("HOME", str(home))
    cluster = Cluster(initialize_head=True, head_node_args=node | {"include_dashboard": False})
    cluster.add_node(**node)
    yield cluster
    ray.shutdown()
    cluster.shutdown()


def test_ray_gives_the_plain_result_though_a_worker_is_killed(plain, documents, cluster, tmp_path, monkeypatch):
    import psutil

    monkeypatch.setattr(building, "_SHARD_BYTES", 1)
    monkeypatch.setattr(scanning, "_JOB", 3000)
    killed, done = [], threading.Event()

    def kill_a_busy_worker():
        while not killed and not done.is_set():
            for process in psutil.Process().children(recursive=True):
                try:
                    if "".join(process.cmdline()).startswith("ray::_call_in"):
                        os.kill(process.pid, signal.SIGKILL)
                        killed.append(process.pid)
                        break
                except psutil.Error:
                    continue
            time.sleep(0.02)

    killer = threading.Thread(target=kill_a_busy_worker)
    killer.start()
    try:
        project = mine(documents, tmp_path, ray=cluster.address)
    finally:
        done.set()
        killer.join()
    assert killed
    assert results(project) == results(plain)
