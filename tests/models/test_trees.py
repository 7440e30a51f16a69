import json
import re
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synet.core.errors import SynetError
from synet.encoder.hub import REVISIONS
from synet.models import SHIPPED, Manifest, Model, Trees, shipped

lightgbm = pytest.importorskip("lightgbm")


def table(rows, seed, *, gaps):
    random = np.random.default_rng(seed)
    columns = {
        "kind": random.integers(0, 40, rows).astype(np.float32),
        "size": random.standard_normal(rows, np.float32),
        "count": random.integers(-2, 3, rows).astype(np.float32),
    }
    labels = (columns["kind"] % 3 == 0) ^ (columns["size"] * columns["count"] > 0.2)
    for name in gaps:
        columns[name][random.random(rows) < 0.1] = np.nan
    return columns, labels


def by_lightgbm(trees, columns):
    matrix = np.column_stack([columns[name] for name in trees.names])
    return lightgbm.Booster(model_str=trees.text).predict(matrix, raw_score=True, num_threads=1)


@pytest.fixture(scope="module")
def trees():
    return Trees.fit(*table(400, 0, gaps=()), rounds=5)


@settings(max_examples=15)
@given(
    st.integers(0, 99), st.sampled_from([(), ("size",), ("kind", "count")]), st.sampled_from([4, 700]), st.booleans()
)
def test_the_kernel_agrees_with_lightgbm(seed, gaps, rows, categories):
    kinds = {"categorical_column": [0], "min_data_per_group": 5, "cat_smooth": 1} if categories else {}
    trees = Trees.fit(*table(rows, seed, gaps=gaps), rounds=12, feature_fraction=1.0, max_bin=63, **kinds)
    unseen, _ = table(9000, seed + 1, gaps=("kind", "size", "count"))
    unseen["kind"][:4], unseen["size"][:3] = (-1, 70, 1e6, 0.5), (np.inf, -np.inf, 0)
    np.testing.assert_allclose(trees.log_odds(unseen), by_lightgbm(trees, unseen), atol=1e-9)


@pytest.mark.parametrize("name", sorted(folder.parent.name for folder in SHIPPED.glob("*/trees.txt.xz")))
def test_shipped_trees_run_as_in_lightgbm_even_at_their_thresholds(name):
    trees = shipped(name).trees
    edges = np.array(" ".join(re.findall(r"\nthreshold=(.*)", trees.text)).split(), float).clip(-1e30, 1e30)
    edges[abs(edges) < 1e-30] = 0  # LightGBM takes such values for zero
    values = np.r_[edges, np.full(len(edges) // 10, np.nan)].astype(np.float32)
    columns = dict(zip(trees.names, np.random.default_rng(0).choice(values, (len(trees.names), 300)), strict=True))
    np.testing.assert_allclose(trees.log_odds(columns), by_lightgbm(trees, columns), atol=1e-9)


def test_a_model_is_stored_with_its_manifest(trees, tmp_path):
    Model(Manifest(data=["made up"], figures={"auc": 0.5}), trees, {"bias": np.arange(3)}).save(tmp_path)
    model, columns = Model.load(tmp_path), table(20, 1, gaps=())[0]
    assert (model.manifest.features, model.manifest.data) == (["kind", "size", "count"], ["made up"])
    assert model.weights["bias"].tolist() == [0, 1, 2]
    assert np.array_equal(model.trees.log_odds(columns), trees.log_odds(columns))


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"features": ["kind", "weight", "count"]}, "other features"),
        ({"parts": {"trees.txt.xz": "another's"}}, "missing or damaged"),
        ({"probe": "none"}, "'probe' is damaged"),
    ],
)
def test_a_folder_that_is_not_what_its_manifest_says_is_refused(trees, tmp_path, change, problem):
    Model(Manifest(), trees).save(tmp_path)
    (tmp_path / "model.json").write_text(json.dumps(json.loads((tmp_path / "model.json").read_text()) | change))
    with pytest.raises(SynetError, match=problem):
        Model.load(tmp_path)


@pytest.mark.parametrize("key", ["split_feature", "left_child", "right_child", "num_leaves"])
@pytest.mark.parametrize("value", ["9999", "-9999", "x", ""])
def test_trees_that_point_outside_themselves_are_refused(trees, key, value):
    with pytest.raises(ValueError, match=r"."):
        Trees(re.sub(rf"\n{key}=-?\d+", f"\n{key}={value}", trees.text, count=1))


def test_a_feature_that_is_gone_is_not_taken_for_unknown(trees):
    with pytest.raises(SynetError, match="reads the feature 'size'"):
        trees.log_odds({"kind": np.zeros(1), "count": np.zeros(1)})


def test_each_shipped_model_reads_the_pinned_encoder():
    for folder in SHIPPED.iterdir():
        manifest = shipped(folder.name).manifest
        assert manifest.revision == REVISIONS.get(manifest.encoder)


def test_without_lightgbm_models_run_and_training_says_what_to_install(tmp_path):
    program = """if True:
        import sys
        sys.modules["lightgbm"] = None
        import synet
        print(synet.judge([("sofa", "couch", "settee")], encoder="none").size)
        triples = [dict(left="a", bridge="b", right="c", label=label) for label in (0, 1)]
        synet.train(triples, "model", dev=triples)
    """
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "1\n"
    assert "SynetError: Training trees needs the extra 'lightgbm'" in done.stderr
