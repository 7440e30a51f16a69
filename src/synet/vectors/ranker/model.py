"""The trained parts of a ranker: boosted trees and, where the encoder is the one it was trained on, a relation head."""

import hashlib
import json
import lzma
import re
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from synet.core.errors import SynetError
from synet.core.files import write_atomically
from synet.core.threads import thread_count
from synet.vectors.ranker.features import feature_matrix
from synet.vectors.ranker.head import RelationHead

MODELS = Path(__file__).parent / "models"
_FORMAT = 1


class Model:
    """One language's ranker, from a folder that `save_model` wrote."""

    def __init__(self, folder: Path) -> None:
        import lightgbm

        packed = (folder / "trees.txt.xz").read_bytes()
        self.digest = hashlib.sha256(packed).hexdigest()[:16]
        self._trees = lightgbm.Booster(model_str=lzma.decompress(packed).decode())
        self._encoder = json.loads((folder / "model.json").read_bytes())["encoder"]
        self._head = RelationHead(dict(np.load(folder / "head.npz"))) if (folder / "head.npz").exists() else None

    def head_for(self, encoder: str | None) -> RelationHead | None:
        """The relation head, if it can read the vectors of the encoder with this hub name or folder."""
        return self._head if encoder is not None and Path(encoder).name == Path(self._encoder).name else None

    def probabilities(self, features: dict[str, np.ndarray]) -> np.ndarray:
        """For each pair, the probability that a thesaurus lists it."""
        matrix = feature_matrix(features, self._trees.feature_name())
        return np.asarray(self._trees.predict(matrix, num_threads=thread_count()), np.float32)


def has_ranker(language: str) -> bool:
    """Whether a ranker for this language ships with synet."""
    return (MODELS / language / "model.json").is_file()


@cache
def load_model(language: str) -> Model:
    """The shipped ranker for a language."""
    if not has_ranker(language):
        raise SynetError(
            f"The learned ranker knows English and Chinese, and these terms are in the language {language!r}. "
            "Use the method intimacy or cosine, or state the language."
        )
    return Model(MODELS / language)


def save_model(folder: Path, trees: Any, head: dict[str, Any] | None, encoder: str) -> None:
    """Write a LightGBM booster as text, and the head's weights as plain arrays."""
    with write_atomically(folder / "trees.txt.xz", binary=True) as stream:
        stream.write(lzma.compress(_trimmed(trees.model_to_string()).encode()))
    if head is not None:
        with write_atomically(folder / "head.npz", binary=True) as stream:
            np.savez_compressed(stream, **head)
    with write_atomically(folder / "model.json") as stream:
        stream.write(json.dumps({"format": _FORMAT, "encoder": encoder}) + "\n")


def _trimmed(trees: str) -> str:
    """The booster without its training statistics and with shorter leaf values, which leaves a quarter of its size."""
    trees = re.sub(r"(?m)^(tree_sizes|split_gain|leaf_weight|leaf_count|internal_\w+)=.*\n", "", trees)
    return re.sub(r"(?m)(?<=^leaf_value=).*", lambda line: " ".join(f"{float(x):.4f}" for x in line[0].split()), trees)
