"""Sentences and tokens.

A token keeps the space before it, so a sentence is exactly its tokens joined and no text is stored beside them.
Each Chinese character is a token, so that a term is found wherever the segmenter cuts. A character that continues
the segmenter's word has `GLUE` before it.
"""

import re
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import polars as pl
import sentencex

from synet.words import HAN, has_han, simplify

GLUE = "\x1f"
MAX_SENTENCE = 1000
"""Characters. A longer run of text without a full stop is cut at spaces."""

_LETTER = rf"[\p{{L}}\p{{N}}\p{{M}}_--{HAN}]"
_RUN = rf"(?:[0-9]+(?:,[0-9]+)+{_LETTER}*|{_LETTER}+)"  # 1,000 and 1,3-butadiene
_TOKEN = rf"""(?x)
    [\ {GLUE}]? [{HAN}]
  | \ ? (?: [\p{{Lu}}\p{{Ll}}] \. ){{2,}}                                     # U.S.
  | ['’] s (?-u:\b)                                                           # a possessive
  | (?: \ \.? )? {_RUN}                                            # .NET
    (?: [-‐‑.&] {_RUN} | ['’] (?: [{_LETTER}--s] | s {_LETTER} ) {_LETTER}* )*   # wi-fi, AT&T, O'Brien
    (?: \+\+ | [+\#] (?-u:\B) )?                                              # C++, C#
  | \ ? \S
"""
_UNSEEN = r"[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b\u200e\u200f\u202a-\u202e\ufeff]"
_HAN_RUN = re.compile(f"[{HAN}]{{2,}}")
_SURROGATE = re.compile("[\ud800-\udfff]")


def split_sentences(paragraph: str) -> Iterator[str]:
    """The sentences of one paragraph."""
    if not paragraph.isascii():
        paragraph = unicodedata.normalize("NFC", _SURROGATE.sub("\ufffd", paragraph))
    sentence = ""
    for piece in sentencex.segment("en", paragraph):
        sentence += piece
        if piece.endswith(" ."):  # The dot opens a name such as .NET.
            continue
        yield from _bounded(sentence)
        sentence = ""
    yield from _bounded(sentence)


def _bounded(sentence: str) -> list[str]:
    if len(sentence) > MAX_SENTENCE:
        return textwrap.wrap(sentence, MAX_SENTENCE, break_on_hyphens=False)
    return [sentence] if sentence.strip() else []


def tidy(texts: pl.Series) -> pl.Series:
    """Texts with single spaces and no invisible characters."""
    return texts.str.replace_all(_UNSEEN, "").str.replace_all(r"\s{2,}|[\s--\x20]", " ").str.strip_chars()


def segment(texts: pl.Series) -> pl.Series:
    """Tidy texts, with `GLUE` inside each Chinese word."""
    rows = texts.str.contains(f"[{HAN}]{{2}}").arg_true()
    if rows.is_empty():
        return texts
    return texts.clone().scatter(rows, [_HAN_RUN.sub(_glue_words, text) for text in texts.gather(rows)])


def _glue_words(run: re.Match[str]) -> str:
    import rjieba

    # The segmenter's dictionary is in the simplified script.
    ends = accumulate(map(len, rjieba.cut(simplify(run[0]))), initial=0)
    return "".join(GLUE.join(run[0][start:end]) for start, end in pairwise(ends))


def tokenise(texts: pl.Series) -> pl.Series:
    """A list of tokens for each tidy text."""
    return texts.str.extract_all(_TOKEN)


def tokenise_terms(terms: Sequence[str]) -> pl.Series:
    """A list of tokens for each term, as they would be inside a sentence."""
    return tokenise(" " + tidy(pl.Series(terms, dtype=pl.String).str.normalize("NFC")))


def fold_tokens(tokens: pl.Series) -> pl.Series:
    """The keys by which tokens are matched: `words.fold`, without the space or glue."""
    return tokens.str.strip_chars_start(" " + GLUE).str.normalize("NFKC").str.to_lowercase().str.replace_all("’", "'")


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
