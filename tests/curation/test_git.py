"""Two people and plain git."""

import os
import shutil
import subprocess

import pytest

from synet.core.errors import SynetError
from synet.project import Project, StaleError
from synet.records import Pair

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


def git(folder, *arguments):
    settings = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    done = subprocess.run(["git", *map(str, arguments)], cwd=folder, env=os.environ | settings, capture_output=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.decode()


def commit(project):
    git(project.folder, "add", "--all")
    git(project.folder, "commit", "--message", "Work")


def join(folder, name):
    git(folder, "config", "user.name", name)
    git(folder, "config", "user.email", f"{name}@example.org")
    return Project(folder)


def share(folder):
    """Put a project in git, and return it with a clone."""
    git(folder, "init", "--initial-branch", "main")
    commit(first := join(folder, "first"))
    git(folder.parent, "clone", folder, "clone")
    return first, join(folder.parent / "clone", "second")


def exchange(first, second):
    commit(first)
    commit(second)
    git(first.folder, "pull", "--no-rebase", "--no-edit", second.folder, "main")
    git(second.folder, "pull", "--no-rebase", first.folder, "main")
    assert state(first) == state(second)
    assert git(first.folder, "status", "--porcelain") == git(second.folder, "status", "--porcelain") == ""


def state(project):
    project = Project(project.folder)
    return project.sets(), project.pairs(), project.history(), (project.folder / "synonyms.txt").read_text()


def test_a_fresh_clone_has_the_same_rules_and_git_holds_nothing_derived(project):
    project.decide("reject", "automobile", "lemon", note="A fruit")
    project.set_threshold(0.7)
    first, second = share(project.folder)
    assert state(second) == state(first)
    assert {name.split("/")[0] for name in git(first.folder, "ls-files").split()} == {
        *(".gitignore", "synet-format", "decisions", "mined")
    }
    (text,) = (path.read_text() for path in second.folder.glob("decisions/*"))
    assert text.startswith('{"action": "reject", "left": ["automobile"], "right": ["lemon"], "note": "A fruit", "by": ')


def test_decisions_from_two_clones_both_stand(project, senses):
    project.decide("accept", "spud", "tater")
    first, second = share(project.folder)
    first.decide("add", "divan", "sofa")
    second.decide("add", "davenport", "sofa")
    first.decide("accept", "lorry", "truck", by="a third")
    second.decide("accept", "lorry", "truck")
    second.undo(1)
    exchange(first, second)
    assert (senses(first, "sofa"), senses(first, "spud")) == (["couch davenport divan sofa"], [])
    assert [decision.by for decision in first.history("lorry")] == ["second", "a third"]
    assert (first.history()[-1].undone_by, first.contradictions()) == ("second", [])
    first.undo()
    assert senses(first, "lorry") == []


def test_two_branches_of_one_clone_merge(project):
    project.decide("accept", "spud", "tater")
    project, _ = share(project.folder)
    for branch, term in (("one", "divan"), ("other", "davenport")):
        git(project.folder, "switch", "--create", branch, "main")
        assert len(project.decisions()) == 1
        project.decide("add", term, "sofa")
        commit(project)
    git(project.folder, "merge", "--no-edit", "one")
    assert len(project.decisions()) == 3


def test_a_disagreement_is_a_contradiction_until_it_is_settled(project, cli):
    first, second = share(project.folder)
    earlier = first.decide("add", "truck", ["car", "automobile", "motorcar", "lemon"]).decision
    first.set_threshold(0.9)
    second.decide("reject", "truck", "car")
    second.set_threshold(0.7)
    exchange(first, second)
    thresholds, pair = first.contradictions()
    assert (pair.holds.by, [decision.key for decision in pair.against]) == ("second", [earlier.key])
    assert (first.explain("car", "truck").synonyms, first.threshold) == (False, 0.7)
    assert "first and second decided differently" in cli("decide", first.folder, "contradictions").stdout

    first.confirm(earlier.key)
    second.undo(thresholds.holds.key)
    exchange(first, second)
    assert (second.explain("car", "truck").synonyms, second.threshold, second.contradictions()) == (True, 0.9, [])
    with pytest.raises(StaleError, match="already settled"):
        second.confirm(earlier.key)


def test_two_clones_that_both_mine_do_not_conflict(run, tmp_path):
    many = [Pair(f"a{number}", f"b{number**2}", 0.5, "pattern", "suggested") for number in range(1500)]
    first, second = share(run(tmp_path / "project", pairs=many).folder)
    for project in (first, second) * 2:
        run(project.folder, [*run.sets, run.mined("a", project.folder.name)], many)
    exchange(first, second)


def test_a_line_that_is_no_decision_is_named(project):
    project.decide("accept", "lorry", "truck")
    (file,) = project.folder.glob("decisions/*")
    good = file.read_text()
    for bad in ("<<<<<<< HEAD", "[1]", good.replace("accept", "maybe"), good.replace('["truck"]', '"truck"'), "{}"):
        file.write_text(f"{good}\n{bad}")
        with pytest.raises(SynetError, match=f"{file.name}, line 3: this is not a decision"):
            project.counts()
    file.write_bytes(good.replace("truck", "wagon").replace("\n", "\r\n").encode("utf-8-sig"))
    assert project.explain("lorry", "wagon").synonyms
