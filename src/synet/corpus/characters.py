"""Text as arrays that compiled code can read: each character's code and class, without stray spaces."""

import unicodedata

import numpy as np
from numpy.typing import NDArray

from synet.core.simd import kernel
from synet.text.words import has_han

DOCUMENT_END = "\x1c"
LOOKAHEAD = 40
"""The ends that follow the last character, so that no look ahead has to check its bounds."""

_UNMET, _UNSEEN, _BROKEN, _OTHER_SPACE = range(4)
END, STOP, WIDE_STOP, OPENER, CLOSER, QUOTE, OTHER, SPACE, HAN, GLUED, LETTER, LOWER, UPPER, DIGIT = range(4, 18)
"""The classes that make up words come last. `GLUED` is a Chinese character that continues the segmenter's word."""

_MARKS = {
    END: "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029",
    _UNSEEN: "\u00ad\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\ufeff",
    STOP: ".!?",
    WIDE_STOP: "。！？｡।॥؟۔։።။។",
    OPENER: "([{（［【《〈「『",
    CLOSER: ")]}）］】》〉」』",
    QUOTE: "\"“”„«»'‘’",
}
_MARK_CLASSES = {mark: kind for kind, marks in _MARKS.items() for mark in marks}
_FIRST_COMBINING = 0x300

# By the class before and this one. A lookup is one rare branch, where a test for spaces would be mispredicted often.
_NEEDS_CARE = np.zeros((32, 32), np.bool_)
_NEEDS_CARE[:, [_UNSEEN, _BROKEN, _OTHER_SPACE]] = _NEEDS_CARE[[SPACE, END, SPACE], [SPACE, SPACE, END]] = True

Codes = NDArray[np.uint32]
Classes = NDArray[np.uint8]


def read_characters(text: str) -> tuple[Codes, Classes]:
    """Composed characters and single spaces, with no space at a line's ends and nothing invisible."""
    codes = _encode(text)
    places = np.flatnonzero(codes >= _FIRST_COMBINING)
    # Only these characters can change or compose, and only with those beside them.
    beside = np.column_stack([places - 1, places]).ravel()
    beside = beside[np.diff(beside, prepend=-1) > 0]
    if not unicodedata.is_normalized("NFC", spell(codes[beside])):
        codes = _encode("\n".join(unicodedata.normalize("NFC", line) for line in text.split("\n")))
        places = np.flatnonzero(codes >= _FIRST_COMBINING)
    rare = codes[places]
    for code in set(rare[_CLASSES[rare] == _UNMET].tolist()):
        _CLASSES[code] = _classify(chr(code))
    return _tidy(codes, _CLASSES)


def spell(codes: Codes) -> str:
    return codes.tobytes().decode("utf-32-le", "surrogatepass")


def _encode(text: str) -> Codes:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def _classify(character: str) -> int:
    category = unicodedata.category(character)
    if character in _MARK_CLASSES:
        return _MARK_CLASSES[character]
    if character.isspace() and character != "\x1f":
        return SPACE if character == " " else _OTHER_SPACE
    if has_han(character):
        return HAN
    if "0" <= character <= "9":
        return DIGIT
    rest = LETTER if category[0] in "LNM" or character == "_" else OTHER
    return {"Cc": _UNSEEN, "Cs": _BROKEN, "Lu": UPPER, "Ll": LOWER}.get(category, rest)


_CLASSES = np.zeros(0x110000, np.uint8)
_CLASSES[:_FIRST_COMBINING] = [_classify(chr(code)) for code in range(_FIRST_COMBINING)]


@kernel
def _tidy(codes: Codes, table: Classes) -> tuple[Codes, Classes]:
    kept, classes = np.empty(len(codes) + LOOKAHEAD, np.uint32), np.empty(len(codes) + LOOKAHEAD, np.uint8)
    one = np.uint64(1)
    size, last = np.uint64(0), np.uint8(END)
    for code in codes:
        kind = table[code]
        if _NEEDS_CARE[last, kind]:
            if kind == _UNSEEN or (kind in (SPACE, _OTHER_SPACE) and last in (SPACE, END)):
                continue
            if kind == _OTHER_SPACE:
                code, kind = np.uint32(32), np.uint8(SPACE)
            elif kind == _BROKEN:  # JSON can hold half of an emoji.
                code, kind = np.uint32(0xFFFD), np.uint8(OTHER)
            else:  # A space before the line's end.
                size -= one
        kept[size], classes[size] = code, kind
        size, last = size + one, kind
    length = np.int64(size) - (last == SPACE)
    kept[length : length + LOOKAHEAD], classes[length : length + LOOKAHEAD] = ord("\n"), END
    return kept[: length + LOOKAHEAD], classes[: length + LOOKAHEAD]
