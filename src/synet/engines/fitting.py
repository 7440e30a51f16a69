"""Fitting links to what several engines have in common: a size, rules that only add, and a body of one rule a line."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from synet.core.errors import InputError
from synet.engines.draft import Draft
from synet.engines.links import STANDINGS, Link, coalesce
from synet.formats.entries import in_order, make_id

LARGEST_EXPANDED = 2000


def cut(draft: Draft, links: list[Link], room: int | None, size: Callable[[Link], int], reason: str) -> list[Link]:
    """The links that fit in `room`: the user's, and then the most useful of the mined."""
    if room is None or not draft.limits or sum(map(size, links)) <= room:
        return links
    partners: dict[str, list[tuple[int, frozenset[str]]]] = defaultdict(list)
    for rank, pair in enumerate(draft.probabilities):
        for term in pair:
            partners[term].append((rank, pair))

    def claim(place: int) -> tuple[int, int, str]:
        link = links[place]
        terms = {term.lower() for term in link.inputs + link.outputs}
        ranks = (rank for term in link.inputs for rank, pair in partners.get(term.lower(), ()) if pair <= terms)
        # Among equals a hash decides, which keeps a pair's two directions together and favours no letter.
        return STANDINGS.index(link.standing), min(ranks, default=len(draft.probabilities)), make_id(terms)

    kept = []
    for place in sorted(range(len(links)), key=claim):
        link = links[place]
        room -= size(link)
        if room >= 0:
            kept.append(place)
        else:
            draft.lose("limit", link.inputs, reason, link.entry, link.mined)
    return [links[place] for place in sorted(kept)]


def cut_to_rules(draft: Draft, links: list[Link], usual: int) -> list[Link]:
    """The links that fit in an engine that holds a number of rules."""
    most = usual if draft.max_rules is None else draft.max_rules
    reason = f"Left out: the engine has room for {most:,} rules. If yours holds more, say so with --max-rules."
    return cut(draft, links, most, lambda link: 1, reason)


def cut_to_bytes(draft: Draft, links: list[Link], frame: int, spell: Callable[[Link], str]) -> list[Link]:
    """The links that fit in `max_bytes`, beside the `frame` of bytes around them."""
    if draft.max_bytes is None:
        return links
    reason = f"Left out: the engine has room for {draft.max_bytes:,} bytes of rules."
    return cut(draft, links, draft.max_bytes - frame, lambda link: len(spell(link).encode(errors="replace")), reason)


def two_way_only(draft: Draft, links: list[Link], format: str) -> list[Link]:
    """The links that a format without one-way rules can hold."""
    for link in links:
        if not link.mutual:
            draft.lose("one-way-rule", link.inputs, f"Left out: {format} has no one-way rules.", link.entry, link.mined)
    return [link for link in links if link.mutual]


def _by_input(draft: Draft, link: Link, spell: Callable[[str], str] = str) -> Iterator[Link]:
    """For engines that only add to a query: a link for each input, under its spelling there, to the terms it adds."""
    if len(link.inputs) * len(link.outputs) > LARGEST_EXPANDED**2:
        problem = (
            f"this format lists each term with every other, so a set may have {LARGEST_EXPANDED:,} terms. Split it."
        )
        raise InputError(link.entry.source or f"The set of '{link.inputs[0]}'", problem, link.entry.line)
    outputs = dict.fromkeys(map(spell, link.outputs))
    for term in dict.fromkeys(map(spell, link.inputs)):
        if term not in outputs:
            reason = "This engine adds synonyms to the term, and keeps it."
            draft.lose("not-replaced", [term], reason, link.entry, link.mined)
        if others := tuple(other for other in outputs if other != term):
            yield Link((term,), others, link.entry, link.standing)


def with_one_root(draft: Draft, links: list[Link]) -> list[Link]:
    """For engines whose one-way rules have a single input, to which they add."""
    return [one for link in coalesce(links) for one in ([link] if link.mutual else _by_input(draft, link))]


def expansions(draft: Draft, links: Sequence[Link], spell: Callable[[str], str]) -> dict[str, dict[str, Link]]:
    """Each input in order, with the terms that it adds, the user's first, and the link that gives each."""
    added: dict[str, dict[str, Link]] = defaultdict(dict)
    for link in sorted(links, key=lambda link: link.mined):
        for (term,), others, *_ in _by_input(draft, link, spell):
            for other in others:
                added[term].setdefault(other, link)
    return {term: added[term] for term in in_order(added)}


def listed(opening: str, items: Iterable[str], closing: str) -> Iterator[str]:
    """A JSON list or object with one item a line, for small diffs."""
    yield opening
    for number, item in enumerate(items):
        yield f"{',' if number else ''}\n{item}"
    yield f"\n{closing}"
