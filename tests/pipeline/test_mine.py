import json
import shutil
import signal
import subprocess
import sys
import time

import polars as pl
import pytest
from filelock import FileLock

import synet
from synet import SynetError


def sets_of(project):
    return [set(one.terms) for one in project.thesaurus().sets]


def together(project, *terms):
    return any(set(terms) <= terms_ for terms_ in sets_of(project))


@pytest.fixture(scope="module")
def demo(cli, examples, tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo") / "project"
    done = cli("mine", examples / "corpus", "--known", examples / "known.txt", "-o", folder)
    return synet.Project(folder), done.stdout


@pytest.fixture
def copy(demo, tmp_path):
    return shutil.copytree(demo[0].folder, tmp_path / "project")


def test_the_demo_keeps_ambiguous_bridges_apart(demo):
    project, _ = demo
    assert together(project, "automated teller machine", "ATM", "cash machine", "cashpoint")
    assert together(project, "asynchronous transfer mode", "ATM")
    assert not together(project, "asynchronous transfer mode", "cash machine")
    assert together(project, "canary", "金丝雀", "芙蓉")
    assert together(project, "hibiscus", "木莲", "芙蓉")
    assert not together(project, "canary", "hibiscus")
    assert not together(project, "increase", "decrease")


def test_the_summary_and_the_solr_file(demo):
    project, summary = demo
    assert "too small for word vectors" in summary
    assert "synet review" in summary
    rules = (project.folder / "synonyms.txt").read_text(encoding="utf-8").splitlines()
    assert {"aubergine", "brinjal", "eggplant"} in [set(rule.split(", ")) for rule in rules]
    assert not any("IT" in rule.replace(" => ", ", ").split(", ") for rule in rules if not rule.startswith("#"))


def test_evidence_names_its_document(demo, cli):
    assert "eggplant" in cli("explain", demo[0].folder, "aubergine", "brinjal").stdout
    assert "banking.md" in cli("explain", demo[0].folder, "PIN", "personal identification number").stdout


def test_a_rerun_keeps_ids_and_decisions_and_repeats_no_work(demo, copy, examples):
    before = {frozenset(one.terms): one.id for one in demo[0].thesaurus().sets}
    synet.Project(copy).decide("reject", "zucchini", "courgette")
    project = synet.mine(examples / "corpus", copy, known=examples / "known.txt", blocklist=["zebra"])
    assert "definitions" not in project.summary["seconds"]
    assert not together(project, "zucchini", "courgette")
    assert all(before.get(frozenset(one.terms), one.id) == one.id for one in project.thesaurus().sets)

    shutil.rmtree(copy / "derived")
    again = synet.mine(examples / "corpus", copy, known=examples / "known.txt")
    assert together(again, "chickpea", "garbanzo bean")
    assert not together(again, "zucchini", "courgette")


def test_a_threshold_is_laid_over_the_last_run_and_kept(demo, copy, examples):
    def mine(**settings):
        return synet.mine(examples / "corpus", copy, known=examples / "known.txt", **settings)

    seconds = mine().summary["seconds"]
    assert {"canary", "金丝雀"} in sets_of(mine(threshold=1))
    assert not together(mine(), "zucchini", "courgette")
    project = mine(threshold=0.8)
    assert (sets_of(project), project.summary["seconds"]) == (sets_of(demo[0]), seconds)


def test_standard_input_and_json(cli, tmp_path):
    text = "The cougar, also known as the puma, is a large cat."
    summary = json.loads(cli("mine", "-", "-o", tmp_path / "p", "--json", stdin=text).stdout)
    assert (summary["documents"], summary["sets"]) == (1, 1)


def test_frames_known_pairs_and_a_blocklist(examples, tmp_path):
    frame = pl.read_ndjson(examples / "corpus" / "kitchen.jsonl")
    project = synet.mine(frame, tmp_path / "p", known=[("hot", "cold"), ("msg", "e621")], blocklist=["Brinjal"])
    assert {"eggplant", "aubergine"} in sets_of(project)
    assert {"hot", "cold"} in sets_of(project)
    assert together(project, "msg", "monosodium glutamate")


def test_expand_needs_no_corpus(cli, tmp_path):
    pairs = ["United States\tUSA", "USA\tUnited States of America", "financial institution\tbank", "bank\triverside"]
    (tmp_path / "pairs.tsv").write_text("\n".join(pairs))
    cli("expand", tmp_path / "pairs.tsv", "-o", tmp_path / "p")
    project = synet.Project(tmp_path / "p")
    assert together(project, "United States", "USA", "United States of America")
    assert not together(project, "financial institution", "riverside")


def test_another_language_gets_no_english_guesses(tmp_path):
    text = "De Nederlandse Spoorwegen (NS) rijden elke dag met veel treinen door het hele land, also ook 's nachts."
    project = synet.mine([text], tmp_path / "p", language="nl")
    assert not sets_of(project)
    assert [{pair.left, pair.right} for pair in project.pairs("suggested")] == [{"NS", "Nederlandse Spoorwegen"}]
    assert "no cues for the language 'nl'" in " ".join(project.summary["notes"])


def test_an_output_that_is_not_ours_is_left_alone(cli, examples, tmp_path):
    (tmp_path / "thesis.txt").write_text("Years of work.")
    assert "did not write it" in cli("mine", examples / "corpus", "-o", tmp_path, status=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]


def test_an_encoder_that_cannot_be_had(cli, examples, tmp_path):
    offline = {"HF_HOME": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1"}
    message = cli("mine", examples / "corpus", "-o", tmp_path / "p", status=2, env=offline).stderr
    assert "MiniLM" in message
    cli("mine", examples / "corpus", "-o", tmp_path / "p", "--encoder", "none", env=offline)
    assert together(synet.Project(tmp_path / "p"), "eggplant", "aubergine")


def test_a_failed_run_leaves_the_last_result(copy, examples, tmp_path):
    before = (copy / "synonyms.txt").read_bytes()
    (tmp_path / "empty.txt").touch()
    with pytest.raises(SynetError, match="has no text"):
        synet.mine(tmp_path / "empty.txt", copy, forget="corpus")
    with FileLock(copy / ".run.lock"), pytest.raises(SynetError, match="another run"):
        synet.mine(examples / "corpus", copy)
    assert (copy / "synonyms.txt").read_bytes() == before


def test_a_full_disk_leaves_the_last_result(copy, examples):
    before = sets_of(synet.Project(copy))
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (900, 900)); from synet.cli import main; main()"
    command = [sys.executable, "-B", "-c", limit, "mine", examples / "corpus" / "banking.md", "-o", copy]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2 and "Traceback" not in done.stderr, done.stderr
    assert sets_of(synet.Project(copy)) == before


def test_a_killed_run_resumes(demo, examples, tmp_path):
    inputs = examples / "corpus", "--known", examples / "known.txt"
    with subprocess.Popen([sys.executable, "-m", "synet", "mine", *inputs, "-o", tmp_path / "p"]) as run:
        while run.poll() is None and not (tmp_path / "p" / "derived" / "definitions" / "key").exists():
            time.sleep(0.01)
        run.send_signal(signal.SIGKILL)
    project = synet.mine(examples / "corpus", tmp_path / "p", known=examples / "known.txt")
    assert "definitions" not in project.summary["seconds"]
    assert sets_of(project) == sets_of(demo[0])
