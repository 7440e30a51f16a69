"""Training the default verifier's trees, for full bags, for one sentence and for none."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from synet.core.errors import InputError, SynetError
from synet.core.files import StrPath
from synet.encoder import Encoder, default_encoder
from synet.models import Manifest, Model, Trees
from synet.models.columns import Columns, join
from synet.models.trees import import_lightgbm
from synet.records import Support, Triple
from synet.verifier.boosted.features import describe
from synet.verifier.boosted.judging import SUPPORT_LEVELS, BoostedVerifier, support_level
from synet.verifier.loading import NO_ENCODER, language_of, load_verifier

_TRIPLES_A_ROUND = 5
_MOST_ADDED_ROUNDS = 40
"""Decisions come from the head of a queue. More trees learn its quirks, and rank all other pairs worse."""
_EXTRA_WEIGHT = 0.2


@dataclass(frozen=True)
class Examples:
    columns: Columns
    labels: np.ndarray
    weights: np.ndarray
    levels: np.ndarray


def train_verifier(
    train: Sequence[Triple],
    dev: Sequence[Triple],
    folder: StrPath,
    *,
    encoder: Encoder | StrPath | None = None,
    extra: Sequence[Triple] = (),
    seed: int = 0,
) -> BoostedVerifier:
    """Learn from `train`, calibrate on `dev`, and write the model to `folder`.

    `encoder` is a hub name, a folder, "none", or by default the one for the triples' language. `extra` triples, such
    as those of `synet.verifier.triples.sample_triples`, count for less than the others.
    """
    for name, triples in (("training", train), ("dev", dev)):
        if {triple.label for triple in triples} != {0, 1}:
            raise SynetError(f"The {name} triples must all have labels, and both 0 and 1 must be among them.")
    import_lightgbm()
    language = language_of(train)
    if not isinstance(encoder, Encoder):
        encoder = None if encoder == NO_ENCODER else Encoder.load(encoder) if encoder else default_encoder(language)
    trees = fit_trees(make_examples(train, encoder, extra=extra, seed=seed), seed=seed)
    manifest = Manifest(language=language, data=[f"{len(train) + len(extra):,} labelled triples"])
    return _finish(Model(manifest.with_encoder(encoder), trees), dev, folder, encoder, seed)


def adapt_verifier(
    base: StrPath | None,
    triples: Sequence[Triple],
    dev: Sequence[Triple],
    folder: StrPath,
    *,
    encoder: str | None = None,
    seed: int = 0,
) -> BoostedVerifier:
    """Add a few trees to those of `base`, or of the shipped verifier, that mend its errors on `triples`.

    The fewer the triples, the fewer the trees. Both labels get the same total weight: a verifier speaks for balanced
    candidates, and the share that a curator accepts says more about the queue than about the terms.
    """
    import_lightgbm()
    start = load_verifier(base, language=language_of(triples), encoder=encoder)
    start = getattr(start, "main", start)  # the shipped verifier has a second one for other scripts
    if not isinstance(start, BoostedVerifier):
        raise InputError(base or "", "only the default verifier's trees can be a base. Leave --base out.")
    examples = make_examples(triples, start.encoder, seed=seed)
    totals = np.bincount(examples.labels, examples.weights)
    weights = examples.weights * (totals.mean() / totals)[examples.labels]
    rounds = min(1 + len(triples) // _TRIPLES_A_ROUND, _MOST_ADDED_ROUNDS)
    trees = start.model.trees.extended(examples.columns, examples.labels, weights, rounds=rounds, seed=seed)
    data = [*start.model.manifest.data, f"then {len(triples):,} labelled triples"]
    return _finish(Model(replace(start.model.manifest, data=data, figures={}), trees), dev, folder, start.encoder, seed)


def _finish(
    model: Model, dev: Sequence[Triple], folder: StrPath, encoder: Encoder | None, seed: int
) -> BoostedVerifier:
    """Calibrate and score a model, if there are dev triples, and write it."""
    if dev:
        calibration = calibrate(model.trees, make_examples(dev, encoder, seed=seed))
        model = Model(replace(model.manifest, calibration=calibration), model.trees)
        right = (BoostedVerifier("", model, encoder).judge(dev) >= 0.5) == [triple.label for triple in dev]
        model = Model(replace(model.manifest, figures={"dev accuracy": round(float(right.mean()), 3)}), model.trees)
    model.save(folder)
    return BoostedVerifier(str(folder), model, encoder)


def make_examples(
    triples: Sequence[Triple], encoder: Encoder | None, *, extra: Sequence[Triple] = (), seed: int = 0
) -> Examples:
    """Each triple as it is, and three times with less support, since most real pairs have one sentence or none."""
    generator = random.Random(seed)

    def thin(bag: tuple[Support, ...], sizes: tuple[int, ...]) -> tuple[Support, ...]:
        return bag[: generator.choice(sizes)]

    versions = [list(triples)] + [
        [replace(t, left_support=thin(t.left_support, n), right_support=thin(t.right_support, n)) for t in triples]
        for n in ((1,), (0,), (0, 1, 2, 4, 16))
    ]
    weights = [1.0, 0.4, 0.3, 0.4]
    if extra:
        versions.append(list(extra))
        weights.append(_EXTRA_WEIGHT)
    rows = [triple for version in versions for triple in version]
    labels, levels = np.array([triple.label for triple in rows]), np.array(list(map(support_level, rows)))
    shares = np.repeat(weights, list(map(len, versions)))
    # Without support, nothing explains a surplus of one label, and the trees would take it for the prior.
    right = labels[: len(triples)].mean()
    bare = (levels == 0) & (np.arange(len(rows)) < len(rows) - len(extra))
    shares[bare] *= 0.5 / np.where(labels[bare], right, 1 - right)
    return Examples(join([describe(version, encoder) for version in versions]), labels, shares, levels)


def fit_trees(examples: Examples, *, seed: int = 0) -> Trees:
    rounds = int(np.clip(len(examples.labels) // 40, 150, 1200))
    return Trees.fit(examples.columns, examples.labels, examples.weights, rounds=rounds, learning_rate=0.04, seed=seed)


def calibrate(trees: Trees, dev: Examples) -> list[list[float]]:
    """Platt's scaling for each level of support, held near no change where dev has few triples."""
    from scipy.optimize import minimize

    scores, signs = trees.log_odds(dev.columns), 2 * dev.labels - 1

    def loss(line: np.ndarray, level: int) -> float:
        own = dev.levels == level
        errors = np.logaddexp(0, -signs[own] * (line[0] * scores[own] + line[1]))
        return float(dev.weights[own] @ errors + 10 * ((line[0] - 1) ** 2 + line[1] ** 2))

    return [minimize(loss, [1.0, 0.0], args=(level,)).x.round(3).tolist() for level in range(SUPPORT_LEVELS)]
