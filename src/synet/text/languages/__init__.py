"""What synet knows of each language. To add one, write its file and put it in `LANGUAGES`."""

from collections.abc import Collection
from functools import cache

from synet.text.languages.base import Language
from synet.text.languages.chinese import CHINESE
from synet.text.languages.english import ENGLISH
from synet.text.languages.french import FRENCH
from synet.text.languages.german import GERMAN
from synet.text.languages.spanish import SPANISH
from synet.text.words import has_han

__all__ = ["CHINESE", "ENGLISH", "LANGUAGES", "Language", "get_language", "language_by_script"]

LANGUAGES = {language.code: language for language in (ENGLISH, CHINESE, GERMAN, FRENCH, SPANISH)}


@cache
def get_language(code: str) -> Language:
    """The language with this ISO 639-1 code. One that is not in the table has a dictionary at most."""
    return LANGUAGES.get(code) or Language(code, code)


def language_by_script(terms: Collection[str]) -> Language:
    """For terms that come without a text: Chinese if most have Chinese characters, and otherwise English."""
    return CHINESE if 2 * sum(map(has_han, terms)) > len(terms) else ENGLISH
