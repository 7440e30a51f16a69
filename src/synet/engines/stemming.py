"""Stemmers that give the stems of Lucene and PostgreSQL, which run older algorithms than Snowball's latest."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from synet.core.errors import SynetError

_SNOWBALL_2 = {"porter2": "english"} | {name: name for name in ("danish", "french", "german", "norwegian", "swedish")}
"""The stemmers that Snowball 3 changed."""
_UMLAUTS = {"ae": "ä", "oe": "ö", "ue": "ü"}
_SPELT_UMLAUT = re.compile("[ao]e|(?<![qaeiouyäöü])ue")
_ENDS_IN_Y = re.compile(r"(bl|log)(y|i|ie[sd]|[iy]s|ying|yed)$")
_HAS_SYLLABLE = re.compile("([aeiou]|[^aeiou]y(?!y))[^aeiou]")
_RARE_DOUBLE = re.compile(r"([chjkqvwx])\1(ed|ing)s?$")


@cache
def stemmer(name: str) -> Callable[[list[str]], list[str]]:
    """The function that stems a list of words."""
    import Stemmer
    from py_rust_stemmers import SnowballStemmer

    if name == "english":
        porter = lru_cache(1 << 18)(_lucene_porter(Stemmer.Stemmer("porter").stemWord))
        return lambda words: list(map(porter, words))
    if name in _SNOWBALL_2:
        stem: Callable[[list[str]], list[str]] = SnowballStemmer(_SNOWBALL_2[name]).stem_words
        return (lambda words: stem(list(map(_with_umlauts, words)))) if name == "german" else stem
    if name not in Stemmer.algorithms():
        known = ", ".join(sorted({*Stemmer.algorithms(), *_SNOWBALL_2}))
        raise SynetError(f"There is no stemmer named '{name}'. Choose one of: {known}.")
    stem = Stemmer.Stemmer("dutch_porter" if name == "dutch" else name).stemWords
    return stem


def known_stemmer(name: str) -> str | None:
    """The name, if we have such a stemmer."""
    import Stemmer

    return name if name in _SNOWBALL_2 or name in Stemmer.algorithms() else None


def snowball_name(language: str) -> str | None:
    """Our name for the stemmer that Lucene's Snowball filter has for a language."""
    return known_stemmer({"english": "porter2", "german2": "german"}.get(language.lower(), language.lower()))


def _with_umlauts(word: str) -> str:
    return _SPELT_UMLAUT.sub(lambda found: _UMLAUTS[found[0]], word)


def _lucene_porter(published: Callable[[str], str]) -> Callable[[str], str]:
    """Lucene follows Porter's own program, which departs from his paper for short words, -bly, -logy and -kking."""

    def stem(word: str) -> str:
        if len(word) < 3:
            return word
        found = published(word)
        if (ending := _ENDS_IN_Y.search(word)) and _HAS_SYLLABLE.search(word, 0, ending.start()):
            return published(found[:-1] + "e" * (ending[1] == "bl")) if found.endswith(("bli", "logi")) else found
        return found[:-1] if found != word and found[-1] == found[-2:-1] and _RARE_DOUBLE.search(word) else found

    return stem
