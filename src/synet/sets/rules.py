"""The rules for links that rest on found pairs, where a wrong set costs more than a missed one."""

from collections.abc import Iterable

from rapidfuzz.fuzz import token_sort_ratio

from synet.kinds import differ_in_number
from synet.records import Triple
from synet.verifier.spelling import abbreviates, spell

_ALIKE = 80


def is_one_list(triple: Triple) -> bool:
    """Whether one mention of the bridge gave both pairs, as in "a cashpoint, also called an ATM or cash machine"."""
    mentions = {(support.text, support.second) for support in triple.left_support}
    return any((support.text, support.second) in mentions for support in triple.right_support)


def objection(lefts: Iterable[str], bridge: str, rights: Iterable[str]) -> str:
    """Why the terms on two sides of a bridge must stay apart, however a model scores them. Empty if nothing does."""
    firsts, seconds = ([term for term in side if _shortens(bridge, term)] for side in (lefts, rights))
    if firsts and seconds and not any(_are_alike(first, bridge, second) for first in firsts for second in seconds):
        return f"{bridge} is short for different things"
    return ""


def _shortens(short: str, long: str) -> bool:
    """Whether `short` is an abbreviation of `long`, or a part of it, as a surname is."""
    part, whole = spell(short), spell(long)
    return len(part.letters) < len(whole.letters) and (part.vocabulary < whole.vocabulary or abbreviates(part, whole))


def _are_alike(first: str, bridge: str, second: str) -> bool:
    """Whether two long forms add nearly the same to their short form."""
    rests = (" ".join(w for w in spell(term).words if w not in spell(bridge).vocabulary) for term in (first, second))
    return token_sort_ratio(*rests) >= _ALIKE and not differ_in_number(first, second)
