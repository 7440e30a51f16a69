"""Laying decisions over mined sets.

An accepted pair joins two sets that already meet at a bridge. Otherwise it is a set of its own, since either term may
have other senses. A rejected pair splits each set that holds both terms, along the pairs that it was built from.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from itertools import product

from synet.records import Pair, SynonymSet
from synet.store.decisions import Decision, Verdicts

Evidence = Callable[[Sequence[str]], list[Pair]]
"""The mined pairs among some terms."""


def reshape(sets: Sequence[SynonymSet], verdicts: Verdicts, evidence: Evidence, guarded: set[str]) -> list[SynonymSet]:
    """The sets that result from the decisions. A set that they leave alone comes back as the same object."""
    guarded = guarded | {term for mined in sets for term in mined.guarded}
    shelf = _Shelf()
    for mined in sets:
        apart = _apart(mined.terms, verdicts)
        for part in _split(mined, apart, verdicts, evidence(mined.terms)) if apart else [mined]:
            if part is mined or part.concept or not shelf.covers(part.terms):
                shelf.add(part)
    for decision in verdicts.standing:
        if decision.action == "accept":
            _join(shelf, decision, verdicts, guarded)
    return list(shelf.sets.values())


def fall_apart(mined: SynonymSet, links: Sequence[tuple[str, str, bool]]) -> list[SynonymSet]:
    """What is left of a set, given each of its direct pairs and whether that pair still holds."""
    parts = _Parts({})
    for left, right, holds in links:
        parts.link((left, right) if holds else ())
    if not _connects((link[:2] for link in links), mined.terms):
        # A long known line comes without all its pairs.
        parts.link(term for term in mined.terms if term not in mined.new)
    if parts.parts == [set(mined.terms)]:
        return [mined]
    return _dress(sorted(parts.parts, key=min), mined.terms, [mined], set(mined.guarded))


class _Shelf:
    """Sets, found by their terms."""

    def __init__(self) -> None:
        self.sets: dict[int, SynonymSet] = {}
        self._holding: dict[str, dict[int, SynonymSet]] = defaultdict(dict)

    def add(self, one: SynonymSet) -> None:
        self.sets[id(one)] = one
        for term in one.terms:
            self._holding[term][id(one)] = one

    def remove(self, one: SynonymSet) -> None:
        del self.sets[id(one)]
        for term in one.terms:
            self._holding[term].pop(id(one), None)

    def touching(self, terms: Iterable[str]) -> list[SynonymSet]:
        return list({key: one for term in terms for key, one in self._holding[term].items()}.values())

    def covers(self, terms: Sequence[str]) -> bool:
        """Whether one set holds all the terms."""
        return any(all(key in self._holding[term] for term in terms) for key in self._holding[self._rarest(terms)])

    def around(self, terms: Sequence[str]) -> list[SynonymSet]:
        """The sets that share one of the terms, and hold only synonyms of the rarest. A hub's sets are not walked."""
        mates = dict.fromkeys([*terms, *(t for one in self._holding[self._rarest(terms)].values() for t in one.terms)])
        commonest = max(mates, key=lambda term: len(self._holding[term]))
        near = self.touching(term for term in mates if term != commonest)
        return [one for one in near if mates.keys() >= set(one.terms) and not set(terms).isdisjoint(one.terms)]

    def _rarest(self, terms: Sequence[str]) -> str:
        return min(terms, key=lambda term: len(self._holding[term]))

    def home_of(self, terms: Sequence[str]) -> SynonymSet | None:
        """The set that a curator meant by these terms, though a rerun may have changed it since."""
        wanted = set(terms)
        alike = [one for one in self.touching(terms) if len(wanted.intersection(one.terms)) >= max(2, len(wanted) / 2)]
        return max(alike, key=lambda one: len(wanted & set(one.terms)) / len(wanted | set(one.terms)), default=None)


class _Parts:
    """Groups that grow by linking terms, and never hold two terms that must be apart."""

    def __init__(self, apart: dict[str, set[str]]) -> None:
        self._apart = apart
        self.parts: list[set[str]] = []

    def clash(self, some: Iterable[str], others: Collection[str]) -> bool:
        return any(term in self._apart and not self._apart[term].isdisjoint(others) for term in some)

    def link(self, terms: Iterable[str]) -> None:
        grown = set(terms)
        if len(grown) < 2 or self.clash(grown, grown) or any(grown <= part for part in self.parts):
            return
        others = []
        for part in self.parts:
            if part.isdisjoint(grown) or self.clash(grown, part):
                others.append(part)
            else:
                grown |= part
        self.parts = [*others, grown]


def _apart(terms: Sequence[str], verdicts: Verdicts) -> dict[str, set[str]]:
    inside = set(terms)
    return {term: others for term in terms if (others := verdicts.apart_from(term) & inside)}


def _split(mined: SynonymSet, apart: dict[str, set[str]], verdicts: Verdicts, pairs: list[Pair]) -> list[SynonymSet]:
    pairs = sorted((pair for pair in pairs if pair.status == "accepted"), key=lambda pair: -pair.probability)
    direct = dict.fromkeys(frozenset((pair.left, pair.right)) for pair in pairs if pair.origin != "transitive")
    parts = _Parts(apart)
    splits = {d.id: d for a in apart for b in apart[a] if (d := verdicts.on(a, b)) and not d.is_pair}
    for _, decision in sorted(splits.items(), reverse=True):
        for side in (decision.left, decision.right):
            parts.link(set(side).intersection(mined.terms))
    # The verifier's surest triples say which pairs have one sense, and so go the same way.
    for pair in pairs:
        triple = {pair.left, pair.bridge or "", pair.right}
        if pair.bridge and all(frozenset((end, pair.bridge)) in direct for end in (pair.left, pair.right)):
            claimed = any(len(part & triple) == 2 and parts.clash(triple, part) for part in parts.parts)
            parts.link(() if claimed else triple)
    for link in direct:
        parts.link(link)
    if not _connects(direct, mined.terms):
        # The set came whole, with no pairs to tell its terms apart, so it loses only what was rejected.
        for term in apart:
            parts.link([term, *(other for other in mined.terms if other not in apart)])
        for term in apart:
            for other in apart:
                parts.link((term, other))
    return _dress(parts.parts, mined.terms, [mined], set(mined.guarded))


def _connects(links: Iterable[Iterable[str]], terms: Sequence[str]) -> bool:
    whole = _Parts({})
    for link in links:
        whole.link(link)
    return any(part.issuperset(terms) for part in whole.parts)


def _join(shelf: _Shelf, decision: Decision, verdicts: Verdicts, guarded: set[str]) -> None:
    if shelf.covers(decision.left + decision.right):
        return
    if decision.is_pair:
        homes = _bridged(shelf, decision, verdicts)
    else:
        homes = list({id(h): h for side in (decision.left, decision.right) if (h := shelf.home_of(side))}.values())
    terms = list(dict.fromkeys([*(term for home in homes for term in home.terms), *decision.left, *decision.right]))
    parts = _Parts(_apart(terms, verdicts))
    for link in (terms, *(home.terms for home in homes), *decision.pairs()):
        parts.link(link)
    for home in homes:
        shelf.remove(home)
    for joined in _dress(parts.parts, terms, homes, guarded):
        if joined.concept or not shelf.covers(joined.terms):
            shelf.add(_absorb(shelf, joined, guarded))


def _bridged(shelf: _Shelf, decision: Decision, verdicts: Verdicts) -> list[SynonymSet]:
    """A set of each term, if the two meet at a bridge and nothing stands against joining them."""
    options = [
        (shared, [left, right])
        for left, right in product(shelf.touching(decision.left), shelf.touching(decision.right))
        if (shared := len(set(left.terms).intersection(right.terms)))
        and not (left.concept and right.concept)
        and not _apart(left.terms + right.terms, verdicts)
    ]
    return max(options, key=lambda option: option[0], default=(0, []))[1]


def _absorb(shelf: _Shelf, joined: SynonymSet, guarded: set[str]) -> SynonymSet:
    """Take in the sets whose every term is a synonym of every term here: that says nothing new, in fewer sets."""
    for other in shelf.around(joined.terms):
        extra, missing = set(other.terms) - set(joined.terms), set(joined.terms) - set(other.terms)
        if not other.concept and all(shelf.covers((a, b)) for a in extra for b in missing):
            shelf.remove(other)
            terms = list(dict.fromkeys(other.terms + joined.terms))
            (joined,) = _dress([set(terms)], terms, [joined, other] if joined.concept else [other, joined], guarded)
    return joined


def _dress(
    parts: list[set[str]], order: Sequence[str], sources: list[SynonymSet], guarded: set[str]
) -> list[SynonymSet]:
    """Make sets of the parts, with the concepts, labels and language tags of the sets that they came from."""
    own = {term for source in sources for term in source.terms if term not in source.new}
    languages = dict.fromkeys(tag for source in sources for tag in source.languages)
    heirs: dict[int, list[SynonymSet]] = defaultdict(list)
    for source in sources if parts else ():
        claims = [(len(part.intersection(source.preferred)), len(part.intersection(source.terms))) for part in parts]
        heirs[claims.index(max(claims))].append(source)
    dressed = []
    for place, part in enumerate(parts):
        terms = tuple(term for term in order if term in part)
        # Merged concepts each keep their set, as a concept is the user's to delete.
        for parent in [source for source in heirs[place] if source.concept] or heirs[place][:1] or [SynonymSet(())]:
            dressed.append(
                replace(
                    parent,
                    id="",
                    terms=terms,
                    preferred=tuple(term for term in parent.preferred if term in part),
                    languages=tuple(tag for tag in languages if tag[0] in part),
                    new=tuple(term for term in terms if term not in own),
                    guarded=tuple(term for term in terms if term in guarded),
                    given=None,
                )
            )
    return dressed
