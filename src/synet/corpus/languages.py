"""Which language each document of a corpus is in, by the function words among its tokens."""

from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from numpy.typing import NDArray

from synet.core.simd import kernel
from synet.text.detection import detect_language
from synet.text.languages import CHINESE, LANGUAGES
from synet.text.words import HAN

if TYPE_CHECKING:
    from synet.corpus.index import Corpus

_SAMPLE = 400
"""Tokens. Of a longer document about as many are looked at, from all over it."""
_WORD = 4
"""The votes of a function word. A Chinese character has one."""
_ENOUGH_TO_DETECT = 1000
"""Characters."""


def detect_languages(corpus: "Corpus") -> pl.Series:
    """A code for each document. One that gives too little sign of another language has the corpus's."""
    codes, main = list(LANGUAGES), corpus.language
    words = corpus.spellings.str.strip_chars_start(" ")
    # A capital makes a name of a function word: Die Hard, Los Angeles.
    votes = pl.DataFrame(
        {
            code: words.str.contains(f"^[{HAN}]") if language is CHINESE else words.is_in(list(language.function_words))
            for code, language in LANGUAGES.items()
        }
    ).select(pl.col(code).cast(pl.UInt8) * (1 if code == CHINESE.code else _WORD) for code in codes)
    usual = codes.index(main) if main in codes else -1
    choices = _vote(corpus.tokens, corpus.sentence_starts[corpus.first_sentences], votes.to_numpy(order="c"), usual)

    # Italian votes for Spanish and Japanese for Chinese, so the detector has the last word on each group.
    for choice in np.unique(choices[choices < len(codes)]).tolist():
        sample = corpus.sample(np.flatnonzero((choices == choice)[corpus.sentence_documents]))
        if len(sample) >= _ENOUGH_TO_DETECT:
            codes[choice] = detect_language(sample)
    return pl.Series("language", [*codes, main]).gather(choices)


@kernel
def _vote(
    tokens: NDArray[np.int32], starts: NDArray[np.int64], votes: NDArray[np.uint8], usual: int
) -> NDArray[np.uint8]:
    """For each document, the language that clearly beats the usual one, or else the number of languages."""
    size = votes.shape[1]
    choices, tally = np.full(len(starts) - 1, size, np.uint8), np.zeros(size, np.int64)
    for document in range(len(choices)):
        start, end = starts[document], starts[document + 1]
        tally[:] = 0
        for i in range(start, end, max(1, (end - start) // _SAMPLE)):
            for language in range(size):
                tally[language] += votes[tokens[i], language]
        best = tally.argmax()
        if tally[best] >= 2 * _WORD and (usual < 0 or 2 * tally[best] > 3 * tally[usual]):
            choices[document] = best
    return choices
