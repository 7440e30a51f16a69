import json

import pytest

from synet.auditing import audit
from synet.encoder import default_encoder
from synet.records import SynonymSet
from synet.shipping.exporting import preview, write_synonyms

FAULTY = """# Shop synonyms
sofa, couch, settee
br, bridge
br, branch
indoor, interior, outdoor
doctor, physician, medic, automobile, car, motorcar
couch, sofa, settee
tv => television
recieve => receive
laptop, , notebook
"""
TEXTS = [
    "The write-ahead log (WAL) records each change before it is made.",
    "A full write-ahead log (WAL) is archived, and the WAL is then reused.",
    "Every sofa in the shop has a television beside it, and each tv is on.",
]


@pytest.fixture(scope="module")
def encoder():
    return default_encoder("en")


@pytest.fixture
def faulty(tmp_path):
    (tmp_path / "synonyms.txt").write_text(FAULTY)
    return tmp_path / "synonyms.txt"


def found(result):
    return [(finding.severity, finding.kind, finding.lines) for finding in result]


def test_each_fault_is_found_on_its_line_worst_first(faulty, encoder):
    assert found(audit(faulty, encoder=encoder)) == [
        ("error", "refused", (10,)),
        ("error", "antonyms", (5,)),
        ("error", "ambiguous-bridge", (3, 4)),
        ("warning", "mixed-senses", (6,)),
        ("warning", "drops-input", (8,)),
        ("warning", "duplicate", (2, 7)),
        ("note", "drops-input", (9,)),
    ]


def test_a_sound_file_and_our_own_export_are_quiet(tmp_path, encoder):
    sound = [["sofa", "couch", "settee"], ["boulevard", "blvd", "bd", "boul"], ["UK", "United Kingdom", "Britain"]]
    write_synonyms([*sound, ["br", "bridge"], ["br", "branch"]], "solr", tmp_path / "out.txt", ambiguous="one-way")
    assert found(audit(tmp_path / "out.txt", encoder=encoder)) == []


def test_antonyms_are_found_in_phrases_and_in_words_that_no_dictionary_has(encoder):
    sets = [["high cloud cover", "low cloud cover"], ["hyperglossic", "hypoglossic"], "upload => upload, download"]
    assert sorted(found(audit(sets, encoder=encoder))) == [("error", "antonyms", (line,)) for line in (1, 2, 3)]


def test_a_label_on_two_concepts_is_no_error():
    sets = [SynonymSet(("bank", "shore"), concept="1"), SynonymSet(("bank", "lender"), concept="2")]
    assert found(audit(sets, encoder="none")) == [("warning", "ambiguous-bridge", ())]


def test_the_target_decides_what_is_refused_or_ignored():
    sets = [["&", "ampersand"], ["one two three four", "quartet"]]
    assert found(audit(sets, encoder="none")) == [("warning", "refused", (1,))]
    assert found(audit(sets, encoder="none", target="opensearch")) == [("error", "refused", (1,))]
    assert ("error", "ignored", (2,)) in found(audit(sets, encoder="none", target="meilisearch"))


def test_slips_that_lucene_misreads(tmp_path):
    (tmp_path / "a.txt").write_bytes("café, bistro # places\n  # indented\nlonely\nmüsli, granola\n".encode("cp1252"))
    result = audit(tmp_path / "a.txt", encoder="none", encoding="cp1252")
    kinds = sorted((finding.lines, finding.kind) for finding in result)
    assert kinds == [((1,), "ignored"), ((1,), "refused"), ((2,), "refused"), ((3,), "ignored")]


def test_a_corpus_shows_unused_and_missing_terms(encoder):
    result = audit([["sofa", "settee"], ["lorry", "truck"], "tv => television"], corpus=TEXTS, encoder=encoder)
    summary = {(finding.severity, finding.kind, *sorted(finding.terms)) for finding in result}
    assert summary == {
        ("warning", "never-occurs", "lorry", "truck"),
        ("note", "never-occurs", "settee"),
        ("warning", "drops-input", "tv"),
        ("note", "missing-synonym", "WAL", "write-ahead log"),
    }


def test_queried_terms_come_first(faulty):
    first = audit(faulty, queries={"cheap tv": 40, "lamp": 2}, encoder="none").findings[0]
    assert (first.terms, first.searches) == (("tv",), 40)


def test_a_rule_that_floods_a_query_is_named():
    texts = [f"Item number {number} is here." for number in range(30)] + ["One gadget is here."]
    result = audit([["gadget", "item"]], corpus=texts, queries=["gadget"], encoder="none")
    assert found(result) == [("warning", "floods", (1,))]


def test_the_command_guards_a_build(cli, faulty, tmp_path):
    command = "audit", faulty, "--encoder", "none"
    rows = [json.loads(line) for line in cli(*command, "--json", status=1).stdout.splitlines()]
    assert {"kind": "ambiguous-bridge", "terms": ["br"], "lines": [3, 4]}.items() <= rows[1].items()
    command += "--baseline", tmp_path / "known"
    cli(*command, "--update-baseline")
    faulty.write_text(f"st, street\nst, saint\n{FAULTY}")
    summary = cli(*command, "--markdown", status=1).stdout
    assert "**Failed:** 1 error; 5 known" in summary
    assert "| error | ambiguous-bridge | 1, 2 | 'st' has 2 senses" in summary


def test_the_result_prints_and_turns_into_a_frame(faulty):
    result = audit(["<b>, <b>, bold"], encoder="none")
    assert "Findings: " in repr(result)
    assert "&lt;b&gt;" in result._repr_html_() and "<b>" not in result._repr_html_()
    assert audit(faulty, encoder="none").to_polars().row(1)[:3] == ("ambiguous-bridge", ["br"], [3, 4])


@pytest.mark.parametrize("has_encoder", [True, False])
def test_a_bridge_of_one_sense_is_no_error(encoder, has_encoder):
    stars = ["pushchair/stroller/buggy", "ad/advert/advertisement", "wardrobe/armoire/closet", "cot/crib/cot bed"]
    stars += ["HGV/heavy goods vehicle/heavy goods van", "mobile phone/cell phone/handset", "quorbl/zanvik/tremlo"]
    pairs = [[star.split("/")[0], other] for star in stars for other in star.split("/")[1:]]
    assert audit(pairs, encoder=encoder if has_encoder else "none").errors == []


def test_a_word_of_two_senses_is_reported(encoder):
    (finding,) = audit([["python", "python snake"], ["python", "programming language"]], encoder=encoder)
    assert (finding.kind, finding.terms, finding.severity != "note") == ("ambiguous-bridge", ("python",), True)


def test_real_files(data, encoder):
    streets = audit(data / "synonym-files/solr_pelias_streets_en.txt", encoder=encoder)
    (bridge,) = [finding for finding in streets if finding.terms == ("br",)]
    assert all(sense in bridge.message for sense in ("brace", "branch", "brae", "bridge"))
    medical = audit(data / "synonym-files/solr_studyfinder_medical_en.txt", encoder=encoder)
    assert (medical.findings[0].kind, medical.findings[0].terms[:2]) == ("antonyms", ("hypertensive", "hypotensive"))


def test_namesakes_in_one_set_are_found(encoder):
    merged = ["Springfield", "Springfield, Illinois", "Springfield, IL", "Springfield, Oregon", "Springfield, OR"]
    assert found(audit([merged, merged[:3]], encoder=encoder))[0][1:] == ("mixed-senses", (1,))


def test_a_respelling_is_no_second_sense():
    assert found(audit([["mouse", "mice"], ["mouse", "rodent"]], encoder="none")) == []


def test_another_language_gets_a_statement_and_no_english_guesses(encoder):
    rows = ["but, objectif", "voiture, automobile, table", "avocat, juriste", "avocat, poire tropicale"]
    rows += ["bd, boulevard", "bd, bande dessinée", "vélo, bicyclette", "château, forteresse"]
    result = audit(rows, encoder=encoder)
    assert "'fr'" in result.notice
    assert found(result) == [("error", "ambiguous-bridge", (5, 6)), ("warning", "ambiguous-bridge", (3, 4))]
    assert "senses" not in result.findings[1].message
    assert preview(rows, "objectif").finds == ("but",)


def test_language_tags_outweigh_the_words(encoder):
    tagged = SynonymSet(("indoor", "outdoor"), languages=(("indoor", "nl"), ("outdoor", "nl")))
    result = audit([tagged], encoder=encoder)
    assert ("'nl'" in result.notice, found(result)) == (True, [])
    assert audit([["indoor", "outdoor"]], encoder=encoder).notice is None


def test_the_overlaps_of_a_foreign_thesaurus_are_one_finding():
    bridges = [chr(0x4E00 + number) * 2 for number in range(30)]
    (finding,) = audit([[bridge[0] + ending, bridge] for bridge in bridges for ending in "子头"], encoder="none")
    assert (sorted(finding.terms), len(finding.lines)) == (bridges, 60)


def test_an_arrow_that_lucene_does_not_know_is_named(tmp_path):
    (tmp_path / "a.txt").write_text("sofa, couch\nphone, mobile -> handset\n")
    assert found(audit(tmp_path / "a.txt", encoder="none")) == [("warning", "ignored", (2,))]


def test_preview_and_impact_take_the_options_that_settle_a_table(cli, tmp_path):
    table, log, text = tmp_path / "a.csv", tmp_path / "log.txt", tmp_path / "text.txt"
    table.write_text("term,synonym,maker\nsofa,couch,Acme\n")
    log.write_text("sofa\n")
    text.write_text("A couch is here.")
    columns = "--term-column", "term", "--term-column", "synonym"
    assert "(couch | sofa)" in cli("preview", table, "sofa", *columns).stdout
    assert "no longer empty" in cli("impact", table, "--corpus", text, "--queries", log, *columns).stdout


def test_a_table_may_list_a_pair_in_both_orders(tmp_path):
    (tmp_path / "a.csv").write_text("sofa,couch\ncouch,sofa\ntv,telly\ntv,telly\n")
    assert found(audit(tmp_path / "a.csv", encoder="none")) == [("warning", "duplicate", (3, 4))]
