"""What readers and writers share: entries (sets and rules), their ids and order, and notes on what went astray."""

import hashlib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from synet.core.errors import InputError
from synet.records import Rule, SynonymSet, Thesaurus

Entry = SynonymSet | Rule
Phase = Literal["search", "index", "both"]
PHASES: tuple[Phase, ...] = ("search", "index", "both")

MADE_UP = "synet-"
"""How the ids begin that we give to entries without one. They name no concept when they are read back."""

SIGNATURE = "# Written by synet."

_CONTROLS = dict.fromkeys([*range(32), 127, 0xFEFF], " ")


@dataclass(frozen=True, slots=True)
class Loss:
    """Something that a target cannot hold as it was given, and why."""

    kind: str
    terms: tuple[str, ...]
    reason: str
    source: str = ""
    line: int | None = None


@dataclass(frozen=True, slots=True)
class Flaw:
    """A slip in a file's syntax."""

    kind: Literal["malformed", "empty-term", "stray-comment", "repeated-term"]
    line: int | None
    text: str
    problem: str


@dataclass(slots=True)
class Reading:
    """One file being read: its name, the user's options, and the flaws found so far."""

    source: str
    columns: Sequence[str] = ()
    id_column: str | None = None
    header: bool | None = None
    language: str | None = None
    lenient: bool = False
    format: str | None = None
    """The format to read or, once it has been read, the one that was found."""
    encoding: str | None = None
    text: str | None = None
    flaws: list[Flaw] = field(default_factory=list)

    def refuse(self, problem: str, line: int | None, text: str = "") -> None:
        """Stop at an entry that has no clear meaning or, for an audit, note it and go on."""
        if not self.lenient:
            raise InputError(self.source, problem, line)
        self.flaws.append(Flaw("malformed", line, text, problem))

    def group(self, terms: Iterable[str], line: int | None, concept: str | None = None) -> SynonymSet:
        """A set of this file."""
        return SynonymSet(tidy(terms), concept=concept, source=self.source, line=line)

    def rule(self, inputs: Iterable[str], outputs: Iterable[str], line: int | None, phase: Phase = "search") -> Entry:
        """A rule of this file. `a, b => a, b` goes both ways, so at search time it is a set."""
        left, right = tidy(inputs), tidy(outputs)
        if phase == "search" and set(left) == set(right):
            return self.group(left, line)
        return Rule(left, right, phase, self.source, line)


@dataclass(slots=True)
class Concept:
    """A set whose labels arrive one by one."""

    line: int | None = None
    terms: list[str] = field(default_factory=list)
    preferred: dict[str, str] = field(default_factory=dict)
    languages: list[tuple[str, str]] = field(default_factory=list)
    new: list[str] = field(default_factory=list)
    guarded: list[str] = field(default_factory=list)

    def add(self, term: str, language: str = "", *, preferred: bool = False) -> None:
        """Take one label. Only the first preferred label of each language counts as such."""
        if term := squeeze(term):
            self.terms.append(term)
            if language:
                self.languages.append((term, language))
            if preferred:
                self.preferred.setdefault(language, term)

    def finish(self, reading: Reading, identifier: str | None) -> SynonymSet:
        """The finished set, preferred labels first."""
        preferred = tidy(self.preferred.values())
        return SynonymSet(
            tidy([*preferred, *self.terms]),
            concept=concept_of(identifier),
            preferred=preferred,
            languages=tuple(dict.fromkeys(self.languages)),
            new=tidy(self.new),
            guarded=tidy(self.guarded),
            source=reading.source,
            line=self.line,
        )


def squeeze(term: str) -> str:
    """A term on one line, with single spaces, no control characters, and its accents composed."""
    plain = term if term.isprintable() else term.translate(_CONTROLS)
    return unicodedata.normalize("NFC", " ".join(plain.split()))


def tidy(terms: Iterable[str]) -> tuple[str, ...]:
    """The terms in their order, squeezed, without blanks or repeats."""
    return tuple(dict.fromkeys(filter(None, map(squeeze, terms))))


def entries_of(thesaurus: Thesaurus) -> tuple[Entry, ...]:
    """The sets, and then the rules."""
    return (*thesaurus.sets, *thesaurus.rules)


def terms_of(entry: Entry) -> tuple[str, ...]:
    """Every term of a set or rule."""
    return entry.terms if isinstance(entry, SynonymSet) else tuple(dict.fromkeys(entry.inputs + entry.outputs))


def concept_of(identifier: str | None) -> str | None:
    """The concept that an id in a file names, if any."""
    return identifier if identifier and not identifier.startswith(MADE_UP) else None


def make_id(*parts: Iterable[str]) -> str:
    """An id that depends on the terms alone, not on their order or their place in a file."""
    text = "\n\n".join("\n".join(sorted(part)) for part in parts)
    return MADE_UP + hashlib.blake2b(text.encode(errors="replace"), digest_size=6).hexdigest()


def id_of(entry: Entry) -> str:
    """An entry's own id or concept, or else one made from its terms."""
    if isinstance(entry, Rule):
        return make_id(entry.inputs, entry.outputs, [entry.phase])
    return entry.id or entry.concept or make_id(entry.terms)


def in_order(terms: Iterable[str], first: tuple[str, ...] = ()) -> tuple[str, ...]:
    """The terms as we write them: those in `first`, then the others, each alphabetically."""
    ordered = sorted(sorted(terms), key=str.lower)
    return tuple(sorted(ordered, key=lambda term: term not in first) if first else ordered)


def regroup(
    expansions: Mapping[str, Iterable[str]], lines: Mapping[str, int | None], reading: Reading
) -> Iterator[Entry]:
    """Entries from "this term also finds those" lists. Terms that all list one another are a set; the rest, rules."""
    finds: dict[str, dict[str, None]] = defaultdict(dict)
    for term, others in expansions.items():
        finds[squeeze(term)].update(dict.fromkeys(tidy([term, *others])))
    seen: set[frozenset[str]] = set()
    for term, found in finds.items():
        if (members := frozenset(found)) in seen:
            continue
        if all(other in finds and found.keys() <= finds[other].keys() for other in found):
            seen.add(members)
            yield reading.group(found, lines.get(term))
        else:
            yield reading.rule([term], found, lines.get(term))
