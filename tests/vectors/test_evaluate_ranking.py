import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr

from synet.core.errors import InputError
from synet.evaluation.ranking import Gold, bootstrap, partners, score_lists
from synet.evaluation.ratings import RatedPair, in_vocabulary, read_ratings, spearman
from synet.evaluation.study import key_path, summarise_study, write_study
from synet.formats.sheets import read_sheet, write_sheet
from synet.vectors import Vectors
from synet.vectors.lookup import Similar


def test_figures_on_a_case_worked_by_hand():
    gold = Gold(partners([["big", "Large", "huge", "vast"], ["fast", "quick"], ["a b", "fast"]]), {"fast": {"slow"}})
    queries = gold.queries(["BIG", "a_b", "fast", "large", "huge", "slow", "quick"], words=2)
    assert queries == {"big": {"large", "huge"}, "fast": {"quick", "a b"}}
    scores = score_lists([["LARGE", "large", "huge"], ["slow", *"123456789", "quick"]], queries, gold)
    expected = {"p_at_1": [1, 0], "f_10": [4 / 12, 0], "f_20": [4 / 22, 2 / 22], "antonym_first": [0, 1]}
    assert {name: values.tolist() for name, values in scores.items()} == expected


def test_an_interval_is_as_wide_as_theory_says():
    _, low, high = bootstrap(np.mean, np.random.default_rng(0).standard_normal(400))
    assert high - low == pytest.approx(2 * 1.96 / 20, rel=0.15)


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5))))
def test_spearman_is_scipys(rows):
    first, second = np.array([(0, 1), (1, 0), *rows]).T
    assert spearman(first, second) == pytest.approx(spearmanr(first, second).statistic, abs=1e-9)


@pytest.mark.parametrize(
    "text",
    [
        "car\tauto\t9.5\nup\tdown\t1\n",
        "My ratings\n\nword1;word2;POS;score\r\ncar;auto;N;9,5\r\nup;down;A;1\r\n",
        "car auto 9.5 9 10\nup down 1 1 1\n",
        "1\tcar\tn\tauto\tn\tone\ttwo\t9.5\t9\n2\tup\ta\tdown\ta\tone\ttwo\t1\t1\n",
    ],
)
def test_ratings_are_read_in_each_layout(tmp_path, text):
    (tmp_path / "rated.txt").write_text(text)
    assert read_ratings(tmp_path / "rated.txt") == [("car", "auto", 9.5), ("up", "down", 1)]


@pytest.mark.parametrize("text", ["car,auto,9\nup,down,\n", "a,b,score\nup,down,n/a\nx,y,1\n", "a,b,9\nTotal,,9\n"])
def test_a_row_that_is_no_rated_pair_is_named(tmp_path, text):
    (tmp_path / "rated.csv").write_text(text)
    with pytest.raises(InputError, match="line 2"):
        read_ratings(tmp_path / "rated.csv")


def test_chinese_ratings_are_matched_in_either_script():
    similar = Similar(Vectors(["謹慎", "小心"], np.eye(2), "zh"))
    assert in_vocabulary(similar, [RatedPair("谨慎", "小心", 4), RatedPair("大意", "小心", 0)]) == [("谨慎", "小心", 4)]


def test_the_commands_score_a_project(cli, project, planted, contrasted, tmp_path):
    (tmp_path / "gold.txt").write_text("".join(f"{a}, {b}\n" for a, b in planted))
    done = cli("evaluate", "ranking", project, "--gold", tmp_path / "gold.txt", "--split", "all", "--json")
    rows = {(row["method"], row["variants"]): row for row in map(json.loads, done.stdout.splitlines())}
    assert (rows["learned", False]["queries"], rows["learned", False]["p_at_1"]) == (12, 1)
    assert rows["cosine", True]["f_10_ratio_interval"] == [1, 1]

    rated = [(*pair, 9) for pair in planted] + [("car", "sofa", 1), ("film", "nurse", 1), ("car", "absent", 5)]
    write_sheet(tmp_path / "rated.csv", ["a", "b", "rating"], rated)
    row = json.loads(cli("evaluate", "ratings", project, tmp_path / "rated.csv", "--method", "cosine", "--json").stdout)
    assert (row["pairs"], row["covered"]) == (9, 8)
    assert row["spearman"] > 0.7


def test_a_sheet_made_by_the_command_hides_the_methods(cli, project, tmp_path):
    (tmp_path / "words.txt").write_text("car\nfilm\n")
    arguments = "evaluate", "sheet", project, "--words", tmp_path / "words.txt", "--method", "cosine", "-o"
    cli(*arguments, tmp_path / "sheet.csv")
    header, *rows = (row.cells for row in read_sheet(tmp_path / "sheet.csv"))
    assert len(rows) == 14 and "cosine" not in (tmp_path / "sheet.csv").read_text()
    write_sheet(tmp_path / "sheet.csv", header, [(word, term, 4) for word, term, _ in rows])
    cli(*arguments, tmp_path / "sheet.csv", status=2)
    assert "4.00" in cli("evaluate", "marks", tmp_path / "sheet.key.json", tmp_path / "sheet.csv").stdout


def test_marks_are_summarised_by_method(tmp_path):
    sheet, lists = tmp_path / "sheet.csv", {"A": {"bird": ["fowl", "owl"], "car": ["auto"]}, "B": {"bird": ["owl"]}}
    assert write_study(lists, sheet) == 3
    (tmp_path / "one.csv").write_text("word;candidate;mark\nbird;fowl;10\nbird;owl;4\ncar;auto;9,0\n")
    (tmp_path / "two.csv").write_text("bird,fowl,8\nbird,owl,6\ncar,auto,\n")
    first, second = summarise_study(key_path(sheet), [tmp_path / "one.csv", tmp_path / "two.csv"])
    assert first == {"method": "A", "words": 2, "marks": 5, "mean": 8, "deviation": pytest.approx(5**0.5 / 2)}
    assert (second["mean"], second["deviation"]) == (5, 1)

    for text, message in ("bird,owl,11\n", "not a mark"), ("bird,cat,1\n", "not a pair"), ("bird,owl,\n", "no marks"):
        (tmp_path / "bad.csv").write_text(text)
        with pytest.raises(InputError, match=message):
            summarise_study(key_path(sheet), [tmp_path / "bad.csv"])
