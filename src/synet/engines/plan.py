"""From senses to links: which terms a query for each term should also find, in a given engine.

A term `a` may lead to a term `b` only if every sense of `b` is a sense of `a`. Otherwise a search for `a` would find
the documents that use `b` in another sense.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Literal, NamedTuple

from synet.core.errors import InputError
from synet.engines.analysis import Analyzer, Key, shortens
from synet.formats.entries import Entry, Loss, entries_of, id_of, in_order, make_id, terms_of
from synet.formats.language import language_of, sample_of
from synet.records import Rule, SynonymSet, Thesaurus

Ambiguous = Literal["one-way", "two-way", "drop"]
Weights = Mapping[frozenset[str], float]
Refusal = tuple[str, str]
"""The kind of loss, and its reason."""
Check = Callable[[str, Analyzer], Refusal | None]


LARGEST_EXPANDED = 2000
_OUTCOMES = {
    "one-way": ("ambiguous-one-way", "Written one-way, so it finds its synonyms and they do not find it"),
    "two-way": ("ambiguous-found", "Its synonyms find it, and so its other senses too"),
    "drop": ("ambiguous-dropped", "Left out"),
}


class Link(NamedTuple):
    """A query for any of `inputs` is replaced by all of `outputs`."""

    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    entry: Entry

    @property
    def mutual(self) -> bool:
        return self.inputs == self.outputs


@dataclass
class Export:
    """One export: the thesaurus in its stable order, the user's options, and what has been lost so far."""

    thesaurus: Thesaurus
    analyzer: Analyzer = field(default_factory=Analyzer)
    ambiguous: Ambiguous = "one-way"
    phase: Literal["search", "index"] = "search"
    only_new: bool = False
    weights: Weights | Callable[[], Weights] = dict
    """Few formats have weights, so a function may put off the work of finding them."""
    limits: bool = True
    """Whether to cut the export to the size that every version of the engine takes."""
    check: Check = lambda term, analyzer: None
    """The target's own objection to a term."""
    losses: list[Loss] = field(default_factory=list)

    def lose(self, kind: str, terms: Iterable[str], reason: str, entry: Entry) -> None:
        """Record what the target cannot hold."""
        self.losses.append(Loss(kind, tuple(terms), reason, entry.source, entry.line))

    @cached_property
    def _seems_english(self) -> bool:
        if self.analyzer.stemmer:
            return self.analyzer.stemmer in ("english", "porter")
        # Naming a language takes a second, which a file with next to no accents is spared.
        entries = entries_of(self.thesaurus)
        terms = [term for entry in sample_of(entries) for term in terms_of(entry)]
        return 25 * sum(not term.isascii() for term in terms) < len(terms) or language_of(entries) == "en"

    def is_english(self, term: str, group: SynonymSet) -> bool:
        """Whether a term is English, by its own tag or else by the file's language. In French, *but* is a goal."""
        tags = [tag.lower() for own, tag in group.languages if own == term]
        return any(re.match(r"en\b", tag) for tag in tags) if tags else self._seems_english

    def refusal(self, term: str, key: Key, entry: Entry) -> Refusal | None:
        """Why a term of this entry cannot go to the engine, if so."""
        analyzer = self.analyzer
        if not key:
            if analyzer.words(term):
                return "stop-word", "it is a stop word, so the analyzer leaves nothing of it"
            return "no-token", "the tokenizer leaves nothing of it"
        if len(key) == 1 and not term.isalnum() and analyzer.loses_symbols(term):
            return "symbols-lost", f"the tokenizer reads it as '{key[0]}'; a whitespace tokenizer would keep it"
        if isinstance(entry, SynonymSet) and len(key) == 1:
            marked = analyzer.fold_case and term in entry.guarded
            if marked or (key in analyzer.common_keys and self.is_english(term, entry)):
                word = analyzer.common_keys.get(key, term.lower())
                return "common-word", f"the engine reads it as the common word '{word}', which would flood results"
        return self.check(term, analyzer)

    def usable(self, entry: Entry, keys: dict[str, Key]) -> list[str]:
        """The entry's terms that the engine can take. The others are recorded as lost."""
        kept = []
        for term in terms_of(entry):
            if refusal := self.refusal(term, keys[term], entry):
                self.lose(refusal[0], [term], f"Left out: {refusal[1]}.", entry)
            else:
                kept.append(term)
        return kept

    def links(self) -> list[Link]:
        """What to write, in a stable order, each link once."""
        keys = {term: self.analyzer.key(term) for entry in entries_of(self.thesaurus) for term in terms_of(entry)}
        found = [*(self._set_links(keys) if self.phase == "search" else ()), *self._rule_links(keys)]
        return list({link[:2]: link for link in found}.values())

    def _rule_links(self, keys: dict[str, Key]) -> Iterator[Link]:
        for rule in self.thesaurus.rules:
            if rule.phase not in (self.phase, "both"):
                reason = f"Left out: this rule is for {rule.phase} time. Export it with --phase {rule.phase}."
                self.lose("other-phase", rule.inputs, reason, rule)
                continue
            kept = set(self.usable(rule, keys))
            inputs, outputs = (tuple(term for term in side if term in kept) for side in (rule.inputs, rule.outputs))
            if inputs and outputs and len(kept) > 1:
                yield Link(inputs, outputs, rule)

    def _set_links(self, keys: dict[str, Key]) -> Iterator[Link]:
        senses = Senses(self.thesaurus.sets, keys)
        for number, group in enumerate(self.thesaurus.sets):
            if len(group.terms) < 2 or (self.only_new and not group.new):
                continue
            terms = tuple(self.usable(group, keys))
            if len(terms) < 2:
                continue
            classes = senses.classes(number, terms)
            if len(classes) == 1 and (self.ambiguous != "drop" or len(next(iter(classes))) == 1):
                yield Link(terms, terms, group)
            else:
                yield from self._ambiguous_links(group, terms, classes, senses)

    def _ambiguous_links(
        self, group: SynonymSet, terms: tuple[str, ...], classes: dict[frozenset[int], list[str]], senses: "Senses"
    ) -> Iterator[Link]:
        # A sense needs a term that all its others find. If each has senses that another lacks, none is safe to find,
        # and the longest is the least likely to mean something else.
        lowest = [own for own in classes if not any(theirs < own for theirs in classes)]
        anchor = max(lowest, key=lambda own: (max(map(len, classes[own])), -len(own)))
        is_safe = len(lowest) == 1 and (self.ambiguous != "drop" or len(anchor) == 1)
        clear = tuple(classes[anchor]) if is_safe else ()
        for term in terms:
            if term not in clear:
                found = self.ambiguous == "two-way" or (self.ambiguous == "one-way" and term in classes[anchor])
                kind, outcome = _OUTCOMES["two-way" if found else self.ambiguous]
                self.lose(kind, [term], f"{outcome}: {senses.why_ambiguous(term)}.", group)
        if self.ambiguous != "one-way":
            kept = clear if self.ambiguous == "drop" else terms
            yield from [Link(kept, kept, group)] * (len(kept) > 1)
            return
        for own in sorted(classes, key=lambda own: (own != anchor, len(own))):
            inputs = tuple(classes[own])
            others = [t for theirs, some in classes.items() if theirs < own or theirs == anchor != own for t in some]
            if len(inputs) + len(others) > 1:
                yield Link(inputs, inputs + in_order(others, group.preferred), group)


def link_id(link: Link) -> str:
    """An id for the engines that want one for each rule. A sense's main rule keeps its id as its terms change."""
    if isinstance(link.entry, Rule):
        return id_of(link.entry)
    own = link.entry.id or link.entry.concept
    return make_id([own or ""], link.inputs if not (own and link.mutual) else ())


class Senses:
    """The sets that each term is in, as the analyzer sees terms."""

    def __init__(self, sets: Sequence[SynonymSet], keys: Mapping[str, Key]) -> None:
        self.sets, self.keys = sets, keys
        places: dict[Key, list[int]] = defaultdict(list)
        for number, group in enumerate(sets):
            if len(group.terms) > 1 or group.concept:
                for term in group.terms:
                    places[keys[term]].append(number)
        self.shared = {key: frozenset(numbers) for key, numbers in places.items() if numbers[0] != numbers[-1]}
        self._reasons: dict[Key, str] = {}

    def classes(self, number: int, terms: Sequence[str]) -> dict[frozenset[int], list[str]]:
        """Some terms of one set, grouped by the senses that they have."""
        alone = frozenset([number])
        own = [self.shared.get(self.keys[term], alone) for term in terms]
        akin = self.akin(number) if sum(senses is not alone for senses in own) > 1 else None
        classes: dict[frozenset[int], list[str]] = {}
        for term, senses in zip(terms, own, strict=True):
            classes.setdefault(senses - akin if akin else senses, []).append(term)
        return classes

    def akin(self, number: int) -> set[int]:
        """The sets that restate this one's sense. Sets with different ids never do."""
        group = self.sets[number]
        keys = {self.keys[term] for term in group.terms}
        places = sorted((self.shared[key] for key in keys if key in self.shared), key=len)
        # A set that shares two terms shares one besides the commonest, whose many sets need no visit.
        overlaps = Counter(other for numbers in places[:-1] for other in numbers if other != number)
        return {
            other
            for other, count in overlaps.items()
            if count + (other in places[-1]) > 1
            and (self.sets[other].id, self.sets[other].concept) == (group.id, group.concept)
            and _restates(keys, {self.keys[term] for term in self.sets[other].terms})
        }

    def why_ambiguous(self, term: str) -> str:
        """How a term comes to be in several sets."""
        key = self.keys[term]
        if key not in self._reasons:
            numbers = self.shared[key]
            alike = in_order({t for number in numbers for t in self.sets[number].terms if self.keys[t] == key})
            cause = f"{' and '.join(map(repr, alike[:3]))} are analysed alike, which puts it" if alike[1:] else "it is"
            self._reasons[key] = f"{cause} in {len(numbers)} sets"
        return self._reasons[key]


def _restates(first: set[Key], second: set[Key]) -> bool:
    """Whether one set holds the other, or half of it with two full words: senses often share short forms."""
    shared, smaller = first & second, min(len(first), len(second))
    if len(shared) == smaller or 2 * len(shared) < smaller:
        return len(shared) == smaller
    terms = ["".join(key) for key in first | second]
    full = (not any(len(word) < len(term) and shortens(word, term) for term in terms) for word in map("".join, shared))
    return len(list(islice(filter(None, full), 2))) == 2


def expansions(links: Sequence[Link], export: Export, spell: Callable[[str], str]) -> dict[str, dict[str, Link]]:
    """For engines that only add to a query: each input, under its spelling there, with the terms that it adds."""
    if huge := next((link for link in links if len(link.inputs) * len(link.outputs) > LARGEST_EXPANDED**2), None):
        problem = (
            f"this format lists each term with every other, so a set may have {LARGEST_EXPANDED:,} terms. Split it."
        )
        raise InputError(huge.entry.source or f"The set of '{huge.inputs[0]}'", problem, huge.entry.line)
    added: dict[str, dict[str, Link]] = defaultdict(dict)
    for link in links:
        outputs = [spell(term) for term in link.outputs]
        for term in outputs if link.mutual else map(spell, link.inputs):
            if term not in outputs:
                export.lose("not-replaced", [term], "This engine adds synonyms to the term, and keeps it.", link.entry)
            others = added[term]
            for other in outputs:
                if other != term:
                    others.setdefault(other, link)
    return {term: added[term] for term in in_order(added) if added[term]}
