import os
import shutil
from dataclasses import replace
from itertools import cycle, product
from pathlib import Path

import pytest

from synet.core.errors import SynetError
from synet.core.layout import is_project
from synet.formats import read_synonyms
from synet.project import Project
from synet.records import Pair, SynonymSet, Thesaurus
from synet.shipping.changes import diff
from synet.store import last_summary, open_project, save_run
from synet.store.opening import FORMAT


def ids(project):
    return {frozenset(one.terms): one.id for one in project.thesaurus().sets}


def test_a_run_comes_back_as_it_was_saved(project, run):
    thesaurus = project.thesaurus()
    assert [replace(one, id="") for one in thesaurus.sets] == run.sets
    assert list(thesaurus.rules) == run.rules
    assert {pair for finding in project.pairs() for pair in finding.evidence} == set(run.pairs)
    assert project.summary["language"] == last_summary(project.folder)["language"] == "en"
    pairs = {"accepted": 16, "suggested": 5, "rejected": 2}
    assert project.counts() == {"sets": 8, "rules": 1, "decisions": 0, "contradictions": 0} | pairs
    assert {"sofa", "couch"} in [set(one.terms) for one in read_synonyms(project.folder / "synonyms.txt").sets]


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


def test_what_rescues_searches_leads_the_queue_and_then_what_is_searched_for(run, tmp_path):
    searched = Pair("rare", "scarce", 0.3, "neighbour", "suggested", searches=20)
    rescuing = Pair("tub", "bath", 0.2, "thesaurus", "suggested", searches=2, rescued=1)
    queue = run(tmp_path, pairs=[*run.pairs, searched, rescuing]).pairs()
    assert [finding.evidence for finding in queue[:2]] == [(rescuing,), (searched,)]


def test_another_threshold_announces_every_pair_that_it_would_move(project):
    lower, higher = project.try_threshold(0.1), project.try_threshold(0.85)
    assert (lower.adds, [finding.left for finding in lower.pairs]) == (True, ["lorry", "laptop", "007"])
    assert (higher.adds, [finding.left for finding in higher.pairs]) == (False, ["automobile", "car"])
    assert higher.effect.added == ("automobile, car, motorcar",)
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
    assert is_project(folder)
    assert open_project(folder) == folder
    assert last_summary(folder) == {}
    with pytest.raises(SynetError, match="no run has finished"):
        Project(folder)
    (tmp_path / "planned").mkdir()
    (tmp_path / "planned" / "synet.toml").touch()
    with pytest.raises(SynetError, match="no run has finished"):
        Project(tmp_path / "planned")
    assert last_summary(open_project(tmp_path / "planned")) == {}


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
    def files():
        return {path: path.read_bytes() for path in project.folder.rglob("*") if path.is_file()}

    (project.folder / "synet-format").write_text(f"{FORMAT + 1}\n")
    before = files()
    assert "Upgrade synet" in cli("decide", project.folder, "accept", "a", "b", status=2).stderr
    with pytest.raises(SynetError, match=f"has format {FORMAT + 1}"):
        run(project.folder)
    assert files() == before


@pytest.mark.parametrize("keep", [0, 100, 9000])
@pytest.mark.parametrize("pattern", ["derived/index-*.sqlite", "mined/*", "synonyms.txt"])
def test_a_damaged_generated_file_is_rebuilt(project, pattern, keep):
    project.decide("reject", "car", "lemon")
    project.set_threshold(0.9)
    before = project.thesaurus(), project.pairs(), project.history(), (project.folder / "synonyms.txt").read_text()
    (file,) = project.folder.glob(pattern)
    file.write_bytes(file.read_bytes()[:keep] + b"damage" * (keep // 9))
    project.refresh()
    assert pattern == "synonyms.txt" or project.kept_edits == []
    shutil.rmtree(project.folder / "derived")
    after = project.thesaurus(), project.pairs(), project.history(), (project.folder / "synonyms.txt").read_text()
    assert after == before


def test_results_that_are_damaged_in_a_fresh_clone_are_named_and_can_be_mined_again(project, run):
    shutil.rmtree(project.folder / "derived")
    (file,) = project.folder.glob("mined/*")
    file.write_bytes(b"version https://git-lfs")
    with pytest.raises(SynetError, match=f"{file.name}: the file is damaged"):
        Project(project.folder)
    assert run(project.folder).counts()["sets"] == len(run.sets)


def test_a_read_only_project_can_be_read_and_is_left_as_it_is(project, monkeypatch):
    project.decide("accept", "lorry", "truck")
    shutil.rmtree(project.folder / "derived")
    monkeypatch.setattr(os, "access", lambda path, _: not Path(path).is_relative_to(project.folder))
    assert Project(project.folder).explain("lorry", "truck").synonyms
    with pytest.raises(SynetError, match="read-only"):
        project.undo()
    assert not (project.folder / "derived").exists()


def test_a_run_says_what_it_did_to_the_rules_and_can_be_taken_back(project, run, cli):
    def written():
        return (project.folder / "synonyms.txt").read_text()

    with pytest.raises(SynetError, match="no earlier run"):
        project.restore()
    project.decide("accept", "lorry", "truck")
    before, total = written(), written().count("\n") - 1
    change = save_run(project.folder, [*run.sets[1:], run.mined("elm", "ulmus")], [], threshold=0.9, summary={})
    assert (change.added, change.removed, change.total) == (1, 2, total - 1)
    after = written()
    assert "2 added, 1 removed" in cli("restore", project.folder).stderr
    assert (written(), project.threshold) == (before, 0.8)
    project.restore()
    assert (written(), project.threshold, len(list(project.folder.glob("mined/*")))) == (after, 0.9, 2)


@pytest.mark.parametrize("overwrite", ["decide", "run"])
def test_a_hand_edit_is_kept_and_reported(project, run, caplog, overwrite):
    file = project.folder / "synonyms.txt"
    file.write_text(edited := file.read_text() + "spud, potato\n")
    Project(project.folder).lookup("car")
    assert file.read_text() == edited
    run(project.folder) if overwrite == "run" else project.decide("accept", "lorry", "truck")
    project.decide("reject", "car", "lemon")
    (kept,) = project.kept_edits
    assert (kept.read_text(), "spud" in file.read_text(), kept.name in caplog.text) == (edited, False, True)


def test_a_file_that_cannot_be_written_is_reported_and_the_decision_stands(project):
    file = project.folder / "synonyms.txt"
    file.unlink()
    file.mkdir()
    with pytest.raises(SynetError, match="The decision is saved"):
        project.decide("accept", "lorry", "truck")
    assert not project.file_is_current
    file.rmdir()
    assert Project(project.folder).file_is_current
    assert "lorry, truck" in file.read_text()


def test_results_are_tables(project):
    project.decide("reject", "car", "lemon")
    assert project.pairs("suggested").to_polars()["left"].to_list() == ["sofa", "lorry", "laptop", "increase", "007"]
    assert project.history().to_polars()["right"].to_list() == [["lemon"]]
    assert project.lookup("lorry").to_polars().rows() == [("truck", "suggested", None, 0.75)]
    assert project.explain("motorcar", "automobile").to_polars()["document"].to_list() == [None, *["notes.txt"] * 2]
    assert diff(Thesaurus(), project).to_polars()["kind"].unique().to_list() == ["added"]
    for result in (project.pairs(), project.explain("007", "=Bond")):
        assert "&lt;img src=x" in result._repr_html_()
