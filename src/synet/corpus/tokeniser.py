"""Text to token ids, in compiled passes.

A token keeps the space before it, so a sentence is exactly its tokens joined and no text is stored beside them.
Each Chinese character is a token, so that a term is found wherever the segmenter cuts. A character that continues
the segmenter's word has `GLUE` before it.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from synet.core.simd import LANES, bytes_below, inlined, kernel, lowest_bit, weighted_sum
from synet.corpus.characters import (
    DIGIT,
    DOCUMENT_END,
    END,
    GLUED,
    HAN,
    LETTER,
    LOOKAHEAD,
    LOWER,
    SPACE,
    UPPER,
    Classes,
    Codes,
    read_characters,
    spell,
)
from synet.corpus.numbering import MULTIPLIER, Numbering
from synet.corpus.sentences import find_sentence_ends
from synet.text.words import simplify

GLUE = "\x1f"
MAX_SENTENCE = 1000
"""Characters. A longer run of text without a full stop is cut between tokens, and a longer token inside itself."""
MAX_TERM = 500
"""Characters. A longer term has no tokens, and so is never found."""

SENTENCE = np.dtype([("length", "i4"), ("document", "i4"), ("opens_paragraph", "?"), ("hash", "u8")])

_WEIGHTS = np.random.PCG64(0).random_raw(MAX_SENTENCE + LANES)
_ELIDED, _VOWELS = tuple(b"cdjlmnst"), tuple(b"aehiouy")


class Tokeniser:
    """Numbers tokens in the order in which it meets them."""

    def __init__(self) -> None:
        self.segments: set[str] = set()
        """The Chinese words that the segmenter found."""
        self._documents = 0
        self._numbering = Numbering()
        self._words: list[str] = []

    @property
    def words(self) -> pl.Series:
        """The tokens, by their ids."""
        return pl.Series(["".join(self._words)]).str.split("\n").explode()[:-1]

    def read(self, text: str, *, is_prose: bool = True) -> tuple[NDArray[np.int32], NDArray[np.void]]:
        """The token ids and `SENTENCE` records of some paragraphs, one to a line. `DOCUMENT_END` follows a document.

        Unless the text `is_prose`, each line is one sentence, and Chinese is not segmented.
        """
        codes, classes = read_characters(text)
        ends = find_sentence_ends(codes, classes) if is_prose else np.zeros(0, np.int64)
        if is_prose:
            self._segment(codes, classes)
        bounds, hashes, sentences, self._documents = _cut(codes, classes, ends, self._documents)
        ids, fresh = self._numbering.add(hashes)
        self._words.append(spell(_gather(codes, classes, bounds[fresh])))
        return ids, sentences

    def _segment(self, codes: Codes, classes: Classes) -> None:
        """Mark the characters that continue a Chinese word."""
        places = np.flatnonzero(classes == HAN)
        gaps = np.flatnonzero(np.diff(places) > 1) + 1
        if len(gaps) + 1 >= len(places):
            return
        import rjieba

        runs = np.insert(codes[places], gaps, ord("\n"))
        text = spell(runs)
        # The segmenter's dictionary is in the simplified script.
        lengths = np.array(list(map(len, rjieba.cut(simplify(text)))))
        starts = np.cumsum(lengths) - lengths
        continues = np.ones(len(runs), np.bool_)
        continues[starts] = False
        classes[places[continues[runs != ord("\n")]]] = GLUED
        words = zip(starts[lengths > 1].tolist(), lengths[lengths > 1].tolist(), strict=True)
        self.segments.update(text[start : start + length] for start, length in words)


def tokenise_terms(terms: Sequence[str]) -> tuple[pl.Series, NDArray[np.int32]]:
    """The tokens of all terms, as they would be inside a sentence, and how many each term has."""
    tokeniser = Tokeniser()
    # The opening word gives each term a space before it, and an empty term a sentence.
    plain = [term if term.isprintable() else " ".join(term.split()) for term in terms]
    text = "".join([f"x {term}\n" if len(term) <= MAX_TERM else "x\n" for term in plain])
    ids, sentences = tokeniser.read(text, is_prose=False)
    lengths = sentences["length"]
    return tokeniser.words.gather(np.delete(ids, np.cumsum(lengths) - lengths)), lengths - 1


@inlined
def _after_run(codes: Codes, classes: Classes, i: int) -> int:
    """Letters and digits. A comma may stand between opening digits: 1,000 and 1,3-butadiene."""
    while classes[i] == DIGIT:
        i += 2 if codes[i + 1] == ord(",") and classes[i + 2] == DIGIT else 1
    others = bytes_below(classes, i, LETTER)
    while not others:
        i += 32
        others = bytes_below(classes, i, LETTER)
    return i + lowest_bit(others)


@inlined
def _is_apostrophe(code: int) -> bool:
    return code == ord("'") or code == ord("’")


@inlined
def _is_elided(codes: Codes, start: int, end: int) -> bool:
    """A French word that lost its vowel to the next one, and is no part of it: l'image, d'accès, qu'il."""
    first, following = codes[start] | 32, codes[end + 1] | 32
    is_short = first in _ELIDED if end - start == 1 else codes[end - 2] | 32 == ord("q") and codes[end - 1] == ord("u")
    return is_short and (following in _VOWELS or 0xE0 <= following <= 0x153)


@inlined
def _after_token(codes: Codes, classes: Classes, i: int, spaced: bool) -> int:
    end = i
    while codes[end + 1] == ord(".") and (classes[end] == UPPER or classes[end] == LOWER):  # U.S.
        end += 2
    if end - i >= 4:
        return end
    end = i
    if classes[i] < LETTER:
        if not spaced and _is_apostrophe(codes[i]) and codes[i + 1] == ord("s") and classes[i + 2] < LETTER:
            return i + 2
        end += 1
        if not (spaced and codes[i] == ord(".") and classes[end] >= LETTER):  # .NET
            return end
    while True:
        end = _after_run(codes, classes, end)
        joiner = codes[end]
        if joiner == 32:
            return end
        if classes[end + 1] < LETTER:
            break
        if _is_apostrophe(joiner) and _is_elided(codes, i, end):
            return end + 1
        inside = _is_apostrophe(joiner) and (codes[end + 1] != ord("s") or classes[end + 2] >= LETTER)  # O'Brien
        if not (inside or joiner in (45, 46, 38, 0x2010, 0x2011)):  # wi-fi, node.js, AT&T
            return end
        end += 1
    if joiner == ord("+") and codes[end + 1] == ord("+"):  # C++
        return end + 2
    return end + (joiner == ord("+") or joiner == ord("#"))  # C#


@inlined
def _hash(codes: Codes, start: int, end: int) -> np.uint64:
    code, done = weighted_sum(codes, start, end - start, _WEIGHTS, 0), LANES
    while start + done < end:
        code += weighted_sum(codes, start + done, end - start - done, _WEIGHTS, done)
        done += LANES
    return code


@kernel
def _cut(
    codes: Codes, classes: Classes, ends: NDArray[np.int64], document: int
) -> tuple[NDArray[np.int32], NDArray[np.uint64], NDArray[np.void], int]:
    """Each token's bounds and 64-bit hash, the sentences, and the number of the next document."""
    size = len(codes) - LOOKAHEAD
    bounds, hashes = np.empty((size, 2), np.int32), np.empty(size, np.uint64)
    sentences = np.empty((classes == END).sum() + len(ends) + 2 * size // MAX_SENTENCE, SENTENCE)
    count = closed = passed = long_end = i = 0
    opens_paragraph = True
    while i < size:
        if classes[i] == END:
            opens_paragraph = True
            document += codes[i] == ord(DOCUMENT_END)
            i += 1
            continue
        while passed < len(ends) and ends[passed] <= i:
            passed += 1
        stop = ends[passed] if passed < len(ends) else size
        i += classes[i] == SPACE
        classes[i] = HAN if classes[i] == GLUED else classes[i]
        first, last, fingerprint = count, i + MAX_SENTENCE, np.uint64(0)
        while i < stop and classes[i] != END:
            spaced = classes[i] == SPACE
            end = long_end if i < long_end else min(_after_token(codes, classes, i + spaced, spaced), stop)
            if end > last:
                if count > first:
                    break
                end, long_end = last, end
            code = _hash(codes, i, end) + np.uint64(classes[i] == GLUED)
            bounds[count, 0], bounds[count, 1], hashes[count] = i, end, code
            fingerprint = (fingerprint ^ (fingerprint >> np.uint64(32)) ^ code) * MULTIPLIER
            count, i = count + 1, end
        record = sentences[closed]
        record.length, record.document = count - first, document
        record.opens_paragraph, record.hash = opens_paragraph, fingerprint
        closed, opens_paragraph = closed + 1, False
    return bounds[:count], hashes[:count], sentences[:closed], document


@kernel
def _gather(codes: Codes, classes: Classes, bounds: NDArray[np.int32]) -> Codes:
    """The tokens' characters, one token to a line."""
    spelled = np.empty((bounds[:, 1] - bounds[:, 0] + 2).sum(), np.uint32)
    size = 0
    for start, end in bounds:
        spelled[size] = ord(GLUE)
        size += classes[start] == GLUED
        for i in range(start, end):
            spelled[size] = codes[i]
            size += 1
        spelled[size] = ord("\n")
        size += 1
    return spelled[:size]
