"""An export in the making: the thesaurus, the user's options, and what has been lost so far."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Literal

from synet.engines.analysis import Analyzer, Key
from synet.engines.links import Link
from synet.engines.losses import Loss
from synet.engines.senses import Ambiguous
from synet.formats.entries import Entry, entries_of, terms_of
from synet.formats.language import language_of, sample_of
from synet.records import Thesaurus

Weights = Mapping[frozenset[str], float]
"""The probability of each mined pair, the most useful pair first."""


@dataclass
class Draft:
    """What the planner and an engine's functions work on. The options are those of `synet.write_synonyms`."""

    thesaurus: Thesaurus
    analyzer: Analyzer = field(default_factory=Analyzer)
    ambiguous: Ambiguous | None = None
    phase: Literal["search", "index"] = "search"
    only_new: bool = False
    weights: Weights | Callable[[], Weights] | None = None
    """Few exports need them, so a function may put off the work of finding them."""
    boosts: bool = False
    parser: Analyzer | None = None
    """How Solr reads its rules, where that is not how the field reads a query."""
    locale: str | None = None
    limits: bool = True
    max_rules: int | None = None
    max_bytes: int | None = None
    english: bool | None = None
    """Whether the terms are English, for a caller that plans only a part of a thesaurus."""
    as_written: bool = False
    """Whether to judge the entries as an engine would that loads them as they stand: for an audit."""
    beside: Sequence[Link] = ()
    """The rules that the engine holds already and keeps. They are not written, and no mined rule may hide them."""
    losses: list[Loss] = field(default_factory=list, init=False)

    def lose(self, kind: str, terms: Iterable[str], reason: str, entry: Entry, mined: bool = False) -> None:
        """Record what the target cannot hold."""
        self.losses.append(Loss(kind, tuple(terms), reason, entry.source, entry.line, mined))

    @cached_property
    def key(self) -> Callable[[str], Key]:
        """The tokens by which the engine matches a term. Each term is analysed once."""
        return cache(self.analyzer.rule_key)

    @cached_property
    def is_english(self) -> bool:
        """Whether English's common words are common here."""
        if self.english is not None:
            return self.english
        if self.analyzer.stemmer:
            return self.analyzer.stemmer in ("english", "porter", "porter2")
        # Naming a language takes a second, which a file with next to no accents is spared.
        entries = entries_of(self.thesaurus)
        terms = [term for entry in sample_of(entries) for term in terms_of(entry)]
        return 25 * sum(not term.isascii() for term in terms) <= len(terms) or language_of(entries) == "en"

    @cached_property
    def probabilities(self) -> Weights:
        """The weights, with their terms in lower case."""
        weights = self.weights() if callable(self.weights) else self.weights or {}
        return {frozenset(map(str.lower, pair)): weight for pair, weight in weights.items()}
