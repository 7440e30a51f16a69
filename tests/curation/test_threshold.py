import pytest

from synet.core.errors import SynetError
from synet.project import Project
from synet.records import Pair, SynonymSet
from synet.store import save_run


def state(project):
    return project.thesaurus(), project.pairs(), project.counts(), (project.folder / "synonyms.txt").read_text()


def test_a_higher_threshold_takes_weak_pairs_and_what_hung_on_them(project, senses):
    name = project.lookup("car").senses[0].set.id
    project.set_threshold(0.85)
    assert senses(project, "car") == ["automobile car motorcar"]
    assert project.lookup("car").senses[0].set.id == name
    assert [(f.left, f.status, f.evidence[0].status) for f in project.pairs(search="lemon")] == [
        ("automobile", "suggested", "suggested"),
        ("car", "suggested", "suggested"),
    ]
    assert "lemon" not in (project.folder / "synonyms.txt").read_text()
    project.set_threshold(1)
    assert [one.terms[0] for one in project.thesaurus().sets] == ["Br", "sofa", "couch", "US"]
    assert project.counts()["accepted"] == len(project.pairs("accepted"))


def test_a_lower_threshold_adds_stated_pairs_as_sets_of_their_own(run, tmp_path, senses):
    weak = [
        Pair("car", "SUV", 0.7, "pattern", "suggested"),
        Pair("cat", "cats", 0.9, "pattern", "suggested", "variant"),
    ]
    save_run(tmp_path, run.sets, run.pairs + weak, guarded=["SUV"], threshold=0.1, summary={})
    project = Project(tmp_path)
    assert senses(project, "car") == ["SUV car", "automobile car lemon motorcar"]
    assert project.lookup("SUV").senses[0].set.guarded == ("SUV",)
    assert project.preview("lorry").finds == ("truck",)
    assert {finding.left for finding in project.pairs("suggested")} == {"sofa", "increase", "cat"}


def test_a_long_known_line_stays_whole(run, tmp_path, senses):
    project = run(tmp_path, [SynonymSet(tuple("abcd"), new=("d",))], [Pair("a", "d", 0.9, "pattern", "accepted")])
    project.set_threshold(0.95)
    assert senses(project, "a") == ["a b c"]


def test_decisions_outrank_it_and_going_back_restores_everything(project, run, senses):
    project.decide("accept", "car", "lemon")
    project.decide("reject", "lorry", "truck")
    project.decide("reject", "荷花", "莲花")
    before = state(project)
    for threshold in (0.99, 0.3, 0.92):
        project.set_threshold(threshold)
        assert project.explain("car", "lemon").synonyms
        assert (senses(project, "lorry"), project.explain("荷花", "莲花").synonyms) == ([], False)
    project.set_threshold(0.8)
    assert state(project) == before
    project.set_threshold(0.99)
    assert run(project.folder).threshold == 0.99
    assert state(run(project.folder, threshold=0.8)) == before


def test_a_move_is_in_the_history_and_can_be_undone(project):
    before = state(project)
    assert project.set_threshold(0.8).repeated
    project.set_threshold(0.945)
    assert ([str(move) for move in project.history()], project.decisions()) == (["threshold 0.8 → 0.945"], [])
    assert project.try_undo().gained == project.try_threshold(0.8).effect.gained != ()
    project.undo()
    assert (project.threshold, state(project)) == (0.8, before)


def test_a_term_added_to_a_set_does_not_keep_its_weak_pairs_in(project, matches):
    project.decide("add", "金翅雀", ["芙蓉", "金丝雀"])
    before, change = matches(project), project.try_threshold(0.89)
    project.set_threshold(0.89)
    assert ("芙蓉", "金丝雀") in set(change.effect.lost) == before - matches(project)


def test_a_threshold_is_a_probability(project):
    with pytest.raises(SynetError, match="from 0 to 1"):
        project.set_threshold(80)
