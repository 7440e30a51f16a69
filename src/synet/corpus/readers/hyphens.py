"""Mend the words that typesetting broke: at a line's end, or into a ligature."""

import re
import unicodedata
from functools import cached_property

from synet.text.languages import ENGLISH, GERMAN, LANGUAGES, Language

_BREAK = re.compile(r"-(?<=[^\W_]-)(?:[ \t]*\r?\n[ \t]*| (?=[^\W\dA-Z_]))([^\W_]+)(-?)")
"""A hyphen that ends a line, or that did before some tool joined the lines with a space."""
_SOFT_BREAK = re.compile("\u00ad[ \t]*\r?\n[ \t]*")
_LAST_WORD = re.compile(r"(?<![^\W_])([^\W_]++)\Z")
_LIGATURES = {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_SUSPENDING = frozenset({"and", "or", "nor", "to", "versus", "vs", "und", "oder", "bzw", "sowie", "bis", "als", "noch"})
"""These follow a hyphen that waits for its word: pre- and post-war, Ein- und Ausgang."""
_COLOUR_CODE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
_WORD = re.compile(r"\w+")
_NEARBY = 30_000
"""Characters on each side of a break, in which the word is looked for."""


def mend_words(text: str) -> str:
    """Join `pene-`/`trating`, keep the hyphen of `high-`/`density`, spell `ﬁ` as `fi`, and drop colour codes."""
    if "\x1b" in text:
        text = _COLOUR_CODE.sub("", text)
    if not text.isascii():
        for ligature in filter(text.__contains__, _LIGATURES):
            text = text.replace(ligature, _LIGATURES[ligature])
        if "\u00ad" in text or "\u2010" in text:
            text = _SOFT_BREAK.sub("", text.replace("\u2010\n", "-\n"))
    return _BREAK.sub(_Mender(text).mend, text) if _BREAK.search(text) else text


class _Mender:
    """Judges each break by a dictionary, and by how the text itself writes the word elsewhere."""

    def __init__(self, text: str) -> None:
        self._text, self._place = text, 0
        self._hyphenates = False
        """Whether the text has been seen to break words, and not only to wrap at their own hyphens."""

    @cached_property
    def _language(self) -> Language:
        places = range(0, len(self._text), max(300, len(self._text) // 10))
        sample = " ".join(self._text[place : place + 300] for place in places)
        words = set(_WORD.findall(sample))
        spaced = [language for language in LANGUAGES.values() if language.spaced]
        return max(spaced, key=lambda language: len(language.function_words & words) + 2 * (language is ENGLISH))

    def _is_nearby(self, word: str) -> bool:
        """Whether the word stands whole near the break, with a small or a capital first letter."""
        text, start, end = self._text, max(0, self._place - _NEARBY), self._place + _NEARBY
        while (found := text.find(word[1:], start + 1, end) - 1) >= 0:
            before, start = text[found - 1 : found], found + len(word)
            if text[found].lower() == word[0].lower() and not (before.isalpha() or text[start : start + 1].isalpha()):
                return True
        return False

    def _is_whole(self, word: str) -> bool:
        return self._is_nearby(word) or (self._language is not GERMAN and self._language.is_word(word))

    def mend(self, gap: re.Match[str]) -> str:
        self._place = gap.start()
        before = self._text[max(0, gap.start() - 40) : gap.start()]
        left, right, ends_line = _LAST_WORD.findall(before)[0], gap[1], "\n" in gap[0]
        if right in _SUSPENDING and not (ends_line and self._is_whole(left + right)):
            joint = "- "
        elif ends_line:
            in_compound = before.endswith("-" + left) or gap[2] == "-"
            joint = "-" if self._keeps_hyphen(left, right, in_compound=in_compound) else ""
            self._hyphenates |= not joint
        else:
            joint = "" if self._was_one_word(left, right) else "- "
        return joint + right + gap[2]

    def _keeps_hyphen(self, left: str, right: str, *, in_compound: bool) -> bool:
        # Nobody breaks off one letter, nor a word where its case changes: e-mail, non-English, RNA-binding.
        is_one_case = right.isupper() if left.isupper() else right[0].islower()
        if min(len(left), len(right)) < 2 or not (left + right).isalpha() or not is_one_case:
            return True
        joined, hyphenated = left + right, f"{left}-{right}"
        if self._language is GERMAN:  # It writes its compounds as one word, and no dictionary has them all.
            return self._is_nearby(hyphenated) and not self._is_nearby(joined)
        is_word = self._language.is_word
        is_known, are_words = is_word(joined.lower()), is_word(left) and is_word(right)
        if (is_known and not are_words) or self._is_nearby(joined):
            return False
        if self._is_nearby(hyphenated):
            return True
        if is_known:
            return is_word(hyphenated.lower())
        return in_compound or are_words or (is_word(left) and not self._hyphenates)

    def _was_one_word(self, left: str, right: str) -> bool:
        """Inside a line a hyphen may be a dash, so the halves must make a word and not both be words themselves."""
        if min(len(left), len(right)) < 2 or not (left[1:] + right).islower() or not (left + right).isalpha():
            return False
        language = self._language
        if right in language.function_words and language.is_word(left):
            return False
        return language.is_word(left + right) and not (language.is_word(left) and language.is_word(right))
