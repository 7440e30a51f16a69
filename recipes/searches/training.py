"""Boosted trees for a source's proposals, from the model-labelled pairs beside this file."""

import csv
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from synet.models import SHIPPED, Manifest, Model, Trees
from synet.records import THRESHOLD
from synet.sources.choosing import Proposal, columns_of

Labels = dict[tuple[str, frozenset[str]], bool]
FOLDS = 5
SETTINGS = {"rounds": 700, "num_leaves": 12, "min_data_in_leaf": 15, "feature_fraction": 0.5, "lambda_l2": 5}


def read_labels(name: str) -> Labels:
    """Whether, in a corpus, someone who searches for one of two terms wants the other."""
    with Path(__file__).with_name(f"{name}.tsv").open(encoding="utf-8") as stream:
        rows = csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE)
        return {(row["corpus"], frozenset((row["left"], row["right"]))): row["label"] == "right" for row in rows}


def train(
    name: str,
    proposals: Mapping[str, Sequence[Proposal]],
    *,
    rising: Sequence[str],
    falling: Sequence[str],
    rule: str,
    optional: Sequence[Sequence[str]] = (),
    inferred: Labels | None = None,
) -> dict[str, float]:
    """Fit and ship a model, and return its figures in cross-validation beside those of the one feature `rule`.

    A probability may only rise with the features in `rising`. Each group in `optional` may be unknown at run time, so
    the examples are learned without it too. `inferred` are labels that follow from those in the file.
    """
    known = read_labels(name) | (inferred or {})
    labelled = [
        (corpus, one, label)
        for corpus, some in proposals.items()
        for one in some
        if (label := known.get((corpus, frozenset((one.left, one.right))))) is not None
    ]
    examples, labels = [one for _, one, _ in labelled], np.array([label for *_, label in labelled])
    names = sorted({feature for one in examples for feature in one.features})
    columns = columns_of(examples, names)
    views = [{n: np.full_like(c, np.nan) if n in group else c for n, c in columns.items()} for group in ((), *optional)]
    signs = [(name in rising) - (name in falling) for name in names]

    def fit(rows: np.ndarray) -> Trees:
        stacked = {name: np.concatenate([view[name][rows] for view in views]) for name in names}
        weights = np.repeat([1.0] + [0.3] * len(optional), rows.sum())
        return Trees.fit(stacked, np.tile(labels[rows], len(views)), weights, monotone_constraints=signs, **SETTINGS)

    folds = np.array([zlib.crc32(min(one.left, one.right).encode()) % FOLDS for one in examples])
    scores = np.zeros(len(examples))
    for fold in range(FOLDS):
        held = {name: column[folds == fold] for name, column in columns.items()}
        scores[folds == fold] = expit(fit(folds != fold).log_odds(held))
    accepted, simple = scores >= THRESHOLD, np.nan_to_num(columns[rule])
    bins = np.minimum((scores * 10).astype(int), 9)
    figures = {
        "examples": len(labels),
        "auc": roc_auc_score(labels, scores),
        "precision": labels[accepted].mean(),
        "recall": accepted[labels].mean(),
        "calibration_error": np.abs(np.bincount(bins, scores - labels)).sum() / len(labels),
        "rule_auc": roc_auc_score(labels, simple),
        "rule_precision": labels[np.argsort(-simple, kind="stable")[: accepted.sum()]].mean(),
    }
    corpora = np.array([corpus for corpus, *_ in labelled])
    for corpus in np.unique(corpora):
        figures[f"precision_{corpus}"] = labels[accepted & (corpora == corpus)].mean()
        figures[f"recall_{corpus}"] = accepted[labels & (corpora == corpus)].mean()
    figures = {name: round(float(value), 3) for name, value in figures.items()}
    data = [
        f"model-labelled pairs of terms in {corpus}" for corpus in sorted({corpus for corpus, _ in read_labels(name)})
    ]
    manifest = Manifest(language="en", data=data, figures=figures)
    Model(manifest, fit(np.ones(len(labels), bool))).save(SHIPPED / name)
    return figures
