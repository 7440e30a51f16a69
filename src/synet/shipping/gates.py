"""Findings as a gate in CI: a baseline of the known ones, a verdict on the rest, and a summary for a pull request."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, Literal, TypeVar

from synet.core.errors import InputError
from synet.core.files import StrPath, check_output, open_text, write_atomically

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")

_HEADING = "# Findings that are known, and do not fail a build. Written by synet; delete a line to have it reported.\n"
_ROWS, _CELL = 100, 300
"""What a summary shows. Together they keep it within the 65,536 characters of a comment on GitHub."""


@dataclass(frozen=True, slots=True)
class Finding:
    """Something that a person should look at. Its kind, severity and terms identify it, wherever its lines move."""

    kind: str
    severity: Severity
    terms: tuple[str, ...]
    lines: tuple[int, ...]
    message: str
    remedy: str = ""


F = TypeVar("F", bound=Finding)


@dataclass(frozen=True)
class Verdict(Generic[F]):
    """The findings that a baseline does not hold, and whether they fail the build."""

    new: list[F]
    known: int
    gone: int
    """How many of the baseline's findings no longer occur."""
    failed: bool

    @property
    def counts(self) -> str:
        """Such as `1 error, 3 warnings; 12 known from the baseline`."""
        counts = Counter(finding.severity for finding in self.new)
        new = ", ".join(f"{counts[name]:,} {name}{'s' * (counts[name] > 1)}" for name in SEVERITIES if counts[name])
        parts = [new or ("nothing new" if self.known else "nothing found")]
        parts += [f"{self.known:,} known from the baseline"] * bool(self.known)
        return "; ".join(parts + [f"{self.gone:,} in the baseline no longer found"] * bool(self.gone))

    def markdown(self, title: str, summary: Iterable[str] = ()) -> str:
        """A summary for a pull request, the worst findings first. All arguments are plain text."""
        blocks = [f"### {_escaped(title)}", f"**{'Failed' if self.failed else 'Passed'}:** {self.counts}."]
        blocks += ["\n".join(f"- {_escaped(line)}" for line in summary)]
        shown = sorted(self.new, key=lambda finding: SEVERITIES.index(finding.severity))[:_ROWS]
        blocks += ["\n".join(_table(shown))] * bool(shown)
        blocks += [f"And {len(self.new) - _ROWS:,} more."] * (len(self.new) > _ROWS)
        return "\n\n".join(filter(None, blocks)) + "\n"


def _table(findings: Sequence[Finding]) -> Iterator[str]:
    has_lines = any(finding.lines for finding in findings)
    yield "| severity | kind |" + " lines |" * has_lines + " finding |"
    yield "|---" * (3 + has_lines) + "|"
    for finding in findings:
        lines = ", ".join(map(str, finding.lines[:4])) + ", …" * (len(finding.lines) > 4)
        text = _escaped(f"{finding.message} {finding.remedy}")
        text = text if len(text) <= _CELL else text[:_CELL].rstrip("\\") + "…"
        yield f"| {' | '.join([finding.severity, finding.kind, *[lines] * has_lines, text])} |"


def _escaped(text: str) -> str:
    """Text that stays text. A backslash does not stop a mention, an emoji or a bare link, but a word joiner does."""
    unlinked = re.sub(r"(?i)[@#:](?=\S)|\bwww(?=\.)", "\\g<0>\u2060", " ".join(text.split()))
    return re.sub(r"[\\`*_\[\]<>|~&$]", r"\\\g<0>", unlinked)


def check_gate(
    findings: Iterable[F], *, baseline: StrPath | None = None, fail_on: Severity | Literal["never"] = "error"
) -> Verdict[F]:
    """Set aside the findings that the baseline holds. Any other fails the build, if it is as bad as `fail_on`.

    A finding is known if a line of its kind, as bad or worse, has all its terms. So one that shrinks stays known.
    """
    rows = [] if baseline is None else _read_baseline(baseline)
    holders: dict[tuple[str, str], set[int]] = defaultdict(set)
    for number, row in enumerate(rows):
        for term in row.terms or ("",):
            holders[row.kind, term].add(number)
    new, known, used = [], 0, set[int]()
    for finding in findings:
        lines = set.intersection(*(holders[finding.kind, term] for term in finding.terms or ("",)))
        if lines := {n for n in lines if SEVERITIES.index(rows[n].severity) <= SEVERITIES.index(finding.severity)}:
            used |= lines
            known += 1
        else:
            new.append(finding)
    failing = () if fail_on == "never" else SEVERITIES[: SEVERITIES.index(fail_on) + 1]
    return Verdict(new, known, len(rows) - len(used), any(finding.severity in failing for finding in new))


def write_baseline(findings: Iterable[Finding], path: StrPath) -> None:
    """Record findings as known: one a line, sorted and without line numbers, so that git can merge the file."""
    check_output(path, _is_baseline)
    rows = ({"kind": each.kind, "terms": sorted(each.terms), "severity": each.severity} for each in findings)
    with write_atomically(path) as stream:
        stream.writelines([_HEADING, *sorted({json.dumps(row, ensure_ascii=False) + "\n" for row in rows})])


def _is_baseline(path: Path) -> bool:
    try:
        with open_text(path) as stream:
            return _HEADING in stream
    except InputError:
        return False


def _read_baseline(path: StrPath) -> list[Finding]:
    if not Path(path).exists():
        raise InputError(path, "there is no such baseline. Write it with --update-baseline.")
    rows = []
    with open_text(path) as stream:
        for number, line in enumerate(stream, 1):
            if line.isspace() or line.startswith("#"):
                continue
            try:
                row = json.loads(line)
                severity = SEVERITIES[SEVERITIES.index(row["severity"])]
                rows.append(Finding(str(row["kind"]), severity, tuple(map(str, row["terms"])), (), ""))
            except (ValueError, KeyError, TypeError):
                problem = "this is not a known finding. Delete the line, or write the file with --update-baseline."
                raise InputError(path, problem, number) from None
    return rows
