"""Which language a corpus is in."""

import re

from synet.text.words import HAN, has_han


def detect_language(sample: str) -> str:
    """The ISO 639-1 code of a corpus's main language."""
    import py3langid

    letters = [character for character in sample if character.isalpha()]
    han = sum(map(has_han, letters))
    kana = sum("\u3040" <= character <= "\u30ff" for character in letters)
    # One Chinese character says about as much as three Latin letters.
    if han * 3 > len(letters) - han:
        return "ja" if kana * 5 > han else "zh"
    others = re.sub(f"[{HAN}\u3000-\u303f\uff00-\uffef]", " ", sample)
    # Names and product codes alone are no sign of another language.
    words = [word for word in others.split() if word.isalpha() and not word[0].isupper()]
    return str(py3langid.classify(" ".join(words))[0]) if len(words) >= 30 else "en"
