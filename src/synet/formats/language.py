"""The language of a synonym file, so that what we know of English is not applied to another."""

import re
from collections import Counter
from collections.abc import Sequence

from synet.formats.entries import Entry, terms_of
from synet.records import SynonymSet
from synet.text.languages import ENGLISH, get_language

_ENTRIES, _TERMS, _ENOUGH_WORDS = 500, 4, 60


def sample_of(entries: Sequence[Entry]) -> Sequence[Entry]:
    """A few hundred entries from all over a file."""
    return entries[:: len(entries) // _ENTRIES + 1]


def language_of(entries: Sequence[Entry]) -> str:
    """The ISO code of the terms' language: English, unless their tags or their words show another.

    A vocabulary that is tagged in several languages counts as English if that is one of them.
    """
    sample = sample_of(entries)
    tagged = [entry for entry in sample if isinstance(entry, SynonymSet) and entry.languages]
    if 2 * len(tagged) > len(sample):
        tags = Counter(re.split("[-_]", tag.lower())[0] for group in tagged for _, tag in group.languages)
        return "en" if "en" in tags else tags.most_common(1)[0][0]
    text = " ".join(term for entry in sample for term in terms_of(entry)[:_TERMS]).lower()
    words = re.findall(r"[^\W\d_]{4,}|[^\W\d_a-z]+", text)
    english = sum(ENGLISH.is_word(word) for word in words)
    if english >= 0.8 * len(words):
        return "en"
    from synet.text.detection import detect_language

    # The detector answers "en" for a few words. Repeated they get its best guess, which a dictionary must bear out.
    guess = detect_language(f"{text} " * (_ENOUGH_WORDS // len(words) + 1))
    if 2 * sum(map(str.isascii, words)) < len(words):
        return guess
    return guess if sum(map(get_language(guess).is_word, words)) > 1.25 * english + 1 else "en"
