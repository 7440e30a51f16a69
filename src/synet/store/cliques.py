"""From pairs of terms to the groups that hold them."""

from collections.abc import Collection, Iterable, Sequence


def cover(
    groups: Iterable[Collection[str]], order: Sequence[str], *, without: Iterable[tuple[str, str]] = ()
) -> list[tuple[str, ...]]:
    """A few large groups that hold exactly the pairs in `groups`, less those in `without`.

    Listing every largest group can take exponential time, so each is grown greedily from a pair that none holds yet.
    `order` has all the terms, and fixes the result. A number stands for the terms at the places of its bits.
    """
    place = {term: number for number, term in enumerate(order)}
    mates = [0] * len(order)
    for group in groups:
        members = sum(1 << place[term] for term in group)
        for term in group:
            mates[place[term]] |= members & ~(1 << place[term])
    for a, b in without:
        mates[place[a]] &= ~(1 << place[b])
        mates[place[b]] &= ~(1 << place[a])

    found, waiting = [], list(mates)
    for first in range(len(order)):
        while waiting[first]:
            chosen, wanted, fitting = [first], waiting[first], mates[first]
            while fitting:
                best = fitting & wanted or fitting
                chosen.append(number := (best & -best).bit_length() - 1)
                wanted |= waiting[number]
                fitting &= mates[number]
            members = sum(1 << number for number in chosen)
            for number in chosen:
                waiting[number] &= ~members
            found.append(tuple(order[number] for number in sorted(chosen)))
    return found
