import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from synet.corpus import build_corpus, build_stream, index
from synet.corpus.support import find_contexts, find_support
from synet.sources.definitions.overlap import count_overlap

WORDS = ["red", "fox", "US", "us", "sly", "den"]
TERMS = st.lists(st.sampled_from(WORDS), min_size=1, max_size=2).map(" ".join)


@pytest.fixture(scope="module")
def lines():
    chance = random.Random(0)
    return list(dict.fromkeys(" ".join(chance.choices(WORDS, k=chance.randint(1, 9))) for _ in range(300)))


@pytest.fixture(scope="module")
def corpus(lines, tmp_path_factory):
    return build_corpus(lines * 2, tmp_path_factory.mktemp("corpus"))


def mentions(term, line):
    words, size = line.split(), len(term.split())
    runs = ((at, " ".join(words[at : at + size])) for at in range(len(words)))
    return [(at, at + size) for at, run in runs if (run == term if term.isupper() else run.lower() == term.lower())]


@given(pairs=st.lists(st.tuples(TERMS, TERMS), max_size=5), limit=st.integers(1, 16), workers=st.integers(1, 3))
def test_support_is_what_a_plain_search_finds(corpus, lines, pairs, limit, workers):
    with pytest.MonkeyPatch.context() as patch:
        cuts = [len(lines) * part // workers for part in range(workers)]
        patch.setattr(index, "split_range", lambda size, _: list(zip(cuts, [*cuts[1:], size], strict=True)))
        bags = find_support(corpus, pairs, limit)
    for (first, second), bag in zip(pairs, bags, strict=True):
        gaps = {
            line: [max(b[0] - a[1], a[0] - b[1]) for a in mentions(first, line) for b in mentions(second, line)]
            for line in lines
        }
        closest = {line: min(apart) for line, all_ in gaps.items() if (apart := [gap for gap in all_ if gap >= 0])}
        assert [one.text for one in bag] == sorted(closest, key=closest.get)[:limit]
        for one in bag:
            marked = one.text[slice(*one.first)], one.text[slice(*one.second)]
            assert (marked[0].lower(), marked[1].lower()) == (first.lower(), second.lower())


@given(
    words=st.lists(st.sampled_from(WORDS), min_size=60, max_size=200),
    terms=st.lists(st.lists(st.sampled_from([*WORDS, "absent"]), min_size=1, max_size=5).map(" ".join), max_size=8),
)
def test_long_terms_are_counted_in_long_sentences(words, terms, tmp_path_factory):
    line = " ".join(words)
    corpus = build_corpus([line], tmp_path_factory.mktemp("long"))
    assert corpus.count(terms).tolist() == [len(mentions(term, line)) for term in terms]


@given(terms=st.lists(TERMS, max_size=5))
def test_counts_and_contexts(corpus, lines, terms):
    assert corpus.count(terms).tolist() == [sum(len(mentions(term, line)) for line in lines) for term in terms]
    for term, contexts in zip(terms, find_contexts(corpus, terms, 4), strict=True):
        assert len({one.text for one in contexts}) == min(4, sum(bool(mentions(term, line)) for line in lines))
        assert all(one.text[slice(*one.span)].lower() == term.lower() for one in contexts)


@given(terms=st.lists(TERMS, min_size=3, max_size=3), pairs=st.lists(st.tuples(*[st.integers(0, 2)] * 2), min_size=1))
def test_overlap_counts_the_documents_that_have_both_terms(corpus, lines, terms, pairs):
    having = [{line for line in lines if mentions(term, line)} for term in terms]
    counts, passages, shared = count_overlap(corpus, terms, np.array(pairs))
    assert counts.tolist() == [sum(len(mentions(term, line)) for line in lines) for term in terms]
    assert passages.tolist() == list(map(len, having))
    assert shared.tolist() == [len(having[first] & having[second]) for first, second in pairs]


def test_a_chinese_term_is_found_wherever_the_segmenter_cuts(tmp_path):
    corpus = build_corpus(["研究生命起源的學者也研究植物。"], tmp_path / "corpus")
    (support,) = find_support(corpus, [("命起", "植物")])[0]
    assert (support.first, support.second) == ((3, 5), (12, 14))
    assert "研究" in build_stream(corpus, tmp_path / "plain", min_count=1).terms
    assert "命起" in build_stream(corpus, tmp_path / "known", min_count=1, phrases=["命起"]).terms


def test_the_stream_has_phrases_and_usual_spellings(tmp_path):
    chance = random.Random(0)
    filler = [f"word{letter}{other}" for letter in "abcdefgh" for other in "abcdefgh"]
    frames = ["Dogs like {} in New York.", "Tell us of {} dogs.", "The US has {} and a cash machine."]
    lines = [chance.choice(frames).format(" ".join(chance.choices(filler, k=12))) for _ in range(200)]
    corpus = build_corpus(["Dogs, in New York: a rarity.", *lines], tmp_path / "corpus")
    stream = build_stream(corpus, tmp_path / "stream", phrases=["a cash machine"])
    assert {"New York", "dogs", "US", "us", "a cash machine"} <= set(stream.terms)
    assert not any(term.startswith("word") and " " in term for term in stream.terms)
    first = stream.ids[: stream.sentence_starts[1]]
    assert [stream.terms[i] if i >= 0 else None for i in first] == ["dogs", "in", "New York", None, None]
    assert stream.counts.tolist() == [(stream.ids == i).sum() for i in range(len(stream.terms))]
