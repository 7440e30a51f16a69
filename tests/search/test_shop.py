"""The sources that learn from a catalogue and its log, which are also the quality tests of their models."""

import json
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import synet
from synet.sources.measures.parsing import measures_in

TRAPS = ["gaze", "harlow 4-seat sofa", "20v vacuum", "p102", "marten sofa", "lumen floor ramp", "3 gallon trash can"]


@pytest.fixture(scope="module")
def catalogue(examples):
    return [json.loads(line) for line in (examples / "shop" / "catalogue.jsonl").read_text().splitlines()]


@pytest.fixture(scope="module")
def shop(examples, tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    log = (examples / "shop" / "searches.csv").read_text() + "".join(f"{query},9\n" for query in TRAPS)
    (folder / "log.csv").write_text(log + "jo@example.com sofa,50\n")
    return synet.mine(examples / "shop" / "catalogue.jsonl", folder / "project", queries=folder / "log.csv")


@pytest.mark.parametrize(
    ("typed", "found", "kind"),
    [
        ("celing", "ceiling", "misspelling"),
        ("refridgerator", "refrigerator", "misspelling"),
        ("night stand", "nightstand", "compound"),
        ("18v", "18-Volt", "measure"),
        ("5x8", "5 ft. x 8 ft.", "measure"),
        ("gallon", "gal.", "measure"),
        ("grey", "gray", "spelling"),
        ("couch", "sofa", "synonym"),
    ],
)
def test_what_people_type_finds_what_the_catalogue_writes(shop, typed, found, kind):
    assert shop.preview(typed).finds == (found,)
    assert typed not in shop.preview(found).finds
    (pair,) = [one.evidence[0] for one in shop.pairs("accepted", kind=kind) if one.left == typed]
    assert pair.rescued > 0
    assert {example.kind for example in pair.examples} == {"query", "title"}


@pytest.mark.parametrize("query", ["gaze", "20v", "p102", "ramp", "latter", "4 seat", "3 cu ft"])
def test_real_words_models_and_other_quantities_stay_as_they_are(shop, query):
    assert not shop.preview(query).finds


def test_a_real_word_is_corrected_only_in_its_phrase(shop):
    assert ("step latter", "step ladder") in [(one.left, one.right) for one in shop.pairs(kind="misspelling")]


def test_searches_gain_and_none_gets_worse(shop, catalogue):
    log = shop.folder.parent / "log.csv"
    impact = synet.measure_impact(shop, catalogue, log, analyzer=synet.Analyzer("english"))
    assert impact.empty[1] < 0.4 * impact.empty[0]
    assert not impact.worse


def test_the_queue_leads_with_what_rescues_most(shop):
    rescued = [max(pair.rescued for pair in one.evidence) for one in shop.pairs()]
    assert rescued == sorted(rescued, reverse=True) and rescued[0] > 300


def test_the_summary_counts_empty_searches_and_keeps_nothing_personal(shop, cli):
    summary = json.loads(cli("mine", "-o", shop.folder, "--json").stdout)
    assert 0 < summary["empty_after"] < summary["empty_before"] < summary["searches"]
    assert not any(b"jo@example" in path.read_bytes() for path in shop.folder.rglob("*") if path.is_file())


def test_clicks_and_sessions_settle_a_plausible_pair_but_make_none(catalogue, tmp_path):
    fridges = [one["id"] for one in catalogue if "Refrigerator" in one["title"]]
    queries = ["fridge", "compact fridge", "wine fridge", "black fridge", "white fridge", "steel fridge"]
    clicks = [{"query": query, "document": name, "count": 9} for query in queries for name in fridges]
    clicks += [
        {"query": f"{word} appliance", "document": fridges[0], "count": 9} for word in ("black", "compact", "new")
    ]
    project = synet.mine(catalogue, tmp_path / "p", clicks=clicks, thesaurus=False)
    assert project.preview("fridge").finds == ("refrigerator",)
    assert not project.preview("appliance").finds


def test_candidates_are_checked_and_a_kind_can_be_left_out(catalogue, tmp_path):
    candidates = [("couch", "sofa"), ("mirror", "mattress"), ("oak", "walnut")]
    options = {"candidates": candidates, "thesaurus": False, "leave_out": "measure"}
    project = synet.mine(catalogue, tmp_path / "p", queries=["velvet couch", "gray couch", "18v vacuum"], **options)
    heard = {frozenset((one.left, one.right)): one for one in project.pairs(origin="candidates")}
    likely, *unlikely = (heard[frozenset(pair)] for pair in candidates)
    assert all(one.status == "suggested" and one.probability < likely.probability / 2 for one in unlikely)
    assert not project.pairs(kind="measure")


@given(st.integers(1, 99), st.sampled_from([("", 0), ("-1/2", Fraction(1, 2)), (".25", Fraction(1, 4))]), st.data())
def test_a_quantity_is_the_same_however_it_is_written(whole, part, data):
    units = st.sampled_from(["in", " in.", "-Inch", " inches", '"'])
    texts = [f"Oak {whole}{part[0]}{data.draw(units)} x 8{data.draw(units)} Board" for _ in range(2)]
    first, second = (next(measures_in(text)) for text in texts)
    assert first.sides == second.sides
    assert [side.value for side in first.sides] == [whole + part[1], 8]
    assert first.sides != next(measures_in(f"{whole}{part[0]} ft. x 8 ft.")).sides


@pytest.mark.parametrize(
    ("text", "measures"),
    [
        ("for up to 3 PCs", []),
        ("Protects 3 PCs.", []),
        ("set of 3 pcs", ["3 pcs"]),
        ("SET OF 3 PCS", ["3 PCS"]),
        ("20-in-1 bundle", []),
        ("3 in One oil", []),
        ("20-in monitor", ["20-in"]),
        ("4 in 1/2 hp", ["4 in", "1/2 hp"]),
    ],
)
def test_a_word_that_only_looks_like_a_unit_makes_no_measure(text, measures):
    assert [measure.text for measure in measures_in(text)] == measures


def test_under_a_limit_the_preview_keeps_the_rules_that_the_export_keeps(shop, tmp_path):
    synet.write_synonyms(shop, "elasticsearch", tmp_path / "rules.json", max_rules=5)
    exported = {rule.inputs[0] for rule in synet.read_synonyms(tmp_path / "rules.json").rules}
    typed = {rule.inputs[0] for rule in shop.thesaurus().rules}
    assert len(exported) == 5 < len(typed)
    assert {term for term in typed if synet.preview(shop, term, "elasticsearch", max_rules=5).finds} == exported


@pytest.mark.parametrize("query", ["night stand lamp", "lamp night stand"])
def test_a_mined_phrase_waits_if_it_would_hide_a_known_one_in_a_logged_search(examples, tmp_path, query):
    (tmp_path / "log.csv").write_text((examples / "shop" / "searches.csv").read_text() + f"{query},1\n")
    inputs = {"queries": tmp_path / "log.csv", "known": [("stand lamp", "floor lamp")]}
    project = synet.mine(examples / "shop" / "catalogue.jsonl", tmp_path / "project", **inputs)
    (pair,) = [one for one in project.pairs(kind="compound") if one.left == "night stand"]
    if "stand lamp" in query:
        assert "floor lamp" in project.preview(query).finds
        assert pair.status == "suggested" and "hide your rule for 'stand lamp'" in pair.evidence[0].reason
    else:
        assert pair.status == "accepted"


def test_outside_english_a_split_that_nobody_wrote_waits_for_review(tmp_path):
    lines = ["Lámpara nuevamente disponible", "Una silla nueva para la mente", "Sofá cama y sofá de tres plazas"]
    titles = [{"title": f"{line} {number}"} for number in range(30) for line in lines]
    project = synet.mine(titles, tmp_path / "project", language="es")
    (pair,) = [one for one in project.pairs(kind="compound") if one.left == "nueva mente"]
    assert pair.status == "suggested"
    assert "nobody has written it so" in pair.evidence[0].reason
