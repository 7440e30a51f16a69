import json

import numpy as np
import pytest

from synet.core.errors import SynetError
from synet.evaluation.verifying import score_verifier, shortcut_probabilities
from synet.records import Triple
from synet.verifier.triples import write_triples


def labelled(labels, bridges=None):
    return [Triple("a", f"b{n % (bridges or len(labels))}", "c", label=int(label)) for n, label in enumerate(labels)]


def test_measures_agree_with_scikit_learn():
    metrics = pytest.importorskip("sklearn.metrics")
    generator = np.random.default_rng(0)
    chances = generator.random(300).round(1)  # with many ties
    labels = generator.random(300) < chances
    scores, said = score_verifier(labelled(labels), chances, resamples=50), chances >= 0.5
    assert scores["auc"] == pytest.approx(metrics.roc_auc_score(labels, chances))
    for name in ("accuracy", "precision", "recall", "f1"):
        assert scores[name] == pytest.approx(getattr(metrics, f"{name}_score")(labels, said))
        assert scores[f"{name}_interval"][0] < scores[name] < scores[f"{name}_interval"][1]


def test_calibration_error_is_the_gap_between_claim_and_outcome():
    scores = score_verifier(labelled([1, 0, 0, 0, 1, 1, 1, 1]), [0.25] * 4 + [0.8] * 4, resamples=0)
    assert scores["calibration_error"] == pytest.approx(0.1)


def test_triples_of_one_bridge_are_resampled_together():
    labels = np.arange(400) % 2
    chances = np.where(np.arange(400) % 10 < 7, labels, 1 - labels)
    few, many = (np.ptp(score_verifier(labelled(labels, n), chances)["accuracy_interval"]) for n in (10, 400))
    assert few > 3 * many


def test_one_label_alone_cannot_be_scored():
    with pytest.raises(SynetError, match="both labels"):
        score_verifier(labelled([1, 1]), [0.5, 0.5])


def test_the_baseline_finds_a_shortcut():
    triples = [Triple("a", "b" * (2 + 6 * label), "c", label=label) for label in [0, 1] * 50]
    assert (shortcut_probabilities(triples, triples[:2]) > 0.5).tolist() == [False, True]


def test_the_command_scores_each_amount_of_support(cli, tmp_path):
    path = tmp_path / "triples.jsonl"
    write_triples([Triple("colour", "hue", "color", label=1), Triple("John Li", "Li", "lithium", label=0)], path)
    printed = cli("evaluate", "verifier", path, "--train", path, "--encoder", "none", "--json").stdout
    rows = {row["setting"]: row for row in map(json.loads, printed.splitlines())}
    assert list(rows) == ["all support", "one sentence", "no support", "shortcuts only"]
    assert rows["no support"]["auc"] == 1
