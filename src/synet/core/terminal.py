"""Keeping the control characters of users' text from acting on a terminal."""

import io
import re
import sys
from collections.abc import Iterable
from typing import Any, TextIO

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)")


def printable(text: str) -> str:
    """The text with control characters and overrides of direction spelt out. JSON reads `\\u001b` back unchanged."""
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


class _Guarded:
    """A text stream that takes only printable text."""

    def __init__(self, stream: TextIO) -> None:
        self.unguarded = stream

    def write(self, text: str) -> int:
        self.unguarded.write(printable(text))
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        self.unguarded.writelines(map(printable, lines))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.unguarded, name)


def unguarded(stream: TextIO) -> TextIO:
    """The stream itself, for escape codes of our own."""
    return getattr(stream, "unguarded", stream)


def guard_output() -> None:
    """Make all that this process prints from now on printable. A pipe is guarded too: it often ends at a terminal."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.stdout, sys.stderr = _Guarded(unguarded(sys.stdout)), _Guarded(unguarded(sys.stderr))


def print_file(content: bytes) -> None:
    """Send a file to standard output: byte for byte to a pipe or a file, and as printable text to a terminal."""
    if sys.stdout.isatty() or not hasattr(sys.stdout, "buffer"):
        print(printable(content.decode(errors="replace")), end="")
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(content)
