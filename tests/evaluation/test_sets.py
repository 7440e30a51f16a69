import json

import pytest

from synet.core.errors import SynetError
from synet.evaluation.sets import score_sets


def test_given_pairs_earn_nothing_and_case_is_folded():
    given = [("a", "b"), ("b", "c"), ("b", "x")]
    scores = score_sets([["A", "b", "c", "x"]], [["a", "b", "c"], ["b", "x"]], given)
    # a and c each find the other, and x wrongly; x has only wrong answers; b has nothing left to find.
    assert scores.pop("pair_precision") == pytest.approx(2 / 6)
    assert scores == pytest.approx({"terms": 3, "precision": 1 / 3, "recall": 1, "f1": (2 / 3 + 2 / 3 + 0) / 3})


def test_nothing_new_cannot_be_scored():
    with pytest.raises(SynetError, match="nothing to score"):
        score_sets([["a", "b"]], [["a", "b"]], [["a", "b"]])


def test_the_command_scores_a_file_against_one_split(cli, tmp_path):
    groups = [{"id": "1", "split": "test", "terms": ["a", "b", "c"]}, {"id": "2", "split": "dev", "terms": ["d", "e"]}]
    (tmp_path / "gold.jsonl").write_text("\n".join(map(json.dumps, groups)))
    (tmp_path / "synonyms.txt").write_text("a, b, c\n")
    (tmp_path / "known.txt").write_text("a, b\nb, c\n")
    options = "--gold", tmp_path / "gold.jsonl", "--known", tmp_path / "known.txt", "--split", "test", "--json"
    scores = json.loads(cli("evaluate", "sets", tmp_path / "synonyms.txt", *options).stdout)
    assert (scores["terms"], scores["f1"]) == (2, 1)
