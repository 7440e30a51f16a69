"""What the engines' JSON bodies share. They have one rule a line, for small diffs."""

from collections.abc import Iterable, Iterator

from synet.engines.plan import Link, link_id
from synet.records import SynonymSet


def listed(opening: str, items: Iterable[str], closing: str) -> Iterator[str]:
    yield opening
    for number, item in enumerate(items):
        yield f"{',' if number else ''}\n{item}"
    yield f"\n{closing}"


def with_ids(links: Iterable[Link]) -> Iterator[tuple[str, Link]]:
    taken: dict[str, int] = {}
    for link in links:
        name = link_id(link)
        taken[name] = taken.get(name, 0) + 1
        yield name if taken[name] == 1 else f"{name}-{taken[name]}", link


def expendability(link: Link) -> tuple[bool, bool]:
    """When not all fits, mined sets go before the user's own, and ambiguous terms before clear ones."""
    entry = link.entry
    return (len(entry.new) == len(entry.terms), not link.mutual) if isinstance(entry, SynonymSet) else (False, False)
