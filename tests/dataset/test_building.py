import json
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from synet.core.errors import SynetError
from synet.corpus import build_corpus
from synet.dataset.building import build_dataset
from synet.dataset.sampling import Leg, sample_triples
from synet.records import Triple
from synet.verifier.triples import read_triples

GROUPS = [[f"hub{hub}", f"{sense}{hub}x", f"{sense}{hub}y"] for hub in range(20) for sense in ("bird", "plant")]
TEXTS = [
    *(
        form.format(*pair)
        for terms in GROUPS
        for pair in combinations(terms, 2)
        for form in ("{} or {}.", "{} is a {}.")
    ),
    *("The names {}, {} and {} are all used.".format(*terms) for terms in GROUPS),
]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return build_corpus(TEXTS, tmp_path_factory.mktemp("corpus"), language="en")


def check_splits(groups, splits, group_splits):
    for split, triples in splits.items():
        own = [set(groups[index]) for index, name in group_splits.items() if name == split]
        assert 2 * sum(triple.label for triple in triples) == len(triples)
        assert len({(t.bridge, frozenset((t.left, t.right))) for t in triples}) == len(triples)
        for t in triples:
            assert all(any({term, t.bridge} <= group for group in own) for term in (t.left, t.right))
            if t.label:
                assert any({t.left, t.bridge, t.right} <= group for group in own)
            else:
                assert not any({t.left, t.right} <= set(group) for group in groups)
    for first, second in combinations(splits.values(), 2):
        assert {triple.bridge for triple in first}.isdisjoint(triple.bridge for triple in second)


@given(st.lists(st.lists(st.sampled_from("abcdefghijklmnop"), min_size=2, max_size=5, unique=True), max_size=14))
def test_any_groups_give_balanced_splits_that_share_nothing(groups):
    legs = [Leg(a, b, index) for index, terms in enumerate(groups) for a in terms for b in terms if a != b]
    found = sample_triples(
        groups,
        legs,
        lambda left, bridge, right, label: Triple(left, bridge, right, label=label),
        shares={"train": 0.5, "dev": 0.25, "test": 0.25},
        given={},
        per_bridge=3,
        seed=0,
    )
    check_splits(groups, *found)


def test_the_files_hold_triples_with_their_support(corpus, tmp_path):
    dataset = build_dataset(GROUPS, corpus, tmp_path, held_out=0.2)
    splits = {split: read_triples(tmp_path / f"{split}.jsonl") for split in ("train", "dev", "test")}
    assert [row["negative"] for row in dataset.sizes()] == [48, 16, 16]
    rows = map(json.loads, (tmp_path / "groups.jsonl").read_text().splitlines())
    check_splits(GROUPS, splits, {GROUPS.index(row["terms"]): row["split"] for row in rows})
    for triple in splits["train"]:
        for term, bag in ((triple.left, triple.left_support), (triple.right, triple.right_support)):
            assert {(s.text[slice(*s.first)], s.text[slice(*s.second)]) for s in bag} == {(term, triple.bridge)}
    assert set(dataset.known_support) == {3}
    assert set(dataset.candidate_support) == {0, 3}


def test_sentences_that_hold_all_three_terms_can_be_left_out(corpus, tmp_path):
    triples = build_dataset(GROUPS, corpus, tmp_path, shared_sentences=False).splits["train"]
    assert {(triple.label, len(triple.left_support)) for triple in triples} == {(0, 3), (1, 2)}


def test_the_seed_decides_the_files(corpus, tmp_path):
    first, again, other = (build_dataset(GROUPS, corpus, tmp_path, seed=seed).splits for seed in (1, 1, 2))
    assert first == again != other


def test_too_little_support_is_explained(corpus, tmp_path):
    with pytest.raises(SynetError, match="lower --min-support"):
        build_dataset(GROUPS, corpus, tmp_path / "out", min_support=4)
    assert not (tmp_path / "out").exists()


def test_the_command_keeps_given_splits_and_prints_the_tables(cli, tmp_path):
    rows = [{"id": n, "terms": terms} | ({"split": "test"} if n < 20 else {}) for n, terms in enumerate(GROUPS)]
    (tmp_path / "groups.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (tmp_path / "corpus.txt").write_text("\n\n".join(TEXTS))
    command = ["dataset", tmp_path / "groups.jsonl", "--corpus", tmp_path / "corpus.txt", "--language", "en", "-o"]
    printed = cli(*command, tmp_path / "out").stdout
    assert printed.splitlines()[3].split() == ["test", "80", "40", "40"]
    assert "3  100.0% ####" in printed
    assert "synet did not write it" in cli(*command, tmp_path, status=2).stderr
