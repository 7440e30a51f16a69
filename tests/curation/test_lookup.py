import json
import subprocess
import sys

import pytest

from synet.core.errors import SynetError
from synet.engines import FORMATS
from synet.records import Pair, Support, SynonymSet
from synet.shipping.exporting import previewer as Previewer


def test_senses_and_variants_are_kept_apart(project, cli):
    assert [sense.synonyms for sense in project.lookup("Br").senses] == [("bromine",), ("Brazil", "Brasil")]
    entry = json.loads(cli("lookup", project.folder, "car", "--json").stdout)
    assert [sense["synonyms"] for sense in entry["senses"]] == [["automobile", "motorcar", "lemon"]]
    assert entry["variants"] == ["cars"]
    assert "2. 金丝雀" in cli("lookup", project.folder, "芙蓉").stdout
    assert "suggested: truck (0.75)" in cli("lookup", project.folder, "lorry").stdout


def test_case_matters_only_where_the_exact_spelling_is_there(project):
    project.decide("accept", "us", "ourselves")
    assert [sense.synonyms for sense in project.lookup("US").senses] == [("United States",)]
    assert [sense.synonyms for sense in project.lookup("us").senses] == [("ourselves",)]
    assert project.lookup("us").other_cases == ("US",)
    assert project.lookup("Us").spellings == ("US", "us")
    assert project.explain("Us", "united  states").synonyms


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("automobil", "automobile"), ("utomobile", "automobile"), ("brazli", "Brazil"), ("金丝省", "金丝雀")],
)
def test_an_unknown_term_gets_near_matches(project, typed, meant):
    with pytest.raises(SynetError, match=f"Did you mean “{meant}”"):
        project.lookup(typed)


def test_bad_terms_and_folders_get_a_message(project, cli, tmp_path):
    assert "no synonyms or suggestions for “zzz”" in cli("explain", project.folder, "car", "zzz", status=2).stderr
    assert "same term" in cli("explain", project.folder, "car", "car", status=2).stderr
    assert "not a project" in cli("lookup", tmp_path / "missing", "car", status=2).stderr
    for term in ("", "\udcff"):
        with pytest.raises(SynetError):
            project.lookup(term)


def test_synonyms_are_explained_by_their_path_and_sentences(project, cli):
    explanation = project.explain("motorcar", "automobile")
    assert (explanation.synonyms, explanation.path) == (True, ("motorcar", "car", "automobile"))
    assert [(bridge.term, bridge.refused, bridge.probability) for bridge in explanation.bridges] == [
        ("car", False, 0.95)
    ]
    printed = cli("explain", project.folder, "motorcar", "automobile").stdout
    assert "A [car], also called an [automobile], has four wheels.  (notes.txt)" in printed


def test_a_refused_bridge_is_named(project, cli):
    printed = cli("explain", project.folder, "bromine", "Brazil").stdout
    assert "Refused bridge: bromine ~ Br ~ Brazil (probability 0.04; different senses of Br)" in printed
    far = json.loads(cli("explain", project.folder, "莲花", "金丝雀", "--json").stdout)
    assert (far["synonyms"], far["path"]) == (False, ["莲花", "荷花", "芙蓉", "金丝雀"])
    assert [(bridge["term"], bridge["refused"]) for bridge in far["bridges"]] == [("荷花", False), ("芙蓉", True)]


def test_weighed_sentences_come_heaviest_first(project, cli):
    printed = cli("explain", project.folder, "sofa", "settee").stdout
    assert printed.index("0.80  A [sofa] is a [couch].") < printed.index("0.20  The [sofa] stood")


@pytest.mark.parametrize(
    ("left", "right", "message"),
    [
        ("sofa", "couch", "known pair"),
        ("car", "motorcar", "probability 0.90"),
        ("car", "cars", "Variants"),
        ("lorry", "truck", "where the threshold is 0.8"),
        ("sofa", "settee", "through “couch”"),
        ("increase", "decrease", "used alike"),
        ("tv", "television", "One-way only"),
        ("car", "sofa", "nothing in the project links them"),
        ("car", "lemon", "Not synonyms, by decision 1"),
        ("automobile", "lemon", "a synonym in common"),
    ],
)
def test_each_kind_of_answer(project, left, right, message):
    project.decide("reject", "car", "lemon")
    assert message in project.explain(left, right).message


def test_the_graph_says_why_senses_are_apart(project):
    def gaps(term):
        graph = project.graph(term, [sense.set for sense in project.lookup(term).senses])
        return [(gap.left, gap.right, gap.probability, gap.decision) for gap in graph.gaps]

    assert gaps("Br") == [("bromine", "Brazil", 0.04, None)]
    project.decide("reject", "bromine", "Brasil")
    assert gaps("Br") == [("bromine", "Brasil", None, 1)]


def test_a_corpus_cannot_steer_the_terminal(run, tmp_path, cli):
    support = Support("a is b \x1b[2J", (0, 1), (5, 6), "\x1b]0;title\a")
    run(tmp_path, [SynonymSet(("a", "b"))], [Pair("a", "b", 0.9, "pattern", "accepted", support=(support,))])
    printed = cli("explain", tmp_path, "a", "b").stdout
    assert "[a] is [b]" in printed
    assert "\x1b" not in printed


def test_lookup_and_explain_load_no_heavy_library(project):
    for command in (["lookup", "car"], ["explain", "bromine", "Br"]):
        arguments = [sys.executable, "-X", "importtime", "-m", "synet", command[0], project.folder, *command[1:]]
        imports = subprocess.run(arguments, capture_output=True, text=True, check=True).stderr
        loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
        assert "sqlite3" in loaded
        assert loaded.isdisjoint({"numpy", "polars", "simplemma", "fastapi", "torch"})


def test_the_command_previews_a_project_with_any_analyzer(project, cli):
    project.decide("accept", "café", "bistro")
    assert cli("preview", project.folder, "café", "cafe").stdout == "café → (bistro | café)\ncafe → cafe\n"
    assert "bistro" in cli("preview", project.folder, "cafe", "--fold-accents").stdout


@pytest.mark.parametrize("engine", [name for name, target in FORMATS.items() if target.ambiguous])
def test_a_local_preview_equals_that_of_the_whole_export(project, engine):
    project.decide("accept", "Wi-Fi", "wireless")
    project.decide("accept", "wi fi", "café")
    project.decide("one-way", "laptop", "notebook")
    whole = Previewer(project, engine)
    for query in (
        "red cars",
        "BR",
        "bromine",
        "sofa tv",
        "wi-fi",
        "cafe",
        "wireless",
        "laptop",
        "金丝雀和荷花",
        "us",
        "",
    ):
        local = project.preview(query, engine)
        assert (local.finds, local.losses) == (whole.preview(query).finds, whole.preview(query).losses), query
