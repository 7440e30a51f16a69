"""Learning from a project's decisions. None of this needs PyTorch."""

from dataclasses import replace

import pytest

from synet.project import Project
from synet.records import Pair, Support, SynonymSet, Triple
from synet.store import open_project, save_run
from synet.training import train
from synet.training.adapting import decided_triples
from synet.verifier import load_verifier
from synet.verifier.triples import write_triples


def candidate(number):
    """The bridge comes first in the sentence of the right term."""
    left, bridge, right = f"part {number}a", f"unit {number}", f"piece {number}b"
    cue = "replaces" if number % 2 else "or"
    first = Support(f"{left} {cue} {bridge}", (0, len(left)), (len(left + cue) + 2, len(left + cue + bridge) + 2))
    second = Support(f"{bridge} or {right}", (len(bridge) + 4, len(bridge + right) + 4), (0, len(bridge)))
    return Triple(left, bridge, right, (first,), (second,), 1 - number % 2)


@pytest.fixture
def project(tmp_path):
    pairs = []
    for triple in map(candidate, range(80)):
        turned = tuple(replace(one, first=one.second, second=one.first) for one in triple.right_support)
        pairs += [
            Pair(triple.left, triple.bridge, 1.0, "known", "accepted", support=triple.left_support),
            Pair(triple.bridge, triple.right, 1.0, "known", "accepted", support=turned),
            Pair(triple.left, triple.right, 0.5, "transitive", "suggested", bridge=triple.bridge),
        ]
    sets = [SynonymSet((pair.left, pair.right)) for pair in pairs if pair.origin == "known"]
    save_run(open_project(tmp_path / "project"), sets, pairs, threshold=0.9, summary={})
    return Project(tmp_path / "project")


def decide(project, triples):
    project.read_sheet([(triple.left, triple.right, "accept" if triple.label else "reject") for triple in triples])


def test_decisions_on_bridged_pairs_become_triples_with_their_support(project):
    decide(project, map(candidate, (0, 1, 2)))
    project.undo()
    project.decide("one-way", "part 3a", "piece 3b")
    project.decide("accept", "sofa", "couch")
    assert decided_triples(project) == [candidate(0), candidate(1)]


def test_decisions_move_the_shipped_verifier_their_way(project, tmp_path):
    decide(project, map(candidate, range(60)))
    train(project.folder, tmp_path / "model", encoder="none")
    unseen = [candidate(number) for number in range(60, 80)]

    def margin(verifier):
        probabilities = verifier.judge(unseen)
        return probabilities[::2].mean() - probabilities[1::2].mean()

    assert margin(load_verifier(tmp_path / "model")) > margin(load_verifier(encoder="none")) + 0.05


def test_the_command_trains_the_default_verifiers_head_on_files(cli, tmp_path):
    write_triples(map(candidate, range(100)), tmp_path / "triples.jsonl")
    cli("train", tmp_path / "triples.jsonl", "--encoder", "none", "-o", tmp_path / "model")
    right, wrong = load_verifier(tmp_path / "model").judge([candidate(200), candidate(201)])
    assert right > 0.5 > wrong
