"""From sets and rules to links: which terms a query for each term should also find.

What the user gave or accepted is planned as it stands. Only a mined pair is held back or made one-way, where one of
its terms has another sense or would flood the results.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from synet.engines.analysis import Analyzer
from synet.engines.draft import Draft
from synet.engines.links import Link, Standing, finds_of
from synet.engines.senses import Ambiguous, Senses
from synet.formats.entries import Entry, terms_of
from synet.records import Rule, SynonymSet

Refusal = tuple[str, str]
"""The kind of loss, and its reason."""
Check = Callable[[str, Analyzer, bool], Refusal | None]
"""An engine's objection to a term. The flag is set for a term that must work just as it stands, or not at all."""

_OUTCOMES = {
    "one-way": ("ambiguous-one-way", "Written one-way, so it finds its synonyms and they do not find it"),
    "two-way": ("ambiguous-found", "Its synonyms find it, and so its other senses too"),
    "drop": ("ambiguous-dropped", "Left out"),
}


def plan_links(draft: Draft, check: Check, mode: Ambiguous) -> list[Link]:
    """The links of each entry in turn, the user's before the mined. `mode` is for the ambiguous terms of mined sets."""
    planner = _Planner(draft, check, mode)
    sets = draft.thesaurus.sets if draft.phase == "search" else ()
    links = [link for group in sets if group.new or not draft.only_new for link in planner.set_links(group)]
    return links + [link for rule in draft.thesaurus.rules for link in planner.rule_links(rule)]


def given_groups(group: SynonymSet) -> tuple[tuple[str, ...], ...]:
    """The groups of a set's terms that the user gave or accepted."""
    return (group.terms,) if group.given is None else group.given


def _origins(group: SynonymSet) -> tuple[SynonymSet, ...]:
    """The sets that stand in for this one, so that a decision changes no match but its own."""
    return (group,) if group.made_from is None else group.made_from


class _Planner:
    def __init__(self, draft: Draft, check: Check, mode: Ambiguous) -> None:
        self.draft, self.check, self.mode = draft, check, draft.ambiguous or mode

    def rule_links(self, rule: Rule) -> Iterator[Link]:
        if rule.phase not in (self.draft.phase, "both"):
            reason = f"Left out: this rule is for {rule.phase} time. Export it with --phase {rule.phase}."
            self.draft.lose("other-phase", rule.inputs, reason, rule, rule.mined)
            return
        refused = self._refusals(terms_of(rule), rule, rule.mined)
        for term, (kind, reason) in refused.items():
            self.draft.lose(kind, [term], reason, rule, rule.mined)
        inputs, outputs = (tuple(term for term in side if term not in refused) for side in (rule.inputs, rule.outputs))
        if inputs and outputs and len({*inputs, *outputs}) > 1:
            yield Link(inputs, outputs, rule, "mined" if rule.mined else "given")

    def set_links(self, group: SynonymSet) -> list[Link]:
        given, lost = self._plan(group, [(group, terms) for terms in given_groups(group)], "given")
        for term, (kind, reason) in lost.items():
            self.draft.lose(kind, [term], reason, group)
        if group.terms in given_groups(group):
            return given
        mined, held = self._plan(group, [(origin, origin.terms) for origin in _origins(group)], "mined")
        if given:
            # What the user's pairs do already is neither mined nor lost.
            finds = finds_of(given)
            mined = [link for link in mined if not all(finds[term].issuperset(link.outputs) for term in link.inputs)]
            held = {term: why for term, why in held.items() if len(finds[term]) < len(group.terms)}
        for term, (kind, reason) in held.items():
            if term not in lost:
                self.draft.lose(kind, [term], reason, group, mined=True)
        return given + mined

    def _plan(
        self, group: SynonymSet, parts: Iterable[tuple[SynonymSet, tuple[str, ...]]], standing: Standing
    ) -> tuple[list[Link], dict[str, Refusal]]:
        """The links among a set's terms that some groups of terms give, and the terms that those do not serve fully."""
        lost: dict[str, Refusal] = {}
        links, members = [], set(group.terms)
        for origin, terms in parts:
            refused = self._refusals(terms, origin, standing == "mined")
            lost |= refused
            usable = tuple(term for term in terms if term not in refused)
            rules = [(usable, usable)]
            if usable[1:] and (standing == "mined" or self.draft.ambiguous) and origin.made_from is None:
                rules, treated = self._senses.spread(self._numbers[origin], usable, self.mode)
                for term, treatment in treated.items():
                    kind, outcome = _OUTCOMES[treatment]
                    lost[term] = kind, f"{outcome}: {self._senses.why_ambiguous(term)}."
            for inputs, outputs in rules:
                if origin is not group:
                    inputs, outputs = (tuple(term for term in side if term in members) for side in (inputs, outputs))
                if inputs and outputs[1:]:
                    links.append(Link(inputs, outputs, group, standing))
        return links, {term: why for term, why in lost.items() if term in members}

    @cached_property
    def _numbers(self) -> dict[SynonymSet, int]:
        origins = dict.fromkeys(origin for group in self.draft.thesaurus.sets for origin in _origins(group))
        return {origin: number for number, origin in enumerate(origins)}

    @cached_property
    def _senses(self) -> Senses:
        sets = list(self._numbers)
        return Senses(sets, {term: self.draft.key(term) for group in sets for term in group.terms})

    def _refusals(self, terms: tuple[str, ...], entry: Entry, mined: bool) -> dict[str, Refusal]:
        strict = mined or self.draft.as_written
        found = ((term, self._refusal(term, entry, strict)) for term in terms if terms[1:])
        return {term: (refusal[0], f"Left out: {refusal[1]}.") for term, refusal in found if refusal}

    def _refusal(self, term: str, entry: Entry, strict: bool) -> Refusal | None:
        analyzer, key = self.draft.analyzer, self.draft.key(term)
        if not key:
            if analyzer.words(term):
                return "stop-word", "it is a stop word, so the analyzer leaves nothing of it"
            return "no-token", "the tokenizer leaves nothing of it"
        if strict and len(key) == 1:
            if not term.isalnum() and analyzer.loses_symbols(term):
                return "symbols-lost", f"the tokenizer reads it as '{key[0]}'; a whitespace tokenizer would keep it"
            if self._is_common(term, entry):
                word = analyzer.common_keys.get(key, term.lower())
                return "common-word", f"the engine reads it as the common word '{word}', which would flood results"
        return self.check(term, analyzer, strict)

    def _is_common(self, term: str, entry: Entry) -> bool:
        """The listed words count for a term that is English, by its tag or its file. In French, *but* is a goal."""
        is_listed = self.draft.key(term) in self.draft.analyzer.common_keys
        if isinstance(entry, Rule):
            return entry.mined and is_listed and self.draft.is_english
        if self.draft.analyzer.fold_case and term in entry.guarded:
            return True
        tags = [tag.lower() for own, tag in entry.languages if own == term] if is_listed else []
        return is_listed and (any(re.match(r"en\b", tag) for tag in tags) if tags else self.draft.is_english)
