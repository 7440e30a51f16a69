"""A process is killed outright, at a chosen SQL statement or at whatever moment, and the project must be whole."""

import pickle
import shutil
import subprocess
import sys

import pytest

import synet
from synet.core.layout import is_project
from synet.project import Project
from synet.records import SynonymSet

DIE_AT_STATEMENT = """
import os, pickle, signal, sqlite3, sys
from synet.project import Project
from synet.store import save_run

folder, fatal, job = sys.argv[1:]
connect = sqlite3.connect

def doomed(*arguments, **options):
    db = connect(*arguments, **options)
    db.set_trace_callback(lambda sql: fatal in sql and os.kill(os.getpid(), signal.SIGKILL))
    return db

sqlite3.connect = doomed
if job == "run":
    save_run(folder, pickle.load(sys.stdin.buffer), [], threshold=0.5, summary={})
else:
    Project(folder).decide("reject", "car", "lemon")
"""

DECIDE_FOR_EVER = """
import itertools, sys
from synet.project import Project

project = Project(sys.argv[1])
for number in itertools.count():
    print(project.decide("accept", f"{sys.argv[2]}{number}", ["sofa", "couch"]).decision.id, flush=True)
"""


def die(folder, fatal, job, sets=()):
    command = [sys.executable, "-c", DIE_AT_STATEMENT, folder, fatal, job]
    assert subprocess.run(command, input=pickle.dumps(sets)).returncode == -9


def state(project):
    return project.thesaurus(), project.pairs(), project.history(), (project.folder / "synonyms.txt").read_text()


@pytest.mark.parametrize(
    ("job", "fatal"),
    [
        ("decide", "INTO decision_terms"),
        ("decide", "INSERT INTO sets"),
        ("run", "DELETE FROM pairs"),
        ("run", "UPDATE sets SET hidden"),
        ("run", "REPLACE INTO settings VALUES ('era'"),
    ],
)
def test_a_kill_within_a_write_leaves_the_project_as_it_was(project, job, fatal):
    project.decide("accept", "lorry", "truck")
    before = state(project)
    die(project.folder, fatal, job, [SynonymSet(("lorry", "wagon"))])
    assert state(project) == before


def test_a_run_stands_once_its_file_is_written(project, senses):
    die(project.folder, "REPLACE INTO settings VALUES ('problem'", "run", [SynonymSet(("lorry", "wagon"))])
    assert senses(project, "lorry") == ["lorry wagon"]


@pytest.mark.parametrize("fatal", ["DELETE FROM unsaved", "FROM rules WHERE 1", "VALUES ('written', '\""])
def test_a_kill_after_a_decision_is_written_is_made_good(project, fatal):
    die(project.folder, fatal, "decide")
    assert [str(decision) for decision in project.decisions()] == ["reject car ≠ lemon"]
    project.refresh()
    assert "automobile, car, motorcar" in (project.folder / "synonyms.txt").read_text()
    assert project.kept_edits == []


@pytest.mark.parametrize("fatal", ["CREATE TABLE rules", "INSERT INTO sets"])
def test_a_folder_whose_first_run_was_killed_is_still_ours(tmp_path, run, fatal):
    die(tmp_path, fatal, "run", run.sets)
    assert is_project(tmp_path)
    assert len(run(tmp_path).thesaurus().sets) == len(run.sets)


def test_no_acknowledged_decision_is_lost_to_a_kill(project):
    acknowledged = set()
    for name, decisions in (("a", 1), ("b", 4), ("c", 9)):
        command = [sys.executable, "-c", DECIDE_FOR_EVER, project.folder, name]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            acknowledged |= {int(process.stdout.readline()) for _ in range(decisions)}
            process.kill()
            acknowledged |= set(map(int, process.stdout))
    kept = Project(project.folder).decisions()
    assert acknowledged <= {decision.id for decision in kept}
    assert project.lookup("sofa").senses[0].synonyms == ("couch", *(decision.left[0] for decision in kept))


def test_decisions_and_ids_outlast_a_killed_rerun_new_documents_and_the_derived_files(examples, tmp_path, senses):
    project = synet.mine(examples / "corpus" / "kitchen.jsonl", tmp_path)
    assert project.explain("eggplant", "aubergine").synonyms
    project.decide("reject", "eggplant", "aubergine")
    project.decide("accept", "spud", "tater")
    before = state(project)

    command = [sys.executable, "-m", "synet", "mine", examples / "corpus", "-o", tmp_path]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as rerun:
        rerun.stderr.readline()
        rerun.kill()
    assert (rerun.returncode, state(project)) == (-9, before)

    shutil.rmtree(tmp_path / "derived")
    project = synet.mine(examples / "corpus", tmp_path)
    assert not project.explain("eggplant", "aubergine").synonyms
    assert senses(project, "spud") == ["spud tater"]
    assert {one.id for one in before[0].sets} < {one.id for one in project.thesaurus().sets}
