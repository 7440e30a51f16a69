import json
import math

import polars as pl
import pytest

from synet import measure_impact
from synet.core.errors import InputError
from synet.corpus import build_corpus
from synet.engines import Analyzer
from synet.search import QueryLog, read_judgments

DOCUMENTS = [
    {"id": "sofa", "text": "A green sofa for three people."},
    {"id": "couches", "text": "Two green couches, one of them worn."},
    {"id": "tv", "text": "A flat television set, and its remote."},
    {"id": "hibiscus", "text": "木芙蓉是一种植物。"},
    *({"id": f"other{number}", "text": f"Item {number} in the catalogue."} for number in range(20)),
]
SYNONYMS = ["sofa, couch, settee", "telly, television set", "remote, item", "拒霜花, 木芙蓉"]


def counts(impact):
    return {query.query: (query.before, query.after) for query in impact.queries}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("log.txt", "Sofa\nsofa\n\ntv, flat\nsofa \n"),
        ("log.txt", "      3 sofa\n      1 tv, flat\n"),
        ("log.txt", "sofa\t3\ntv, flat\t1\n"),
        ("log.tsv", "3\tsofa\n1\ttv, flat\n"),
        ("log.csv", 'Site search, May\n\nSearch term;Date;Total searches\nsofa;May;3\n"tv, flat";May;1\n'),
        ("log.jsonl", '{"query": "sofa", "count": 3}\n{"query": "tv, flat"}\n'),
    ],
)
def test_each_form_of_log_gives_the_same_counts(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert QueryLog.read(tmp_path / name).counts == {"sofa": 3, "tv, flat": 1}


def test_a_log_ranks_terms_by_the_searches_that_hold_them():
    log = QueryLog.read(pl.DataFrame({"query": ["green sofa", "sofa bed", "sofas"], "count": [5, 2, 9]}))
    assert [log.searches([term]) for term in ("Sofa", "sofa bed", "bed sofa")] == [7, 2, 0]


def test_a_log_with_unclear_columns_is_refused(tmp_path):
    (tmp_path / "log.csv").write_text("sofa,green\ntv,flat\n")
    with pytest.raises(InputError, match="header"):
        QueryLog.read(tmp_path / "log.csv")


def test_empty_queries_are_rescued_and_floods_are_named():
    impact = measure_impact(SYNONYMS, DOCUMENTS, ["green settee", "telly", "remote", "lamp", "拒霜花"])
    assert counts(impact) == {
        "green settee": (0, 1),
        "telly": (0, 1),
        "remote": (1, 21),
        "lamp": (0, 0),
        "拒霜花": (0, 1),
    }
    assert [query.query for query in impact.rescued] == ["green settee", "telly", "拒霜花"]
    assert [(flood.query, flood.added, flood.line) for flood in impact.floods] == [("remote", "item", 3)]


def test_a_built_corpus_a_stemmer_and_todays_file(tmp_path):
    corpus = build_corpus(DOCUMENTS, tmp_path / "corpus")
    impact = measure_impact(SYNONYMS, corpus, ["settees"], analyzer=Analyzer("english"), before=["settee => sofa"])
    assert (impact.documents, counts(impact)) == (24, {"settees": (1, 2)})


def test_ndcg_before_and_after(tmp_path):
    (tmp_path / "topics.tsv").write_text("q1\tsettee\nq2\ttelevision\n")
    (tmp_path / "qrels.txt").write_text("q1 0 sofa 1\nq1 0 couches 2\nq2 0 tv 1\nq2 0 sofa 0\n")
    assert read_judgments(tmp_path / "qrels.txt")["q2"] == {"tv": 1, "sofa": 0}
    impact = measure_impact(SYNONYMS, DOCUMENTS, tmp_path / "topics.tsv", judgments=tmp_path / "qrels.txt")
    assert impact.ndcg == pytest.approx((0.5, (1 + 1 / (2 + 1 / math.log2(3))) / 2))
    with pytest.raises(InputError, match="not in the corpus"):
        measure_impact(SYNONYMS, DOCUMENTS, judgments=[("sofa", "unknown", 1)])


def test_the_command(cli, tmp_path):
    (tmp_path / "documents.jsonl").write_text("\n".join(map(json.dumps, DOCUMENTS)))
    (tmp_path / "synonyms.txt").write_text("\n".join(SYNONYMS))
    arguments = tmp_path / "synonyms.txt", "--corpus", tmp_path / "documents.jsonl", "--queries", "-"
    printed = cli("impact", *arguments, stdin="settee\nremote\n").stdout
    assert "1 of the 1 empty queries now find something" in printed
    assert "FLOODED by 'item' (line 3)" in printed


def test_the_index_uses_the_analyzer_that_it_is_given():
    documents = [{"id": "a", "text": "The node.js runtime"}, {"id": "b", "text": "A node of js, version 3"}]
    assert counts(measure_impact([], documents, ["node", "3.5"])) == {"node": (1, 1), "3.5": (0, 0)}
    stopped = Analyzer(stop_words=frozenset(["the", "of"]))
    assert counts(measure_impact([], documents, ["the node"], analyzer=stopped)) == {"the node": (1, 1)}


def test_a_query_that_got_worse_names_the_rule():
    rules = ["green, verdant", "sofa => settee"]
    (query,) = measure_impact(rules, DOCUMENTS, ["green sofa", "green"]).worse
    assert (query.lost, query.harm.rule, query.harm.line) == (1, "sofa => settee", 2)
    (query,) = measure_impact([], DOCUMENTS, ["settee"], before=["settee, sofa"]).worse
    assert query.harm.rule.startswith("no longer settee =>")


def test_the_command_fails_a_build_past_a_limit(cli, tmp_path):
    (tmp_path / "documents.jsonl").write_text("\n".join(map(json.dumps, DOCUMENTS)))
    (tmp_path / "synonyms.txt").write_text("sofa => settee\n")
    (tmp_path / "log.tsv").write_text("sofa\t10\ncatalogue\t90\n")
    arguments = [tmp_path / "synonyms.txt", "--corpus", tmp_path / "documents.jsonl", "--queries", tmp_path / "log.tsv"]
    cli("impact", *arguments, "--max-worse", 10)
    assert "10.00% of the searches got worse" in cli("impact", *arguments, "--max-worse", 5, status=1).stdout
    baseline = ["--baseline", tmp_path / "known", "--update-baseline"]
    assert "Passed" in cli("impact", *arguments, "--max-worse", 5, *baseline, "--markdown").stdout
