"""Learning from a curator's decisions, which are too few to train a verifier from nothing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from synet.core.errors import InputError
from synet.core.files import StrPath
from synet.project import Project
from synet.records import Support, Triple
from synet.verifier.fitting import calibrate, make_examples
from synet.verifier.loading import language_of, load_verifier
from synet.verifier.trees import TreeVerifier

_TRIPLES_A_ROUND = 5
_MOST_ROUNDS = 200


def decided_triples(project: Project) -> list[Triple]:
    """A labelled triple for each accepted or rejected pair that was reached through a bridge, with its support."""
    decided = [
        Triple(pair.left, pair.bridge, pair.right, pair.left_support, pair.right_support, int(one.status == "accepted"))
        for one in project.decided_pairs()
        if one.decision is not None and one.decision.action != "one-way"
        for pair in [pair for pair in one.evidence if pair.bridge][:1]
        if pair.bridge
    ]
    bags: dict[tuple[str, str], tuple[Support, ...]] = defaultdict(tuple)
    for pair in (pair for finding in project.pairs() for pair in finding.evidence if pair.support and not pair.bridge):
        if len(pair.support) > len(bags[pair.left, pair.right]):
            bags[pair.left, pair.right] = pair.support
            bags[pair.right, pair.left] = tuple(replace(s, first=s.second, second=s.first) for s in pair.support)
    return [
        replace(
            triple,
            left_support=triple.left_support or bags[triple.left, triple.bridge],
            right_support=triple.right_support or bags[triple.right, triple.bridge],
        )
        for triple in decided
    ]


def adapt_verifier(
    base: StrPath | None,
    triples: Sequence[Triple],
    dev: Sequence[Triple],
    folder: Path,
    *,
    encoder: str | None = None,
    seed: int = 0,
) -> TreeVerifier:
    """Add a few trees to those of `base`, or of the shipped verifier, that mend its errors on `triples`.

    The fewer the triples, the fewer the trees. Both labels get the same total weight: a verifier speaks for balanced
    candidates, and the share that a curator accepts says more about the queue than about the terms.
    """
    start = load_verifier(base, language=language_of(triples), encoder=encoder)
    start = getattr(start, "main", start)  # the shipped verifier has a second one for other scripts
    if not isinstance(start, TreeVerifier):
        raise InputError(base or "", "only the default verifier's trees can be a base. Leave --base out.")
    examples = make_examples(triples, start.encoder, seed=seed)
    totals = np.bincount(examples.labels, examples.weights)
    weights = examples.weights * (totals.mean() / totals)[examples.labels]
    rounds = min(1 + len(triples) // _TRIPLES_A_ROUND, _MOST_ROUNDS)
    trees = start.trees.extended(examples.columns, examples.labels, weights, rounds=rounds, seed=seed)
    manifest = start.manifest
    if dev:
        manifest = replace(manifest, calibration=calibrate(trees, make_examples(dev, start.encoder, seed=seed)))
    adapted = TreeVerifier(str(folder), trees, manifest, start.encoder)
    adapted.save(folder)
    return adapted
