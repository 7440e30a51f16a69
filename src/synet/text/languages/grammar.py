"""How a language says that a thing has another name."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

Family = Literal[
    "also",  # also known as, auch … genannt, 又稱
    "often",  # often called, 俗稱
    "called",  # called, known as
    "formerly",  # formerly, now, 舊稱
    "formally",  # officially, born, 全稱
    "spelled",  # also spelled, 也作
    "shortened",  # abbreviated, short for, 簡稱
    "hereinafter",  # (the "X"), 以下简称
    "equated",  # is a synonym for, …的別名
    "or",
    "bare-also",  # (also X)
    "translated",  # (Latin: X)
]


class Cue(NamedTuple):
    """Words that another name follows."""

    family: Family
    pattern: str
    needs: Literal["nothing", "pause", "name"] = "nothing"
    """For words that have everyday uses too: a comma or bracket before them, or that and a name after them."""


@dataclass(frozen=True, eq=False)
class Grammar:
    """A language's cues, and the words that show where the terms around them start and end, in lower case."""

    cues: tuple[Cue, ...] = ()
    """Where two start at one place, the earlier wins."""
    triggers: tuple[str, ...] = ()
    """Only the sentences that match one are searched for cues. Polars runs them, and is slow with one long one."""
    definite: frozenset[str] = frozenset()
    indefinite: frozenset[str] = frozenset()
    pointers: frozenset[str] = frozenset()
    """Demonstratives and possessives."""
    pronouns: frozenset[str] = frozenset()
    """Those that open a sentence about the text's topic."""
    prepositions: frozenset[str] = frozenset()
    copulas: frozenset[str] = frozenset()
    relatives: frozenset[str] = frozenset()
    """What may stand between a term and its cue, copulas and conjunctions aside: a cougar, *which* is also called."""
    buts: frozenset[str] = frozenset()
    """Those of them after which, as after "and", a cue speaks of the sentence's subject."""
    name_links: frozenset[str] = frozenset()
    """Small words inside names: Bank *of the* West."""
    loose_links: frozenset[str] = frozenset()
    """Those of them that as often lead out of a name: Orlow Hall *in* Leeds."""
    connectives: frozenset[str] = frozenset()
    """Words that no term starts with, though they are no function words: plus."""
    fillers: frozenset[str] = frozenset()
    """Adverbs between a cue and its term."""
    naming: frozenset[str] = frozenset()
    """The words of cues, which start no term. They may stand before a short form: (*hereinafter* ABC)."""
    closers: frozenset[str] = frozenset()
    """The ends of cues that stand around their term: auch Rostbinde *genannt*."""
    no_names: frozenset[str] = frozenset()
    """What follows a cue in its everyday use, and only looks like a name: born *May* 3."""
    also_nouns: frozenset[str] = frozenset()
    """Function words that are nouns when a mark follows them: a watering *can*."""
    stand_ins: frozenset[str] = frozenset()
    """Nouns that stand for whatever the text last spoke of or named: this *process*, the *Company*."""

    @cached_property
    def articles(self) -> frozenset[str]:
        return self.definite | self.indefinite
