"""A text file as a stream of large pieces, so that no file has to fit in memory."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TextIO

from synet.core.errors import InputError

MAX_RECORD = 1 << 26
"""Characters in one record, page, message or JSON file, after decompression. Plain text has no limit."""

_PIECE = 1 << 20


def read_pieces(stream: TextIO) -> Iterator[str]:
    """The text in pieces that end at a line's end, or at a space where a line is very long."""
    rest = ""
    while block := stream.read(_PIECE):
        text = rest + block
        cut = len(text) if len(block) < _PIECE else _last_break(text) + 1 or len(text)
        yield text[:cut]
        rest = text[cut:]
    yield rest


def _last_break(text: str) -> int:
    """A paragraph's end if one is near, since wrapped lines are joined only within a piece."""
    places = text.rfind("\n\n", -10_000), text.rfind("\n"), text.rfind(" ")
    return next((place for place in places if place >= 0), -1)


def whole(name: str, pieces: Iterable[str]) -> str:
    text = ""
    for piece in pieces:
        text += piece
        check_size(name, len(text))
    return text


def lines_of(name: str, pieces: Iterable[str]) -> Iterator[str]:
    """The lines, without their ends."""

    def batches() -> Iterator[list[str]]:
        rest = ""
        for piece in pieces:
            *lines, rest = (rest + piece).split("\n")
            check_size(name, len(rest))
            yield lines
        yield [rest]

    return chain.from_iterable(batches())


def check_size(name: str, characters: int) -> None:
    if characters > MAX_RECORD:
        raise InputError(name, f"one record has over {MAX_RECORD:,} characters. Split it, or save it as JSON Lines.")
