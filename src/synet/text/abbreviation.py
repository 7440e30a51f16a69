"""How well one term abbreviates another."""

import re
from functools import cache, lru_cache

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
    # A number may count the letters left out, or the letter before it: i18n, W3C.
    counted = re.fullmatch(r"([a-zA-Z])(\d+)([a-z])", short)
    if counted and re.fullmatch(rf"(?i){counted[1]}\w{{{int(counted[2]) % 100}}}{counted[3]}", long):
        return 1.0
    repeated = re.sub(r"([A-Z])([2-4])(?!\d)", lambda found: found[1] * int(found[2]), short)
    return max(_fit(form, long, language) for form in {short, repeated})


def _fit(short: str, long: str, language: Language) -> float:
    letters = _LETTER.findall(fold(without_accents(re.sub(r"(?<=[A-Z\d])s$", "", short))))
    parts = (part for word in re.findall(r"[^\W_]+", long) for part in language.compound_parts(word))
    words = [fold(word) for word in _PART.findall(without_accents(" ".join(parts)))]
    if len(letters) < 2 or not 0 < len(words) <= _MOST_WORDS or len(long) < len(short) + 3 or short in long.split():
        return 0.0
    small = [word in _SMALL or word in language.function_words for word in words]
    initials = [word if word.isdigit() else word[0] for word, skip in zip(words, small, strict=True) if not skip]
    if letters == initials:
        return 1.0
    fits = [_OTHER_ORDER if sorted(letters) == sorted(initials) else 0.0, _in_order(letters, words, small)]
    # A symbol puts the noun first: Vmax, maximum velocity.
    if re.fullmatch("[A-Z][a-z]+", short) and len(words) > 1 and words[-1][0] == letters[0]:
        fits.append(_OTHER_ORDER * _in_order(letters, [words[-1], *words[:-1]], [False, *small[:-1]]))
    return max(fits)


def _in_order(letters: list[str], words: list[str], small: list[bool]) -> float:
    """Two quick bounds spare most terms the search."""
    plain = "".join(filter(str.isalpha, letters))
    if LCSseq.similarity(plain, "".join(words)) < len(plain) - (len(letters) > 2):
        return 0.0
    strangers = sum(
        len(word) > 3 and word[0] not in plain and not skip for word, skip in zip(words, small, strict=True)
    )
    if strangers > 1 + len(letters) // 4:
        return 0.0
    return max(0.0, 1 - _cost(letters, words, small) / len(letters))


def _cost(letters: list[str], words: list[str], small: list[bool]) -> float:
    """Of the cheapest way to find the letters in the words."""

    @cache
    def rest(letter: int, place: int, offset: int) -> float:
        """Of the letters from `letter` on, once `offset` letters of the word at `place` are behind us."""
        if place == len(words):
            return (len(letters) - letter) * _MISSING_LETTER
        word = words[place]
        # Only a locant may go before the first letter: 2,4-dinitrotoluene, L-arginine.
        if len(word) == 1 or word.isdigit() or word in LOCANTS or (letter and small[place]):
            skip = _SKIPPED_SMALL_WORD
        else:
            skip = _UNMATCHED if not letter else _SKIPPED_WORD if place < len(words) - 1 else _SKIPPED_LAST_WORD
        best = rest(letter, place + 1, 0) + (0.0 if offset else skip)
        if letter == len(letters):
            return best
        sign = letters[letter]
        if letter and not offset:
            best = min(best, _MISSING_LETTER + rest(letter + 1, place, offset))
        if not offset and sign in _READINGS and (reading := re.match(_READINGS[sign], word)):
            best = min(best, rest(letter + 1, place, reading.end()))
        at = word.find(sign, offset)
        while at >= 0:
            opening = 0.0 if at == 0 or word.isdigit() else _INNER_OPENING
            step = opening if not offset else _NEXT_LETTER if at == offset else _INNER_LETTER
            best = min(best, step + rest(letter + 1, place, at + len(sign)))
            at = word.find(sign, at + 1)
        return best

    return rest(0, 0, 0)
