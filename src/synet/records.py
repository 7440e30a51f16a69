"""The plain records that pass between stages."""

from dataclasses import dataclass, field
from typing import Literal

from synet.core.tabular import Row, Tabular

Span = tuple[int, int]
"""Character offsets into a sentence, end excluded."""

Status = Literal["accepted", "suggested", "rejected"]
Kind = Literal["synonym", "abbreviation", "spelling", "variant", "misspelling", "compound", "measure", "translation"]
Origin = Literal[
    "known", "pattern", "neighbour", "transitive", "decision",
    "catalogue", "queries", "clicks", "thesaurus", "candidates",
]  # fmt: skip
Direction = Literal["both", "forward"]

THRESHOLD = 0.8
"""The probability from which a found pair is accepted by default."""


@dataclass(frozen=True, slots=True)
class Context:
    """A sentence that mentions a term."""

    text: str
    span: Span
    document: str = ""


@dataclass(frozen=True, slots=True)
class Support:
    """A sentence that mentions both terms of a pair: the pair's first term at `first`, its second at `second`."""

    text: str
    first: Span
    second: Span
    document: str = ""
    weight: float | None = None
    """The verifier's attention on this sentence, if it has any."""


@dataclass(frozen=True, slots=True)
class Example:
    """A query or a document's title that bears a pair out, and how often it was searched for or clicked."""

    kind: Literal["query", "title"]
    text: str
    count: int = 1


@dataclass(frozen=True, slots=True)
class Triple:
    """The candidate pair (left, right), reached through a bridge. In each support the bridge is `second`."""

    left: str
    bridge: str
    right: str
    left_support: tuple[Support, ...] = ()
    right_support: tuple[Support, ...] = ()
    label: int | None = None


@dataclass(frozen=True, slots=True)
class Pair:
    """Two terms that may be synonyms, with the evidence. Left and right differ only to a forward pair."""

    left: str
    right: str
    probability: float
    origin: Origin
    status: Status
    kind: Kind = "synonym"
    bridge: str | None = None
    """For a transitive pair, the term that it was reached through."""
    reason: str = ""
    """A few words for the reader: the pattern's cue, the known file and line, or why the pair was refused."""
    frequency: int = 0
    """How often the corpus mentions the rarer of the two terms."""
    support: tuple[Support, ...] = ()
    left_support: tuple[Support, ...] = ()
    """For a transitive pair whose verifier weighs sentences: the two bags as judged, with the bridge `second`."""
    right_support: tuple[Support, ...] = ()
    searches: int = 0
    """How many searches in the user's query log held one of the terms."""
    rescued: int = 0
    """How many searches in the log find nothing without the pair, and something with it."""
    direction: Direction | None = None
    """Set for a pair that is a rule of its own and joins no set: `forward` lets left find right, not the reverse."""
    examples: tuple[Example, ...] = ()


@dataclass(frozen=True, slots=True)
class SynonymSet:
    """The terms of one sense. An ambiguous term is in several sets."""

    terms: tuple[str, ...]
    id: str = ""
    concept: str | None = None
    """The user's own id or IRI for this sense. Sets with different concepts are never merged."""
    preferred: tuple[str, ...] = ()
    """The user's preferred labels, at most one for each language."""
    languages: tuple[tuple[str, str], ...] = ()
    """(term, language tag) for the terms that the user tagged."""
    new: tuple[str, ...] = ()
    """The terms that the user's own files did not have in this sense."""
    guarded: tuple[str, ...] = ()
    """Terms that are also common words once case is folded (IT, US): rules may lead to neither side through them."""
    given: tuple[tuple[str, ...], ...] | None = field(default=None, kw_only=True)
    """The groups of terms in this set that the user gave or accepted, or None if the whole set is the user's. Within
    each, every term finds every other in every export. Only the rest of the set may be held back or made one-way."""
    made_from: "tuple[SynonymSet, ...] | None" = field(default=None, kw_only=True, compare=False)
    """For a set that decisions made: the run's sets that it came from, if any. Exports plan those in its place, keep
    the matches among its own terms, and add `given`. So a decision changes no match but its own."""
    roles: tuple[tuple[str, str, str], ...] = field(default=(), kw_only=True)
    """(term, language tag or "", `alternative` or `hidden`) for a label that is hidden, or preferred elsewhere only."""
    weights: tuple[tuple[str, float], ...] = field(default=(), kw_only=True)
    """(term, weight) where the user said how much a match on that term counts."""
    source: str = field(default="", compare=False)
    line: int | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Rule:
    """A one-way rule, as in Solr: each of `inputs` is replaced by all of `outputs`."""

    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    phase: Literal["search", "index", "both"] = "search"
    mined: bool = field(default=False, kw_only=True)
    """Whether synet found the rule, and no person has accepted it. Only then may an export hold it back."""
    weights: tuple[tuple[str, float], ...] = field(default=(), kw_only=True)
    """(term, weight) where the user said how much a match on that term counts."""
    source: str = field(default="", compare=False)
    line: int | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Thesaurus(Tabular):
    """What a synonym file or a project holds."""

    sets: tuple[SynonymSet, ...] = ()
    rules: tuple[Rule, ...] = ()

    def caption(self) -> str:
        return f"{len(self.sets):,} sets and {len(self.rules):,} rules"

    def rows(self) -> list[Row]:
        """A set's terms are under `terms`, and a rule's under `from` and `to`."""
        sets: list[Row] = [
            {"id": one.concept or one.id, "terms": [*one.terms], "from": [], "to": []} for one in self.sets
        ]
        return sets + [{"id": "", "terms": [], "from": [*rule.inputs], "to": [*rule.outputs]} for rule in self.rules]
