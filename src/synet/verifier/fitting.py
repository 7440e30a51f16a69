"""Training the default verifier's trees, for full bags, for one sentence and for none."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from synet.core.errors import SynetError
from synet.core.files import StrPath
from synet.encoder import Encoder, default_encoder
from synet.models.trees import Trees
from synet.records import Support, Triple
from synet.verifier.columns import Columns
from synet.verifier.features import describe, join
from synet.verifier.loading import NO_ENCODER, language_of
from synet.verifier.trees import Manifest, TreeVerifier, probe, support_level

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
) -> TreeVerifier:
    """Learn from `train`, calibrate on `dev`, and write the model to `folder`.

    `encoder` is a hub name, a folder, "none", or by default the one for the triples' language. `extra` triples, such
    as those of `synet.verifier.triples.sample_triples`, count for less than the others.
    """
    for name, triples in (("training", train), ("dev", dev)):
        if {triple.label for triple in triples} != {0, 1}:
            raise SynetError(f"The {name} triples must all have labels, and both 0 and 1 must be among them.")
    language = language_of(train)
    if encoder is None or encoder == NO_ENCODER:
        encoder = None if encoder else default_encoder(language)
    elif not isinstance(encoder, Encoder):
        encoder = Encoder.load(encoder)
    trees = fit_trees(make_examples(train, encoder, extra=extra, seed=seed), seed=seed)
    calibration = calibrate(trees, make_examples(dev, encoder, seed=seed))
    source = None if encoder is None else encoder.name
    if source is not None and Path(source).is_dir():
        source = str(Path(source).resolve())
    verifier = TreeVerifier(str(folder), trees, Manifest(language, source, probe(encoder), calibration), encoder)
    verifier.save(folder)
    return verifier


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
    scores, signs = trees.log_odds(dev.columns), 2 * dev.labels - 1

    def loss(line: np.ndarray, level: int) -> float:
        own = dev.levels == level
        errors = np.logaddexp(0, -signs[own] * (line[0] * scores[own] + line[1]))
        return float(dev.weights[own] @ errors + 10 * ((line[0] - 1) ** 2 + line[1] ** 2))

    return [minimize(loss, [1.0, 0.0], args=(level,)).x.round(3).tolist() for level in range(3)]
