"""Mark the ends of a paragraph's sentences, and the words of its Chinese."""

import re
import unicodedata
from itertools import accumulate, pairwise

import sentencex

from synet.corpus.tokeniser import GLUE, SENTENCE_END
from synet.words import HAN, simplify

_HAN_RUN = re.compile(f"[{HAN}]{{2,}}")
_SURROGATE = re.compile("[\ud800-\udfff]")


def mark_sentences(paragraph: str) -> str:
    """One paragraph, with `SENTENCE_END` between its sentences."""
    if not paragraph.isascii():
        paragraph = unicodedata.normalize("NFC", paragraph)
    try:
        sentences = sentencex.segment("en", paragraph)
    except UnicodeEncodeError:  # JSON can hold half of an emoji.
        sentences = sentencex.segment("en", _SURROGATE.sub("\ufffd", paragraph))
    # A dot after a space opens a name such as .NET.
    return SENTENCE_END.join(sentences).replace(" ." + SENTENCE_END, " .")


def glue_words(text: str, words: set[str]) -> str:
    """The text with `GLUE` inside each Chinese word. Those words are added to `words`."""

    def glue(run: re.Match[str]) -> str:
        import rjieba

        # The segmenter's dictionary is in the simplified script.
        ends = accumulate(map(len, rjieba.cut(simplify(run[0]))), initial=0)
        pieces = [run[0][start:end] for start, end in pairwise(ends)]
        words.update(piece for piece in pieces if len(piece) > 1)
        return "".join(map(GLUE.join, pieces))

    return text if text.isascii() else _HAN_RUN.sub(glue, text)
