"""A sentence as the patterns read it."""

from bisect import bisect_left
from collections import defaultdict
from functools import lru_cache
from itertools import accumulate
from operator import sub

from synet.sources.definitions.finds import Stretch
from synet.text.languages import Language

QUOTES = {'"': '"', "“": "”", "‘": "’", "'": "'", "«": "»", "„": "“", "‚": "‘", "»": "«"}
"""Each opening mark, with the one that closes it."""

_PLAIN = {"（": "(", "）": ")", "，": ",", "；": ";", "：": ":", "’s": "'s"}


class Sentence(defaultdict[int, str]):
    """A sentence's tokens and their offsets. Outside the sentence, every token is the empty string.

    It is a dictionary because the patterns do little else than index it.
    """

    def __init__(self, tokens: list[str], language: Language) -> None:
        self.language, self.grammar = language, language.grammar
        self.text = "".join(tokens)
        self.ends = list(accumulate(map(len, tokens)))
        self.words = list(map(str.lstrip, tokens))
        self.starts = list(map(sub, self.ends, map(len, self.words)))
        if not self.text.isascii():
            self.words = [_PLAIN.get(word) or word[0] + word[1:].replace("’", "'") for word in self.words]
        super().__init__(str, enumerate(self.words))

    def token_at(self, offset: int) -> int:
        """The first token that starts at this character offset or after it."""
        return bisect_left(self.starts, offset)

    def stretch(self, first: int, end: int, edge: str) -> Stretch:
        return Stretch(self.starts[first], self.ends[end - 1], edge)

    def quote(self, stretch: Stretch) -> str:
        return self.text[stretch.start : stretch.end]

    @property
    def opening(self) -> int:
        """The first token, an article aside."""
        return int(self[0].lower() in self.grammar.articles)

    def is_name(self, i: int) -> bool:
        return self[i][:1].isdigit() or self[i] != self[i].lower()

    def is_spaced(self, i: int) -> bool:
        """Whether a space stands before the token."""
        return not 0 < i < len(self.words) or self.starts[i] > self.ends[i - 1]

    def is_content(self, i: int) -> bool:
        """A word that may stand at either end of a term."""
        word = self[i]
        if not word.lstrip(".")[:1].isalnum():
            return False
        if word.lower() not in self.language.function_words:
            return True
        if word in self.grammar.also_nouns:
            return self[i + 1] in ",.()" and self.is_content(i - 1)
        return word[0].isupper() and ((i > 0 and self[i - 1] != ":") or (word.isupper() and len(word.rstrip("'")) > 1))

    def is_adverb(self, i: int) -> bool:
        return self.is_content(i) and self.language.is_adverb(self[i])

    def ends_term(self, i: int) -> bool:
        """A content word that is no part of a term here, such as a verb."""
        word, before = self[i], self[i - 1].lower()
        if not word.islower():
            return False
        following = self[i + 1] if self.is_content(i + 1) else ""
        before = "" if before in self.grammar.articles or before in self.grammar.pointers else before
        return word in self.grammar.closers or self.language.ends_term(before, word, following)

    def is_inside_word(self, i: int) -> bool:
        """Punctuation that a term runs through: Hodgkin's, TCP/IP, Diffie–Hellman, J. Smith, St. Louis."""
        word = self[i]
        if word in ("'s", "&"):
            return True
        if self.is_spaced(i) or i == len(self.words) - 1:
            return False
        if word == ".":
            return len(self[i - 1]) <= 3 and self[i - 1][0].isupper() and self.is_name(i + 1)
        touches_next = not self.is_spaced(i + 1) and self[i + 1][0].isalnum()
        return (word in "/–-" and touches_next) or (
            word in "'’" and self[i - 1].endswith("s") and self.is_content(i + 1)
        )

    def edge(self, i: int) -> str:
        """The kind of boundary that a token makes."""
        return _edge(self[i], self.language)

    def opening_bracket(self, i: int) -> int | None:
        """The bracket that is open just before token `i`."""
        depth = 0
        for j in range(i - 1, -1, -1):
            depth += (self.words[j] in ")]") - (self.words[j] in "([")
            if depth < 0:
                return j
        return None

    def after_brackets(self, i: int) -> int:
        """The first token from `i` on that is not part of a bracketed aside."""
        depth = 0
        while self[i] in ("(", "[") or (depth and self[i]):
            depth += (self[i] in "([") - (self[i] in ")]")
            i += 1
        return i

    def before_brackets(self, end: int) -> int:
        """`end`, moved back over any bracketed asides and trade marks that stop there."""
        while self[end - 1] in (")", "]") and (opening := self.opening_bracket(end - 1)) is not None:
            end = opening
        return end - (self[end - 1] in ("®", "™"))


@lru_cache(maxsize=1 << 16)
def _edge(token: str, language: Language) -> str:
    word, grammar = token.lower(), language.grammar
    if word in (",", ";"):
        return "comma"
    if not word[:1].isalnum():
        return "stop"
    if word not in language.function_words:
        return "verb" if word in grammar.copulas or (token == word and language.is_verb(word)) else "cut"
    classes = {
        "conjunction": word in language.ands or word in language.ors,
        "of": word in language.ofs,
        "determiner": word in grammar.articles or word in grammar.pointers,
        "preposition": word in grammar.prepositions,
        "verb": word in grammar.copulas,
    }
    return next((edge for edge, holds in classes.items() if holds), "function")
