"""A language as one object."""

import re
from dataclasses import dataclass

from synet.text.speech import UNKNOWN
from synet.text.words import fold, lemma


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

    def tokens(self, term: str) -> list[str]:
        """The words of a term."""
        return term.split()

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

    def parts_of_speech(self, term: str) -> int:
        """The bits of `speech`. A term that we know nothing of has every bit, so that no filter removes it."""
        return UNKNOWN

    def roles(self, term: str) -> int:
        """The parts that a term can play in a sentence, which two terms must share to stand for each other."""
        return self.parts_of_speech(term)

    def respelling_key(self, term: str) -> str:
        """A key that terms share if they differ by a regular change of spelling. Names in code have one spelling."""
        key = fold(term)
        for pattern, replacement in self.respellings if re.fullmatch(r"(?:[^\W\d_]|[ '-])+", key) else ():
            key = re.sub(pattern, replacement, key)
        return key
