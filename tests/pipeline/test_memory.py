import json
import shutil

import polars as pl
import pytest

import synet
from synet import InputError, SynetError
from synet.records import Pair

PLAIN = {"encoder": "none", "language": "en"}


def finds(project, query):
    return set(project.preview(query).finds)


@pytest.fixture
def home(tmp_path, monkeypatch):
    home = tmp_path / "home"
    home.mkdir()
    monkeypatch.chdir(home)
    (home / "old.txt").write_text("The write-ahead log (WAL) is kept. A personal identification number (PIN) is not.")
    (home / "new.txt").write_text("The uninterruptible power supply unit (UPSU) hums in the corner.")
    (home / "known.txt").write_text("sofa, couch\ntelly => television\n")
    (home / "block.csv").write_text("term,reason\npin,too short\n")
    return home


@pytest.fixture
def project(home):
    return synet.mine("old.txt", "p", known="known.txt", blocklist="block.csv", **PLAIN)


def test_a_second_run_keeps_what_it_does_not_name(project, home, monkeypatch, tmp_path):
    synet.mine("new.txt", "p")
    moved = shutil.move(home, tmp_path / "moved")
    monkeypatch.chdir(tmp_path)
    shutil.rmtree(moved / "p" / "derived")
    again = synet.mine(output=moved / "p")
    assert finds(again, "couch") == {"sofa"}
    assert finds(again, "telly") == {"television"}
    assert finds(again, "WAL") == {"write-ahead log"}
    assert finds(again, "UPSU") == {"uninterruptible power supply unit"}
    assert not again.thesaurus(["PIN"]).sets


def test_the_command_reruns_forgets_and_counts_the_rules(project, cli):
    assert "0 removed" in cli("mine", "new.txt", "-o", "p").stdout
    assert "0 added and 2 removed" in cli("mine", "-o", "p", "--forget", "known.txt").stdout
    assert not finds(project, "couch")
    assert "'known.txt' is not remembered" in cli("mine", "-o", "p", "--forget", "known.txt", status=2).stderr


def test_the_file_can_be_edited_and_keeps_its_comments(project, home):
    file = home / "p" / "synet.toml"
    edited = file.read_text().replace('"../old.txt",', '"../old.txt", # the manual').replace('"../block.csv",', "")
    file.write_text(edited + "# ours\n")
    synet.mine("new.txt", "p")
    assert project.thesaurus(["PIN"]).sets
    assert "# the manual" in file.read_text() and "# ours" in file.read_text()


@pytest.mark.parametrize(
    ("text", "problem"),
    [("[inputs", "not valid TOML"), ("[inputs]\nknwon = []", "no input 'knwon'"), ("[settings]\npatterns = 3", "be 3")],
)
def test_a_wrong_edit_is_named(project, home, text, problem):
    (home / "p" / "synet.toml").write_text(text)
    with pytest.raises(InputError, match=problem):
        synet.mine(output="p")


def test_an_input_that_is_gone_or_wrong_changes_nothing(project, home):
    before = (home / "p" / "synet.toml").read_text()
    (home / "broken.json").write_text('{"synonyms": [')
    with pytest.raises(InputError, match="broken"):
        synet.mine(output="p", known="broken.json")
    (home / "known.txt").unlink()
    with pytest.raises(SynetError, match="--forget"):
        synet.mine("new.txt", "p")
    assert (home / "p" / "synet.toml").read_text() == before
    assert finds(project, "couch") == {"sofa"}


def test_data_from_python_is_remembered_until_other_data_replaces_it(home):
    frame = pl.DataFrame({"id": ["a"], "body": [(home / "old.txt").read_text()]})
    log = ["wal", "jo@example.com"]
    synet.mine(frame, "p", known=[("sofa", "couch")], blocklist=["PIN"], queries=log, columns=["body"], **PLAIN)
    project = synet.mine("new.txt", "p")
    assert finds(project, "couch") and finds(project, "WAL") and not project.thesaurus(["PIN"]).sets
    assert not any(b"jo@" in path.read_bytes() for path in (home / "p").rglob("*") if path.is_file())
    synet.mine(output="p", known=[("lorry", "truck")])
    assert finds(project, "lorry") and not finds(project, "couch")


def test_an_edited_export_can_be_given_back_as_known(project, home):
    with (home / "p" / "synonyms.txt").open("a") as stream:
        stream.write("lorry, truck\n")
    synet.mine(output="p", known="p/synonyms.txt")
    assert finds(project, "lorry") == {"truck"}
    assert "synonyms.txt" not in (home / "p" / "synet.toml").read_text()


def test_each_file_keeps_its_own_encoding(project, home):
    (home / "ru.txt").write_text("диван, софа\n", encoding="cp1251")
    (home / "known.txt").write_text("café, bistro\n", encoding="utf-8")
    synet.mine(output="p", known="ru.txt", encoding="cp1251")
    synet.mine("new.txt", "p")
    assert (finds(project, "диван"), finds(project, "bistro")) == ({"софа"}, {"café"})


def test_expand_is_run_again_as_expand(home):
    synet.expand("known.txt", "p", corpus="old.txt", **PLAIN)
    (home / "known.txt").write_text("lorry, truck\n")
    project = synet.mine(output="p")
    assert finds(project, "truck") and not finds(project, "WAL")


def test_a_project_that_lists_no_inputs_keeps_its_known_pairs(project, home):
    (home / "p" / "synet.toml").unlink()
    synet.mine("new.txt", "p", **PLAIN)
    assert (finds(project, "couch"), finds(project, "telly")) == ({"sofa"}, {"television"})


@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda data: bytes(len(data))])
def test_damaged_derived_files_are_rebuilt(project, home, damage):
    before = project.thesaurus()
    for path in (home / "p" / "derived").rglob("*"):
        if path.is_file() and path.name not in ("key", ".gitignore"):
            path.write_bytes(damage(path.read_bytes()))
    assert synet.mine(output="p").thesaurus() == before


def test_what_looks_private_waits_for_a_person_at_any_threshold(home):
    private = ["sk_test_51AB93KQ00ZX", "Tr0ub4dor", "db07.intra.example.org", "payroll@example.org", "Employee 90210"]
    names = ["deploy token", "door password", "main database", "payroll team", "duty manager"]
    text = " ".join(f"The {name}, also known as {term}, is new." for name, term in zip(names, private, strict=True))
    project = synet.mine([text], "p", language="en", threshold=0.01)
    exported = (home / "p" / "synonyms.txt").read_text()
    assert not [term for term in [*private, "payroll,", "db07"] if term in exported]
    waiting = [one for one in project.pairs("suggested") if one.evidence[0].reason.startswith("private")]
    project.decide("accept", waiting[0].left, waiting[0].right)
    assert finds(project, waiting[0].left)


def test_users_can_bring_a_source_and_a_verifier(home):
    class Glossary:
        name = "glossary"

        def find(self, material):
            pairs = [("hum", "drone"), ("drone", "quadcopter")]
            return [Pair(a, b, 0.9, "pattern", "accepted") for a, b in pairs if material.corpus.count(["corner"])[0]]

    class Never:
        def judge(self, triples, corpus=None):
            return [0.0] * len(triples)

    project = synet.mine("new.txt", "p", sources=[Glossary()], model=Never(), **PLAIN)
    assert sorted(sorted(one.terms) for one in project.thesaurus(["drone"]).sets) == [
        ["drone", "hum"],
        ["drone", "quadcopter"],
    ]
    assert "Never" not in json.dumps((home / "p" / "synet.toml").read_text())
