"""The kind of a pair: synonym, abbreviation, spelling or variant."""

import re

from rapidfuzz.distance import Levenshtein

from synet.records import Kind
from synet.text.abbreviation import abbreviation_fit, looks_short
from synet.text.languages import ENGLISH
from synet.text.words import are_variants, fold, has_han, simplify, without_accents

_NUMBER = re.compile(r"\d+|\b[IVX]+\b")


def kind_of(first: str, second: str, language: str = "en") -> Kind:
    """What sort of pair two terms make, given that they mean the same."""
    if are_variants(first, second, language):
        return "variant"
    short, long = sorted((first, second), key=len)
    if has_han(short) and has_han(long):
        short, long = simplify(short), simplify(long)
        if short == long:
            return "spelling"
        letters = iter(long)
        return "abbreviation" if all(character in letters for character in short) else "synonym"
    plain_short, plain_long = (re.sub(r"\W", "", without_accents(fold(term))) for term in (short, long))
    if looks_short(short.replace(" ", "")) and (short.isupper() or abbreviation_fit(short, long) >= 0.4):
        return "abbreviation" if len(plain_long) > len(plain_short) + 2 else "spelling"
    close = Levenshtein.distance(plain_short, plain_long) <= min(3, (len(plain_long) + 2) // 4)
    return "spelling" if close else "synonym"


def respelling_key(term: str) -> str:
    """A key that English terms share if they differ by accents, or by a regular change such as -our and -or."""
    return ENGLISH.respelling_key(term)


def differ_in_number(first: str, second: str) -> bool:
    """Whether two terms are numbered siblings, such as iPhone 14 and iPhone 15, or Henry IV and Henry V."""
    numbers = [_NUMBER.findall(term) for term in (first, second)]
    same_style = all(numbers) and numbers[0][0].isdigit() == numbers[1][0].isdigit()
    return same_style and numbers[0] != numbers[1] and fold(_NUMBER.sub("", first)) == fold(_NUMBER.sub("", second))
