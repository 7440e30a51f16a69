"""Rules that settle a link without a model. Most are for found pairs, where a wrong set costs most."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.fuzz import token_set_ratio, token_sort_ratio

from synet.models.spelling import abbreviates, spell
from synet.records import Triple
from synet.text.abbreviation import abbreviation_fit, looks_short
from synet.text.kinds import differ_in_number
from synet.text.words import are_variants, has_han

_INITIALS = 0.8
_ALIKE, _ALIKE_NAMES = 80, 92


class Ruling(NamedTuple):
    """What a rule says of a link, in place of the verifier."""

    same_sense: bool
    reason: str


def rule_on(triple: Triple, language: str) -> Ruling | None:
    """Settle a link that rests on a found pair, if that needs no model."""
    mentions = {(support.text, support.second) for support in triple.left_support}
    if any((support.text, support.second) in mentions for support in triple.right_support):
        # One mention has one sense: "a cashpoint, also called an ATM or cash machine".
        return Ruling(True, "named in one list")
    if differ_in_number(triple.left, triple.right):
        return Ruling(False, "they are numbered differently")
    if reason := objection([triple.left], triple.bridge, [triple.right]):
        return Ruling(False, reason)
    return Ruling(True, "variants of one term") if are_variants(triple.left, triple.right, language) else None


def is_specific(term: str) -> bool:
    """Whether a term is of a kind that seldom has two senses: a phrase, a long word, or three Chinese characters."""
    spelling = spell(term)
    if has_han(term):
        return len(spelling.letters) >= 3
    return len(spelling.letters) >= (7 if len(spelling.words) > 1 else 11)


def is_acronym(term: str) -> bool:
    return not has_han(term) and looks_short(term) and (len(term) <= 3 or sum(map(str.isupper, term)) >= 2)


def objection(lefts: Iterable[str], bridge: str, rights: Iterable[str], *, found: bool = True) -> str:
    """Why the terms on two sides of a bridge must stay apart, however a model scores them. Empty if nothing does.

    Between the user's own groups, only an acronym with two readings is reason enough.
    """
    is_long = _shortens if found else _spells_out
    firsts, seconds = ([term for term in side if is_long(bridge, term)] for side in (lefts, rights))
    if firsts and seconds and not any(_are_alike(first, bridge, second) for first in firsts for second in seconds):
        return f"{bridge} is short for different things"
    return ""


@lru_cache(maxsize=1 << 16)
def _spells_out(short: str, long: str) -> bool:
    return looks_short(short) and abbreviation_fit(short, long) >= _INITIALS


@lru_cache(maxsize=1 << 16)
def _shortens(short: str, long: str) -> bool:
    """Whether `short` is an abbreviation of `long`, or a part of it, as a surname is."""
    part, whole = spell(short), spell(long)
    return len(part.letters) < len(whole.letters) and (part.vocabulary < whole.vocabulary or abbreviates(part, whole))


def _are_alike(first: str, bridge: str, second: str) -> bool:
    """Whether two long forms add nearly the same to their short form. Two people's names may differ by little."""
    short, longs = spell(bridge).vocabulary, (spell(first), spell(second))
    rests = (" ".join(word for word in long.words if word not in short) for long in longs)
    if differ_in_number(first, second):
        return False
    if short < longs[0].vocabulary or short < longs[1].vocabulary:
        return token_sort_ratio(*rests) >= _ALIKE_NAMES
    words = list(rests)  # an acronym's long form may be cut short: United States, United States of America
    return token_sort_ratio(*words) >= _ALIKE or token_set_ratio(*words) == 100
