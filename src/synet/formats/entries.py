"""What readers and writers share: entries (sets and rules), their ids and order, and the state of one reading."""

import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from synet.core.errors import InputError
from synet.formats.fields import Record
from synet.formats.sheets import Row
from synet.records import Rule, SynonymSet, Thesaurus

Entry = SynonymSet | Rule
Phase = Literal["search", "index", "both"]
PHASES: tuple[Phase, ...] = ("search", "index", "both")
Slip = Literal["malformed", "empty-term", "stray-comment", "inline-comment", "arrow", "repeated-term"]

MADE_UP = "synet-"
"""How the ids begin that we give to entries without one. They name no concept when they are read back."""

SIGNATURE = "# Written by synet."

_UNSEEN = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|[\xad\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069]")
"""Colour codes, soft hyphens and marks of direction, which come along when a term is copied."""
_CONTROLS = dict.fromkeys([*range(32), *range(127, 160), 0x200B, 0xFEFF], " ")
_WEIGHT = re.compile(r"(?<=\S)\s*(?:\|\s*(\d*\.?\d{1,9})|\^(\d*\.\d+)|(?<!\d):\s*(0\.\d+)|\s\((0\.\d+)\))\s*$")


@dataclass(frozen=True, slots=True)
class Flaw:
    """A slip in a file's syntax."""

    kind: Slip
    line: int | None
    text: str
    problem: str
    entry: Entry | None = None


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
    line_ends: str | tuple[str, ...] | None = None
    text: str | None = None
    sheets: dict[str, list[Row]] = field(default_factory=dict)
    flaws: list[Flaw] = field(default_factory=list)
    remarks: dict[str, list[int | None]] = field(default_factory=dict)
    """What the user should be told of how the file was read, with the lines that it concerns."""
    has_parts: bool = False
    """Whether parts of the file serve different shops, languages or analyzers, which may each need the same rule."""
    rule_texts: dict[int, str] = field(default_factory=dict)
    """In a lenient reading, the Solr rule that each entry was read from, by the entry's `id()`."""

    def again(self) -> "Reading":
        """A fresh reading with the same options and format."""
        return replace(self, flaws=[], remarks={}, rule_texts={})

    def refuse(self, problem: str, line: int | None, text: str = "") -> None:
        """Stop at an entry that has no clear meaning or, for an audit, note it and go on."""
        if not self.lenient:
            raise InputError(self.source, problem, line)
        self.flaws.append(Flaw("malformed", line, text, problem))

    def remark(self, text: str, line: int | None) -> None:
        """Keep something to tell the user, once for all the lines that it concerns."""
        self.remarks.setdefault(text, []).append(line)

    def leave_out(self, why: str, line: int | None) -> None:
        self.remark(f"left out what is {why}", line)

    def uses(self, record: Record, line: int | None) -> bool:
        """Whether a row or JSON object is to be read as synonyms, by what its status and relation say."""
        self.has_parts |= "place" in record.roles or "language" in record.roles
        if record.is_plain:
            return True
        if why := record.why_unused():
            self.leave_out(why, line)
        elif (value := record.unclear()) and not self.columns:
            problem = (
                f"it is not clear what '{value}' says of this entry. Write approved or rejected for a status, and "
            )
            problem += "one-way or two-way for a direction. To read it as it is, name its terms with --term-column."
            raise InputError(self.source, problem, line)
        return not why

    def group(self, terms: Iterable[str], line: int | None, concept: str | None = None) -> SynonymSet:
        """A set of this file."""
        bare, weights = weigh(terms)
        return SynonymSet(tidy(bare), concept=concept, weights=tuple(weights), source=self.source, line=line)

    def rule(self, inputs: Iterable[str], outputs: Iterable[str], line: int | None, phase: Phase = "search") -> Entry:
        """A rule of this file. `a, b => a, b` goes both ways, so at search time it is a set."""
        bare, weights = weigh(outputs)
        left, right = tidy(weigh(inputs)[0]), tidy(bare)
        if phase == "search" and set(left) == set(right):
            return SynonymSet(left, weights=tuple(weights), source=self.source, line=line)
        return Rule(left, right, phase, self.source, line, weights=tuple(weights))

    def checked_rule(self, inputs: list[str], outputs: list[str], line: int | None, phase: Phase) -> Iterator[Entry]:
        """The rule, unless a side of it is empty."""
        if tidy(inputs) and tidy(outputs):
            yield self.rule(inputs, outputs, line, phase)
        else:
            self.refuse("a one-way rule needs a term on each side. Add the missing one.", line)


@dataclass(slots=True)
class Concept:
    """A set whose labels arrive one by one."""

    line: int | None = None
    terms: list[str] = field(default_factory=list)
    preferred: dict[str, str] = field(default_factory=dict)
    languages: list[tuple[str, str]] = field(default_factory=list)
    new: list[str] = field(default_factory=list)
    guarded: list[str] = field(default_factory=list)
    weights: list[tuple[str, float]] = field(default_factory=list)
    roles: dict[tuple[str, str], str] = field(default_factory=dict)

    def add(self, term: str, language: str = "", *, preferred: bool = False, hidden: bool = False) -> None:
        """Take one label. Only the first preferred label of each language counts as such."""
        if term := squeeze(term):
            self.terms.append(term)
            if language:
                self.languages.append((term, language))
            if preferred:
                self.preferred.setdefault(language, term)
            elif hidden or language:
                self.roles[term, language] = "hidden" if hidden else "alternative"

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
            roles=tuple(
                (term, language, role)
                for (term, language), role in self.roles.items()
                if (role == "hidden" or term in preferred) and self.preferred.get(language) != term
            ),
            weights=tuple(dict(self.weights).items()),
            source=reading.source,
            line=self.line,
        )


def weigh(terms: Iterable[str]) -> tuple[list[str], list[tuple[str, float]]]:
    """Terms without the weights written after them, as in `tv|0.8`, `tv^0.8` and `tv (0.8)`, and those weights."""
    bare, weights = list(terms), []
    for place, term in enumerate(bare):
        if not term[-1:].isalpha() and (found := _WEIGHT.search(term)):
            bare[place] = term[: found.start()]
            weights.append((squeeze(bare[place]), float(found[found.lastindex or 0])))
    return bare, weights


def squeeze(term: str) -> str:
    """A term on one line, with single spaces, no control characters, and its accents composed."""
    plain = term if term.isprintable() else _UNSEEN.sub("", term).translate(_CONTROLS)
    return unicodedata.normalize("NFC", " ".join(plain.split()))


def tidy(terms: Iterable[str]) -> tuple[str, ...]:
    """The terms in their order, squeezed, without blanks or repeats."""
    return tuple(dict.fromkeys(filter(None, map(squeeze, terms))))


def entries_of(thesaurus: Thesaurus) -> tuple[Entry, ...]:
    """The sets, and then the rules."""
    return (*thesaurus.sets, *thesaurus.rules)


def thesaurus_of(entries: Sequence[Entry]) -> Thesaurus:
    """The entries as sets and rules. A set without terms is left out."""
    sets = tuple(entry for entry in entries if isinstance(entry, SynonymSet) and entry.terms)
    return Thesaurus(sets, tuple(entry for entry in entries if isinstance(entry, Rule)))


def terms_of(entry: Entry) -> tuple[str, ...]:
    """Every term of a set or rule."""
    return entry.terms if isinstance(entry, SynonymSet) else tuple(dict.fromkeys(entry.inputs + entry.outputs))


def sides_of(entry: Entry) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The terms that an entry applies to, and those that it makes them find."""
    return (entry.terms, entry.terms) if isinstance(entry, SynonymSet) else (entry.inputs, entry.outputs)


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
    expansions: Mapping[str, Iterable[str]], lines: Mapping[str, int | None], reading: Reading, *, adds: bool = True
) -> Iterator[Entry]:
    """Entries from "this term finds those" lists. Terms that all list one another are a set; the rest, rules.

    If the lists do not add to a term, it finds itself only where it is in its own list.
    """
    finds: dict[str, dict[str, str]] = defaultdict(dict)
    for term, others in expansions.items():
        spelt = tidy([term, *others] if adds else others)
        finds[squeeze(term)].update(zip(weigh(spelt)[0], spelt, strict=True))
    seen: set[frozenset[str]] = set()
    for term, found in finds.items():
        if term in found and all(other in finds and found.keys() <= finds[other].keys() for other in found):
            if (members := frozenset(found)) not in seen:
                seen.add(members)
                yield reading.group(found.values(), lines.get(term))
        elif found:
            yield reading.rule([term], found.values(), lines.get(term))
