from concurrent.futures import ThreadPoolExecutor

import pytest

from synet.core.errors import SynetError
from synet.formats import read_synonyms
from synet.project import Project, StaleError
from synet.records import Pair, Rule, SynonymSet


def both_ways(*pairs):
    return {ends for a, b in pairs for ends in ((a, b), (b, a))}


@pytest.mark.parametrize(
    "pair",
    [("bedroom", "Br"), ("auto", "car"), ("sofa", "settee"), ("荷花", "金丝雀"), ("Los Angeles", "LA"), ("IT", "C++")],
)
def test_accepting_adds_that_pair_both_ways_and_joins_no_sets(project, senses, matches, pair):
    before, sets = matches(project), project.thesaurus().sets
    project.decide("accept", *pair)
    assert matches(project) == before | both_ways(pair)
    assert project.thesaurus().sets[:-1] == sets
    assert project.counts()["suggested"] == len(project.pairs("suggested"))


def test_accepting_a_mined_pair_that_was_held_to_one_way_makes_it_work_both_ways(project, matches):
    before = matches(project)
    project.decide("accept", "bromine", "Br")
    assert matches(project) - before == {("bromine", "Br")}


@pytest.mark.parametrize("pair", [("car", "lemon"), ("automobile", "lemon"), ("Br", "Brasil")])
def test_rejecting_removes_that_pair_and_no_other(project, matches, pair):
    before, sets = matches(project), project.thesaurus()
    project.decide("reject", *pair)
    assert matches(project) == before - both_ways(pair) != before
    project.undo()
    assert project.thesaurus() == sets


def test_a_set_that_a_rejection_cut_keeps_its_labels_and_is_whole_once_the_pair_is_accepted(project, senses):
    (before,) = project.sets("Brazil")
    project.decide("reject", "Br", "Brasil")
    assert senses(project, "Brazil") == ["Br Brazil", "Brasil Brazil"]
    assert [one.preferred for one in project.thesaurus().sets if one.concept == "Q155"] == [("Brazil",)]
    assert project.lookup("Brasil").senses[0].set.languages == (("Brasil", "pt"),)
    project.decide("accept", "Br", "Brasil")
    assert [(one.id, one.terms, one.concept) for one in project.sets("Brazil")] == [(before.id, before.terms, "Q155")]


def test_many_rejections_in_a_large_set_leave_few_sets(run, tmp_path, matches):
    terms = [f"t{number}" for number in range(60)]
    project = run(tmp_path, [SynonymSet(tuple(terms))], [], [])
    project.read_sheet([(a, b, "reject") for a, b in zip(terms[::2], terms[1::2], strict=True)])
    assert len(matches(project)) == 60 * 58
    assert project.counts()["sets"] <= 60


def test_one_way_becomes_a_rule_that_keeps_the_query(project, senses):
    project.decide("one-way", "sofa", "couch")
    assert senses(project, "sofa") == []
    assert project.lookup("couch").rules == (Rule(("sofa",), ("sofa", "couch")),)


def test_a_rejection_outranks_a_known_rule(project):
    project.decide("reject", "screen", "tv")
    assert project.thesaurus().rules == (Rule(("tv",), ("television",)), Rule(("telly",), ("television", "screen")))


def test_with_several_terms_on_a_side_accept_and_reject_work_on_sets(project, senses):
    project.decide("reject", ["car", "automobile"], ["car", "motorcar", "lemon"])
    assert senses(project, "car") == ["automobile car", "car lemon motorcar"]
    project.decide("accept", "auto", ["car", "automobile"])
    project.decide("reject", ["car", "motorcar"], "lemon")
    assert senses(project, "car") == ["auto automobile car", "car motorcar"]
    project.decide("accept", ["芙蓉", "荷花", "莲花"], ["芙蓉", "金丝雀"])
    assert senses(project, "芙蓉") == ["芙蓉 荷花 莲花 金丝雀"]
    assert [decision.action for decision in project.decisions()] == ["split", "add", "remove", "merge"]


def test_a_set_is_named_by_any_of_its_terms_or_by_its_id(project, senses, cli):
    cli("decide", project.folder, "merge", "sofa", "settee")
    project.decide("add", "divan", "COUCH")
    project.decide("remove", "car", "lemon")
    assert (senses(project, "sofa"), senses(project, "lemon")) == (
        ["couch divan settee sofa"],
        ["automobile lemon motorcar"],
    )
    with pytest.raises(SynetError, match=r"“Br” is in 2 sets.*\(Br, bromine\)"):
        project.decide("add", "element 35", "Br")
    project.decide("add", "element 35", project.sets("bromine")[0].id)
    assert senses(project, "element 35") == ["Br bromine element 35"]
    with pytest.raises(SynetError, match="in no set with"):
        project.decide("remove", "sofa", "lemon")


def test_a_later_decision_on_a_set_outranks_an_earlier_one_on_a_pair(project, senses):
    project.decide("accept", "butter", "flour")
    project.decide("add", "ghee", ["butter", "flour"])
    assert project.decide("remove", "flour", ["butter", "ghee"]).warnings() == []
    assert (senses(project, "ghee"), senses(project, "flour")) == (["butter ghee"], [])

    project.decide("remove", "settee", ["couch"])
    project.decide("add", "settee", ["sofa", "couch"])
    assert senses(project, "couch") == ["couch settee sofa"]
    assert project.contradictions() == []


def test_a_term_that_is_removed_from_one_sense_stays_in_the_other(project, run, senses, matches):
    project.decide("add", "BR", ["Br", "bromine"])
    project.decide("add", "BR", ["Br", "Brazil", "Brasil"])
    project.decide("remove", "BR", ["Br", "Brazil", "Brasil"])
    assert senses(project, "BR") == ["BR Br bromine"]
    assert senses(run(project.folder, run.sets[:2], []), "BR") == ["BR Br bromine"]


def test_a_new_set_is_a_new_sense_and_its_terms_are_completed(project, senses):
    assert project.decide("new-set", ["car", "railcar", "rail carriage"]).warnings() == []
    assert senses(project, "car") == ["automobile car lemon motorcar", "car rail carriage railcar"]
    assert project.complete("RAIL") == ["rail carriage", "railcar"]
    assert (project.count_sets("rail"), project.count_sets()) == (1, project.counts()["sets"])
    assert project.sets(start=2, limit=3) == project.sets()[2:5]


def test_a_pair_that_decisions_put_in_one_set_is_listed_as_accepted(project, run):
    project.decide("add", "bromine", ["Br", "Brasil"])
    assert [finding.left for finding in project.pairs("rejected")] == ["荷花"]
    assert project.counts()["rejected"] == 1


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


def test_a_decision_that_stands_is_not_recorded_twice(project, senses):
    first = project.decide("accept", "lorry", "truck")
    again = project.decide("accept", "truck", "lorry")
    assert (again.repeated, again.decision, again.revision) == (True, first.decision, first.revision)
    project.undo()
    assert senses(project, "lorry") == []


def test_a_batch_is_made_listed_and_undone_as_one(project, run):
    private = Pair("jo@example.org", "Jo", 0.9, "pattern", "suggested", reason="private: an e-mail address")
    project = run(project.folder, pairs=[*run.pairs, private])
    project.decide("reject", "sofa", "couch", note="Too informal")
    before = project.thesaurus()
    assert project.count_pairs("suggested", lowest=0.6) == 4
    assert set(project.sample(2, "suggested", lowest=0.6)) < set(project.pairs("suggested", lowest=0.6))
    announced = project.count_all("accept", lowest=0.6)
    effect, outcome = project.try_all("accept", lowest=0.6), project.decide_all("accept", lowest=0.6)
    assert (outcome.count, len(effect.gained)) == (announced, 6) == (3, 6)
    assert [finding.left for finding in project.pairs("suggested", lowest=0.6)] == ["jo@example.org"]
    assert [decision.size for decision in project.history(grouped=True)] == [3, 1]
    assert [[decision.id for decision in project.history(text)] for text in ("LORRY", "informal")] == [[3], [1]]
    assert project.undo().count == 3
    assert project.thesaurus() == before


def test_a_decision_from_a_stale_view_is_refused_if_its_terms_have_changed(project, run):
    seen = project.revision
    project.decide("remove", "lemon", "car", seen=seen)
    with pytest.raises(StaleError, match="remove lemon"):
        project.decide("add", "auto", ["car", "automobile", "motorcar", "lemon"], seen=seen)
    seen = project.decide("accept", "lorry", "truck", seen=seen).revision
    run(project.folder)
    with pytest.raises(StaleError):
        project.undo(seen=seen)
    assert len(project.decisions()) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("maybe", "a", "b"), "Use accept, reject, one-way"),
        (("accept", "a", " a "), "two different terms"),
        (("accept", "a", []), "two different terms"),
        (("accept", "a", " "), "empty"),
        (("accept", "a", "b\0"), "not a term"),
        (("accept", "a", "\udcff"), "not a term"),
        (("new-set", ["a", "a"]), "two different terms"),
        (("add", ["a", "b"], ["c", "d"]), "one term"),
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
    assert {"sofa", "couch"} in written()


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
