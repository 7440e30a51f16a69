import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from synet.text.abbreviation import abbreviation_fit
from synet.text.kinds import differ_in_number, kind_of
from synet.text.languages import ENGLISH, LANGUAGES, get_language
from synet.text.speech import UNKNOWN


@pytest.mark.parametrize(
    ("first", "second", "language", "kind"),
    [
        ("sofa", "couch", "en", "synonym"),
        ("ATM", "automated teller machine", "en", "abbreviation"),
        ("环境影响评价", "环评", "zh", "abbreviation"),
        ("colour", "color", "en", "spelling"),
        ("馬鈴薯", "马铃薯", "zh", "spelling"),
        ("wi-fi", "WiFi", "en", "variant"),
        ("mouse", "mice", "en", "variant"),
        ("Haus", "Häuser", "de", "variant"),
        ("Moscow", "Москва", "en", "translation"),
        ("α-amylase", "ptyalin", "en", "synonym"),
        ("mot de passe", "password", "fr", "translation"),
        ("cortafuegos", "firewall", "es", "translation"),
    ],
)
def test_kinds(first, second, language, kind):
    assert kind_of(first, second, language) == kind_of(second, first, language) == kind


def test_the_fewer_liberties_an_abbreviation_takes_the_better_it_fits():
    longs = ["write-ahead log", "write-ahead transaction log", "redo log"]
    exact, skipping, none = (abbreviation_fit("WAL", long) for long in longs)
    assert exact == 1 > skipping > none == 0


def test_a_german_compound_gives_a_letter_for_each_part():
    assert abbreviation_fit("KKW", "Kernkraftwerk", get_language("de")) == 1 > abbreviation_fit("KKW", "Kernkraftwerk")


@given(st.text("ABX23-s", max_size=6), st.text("abx23 -é(", max_size=30))
def test_a_fit_is_a_share(short, long):
    assert 0 <= abbreviation_fit(short, long) <= 1


@pytest.mark.parametrize(
    ("language", "first", "second", "same"),
    [
        ("en", "organisation", "organization", True),
        ("en", "haemoglobin", "hemoglobin", True),
        ("en", "__aexit__", "__exit__", False),
        ("en", "aiter", "iter", False),
        ("en", "poet", "pet", False),
        ("de", "Photographie", "Fotografie", True),
        ("fr", "connaître", "connaitre", True),
        ("fr", "côte", "cote", False),
        ("es", "obscuro", "oscuro", True),
        ("fi", "colour", "color", False),
    ],
)
def test_respellings(language, first, second, same):
    key = get_language(language).respelling_key
    assert (key(first) == key(second)) == same


def test_singulars():
    terms = ["shelves", "lenses", "hard drives", "SSDs", "physics", "walked", "glass"]
    assert list(map(ENGLISH.singular, terms)) == ["shelf", "lens", "hard drive", "SSD", None, None, None]


def test_numbered_siblings():
    assert differ_in_number("iPhone 14", "iPhone 15")
    assert not differ_in_number("World War 2", "World War II")


def test_an_unknown_language_claims_nothing():
    plain = get_language("xx")
    assert plain.code not in LANGUAGES and ENGLISH.lemma("Mice") == "mouse"
    assert (plain.lemma("Mice"), plain.is_word("mice"), plain.parts_of_speech("mice")) == ("mice", False, UNKNOWN)


def test_the_languages_import_no_library():
    check = "import sys, synet.text.languages; print({'numpy', 'simplemma', 'rjieba', 'polars'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", check], capture_output=True, text=True).stdout == "set()\n"
