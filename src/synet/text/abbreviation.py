"""How well one term abbreviates another."""

import re
from collections.abc import Sequence
from functools import lru_cache
from math import inf

from rapidfuzz.distance import LCSseq

from synet.text.languages import ENGLISH, Language
from synet.text.words import fold, without_accents

_SHORT = re.compile(r"(?=.*[^\W\d_])[^\W_][\w.&/+-]{1,11}")
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_]+")
_LETTER = re.compile(r"\d+|[^\W\d_]")
FOREIGN_LINKS = frozenset(
    "de la le du des del della di da do der den von van und für y e et el al ibn bin am d' l' &".split()  # noqa: SIM905
)
"""The small words inside names that a text in any language may quote."""
LOCANTS = frozenset(["alpha", "beta", "gamma", "delta", "omega", "cis", "tert"])
_SMALL = ENGLISH.function_words | FOREIGN_LINKS | {"s", "d", "l"}
_READINGS = {
    "1": "one|first|mono|i$",
    "2": "two|to$|second|double|di|bi|ii$",
    "3": "three|third|tri|iii$",
    "4": "four|for$|tetra|quad|iv$",
    "5": "five|fifth|penta|v$",
    "6": "six|hexa|vi$",
    "x": "ex|cross|trans|christ",
}
"""How the words start that a sign may stand for."""
_SKIPPED_SMALL_WORD, _SKIPPED_WORD, _SKIPPED_LAST_WORD = 0.05, 0.8, 0.6
_NEXT_LETTER, _INNER_LETTER, _INNER_OPENING, _MISSING_LETTER, _UNMATCHED = 0.2, 0.45, 1.0, 1.4, 99.0
_OTHER_ORDER = 0.8
_MOST_WORDS = 24


def looks_short(term: str) -> bool:
    """Whether a term has the shape of an abbreviation: WAL, mRNA, Ph.D., rpm."""
    capitals = sum(map(str.isupper, term))
    return bool(_SHORT.fullmatch(term)) and (capitals >= 2 or len(term) <= (4 if capitals else 5))


@lru_cache(maxsize=1 << 16)
def abbreviation_fit(short: str, long: str, language: Language = ENGLISH) -> float:
    """1 when the letters of `short` are the initials of `long`, less for each liberty, and 0 if not in it."""
    if short.isalpha():
        return _fit(short, long, language)
    # A number may count the letters left out, or the letter before it: i18n, W3C.
    counted = re.fullmatch(r"([a-zA-Z])(\d+)([a-z])", short)
    if counted and re.fullmatch(rf"(?i){counted[1]}\w{{{int(counted[2]) % 100}}}{counted[3]}", long):
        return 1.0
    repeated = re.sub(r"([A-Z])([2-4])(?!\d)", lambda found: found[1] * int(found[2]), short)
    return max(_fit(form, long, language) for form in {short, repeated})


@lru_cache(maxsize=1 << 14)
def _letters(short: str) -> tuple[str, ...]:
    return tuple(_LETTER.findall(fold(without_accents(re.sub(r"(?<=[A-Z\d])s$", "", short)))))


@lru_cache(maxsize=1 << 16)
def _words(chunk: str, language: Language) -> tuple[tuple[str, bool, str], ...]:
    """The words between two spaces. With each: whether it is small and, if not, its initial."""
    parts = (part for word in re.findall(r"[^\W_]+", chunk) for part in language.compound_parts(word))
    words = map(fold, _PART.findall(without_accents(" ".join(parts))))
    sized = ((word, word in _SMALL or word in language.function_words) for word in words)
    return tuple((word, small, "" if small else word if word.isdigit() else word[0]) for word, small in sized)


def _fit(short: str, long: str, language: Language) -> float:
    letters, chunks = _letters(short), long.split()
    if len(letters) < 2 or len(long) < len(short) + 3 or short in chunks:
        return 0.0
    if not 0 < len(rows := [row for chunk in chunks for row in _words(chunk, language)]) <= _MOST_WORDS:
        return 0.0
    words, small, openings = zip(*rows, strict=True)
    if letters == (initials := tuple(filter(None, openings))):
        return 1.0
    fits = [_OTHER_ORDER if sorted(letters) == sorted(initials) else 0.0, _in_order(letters, words, small)]
    # A symbol puts the noun first: Vmax, maximum velocity.
    if len(words) > 1 and words[-1][0] == letters[0] and re.fullmatch("[A-Z][a-z]+", short):
        fits.append(_OTHER_ORDER * _in_order(letters, [words[-1], *words[:-1]], [False, *small[:-1]]))
    return max(fits)


def _in_order(letters: Sequence[str], words: Sequence[str], small: Sequence[bool]) -> float:
    """Two quick bounds spare most terms the search."""
    plain = "".join(filter(str.isalpha, letters))
    if LCSseq.similarity(plain, "".join(words)) < len(plain) - (len(letters) > 2):
        return 0.0
    strangers = sum(
        len(word) > 3 and word[0] not in plain and not skip for word, skip in zip(words, small, strict=True)
    )
    if strangers > 1 + len(letters) // 4:
        return 0.0
    return max(0.0, round(1 - _cost(letters, words, small) / len(letters), 9))


def _cost(letters: Sequence[str], words: Sequence[str], small: Sequence[bool]) -> float:
    """Of the cheapest way to find the letters in the words."""
    size = len(letters)
    # The least cost of each number of letters, with the words so far behind us.
    costs = [0.0] + [inf] * size
    for place, word in enumerate(words):
        # Only a locant may go before the first letter: 2,4-dinitrotoluene, L-arginine.
        is_number = word.isdigit()
        if len(word) == 1 or is_number or word in LOCANTS:
            first = later = _SKIPPED_SMALL_WORD
        else:
            first, later = _UNMATCHED, _SKIPPED_WORD if place < len(words) - 1 else _SKIPPED_LAST_WORD
            later = _SKIPPED_SMALL_WORD if small[place] else later
        after = [costs[0] + first]
        inside: list[
            tuple[int, float]
        ] = []  # the ways into this word: how many of its letters are passed, and the cost
        for letter, sign in enumerate(letters):
            cost, reached = costs[letter], []
            if letter and cost + _MISSING_LETTER < costs[letter + 1]:
                costs[letter + 1] = cost + _MISSING_LETTER
            if sign in _READINGS and (reading := re.match(_READINGS[sign], word)):
                reached.append((reading.end(), cost))
            at = word.find(sign)
            while at >= 0:
                best = cost if at == 0 or is_number else cost + _INNER_OPENING
                for offset, before in inside:
                    if offset <= at:
                        best = min(best, before + (_NEXT_LETTER if at == offset else _INNER_LETTER))
                reached.append((at + len(sign), best))
                at = word.find(sign, at + 1)
            inside, best = reached, costs[letter + 1] + later
            for _, cost in reached:
                best = min(best, cost)
            after.append(best)
        costs = after
    return min(cost + (size - letter) * _MISSING_LETTER for letter, cost in enumerate(costs))
