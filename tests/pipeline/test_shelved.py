"""What a run takes from the last one's shelf is what it would have worked out."""

from dataclasses import replace

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import synet
from synet.core.shelf import Shelf, map_table
from synet.pipeline.verdicts import Remembering
from synet.records import Support, Triple
from synet.verifier import load_verifier

WORDS = st.lists(st.sampled_from(["a", "b", "ab", "é", ""]), max_size=8)


def said(term, bridge, times):
    text = f"The {term} is a {bridge}"
    spans = (4, 4 + len(term)), (len(text) - len(bridge), len(text))
    return tuple(Support(text + " of some size" * n, *spans) for n in range(times))


TRIPLES = [
    Triple(left, bridge, right, said(left, bridge, 1 + n % 3), said(right, bridge, 1 + n))
    for n, (left, bridge, right) in enumerate(
        map(str.split, ["sofa couch settee", "bank shore lender", "car auto motorcar", "crane hoist heron"])
    )
]


@given(st.lists(WORDS, min_size=1, max_size=4))
def test_a_table_is_mapped_as_without_a_shelf_and_no_row_twice_running(tmp_path_factory, runs):
    shelf, before = Shelf(tmp_path_factory.mktemp("shelf"), "key"), set()
    for words in runs:
        asked = []

        def measure(rows, asked=asked):
            asked.extend(rows["word"])
            return rows.select(size=pl.col("word").str.len_chars())

        sizes = map_table(measure, pl.DataFrame({"word": words}, {"word": pl.String}), shelf, "sizes")
        assert sizes["size"].to_list() == list(map(len, words))
        assert sorted(asked) == sorted(set(words) - before)
        before = set(words)


@pytest.fixture
def counted(monkeypatch):
    verifier, asked = load_verifier(), []
    judge = verifier.judge
    monkeypatch.setattr(verifier, "judge", lambda triples: asked.extend(triples) or judge(triples))
    return verifier, asked


def test_verdicts_are_the_same_alone_as_together(tmp_path):
    verifier = load_verifier()
    remembering = Remembering(verifier, Shelf(tmp_path, "key"), "stamp")
    for triple in TRIPLES:
        remembering.judge([triple])
    assert remembering.judge(TRIPLES).tolist() == verifier.judge(TRIPLES).tolist()


def test_a_triple_is_judged_again_only_with_other_support_or_by_another_verifier(counted, tmp_path):
    (verifier, asked), shelf = counted, Shelf(tmp_path, "key")
    Remembering(verifier, shelf, "stamp").judge(TRIPLES)
    asked.clear()
    changed = replace(TRIPLES[0], left_support=())
    Remembering(verifier, shelf, "stamp").judge([changed, *TRIPLES[1:]])
    assert asked == [changed]
    Remembering(verifier, shelf, "other").judge(TRIPLES[1:])
    assert len(asked) == len(TRIPLES)


def test_a_project_that_has_grown_equals_one_mined_at_once(examples, tmp_path):
    first, *rest = files = sorted(path for path in (examples / "corpus").iterdir() if path.name.isascii())
    synet.mine(rest, tmp_path / "grown", reproducible=True)
    grown = synet.mine(first, tmp_path / "grown")
    fresh = synet.mine([*rest, first], tmp_path / "fresh", reproducible=True)
    assert len(files) > 2 and grown.pairs() == fresh.pairs()
