"""Finding the measures in a text: a number with its unit, or two or three with x between them."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from synet.sources.measures.units import SCALES, UNITS, Unit

_UNIT_OF = {re.sub(r"[. ]", "", spelling): unit for unit in UNITS for spelling in unit.spellings}
_SPELLINGS = sorted((spelling for unit in UNITS for spelling in unit.spellings), key=len, reverse=True)
_UNIT = "|".join(r"\.?[ -]?".join(map(re.escape, re.split(r"\.? ", spelling))) for spelling in _SPELLINGS)
_NUMBER = r"\d{1,3}[- ]\d{1,2}/\d{1,2}|\d{1,2}/\d{1,2}|\d{1,3}(?:,\d{3})+|\d{0,5}\.\d{1,4}|\d{1,4},\d{1,2}|\d{1,6}"
# The plural of an acronym is no unit: `3 PCs`.
_ENDS = r"(?-i:(?<![A-Z]{2}s))(?:(?![^\W\d_])|(?<=\W)|(?=x ?\.?\d))"
_SIDE = re.compile(rf"({_NUMBER})(?:[ -]?({_UNIT}){_ENDS}(?:(?<=[a-z])\.)?)?", re.IGNORECASE)
_TIMES = re.compile(
    r" ?(?:(?:[whdlt]|wide|high|deep|long|thick|tall|dia|o\.?d|i\.?d)\.? ?)?(?:[x×*]|by) ?(?=\.?\d)", re.I
)
# It opens with its first character, and looks around only then, because `re` searches for that much sooner.
_START = re.compile(
    r"[.\d](?<![\w/#$].)(?<!\d[.,].)(?<![^\W\d_]-.)(?:(?<=\.)\d|(?<=\d)(?!(?:(?<=1)9|(?<=2)0)\d\d in ))"
)
_PIECE = re.compile(r"(?=.*\d)([\d.,x ]|in|ft)+")
# `6-in-1` has no inches.
_GOES_ON = re.compile(r"\w|[/.,]\d|(?i:(?<=in)[- ](?:1|one)(?![\w/.-]))")


class Side(NamedTuple):
    value: Fraction
    unit: Unit | None

    def scaled(self) -> "Side":
        """The same quantity in the smallest unit that it is an exact multiple of."""
        unit, times = SCALES.get(self.unit, (self.unit, 1)) if self.unit else (None, 1)
        return Side(self.value * times, unit)


class Measure(NamedTuple):
    text: str
    sides: tuple[Side, ...]
    numbers: tuple[str, ...]
    """As they are written."""


def measures_in(text: str) -> Iterator[Measure]:
    """Each measure, and then each shorter run of its sides that stands apart in the text."""
    end = 0
    for start in _START.finditer(text):
        if start.start() < end:
            continue
        found: list[re.Match[str]] = []
        at = start.start()
        while len(found) < 4 and (side := _SIDE.match(text, at)):
            found.append(side)
            if not (times := _TIMES.match(text, end := side.end())):
                break
            at = times.end()
        if len(found) == 1 and not found[0][2]:
            continue
        for first, head in enumerate(found):
            for last, tail in list(enumerate(found))[first:][::-1]:
                is_apart = not (first and text[head.start() - 1].isalnum())
                if is_apart and not (text[tail.end() - 1].isalnum() and _GOES_ON.match(text, tail.end())):
                    run = found[first : last + 1]
                    sides = tuple(_side(side[1], side[2]) for side in run)
                    if all(side.value for side in sides) and (len(sides) > 1 or sides[0].unit):
                        yield Measure(text[head.start() : tail.end()], sides, tuple(side[1] for side in run))


def is_measure(term: str) -> bool:
    """Whether a term is a measure, or a piece of one such as `x 8`."""
    return any(measure.text == term for measure in measures_in(term)) or bool(_PIECE.fullmatch(term))


@lru_cache(maxsize=1 << 16)
def _side(number: str, unit: str | None) -> Side:
    try:
        value = sum(map(Fraction, re.split("[- ]", re.sub(r",(?=\d{3})", "", number).replace(",", "."))), Fraction())
    except ZeroDivisionError:
        value = Fraction()
    return Side(value, _UNIT_OF.get(re.sub(r"[. -]", "", unit.lower())) if unit else None)
