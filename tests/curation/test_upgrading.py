"""The files under `stored/` were written by the release that had format 1, and are never written again.

`format-1-curated` has decisions of every kind and a threshold of 0.85, with its synonyms.txt, sets and rules.
"""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from synet.project import Project

STORED = Path(__file__).with_name("stored")


def copy(folder, name="format-1-curated"):
    folder.mkdir(exist_ok=True)
    shutil.copyfile(STORED / f"{name}.sqlite", folder / "project.sqlite")
    shutil.copyfile(STORED / "format-1-curated.txt", folder / "synonyms.txt")
    return folder


def test_the_history_and_the_evidence_survive(tmp_path, run, senses):
    project = Project(copy(tmp_path, "format-1"))
    assert [(decision.id, str(decision), bool(decision.undone)) for decision in project.history()] == [
        (4, "accept increase = decrease", True),
        (3, "one-way laptop → notebook", False),
        (2, "accept lorry = truck", False),
        (1, "reject car ≠ lemon", False),
    ]
    assert project.explain("bromine", "Br").finding.evidence[0].support[0].text == "The symbol of bromine is Br."
    assert project.lookup("Brazil").senses[0].set.concept == "Q155"
    before = [(one.id, one.terms) for one in project.sets()]
    assert [(one.id, one.terms) for one in run(tmp_path).sets()] == before
    assert (senses(project, "car"), senses(project, "lemon")) == (["automobile car motorcar"], [])


def test_decisions_of_every_kind_keep_their_effect(tmp_path, matches):
    stored, project = json.loads((STORED / "format-1-curated.json").read_text("utf-8")), Project(copy(tmp_path))
    assert sorted(sorted(one.terms) for one in project.sets()) == sorted(sorted(terms) for _, terms in stored["sets"])
    assert [[list(rule.inputs), list(rule.outputs)] for rule in project.thesaurus().rules] == stored["rules"]
    assert matches(project) > matches(STORED / "format-1-curated.txt")
    assert (len(project.history()), project.threshold, project.contradictions()) == (stored["n"], 0.85, [])
    assert [(decision.source, decision.note) for decision in project.history("lemon")] == [("page", "A fruit")]
    assert project.kept_edits == []


def test_undoing_an_old_decision_undoes_all_that_it_did(tmp_path, senses):
    project = Project(copy(tmp_path))
    project.undo(project.history("settee")[0].id)
    assert senses(project, "couch") == ["couch settee", "couch sofa"]


def test_two_clones_write_the_same_files_and_an_upgrade_that_was_cut_short_is_done_again(tmp_path):
    def files(folder):
        return {path.name: path.read_bytes() for path in Project(folder).folder.glob("[dm][ei][cn]*/*")}

    first = files(copy(tmp_path / "first"))
    assert len(first) == 2
    assert files(copy(tmp_path / "second")) == files(copy(tmp_path / "first")) == first


@pytest.mark.parametrize("edit", ["spud, potato\n", "# Ask before you change this.\n"])
def test_a_hand_edit_from_before_the_upgrade_is_kept(tmp_path, edit):
    with (copy(tmp_path) / "synonyms.txt").open("a") as file:
        file.write(edit)
    (kept,) = Project(tmp_path).kept_edits
    assert kept.read_text("utf-8").endswith(edit)


def test_several_readers_may_be_the_first_to_open_it(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        projects = list(pool.map(Project, [copy(tmp_path)] * 4))
    assert [(len(project.history()), project.kept_edits) for project in projects] == [(14, [])] * 4
