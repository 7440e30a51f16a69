"""Links: the rules of an export, before any engine's syntax."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from synet.engines.analysis import Key
from synet.formats.entries import Entry, entries_of, id_of, make_id, terms_of
from synet.records import Rule, SynonymSet, Thesaurus

Standing = Literal["given", "restoring", "mined"]
STANDINGS: tuple[Standing, ...] = ("given", "restoring", "mined")
"""In the order in which links have a claim on an engine's room. A restoring link gives back what another one hides."""


class Link(NamedTuple):
    """A query for any of `inputs` is replaced by all of `outputs`."""

    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    entry: Entry
    standing: Standing = "given"

    @property
    def mutual(self) -> bool:
        return self.inputs == self.outputs

    @property
    def mined(self) -> bool:
        """Whether the link holds no pair that the user gave or accepted."""
        return self.standing == "mined"


def is_from_file(entry: Entry) -> bool:
    """Whether an entry stands on a line of the user's, and was neither mined nor made by a decision."""
    return entry.line is not None and (not entry.mined if isinstance(entry, Rule) else entry.made_from is None)


def links_as_written(thesaurus: Thesaurus) -> list[Link]:
    """The search-time links of an engine that loads the entries as they stand."""
    return [
        Link(entry.terms, entry.terms, entry)
        if isinstance(entry, SynonymSet)
        else Link(entry.inputs, entry.outputs, entry)
        for entry in entries_of(thesaurus)
        if isinstance(entry, SynonymSet) or entry.phase == "search"
    ]


def finds_of(links: Iterable[Link]) -> dict[str, set[str]]:
    """Each input, with all that it finds."""
    finds: dict[str, set[str]] = defaultdict(set)
    for link in links:
        for term in link.inputs:
            finds[term].update(link.outputs)
    return finds


def coalesce(links: Iterable[Link]) -> list[Link]:
    """The same matches in fewer rules: one for a set in which every term finds every other, and none twice."""
    unique: dict[tuple[tuple[str, ...], ...], Link] = {}
    for _, run in groupby(links, lambda link: id(link.entry)):
        own = list(run)
        for link in _coalesce_entry(own) if own[1:] else own:
            if link[:2] not in unique or unique[link[:2]].mined:
                unique[link[:2]] = link
    return list(unique.values())


def _coalesce_entry(links: list[Link]) -> list[Link]:
    used = {term for link in links for side in link[:2] for term in side}
    terms = tuple(term for term in terms_of(links[0].entry) if term in used)
    is_whole = any(link.mutual and len(link.inputs) == len(used) for link in links)
    if is_whole or list(map(len, finds_of(links).values())) == [len(used)] * len(used):
        return [Link(terms, terms, links[0].entry, "mined" if all(link.mined for link in links) else "given")]
    # A mined link that holds all of one of the user's takes its place, and its standing.
    wide = {place: (set(link.inputs), set(link.outputs)) for place, link in enumerate(links) if link.mined}
    kept = dict(enumerate(links))
    for place, link in enumerate(links):
        holders = (own for own, sides in wide.items() if sides[0] >= set(link.inputs) and sides[1] >= set(link.outputs))
        if not link.mined and (holder := next(holders, None)) is not None:
            kept[holder] = links[holder]._replace(standing="given")
            del kept[place]
    return list(kept.values())


def with_ids(links: Iterable[Link]) -> Iterator[tuple[str, Link]]:
    """An id for each link, for the engines that want one. A whole set's rule keeps its id as its terms change."""
    taken: dict[str, int] = defaultdict(int)
    for link in links:
        if isinstance(link.entry, Rule):
            name = id_of(link.entry)
        else:
            own = link.entry.id or link.entry.concept or ""
            name = make_id([own], ()) if own and link.inputs == link.entry.terms else make_id([own], link.inputs)
        taken[name] += 1
        yield name if taken[name] == 1 else f"{name}-{taken[name]}", link


class Stretch(NamedTuple):
    """Some words of a phrase, and a link that has them as an input."""

    start: int
    end: int
    link: Link


class Inputs:
    """Links, by the tokens of their inputs."""

    def __init__(self, links: Iterable[Link], key: Callable[[str], Key]) -> None:
        self.key = key
        self.links: dict[Key, list[Link]] = {}
        for link in links:
            for tokens in dict.fromkeys(map(key, link.inputs)):
                self.links.setdefault(tokens, []).append(link)
        self.longest = max(map(len, self.links), default=1)

    def cover(self, link: Link) -> bool:
        """Whether these links give all the matches of another."""
        wanted = set(map(self.key, link.outputs))
        found = (
            {self.key(t) for own in self.links.get(self.key(term), ()) for t in own.outputs} for term in link.inputs
        )
        return all(wanted <= outputs for outputs in found)

    def inside(self, phrase: Key) -> list[Stretch]:
        """The links whose input is a shorter stretch of the phrase."""
        return [
            Stretch(start, end, link)
            for start in range(len(phrase))
            for end in range(start + 1, min(len(phrase) - (start == 0), start + self.longest) + 1)
            for link in self.links.get(phrase[start:end], ())
        ]

    def rewordings(self, words: Sequence[str], stretches: Iterable[Stretch]) -> Iterator[str]:
        """The phrase, with the synonyms of one or more stretches in their place."""
        steps: dict[int, dict[tuple[int, str], None]] = defaultdict(dict)
        for start, end, link in stretches:
            own = self.key(" ".join(words[start:end]))
            steps[start].update({(end, term): None for term in link.outputs if self.key(term) != own})
        waiting: list[tuple[int, tuple[str, ...], bool]] = [(0, (), False)]
        while waiting:
            place, before, is_changed = waiting.pop()
            if place < len(words):
                waiting += [(end, (*before, term), True) for end, term in reversed(steps[place])]
                waiting.append((place + 1, (*before, words[place]), is_changed))
            elif is_changed:
                yield " ".join(before)
