"""Text to token ids, in one compiled pass.

A token keeps the space before it, so a sentence is exactly its tokens joined and no text is stored beside them.
Each Chinese character is a token, so that a term is found wherever the segmenter cuts. A character that continues
the segmenter's word has `GLUE` before it.
"""

import unicodedata
from collections.abc import Sequence

import numpy as np
import polars as pl
from numba import njit
from numpy.typing import NDArray

from synet.simd import kernel
from synet.words import has_han

GLUE = "\x1f"
SENTENCE_END, PARAGRAPH_END, DOCUMENT_END = "\n", "\x1d", "\x1c"
MAX_SENTENCE = 1000
"""Characters. A longer run of text without a full stop is cut between tokens, and a longer token inside itself."""
MAX_TERM = 500
"""Characters. A longer term has no tokens, and so is never found."""

SENTENCE = np.dtype([("length", "i4"), ("document", "i4"), ("opens_paragraph", "?"), ("hash", "u8")])

_UNMET, _OTHER, _SPACE, _UNSEEN, _END, _HAN, _LETTER, _CASED, _DIGIT = range(9)
_INVISIBLE = "\u00ad\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\ufeff"
_CLASSES = np.zeros(0x110000, np.uint8)
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

Codes = NDArray[np.uint32]


class Tokeniser:
    """Numbers tokens in the order in which it meets them."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self._documents = 0
        self._hashes = np.zeros(0, np.uint64)
        self._slots = np.zeros(0, np.int32)

    def read(self, text: str) -> tuple[NDArray[np.int32], NDArray[np.void]]:
        """The token ids and `SENTENCE` records of a text in which each sentence is followed by one of the ends."""
        codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
        for code in np.unique(codes[_CLASSES[codes] == _UNMET]).tolist():
            _CLASSES[code] = _classify(chr(code))
        codes, classes = _tidy(codes, _CLASSES)
        bounds, hashes, sentences = _cut(codes, classes, self._documents)
        self._documents += text.count(DOCUMENT_END)
        ids, fresh, self._hashes, self._slots = _number(hashes, self._hashes, self._slots)
        self.words += _spell(codes, bounds[fresh]).tobytes().decode("utf-32-le").split(SENTENCE_END)[:-1]
        return ids, sentences


def tokenise_terms(terms: Sequence[str]) -> tuple[pl.Series, NDArray[np.int32]]:
    """The tokens of all terms, as they would be inside a sentence, and how many each term has."""
    tokeniser = Tokeniser()
    # The opening word gives each term a space before it, and an empty term a sentence.
    plain = (" ".join(unicodedata.normalize("NFC", term).split()) for term in terms)
    ids, sentences = tokeniser.read("".join(f"x {term * (len(term) <= MAX_TERM)}{SENTENCE_END}" for term in plain))
    lengths = sentences["length"]
    return pl.Series(tokeniser.words, dtype=pl.String).gather(np.delete(ids, np.cumsum(lengths) - lengths)), lengths - 1


def _classify(character: str) -> int:
    category = unicodedata.category(character)
    if character in (SENTENCE_END, PARAGRAPH_END, DOCUMENT_END):
        return _END
    if character.isspace() and character != GLUE:
        return _SPACE
    if category == "Cc" or character in _INVISIBLE:
        return _UNSEEN
    if has_han(character):
        return _HAN
    if "0" <= character <= "9":
        return _DIGIT
    return _CASED if category in ("Lu", "Ll") else _LETTER if category[0] in "LNM" or character == "_" else _OTHER


@kernel
def _tidy(codes: Codes, table: NDArray[np.uint8]) -> tuple[Codes, NDArray[np.uint8]]:
    """Single spaces, none at a sentence's ends, and nothing invisible. Three ends follow, to look ahead at."""
    kept, classes = np.empty(len(codes) + 3, np.uint32), np.empty(len(codes) + 3, np.uint8)
    size, last, spaced = 0, _END, False
    for i in range(len(codes)):
        code, kind = codes[i], table[codes[i]]
        if kind == _SPACE:
            spaced = last != _END
        elif kind != _UNSEEN:
            if spaced and kind != _END:
                kept[size], classes[size] = 32, _SPACE
                size += 1
            elif kind == last == _HAN and codes[i - 1] == ord(GLUE):
                kept[size], classes[size] = ord(GLUE), _SPACE
                size += 1
            kept[size], classes[size] = code, kind
            size, last, spaced = size + 1, kind, False
    kept[size : size + 3], classes[size : size + 3] = ord(SENTENCE_END), _END
    return kept[: size + 3], classes[: size + 3]


@njit(inline="always")
def _after_run(codes: Codes, classes: NDArray[np.uint8], i: int) -> int:
    """Letters and digits. A comma may stand between opening digits: 1,000 and 1,3-butadiene."""
    while classes[i] == _DIGIT:
        i += 2 if codes[i + 1] == ord(",") and classes[i + 2] == _DIGIT else 1
    while classes[i] >= _LETTER:
        i += 1
    return i


@njit(inline="always")
def _is_apostrophe(code: int) -> bool:
    return code == ord("'") or code == ord("’")


@njit(inline="always")
def _after_token(codes: Codes, classes: NDArray[np.uint8], i: int, spaced: bool) -> int:
    end = i
    while classes[end] == _CASED and codes[end + 1] == ord("."):  # U.S.
        end += 2
    if end - i >= 4:
        return end
    if not spaced and _is_apostrophe(codes[i]) and codes[i + 1] == ord("s") and classes[i + 2] < _LETTER:
        return i + 2
    end = i + (spaced and codes[i] == ord("."))  # .NET
    if classes[end] < _LETTER:
        return i + 1
    while True:
        end = _after_run(codes, classes, end)
        joiner = codes[end]
        if classes[end + 1] < _LETTER:
            break
        inside = _is_apostrophe(joiner) and (codes[end + 1] != ord("s") or classes[end + 2] >= _LETTER)  # O'Brien
        if not (inside or joiner in (45, 46, 38, 0x2010, 0x2011)):  # wi-fi, node.js, AT&T
            return end
        end += 1
    if joiner == ord("+") and codes[end + 1] == ord("+"):  # C++
        return end + 2
    return end + (joiner == ord("+") or joiner == ord("#"))  # C#


@kernel
def _cut(
    codes: Codes, classes: NDArray[np.uint8], document: int
) -> tuple[NDArray[np.int32], NDArray[np.uint64], NDArray[np.void]]:
    """Each token's bounds and 64-bit hash, and the sentences."""
    bounds, hashes = np.empty((len(codes), 2), np.int32), np.empty(len(codes), np.uint64)
    sentences = np.empty((classes == _END).sum() + 2 * len(codes) // MAX_SENTENCE + 1, SENTENCE)
    count = closed = first = opening = i = 0
    opens_paragraph, fingerprint = True, np.uint64(0)
    while i < len(codes) - 2:
        at_end, has_prefix = classes[i] == _END, classes[i] == _SPACE
        end = i + 1 if at_end else _after_token(codes, classes, i + has_prefix, codes[i] == 32)
        end = min(end, i + MAX_SENTENCE)
        if count > first and (at_end or end - opening > MAX_SENTENCE):
            record = sentences[closed]
            record.length, record.document = count - first, document
            record.opens_paragraph, record.hash = opens_paragraph, fingerprint
            closed, first, opens_paragraph, fingerprint = closed + 1, count, False, np.uint64(0)
            i += has_prefix
        if at_end:
            opens_paragraph |= codes[i] != ord(SENTENCE_END)
            document += codes[i] == ord(DOCUMENT_END)
        else:
            opening = i if count == first else opening
            code = np.uint64(1)
            for j in range(i, end):
                code = (code + np.uint64(codes[j])) * _MULTIPLIER
                code ^= code >> np.uint64(32)
            bounds[count, 0], bounds[count, 1], hashes[count] = i, end, code
            fingerprint = (fingerprint ^ (fingerprint >> np.uint64(32)) ^ code) * _MULTIPLIER
            count += 1
        i = end
    return bounds[:count], hashes[:count], sentences[:closed]


@njit(inline="always")
def _slot(code: np.uint64, known: NDArray[np.uint64], slots: NDArray[np.int32]) -> int:
    slot = np.int64(code & np.uint64(len(slots) - 1))
    while slots[slot] >= 0 and known[slots[slot]] != code:
        slot = (slot + 1) & (len(slots) - 1)
    return slot  # type: ignore[return-value]


@kernel
def _number(
    hashes: NDArray[np.uint64], known: NDArray[np.uint64], slots: NDArray[np.int32]
) -> tuple[NDArray[np.int32], NDArray[np.int64], NDArray[np.uint64], NDArray[np.int32]]:
    """The tokens' ids, the places of those that are new, and the hash table that has grown by them."""
    ids, fresh = np.empty(len(hashes), np.int32), np.empty(len(hashes), np.int64)
    before = size = len(known)
    known = np.concatenate((known, hashes))
    for i in range(len(hashes)):
        if 2 * size >= len(slots):
            slots = np.full(max(1024, 4 * len(slots)), -1, np.int32)
            for word in range(size):
                slots[_slot(known[word], known, slots)] = word
        slot = _slot(hashes[i], known, slots)
        if slots[slot] < 0:
            slots[slot], known[size], fresh[size - before] = size, hashes[i], i
            size += 1
        ids[i] = slots[slot]
    return ids, fresh[: size - before], known[:size].copy(), slots


@kernel
def _spell(codes: Codes, bounds: NDArray[np.int32]) -> Codes:
    """The tokens' characters, with an end after each."""
    spelled = np.full((bounds[:, 1] - bounds[:, 0] + 1).sum(), ord(SENTENCE_END), np.uint32)
    size = 0
    for start, end in bounds:
        spelled[size : size + end - start] = codes[start:end]
        size += end - start + 1
    return spelled
