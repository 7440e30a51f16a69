"""Trained trees at work as a verifier."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import expit

from synet.encoder import Encoder
from synet.models import Model
from synet.records import Triple
from synet.verifier.boosted.features import describe

if TYPE_CHECKING:
    from synet.corpus import Corpus

SUPPORT_LEVELS = 3


class BoostedVerifier:
    """The manifest's `calibration` has a line for each `support_level`."""

    def __init__(self, name: str, model: Model, encoder: Encoder | None) -> None:
        self.name, self.model, self.encoder = name, model, encoder
        self.knows_language = True
        self.notice = ""
        """What the user should know of this verifier's reach, if anything."""

    def judge(self, triples: Sequence[Triple], corpus: "Corpus | None" = None) -> np.ndarray:
        """Each triple's probability, from its terms and its own support."""
        if not triples:
            return np.empty(0)
        slopes, intercepts = np.array(self.model.manifest.calibration)[list(map(support_level, triples))].T
        return np.asarray(expit(slopes * self.model.trees.log_odds(describe(triples, self.encoder)) + intercepts))


def support_level(triple: Triple) -> int:
    """The sentences of the poorer side: 0, 1, or 2 for more."""
    return min(len(triple.left_support), len(triple.right_support), SUPPORT_LEVELS - 1)
