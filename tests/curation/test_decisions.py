import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synet.core.errors import SynetError
from synet.formats import read_synonyms
from synet.project import Project
from synet.records import Pair, Rule, SynonymSet


def test_an_accepted_pair_does_not_fuse_the_senses_of_its_terms(project, senses):
    project.decide("accept", "Br", "bedroom")
    assert senses(project, "Br") == ["Br Brasil Brazil", "Br bedroom", "Br bromine"]


def test_accepting_the_pair_across_a_bridge_makes_one_set(project, senses):
    project.decide("accept", "sofa", "settee")
    assert senses(project, "couch") == ["couch settee sofa"]
    assert project.counts()["suggested"] == len(project.pairs("suggested")) == 4
    project.decide("accept", "auto", "car")
    assert len(senses(project, "car")) == 2
    project.decide("accept", "auto", "motorcar")
    assert senses(project, "car") == ["auto automobile car lemon motorcar"]


def test_a_rejected_pair_takes_with_it_what_was_reached_through_it(project, senses):
    before = project.lookup("car").senses[0].set
    project.decide("reject", "car", "lemon")
    assert (senses(project, "car"), senses(project, "lemon")) == (["automobile car motorcar"], [])
    assert project.lookup("car").senses[0].set.id == before.id
    project.undo()
    assert project.lookup("car").senses[0].set == before


def test_rejecting_a_transitive_pair_leaves_the_bridge_in_both_senses(project, senses):
    project.decide("reject", "automobile", "lemon")
    assert senses(project, "car") == ["automobile car motorcar", "car lemon"]


def test_a_rejection_outranks_a_known_pair_and_spares_the_others(project, senses):
    project.decide("reject", "Br", "Brasil")
    assert senses(project, "Brazil") == ["Br Brazil", "Brasil Brazil"]
    assert [one.preferred for one in project.thesaurus().sets if one.concept == "Q155"] == [("Brazil",)]
    assert project.lookup("Brasil").senses[0].set.languages == (("Brasil", "pt"),)


def test_a_set_without_pairs_loses_only_the_rejected_one(run, tmp_path, senses):
    project = run(tmp_path, [SynonymSet(tuple("abcd"))], [])
    project.decide("reject", "a", "b")
    assert senses(project, "c") == ["a c d", "b c d"]


def test_one_way_becomes_a_rule_that_keeps_the_query(project, senses):
    project.decide("one-way", "sofa", "couch")
    assert senses(project, "sofa") == []
    assert project.lookup("couch").rules == (Rule(("sofa",), ("sofa", "couch")),)


def test_a_rejection_outranks_a_known_rule(project):
    project.decide("reject", "screen", "tv")
    assert project.thesaurus().rules == (Rule(("tv",), ("television",)), Rule(("telly",), ("television", "screen")))


def test_split_merge_add_and_remove(project, senses):
    project.decide("reject", ["car", "automobile"], ["car", "motorcar", "lemon"])
    assert senses(project, "car") == ["automobile car", "car lemon motorcar"]
    project.decide("accept", "auto", ["car", "automobile"])
    project.decide("reject", "lemon", ["car", "motorcar"])
    assert senses(project, "car") == ["auto automobile car", "car motorcar"]
    project.decide("accept", ["芙蓉", "荷花", "莲花"], ["芙蓉", "金丝雀"])
    assert senses(project, "芙蓉") == ["芙蓉 荷花 莲花 金丝雀"]
    assert project.contradictions() == []


def test_removing_the_hub_leaves_the_rest_together(project, senses):
    project.decide("reject", "car", ["automobile", "motorcar", "lemon"])
    assert (senses(project, "car"), senses(project, "lemon")) == ([], ["automobile lemon motorcar"])


def test_merged_concepts_both_survive(run, tmp_path):
    project = run(tmp_path, [SynonymSet(("a", "b"), concept="1"), SynonymSet(("b", "c"), concept="2")], [])
    project.decide("accept", ["a", "b"], ["b", "c"])
    assert {(one.concept, one.terms) for one in project.thesaurus().sets} == {(n, tuple("abc")) for n in "12"}


def test_decisions_hold_for_a_new_corpus(project, run, senses):
    project.decide("reject", "car", "lemon")
    project.decide("accept", "divan", ["sofa", "couch"])
    chain = [Pair(a, b, 0.9, "known", "accepted") for a, b in [("Car", "banger"), ("banger", "lemon")]]
    run(project.folder, [SynonymSet(("Car", "banger", "lemon")), SynonymSet(("sofa", "couch", "chesterfield"))], chain)
    assert senses(project, "banger") == ["Car banger", "banger lemon"]
    assert senses(project, "divan") == ["chesterfield couch divan sofa"]


def test_a_rejection_reaches_another_case_of_the_term_only_in_the_same_sense(run, tmp_path, senses):
    project = run(tmp_path, [SynonymSet(("car", "Car", "lemon")), SynonymSet(("CAR", "lemon"))], [])
    project.decide("reject", "car", "lemon")
    assert senses(project, "lemon") == ["CAR lemon"]


def test_a_term_may_be_typed_in_another_case_but_spellings_stay_distinct(project, senses):
    assert project.decide("reject", "br", "BROMINE").decision.left == ("Br",)
    outcome = project.decide("accept", "us", "ourselves")
    assert senses(project, "us") == ["ourselves us"]
    assert outcome.unknown == ("ourselves",)


def test_a_change_of_mind_is_reported_kept_in_the_history_and_can_be_undone(project, senses):
    first = project.decide("accept", "lorry", "truck", note="British").decision
    outcome = project.decide("reject", "truck", "lorry")
    assert (outcome.overruled, project.decisions(), senses(project, "lorry")) == (first, [outcome.decision], [])
    project.undo(outcome.decision.id)
    assert (project.decisions(), senses(project, "lorry")) == ([first], ["lorry truck"])
    assert [bool(decision.undone) for decision in project.history()] == [True, False]
    assert project.history(before=2, limit=5) == [first]
    with pytest.raises(SynetError, match="already undone"):
        project.undo(outcome.decision.id)


def test_a_merge_over_a_rejected_pair_is_a_contradiction_until_it_is_settled(project):
    rejection = project.decide("reject", "荷花", "金丝雀").decision
    merge = project.decide("accept", ["芙蓉", "荷花", "莲花"], ["芙蓉", "金丝雀"])
    (contradiction,) = merge.contradictions
    assert (contradiction.holds, contradiction.against) == (rejection, (merge.decision,))
    assert project.contradictions() == [contradiction]
    assert not project.explain("荷花", "金丝雀").synonyms
    assert project.explain("莲花", "金丝雀").synonyms
    project.decide("reject", "荷花", "金丝雀")
    assert project.contradictions() == []


def test_a_chain_of_accepted_pairs_between_rejected_terms_is_a_contradiction(project, cli, senses):
    project.decide("accept", "a", "b")
    project.decide("reject", "a", "c")
    assert "a = b = c" in cli("decide", project.folder, "accept", "b", "c").stderr
    assert "a = b = c" in cli("decide", project.folder, "contradictions").stdout
    assert senses(project, "b") == ["a b", "b c"]
    cli("decide", project.folder, "undo", 2)
    assert project.contradictions() == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("maybe", "a", "b"), "Use accept, reject, one-way"),
        (("accept", "a", " a "), "two different terms"),
        (("accept", "a", []), "two different terms"),
        (("accept", "a", " "), "empty"),
        (("accept", "a", "b\0"), "not a term"),
        (("accept", "a", "\udcff"), "not a term"),
        (("one-way", "a", ["b", "c"]), "one term to one other"),
        (("accept", map(str, range(600)), map(str, range(600, 1200))), "at most"),
    ],
)
def test_a_bad_decision_is_refused_and_leaves_no_trace(project, arguments, message):
    with pytest.raises(SynetError, match=message):
        project.decide(*arguments)
    assert project.history() == []


def test_the_synonyms_file_follows_each_decision(project, cli):
    def written():
        return [set(one.terms) for one in read_synonyms(project.folder / "synonyms.txt").sets]

    cli("decide", project.folder, "accept", "lorry", "truck")
    assert {"lorry", "truck"} in written()
    Project(project.folder, refresh=False).undo()
    assert {"lorry", "truck"} in written()
    project.refresh()
    assert {"lorry", "truck"} not in written()
    (project.folder / "synonyms.txt").unlink()
    project.refresh()
    assert {"Brazil", "Brasil"} in written()


def test_decided_pairs_are_labelled_data(project):
    project.decide("accept", "sofa", "settee")
    project.decide("reject", "plum", ["car", "automobile"])
    assert [(f.left, f.right, f.status, [pair.bridge for pair in f.evidence]) for f in project.decided_pairs()] == [
        ("sofa", "settee", "accepted", ["couch"]),
        ("plum", "car", "rejected", []),
        ("plum", "automobile", "rejected", []),
    ]


def test_curators_and_reruns_at_the_same_time_lose_nothing(project, run):
    def curate(name):
        for number in range(10):
            Project(project.folder).decide("accept", f"{name}{number}", f"{name}{number}x")

    with ThreadPoolExecutor(5) as pool:
        jobs = [*(pool.submit(curate, name) for name in "abc"), *(pool.submit(run, project.folder) for _ in range(6))]
        for job in jobs:
            job.result()
    assert len(project.decisions()) == 30
    assert len(project.thesaurus().sets) == len(run.sets) + 30
    assert (project.folder / "synonyms.txt").read_text().count("9x") == 3


terms = st.sampled_from("abcdefghij")
sides = st.one_of(terms.map(lambda term: [term]), st.lists(terms, min_size=1, max_size=3, unique=True))
steps = st.one_of(st.tuples(st.sampled_from(["accept", "reject"]), sides, sides), st.integers(0, 9))


@settings(max_examples=25)
@given(st.lists(st.lists(terms, min_size=2, max_size=5, unique=True), max_size=4), st.lists(steps, max_size=10))
def test_any_decisions_hold_and_applying_them_locally_equals_a_rerun(run, groups, steps):
    sets = [SynonymSet(tuple(group)) for group in groups]
    pairs = [
        Pair(group[n // 2], term, 0.9, "pattern", "accepted") for group in groups for n, term in enumerate(group[1:])
    ]
    with tempfile.TemporaryDirectory() as scratch:
        project = Project(run(Path(scratch, "a"), sets, pairs).folder, refresh=False)
        mined = project.thesaurus()
        for step in steps:
            live = [decision.id for decision in project.history() if not decision.undone]
            if isinstance(step, int) and live:
                project.undo(live[step % len(live)])
            elif not isinstance(step, int) and set(step[1]) - set(step[2]) and set(step[2]) - set(step[1]):
                project.decide(*step)

        result = project.thesaurus().sets
        together = {frozenset(pair) for one in result for pair in combinations(one.terms, 2)}
        decided = {frozenset((f.left, f.right)): f.status for f in project.decided_pairs()}
        assert all((pair in together) == (status == "accepted") for pair, status in decided.items())
        assert all(pair in together for p in pairs if (pair := frozenset((p.left, p.right))) not in decided)
        assert len({one.id for one in result}) == len(result) == project.counts()["sets"]

        shutil.copytree(project.folder, Path(scratch, "b"))
        rerun = run(Path(scratch, "b"), sets, pairs)
        assert sorted(one.terms for one in rerun.thesaurus().sets) == sorted(one.terms for one in result)
        assert {one.id for one in rerun.thesaurus().sets} == {one.id for one in result}
        assert (rerun.pairs(), rerun.contradictions()) == (project.pairs(), project.contradictions())

        while project.decisions():
            project.undo()
        assert project.thesaurus() == mined
