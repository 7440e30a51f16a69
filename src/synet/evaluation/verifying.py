"""How well a verifier judges labelled triples."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from synet.core.errors import InputError, SynetError
from synet.core.files import StrPath
from synet.models.trees import Trees
from synet.records import Triple
from synet.verifier import Verifier, language_of, load_verifier
from synet.verifier.boosted.wording import shortcut_columns
from synet.verifier.protocol import probabilities
from synet.verifier.triples import TripleSource, read_triples

_BINS = 10


def evaluate_verifier(
    sources: Sequence[TripleSource],
    model: StrPath | Verifier | None = None,
    *,
    train: Sequence[TripleSource] = (),
    language: str | None = None,
    encoder: StrPath | None = None,
    device: str = "cpu",
    encoding: str | None = None,
) -> list[dict[str, Any]]:
    """`score_verifier` for each source and each amount of support. With `train`, also for the shortcuts alone."""
    tests = [read_triples(source, labelled=True, encoding=encoding) for source in sources]
    learning = [triple for source in train for triple in read_triples(source, labelled=True, encoding=encoding)]
    language = language or language_of([triple for test in tests for triple in test])
    verifier = load_verifier(model, language=language, encoder=encoder, device=device)
    rows = []
    for number, (source, test) in enumerate(zip(sources, tests, strict=True), 1):
        name = str(source) if isinstance(source, str | PathLike) else f"source {number}"
        if len({triple.label for triple in test}) < 2:
            raise InputError(name, "scoring needs triples of both labels, 0 and 1. Add some of each.")
        versions = {"all support": test, "one sentence": cut_support(test, 1), "no support": cut_support(test, 0)}
        chances = {setting: probabilities(verifier, version) for setting, version in versions.items()}
        if learning:
            chances["shortcuts only"] = shortcut_probabilities(learning, test)
        rows += [{"source": name, "setting": setting} | score_verifier(test, own) for setting, own in chances.items()]
    return rows


def score_verifier(
    triples: Sequence[Triple], verdicts: ArrayLike, *, resamples: int = 1000, seed: int = 0
) -> dict[str, Any]:
    """Accuracy, precision, recall and F1 at 0.5, AUC, and the expected calibration error over ten equal bins.

    `NAME_interval` is the 95% interval of NAME, from resampling bridges: the triples of one bridge go together.
    """
    labels, chances = np.array([triple.label for triple in triples]), np.asarray(verdicts, float)
    if set(labels.tolist()) != {0, 1}:
        raise SynetError("Scoring needs triples of both labels, 0 and 1, and a label on every triple.")
    bridges, members = np.unique([triple.bridge for triple in triples], return_inverse=True)
    levels = np.unique(chances, return_inverse=True)[1]
    draws = np.random.default_rng(seed).multinomial(len(bridges), np.ones(len(bridges)) / len(bridges), resamples)
    resampled = [_measures(labels, chances, levels, draw[members]) for draw in draws]
    scores: dict[str, Any] = {"triples": len(triples), "bridges": len(bridges)}
    for name, value in _measures(labels, chances, levels, np.ones(len(labels))).items():
        scores[name] = value
        if resampled:
            scores[f"{name}_interval"] = np.nanpercentile([row[name] for row in resampled], [2.5, 97.5]).tolist()
    return scores


def _measures(labels: np.ndarray, chances: np.ndarray, levels: np.ndarray, weights: np.ndarray) -> dict[str, float]:
    """`levels` ranks the distinct probabilities, and `weights` says how often each triple counts."""
    said = chances >= 0.5
    hits, claimed, true = float(weights @ (said * labels)), float(weights @ said), float(weights @ labels)
    right, wrong = np.bincount(levels, weights * labels), np.bincount(levels, weights * (1 - labels))
    couples = float(right.sum() * wrong.sum())
    bins = np.minimum((chances * _BINS).astype(int), _BINS - 1)
    return {
        "accuracy": float(np.average(said == labels, weights=weights)),
        "precision": hits / claimed if claimed else 0.0,
        "recall": hits / true if true else 0.0,
        "f1": 2 * hits / (claimed + true) if hits else 0.0,
        "auc": float(right @ (wrong.cumsum() - wrong / 2)) / couples if couples else float("nan"),
        "calibration_error": float(np.abs(np.bincount(bins, weights * (chances - labels))).sum() / weights.sum()),
    }


def cut_support(triples: Sequence[Triple], sentences: int) -> list[Triple]:
    """The triples with only the first `sentences` of each bag."""
    return [
        replace(t, left_support=t.left_support[:sentences], right_support=t.right_support[:sentences]) for t in triples
    ]


def shortcut_probabilities(train: Sequence[Triple], test: Sequence[Triple]) -> np.ndarray:
    """The baseline to beat: trees that see only the bridge's length and the sizes of the two bags."""
    labels = np.array([triple.label for triple in train])
    trees = Trees.fit(shortcut_columns(train), labels, rounds=100, feature_fraction=1.0, extra_trees=False)
    return np.asarray(expit(trees.log_odds(shortcut_columns(test))))
