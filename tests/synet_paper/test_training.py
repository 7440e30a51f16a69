import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("torch", reason="SYNET needs the extra 'torch'")

import torch

from synet import expand
from synet.core.errors import SynetError
from synet.records import Support, Triple
from synet.training import train_synet
from synet.vectors import Vectors, write_vectors
from synet.verifier import load_verifier
from synet.verifier.synet import Schedule, Settings, epochs, load_network
from synet.verifier.synet.model import Synet
from synet.verifier.triples import write_triples

SMALL = Settings(width=16, hidden_width=16, bag_size=3)
BRIEF = Schedule(epochs=2, batch_size=16, learning_rate=0.01)


@pytest.fixture(scope="module")
def triples(make_triples):
    return make_triples(160), make_triples(40, seed=1)


@pytest.fixture(scope="module")
def vectors(triples, tmp_path_factory):
    words = sorted({word for triple in triples[0] for one in triple.left_support for word in one.text.split()})
    path = tmp_path_factory.mktemp("vectors") / "vectors.bin"
    write_vectors(Vectors(words, np.random.default_rng(0).normal(size=(len(words), 24)).astype(np.float32)), path)
    return path


@pytest.fixture(scope="module")
def fit(triples, vectors):
    def run(folder, settings=SMALL, **schedule):
        own = vectors if settings.encoder == "bilstm" else None
        schedule = replace(BRIEF, **schedule)
        return train_synet(triples[0], folder, dev=triples[1], settings=settings, schedule=schedule, vectors=own)

    return run


@pytest.fixture(scope="module")
def model(fit, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    fit(folder, epochs=50, patience=15)
    return folder


def history(folder):
    return json.loads((folder / "model.json").read_text())["training"]


def test_it_learns_to_tell_senses_apart(model, make_triples):
    unseen = make_triples(100, seed=2)
    verdicts = load_verifier(model).judge(unseen) >= 0.5
    assert np.mean(verdicts == [triple.label for triple in unseen]) > 0.9


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
@pytest.mark.parametrize("kind", ["bilstm", "frozen", "fine-tuned"])
def test_a_model_that_a_gpu_trained_judges_alike_on_the_processor(kind, triples, tiny_bert, tmp_path):
    settings = SMALL if kind == "bilstm" else replace(SMALL, encoder=tiny_bert, frozen=kind == "frozen")
    for epochs_so_far in (1, 2):
        schedule = replace(BRIEF, epochs=epochs_so_far)
        train_synet(triples[0], tmp_path, dev=triples[1], settings=settings, schedule=schedule, device="cuda")
    on_gpu, on_cpu = (load_verifier(tmp_path, device=device).judge(triples[1]) for device in ("cuda", "cpu"))
    assert on_gpu == pytest.approx(on_cpu, abs=0.01) and len(history(tmp_path)["epochs"]) == 2


def test_it_stops_early_and_keeps_the_best_epoch(model):
    training = history(model)
    scores = [epoch["dev_auc"] for epoch in training["epochs"]]
    assert training["kept_epoch"] == np.argmax(scores) + 1 == len(scores) - 15


def test_each_sentence_gets_a_weight(model, triples):
    bag = triples[0][0].left_support[:1] * 5
    [(left, right)] = load_network(model).weigh_support([Triple("namea", "nameb", "namec", bag, ())])
    assert left == pytest.approx([1 / 3, 1 / 3, 1 / 3, 0, 0])
    assert right == []


def test_it_judges_without_support_and_with_odd_text(model):
    blank = (Support("   ", (0, 1), (1, 2)),)
    odd = [Triple("C++", "芙蓉", "🙂"), Triple("a", "b", "c", blank, blank)]
    assert np.isfinite(load_network(model).judge(odd)).all()
    assert load_network(model).judge([]).shape == (0,)


def test_the_seed_decides_the_model(fit, triples, tmp_path):
    first, again, other = (fit(tmp_path / f"{n}", seed=seed).judge(triples[1]) for n, seed in enumerate((3, 3, 4)))
    np.testing.assert_array_equal(first, again)
    assert not np.allclose(first, other)


def test_a_run_stopped_within_an_epoch_goes_on_as_if_never_stopped(fit, tmp_path, monkeypatch):
    fit(tmp_path / "whole")
    steps, loss = [], Synet.loss

    def interrupted(self, batch):
        steps.append(len(batch))
        if len(steps) == 14:
            raise KeyboardInterrupt
        return loss(self, batch)

    monkeypatch.setattr(Synet, "loss", interrupted)
    monkeypatch.setattr(epochs, "_CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        fit(tmp_path / "parts")
    fit(tmp_path / "parts")
    assert len(steps) == 2 * 10 + 1
    assert len({(tmp_path / name / "weights.safetensors").read_bytes() for name in ("whole", "parts")}) == 1
    losses = [[epoch["loss"] for epoch in history(tmp_path / name)["epochs"]] for name in ("whole", "parts")]
    assert losses[0] == losses[1]


def test_a_checkpoint_of_other_settings_is_not_taken_up(fit, triples, tmp_path):
    fit(tmp_path / "used", replace(SMALL, width=4), epochs=1)
    found, fresh = (fit(tmp_path / name, epochs=1).judge(triples[1]) for name in ("used", "fresh"))
    np.testing.assert_array_equal(found, fresh)


@pytest.mark.parametrize("frozen", [False, True])
def test_a_stored_bert_model_judges_as_it_did_when_trained(fit, triples, tiny_bert, tmp_path, frozen):
    encoder = shutil.copytree(tiny_bert, tmp_path / "encoder")
    settings = replace(SMALL, encoder=str(encoder), frozen=frozen, auxiliary="negatives")
    trained = fit(tmp_path / "model", settings, epochs=1)
    if not frozen:
        shutil.rmtree(encoder)
    np.testing.assert_allclose(load_network(tmp_path / "model").judge(triples[1]), trained.judge(triples[1]), atol=1e-6)
    assert {path.suffix for path in (tmp_path / "model").rglob("*.*")} == {".json", ".safetensors"}


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("weights.safetensors", lambda data: data[:100], "damaged"),
        ("model.json", lambda data: data.replace(b'"width": 16', b'"width": 8'), "damaged"),
        ("model.json", lambda data: data.replace(b'"format": 1', b'"format": 99'), "newer release"),
    ],
)
def test_a_model_that_cannot_be_used_is_refused(model, tmp_path, name, change, message):
    copy = shutil.copytree(model, tmp_path / "model")
    (copy / name).write_bytes(change((copy / name).read_bytes()))
    with pytest.raises(SynetError, match=message):
        load_network(copy)


def test_the_command_trains_a_model_that_judge_takes(cli, triples, tmp_path):
    write_triples(triples[0][:40], tmp_path / "train.jsonl")
    write_triples(triples[1], tmp_path / "dev.jsonl")
    options = ["--architecture", "synet", "--epochs", 1, "--hidden-width", 8, "--perspectives", "M2M,b2b"]
    done = cli("train", tmp_path / "train.jsonl", "--dev", tmp_path / "dev.jsonl", "-o", tmp_path / "model", *options)
    assert "dev AUC" in done.stderr
    verifier = load_verifier(tmp_path / "model")
    assert verifier.model.settings.perspectives == ("m2m", "b2b")
    assert len(verifier.judge(triples[1])) == 40


def test_explain_shows_the_weight_of_each_sentence(cli, model, tmp_path):
    texts = ["The namea or nameb sings.", "A namea is a nameb with wings.", "The namec or nameb blooms in a garden."]
    known = [("namea", "nameb"), ("nameb", "namec")]
    project = expand(known, tmp_path / "project", corpus=texts, model=model, language="en")
    [pair] = project.pairs(origin="transitive")[0].evidence
    weights = sorted(([one.weight for one in bag] for bag in (pair.left_support, pair.right_support)), key=len)
    assert [(len(bag), sum(bag)) for bag in weights] == [(1, pytest.approx(1)), (2, pytest.approx(1, abs=0.01))]
    assert f"{max(weights[1]):.2f}" in cli("explain", project.folder, "namea", "namec").stdout
