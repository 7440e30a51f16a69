"""What an audit reports, and the edits that would mend it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from synet.formats.entries import Entry
from synet.shipping import gates

KINDS = {
    "refused": "rules that the engine refuses",
    "antonyms": "antonyms",
    "ambiguous-bridge": "ambiguous bridges",
    "mixed-senses": "sets that mix senses",
    "floods": "rules that flood results",
    "drops-input": "rules that drop their input",
    "ignored": "rules that the engine ignores",
    "missing-synonym": "synonyms that are missing",
    "duplicate": "duplicates",
    "never-occurs": "terms that never occur",
    "transitive-merge": "what a transitive merge would fuse",
}
"""Each kind of finding, the worst first."""


class Edit(NamedTuple):
    """One change to an entry.

    `remove` takes terms out. `part` moves them to a set of their own, which `share` gives further terms to. `cut`
    stops a rule's input from finding one output, and `keep` lets it find itself. `tidy` only writes the entry again.
    """

    action: Literal["delete", "tidy", "remove", "part", "share", "cut", "keep"]
    entry: Entry
    terms: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Finding(gates.Finding):
    """One thing that is wrong with a synonym file."""

    weight: float = 0.0
    """Orders the findings of one kind: a model's confidence, or the number of terms harmed."""
    searches: int = 0
    """How many of the user's logged searches it touches."""
    edits: tuple[Edit, ...] = field(default=(), repr=False)

    def as_json(self) -> dict[str, Any]:
        """The finding as `synet audit --json` prints it."""
        names = ("kind", "terms", "lines", "message", "severity", "remedy", "searches")
        return {name: getattr(self, name) for name in names}


def worst_first(finding: Finding) -> tuple[Any, ...]:
    """What users search for comes first, then errors, warnings and notes, each by kind and weight."""
    severity = gates.SEVERITIES.index(finding.severity)
    kind = list(KINDS).index(finding.kind)
    return severity == 2, not finding.searches, severity, -finding.searches, kind, -finding.weight, finding.lines


def lines_of(entries: Iterable[Entry]) -> tuple[int, ...]:
    """The lines on which the entries stand."""
    return tuple(sorted({entry.line for entry in entries if entry.line is not None}))


def listed(terms: Sequence[str], most: int = 4) -> str:
    """A few terms, for a message."""
    return ", ".join(f"'{term}'" for term in terms[:most]) + (f" and {len(terms) - most} more" if terms[most:] else "")
