"""The default verifier: boosted trees over a triple's spelling, its support's words and a frozen encoder's cosines."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import expit

from synet.core.files import StrPath, write_atomically
from synet.encoder import DEFAULT_ENCODERS, Encoder
from synet.models.trees import Trees
from synet.records import Triple
from synet.verifier.features import describe

if TYPE_CHECKING:
    from synet.corpus import Corpus

FORMAT = 1
MANIFEST = "model.json"
TREES = "trees.txt.xz"


@dataclass(frozen=True)
class Manifest:
    """The settings that a model's folder holds beside its trees."""

    language: str
    encoder: str | None
    probe: list[float]
    """A few numbers of one of the encoder's vectors, which tell it from any other encoder."""
    calibration: list[list[float]]
    """The slope and intercept on the trees' log odds, for each `support_level`."""


class TreeVerifier:
    def __init__(self, name: str, trees: Trees, manifest: Manifest, encoder: Encoder | None) -> None:
        self.name, self.trees, self.manifest, self.encoder = name, trees, manifest, encoder
        self.english_encoder = encoder if manifest.encoder == DEFAULT_ENCODERS["en"] else None
        """The encoder, if it is the one whose cosines the linker of senses knows."""
        self.knows_language = True
        self.notice = ""
        """What the user should know of this verifier's reach, if anything."""

    def judge(self, triples: Sequence[Triple], corpus: "Corpus | None" = None) -> np.ndarray:
        """Each triple's probability, from its terms and its own support."""
        if not triples:
            return np.empty(0)
        slopes, intercepts = np.array(self.manifest.calibration)[list(map(support_level, triples))].T
        return np.asarray(expit(slopes * self.trees.log_odds(describe(triples, self.encoder)) + intercepts))

    def save(self, folder: StrPath) -> None:
        self.trees.save(Path(folder) / TREES)
        with write_atomically(Path(folder) / MANIFEST) as stream:
            stream.write(json.dumps({"format": FORMAT, "architecture": "trees"} | asdict(self.manifest)) + "\n")


def support_level(triple: Triple) -> int:
    """The sentences of the poorer side: 0, 1, or 2 for more."""
    return min(len(triple.left_support), len(triple.right_support), 2)


def probe(encoder: Encoder | None) -> list[float]:
    return [] if encoder is None else [round(value, 3) for value in encoder.embed(["synonym"])[0, :16].tolist()]
