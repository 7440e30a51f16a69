"""What French and Spanish share: a word's ending and its dictionary form tell its part of speech."""

import re
from dataclasses import dataclass
from functools import lru_cache

from synet.text.languages.base import Language
from synet.text.speech import ADJECTIVE, ADVERB, NOUN, PAST, UNKNOWN, VERB


@dataclass(frozen=True, eq=False, kw_only=True)
class Romance(Language):
    infinitive: str
    participle: str
    adverb: str
    """Patterns for the endings of each."""

    def parts_of_speech(self, term: str) -> int:
        return _look_up(term.lower(), self)


@lru_cache(maxsize=1 << 18)
def _look_up(word: str, language: Romance) -> int:
    # A noun in -ment has a plural, and an adverb has none.
    if re.search(language.adverb, word) and not language.is_word(f"{word}s"):
        return ADVERB
    if not language.is_word(word):
        return UNKNOWN
    base = language.lemma(word)
    if not re.search(language.infinitive, base):
        return NOUN | ADJECTIVE
    if re.search(language.participle, word) and word != base:
        return ADJECTIVE | NOUN | PAST
    # So has a noun that looks like a verb: fichier, ordenador, filtre.
    has_plural = any(language.lemma(base + end) == base and language.is_word(base + end) for end in ("s", "es"))
    return NOUN | VERB if word.startswith(base) and has_plural else VERB
