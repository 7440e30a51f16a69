"""Exports, loaded into real engines and searched."""

import json
import random
from itertools import permutations

import pytest

from synet.auditing import audit
from synet.engines import Analyzer
from synet.engines.analysis import LUCENE_STOP_WORDS, POSTGRES_STOP_WORDS
from synet.formats import read_synonyms
from synet.records import Rule, SynonymSet, Thesaurus
from synet.shipping.exporting import preview, render_synonyms

from .servers import Refused

GROUPS = [["crane", "hoist", "derrick"], ["crane", "heron", "wader"], ["sofa", "couch", "chaise longue"]]
SENSES = [SynonymSet(tuple(terms), given=()) for terms in GROUPS]
HOIST, HERON, SOFA, CHAISE = DOCUMENTS = [
    "a hoist is a crane for building sites",
    "the heron is like a crane in the marsh",
    "a sofa for three",
    "an old chaise longue",
]
AWKWARD = [
    "1,3-dimethylurate", "Smith, John", "left => right", "a=>b", "#hashtag trend", "number # sign", "back\\slash",
    "trailing slash\\", '"quoted" name', "O'Brien", "bank of england", "vitamin a", "the who", "🙂", "👩‍🚀", "🇫🇷",
    "芙蓉", "木芙蓉花", "カナリア", "naïve café", "ratio 16:9", "=SUM(A1)", "wi-fi", "U.S.A.", "50% off", "x" * 300,
    "&", "♪", "C++", "...", "the", "_", "ℹ", "½",
]  # fmt: skip
LOADERS = {
    "opensearch": ("opensearch", {}),
    "solr": ("opensearch", {"format": "solr"}),
    "wordnet": ("opensearch", {"format": "wordnet"}),
    "meilisearch": ("meilisearch", {}),
    "postgres-thesaurus": ("postgresql", {}),
    "postgres-synonym": ("postgresql", {"format": "postgres-synonym"}),
}


@pytest.fixture(params=LOADERS)
def load(request):
    """Load synonyms and documents in one format, and return the engine's search and the export's losses."""
    server, options = LOADERS[request.param]
    engine = request.getfixturevalue(server)

    def load(synonyms, documents, **more):
        losses = engine.load(synonyms, documents, **options | more)
        return engine.search, losses

    load.format, load.engine = request.param, engine
    return load


def test_a_synonym_finds_its_document_and_not_the_other_sense(load):
    search, losses = load(SENSES, DOCUMENTS, **({"ambiguous": "drop"} if load.format == "wordnet" else {}))
    assert search("derrick") == {HOIST}
    assert search("wader") == {HERON}
    assert search("couch") == ({SOFA} if load.format == "postgres-synonym" else {SOFA, CHAISE})
    assert ("crane",) in {loss.terms for loss in losses}


@pytest.mark.parametrize("load", ["opensearch", "solr", "meilisearch"], indirect=True)
def test_an_ambiguous_term_finds_each_sense_unless_written_two_way(load):
    documents = [*DOCUMENTS, "a derrick", "a wader"]
    search, _ = load(SENSES, documents)
    assert search("crane") == {HOIST, HERON, "a derrick", "a wader"}
    search, _ = load(SENSES, documents, ambiguous="two-way")
    assert HERON in search("derrick")


def test_mined_common_words_flood_in_neither_direction(load):
    sets = [
        SynonymSet(("IT", "informatics", "computing"), given=()),
        SynonymSet(("LED", "diode", "lamp"), guarded=("LED",), given=()),
    ]
    search, _ = load(sets, ["it rained", "she led us", "computing", "lamp"])
    assert search("informatics") == {"computing"}
    assert search("diode") == {"lamp"}
    assert search("led") == {"she led us"}


def random_synonyms(seed):
    """The user's pairs, which share terms, among mined sets and rules on those terms and on phrases of them."""
    chance = random.Random(seed)
    words = ["IT", "LA", "WHO", "C++", *(f"{first}{second}x" for first in "bdfg" for second in "aeiou")]
    terms = words + [f"{word} {other}" for word, other in zip(words[4:14], chance.sample(words[4:], 10), strict=True)]
    pairs = [(word, chance.choice([term for term in terms if term != word])) for word in words[:4] + terms[4::3]]
    mined = [SynonymSet(tuple(chance.sample(terms, 3)), given=(), guarded=("LA",)) for _ in range(8)]
    rules = [Rule((term,), (term, chance.choice(words)), mined=True) for term in terms[4::5]]
    return terms, pairs, [*(SynonymSet(pair, line=1) for pair in pairs[2:]), *mined, *rules]


def check_promises(load, search_all):
    terms, pairs, entries = random_synonyms(1)
    found = []
    for accepted in ([], [SynonymSet(pair, given=(pair,), made_from=()) for pair in [*pairs[:2], terms[-2:]]]):
        losses = load([*entries, *accepted], terms)
        found.append(dict(zip(terms, search_all(terms), strict=True)))
    lost = {term for loss in losses if not loss.mined and loss.kind != "joined" for term in loss.terms}
    assert not [(a, b) for pair in pairs for a, b in permutations(pair) if b not in found[1][a] and not lost & {a, b}]
    # A phrase with synonyms is searched for as a phrase, and so no longer finds its words apart.
    assert not [(term, found[0][term] - found[1][term]) for term in terms if not found[0][term] <= found[1][term]]
    return lost


def test_the_users_pairs_work_both_ways_and_accepting_one_removes_no_match(load):
    lost = check_promises(lambda *both: load(*both)[1], load.engine.search_all)
    if load.format == "postgres-thesaurus":
        assert lost == {"IT", "WHO"}
    else:
        assert all(load.format == "postgres-synonym" and not term.isalnum() for term in lost)


def test_the_users_pairs_work_in_solr_as_the_manual_sets_it_up(solr):
    assert not check_promises(solr.load, solr.search_all)


def test_each_awkward_term_works_or_is_reported(load):
    partners = {term: f"partner{chr(97 + n // 26)}{chr(97 + n % 26)}x" for n, term in enumerate(AWKWARD)}
    search, losses = load(list(partners.items()), [*AWKWARD, *partners.values()])
    lost = {term.lower() for loss in losses for term in loss.terms}
    works = {term for term, partner in partners.items() if term in search(partner) and partner in search(term)}
    assert not ", ".join(term for term in AWKWARD if term not in works and term.lower() not in lost)
    assert "芙蓉" in works
    assert load.format.startswith("postgres") or works >= {
        "1,3-dimethylurate",
        "left => right",
        "back\\slash",
        "O'Brien",
    }


def test_the_real_files_load(load, data):
    files = [read_synonyms(path) for path in sorted((data / "synonym-files").iterdir()) if path.stem != "SOURCES"]
    search, _ = load([entry for file in files for entry in (*file.sets, *file.rules)], ["offenhauser"])
    assert search("offy") == {"offenhauser"}


@pytest.mark.parametrize("load", ["opensearch", "solr", "meilisearch"], indirect=True)
def test_a_one_way_rule_stays_one_way_as_previewed(load):
    rules = ["laptop => laptop, macbook"]
    search, _ = load(rules, ["laptop", "macbook"])
    for query in ("laptop", "macbook"):
        assert search(query) == {query, *preview(rules, query, load.format).finds}
    assert search("macbook") == {"macbook"}


def test_an_empty_export_loads(load):
    search, _ = load(Thesaurus(), ["sofa"])
    assert search("sofa") == {"sofa"}


def test_opensearch_applies_each_rule_at_its_own_time(opensearch):
    opensearch.load([Rule(("poodle",), ("poodle", "dog"), "index"), SynonymSet(("dog", "hound"))], ["poodle", "dog"])
    assert opensearch.search("hound") == {"poodle", "dog"}
    assert opensearch.search("poodle") == {"poodle"}


def test_opensearch_takes_a_stemmer_and_stop_words_without_new_bridges(opensearch):
    mined = [SynonymSet(terms, given=()) for terms in (("university", "college"), ("universe", "cosmos"))]
    analyzer = Analyzer("english", LUCENE_STOP_WORDS, fold_accents=True)
    opensearch.load([*mined, *([term, "awkward"] for term in AWKWARD)], ["the universe", "colleges"], analyzer=analyzer)
    assert opensearch.search("college") == {"colleges"}


STOPPED = [("the hague", "den haag"), ("vitamin a", "retinol"), ("bank of england", "boe"), ("IT", "informatics")]


@pytest.mark.parametrize("chain", ["opensearch", "opensearch-stemmed", "stop-first", "solr-stop-last"])
def test_terms_with_stop_words_keep_their_documents_and_find_their_synonyms(request, chain):
    engine, documents = request.getfixturevalue("solr" if "solr" in chain else "opensearch"), sum(STOPPED, ())
    analyzer = Analyzer("english" if "stemmed" in chain else None, LUCENE_STOP_WORDS, stops_last="last" in chain)
    content, losses = render_synonyms(STOPPED, "solr", analyzer=analyzer)
    if chain == "stop-first":
        engine.load_file(content, documents, before=["stop"])
    elif chain == "solr-stop-last":
        engine.create(content, documents, both='<filter name="stop"/>')
    else:
        losses = engine.load(STOPPED, documents, analyzer=analyzer)
    unheld = {"IT", "bank of england"} if chain == "stop-first" else {"IT"}
    assert {term for loss in losses if loss.kind == "stop-word" for term in loss.terms} == unheld
    for pair in STOPPED:
        for term in set(pair) - {"IT"}:
            assert engine.search(term) == ({term} if unheld & set(pair) else set(pair))
    assert chain == "stop-first" or engine.search("IT") == {"informatics"}


@pytest.mark.parametrize(
    ("stemmer", "text"),
    [
        ("english", "possibly ecology biology trekking assemblies hardly was us relational"),
        ("porter2", "hardly internal generously"),
        ("dutch", "aanbesteding kuipje huizen"),
        ("german", "abgeleitet haeuser häuser quelle bauern"),
        ("french", "calais punaises chevaux"),
        ("swedish", "sjukhuset trädets flickorna"),
    ],
)
def test_our_stems_are_those_of_the_settings_that_we_write(opensearch, stemmer, text):
    settings = json.loads(render_synonyms([], "opensearch", analyzer=Analyzer(stemmer))[0])["settings"]
    assert Analyzer(stemmer).key(text) == opensearch.tokens(text, settings["analysis"]["filter"]["synet_stemmer"])


def test_we_fold_accents_as_lucene_does(opensearch):
    text = "Straße œuvre Ørsted İzmir ΟΔΟΣ й 한국어 łódź l’eau m²"
    assert Analyzer(fold_accents=True).key(text) == opensearch.tokens(text, "asciifolding")


def test_elasticsearch_rules_parse_in_lucene(opensearch):
    body = json.loads(render_synonyms([*SENSES, AWKWARD], "elasticsearch")[0])
    opensearch.load_file("\n".join(rule["synonyms"] for rule in body["synonyms_set"]).encode(), DOCUMENTS)
    assert opensearch.search("derrick") == {HOIST}


def test_our_tokenizer_agrees_with_lucene(opensearch):
    terms = [term for term in AWKWARD if len(term) < 255]
    terms += [
        "3.14",
        "1,000",
        "a.b",
        "a:b",
        "don't",
        "l’eau",
        "snake_case",
        "H2O",
        "한국어 단어",
        "ภาษาไทย",
        "#️⃣",
        "™",
        "♯",
    ]
    assert {term: Analyzer().key(term) for term in terms} == {term: opensearch.tokens(term) for term in terms}


@pytest.mark.parametrize(
    "line", ["sofa, , couch", "sofa, couch, ", "   ", "a1 => b1 => c1", "&, ampersand", "bank of york, boy"]
)
def test_what_the_audit_calls_refused_is_refused_and_its_repair_loads(opensearch, tmp_path, line):
    path, repaired = tmp_path / "synonyms.txt", tmp_path / "repaired.txt"
    path.write_text(f"tv, television\n{line}\n")
    result = audit(path, target="opensearch", analyzer=Analyzer(stop_words=LUCENE_STOP_WORDS), encoder="none")
    assert [(finding.kind, finding.lines) for finding in result.errors] == [("refused", (2,))]
    with pytest.raises(Refused):
        opensearch.load_file(path.read_bytes(), before=["stop"])
    result.write_repaired(repaired)
    opensearch.load_file(repaired.read_bytes(), ["television"], before=["stop"])
    assert opensearch.search("tv") == {"television"}


def test_meilisearch_loses_only_what_is_reported(meilisearch):
    others = [f"word{number:02}x" for number in range(60)]
    sets = [Rule(("head",), ("head", *others)), SynonymSet(("one two three four", "quartet"))]
    losses = meilisearch.load(sets, [*others, "quartet", "one two three four"])
    lost = {term for loss in losses for term in loss.terms}
    assert meilisearch.search("head") == set(others) - lost
    assert len(lost) == 11
    assert meilisearch.search("quartet") == {"quartet", "one two three four"}


def test_meilisearch_takes_an_export_cut_to_its_size_with_the_users_own_sets_kept(meilisearch):
    mined = [(f"a{number:0100}", f"b{number:0100}") for number in range(5500)]
    sets = [*(SynonymSet(terms, given=()) for terms in mined), SynonymSet(("sofa", "couch"))]
    assert len(render_synonyms(sets, "meilisearch")[0]) > 2 << 20
    assert {loss.kind for loss in meilisearch.load(sets, ["couch"], max_bytes=2 << 20)} == {"limit"}
    assert meilisearch.search("sofa") == {"couch"}


def test_postgresql_gets_no_rule_that_its_stop_words_or_its_stemmer_would_spoil(postgresql):
    sets = [["check in", "registration"], ["out of your mind", "mad"], ["cup of tea", "cuppa"], ["hardly", "barely"]]
    losses = postgresql.load(sets, ["check the oil", "a cup of tea"], analyzer=Analyzer("english"))
    assert {loss.terms for loss in losses} == {("check in",), ("out of your mind",)}
    assert postgresql.search_all(["registration", "cuppa"]) == [set(), {"a cup of tea"}]
    assert preview(sets, "hard", "postgres-thesaurus").finds == ("barely",)


def test_postgresql_holds_stop_words_over_a_subdictionary_without_them(postgresql):
    sets = [["IT", "informatics"], ["check in", "registration"]]
    documents = ["IT", "informatics", "check in", "check the oil"]
    assert not postgresql.load(sets, documents, analyzer=Analyzer(stops_last=True))
    assert postgresql.search_all(["IT", "informatics", "registration"]) == [{"IT", "informatics"}] * 2 + [{"check in"}]


def test_postgresql_phrases_keep_their_stop_words_and_inflections(postgresql):
    assert set((postgresql.dictionaries / "english.stop").read_text().split()) == POSTGRES_STOP_WORDS
    postgresql.load([["Bank of England", "BoE"], ["car", "auto"]], ["the Bank of England", "two cars"])
    assert postgresql.search("boe") == postgresql.search("england") == {"the Bank of England"}
    assert postgresql.search("auto") == {"two cars"}
    postgresql.load([["car", "auto"]], ["two cars"], "postgres-synonym", analyzer=Analyzer("english"))
    assert postgresql.search("car") == postgresql.search("autos") == {"two cars"}
