"""Boosted trees over named columns, stored as LightGBM's own text."""

import lzma
import re
from pathlib import Path
from typing import Any

import numpy as np

from synet.core.errors import InputError
from synet.core.files import write_atomically
from synet.core.threads import thread_count
from synet.verifier.columns import Columns

# Few, shallow, randomised trees: the labels are noisy, and a test's terms are never a training's.
_SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.06,
    "num_leaves": 31,
    "min_data_in_leaf": 60,
    "feature_fraction": 0.25,
    "extra_trees": True,
    "max_bin": 31,
    "lambda_l2": 20,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}


class Trees:
    def __init__(self, text: str) -> None:
        import lightgbm

        self._text = text
        self._booster = lightgbm.Booster(model_str=text)
        self.names: list[str] = self._booster.feature_name()

    @classmethod
    def fit(
        cls, columns: Columns, labels: np.ndarray, weights: np.ndarray | None = None, *, rounds: int, **settings: Any
    ) -> "Trees":
        return cls(_boost(columns, list(columns), labels, weights, rounds, settings))

    def extended(
        self, columns: Columns, labels: np.ndarray, weights: np.ndarray | None, *, rounds: int, **settings: Any
    ) -> "Trees":
        """These trees, and `rounds` more that mend their errors on new examples."""
        return Trees(_boost(columns, self.names, labels, weights, rounds, settings, self._booster))

    @classmethod
    def load(cls, path: Path) -> "Trees":
        import lightgbm

        try:
            return cls(lzma.decompress(path.read_bytes()).decode())
        except (OSError, lzma.LZMAError, lightgbm.basic.LightGBMError) as error:
            raise InputError(path, "this part of the model is missing or damaged. Copy or train it again.") from error

    def save(self, path: Path) -> None:
        with write_atomically(path, binary=True) as stream:
            stream.write(lzma.compress(self._text.encode()))

    def log_odds(self, columns: Columns) -> np.ndarray:
        """A column that the trees know and `columns` lacks counts as unknown."""
        scores = self._booster.predict(_stack(columns, self.names), raw_score=True, num_threads=thread_count())
        return np.asarray(scores)


def _boost(
    columns: Columns,
    names: list[str],
    labels: np.ndarray,
    weights: np.ndarray | None,
    rounds: int,
    settings: dict[str, Any],
    start: Any = None,
) -> str:
    import lightgbm

    fitted = {"min_data_in_leaf": min(60, max(2, len(labels) // 40)), "num_threads": thread_count()}
    table = lightgbm.Dataset(_stack(columns, names), labels, weight=weights, feature_name=names)
    return _compact(lightgbm.train(_SETTINGS | fitted | settings, table, rounds, init_model=start).model_to_string())


def _compact(text: str) -> str:
    """Without the statistics of training, and with leaves to four decimals, a model is a fifth of the size."""
    text = re.sub(r"(?m)^(tree_sizes|split_gain|leaf_weight|leaf_count|internal_\w+)=.*\n", "", text)
    return re.sub(r"(?m)(?<=^leaf_value=).*", lambda line: " ".join(f"{float(v):.4f}" for v in line[0].split()), text)


def _stack(columns: Columns, names: list[str]) -> np.ndarray:
    unknown = np.full(len(next(iter(columns.values()))), np.nan, np.float32)
    return np.stack([columns.get(name, unknown) for name in names], axis=1, dtype=np.float32)
