"""Files as engines and people write them mean what they mean there, or are refused."""

import json

import polars as pl
import pytest
import xlsxwriter

from synet.core.errors import InputError
from synet.core.progress import show_progress
from synet.formats import read_synonyms
from synet.formats.terms import read_terms


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content, indent=1))
        return tmp_path / name

    return save


def rules(source, **options):
    """What was read, as Solr rules with `/` between terms."""
    thesaurus = read_synonyms(source, **options)
    sets = ["/".join(group.terms) for group in thesaurus.sets]
    return sets + [f"{'/'.join(rule.inputs)} => {'/'.join(rule.outputs)}" for rule in thesaurus.rules]


SET, ADDS, REPLACES = "lorry/truck", "pet => pet/cat/dog", "colur => colour"
TWO_WAY = {"objectID": "1", "type": "synonym", "synonyms": ["lorry", "truck"]}
ONE_WAY = {"objectID": "2", "type": "oneWaySynonym", "input": "pet", "synonyms": ["cat", "dog"]}
RULE = {"id": "1", "synonyms": "lorry, truck"}


def settings(**synonym_filter):
    return {"shop": {"settings": {"index": {"analysis": {"filter": {"f": {"type": "synonym"} | synonym_filter}}}}}}


@pytest.mark.parametrize(
    ("payload", "expected"),
    [
        (TWO_WAY, [SET]),
        (ONE_WAY, [ADDS]),
        ({"hits": [TWO_WAY | {"_highlightResult": {"type": {"value": "x"}}}, ONE_WAY], "nbHits": 2}, [SET, ADDS]),
        ([{"objectID": "3", "type": "altcorrection2", "word": "pet", "corrections": ["cat", "dog"]}], [ADDS]),
        ([TWO_WAY, {"objectID": "4", "type": "placeholder", "placeholder": "<n>", "replacements": ["1"]}], [SET]),
        ({"id": "x", "root": "pet", "synonyms": ["cat", "dog"], "locale": "en", "symbols_to_index": ["+"]}, [ADDS]),
        ({"id": "x", "root": "", "synonyms": ["lorry", "truck"]}, [SET]),
        ({"synonyms": ["lorry", "truck"]}, [SET]),
        ([{"name": "shop", "items": [{"id": "x", "synonyms": ["lorry", "truck"]}]}], [SET]),
        (RULE, [SET]),
        ({"synonyms": "colur => colour"}, [REPLACES]),
        ({"count": 1, "synonyms_set": [RULE]}, [SET]),
        ({"count": 0, "synonyms_set": []}, []),
        ([{"count": 2, "synonyms_set": [RULE]}] * 2, [SET, SET]),
        ({"meta": {"page": {"total_results": 1}}, "results": [{"id": "s", "synonyms": ["lorry", "truck"]}]}, [SET]),
        ({"value": [{"name": "m", "format": "solr", "synonyms": "lorry, truck\ncolur => colour"}]}, [SET, REPLACES]),
        ({"name": "m", "format": "solr", "synonyms": "lorry, truck", "encryptionKey": None}, [SET]),
        ({"synonymMappings": {"managedMap": {"colur": ["colour"], "pet": ["pet", "cat", "dog"]}}}, [REPLACES, ADDS]),
        ({"managedMap": {"lorry": ["lorry", "truck"], "truck": ["lorry", "truck"]}}, [SET]),
        ({"managedMap": {"a": ["b"], "b": ["a"]}}, ["a => b", "b => a"]),
        ({"stopWords": ["the"], "rankingRules": ["words", "typo"], "synonyms": {"pet": ["cat", "dog"]}}, [ADDS]),
        ({"stopWords": ["the"], "rankingRules": ["words", "typo"], "synonyms": {}}, []),
        ({"search": ["find"]}, ["search => search/find"]),
        ({"count": ["tally"], "results": ["outcome"]}, ["count => count/tally", "results => results/outcome"]),
        ({"groups": [["lorry", "truck"]], "aliases": {"pet": ["cat", "dog"]}}, [SET, ADDS]),
        ([{"mappingType": "explicit", "input": ["colur"], "synonyms": ["colour"]}], [REPLACES]),
        ([{"_id": {"$oid": "f"}, "mappingType": "equivalent", "synonyms": ["lorry", "truck"]}], [SET]),
        ({"entries": [{"value": "lorry", "synonyms": ["truck"]}]}, [SET]),
        ({"data": {"items": [{"keyword": "lorry", "synonyms": "truck", "aliases": []}]}}, [SET]),
        ([{"term": "pet", "synonyms": "cat, dog", "oneWay": True}, TWO_WAY | {"enabled": False}], [ADDS]),
        ([TWO_WAY, {"left": "hot", "right": "cold", "relation": "antonym"}], [SET]),
        ([{"terms": ["lorry", "truck"]}, {"terms": ["a", "b"], "status": "rejected"}], [SET]),
        ([{"name": "Paris", "synonyms": ["Paris, France"]}], ["Paris/Paris, France"]),
        ({"id": "shop", "synonyms": ["lorry, truck", "colur => colour"]}, [SET, REPLACES]),
        ({"name": ["title"], "label": ["tag"]}, ["name => name/title", "label => label/tag"]),
        ({"rules": ["a, b"], "pet": ["cat", "dog"]}, ["rules => rules/a, b", ADDS]),
        ([{"concept": "lorry", "synonyms": ["truck"]}, {"concept": "Q1", "synonyms": ["lorry", "truck"]}], [SET, SET]),
        ({"pet": "cat, dog"}, [ADDS]),
        ({"pet": {"cat": 0.9, "dog": 0.8}}, [ADDS]),
        ({"pet": [["cat", 0.9], ["dog", 0.8]]}, [ADDS]),
        ([["lorry", "truck", 0.9], ["one", 1]], [SET, "one/1"]),
        (settings(synonyms=["colour, colur"], expand="false"), ["colour/colur => colour"]),
        (settings(synonyms=["s(1,1,'lorry',n,1,0).", "s(1,2,'truck',n,1,0)."], format="wordnet"), [SET]),
        ({"shop": {"settings": {"index.analysis.filter.f.synonyms": ["lorry, truck"]}}}, [SET]),
        ('PUT _synonyms/shop\n{"synonyms_set": [{"synonyms": "lorry, truck"}]}', [SET]),
    ],
)
def test_an_engines_payload_means_what_it_does_there(save, payload, expected):
    assert rules(save("a.json", payload)) == expected
    if not isinstance(payload, str):
        assert rules(save("reply", json.dumps(payload))) == expected


@pytest.mark.parametrize(
    ("payload", "cause"),
    [
        ({"count": 25, "synonyms_set": [RULE]}, "1 of 25"),
        ({"hits": [TWO_WAY], "nbHits": 2}, "1 of 2"),
        ({"meta": {"page": {"total_results": 30}}, "results": [TWO_WAY]}, "1 of 30"),
        ({"value": [RULE], "@odata.nextLink": "page 2"}, "next page"),
        ({"hits": [TWO_WAY], "page": 0, "nbPages": 3}, "1 of 3 pages"),
        ({"taskUid": 1, "status": "enqueued", "type": "settingsUpdate"}, "no list of synonyms"),
        ({"objectID": "1", "type": "oneWaySynonym", "synonyms": ["cat", "dog"]}, "a term on each side"),
        ({"message": "Invalid key", "status": 403}, "error message"),
        ({"count": 1, "results": [{"synonyms_set": "shop", "count": 3}]}, "not synonyms"),
        (settings(synonyms_path="analysis/shop.txt"), "analysis/shop.txt"),
        ([{"product": "lorry", "synonyms": ["truck"]}], "whether 'product' holds terms"),
    ],
)
def test_what_is_not_the_whole_list_is_refused(save, payload, cause):
    with pytest.raises(InputError, match=cause):
        read_synonyms(save("a.json", payload))


def test_the_fields_of_records_can_be_named(save):
    path = save("a.json", [{"product": "lorry", "maker": "Acme", "synonyms": ["truck"]}])
    assert rules(path, columns=["product", "synonyms"]) == [SET]


@pytest.mark.parametrize(
    "table",
    [
        "term,synonym,status\nlorry,truck,Approved\nvan,bus,REJECTED\ncar,tram,needs review\n",
        "term,synonym,status\nlorry,truck,\nvan,bus,do not use\n",
        "product,alternative,decision\nlorry,truck,yes\nvan,bus,no\n",
        "term;synonym;Active?\nlorry;truck;TRUE\nvan;bus;FALSE\n",
        "term,synonym,is_deleted\nlorry,truck,0\nvan,bus,1\n",
        "term,synonym,keep\nlorry,truck,x\nvan,bus,\n",
        "term,synonym,correct\nlorry,truck,y\nvan,bus,n\n",
        "term,synonym,state\nlorry,truck,live\nvan,bus,draft\n",
        "term,synonym,notes\nlorry,truck,\nvan,bus,rejected\n",
        "id,term,status\n1,lorry,ok\n1,truck,ok\n1,bus,deprecated\n",
        "term,synonyms,rejected synonyms\nlorry,truck,bus\n",
        "lorry,truck,approved\nvan,bus,rejected\n",
    ],
)
@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_a_refused_row_is_no_synonym(save, name, table):
    assert rules(save(name, table)) == [SET]


@pytest.mark.parametrize(
    "table",
    [
        "term,synonym,status\nlorry,truck,amber\n",
        "term,synonym,wanted\nlorry,truck,1\nvan,bus,0\n",
        "term,synonym,direction\nlorry,truck,2\n",
        "lorry,truck,yes\nvan,bus,no\n",
    ],
)
def test_a_status_that_is_unclear_is_asked_about(save, table):
    with pytest.raises(InputError, match="--term-column"):
        read_synonyms(save("a.csv", table))
    assert rules(save("a.csv", table), columns=[1, 2])[0] == SET


def test_what_is_left_out_is_told_with_its_line(save, capsys):
    with show_progress():
        read_synonyms(save("a.csv", "term,synonym,status\na,b,ok\nc,d,rejected\ne,f,no\n"))
    assert "line 3 and 1 more: left out what is marked as refused" in capsys.readouterr().err


def test_a_review_sheet_is_known_for_what_it_is(save):
    sheet = "left,right,decision,note,status,probability,origin,sentence\na,b,,,suggested,0.6,pattern,A is b.\n"
    with pytest.raises(InputError, match="review sheet"):
        read_synonyms(save("a.csv", sheet))


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("term,synonym\nlorry,truck\n,HGV\nvan,minivan\n", ["lorry/truck/HGV", "van/minivan"]),
        ("lorry,truck\n,HGV\n", ["lorry/truck/HGV"]),
        (",,\n,lorry,truck\n,,HGV\n", ["lorry/truck/HGV"]),
        ("term,synonym 1,synonym 2\nlorry,truck,\n,HGV,rig\n", ["lorry/truck/HGV/rig"]),
        ("id,term\n1,lorry\n,truck\n2,van\n,minivan\n", [SET, "van/minivan"]),
        ("term,synonym,status\nvan,bus,rejected\n,tram,\nlorry,truck,ok\n,car,rejected\n", [SET]),
        ("en,de\nlorry,Laster\n,Wagen\n", ["lorry/Laster", "Wagen"]),
        ("from,to\ncolur,colour\n,color\n", [REPLACES, "colur => color"]),
        ('input,synonyms\npet,"cat, dog"\n', [ADDS]),
        ('objectID,type,input,synonyms\n1,onewaysynonym,pet,"cat,dog"\n2,synonym,,"lorry,truck"\n', [SET, ADDS]),
        ('type,input,synonyms\nonewaysynonym,pet,"cat,dog"\nsynonym,,"lorry,truck"\n', [SET, ADDS]),
        ('objectID,type,synonyms,word,corrections\n1,altCorrection1,,pet,"cat,dog"\n', [ADDS]),
        ("term,synonyms,bidirectional\nlorry,truck,yes\npet,cat|dog,no\n", [SET, ADDS]),
        ("term,synonym,direction\nlorry,truck,both\ncat,pet,<-\n", [SET, "pet => pet/cat"]),
        ("merge|lorry,HGV|truck\nreplace|colur,culor|colour\n", ["lorry/HGV/truck", "colur/culor => colour"]),
        ("action;term;synonym\nexpand;lorry;truck\nreplace;colur;colour\n", [SET, REPLACES]),
        ('id,synonyms\n1,"lorry, truck"\n2,colur => colour\n', [SET, REPLACES]),
        ("lorry\ttruck, HGV\nvan\tminivan\n", ["lorry/truck/HGV", "van/minivan"]),
        ("Paris\tParis, France\nDC\tWashington, D.C.\n", ["Paris/Paris, France", "DC/Washington, D.C."]),
        ("lung cancer\tcancer, lung\nBDO\t1,4-butanediol\n", ["lung cancer/cancer, lung", "BDO/1,4-butanediol"]),
        ("term,synonyms\nlorry,\"['truck', 'HGV']\"\nvan,[]\n", ["lorry/truck/HGV", "van"]),
        ('term,synonyms\nlorry,truck; HGV\nvan,"bus, tram"\n', ["lorry/truck/HGV", "van/bus/tram"]),
        ("term,synonym\nlorry,truck\nterm,synonym\nvan,bus\n", [SET, "van/bus"]),
        ("| term | synonym |\n|---|---|\n| lorry | truck |\n", [SET]),
        ("store name,term,synonym\nAcme,lorry,truck\n", [SET]),
        ("Keyword,Maps to,Hits\nlorry,truck,12\nvan,bus,4\n", [SET, "van/bus"]),
        ('synonyms,term\n"truck, H&amp;V",lorry\n', ["lorry/truck/H&V"]),
        ("terme;synonyme\nlorry;truck\n", [SET]),
        ("lorry,truck,0.9\nvan,bus\n", [SET, "van/bus"]),
    ],
)
def test_a_sheet_means_what_its_writer_meant(save, table, expected):
    assert rules(save("a.csv", table)) == expected


def test_sheets_of_refused_pairs_and_notes_are_left_out(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        for name, row in [("README", ["Owner", "Ann"]), ("Vehicles", ["lorry", "truck"]), ("Rejected", ["a", "b"])]:
            book.add_worksheet(name).write_row(0, 0, row)
    assert rules(tmp_path / "a.xlsx") == [SET]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "lorry, truck|0.8\n"),
        ("a.txt", "lorry, truck^0.8\n"),
        ("a.txt", "lorry => lorry, truck|0.8\n"),
        ("a.csv", "term,synonyms\nlorry,truck (0.8)\n"),
        ("a.csv", "term,synonyms\nlorry,truck|0.8\n"),
        ("a.csv", 'term,synonyms\nlorry,"truck|0.8, lorry"\n'),
        ("a.json", {"managedMap": {"lorry": ["lorry", "truck|0.8"]}}),
        ("a.json", {"from": ["lorry"], "to": ["lorry", "truck"], "weights": {"truck": 0.8}}),
    ],
)
def test_a_weight_is_no_part_of_a_term(save, name, content):
    thesaurus = read_synonyms(save(name, content))
    (entry,) = thesaurus.sets + thesaurus.rules
    assert (getattr(entry, "terms", None) or entry.outputs, entry.weights) == (("lorry", "truck"), (("truck", 0.8),))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("x^2, x squared, 16:9, python 3.0\n", ["x^2/x squared/16:9/python 3.0"]),
        ("lorry, truck # since May, 2020\nC#, c sharp\nsize # 2, #, hash\n", [SET, "C#/c sharp", "size # 2/#/hash"]),
        ("alias, nickname\nlorry, truck\n", ["alias/nickname", SET]),
        ('"lorry", "truck"\n', [SET]),
        ("- lorry, truck\n- colur => colour\n", [SET, REPLACES]),
        ("\x1b[31mlorry\x1b[0m, tr\u00aduck\u200b\n", [SET]),
        ("# forms\ntruck > lorry # why\n~HGV > lorry\nNew York > NY\n", ["lorry/truck/HGV", "NY/New York"]),
        (
            '[Term]\nid: 1\nname: a\nsynonym: "5" disk" EXACT [x:1 "a "note""]\nsynonym: "3"" RELATED []\n',
            ['a/5" disk'],
        ),
        ("UTF-8\nдень|3\n(синоним)|сутки\n(антоним)|ночь\n(сходный термин)|утро\n", ["день/сутки"]),
        ("UTF-8\npies|1\n-|(pot.) kundel|ssak (pojęcie nadrzędne)|pudel (pojęcie podrzędne)\n", ["pies/kundel"]),
        ("UTF-8\nhund|1\n|køter (daglig tale)|puddel (underbegreb)\n", ["hund/køter"]),
    ],
)
def test_lines_of_text_mean_what_their_writer_meant(save, content, expected):
    assert rules(save("a.txt", content)) == expected


@pytest.mark.parametrize("arrow", ["->", "<=>", "→"])
def test_an_arrow_that_solr_does_not_know_is_refused(save, arrow):
    with pytest.raises(InputError, match="line 2: Lucene does not know"):
        read_synonyms(save("a.txt", f"lorry, truck\ncolur, culor {arrow} colour\n"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "# never\nlorry\n\n  big van # since May\n"),
        ("a.txt", "- lorry\n- big van\n"),
        ("a.txt", "term\treason\nlorry\twrong\nbig van\t\n"),
        ("a.csv", "lorry\nbig van\n"),
        ("a.csv", "lorry,big van\n"),
        ("a.csv", 'Blocked terms\n"lorry"\nbig van\n'),
        ("a.csv", "Our list\n\nAdded by;Term;Reason\nAnn;lorry;wrong, mostly\nBo;big van;\n"),
        ("a.json", ["lorry", "big van"]),
        ("a.json", {"version": 2, "blocklist": [{"term": "lorry", "reason": "wrong"}, {"term": "big van"}]}),
        ("a.yml", "blocked:\n  - lorry\n  - big van\n"),
    ],
)
def test_each_way_of_saving_a_list_gives_the_same_terms(save, name, content):
    assert read_terms(save(name, content)) == ["lorry", "big van"]


def test_lists_of_terms_from_python_and_with_commas(save):
    assert read_terms(["a, b", " c "]) == read_terms(pl.DataFrame({"term": ["a, b", "c"], "n": 1})) == ["a, b", "c"]
    assert read_terms(save("a.txt", "lorry, van\n")) == ["lorry, van", "lorry", "van"]
    with pytest.raises(InputError, match="header"):
        read_terms(save("a.csv", "lorry,wrong\nvan,too broad\n"))
