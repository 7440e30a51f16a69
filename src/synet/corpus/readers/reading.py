"""What the user asked of a reading, and what it has to tell them afterwards."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import TypeVar

from synet.core.errors import InputError
from synet.core.files import suffix

Found = TypeVar("Found")

_MOST_NAMED = 50


@dataclass
class Report:
    """What was read, and what was not."""

    fields: dict[str, list[str]] = field(default_factory=dict)
    """For each file of records, the fields that gave text."""
    faults: list[str] = field(default_factory=list)
    """A line for each file that was not read whole."""
    others: list[str] = field(default_factory=list)
    """The files of kinds that hold no documents."""

    def add(self, other: "Report") -> None:
        self.fields |= other.fields
        self.faults += other.faults
        self.others += other.others

    def notes(self) -> list[str]:
        """The whole report. Files with the same fields share a line, and after four such lines all the rest do."""
        groups = defaultdict(list)
        for name, fields in self.fields.items():
            groups[tuple(fields)].append(name)
        shown = list(groups.values())
        shown[4:] = [list(chain(*shown[4:]))] if shown[4:] else []
        lines = []
        for names in shown:
            fields = list(dict.fromkeys(field for name in names for field in self.fields[name]))
            lines.append(f"Fields read from {_some(names, 1)}: {_some(fields, 30)}.")
        return lines + self.warnings()

    def warnings(self) -> list[str]:
        """The lines on what was not read."""
        lines, rest = self.faults[:_MOST_NAMED], self.faults[_MOST_NAMED:]
        if rest:
            lines.append(f"Another {len(rest):,} files were skipped, or read only in part.")
        if self.others:
            kinds = ", ".join(f"{n:,} {ending}" for ending, n in Counter(map(suffix, self.others)).most_common(6))
            which = _some(self.others, 3) if len(self.others) <= 3 else kinds
            lines.append(f"Left out files of other kinds ({which}). Name a text file by itself to have it read.")
        return lines


def _some(names: list[str], most: int) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


@dataclass
class Reading:
    """The settings that all readers share, and the report that they write to."""

    columns: Sequence[str] = ()
    encoding: str | None = None
    report: Report = field(default_factory=Report)

    def leniently(self, documents: Iterable[Found]) -> Iterator[Found]:
        """The documents of one file among many, whose fault is reported and stops no other."""
        outcome = "Skipped"
        try:
            for document in documents:
                yield document
                outcome = "Read only part of"
        except InputError as error:
            self.report.faults.append(f"{outcome} {error}")
