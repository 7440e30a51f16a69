"""The shortcuts of the scan, each against the plain way."""

import re

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from synet.core.shelf import Shelf
from synet.corpus import build_corpus
from synet.sources.definitions import cues, scanning
from synet.sources.definitions.scanning import find_patterns
from synet.text.languages import LANGUAGES

DOCUMENTS = [
    "Patella\nThe patella is a bone. It is also known as the kneecap.",
    "Nothing is defined here.",
    "A hard disk drive (HDD) spins. A cashpoint, also called an ATM, does not.",
    "Ada Lovelace\nAugusta Ada Lovelace was a mathematician. Lovelace wrote a program.",
    "A hard disk drive (HDD) spins. A solid state drive (SSD) is quiet.",
]
SPACED = [language.grammar for language in LANGUAGES.values() if language.spaced]


@given(st.data(), st.sampled_from(SPACED))
def test_cues_are_matched_as_by_one_pattern_of_them_all(data, grammar):
    alphabet = st.characters(codec="latin-1", categories=["L", "N", "P", "Zs"])
    made = [
        st.from_regex(cues._LOOK_AROUND.sub("", c.pattern), fullmatch=True, alphabet=alphabet) for c in grammar.cues
    ]
    pieces = data.draw(st.lists(st.one_of(*made, st.sampled_from(["(", "x,", "Name", '"y"', ":", "İé中"])), max_size=5))
    text = " ".join(pieces).replace("( ", "(").replace(" :", ":")
    whole = re.compile("|".join(f"(?P<_{i}>{cues._pattern(cue).pattern})" for i, cue in enumerate(grammar.cues)))
    possible = cues.possible_cues(pl.Series([text]), grammar)[0]
    expected = [(grammar.cues[int(match.lastgroup[1:])], match.span()) for match in whole.finditer(text)]
    assert [(cue, match.span()) for cue, match in cues._matches(text, possible)] == expected


@pytest.mark.parametrize("order", [[0, 1, 2, 3, 4], [3, 0, 2], [4, 2, 0], [2, 2, 2, 3], [1]])
def test_shelved_finds_are_those_of_a_fresh_scan(tmp_path, order):
    shelf = Shelf(tmp_path / "shelf", "key")
    find_patterns(build_corpus(DOCUMENTS[:3], tmp_path / "before", language="en"), shelf)
    corpus = build_corpus([DOCUMENTS[number] for number in order], tmp_path / "after", language="en")
    assert find_patterns(corpus, shelf).equals(find_patterns(corpus))


def test_only_new_documents_are_scanned_unless_the_shelf_is_damaged(tmp_path, monkeypatch):
    shelf, scanned, scan = Shelf(tmp_path / "shelf", "key"), [], scanning.scan
    find_patterns(build_corpus(DOCUMENTS[:3], tmp_path / "before", language="en"), shelf)
    monkeypatch.setattr(scanning, "scan", lambda corpus, numbers: scanned.extend(numbers) or scan(corpus, numbers))
    corpus = build_corpus([DOCUMENTS[3], *DOCUMENTS[:3]], tmp_path / "after", language="en")
    finds = find_patterns(corpus, shelf)
    assert scanned == [0, 1, 2] and "HDD" in finds["alias"]

    (file,) = (tmp_path / "shelf").iterdir()
    file.write_bytes(file.read_bytes().replace(b"HDD", b"FDD"))
    assert find_patterns(corpus, shelf).equals(finds) and len(scanned) == 3 + len(corpus)
