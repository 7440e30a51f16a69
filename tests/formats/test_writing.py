import json
import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synet.core.errors import SynetError
from synet.engines import FORMATS, Analyzer
from synet.formats import read_synonyms
from synet.formats.entries import squeeze
from synet.formats.skos import SKOS
from synet.records import Rule, SynonymSet, Thesaurus
from synet.shipping.exporting import preview, render_synonyms, write_synonyms
from synet.shipping.exporting import previewer as open_previewer


def mined(*groups):
    return [SynonymSet(tuple(terms), given=()) for terms in groups]


GIVEN = [["crane", "hoist", "derrick"], ["heron", "crane"]]
SENSES = mined(*GIVEN)
ENGINES = [name for name, target in FORMATS.items() if target.ambiguous]
WHOLE = [name for name in FORMATS if name not in ENGINES]


def text(source, format, **options):
    return render_synonyms(source, format, **options)[0].decode()


def rules(source, **options):
    return text(source, "solr", **options).splitlines()[1:]


def lost(source, format="solr", **options):
    return {(loss.kind, *loss.terms) for loss in render_synonyms(source, format, **options)[1]}


def reread(source, format, ending=None, **options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"out{FORMATS[format].ending if ending is None else ending}"
        losses = write_synonyms(source, format, path, **options)
        return read_synonyms(path), losses


def test_a_mined_ambiguous_term_is_written_one_way():
    assert rules(SENSES) == ["crane => crane, derrick, hoist", "crane => crane, heron", "derrick, hoist"]
    assert rules(SENSES, ambiguous="drop") == ["derrick, hoist"]
    assert rules(SENSES, ambiguous="two-way") == ["crane, derrick, hoist", "crane, heron"]
    assert lost(SENSES) == {("ambiguous-one-way", "crane")}


def test_the_users_ambiguous_term_goes_both_ways_unless_they_ask_otherwise():
    assert (rules(GIVEN), lost(GIVEN)) == (["crane, derrick, hoist", "crane, heron"], set())
    assert rules(GIVEN, ambiguous="one-way") == rules(SENSES)
    assert rules(GIVEN, ambiguous="drop") == ["derrick, hoist"]


def test_a_restated_set_is_no_second_sense_unless_ids_say_so():
    restated = [["teen", "youth", "teenager"], ["teen", "teenager"], ["teenager", "teen"]]
    assert "teen" in preview(mined(*restated), "youth").finds
    concepts = [SynonymSet(tuple(terms), concept=str(n), given=()) for n, terms in enumerate(restated)]
    assert not preview(concepts, "youth").finds


def test_shared_inflections_and_abbreviations_do_not_make_one_sense():
    assert not preview(mined(["crane", "cranes", "hoist"], ["crane", "cranes", "heron"]), "hoist").finds
    assert not preview(mined(["st", "str", "street"], ["st", "str", "strand"]), "street").finds


def test_a_sense_with_only_ambiguous_terms_leads_to_its_longest():
    chain = mined(["transfer mode", "ATM"], ["ATM", "cash machine"], ["cash machine", "cashpoint"])
    assert preview(chain, "ATM").finds == ("cash machine", "transfer mode")
    assert preview(chain, "cash machine").finds == ("cashpoint",)
    assert ("ambiguous-found", "cash machine") in lost(chain)


def test_mined_common_words_and_lost_symbols_are_left_out_unless_the_analyzer_keeps_them():
    sets = [
        SynonymSet(("LED", "diode"), guarded=("LED",), given=()),
        *mined(["WHO", "World Health Organization"], ["C++", "cpp"]),
        Rule(('2"', "2 inch"), ('2"', "2 inch"), mined=True),
    ]
    assert rules(sets) == []
    assert lost(sets) == {
        ("common-word", "LED"),
        ("common-word", "WHO"),
        ("symbols-lost", "C++"),
        ("symbols-lost", '2"'),
    }
    assert len(rules(sets, analyzer=Analyzer(tokenizer="whitespace", fold_case=False))) == 4


def test_terms_that_stem_alike_are_a_bridge():
    sets = mined(["university", "college"], ["universe", "cosmos"])
    assert preview(sets, "college").finds == ("university",)
    stemmed = preview(sets, "colleges", analyzer=Analyzer("english"))
    assert stemmed.finds == ()
    assert "analysed alike" in preview(sets, "universe", analyzer=Analyzer("english")).losses[0].reason


def test_index_time_rules_are_not_written_for_search_time():
    both = [Rule(("poodle",), ("poodle", "dog"), "index"), Rule(("colour",), ("color",), "both"), ["tv", "telly"]]
    assert rules(both) == ["colour => color", "telly, tv"]
    assert lost(both) == {("other-phase", "poodle")}
    assert rules(both, phase="index") == ["colour => color", "poodle => poodle, dog"]


def test_limits_are_reported():
    many = [[f"left{n}", f"right{n}"] for n in range(10_002)]
    content, losses = render_synonyms(many, "elasticsearch")
    written = json.loads(content)["synonyms_set"]
    assert (len({rule["id"] for rule in written}), [loss.kind for loss in losses]) == (10_000, ["limit"] * 2)
    with pytest.raises(SynetError, match="2,000 terms"):
        text([[f"term{n}" for n in range(2001)]], "meilisearch")
    assert lost([["16:9", "widescreen"]], "querqy") == {("syntax", "16:9")}
    assert lost([["sofa", "chaise longue"]], "postgres-synonym") == {("phrase", "chaise longue")}
    for format in ("skos", "wordnet", "postgres-thesaurus"):
        assert lost(["ipod => ipod, player"], format) == {("one-way-rule", "ipod")}


def test_querqy_weighs_by_probability_and_senses():
    written = text(SENSES, "querqy", weights={frozenset(("hoist", "derrick")): 0.8})
    assert "derrick =>\n  SYNONYM(0.8): hoist\n" in written
    assert "SYNONYM(0.5): heron" in written
    assert text(GIVEN, "querqy").count("SYNONYM(1.0)") == text(GIVEN, "querqy").count("SYNONYM") == 8


def test_the_users_weights_are_written_where_they_can_be_and_else_reported():
    sets = [SynonymSet(("leopard", "big cat"), weights=(("big cat", 0.8),))]
    assert (rules(sets), lost(sets)) == (["big cat, leopard"], {("weight", "big cat")})
    assert (rules(sets, boosts=True), lost(sets, boosts=True)) == (["big cat, leopard => big cat|0.8, leopard"], set())
    assert "leopard =>\n  SYNONYM(0.8): big cat\n" in text(sets, "querqy")


def test_typesense_roots_are_the_query_side():
    items = json.loads(text(["laptop => laptop, macbook"], "typesense"))["items"]
    assert [(item["root"], item["synonyms"]) for item in items] == [("laptop", ["macbook"])]


def test_typesense_deletes_hyphens_and_keeps_the_symbols_of_c_plus_plus():
    sets = [["wi-fi", "wlan"], ["c++", "cpp"]]
    assert [preview(sets, query, "typesense").finds for query in ("wifi", "wi fi", "c")] == [("wlan",), (), ()]
    items = json.loads(text(sets, "typesense", locale="de"))["items"]
    assert [(item["synonyms"], item.get("symbols_to_index"), item["locale"]) for item in items] == [
        (["c++", "cpp"], ["+"], "de"),
        (["wi-fi", "wlan"], None, "de"),
    ]


def test_algolia_has_a_synonym_for_a_set_and_for_each_input_of_a_rule():
    batch = json.loads(text(["sofa, couch", "pc, laptop => pc, laptop, macbook"], "algolia"))
    assert len({synonym.pop("objectID") for synonym in batch}) == 3
    assert batch == [
        {"type": "synonym", "synonyms": ["couch", "sofa"]},
        {"type": "oneWaySynonym", "input": "laptop", "synonyms": ["pc", "macbook"]},
        {"type": "oneWaySynonym", "input": "pc", "synonyms": ["laptop", "macbook"]},
    ]


def test_a_mined_two_way_rule_is_a_set_and_a_misspelling_is_never_shown():
    volts, typo = ("18-volt", "18v"), Rule(("fridg",), ("fridg", "fridge"), mined=True)
    source = [Rule(volts, volts, mined=True), typo, Rule(("hamer",), ("hamer", "hammer")), ["fridge", "icebox"]]
    for format in FORMATS:
        if format != "postgres-synonym":
            assert set(volts) in [set(group.terms) for group in reread(source, format)[0].sets], format
    labels = set(re.findall(r'skos:(\w+)Label "(.*)"', text(source, "skos")))
    assert {label for label in labels if label[1] in ("fridg", "hamer", "hammer")} == {
        ("hidden", "fridg"),
        ("hidden", "hamer"),
        ("pref", "hammer"),
    }


@pytest.mark.parametrize(
    ("concept", "iri"),
    [
        ("CHEBI:15377", "http://purl.obolibrary.org/obo/CHEBI_15377"),
        ("NCBITaxon:9606", "http://purl.obolibrary.org/obo/NCBITaxon_9606"),
        ("FBbt:00004729", "http://purl.obolibrary.org/obo/FBbt_00004729"),
        ("http://example.org#c1", "http://example.org#c1"),
        ("SKU:123", "urn:synet:SKU:123"),
    ],
)
def test_skos_keeps_the_users_ids(concept, iri):
    assert f"<{iri}> a skos:Concept" in text([SynonymSet(("one", "two"), concept=concept)], "skos")


def test_skos_labels_keep_their_roles_in_each_language(tmp_path):
    labels = [
        'skos:prefLabel "Gift"@de',
        'skos:prefLabel "poison"@en',
        'skos:altLabel "Gift"@en',
        'skos:hiddenLabel "poisen"@en',
    ]
    source = tmp_path / "in.ttl"
    source.write_text(f"@prefix skos: <{SKOS}> .\n<http://example.org/1> {' ; '.join(labels)} .\n")
    for format in WHOLE:
        assert sorted(re.findall(r'skos:\w+ ".*"@\w+', text(reread(source, format)[0], "skos"))) == sorted(labels), (
            format
        )


def test_skos_is_read_from_json_ld_and_an_ontologys_exact_synonyms_from_owl(tmp_path):
    concept = {"@context": {"s": SKOS}, "@id": "http://example.org/1", "s:prefLabel": "brook", "s:altLabel": "creek"}
    (tmp_path / "in.jsonld").write_text(json.dumps(concept))
    (tmp_path / "in.ttl").write_text(
        '<http://example.org/1> <http://www.w3.org/2000/01/rdf-schema#label> "brook" ;\n'
        '  <http://www.geneontology.org/formats/oboInOwl#hasExactSynonym> "creek" .\n'
    )
    for name in ("in.jsonld", "in.ttl"):
        assert [(s.terms, s.preferred) for s in read_synonyms(tmp_path / name).sets] == [
            (("brook", "creek"), ("brook",))
        ]


def test_a_querqy_rule_keeps_its_weight_and_not_its_field(tmp_path):
    (tmp_path / "rules.txt").write_text("laptop =>\n  SYNONYM(0.5): title:netbook\n  SYNONYM: {title,brand}:notebook\n")
    assert text(tmp_path / "rules.txt", "querqy").endswith(
        "laptop =>\n  SYNONYM(0.5): netbook\n  SYNONYM(1.0): notebook\n"
    )


def test_only_new_labels_go_on_the_users_own_concepts():
    old = SynonymSet(("tv", "television"), concept="http://example.org/2")
    grown = SynonymSet(("sofa", "couch"), "s1", "http://example.org/1", ("sofa",), (("sofa", "en"),), ("couch",))
    assert text([old, grown], "skos", only_new=True).endswith(
        '.\n\n<http://example.org/1> skos:altLabel "couch"@en .\n'
    )
    assert text([old, grown], "csv", only_new=True).splitlines()[1:] == ["http://example.org/1,couch,synonym,,yes,,"]
    assert rules([old, grown], only_new=True) == ["sofa, couch"]


@pytest.mark.parametrize("format", FORMATS)
def test_only_our_own_files_are_replaced(tmp_path, format):
    path = tmp_path / f"out{FORMATS[format].ending}"
    for source in ([*SENSES, ["TV", "telly"], "ipod => ipod, player"], Thesaurus(), [["sofa", "couch"]]):
        write_synonyms(source, format, path)
    path.write_text("my own, notes\n")
    with pytest.raises(SynetError, match="synet did not write it"):
        write_synonyms(SENSES, format, path)
    assert path.read_text() == "my own, notes\n"


@pytest.mark.parametrize("format", [name for name in FORMATS if name != "xlsx"])
def test_our_files_are_known_by_their_content(format):
    assert [set(group.terms) for group in reread([["sofa", "couch"]], format, "")[0].sets] == [{"sofa", "couch"}]


WORDS = st.sampled_from(["ant", "bee", "cat", "dog", "elk", "fox", "gnu", "hen", "ibis", "jay", "red kite"])
GROUPS = st.lists(st.lists(WORDS, min_size=2, max_size=4, unique=True), min_size=1, max_size=5)
TERMS = (
    (st.text(min_size=1, max_size=8) | st.text("ab ,=>#\\\"'*:;|\t芙🙂", min_size=1, max_size=8))
    .map(squeeze)
    .filter(str.isprintable)
    .filter(bool)
)
SIDES = st.lists(TERMS, min_size=2, max_size=4, unique=True).map(tuple)


@pytest.mark.parametrize("format", [name for name in ENGINES if name != "wordnet"])
@given(GROUPS)
def test_a_term_of_one_sense_never_finds_another_sense(format, groups):
    previewer = open_previewer([SynonymSet(tuple(terms), str(n), given=()) for n, terms in enumerate(groups)], format)
    senses = {term: [terms for terms in groups if term in terms] for terms in groups for term in terms}
    for term, own in senses.items():
        for found in previewer.preview(term).finds if len(own) == 1 else ():
            assert senses[found] == own


@pytest.mark.parametrize("format", [name for name in FORMATS if name != "xlsx"])
@settings(max_examples=20)
@given(GROUPS, st.randoms())
def test_the_order_of_the_source_changes_nothing(format, groups, chance):
    shuffled = [chance.sample(terms, len(terms)) for terms in chance.sample(groups, len(groups))]
    assert text(groups, format) == text(shuffled, format)


@pytest.mark.parametrize("format", WHOLE)
@settings(max_examples=30)
@given(st.lists(SIDES, max_size=4), SIDES)
def test_whole_sets_come_back(format, groups, side):
    sets = [SynonymSet(terms, "", f"id {n}", terms[-1:], ((terms[0], "en"),)) for n, terms in enumerate(groups)]
    thesaurus, _ = reread(Thesaurus(tuple(sets), (Rule(side[:1], side[1:], "index"),)), format)

    def facts(groups):
        return {(frozenset(g.terms), g.concept, g.preferred, g.languages) for g in groups}

    assert facts(thesaurus.sets) == facts(sets)
    expected = [] if format == "skos" else [(side[:1], set(side[1:]), "index")]
    assert [(rule.inputs, set(rule.outputs), rule.phase) for rule in thesaurus.rules] == expected


@pytest.mark.parametrize("format", ENGINES)
@given(SIDES)
def test_each_term_comes_back_from_an_engine_format_or_is_reported(format, terms):
    thesaurus, losses = reread([terms], format)
    key = Analyzer(fold_accents=format == "meilisearch").key
    kept = {key(term) for term in terms} - {key(term) for loss in losses for term in loss.terms}
    back = {key(t) for group in thesaurus.sets for t in group.terms} | {
        key(t) for r in thesaurus.rules for t in r.outputs
    }
    assert back <= set(map(key, terms))
    assert len(kept) < 2 or kept <= back


def test_the_export_command(cli, tmp_path):
    source, output, report = tmp_path / "in.txt", tmp_path / "out.txt", tmp_path / "lost.jsonl"
    source.write_text("crane, hoist\ncrane, heron\nipod => player\n")
    rows = [
        json.loads(line)
        for line in cli("export", "-", "--format", "jsonl", stdin=source.read_text()).stdout.splitlines()
    ]
    assert [set(row) for row in rows] == [{"id", "terms"}, {"id", "terms"}, {"from", "to"}]
    assert (
        "'crane'"
        in cli("export", source, "-f", "solr", "--ambiguous", "one-way", "-o", output, "--report", report).stderr
    )
    assert {json.loads(line)["line"] for line in report.read_text().splitlines()} == {1, 2}
    assert cli("preview", output, "crane hire").stdout == "crane hire → (crane | heron | hoist) hire\n"
    assert "is the source" in cli("export", output, "-f", "solr", "-o", output, status=2).stderr
    assert "Choose one of" in cli("export", source, "-f", "sphinx", status=2).stderr


def test_a_mined_name_is_not_reworded_by_a_short_form_that_it_only_resembles():
    mined = [SynonymSet(terms, given=()) for terms in (("La Pedrera", "Casa Milà"), ("LA Metro", "LACMTA"))]
    thesaurus = Thesaurus((SynonymSet(("LA", "Los Angeles")), *mined))
    assert preview(thesaurus, "La Pedrera").finds == ("Casa Milà",)
    assert "Los Angeles metro" in preview(thesaurus, "LA Metro").finds
