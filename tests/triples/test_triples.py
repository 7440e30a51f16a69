import json

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from synet.core.errors import InputError
from synet.records import Support, Triple
from synet.verifier.triples import read_triples, sample_triples, write_triples

TRIPLE = Triple("金丝雀", "芙蓉", "木莲", (Support("金丝雀又称芙蓉", (0, 3), (5, 7), "birds.txt"),), (), 0)
PLAIN = {"left": "a", "bridge": "b", "right": "c"}


@pytest.mark.parametrize("name", ["t.jsonl", "t.jsonl.gz", "t.jsonl.xz", "t.jsonl.zst"])
def test_what_is_written_is_read_back(tmp_path, name):
    write_triples([TRIPLE, Triple("a", "b", "c")], tmp_path / name)
    assert read_triples(tmp_path / name) == [TRIPLE, Triple("a", "b", "c")]


def test_frames_mappings_and_tuples_are_triples_too():
    for source in (pl.DataFrame([PLAIN]), [PLAIN], iter([("a", "b", "c")])):
        assert read_triples(source) == [Triple("a", "b", "c")]


def test_a_file_from_windows_reads_the_same(tmp_path):
    (tmp_path / "t.jsonl").write_bytes(f"{json.dumps(PLAIN)}\r\n\r\n{json.dumps(PLAIN)}".encode("utf-16"))
    assert read_triples(tmp_path / "t.jsonl") == [Triple("a", "b", "c")] * 2


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("a,b,c", "not a line of JSON"),
        ("7", "not a triple"),
        ('{"left": "a", "right": "c"}', '"bridge" is missing'),
        (json.dumps(PLAIN | {"label": "maybe"}), "label is 'maybe'"),
        (json.dumps(PLAIN | {"left": "\ud83d"}), "half of a Unicode character"),
        (json.dumps(PLAIN | {"left": "a" * 2000}), "longer than"),
        (json.dumps(PLAIN | {"left_support": ["a b"]}), "list of objects"),
        (json.dumps(PLAIN | {"left_support": [{"text": "a b", "term": [0, 1], "bridge": [2, 9]}]}), "does not fit"),
        (json.dumps(PLAIN), "no label"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, problem):
    (tmp_path / "t.jsonl").write_text(f"{json.dumps(PLAIN | {'label': 1})}\n\n{line}\n")
    with pytest.raises(InputError, match=f"t.jsonl, line 3: .*{problem}"):
        read_triples(tmp_path / "t.jsonl", labelled=True)


@given(st.lists(st.lists(st.sampled_from("abcdefghij"), min_size=2, max_size=4, unique=True), max_size=6))
def test_sampled_triples_are_labelled_by_their_groups(groups):
    def together(*terms):
        return any(set(terms) <= set(group) for group in groups)

    for t in sample_triples(groups, barred=["A"]):
        assert t.bridge != "a"
        assert together(t.left, t.bridge)
        assert together(t.right, t.bridge)
        assert together(t.left, t.bridge, t.right) if t.label else not together(t.left, t.right)


def test_an_ambiguous_bridge_gives_both_labels():
    assert {t.label for t in sample_triples([["bank", "shore", "side"], ["bank", "lender"]])} == {0, 1}
