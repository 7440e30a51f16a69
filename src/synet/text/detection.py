"""Which language a corpus is in."""

import re

from synet.text.languages import ENGLISH
from synet.text.words import HAN, has_han

_PLAINLY_ENGLISH = 1 / 3
"""With this share of English function words, a text is spared the half second that the detector takes to load."""


def detect_language(sample: str) -> str:
    """The ISO 639-1 code of a corpus's main language."""
    letters = [character for character in sample if character.isalpha()]
    han = sum(map(has_han, letters))
    kana = sum("\u3040" <= character <= "\u30ff" for character in letters)
    # One Chinese character says about as much as three Latin letters.
    if han * 3 > len(letters) - han:
        return "ja" if kana * 5 > han else "zh"
    others = re.sub(f"[{HAN}\u3000-\u303f\uff00-\uffef]", " ", sample)
    # Names and product codes alone are no sign of another language.
    words = [word for word in others.split() if word.isalpha() and not word[0].isupper()]
    if len(words) < 30 or sum(word in ENGLISH.function_words for word in words) >= _PLAINLY_ENGLISH * len(words):
        return ENGLISH.code

    import py3langid

    return str(py3langid.classify(" ".join(words))[0])
