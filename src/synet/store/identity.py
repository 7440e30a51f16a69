"""Telling which sets of two runs are much the same, so that they keep their ids."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import count

from synet.records import SynonymSet
from synet.text.words import fold


def match_sets(old: Sequence[SynonymSet], new: Sequence[SynonymSet]) -> dict[int, int]:
    """For the place of each new set that continues an old one, the place of that one. No set is used twice.

    A set continues the one with its concept, else the one with its terms, else the nearest that is alike.
    """
    matches: dict[int, int] = {}
    left_old, left_new = dict(enumerate(old)), dict(enumerate(new))

    def match(new_place: int, old_place: int) -> None:
        matches[new_place] = old_place
        del left_new[new_place], left_old[old_place]

    for key in (lambda one: one.concept, lambda one: frozenset(one.terms)):
        places = defaultdict(list)
        for place, one in reversed(left_old.items()):
            places[key(one)].append(place)
        places.pop(None, None)
        for place, one in list(left_new.items()):
            if waiting := places.get(key(one)):
                match(place, waiting.pop())

    for _, old_place, new_place in sorted(alike_sets(left_old, left_new)):
        if new_place in left_new and old_place in left_old:
            match(new_place, old_place)
    return matches


def alike_sets(old: dict[int, SynonymSet], new: dict[int, SynonymSet]) -> Iterator[tuple[float, int, int]]:
    """The Jaccard distance and the places of sets that share, in any case, two terms and half of the smaller."""
    holding = defaultdict(set)
    for place, one in old.items():
        for term in one.terms:
            holding[fold(term)].add(place)
    for place, one in new.items() if old else ():
        # Two shared terms cannot both be the commonest one, so a hub's many sets need never be walked.
        *others, commonest = sorted((holding.get(term, set()) for term in set(map(fold, one.terms))), key=len)
        for old_place, shared in Counter(p for places in others for p in places).items():
            shared, sizes = shared + (old_place in commonest), (len(one.terms), len(old[old_place].terms))
            if shared >= max(2, min(sizes) / 2):
                yield 1 - shared / max(sum(sizes) - shared, shared), old_place, place


def assign_ids(old: Sequence[SynonymSet], new: Sequence[SynonymSet], is_taken: Callable[[str], bool]) -> list[str]:
    """An id for each new set: that of the old set which it continues, or else a fresh one made from its terms."""
    inherited: dict[str, int] = {}
    for new_place, old_place in match_sets(old, new).items():
        inherited.setdefault(old[old_place].id, new_place)
    ids = {place: name for name, place in inherited.items()}
    used = {one.id for one in old}
    for place, one in enumerate(new):
        if place not in ids:
            ids[place] = next(name for name in fresh_ids(one) if name not in used and not is_taken(name))
            used.add(ids[place])
    return [ids[place] for place in range(len(new))]


def fresh_ids(one: SynonymSet) -> Iterator[str]:
    """Ids made from a set's concept or terms, to be tried in turn."""
    content = one.concept or "\n".join(sorted(one.terms))
    # The letter in front keeps a spreadsheet from reading an id as a number.
    return ("s" + hashlib.blake2b(f"{attempt}\n{content}".encode(), digest_size=5).hexdigest() for attempt in count())
