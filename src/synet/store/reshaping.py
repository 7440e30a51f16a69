"""Laying decisions over mined sets, one after another, so that each meets the sets that its curator saw.

A decision adds and removes the pairs that it names, and the sets are then whatever groups hold the pairs that are left.
Rejecting `a` and `b` in `a, b, c` leaves `a, c` and `b, c`.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from synet.records import SynonymSet
from synet.store.cliques import cover
from synet.store.decisions import Decision
from synet.store.identity import fresh_ids

Terms = tuple[str, ...]


def reshape(sets: Sequence[SynonymSet], decisions: Iterable[Decision], guarded: Collection[str]) -> list[SynonymSet]:
    """The sets that result. One that the decisions leave alone comes back as the same object.

    Each of the others has the id that it inherits, or none.
    """
    shelf = _Shelf(sets)
    for decision in decisions:
        if decision.joins:
            shelf.join(decision)
        elif decision.action != "threshold":
            shelf.part(decision)
    return shelf.sets({*guarded, *(term for one in sets for term in one.guarded)})


def fall_apart(mined: SynonymSet, links: Iterable[Terms]) -> list[SynonymSet]:
    """What is left of a set when only these pairs, and what the user gave, hold it together."""
    given = (tuple(term for term in mined.terms if term not in mined.new),) if mined.given is None else mined.given
    part_of = {term: {term} for term in mined.terms}
    for link in (*given, *links):
        joined = set().union(*{id(part_of[term]): part_of[term] for term in link}.values())
        part_of |= dict.fromkeys(joined, joined)
    parts = {id(part): part for part in part_of.values() if len(part) > 1}.values()
    if list(parts) == [set(mined.terms)]:
        return [mined]
    pieces = [tuple(term for term in mined.terms if term in part) for part in parts]
    return [replace(one, given=_within(given, one.terms)) for one in _dress(pieces, [mined], set(mined.guarded))]


@dataclass(eq=False, slots=True)
class _Family:
    """The sets that decisions have made of one set, or of several that they merged."""

    order: dict[str, None]
    """Every term that it has ever had."""
    pieces: list[Terms]
    sources: list[SynonymSet]
    """The sets whose ids, concepts and labels the pieces inherit."""
    mined: list[SynonymSet] = field(default_factory=list)
    """The run's own sets among those, less the terms that have left them."""
    changed: bool = False

    def regroup(self, pieces: Iterable[Terms], without: Iterable[tuple[str, str]] = ()) -> None:
        self.pieces, self.changed = cover(pieces, list(self.order), without=without), True
        self.mined = [one for one in map(self._trimmed, self.mined) if one.terms]

    def _trimmed(self, mined: SynonymSet) -> SynonymSet:
        kept = {term for shared in _within(self.pieces, mined.terms) for term in shared}
        if len(kept) == len(mined.terms):
            return mined
        return replace(_narrowed(mined, kept), given=mined.given and _within(mined.given, kept))


class _Shelf:
    """Families, found by their terms."""

    def __init__(self, sets: Sequence[SynonymSet]) -> None:
        self._families: dict[_Family, None] = {}
        self._holding: dict[str, dict[_Family, None]] = defaultdict(dict)
        self._given: dict[str, list[Terms]] = defaultdict(list)
        self._apart: set[frozenset[str]] = set()
        for one in sets:
            self._enter(_Family(dict.fromkeys(one.terms), [one.terms], [one], [one]))
            self._give([one.terms] if one.given is None else one.given)

    def join(self, decision: Decision) -> None:
        """Put the decision's pairs in sets. Only a merge brings two sets together."""
        named = decision.terms
        self._apart.difference_update(map(frozenset, decision.pairs()))
        sides = {"add": [decision.right], "merge": [decision.left, decision.right]}.get(decision.action, [])
        homes = [home for side in sides if (home := self._home_of(side))]
        # A later run, or a curator in another clone, may have added terms to the set that this curator saw.
        unseen = [(t, family) for family, piece in homes for t in piece if t not in named]
        unseen_terms = [t for t, family in unseen if not any(t in one.guarded for one in family.mined)]
        if decision.action == "add":
            known = {term for _, piece in homes for term in piece}
            whole = self._grown([*decision.left, *(term for term in decision.right if term in known)], unseen_terms)
            given: list[Terms] = list(product(decision.left, dict.fromkeys(decision.right + whole[1:])))
            pieces = [whole, *given]
        else:
            pieces = given = [self._grown(named, unseen_terms)]
        self._give(given)

        families = [family for family, _ in homes] or self._families_with(named)
        if holders := [f for f in self._families_with(named) if any(set(named) <= set(piece) for piece in f.pieces)]:
            for family in holders:
                family.changed = True
            if not homes:
                return
        if not homes:
            founded = SynonymSet(named, new=named)
            families = families[:1] or [_Family({}, [], [replace(founded, id=next(fresh_ids(founded)))])]
        self._unite(families, pieces)

    def part(self, decision: Decision) -> None:
        """Take the decision's pairs out of every set, and its spared pairs out of the set that it was made in."""
        home = None if decision.is_pair else self._home_of(decision.terms)
        # A set that has only spared pairs is the other sense, which is all that a later run may have left.
        if home and any(set(terms) <= set(home[1]) for terms in (decision.terms, *decision.pairs())):
            family, piece = home
            left, right = set(decision.left), set(decision.right)
            gone = [left] if decision.action == "remove" else [left - right, right - left]
            halves = [tuple(term for term in piece if term not in some) for some in gone]
            family.regroup([other for other in family.pieces if other != piece] + halves)
        cuts = defaultdict(list)
        for pair in decision.pairs():
            self._apart.add(frozenset(pair))
            for family in self._families_with(pair):
                cuts[family].append(pair)
        for family, pairs in cuts.items():
            family.regroup(family.pieces, without=pairs)

    def sets(self, guarded: set[str]) -> list[SynonymSet]:
        for family in [family for family in self._families if family.changed]:
            self._absorb(family)
        sets = []
        for family in self._families:
            if not family.changed:
                sets += family.sources
                continue
            for one in _dress(family.pieces, family.sources, guarded):
                made_from = tuple(mined for mined in family.mined if _within([mined.terms], one.terms))
                sets.append(replace(one, given=self._given_in(one.terms), made_from=made_from))
        return sets

    def _enter(self, family: _Family) -> None:
        self._families[family] = None
        for term in family.order:
            self._holding[term][family] = None

    def _unite(self, families: Sequence[_Family], pieces: Sequence[Terms] = ()) -> None:
        """Make one family of these, with some further pieces."""
        first, *others = dict.fromkeys(families)
        for other in others:
            del self._families[other]
            for term in other.order:
                del self._holding[term][other]
            first.order |= other.order
            first.pieces += other.pieces
            first.sources += other.sources
            first.mined += other.mined
        first.order |= dict.fromkeys(term for piece in pieces for term in piece)
        first.regroup([*first.pieces, *pieces])
        self._enter(first)

    def _absorb(self, family: _Family) -> None:
        """A set that lies within another says nothing more, and goes into it. A concept is the user's to delete."""
        for piece in list(family.pieces):
            # A set within the piece has two of its terms, so the many sets of the commonest need no visit.
            rarer = sorted(piece, key=lambda term: len(self._holding[term]))[:-1]
            for other in {other: None for term in rarer for other in self._holding[term]}:
                if family in self._families and other in self._families and other is not family:
                    if _lies_within(other, family):
                        self._unite([family, other])
                    elif _lies_within(family, other):
                        self._unite([other, family])

    def _families_with(self, terms: Sequence[str]) -> list[_Family]:
        rarest = min((self._holding[term] for term in terms), key=len)
        return [family for family in rarest if all(term in family.order for term in terms)]

    def _home_of(self, terms: Sequence[str]) -> tuple[_Family, Terms] | None:
        """The set that a curator meant by these terms, though a rerun may have changed it since."""
        wanted = set(terms)
        alike = {
            (family, piece): shared / (len(wanted) + len(piece) - shared)
            for family in {family: None for term in terms for family in self._holding[term]}
            for piece in family.pieces
            if (shared := len(wanted.intersection(piece))) >= max(2, len(wanted) / 2)
        }
        return max(alike, key=alike.__getitem__, default=None)

    def _grown(self, terms: Sequence[str], more: Iterable[str]) -> Terms:
        """The terms, and those of `more` that no decision keeps apart from one of them."""
        grown = dict.fromkeys(terms)
        for term in more:
            if self._apart.isdisjoint(frozenset((term, other)) for other in grown):
                grown[term] = None
        return tuple(grown)

    def _give(self, groups: Iterable[Terms]) -> None:
        for group in groups:
            for term in group:
                self._given[term].append(group)

    def _given_in(self, terms: Terms) -> tuple[Terms, ...]:
        rarer = sorted(terms, key=lambda term: len(self._given[term]))[:-1]
        groups = {id(group): group for term in rarer for group in self._given[term]}
        return tuple(cover(_within(groups.values(), terms), terms))


def _lies_within(inner: _Family, outer: _Family) -> bool:
    if not inner.pieces or any(source.concept for source in inner.sources):
        return False
    return all(any(set(piece) <= set(other) for other in outer.pieces) for piece in inner.pieces)


def _within(groups: Iterable[Terms], terms: Iterable[str]) -> tuple[Terms, ...]:
    """What each group has of these terms, where that is two or more."""
    inside = set(terms)
    shared = (tuple(term for term in group if term in inside) for group in groups)
    return tuple(group for group in shared if len(group) > 1)


def _narrowed(one: SynonymSet, kept: Collection[str]) -> SynonymSet:
    """The set with only these of its terms."""
    terms = {
        name: tuple(t for t in getattr(one, name) if t in kept) for name in ("terms", "preferred", "new", "guarded")
    }
    notes = {name: tuple(n for n in getattr(one, name) if n[0] in kept) for name in ("languages", "roles", "weights")}
    return replace(one, **terms, **notes)  # type: ignore[arg-type]


def _dress(pieces: Sequence[Terms], sources: Sequence[SynonymSet], guarded: set[str]) -> list[SynonymSet]:
    """Make sets of the pieces, with the ids, concepts and labels of the sets that they came from."""
    own = {term for source in sources for term in source.terms if term not in source.new}
    languages = tuple(dict.fromkeys(tag for source in sources for tag in source.languages))
    weights = tuple(dict(weight for source in sources for weight in source.weights).items())
    heirs: dict[Terms, list[SynonymSet]] = defaultdict(list)
    # A run's sets have been seen under their ids, so they come before one that a decision founded.
    for source in sorted(sources, key=lambda one: (one.new == one.terms and one.given is None, -len(one.terms))):
        claims = {p: (len(set(p) & set(source.preferred)), len(set(p) & set(source.terms))) for p in pieces}
        for piece in sorted(claims, key=claims.__getitem__, reverse=True)[:1]:
            heirs[piece].append(source)
    dressed = []
    for piece in pieces:
        # Merged concepts each keep their set.
        parents = [source for source in heirs[piece] if source.concept] or heirs[piece][:1]
        for parent in parents or [SynonymSet((), source=sources[0].source, line=sources[0].line)]:
            new, common = tuple(t for t in piece if t not in own), tuple(t for t in piece if t in guarded)
            whole = replace(parent, terms=piece, new=new, guarded=common, languages=languages, weights=weights)
            dressed.append(_narrowed(whole, set(piece)))
    return dressed
