"""What a pattern finds."""

from typing import NamedTuple

import polars as pl

FAMILIES = (
    "also",  # also known as, 又稱
    "often",  # often called, 俗稱
    "called",  # called, known as
    "formerly",  # formerly, now, 舊稱
    "formally",  # officially, born, 全稱
    "spelled",  # also spelled, 也作
    "shortened",  # abbreviated, short for, 簡稱
    "equated",  # is a synonym for, …的別名
    "or",
    "bare-also",  # (also X)
    "translated",  # (Latin: X)
    "bracketed",  # X (Y) is a
    "initials",  # long form (LF)
    "expanded",  # LF (long form)
)
LINKS = ("bracket", "in-bracket", "comma", "copula", "chain", "topic", "adjacent")
"""How the cue hangs on to the first term."""
EDGES = (
    "start",  # of the sentence, an article aside
    "quoted",
    "stop",  # a bracket, or the sentence's end
    "comma",
    "conjunction",
    "determiner",
    "preposition",
    "of",
    "verb",
    "function",  # any other function word
    "case",  # a word in lower case beside a name
    "cut",  # a content word that might belong to the term
    "title",
)
"""What lies just beyond a term, and so how sure its boundary is."""


class Stretch(NamedTuple):
    """A term's character offsets in its sentence, and what lies beyond its far end."""

    start: int
    end: int
    edge: str
    sentences_back: int = 0
    """Above 0 for a title or subject that an earlier sentence gave."""


class Find(NamedTuple):
    """One reading of one cue. A cue whose head could start at several words has a find for each."""

    head: Stretch
    alias: Stretch
    cue: str
    family: str
    link: str
    place: int = 0
    """Of the alias in its list."""
    fit: float = float("nan")
    """For an abbreviation, how well its letters match: 1 if each is the initial of one word."""


SCHEMA = pl.Schema(
    {
        "head": pl.String(),
        "alias": pl.String(),
        "cue": pl.String(),
        "family": pl.Enum(FAMILIES),
        "link": pl.Enum(LINKS),
        "place": pl.Int32(),
        "fit": pl.Float32(),
        "head_edge": pl.Enum(EDGES),
        "alias_edge": pl.Enum(EDGES),
        "head_start": pl.Int32(),
        "head_end": pl.Int32(),
        "alias_start": pl.Int32(),
        "alias_end": pl.Int32(),
        "text": pl.String(),
        "alias_offset": pl.Int32(),
        "sentence": pl.Int64(),
        "depth": pl.Int32(),
        "title": pl.String(),
    }
)
"""A table of finds. `alias_offset` is into the sentence, and the others are into `text`.
`depth` counts the sentences since the document's `title` or first line."""
