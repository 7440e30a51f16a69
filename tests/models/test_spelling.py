import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from synet.models.spelling import Spellings, abbreviates, jaccard, spell


def overlap(*terms):
    columns = Spellings(terms).overlap(np.array([0, 1]), np.array([1, 0]))
    assert all(forth == back for forth, back in columns.values())
    return {name: column[0] for name, column in columns.items()}


@given(st.text("abAB é-鸟1", max_size=9), st.text("abAB é-鸟1", max_size=9))
def test_the_columns_agree_with_plain_measures(first, second):
    found = overlap(first, second)
    short, long = sorted(map(spell, (first, second)), key=lambda term: (len(term.letters), term.words))
    assert found["bigrams"] == pytest.approx(jaccard(short.bigrams, long.bigrams))
    assert found["words"] == pytest.approx(jaccard(short.vocabulary, long.vocabulary))
    assert found["in_order"] == abbreviates(short, long)
    assert found["edits"] == Levenshtein.distance(short.letters, long.letters)


def test_what_two_terms_do_not_share_is_told():
    assert chr(int(overlap("colour", "color")["long_rest_opens"])) == "u"
    assert overlap("WAL", "write-ahead log")["initials"] and not overlap("WAL", "wall")["initials"]
    assert Spellings([]).overlap(np.zeros(0, int), np.zeros(0, int))["edits"].shape == (0,)


@given(st.lists(st.text("ab é-中", max_size=9), min_size=2, max_size=2))
def test_the_kernel_compares_words_and_bigrams_as_sets_do(terms):
    columns, (first, second) = Spellings(terms).overlap(np.array([0]), np.array([1])), map(spell, terms)
    if first.letters.strip(" -") and second.letters.strip(" -"):
        assert columns["words"][0] == np.float32(jaccard(first.vocabulary, second.vocabulary))
        assert columns["first"][0] == (first.words[0] == second.words[0])
        assert columns["last"][0] == (first.words[-1] == second.words[-1])
    assert columns["bigrams"][0] == np.float32(jaccard(first.bigrams, second.bigrams))
