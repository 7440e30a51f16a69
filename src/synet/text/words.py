"""What can be told about terms from their spelling alone."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

from rapidfuzz.distance import Indel

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_HAN = re.compile(f"[{HAN}]")
_SHORT_WORDS = 14
_JOINERS = re.compile(r"[\s\-‐‑–.'’·・]+")


def fold(term: str) -> str:
    """The term as a search engine that ignores case sees it."""
    return term.lower() if term.isascii() else unicodedata.normalize("NFKC", term).lower().replace("’", "'")


def has_han(text: str) -> bool:
    """Whether the text has a Chinese character."""
    return not text.isascii() and _HAN.search(text) is not None


@cache
def _simplify_character(character: str) -> str:
    simple: str = _converter().convert(character)
    return simple if len(simple) == 1 else character


@cache
def _converter() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")


def simplify(text: str) -> str:
    """Chinese in the simplified script, character by character, so that offsets into the text still hold."""
    return text.translate({ord(c): _simplify_character(c) for c in set(_HAN.findall(text))})


@lru_cache(maxsize=1 << 20)
def lemma(word: str, language: str = "en") -> str:
    """The dictionary form of one word, in lower case. Where we have no dictionary, it is the word."""
    import simplemma

    word = word.lower()
    try:
        return simplemma.lemmatize(word, lang=language).lower() if len(word) > 2 and word.isalpha() else word
    except ValueError:
        return word


@lru_cache(maxsize=1 << 20)
def variant_key(term: str, language: str = "en") -> str:
    """A key that the inflections, cases and hyphenations of a term share."""
    words = _JOINERS.split(fold(term.removesuffix("s") if re.fullmatch("[A-Z]{2,}s", term) else term))
    return "".join(words if term.isupper() else (lemma(word, language) for word in words))


def are_variants(first: str, second: str, language: str = "en") -> bool:
    """Whether two terms differ only in inflection, case or hyphenation."""
    # Only a short word changes beyond recognition (went, go), and the dictionary is slow.
    if len(first) + len(second) > _SHORT_WORDS and Indel.normalized_similarity(first, second, processor=fold) < 0.4:
        return False
    # A dictionary form may have another of its own: Häuser is Haus, and haus is hausen.
    ours, theirs = ({_JOINERS.sub("", fold(term)), variant_key(term, language)} for term in (first, second))
    return not ours.isdisjoint(theirs)


def without_accents(text: str) -> str:
    """The text with its diacritics left off."""
    if text.isascii():
        return text
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
