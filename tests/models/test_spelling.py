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
