"""How well one term abbreviates another."""

import re
from functools import cache

from synet.text.words import FUNCTION_WORDS, without_accents

_SHORT = re.compile(r"(?=.*[^\W\d_])[^\W_][\w.&/+-]{1,11}")
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_]+")
_FOREIGN_LINKS = frozenset(
    ["de", "la", "le", "du", "des", "del", "di", "da", "do", "der", "und", "für", "y", "e", "et"]
)
_SMALL = FUNCTION_WORDS | _FOREIGN_LINKS | {"s", "d", "l"}
_SKIPPED_SMALL_WORD, _INNER_LETTER, _NEXT_LETTER, _SKIPPED_WORD, _UNMATCHED = 0.05, 0.5, 0.2, 1.0, 99.0


def looks_short(term: str) -> bool:
    """Whether a term has the shape of an abbreviation: WAL, mRNA, Ph.D., rpm."""
    capitals = sum(map(str.isupper, term))
    return bool(_SHORT.fullmatch(term)) and (capitals >= 2 or len(term) <= (4 if capitals else 5))


def abbreviation_fit(short: str, long: str) -> float:
    """1 when the letters of `short` are the initials of `long`, less for each liberty, and 0 if not in it."""
    if re.fullmatch(r".*[A-Z\d]s", short):
        short = short[:-1]
    letters = [c for c in without_accents(short).lower() if c.isalnum()]
    words = [word.lower() for word in _PART.findall(without_accents(long))]
    if len(letters) < 2 or not words or len(words) > 24 or len(long) < len(short) + 3 or short in long.split():
        return 0.0
    rest = iter("".join(words))
    if not all(letter in rest for letter in letters):
        return 0.0

    @cache
    def cost(letter: int, word: int, offset: int) -> float:
        """Of matching the rest of the letters, once `offset` letters of `word` are behind us."""
        if word == len(words):
            return 0.0 if letter == len(letters) else _UNMATCHED
        skip = 0.0 if offset else _SKIPPED_SMALL_WORD if words[word] in _SMALL else _SKIPPED_WORD
        best = cost(letter, word + 1, 0) + (_UNMATCHED if (word, offset) == (0, 0) else skip)
        if letter < len(letters):
            for at in range(offset, len(words[word])):
                opens = at == 0 or words[word][: at + 1] == "ex"
                if words[word][at] == letters[letter] and (offset or opens):
                    step = 0.0 if opens else _NEXT_LETTER if at == offset else _INNER_LETTER
                    best = min(best, step + cost(letter + 1, word, at + 1))
        return best

    return max(0.0, 1 - cost(0, 0, 0) / len(letters))
