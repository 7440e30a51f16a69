"""What a pattern finds."""

from typing import NamedTuple, get_args

import polars as pl

from synet.text.languages.grammar import Family

FAMILIES = (
    *get_args(Family),
    "initials",  # long form (LF)
    "expanded",  # LF (long form)
    "bracketed",  # X (Y) is a
    "aside",  # … X (Y) …
    "apposed",  # X, Y, is a
    "beside",  # X/Y, or a glossary's X: Y
    "titled",  # a title, and the fuller name that its text opens with
    "clipped",  # a title, and the part of it that its text goes on to use
)
"""Those of the languages' cues, and those that have no words."""
LINKS = ("bracket", "in-bracket", "comma", "copula", "chain", "topic", "adjacent", "colon", "listed")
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
    "case",  # a common word beside a name
    "cut",  # a content word that might belong to the term
    "name",  # a name that might belong to it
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
    """One reading of one cue. A cue whose terms could have several boundaries has a find for each."""

    head: Stretch
    alias: Stretch
    cue: str
    family: str
    link: str
    place: int = 0
    """Of the alias in its list."""
    fit: float = float("nan")
    """For an abbreviation, how well its letters match: 1 if each is the initial of one word."""


class Passage(NamedTuple):
    """A sentence and those of its document just before it, nearest first."""

    texts: list[str]
    opens_paragraph: list[bool]
    title: Stretch | None
    """The document's, which may lie further back."""

    @property
    def paragraph(self) -> int:
        """How many sentences back the paragraph opens."""
        return next((back for back, opens in enumerate(self.opens_paragraph) if opens), len(self.texts) - 1)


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
        "language": pl.String(),
    }
)
"""A table of finds. `alias_offset` is into the sentence, and the others are into `text`.
`depth` counts the sentences since the document's `title` or first line."""

MENTION = ("sentence", "alias_offset")
"""The finds that share these columns are readings of one cue and alias."""
