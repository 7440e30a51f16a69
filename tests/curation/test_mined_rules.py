"""Pairs that are rules of their own, and join no set."""

import pytest

from synet.records import Example, Pair

EXAMPLES = (Example("query", "claw hamer", 12), Example("title", "16 oz. Claw Hammer"))
PAIRS = [
    Pair("hamer", "hammer", 0.95, "queries", "accepted", "misspelling", direction="forward", examples=EXAMPLES),
    Pair("dril", "drill", 0.5, "queries", "suggested", "misspelling", direction="forward"),
    Pair("bathtub", "bath tub", 0.85, "catalogue", "accepted", "compound", direction="both"),
    Pair("basin", "sink", 0.9, "thesaurus", "accepted", direction="forward"),
    Pair("rug", "carpet", 0.9, "clicks", "accepted", direction="forward"),
    Pair("carpet", "rug", 0.7, "clicks", "suggested", direction="forward"),
    Pair("key", "AKIA0", 0.9, "pattern", "suggested", reason="private: a key"),
    Pair("key", "AKIA0", 0.7, "queries", "suggested", direction="forward"),
]
MATCHES = {("hamer", "hammer"), ("bathtub", "bath tub"), ("bath tub", "bathtub"), ("basin", "sink"), ("rug", "carpet")}


@pytest.fixture
def shop(run, tmp_path):
    return run(tmp_path, [], PAIRS, [])


def test_each_direction_follows_the_threshold_and_a_private_pair_never_does(shop, matches):
    assert matches(shop) == MATCHES
    shop.set_threshold(0)
    assert matches(shop) == MATCHES | {("dril", "drill"), ("carpet", "rug")}
    assert [finding.left for finding in shop.pairs("suggested")] == ["key"]
    shop.set_threshold(0.92)
    assert (matches(shop), shop.counts()["accepted"], shop.thesaurus().sets) == ({("hamer", "hammer")}, 1, ())


def test_accepting_keeps_a_misspelling_one_way_and_makes_the_others_work_both_ways(shop, matches):
    shop.read_sheet([("drill", "dril", "accept"), ("hamer", "hammer", "accept"), ("basin", "sink", "accept")])
    assert matches(shop) == MATCHES | {("dril", "drill"), ("sink", "basin")}
    shop.set_threshold(1)
    assert matches(shop) == {("dril", "drill"), ("hamer", "hammer"), ("basin", "sink"), ("sink", "basin")}


def test_rejecting_removes_the_rule(shop, matches):
    shop.decide("reject", "hammer", "hamer")
    assert matches(shop) == MATCHES - {("hamer", "hammer")}


def test_lookup_and_explain_show_the_direction_and_the_examples(shop, cli):
    assert "both ways: bath tub, bathtub" in cli("lookup", shop.folder, "bathtub").stdout
    printed = cli("explain", shop.folder, "hammer", "hamer").stdout
    assert all(text in printed for text in ("“hamer” finds “hammer”", "query: claw hamer  (× 12)", "title: 16 oz."))
    assert (shop.explain("bathtub", "bath tub").synonyms, shop.explain("rug", "carpet").synonyms) == (True, False)
    assert "looks private" in shop.explain("key", "AKIA0").message
