import random
from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from synet.records import Pair, Support, SynonymSet
from synet.sets import separate_senses
from synet.sets.links import HUB_DEGREE, MAX_DEGREE
from synet.verifier import load_verifier


@pytest.fixture(scope="module")
def verifier():
    return load_verifier()


class Opinionated:
    """A user's own verifier, which is sure of everything and right by chance, unless it is given one answer."""

    def __init__(self, seed, answer=None):
        self.chance, self.answers, self.judged = random.Random(seed), [answer] if answer else [0, 1], 0

    def judge(self, triples, corpus=None):
        self.judged += len(triples)
        return self.chance.choices(self.answers, k=len(triples))


def known(*lines):
    return [SynonymSet(tuple(line.split(", "))) for line in lines]


def found(text, left, right):
    spans = ((text.rindex(term), text.rindex(term) + len(term)) for term in (left, right))
    return Pair(left, right, 0.95, "pattern", "accepted", support=(Support(text, *spans),))


def terms_of(senses):
    return {frozenset(group.terms) for group in senses.sets}


def sets(*lines):
    return {frozenset(line.split(", ")) for line in lines}


def test_an_ambiguous_bridge_stays_in_both_senses(verifier):
    groups = known("bank, shore", "bank, banking company", "banking company, banking concern")
    senses = separate_senses(groups, verifier=verifier)
    assert terms_of(senses) == sets("bank, shore", "bank, banking company, banking concern")
    verdicts = {pair.bridge: pair for pair in senses.pairs}
    assert (verdicts["bank"].status, verdicts["banking company"].status) == ("rejected", "accepted")
    assert verdicts["bank"].probability < 0.5 < verdicts["banking company"].probability
    assert "another sense" in verdicts["bank"].reason


@pytest.mark.parametrize(
    "lines",
    [
        ("金丝雀, 芙蓉", "芙蓉, 木莲"),
        ("spy, mole", "mole, beauty spot"),
        ("cash machine, ATM", "ATM, asynchronous transfer mode"),
        ("automated teller machine, ATM", "ATM, asynchronous transfer mode"),
    ],
)
def test_in_a_short_file_a_doubtful_link_is_not_made(verifier, lines):
    assert terms_of(separate_senses(known(*lines), verifier=verifier)) == sets(*lines)


@pytest.mark.parametrize(
    "lines",
    [
        ("United States, USA", "USA, United States of America"),
        ("heart attack, myocardial infarction", "myocardial infarction, cardiac infarction"),
        ("Big Apple, New York City", "New York City, NYC"),
    ],
)
def test_in_a_short_file_a_plain_link_is_made(verifier, lines):
    assert terms_of(separate_senses(known(*lines), verifier=verifier)) == sets(", ".join(lines))


def test_a_likely_link_that_is_not_made_waits_in_the_queue(verifier):
    senses = separate_senses(
        known("sofa, couch", "sofa, settee", "fridge, icebox", "fridge, cooler"), verifier=verifier
    )
    assert len(senses.pairs) == 2 and "rejected" not in {pair.status for pair in senses.pairs}


def test_a_found_alias_joins_a_known_group_but_not_through_an_acronym(verifier):
    pairs = [
        found("马铃薯，又名土豆，是常见的蔬菜。", "马铃薯", "土豆"),
        found("In asynchronous transfer mode (ATM), a network switches cells.", "asynchronous transfer mode", "ATM"),
    ]
    senses = separate_senses(known("potato, 土豆", "cash machine, ATM"), found=pairs, verifier=verifier)
    assert terms_of(senses) == sets("potato, 土豆, 马铃薯", "cash machine, ATM", "asynchronous transfer mode, ATM")


def test_a_long_clean_chain_makes_one_set(verifier):
    names = [f"{first} {last}" for last in ("Tchaikovsky", "Tschaikowsky", "Chaikovsky") for first in FIRST_NAMES]
    assert terms_of(separate_senses([SynonymSet(pair) for pair in pairwise(names)], verifier=verifier)) == {
        frozenset(names)
    }


FIRST_NAMES = ("Pyotr Ilyich", "Pyotr", "Piotr Ilyich", "Piotr", "Peter Ilyich", "Peter", "P. I.")


def test_one_bad_edge_does_not_fuse_two_sets(verifier):
    city = ["New York City", "City of New York", "New York, New York", "NYC", "the Big Apple"]
    illness = ["myocardial infarction", "heart attack", "cardiac infarction", "acute myocardial infarction"]
    edges = [*pairwise(city), *pairwise(illness), ("City of New York", "cardiac infarction")]
    result = terms_of(separate_senses([SynonymSet(edge) for edge in edges], verifier=verifier))
    assert not any({"New York City", "heart attack"} <= terms for terms in result)
    assert any(terms >= set(city[:4]) for terms in result)
    assert any(terms >= set(illness) for terms in result)


def test_a_short_form_does_not_pull_in_its_other_senses(verifier):
    pairs = [
        found("An automated teller machine (ATM) pays out a bank's notes.", "automated teller machine", "ATM"),
        found("The ATM, also known as a cash machine, reads a bank card and pays out notes.", "ATM", "cash machine"),
        found("In asynchronous transfer mode (ATM), a network switches cells.", "asynchronous transfer mode", "ATM"),
    ]
    senses = separate_senses([], found=pairs, verifier=verifier)
    assert terms_of(senses) == sets("automated teller machine, ATM, cash machine", "asynchronous transfer mode, ATM")
    assert {pair.reason for pair in senses.pairs if pair.status == "rejected"} == {"ATM is short for different things"}


def test_a_surname_does_not_join_two_people(verifier):
    pairs = [found(f"{name}, known as Bach, was a German composer.", name, "Bach") for name in BACHS]
    assert terms_of(separate_senses([], found=pairs, verifier=verifier)) == sets(*(f"{name}, Bach" for name in BACHS))


BACHS = ("Johann Sebastian Bach", "Johann Christian Bach", "Johann Christoph Bach")


def test_the_names_in_one_list_make_one_set(verifier):
    text = "The woodlouse, also called a slater or sow bug, lives under stones."
    pairs = [found(text, "woodlouse", "slater"), found(text, "woodlouse", "sow bug")]
    senses = separate_senses([], found=pairs, verifier=verifier)
    assert terms_of(senses) == sets("woodlouse, slater, sow bug")
    assert [pair.reason for pair in senses.pairs] == ["named in one list"]


def test_what_the_user_brought_survives(verifier):
    tags = (("sofa", "en"), ("couch", "en-US"))
    own = {"weights": (("couch", 0.5),), "roles": (("couch", "en-US", "hidden"),)}
    ours = own | {"given": (("sofa", "couch"),)}
    group = SynonymSet(("sofa", "couch"), concept="c:1", preferred=("sofa",), languages=tags, line=7, **own)
    pair = found("A couch, or settee, is a padded seat for several people.", "couch", "settee")
    (merged,) = separate_senses([group], found=[pair], verifier=verifier).sets
    assert merged == SynonymSet((*group.terms, "settee"), "", "c:1", ("sofa",), tags, ("settee",), **ours)
    assert merged.line == 7


def test_two_concepts_never_merge_even_through_a_third_group(verifier):
    groups = [
        SynonymSet(("St. Louis", "St Louis"), concept="city"),
        SynonymSet(("Saint Louis", "Saint-Louis"), concept="king"),
        SynonymSet(("St Louis", "Saint Louis")),
    ]
    senses = separate_senses(groups, verifier=verifier, threshold=0.1)
    assert sorted(group.concept for group in senses.sets) == ["city", "king"]
    assert "they belong to different concepts" in {pair.reason for pair in senses.pairs}


def test_pairs_that_form_a_clique_need_no_model():
    groups = [SynonymSet(pair) for pair in combinations("abcd", 2)]
    assert separate_senses(groups, verifier=None) == ([SynonymSet(tuple("abcd"))], [])


def given_pairs(sets):
    groups = (group for one in sets for group in ([one.terms] if one.given is None else one.given))
    return {frozenset(pair) for group in groups for pair in combinations(group, 2)}


def test_a_group_that_lacks_a_few_pairs_is_one_set_and_needs_no_model():
    terms = [f"name {n}" for n in range(40)]
    pairs = random.Random(0).sample(list(combinations(terms, 2)), 700)
    senses = separate_senses([SynonymSet(pair) for pair in pairs], verifier=None)
    assert terms_of(senses) == {frozenset(terms)}
    assert given_pairs(senses.sets) == set(map(frozenset, pairs))
    assert [pair.status for pair in senses.pairs] == ["accepted"] * 80


@pytest.mark.parametrize("terms", [60, 300])
def test_a_dense_list_asks_the_verifier_little(terms):
    pairs = random.Random(0).sample(list(combinations([f"name {n}" for n in range(terms)], 2)), 12 * terms)
    verifier = Opinionated(0)
    senses = separate_senses([SynonymSet(pair) for pair in pairs], verifier=verifier)
    assert given_pairs(senses.sets) == set(map(frozenset, pairs))
    assert verifier.judged < len(pairs)


def test_a_set_says_which_of_its_groups_are_the_users():
    groups = known("hoodie, hoody", "hoody, hoodies", "tv, telly, television")
    pairs = [found("A hard disk drive (HDD) spins.", "hard disk drive", "HDD")]
    given = {
        one.terms[0]: one.given for one in separate_senses(groups, found=pairs, verifier=Opinionated(0, 0.99)).sets
    }
    assert given == {"hoodie": (("hoodie", "hoody"), ("hoody", "hoodies")), "tv": None, "hard disk drive": ()}


def test_the_work_at_a_hub_grows_in_line_with_its_degree(verifier):
    class Counting:
        judged = 0

        def judge(self, triples, corpus=None):
            self.judged += len(triples)
            return verifier.judge(triples)

    counting = Counting()
    separate_senses([SynonymSet(("hub", f"spoke {n}")) for n in range(300)], verifier=counting)
    assert 300 <= counting.judged <= 300 * HUB_DEGREE // 2


def test_a_term_past_the_limit_is_no_bridge(verifier):
    groups = [SynonymSet(("unknown", f"spoke {n}")) for n in range(MAX_DEGREE + 1)]
    assert separate_senses(groups, verifier=verifier) == (groups, [])


def test_the_weights_of_sentences_are_kept_for_explaining(verifier):
    class Weighing:
        judge = verifier.judge

        def weigh_support(self, triples):
            return [([1.0] * len(t.left_support), [0.5] * len(t.right_support)) for t in triples]

    pairs = [found("A sofa, or couch.", "sofa", "couch"), found("A couch, or settee.", "couch", "settee")]
    (pair,) = separate_senses([], found=pairs, verifier=Weighing()).pairs
    assert [support.weight for support in pair.left_support + pair.right_support] == [1.0, 0.5]
    assert all(s.text[slice(*s.second)] == "couch" for s in pair.left_support + pair.right_support)


WORDS = st.sampled_from(["colour", "color", "hue", "tint", "bank", "shore", "US", "us", "USA", "芙蓉"])
GROUPS = st.builds(
    SynonymSet,
    st.lists(WORDS, min_size=1, max_size=4, unique=True).map(tuple),
    concept=st.sampled_from([None] * 3 + ["x", "y"]),
)


@given(st.lists(GROUPS, max_size=7), st.lists(st.lists(WORDS, min_size=2, max_size=2, unique=True), max_size=4))
def test_nothing_given_is_lost_and_verdicts_match_the_sets(verifier, groups, ends):
    pairs = [found(f"{left} or {right}", left, right) for left, right in ends]
    senses = separate_senses(groups, found=pairs, verifier=verifier)
    for group in groups:
        assert any(set(group.terms) <= set(s.terms) and group.concept in (None, s.concept) for s in senses.sets)
    for pair in pairs + senses.pairs:
        assert any({pair.left, pair.right} <= terms for terms in terms_of(senses)) == (pair.status == "accepted")


PAIRS = st.lists(st.sampled_from(list(combinations("abcdefgh", 2))), max_size=28).map(lambda p: map(SynonymSet, p))


@given(PAIRS, st.lists(GROUPS, max_size=3), st.lists(st.permutations("abcxyz"), max_size=4), st.integers(0, 9))
def test_given_holds_the_users_pairs_and_no_others_whatever_the_verifier_says(pairs, lines, ends, seed):
    groups = [*pairs, *(SynonymSet(line.terms) for line in lines)]
    mined = [found(f"{left} or {right}", left, right) for left, right, *_ in ends]
    senses = separate_senses(groups, found=mined, verifier=Opinionated(seed), threshold=0.2)
    assert given_pairs(senses.sets) == given_pairs(groups)
    assert all(set(group) <= set(one.terms) for one in senses.sets for group in one.given or ())
