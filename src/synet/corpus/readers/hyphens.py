"""Mend the words that typesetting broke: at a line's end, or into a ligature."""

import re
import unicodedata
from functools import cached_property

from synet.text.languages import ENGLISH, GERMAN, LANGUAGES, Language

_BREAK = re.compile(r"-(?<=[^\W_]-)(?:[ \t]*\r?\n[ \t]*| (?=[^\W\dA-Z_]))([^\W_]+)(-?)")
"""A hyphen that ends a line, or that did before some tool joined the lines with a space."""
_SOFT_BREAK = re.compile("\u00ad[ \t]*\r?\n[ \t]*")
_LAST_WORD = re.compile(r"(-?)([^\W_]+)$")
_LIGATURES = {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_SUSPENDING = frozenset({"and", "or", "nor", "to", "versus", "vs", "und", "oder", "bzw", "sowie", "bis", "als", "noch"})
"""These follow a hyphen that waits for its word: pre- and post-war, Ein- und Ausgang."""
_STOPS = '.,;:!?()[]"“”‘’'


def mend_words(text: str) -> str:
    """Join `pene-`/`trating`, keep the hyphen of `high-`/`density`, and spell `ﬁ` as `fi`."""
    if not text.isascii():
        for ligature, letters in _LIGATURES.items():
            text = text.replace(ligature, letters)
        text = _SOFT_BREAK.sub("", text.replace("\u2010\n", "-\n"))
    return _BREAK.sub(_Mender(text).mend, text) if _BREAK.search(text) else text


class _Mender:
    """Asks first how the text itself writes a word elsewhere, and then a dictionary."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._hyphenates = False
        """Whether the text has been seen to break words, and not only to wrap at their own hyphens."""

    @cached_property
    def _words(self) -> set[str]:
        return {word.strip(_STOPS).lower() for word in set(self._text.split())}

    @cached_property
    def _language(self) -> Language:
        def signs(language: Language) -> int:
            return len(language.function_words & self._words) + 2 * (language is ENGLISH)

        return max((language for language in LANGUAGES.values() if language.spaced), key=signs)

    def mend(self, gap: re.Match[str]) -> str:
        before = _LAST_WORD.search(self._text[max(0, gap.start() - 40) : gap.start()])
        assert before is not None
        left, right, ends_line = before[2], gap[1], "\n" in gap[0]
        if right in _SUSPENDING and not (ends_line and (left + right).lower() in self._words):
            joint = "- "
        elif ends_line:
            joint = "-" if self._keeps_hyphen(left, right, in_compound=bool(before[1] or gap[2])) else ""
            self._hyphenates |= not joint
        else:
            joint = "" if self._was_one_word(left, right) else "- "
        return joint + right + gap[2]

    def _keeps_hyphen(self, left: str, right: str, *, in_compound: bool) -> bool:
        # Nobody breaks off one letter, nor a word where its case changes: e-mail, non-English, RNA-binding.
        if min(len(left), len(right)) < 2 or not (left + right).isalpha() or left.isupper() != right[0].isupper():
            return True
        joined, hyphenated = (left + right).lower(), f"{left}-{right}".lower()
        if joined in self._words or hyphenated in self._words:
            return joined not in self._words
        if self._language is GERMAN:  # It writes its compounds as one word, and no dictionary has them all.
            return False
        is_word = self._language.is_word
        if is_word(joined):
            return is_word(hyphenated) and is_word(left) and is_word(right)
        return in_compound or (is_word(left) and (is_word(right) or not self._hyphenates))

    def _was_one_word(self, left: str, right: str) -> bool:
        """Inside a line a hyphen may be a dash, so the halves must make a word and not both be words themselves."""
        if min(len(left), len(right)) < 2 or not (left[1:] + right).islower() or not (left + right).isalpha():
            return False
        language = self._language
        if right in language.function_words and language.is_word(left):
            return False
        return language.is_word(left + right) and not (language.is_word(left) and language.is_word(right))
