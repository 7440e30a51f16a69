"""Boosted trees over named columns, stored as LightGBM's own text."""

import re
from typing import Any

import numpy as np

from synet.core.errors import SynetError, require_extra
from synet.core.threads import thread_count
from synet.models.columns import Columns
from synet.models.forest import add_up, read_forest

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
    """Predicting needs nothing of LightGBM. `fit` and `extended` do, and take its settings."""

    def __init__(self, text: str = "") -> None:
        self.text = text
        self.names: list[str] = " ".join(re.findall(r"\nfeature_names=(.*)", text)).split()
        self._forest = read_forest(text, len(self.names)) if text else None

    @classmethod
    def fit(
        cls, columns: Columns, labels: np.ndarray, weights: np.ndarray | None = None, *, rounds: int, **settings: Any
    ) -> "Trees":
        return cls().extended(columns, labels, weights, rounds=rounds, **settings)

    def extended(
        self, columns: Columns, labels: np.ndarray, weights: np.ndarray | None, *, rounds: int, **settings: Any
    ) -> "Trees":
        """These trees, and `rounds` more that mend their errors on new examples."""
        lightgbm, names = import_lightgbm(), self.names or list(columns)
        fitted = {"min_data_in_leaf": min(60, max(2, len(labels) // 40)), "num_threads": thread_count()}
        features = np.stack(_in_order(columns, names), dtype=np.float32).T
        table = lightgbm.Dataset(features, labels, weight=weights, feature_name=names)
        start = lightgbm.Booster(model_str=self.text) if self.text else None
        booster = lightgbm.train(_SETTINGS | fitted | settings, table, rounds, init_model=start)
        return Trees(_compact(booster.model_to_string()))

    def log_odds(self, columns: Columns) -> np.ndarray:
        """`columns` has every feature that the trees read, with NaN where one is unknown."""
        assert self._forest is not None, "there are no trees"
        return add_up(self._forest, _in_order(columns, self.names))


def import_lightgbm() -> Any:
    """The library that trains trees. Call this before long work, to learn early that it is missing."""
    require_extra("lightgbm", "Training trees")
    try:
        import lightgbm
    except OSError as error:
        raise SynetError(
            "Training trees needs LightGBM, which cannot find its OpenMP library. Install libomp (on macOS: "
            "brew install libomp) or libgomp1."
        ) from error
    return lightgbm


def _compact(text: str) -> str:
    """Without the statistics of training, and with leaves to four decimals, a model is a fifth of the size."""
    text = re.sub(r"(?m)^(tree_sizes|split_gain|leaf_weight|leaf_count|internal_\w+)=.*\n", "", text)
    return re.sub(r"(?m)(?<=^leaf_value=).*", lambda line: " ".join(f"{float(v):.4f}" for v in line[0].split()), text)


def _in_order(columns: Columns, names: list[str]) -> list[np.ndarray]:
    if missing := [name for name in names if name not in columns]:
        raise SynetError(f"The model reads the feature '{missing[0]}', which this synet lacks. Train the model again.")
    return [columns[name] for name in names]
