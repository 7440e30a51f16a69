"""The kind of a pair: synonym, abbreviation, spelling, variant or translation."""

import re

from rapidfuzz.distance import Levenshtein

from synet.records import Kind
from synet.text.abbreviation import abbreviation_fit, looks_short
from synet.text.languages import ENGLISH, Language, get_language
from synet.text.speech import UNKNOWN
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
    if _is_latin(short) != _is_latin(long):
        latin = short if _is_latin(short) else long
        return "abbreviation" if looks_short(latin) and latin.isupper() else "translation"
    plain_short, plain_long = (re.sub(r"\W", "", without_accents(fold(term))) for term in (short, long))
    is_short = any(looks_short(word) and word[1:] != word[1:].lower() for word in short.split()) or looks_short(short)
    if is_short and (short.isupper() or abbreviation_fit(short, long) >= 0.4):
        return "abbreviation" if len(plain_long) > len(plain_short) + 2 else "spelling"
    close = Levenshtein.distance(plain_short, plain_long) <= min(3, (len(plain_long) + 2) // 4)
    if close:
        return "spelling"
    english = {_is_english(term, get_language(language)) for term in (short, long)}
    return "translation" if english == {True, False} else "synonym"


def _is_latin(term: str) -> bool:
    return not has_han(term) and not re.fullmatch("[^A-Za-z]*[\u0370-\u1dff\u2e80-\ud7ff][^A-Za-z]*", term)


def _is_english(term: str, language: Language) -> bool | None:
    """In a text of another language, whether a term is English or is of that language. None for a name."""
    if language is ENGLISH or not language.spaced:
        return None
    words = re.findall(r"[^\W\d_]+", term)
    if all(language.is_word(word) or language.is_word(word.lower()) for word in words):
        return False
    return all(ENGLISH.parts_of_speech(word.lower()) != UNKNOWN for word in words) or None


def differ_in_number(first: str, second: str) -> bool:
    """Whether two terms are numbered siblings, such as iPhone 14 and iPhone 15, or Henry IV and Henry V."""
    numbers = [_NUMBER.findall(term) for term in (first, second)]
    same_style = all(numbers) and numbers[0][0].isdigit() == numbers[1][0].isdigit()
    return same_style and numbers[0] != numbers[1] and fold(_NUMBER.sub("", first)) == fold(_NUMBER.sub("", second))
