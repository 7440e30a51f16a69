"""One export: the one result that the file, the preview, the review page, `impact` and `push` all show."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property
from itertools import combinations, filterfalse, product
from typing import Any, NamedTuple

from synet.core.errors import SynetError
from synet.core.memory import collecting_seldom
from synet.engines.analysis import Analyzer
from synet.engines.draft import Draft
from synet.engines.links import Inputs, Link, is_from_file
from synet.engines.losses import Loss
from synet.engines.plan import given_groups, plan_links
from synet.engines.table import FORMATS, format_name
from synet.engines.target import Target
from synet.formats.entries import entries_of, in_order, tidy
from synet.records import Rule, SynonymSet, Thesaurus


class HeldBack(NamedTuple):
    """The numbers of mined pairs that an export does not write in full."""

    one_way: int
    left_out: int


class Export:
    """A thesaurus as one format holds it. `prepare` makes one."""

    def __init__(self, draft: Draft, target: Target) -> None:
        self._draft, self.target = draft, target
        self.thesaurus, self.analyzer, self.key = draft.thesaurus, draft.analyzer, draft.key

    @property
    def english(self) -> bool:
        """Whether the terms were taken to be English."""
        return self._draft.is_english

    @cached_property
    @collecting_seldom()
    def links(self) -> list[Link]:
        """The rules that the engine gets, within its limits. A format that holds whole sets has none."""
        draft, target = self._draft, self.target
        if not target.ambiguous:
            return []
        links = plan_links(draft, target.check, target.ambiguous[0])
        if draft.beside:
            # A live rule of Solr's does nothing if it is read into other tokens than a query is.
            read = draft.parser.key if draft.parser else draft.key
            working = (
                link for link in draft.beside if all(read(t) == draft.key(t) for t in link.inputs + link.outputs)
            )
            links = list(filterfalse(Inputs(working, draft.key).cover, links))
        return target.fit(draft, links)

    @cached_property
    @collecting_seldom()
    def content(self) -> bytes:
        """The file."""
        written = self.target.render(self._draft, self.links)
        return written if isinstance(written, bytes) else "".join(written).encode(errors="replace")

    @cached_property
    def losses(self) -> list[Loss]:
        """All that the format cannot hold as it was given."""
        draft, _ = self._draft, self.content
        if not (draft.as_written or self.target.weighs(draft)):
            reason = "Written without its weight. Solr keeps weights with --boosts, and Querqy and JSON Lines always."
            for entry in entries_of(self.thesaurus):
                if entry.weights:
                    draft.lose("weight", dict(entry.weights), reason, entry)
        return list(dict.fromkeys(draft.losses))

    @collecting_seldom()
    def held_back(self) -> HeldBack:
        """How many mined pairs work in one direction only, for their own safety or the engine's, or in none."""
        key, inputs = self.key, Inputs(self.links, self.key).links
        affected = {key(term) for loss in self._draft.losses for term in loss.terms}
        finds = cache(lambda term: {key(other) for link in inputs.get(key(term), ()) for other in link.outputs})
        working = {}
        for entry in entries_of(self.thesaurus):
            for left, right, is_mutual in _mined_pairs(entry):
                if key(left) != key(right) and (key(left) in affected or key(right) in affected):
                    forward = key(right) in finds(left)
                    working[frozenset((left, right))] = forward + (key(left) in finds(right) if is_mutual else forward)
        counts = list(working.values())
        return HeldBack(counts.count(1), counts.count(0))


@collecting_seldom()
def prepare(thesaurus: Thesaurus, format: str = "solr", *, analyzer: Analyzer | None = None, **options: Any) -> Export:
    """Check the options of `synet.write_synonyms` against the format. The work is done when a result is asked for."""
    target, analyzer = FORMATS[format_name(format)], analyzer or Analyzer()
    draft = Draft(thesaurus, target.analyzer(analyzer), **options)
    if draft.ambiguous and draft.ambiguous not in target.ambiguous:
        remedy = f"Choose {' or '.join(target.ambiguous)}" if target.ambiguous else "It holds whole sets: leave it out"
        raise SynetError(f"The format {format} cannot take --ambiguous {draft.ambiguous}. {remedy}.")
    for option in {option for other in FORMATS.values() for option in other.options} - set(target.options):
        if options.get(option):
            takers = " and ".join(name for name, other in FORMATS.items() if option in other.options)
            raise SynetError(f"--{option.replace('_', '-')} is for {takers}. Leave it out.")
    if draft.as_written:
        draft.analyzer = replace(draft.analyzer, stops_last=analyzer.stops_last)
    draft.thesaurus = _ordered(thesaurus, draft.only_new, whole=not target.ambiguous)
    return Export(draft, target)


def _mined_pairs(entry: SynonymSet | Rule) -> Iterator[tuple[str, str, bool]]:
    """Each pair of an entry that is not the user's, and whether it should go both ways."""
    if isinstance(entry, Rule):
        pairs = product(entry.inputs, entry.outputs) if entry.mined else ()
        yield from ((left, right, entry.inputs == entry.outputs) for left, right in pairs)
    elif entry.terms not in given_groups(entry):
        given = {pair for terms in given_groups(entry) for pair in combinations(terms, 2)}
        yield from ((*pair, True) for pair in combinations(entry.terms, 2) if pair not in given)


def _ordered(thesaurus: Thesaurus, only_new: bool, *, whole: bool) -> Thesaurus:
    """The entries in their stable order, each once. Where sets are written whole, a two-way rule is one too."""
    sets = [group for group in thesaurus.sets if len(group.terms) > 1 or group.concept]
    rules = []
    for rule in map(_ordered_rule, thesaurus.rules):
        if only_new and is_from_file(rule):
            continue
        if whole and rule.inputs == rule.outputs and rule.phase == "search":
            new = () if is_from_file(rule) else rule.inputs
            sets.append(SynonymSet(rule.inputs, new=new, given=() if rule.mined else None, weights=rule.weights))
        else:
            rules.append(rule)
    unique = dict.fromkeys(group for group in map(_ordered_set, sets) if group.terms)
    return Thesaurus(
        tuple(sorted(unique, key=lambda group: (_sort_key(group.terms), group.concept or "", group.id))),
        tuple(
            sorted(dict.fromkeys(rules), key=lambda r: (_sort_key(r.inputs), _sort_key(r.outputs), r.phase, r.mined))
        ),
    )


def _sort_key(terms: tuple[str, ...]) -> str:
    text = "\x01".join(terms)
    return f"{text.lower()}\x00{text}"


def _ordered_set(group: SynonymSet) -> SynonymSet:
    terms = in_order(tidy(group.terms), group.preferred)

    def among(some: tuple[str, ...]) -> tuple[str, ...]:
        if not some or some == group.terms:
            return some and terms
        members = set(tidy(some))
        return tuple(term for term in terms if term in members)

    return replace(
        group,
        terms=terms,
        preferred=among(group.preferred),
        new=among(group.new),
        languages=tuple(sorted(group.languages)),
        guarded=tuple(sorted(group.guarded)),
        given=group.given and tuple(sorted({among(some) for some in group.given}, key=_sort_key)),
        made_from=group.made_from and tuple(map(_ordered_set, group.made_from)),
    )


def _ordered_rule(rule: Rule) -> Rule:
    inputs = in_order(tidy(rule.inputs))
    return replace(rule, inputs=inputs, outputs=in_order(tidy(rule.outputs), inputs))
