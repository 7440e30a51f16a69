import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from itertools import cycle, product
from pathlib import Path

import pytest

from synet.core.errors import SynetError
from synet.formats import read_synonyms
from synet.project import Project, is_project
from synet.records import Pair, SynonymSet
from synet.store import last_summary, open_project
from synet.store.database import FORMAT


def ids(project):
    return {frozenset(one.terms): one.id for one in project.thesaurus().sets}


def test_a_run_comes_back_as_it_was_saved(project, run):
    thesaurus = project.thesaurus()
    assert [replace(one, id="") for one in thesaurus.sets] == run.sets
    assert list(thesaurus.rules) == run.rules
    assert {pair for finding in project.pairs() for pair in finding.evidence} == set(run.pairs)
    assert project.summary == last_summary(project.folder) == {"language": "en"}
    pairs = {"accepted": 16, "suggested": 5, "rejected": 2}
    assert project.counts() == {"sets": 8, "rules": 1, "decisions": 0, "contradictions": 0} | pairs
    assert {"Brazil", "Brasil"} in [set(one.terms) for one in read_synonyms(project.folder / "synonyms.txt").sets]


def test_the_queue_leads_with_likely_and_frequent_pairs_and_lists_each_once(project):
    queue = project.pairs("suggested")
    assert [finding.left for finding in queue] == ["sofa", "lorry", "laptop", "increase", "007"]
    assert project.pairs("suggested", after=queue[1].rank, limit=2) == queue[2:4]
    assert project.pairs("suggested", origin="neighbour") == [queue[3]]
    assert project.pairs(search="ORR") == [queue[1]]
    assert project.pairs(search="%") == []
    assert project.pairs(kind="variant") == project.pairs()[-1:]
    with pytest.raises(SynetError, match="Use accepted, suggested, rejected"):
        project.pairs("maybe")


@pytest.mark.parametrize("search", ["", "t12", "99"])
@pytest.mark.parametrize("status", [None, "rejected"])
def test_paging_through_a_search_equals_a_plain_filter(run, tmp_path, search, status):
    classes = cycle(product(("suggested", "rejected"), ("pattern", "neighbour", "transitive")))
    pairs = [Pair(f"aT{n}", f"{n * 7}b", n / 600, *next(classes)[::-1]) for n in range(400)]
    project, paged = run(tmp_path, [], pairs), []
    while page := project.pairs(status, search=search, after=paged[-1].rank if paged else 0, limit=9):
        paged += page
    wanted = [
        p for p in pairs[::-1] if status in (None, p.status) and any(search in t.lower() for t in (p.left, p.right))
    ]
    assert [finding.evidence[0] for finding in paged] == wanted


def test_what_users_search_for_leads_the_queue(run, tmp_path):
    searched = Pair("rare", "scarce", 0.3, "neighbour", "suggested", searches=2)
    assert run(tmp_path, pairs=[*run.pairs, searched]).pairs()[0].evidence == (searched,)


def test_another_threshold_moves_only_undecided_scored_pairs(project):
    lower, higher = project.try_threshold(0.1), project.try_threshold(0.85)
    assert (lower.adds, [finding.left for finding in lower.pairs]) == (True, ["lorry", "laptop", "007"])
    assert (higher.adds, [finding.right for finding in higher.pairs]) == (False, ["lemon"])
    project.decide("reject", "lorry", "truck")
    assert project.try_threshold(0.1).count == sum(project.spread()[:16]) == 2


def test_the_same_sets_get_the_same_ids_in_any_project_and_order(project, run, tmp_path):
    assert ids(run(tmp_path / "other", run.sets[::-1])) == ids(project)


def test_an_id_follows_a_set_that_is_much_the_same(project, run):
    before = list(ids(project).values())
    later = [
        SynonymSet(("Car", "automobile", "motorcar", "auto")),
        SynonymSet(("Br", "barium")),
        SynonymSet(("Federative Republic", "BRA"), concept="Q155"),
        SynonymSet(("car", "lemon")),
    ]
    after = list(ids(run(project.folder, later, [])).values())
    assert (after[0], after[2]) == (before[0], before[2])
    assert len({*before, after[1], after[3]}) == len(before) + 2


def test_a_set_made_by_a_decision_keeps_its_id_when_a_run_finds_it(project, run):
    project.decide("accept", "lorry", "truck")
    name = ids(project)[frozenset(["lorry", "truck"])]
    assert ids(run(project.folder))[frozenset(["lorry", "truck"])] == name
    assert list(ids(run(project.folder, [SynonymSet(("lorry", "truck", "HGV"))], [])).values()) == [name]


def test_a_folder_is_ours_from_before_its_first_run(tmp_path):
    folder = open_project(tmp_path / "new")
    (folder / "derived").mkdir()
    assert is_project(folder)
    assert open_project(folder) == folder
    assert last_summary(folder) == {}
    with pytest.raises(SynetError, match="no run has finished"):
        Project(folder)
    (folder / "project.sqlite").write_bytes(b"")
    assert is_project(folder)


def test_other_peoples_files_are_left_alone(tmp_path, run):
    (tmp_path / "synonyms.txt").write_text("mine, all mine\n")
    assert not is_project(tmp_path)
    with pytest.raises(SynetError, match="synet did not write it"):
        run(tmp_path)
    with pytest.raises(SynetError, match="not a project"):
        Project(tmp_path)
    with pytest.raises(SynetError, match="a project is a folder"):
        open_project(tmp_path / "synonyms.txt")
    assert [path.name for path in tmp_path.iterdir()] == ["synonyms.txt"]


def test_a_newer_format_is_refused_untouched(project, run, cli):
    with closing(sqlite3.connect(project.folder / "project.sqlite")) as db:
        db.execute(f"PRAGMA user_version = {FORMAT + 1}")
    before = {path: path.read_bytes() for path in project.folder.iterdir()}
    assert "Upgrade synet" in cli("decide", project.folder, "accept", "a", "b", status=2).stderr
    with pytest.raises(SynetError, match=f"has format {FORMAT + 1}"):
        run(project.folder)
    assert {path: path.read_bytes() for path in project.folder.iterdir()} == before


@pytest.mark.parametrize("keep", [0, 9000])
def test_a_damaged_file_gets_a_message(project, keep):
    file = project.folder / "project.sqlite"
    file.write_bytes(file.read_bytes()[:keep] + b"not a database" * 20)
    with pytest.raises(SynetError, match="damaged"):
        project.lookup("car")


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_stored_project_of_each_format_opens(version, tmp_path, run, senses):
    """`stored/format-N.sqlite` was written by the release that had format N, and is never written again."""
    shutil.copy(Path(__file__).with_name("stored") / f"format-{version}.sqlite", tmp_path / "project.sqlite")
    project = Project(tmp_path)
    assert [(str(decision), bool(decision.undone)) for decision in project.history()] == [
        ("accept increase = decrease", True),
        ("one-way laptop → notebook", False),
        ("accept lorry = truck", False),
        ("reject car ≠ lemon", False),
    ]
    assert project.explain("bromine", "Br").finding.evidence[0].support[0].text == "The symbol of bromine is Br."
    assert project.lookup("Brazil").senses[0].set.concept == "Q155"
    before = ids(project)
    assert ids(run(tmp_path)) == before
    assert senses(project, "car") == ["automobile car motorcar"]
