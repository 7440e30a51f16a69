import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from synet.core.errors import SynetError
from synet.evaluation.verifying import score_verifier
from synet.models import SHIPPED
from synet.records import Support, Triple
from synet.verifier import adapt_verifier, judge, load_verifier, train_verifier
from synet.verifier.boosted.geometry import _window
from synet.verifier.triples import read_triples

SENTENCES = {
    "automated teller machine": "An automated teller machine (ATM) pays out banknotes to the bank's customers.",
    "cash machine": "The ATM, also known as a cash machine, checks the bank card and pays out banknotes.",
    "asynchronous transfer mode": "In asynchronous transfer mode (ATM), a network switches small cells of data.",
}


def support(text, term, bridge):
    return (Support(text, *((text.index(word), text.index(word) + len(word)) for word in (term, bridge))),)


def atm(left, right):
    return Triple(left, "ATM", right, support(SENTENCES[left], left, "ATM"), support(SENTENCES[right], right, "ATM"))


SAME, OTHER = atm("cash machine", "automated teller machine"), atm("cash machine", "asynchronous transfer mode")
CHINESE = Triple("金絲雀", "芙蓉", "木蓮", support("金絲雀又稱芙蓉，是一種鳥。", "金絲雀", "芙蓉"), ())


@pytest.fixture(scope="module")
def verifier():
    return load_verifier()


@pytest.mark.parametrize("encoder", [None, "none"])
def test_the_senses_of_an_abbreviation_are_told_apart(encoder):
    same, other = judge([SAME, OTHER], encoder=encoder)
    assert same > 0.5 > other


def test_terms_alone_are_judged_too(verifier):
    same, other = judge([("St. Louis", "Louis", "Saint Louis"), ("Adam Smith", "Smith", "blacksmith")], verifier)
    assert same > 0.5 > other


terms = st.text("abAB1 .-芙é", min_size=1, max_size=8).filter(str.strip)


@given(terms, terms, terms, st.booleans(), st.booleans())
def test_swapping_left_and_right_changes_nothing(verifier, left, bridge, right, has_left, has_right):
    first = support(f"{left} or {bridge}, as it is called", left, bridge) * has_left
    second = support(f"the {bridge} ({right})", right, bridge) * has_right
    forth, back = verifier.judge(
        [Triple(left, bridge, right, first, second), Triple(right, bridge, left, second, first)]
    )
    assert 0 < forth < 1
    assert forth == pytest.approx(back)


def test_a_probability_does_not_depend_on_the_other_triples(verifier):
    triples = [SAME, CHINESE, Triple("sofa", "couch", "settee"), OTHER]
    assert verifier.judge(triples) == pytest.approx([load_verifier().judge([triple])[0] for triple in triples])


@given(st.integers(0, 900), st.integers(0, 900), st.integers(0, 900), st.booleans())
def test_a_long_sentence_is_cut_around_its_mentions(before, between, after, swapped):
    words = ("first", "second")[:: -1 if swapped else 1]
    (own,) = support("x" * before + "first" + "y" * between + "second" + "z" * after, *words)
    text, spans = _window(own)
    assert len(text) <= 400
    assert tuple(text[start:end] for start, end in spans) == words


def test_a_corpus_supplies_missing_support(verifier, tmp_path):
    (tmp_path / "banking.txt").write_text("\n\n".join(SENTENCES.values()))
    bare = replace(SAME, left_support=(), right_support=())
    assert judge([bare], verifier, corpus=[tmp_path / "banking.txt"]) == pytest.approx(judge([SAME], verifier))


def test_a_prior_moves_the_odds(verifier):
    (even,), (rare,) = judge([SAME], verifier), judge([SAME], verifier, prior=0.2)
    assert rare / (1 - rare) == pytest.approx(even / (1 - even) / 4)


def test_both_chinese_scripts_are_judged_alike():
    simplified = Triple("金丝雀", "芙蓉", "木莲", support("金丝雀又称芙蓉，是一种鸟。", "金丝雀", "芙蓉"), ())
    traditional, simple = judge([CHINESE, simplified], encoder="none")
    assert traditional == pytest.approx(simple)
    assert simple < 0.5


def test_another_language_gets_a_plain_statement(verifier):
    assert "no verifier for the language 'de'" in load_verifier(language="de").notice
    assert not verifier.notice


def test_a_trained_verifier_learns_its_own_labels_and_opens_again(tmp_path):
    def triples(numbers):  # the reverse of what the shipped verifier believes
        return [Triple(f"kind {n}", f"b{n}", f"kind {n}s" if n % 2 else f"x{n}", label=1 - n % 2) for n in numbers]

    trained = train_verifier(triples(range(80)), triples(range(80, 100)), tmp_path / "model", encoder="none")
    unseen = triples(range(100, 110))
    chances = judge(unseen, tmp_path / "model")
    assert (chances > 0.5).tolist() == [bool(triple.label) for triple in unseen]
    assert np.array_equal(chances, trained.judge(unseen))


@pytest.mark.parametrize(
    ("change", "problem"),
    [({"format": 99}, "later synet"), ({"probe": [0.5] * 16}, "another encoder"), ({"format": None}, "not a model")],
)
def test_a_model_that_does_not_fit_is_refused(tmp_path, change, problem):
    shutil.copytree(SHIPPED / "verifier-en", tmp_path / "model")
    manifest = tmp_path / "model" / "model.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(SynetError, match=problem):
        load_verifier(tmp_path / "model")


@pytest.mark.parametrize("name", ["format-1", "format-1-encoder"])
def test_a_verifier_from_the_first_release_gives_the_probabilities_that_it_gave(name, tmp_path):
    stored = Path(__file__).parent / "stored"
    triples, expected = read_triples(stored / "triples.jsonl"), json.loads((stored / f"{name}.json").read_text())
    # The encoder's 8-bit sums differ a little between processors.
    assert judge(triples, stored / name) == pytest.approx(expected, abs=0.05 if "encoder" in name else 1e-3)
    adapt_verifier(stored / name, triples, [], tmp_path)
    assert judge(triples, tmp_path) == pytest.approx(expected, abs=0.15)


class Constant:
    def __init__(self, answer):
        self.answer = answer

    def judge(self, triples, corpus=None):
        return self.answer


def test_a_verifier_of_the_users_own_is_used_and_checked():
    assert judge([SAME, OTHER], Constant([0.25, 1])).tolist() == [0.25, 1]
    for own, problem in (Constant([0.5]), "shape"), (Constant([0.5, np.nan]), "value nan"), (object(), "no verifier"):
        with pytest.raises(SynetError, match=problem):
            judge([SAME, OTHER], own)


def test_the_command_keeps_the_order_of_its_input(cli):
    rows = [{"left": t.left, "bridge": t.bridge, "right": t.right} for t in (OTHER, SAME)]
    printed = cli("judge", "-", "--json", stdin="\n".join(map(json.dumps, rows))).stdout
    judged = list(map(json.loads, printed.splitlines()))
    assert judged[0].pop("probability") < judged[1].pop("probability")
    assert judged == rows


def test_the_command_names_a_bad_line(cli):
    assert "line 1" in cli("judge", "-", stdin="left,bridge,right\n", status=2).stderr


def test_the_shipped_verifier_holds_its_accuracy_on_real_triples(verifier, data):
    triples = read_triples(data / "triples" / "wikidata-dev.jsonl.xz")
    assert score_verifier(triples, verifier.judge(triples), resamples=0)["accuracy"] > 0.74
