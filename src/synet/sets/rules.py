"""The rules for links that rest on found pairs, where a wrong set costs more than a missed one."""

from collections.abc import Sequence

from rapidfuzz.fuzz import token_sort_ratio

from synet.kinds import differ_in_number
from synet.records import Triple
from synet.sets.links import Link
from synet.shortening import looks_short
from synet.verifier.spelling import abbreviates, spell

_ALIKE = 80


def is_one_list(triple: Triple) -> bool:
    """Whether one mention of the bridge gave both pairs, as in "a cashpoint, also called an ATM or cash machine"."""
    mentions = {(support.text, support.second) for support in triple.left_support}
    return any((support.text, support.second) in mentions for support in triple.right_support)


def objection(links: Sequence[Link]) -> str:
    """Why two senses must not merge, however a model scores them. Empty if nothing speaks against it."""
    triples = [link.triple for link in links]
    for triple in triples:
        if differ_in_number(triple.left, triple.right):
            return f"{triple.left} and {triple.right} are numbered differently"
    if all(map(_is_ambiguous, triples)):
        return f"{triples[0].bridge} is a short form, and its long forms differ"
    return ""


def _is_ambiguous(triple: Triple) -> bool:
    """Whether the bridge is an acronym or a mere part of the other two, as a surname is, and those are unlike."""
    left, bridge, right = spell(triple.left), spell(triple.bridge), spell(triple.right)
    acronym = looks_short(triple.bridge) and not triple.bridge.istitle() and not triple.bridge.islower()
    shortens = all(
        len(bridge.letters) < len(end.letters) and (bridge.vocabulary < end.vocabulary or abbreviates(bridge, end))
        for end in (left, right)
    )
    rests = [" ".join(word for word in end.words if word not in bridge.vocabulary) for end in (left, right)]
    return (acronym or shortens) and token_sort_ratio(*rests) < _ALIKE
