import gzip
import json

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from synet.core.errors import InputError, SynetError
from synet.formats import read_synonyms
from synet.formats.entries import Reading
from synet.formats.reading import READERS
from synet.formats.sheets import read_sheet, write_sheet
from synet.records import Rule

SOFA, TV = ("sofa", "couch"), ("tv", "television")


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_synonyms(tmp_path / name, **options)

    return read


def terms(thesaurus):
    return [group.terms for group in thesaurus.sets]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "# furniture\r\nsofa, couch \r\n\r\n  # indented\r\ntv,,television,"),
        ("a.txt", "\ufeffsofa, couch => couch, sofa\ntv, television"),
        ("a.txt.gz", gzip.compress(b"sofa,couch\ntv,television")),
        ("a.txt", "sofa\tcouch\ntv\ttelevision\n".encode("utf-16")),
        ("a.txt", "sofa;couch\ntv;television\n"),
        ("a.csv", "sofa,couch,,\n,,,\ntv,television,,\n"),
        ("a.csv", "Our list\n\nTerm;Synonym;Score\nsofa;couch;0,9\ntv;television;0,8\n"),
        ("a.csv", "sep=|\nproduct|alias\nsofa|couch\ntv|television\n"),
        ("a.csv", "word1,relation,word2\nsofa,synonym,couch\nhot,antonym,cold\ntv,synonym,television\n"),
        ("a.csv", "sofa,same_as,couch\nsofa,broader,furniture\ntv,same_as,television\n"),
        ("a.csv", "sofa,couch,0.9\ntv,television,0.75\n"),
        ("a.csv", "term,concept_id\nsofa,1\ntv,2\ncouch,1\ntelevision,2\n"),
        ("a.tsv", "Q1\tsofa\nQ1\tcouch\nQ2\ttv\nQ2\ttelevision\n"),
        ("a.yml", "- sofa, couch\n- [tv, television]\n"),
        ("a.yml", "synonyms:\n  - search: sofa, couch\n  - terms: [tv, television]\n"),
        ("a.json", '["sofa, couch", ["tv", "television"]]'),
        ("a.json", '{"sofa": ["couch"], "couch": ["sofa"], "tv": ["television"], "television": ["tv"]}'),
        ("a.jsonl", '{"term": "sofa", "synonyms": ["couch"]}\n["tv", "television"]\n'),
        (
            "a.pl",
            "s(100000001,1,'sofa',n,1,0).\ns(100000001,2,'couch',n,1,0).\n" + "s(1,1,'tv',n).\ns(1,2,'television',n).",
        ),
        ("a.txt", "Bo26A01= sofa couch\nBo26A02# table chair\nBo26A03@ stool\nBo27A01= tv television\n"),
        (
            "a.txt",
            "sofa =>\n  SYNONYM: couch # seats\n  UP(9): new\ncouch =>\n SYNONYM(0.5): sofa\n"
            + "tv =>\nSYNONYM: television\ntelevision =>\nSYNONYM: tv",
        ),
    ],
)
def test_each_way_of_saving_gives_the_same_sets(read, name, content):
    thesaurus = read(name, content)
    assert terms(thesaurus) == [SOFA, TV]
    assert not thesaurus.rules


def test_python_data_and_workbooks_give_the_same_sets(tmp_path):
    write_sheet(tmp_path / "a.xlsx", ["term", "synonyms"], [SOFA, TV])
    frames = [
        pl.DataFrame([SOFA, TV], orient="row"),
        pl.DataFrame({"term": ["sofa", "tv"], "synonyms": [["couch"], ["television"]]}),
    ]
    for source in ([SOFA, TV], iter(["sofa, couch", {"terms": TV}]), tmp_path / "a.xlsx", *frames):
        assert terms(read_synonyms(source)) == [SOFA, TV]


def test_solr_escapes_and_lines(read):
    thesaurus = read("a.txt", "# note\n\\#1, a\\,b, c\\\\\nx\\=>y => z\n")
    assert [(group.terms, group.line) for group in thesaurus.sets] == [(("#1", "a,b", "c\\"), 2)]
    assert thesaurus.rules == (Rule(("x=>y",), ("z",)),)


def test_rules_keep_their_direction_phase_and_line(read):
    thesaurus = read("a.yml", "- search: no => no, on\n- index: a, b => a, b\n- both: c => d\n")
    assert thesaurus.rules == (
        Rule(("no",), ("no", "on")),
        Rule(("a", "b"), ("a", "b"), "index"),
        Rule(("c",), ("d",), "both"),
    )
    assert [rule.line for rule in thesaurus.rules] == [1, 2, 3]
    assert read("a.csv", "from,to\nipod,player\n").rules == (Rule(("ipod",), ("player",)),)
    one_way = read("a.json", json.dumps({"items": ["things"], "phone": ["iphone"]}, indent=1))
    assert [(rule.outputs, rule.line) for rule in one_way.rules] == [(("items", "things"), 2), (("phone", "iphone"), 5)]


def test_decomposed_accents_and_control_characters_are_tidied(read):
    assert terms(read("a.txt", "cafe\u0301, coffee\u00a0shop\x1a")) == [("café", "coffee shop")]


def test_ids_keep_groups_apart(read):
    thesaurus = read("a.csv", 'id,name,aliases\nA,bank,"shore, edge|side"\nB,bank,lender\n')
    assert [(group.concept, group.preferred, group.terms) for group in thesaurus.sets] == [
        ("A", ("bank",), ("bank", "shore, edge", "side")),
        ("B", ("bank",), ("bank", "lender")),
    ]


@pytest.mark.parametrize(
    "content", ["term,synonym,brand\nsofa,couch,Acme\ntv,television,Zed\n", "sofa,couch,1\ntv,television,0\n"]
)
def test_ambiguous_columns_name_the_option_that_settles_them(read, content):
    with pytest.raises(InputError, match="--term-column"):
        read("a.csv", content)
    assert terms(read("a.csv", content, columns=[1, 2])) == [SOFA, TV]


def test_the_header_can_be_declared(read):
    assert terms(read("a.csv", "theirs,ours\nsofa,couch\n", header=True)) == [SOFA]
    assert terms(read("a.csv", "word,term\nsofa,couch\n", header=False)) == [("word", "term"), SOFA]


def test_skos_in_turtle_and_xml(read):
    turtle = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @base <http://example.org/> .
        <all> a skos:ConceptScheme ; skos:prefLabel "Furniture" .
        <1> skos:altLabel "couch"@en ; skos:prefLabel "sofa"@en, "Sofa"@de ; skos:related <2> ."""
    xml = """<?xml version="1.0"?><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
        xmlns:skos="http://www.w3.org/2004/02/skos/core#"><skos:Concept rdf:about="http://example.org/1">
        <skos:altLabel xml:lang="en">couch</skos:altLabel><skos:prefLabel xml:lang="en">sofa</skos:prefLabel>
        <skos:prefLabel xml:lang="de">Sofa</skos:prefLabel></skos:Concept></rdf:RDF>"""
    (group,) = read("a.ttl", turtle).sets
    assert (group.concept, group.terms, group.line) == ("http://example.org/1", ("sofa", "Sofa", "couch"), 3)
    assert read("a.xml", xml).sets == (group,)
    assert terms(read("a.ttl", turtle, language="en")) == [SOFA]


def test_obo_has_exact_synonyms_of_living_terms(read):
    text = """format-version: 1.2\n\n[Term]\nid: F:1 ! seat\nname: sofa {source="x"}\nsynonym: "couch" EXACT []
synonym: "seat" BROAD []\nsynonym: "divan" []\n\n[Term]\nid: F:2\nname: old\nsynonym: "gone" EXACT []\nis_obsolete: true
\n[Typedef]\nid: part_of\nname: part of\n"""
    assert [(group.concept, group.terms) for group in read("a.obo", text).sets] == [("F:1", SOFA)]


def test_mythes_is_read_by_sense_in_its_own_encoding(read):
    text = "ISO8859-2\nčas|2\n-|doba (knižne)|nečas (antonym)\n(noun)|počasie\ndoba|1\n-|čas\n"
    assert terms(read("a.dat", text.encode("iso8859-2"))) == [("čas", "doba"), ("čas", "počasie")]


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("a.txt", "a, b\na => b => c\n", 2),
        ("a.txt", "a, b\n\na =>\n", 3),
        ("a.txt", "sofa\ncouch\n", 1),
        ("a.csv", 'a,b\n"c,d\ne,f\n', 2),
        ("a.jsonl", '{"terms": ["a", "b"]}\n{"terms": [\n', 2),
        ("a.jsonl", '{"title": "a", "text": "b"}\n', 1),
        ("a.yml", "- a, b\n- [c, d\n", 3),
        ("a.ttl", "<a> <b> <c> .\n<a> <b> ;;\n", 2),
    ],
)
def test_a_bad_file_is_refused_with_its_line(read, name, content, line):
    with pytest.raises(InputError) as refusal:
        read(name, content)
    assert refusal.value.line == line


WORDS = "=> a b 1 id term from to synonyms synonym: SYNONYM: s(1,1, Aa01A01= null search"
PIECES = st.sampled_from([*"\n\n\t,;|:#\\\"'=[]{}() ", *WORDS.split(), "- ", "[Term]\n", "|2\n"])


@pytest.mark.parametrize("format", READERS)
@given(text=st.text() | st.lists(PIECES, max_size=30).map("".join))
def test_any_text_is_read_or_refused(format, text):
    try:
        entries = list(READERS[format](text, Reading("any")))
    except SynetError:
        return
    for entry in entries:
        held = entry.inputs + entry.outputs if isinstance(entry, Rule) else entry.terms
        assert all(term and term == " ".join(term.split()) for term in held)


KEYS = st.sampled_from(
    ["id", "terms", "from", "to", "synonyms", "root", "items", "languages", "phase", "search", "analysis", "filter", ""]
)


@given(
    st.recursive(
        st.none() | st.booleans() | st.integers() | KEYS, lambda v: st.lists(v) | st.dictionaries(KEYS, v), max_leaves=9
    )
)
def test_any_json_is_read_or_refused(value):
    try:
        entries = list(READERS["json"](json.dumps(value), Reading("any")))
    except SynetError:
        return
    assert all(entry.source == "any" for entry in entries)


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.xlsx"])
def test_formulas_stay_text_in_sheets(tmp_path, name):
    cells = ["=1+1", "+1", "-x", "@a", "'=b", "007", 'say "hi" , twice', "two\nlines"]
    write_sheet(tmp_path / name, ["cell"] * len(cells), [cells])
    assert read_sheet(tmp_path / name)[1].cells == cells
    assert name == "a.xlsx" or "\n'=1+1" in (tmp_path / name).read_text()


@pytest.mark.parametrize(
    ("name", "sets", "rules"),
    [
        ("biosynonyms_positives.tsv", 21, 0),
        ("govuk_synonyms.yml", 74, 1029),
        ("mined_products_en.csv", 585, 0),
        ("mythes_sk.dat", 4821, 0),
        ("nicknames_en.csv", 2691, 0),
        ("skos_oeh_discipline_de.ttl", 70, 0),
        ("solr_emoji_ja.txt", 0, 3786),
        ("solr_pelias_ampersand.txt", 2, 0),
        ("solr_pelias_streets_en.txt", 373, 0),
        ("solr_revs_en.txt", 58, 1),
        ("solr_studyfinder_medical_en.txt", 73, 0),
        ("solr_usajobs_en.txt", 23, 0),
        ("symp.obo", 895, 0),
    ],
)
def test_real_files(data, name, sets, rules):
    thesaurus = read_synonyms(data / "synonym-files" / name)
    assert (len(thesaurus.sets), len(thesaurus.rules)) == (sets, rules)
    assert not any(
        mark in term for group in thesaurus.sets for term in group.terms for mark in ("has_", "Antonym", "orcid:")
    )


def test_dumps_are_read_too(data):
    assert "Q262" in {group.concept for group in read_synonyms(data / "dumps/wikidata-entities.json.xz").sets}


@pytest.mark.parametrize(
    "header", ["british,american", "old name,new name", "Old,New", "en_GB,en_US", "misspelling,correction", "col1,col2"]
)
def test_a_header_of_contrasting_names_is_no_pair(read, header):
    assert terms(read("a.csv", f"{header}\nsofa,couch\ntv,television\n")) == [SOFA, TV]


@pytest.mark.parametrize("pair", [("uk", "gb"), ("old man", "new potato"), ("wrong", "incorrect")])
def test_a_pair_with_such_words_is_no_header(read, pair):
    assert terms(read("a.csv", f"{','.join(pair)}\nsofa,couch\n")) == [pair, SOFA]


@pytest.mark.parametrize("first", ["Oxford,Webster", "theirs,ours"])
def test_a_first_row_unlike_the_rest_must_be_settled(read, first):
    words = ["colour", "honour", "labour", "favour", "humour", "odour", "vapour", "armour", "rumour", "valour"]
    rows = "".join(f"{word},{word.replace('our', 'or')}\n" for word in words)
    assert len(read("a.csv", rows).sets) == 10
    with pytest.raises(InputError, match="--header or --no-header"):
        read("a.csv", f"{first}\n{rows}")
    assert [len(read("a.csv", f"{first}\n{rows}", header=header).sets) for header in (True, False)] == [10, 11]


def test_columns_of_other_relations_hold_no_synonyms(read):
    assert terms(read("a.csv", "term,synonyms,antonyms,related terms\nsofa,couch,bed,chair\n")) == [SOFA]
    with pytest.raises(InputError, match="no line holds two terms"):
        read("a.csv", "term,antonym\nhot,cold\nup,down\n")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "type,term,synonyms\ntwo-way,sofa,couch\none-way,phone,iphone\n"),
        ("a.tsv", 'Synonyms\n"sofa, couch"\n"phone => phone, iphone"\n'),
        ("a.json", json.dumps({"name": "map", "format": "solr", "synonyms": "sofa, couch\nphone => phone, iphone\n"})),
    ],
)
def test_a_one_way_row_stays_one_way(read, name, content):
    thesaurus = read(name, content)
    assert (terms(thesaurus), thesaurus.rules) == ([SOFA], (Rule(("phone",), ("phone", "iphone")),))


def test_a_filler_is_a_term_only_beside_what_it_means(read):
    table = "term,synonym\nsofa,couch\nnot applicable,N/A\nbed,N/A\nlamp,NULL\nrug,#REF!\n"
    assert terms(read("a.csv", table)) == [SOFA, ("not applicable", "N/A"), ("bed",), ("lamp",), ("rug",)]


def test_what_would_be_misread_in_silence_is_refused(read):
    with pytest.raises(InputError, match="colon"):
        read("a.txt", "sofa: couch, settee\ntv: television, telly\n")
    with pytest.raises(SynetError, match="tags are: de"):
        read("a.csv", "id,term,language\n1,Sofa,de\n1,Couch,de\n", language="fr")
