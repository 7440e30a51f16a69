"""A language as one object."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from synet.text.languages.grammar import Grammar
from synet.text.speech import ADJECTIVE, ADVERB, NOUN, PLURAL, UNKNOWN
from synet.text.words import fold, lemma

_IN_LETTERS = re.compile(r"(?:[^\W\d_]|[ '-])+")


def words(listed: str) -> frozenset[str]:
    """The words of a list that is written with spaces between them."""
    return frozenset(listed.split())


@dataclass(frozen=True, eq=False)
class Language:
    """The defaults claim nothing, and so serve for any language. Dictionaries are opened at their first use."""

    code: str
    """ISO 639-1."""
    name: str
    function_words: frozenset[str] = frozenset()
    """The common words that name nothing, in lower case."""
    ands: frozenset[str] = frozenset()
    ors: frozenset[str] = frozenset()
    ofs: frozenset[str] = frozenset()
    """The function words that stand inside terms: bill *of* lading."""
    stemmer: str | None = None
    """Snowball's name for it."""
    encoder: str | None = None
    """The default encoder's name on the Hugging Face hub."""
    respellings: tuple[tuple[str, str], ...] = ()
    """Regular changes between accepted spellings, each a pattern and its replacement."""
    spaced: bool = True
    """Whether spaces part its words."""
    capitalises_nouns: bool = False
    grammar: Grammar = field(default_factory=Grammar)

    def tokens(self, term: str) -> list[str]:
        """The words of a term."""
        return term.split()

    def compound_parts(self, word: str) -> list[str]:
        """The words that are written together in this one."""
        return [word]

    def singular(self, term: str) -> str | None:
        """The singular of a plural noun, or of a phrase that ends in one."""
        return None

    def citation_form(self, term: str, before: str, title: str) -> str:
        """A term without the endings that its sentence gave it. `before` is the word before it, and `title` is that
        of its document."""
        return term

    def lemma(self, word: str) -> str:
        """The dictionary form of one word, in lower case."""
        return lemma(word, self.code)

    def is_word(self, word: str) -> bool:
        """Whether the dictionary has the word. False if we have no dictionary."""
        import simplemma

        try:
            return simplemma.is_known(word, lang=self.code)
        except ValueError:
            return False

    def is_proper(self, word: str) -> bool:
        """Whether a word is a name, and no common word."""
        return word[:1].isupper() and not self.is_word(word if self.capitalises_nouns else word.lower())

    def parts_of_speech(self, term: str) -> int:
        """The bits of `speech`. A term that we know nothing of has every bit, so that no filter removes it."""
        return UNKNOWN

    def roles(self, term: str) -> int:
        """The parts that a term can play in a sentence, which two terms must share to stand for each other."""
        return self.parts_of_speech(term)

    def is_adverb(self, word: str) -> bool:
        return word.islower() and self.parts_of_speech(word) == ADVERB

    def is_verb(self, word: str) -> bool:
        return not self.parts_of_speech(word) & (NOUN | PLURAL | ADJECTIVE | ADVERB)

    def ends_term(self, before: str, word: str, following: str) -> bool:
        """Whether a word in lower case can be no part of a term. `following` is empty unless it is a content word."""
        return before not in self.ofs and (self.is_adverb(word) or self.is_verb(word))

    def respelling_key(self, term: str) -> str:
        """A key that terms share if they differ by a regular change of spelling. Names in code have one spelling."""
        key = fold(term)
        for pattern, replacement in self._respellings if _IN_LETTERS.fullmatch(key) else ():
            key = pattern.sub(replacement, key)
        return key

    @cached_property
    def _respellings(self) -> list[tuple[re.Pattern[str], str]]:
        return [(re.compile(pattern), replacement) for pattern, replacement in self.respellings]
