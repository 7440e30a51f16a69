"""Repairs. Each changes only what a finding faults, so every other pair in the entry works as before."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from synet.auditing.findings import Edit, Finding
from synet.formats.entries import Entry, Reading, sides_of
from synet.formats.patching import Change
from synet.records import Rule, SynonymSet


def changes_for(findings: Iterable[Finding]) -> list[Change]:
    """For each entry that the findings have edits for, what takes its place."""
    edits = defaultdict(list)
    for finding in findings:
        for edit in finding.edits:
            edits[id(edit.entry)].append(edit)
    return [Change(own[0].entry, list(_repaired(own[0].entry, own))) for own in edits.values()]


def _repaired(entry: Entry, edits: list[Edit]) -> Iterator[Entry]:
    def named(action: str) -> set[str]:
        return {term for edit in edits if edit.action == action for term in edit.terms}

    if any(edit.action == "delete" for edit in edits):
        return
    removed, parted, shared, kept = map(named, ("remove", "part", "share", "keep"))
    inputs, outputs = (tuple(term for term in side if term not in removed) for side in sides_of(entry))
    if set(inputs) == set(outputs):
        staying = tuple(term for term in inputs if term not in parted)
        leaving = tuple(term for term in inputs if term in parted or (parted and term in shared))
        if len(staying) > 1 or (staying and getattr(entry, "concept", None)):
            yield _with_terms(entry, staying)
        if len(leaving) > 1:
            yield _with_terms(entry, leaving) if isinstance(entry, Rule) else SynonymSet(leaving)
        return
    cut = {edit.terms for edit in edits if edit.action == "cut"}
    # Inputs that no longer have the same outputs need a rule each.
    rules: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for term in inputs:
        if others := tuple(output for output in outputs if (term, output) not in cut):
            rules[(term, *others) if term in kept else others].append(term)
    for found, terms in rules.items():
        if len({*terms, *found}) > 1 and isinstance(entry, Rule):
            yield replace(entry, inputs=tuple(terms), outputs=found)


def _with_terms(entry: Entry, terms: tuple[str, ...]) -> Entry:
    if isinstance(entry, Rule):
        return replace(entry, inputs=terms, outputs=terms)
    languages = tuple(pair for pair in entry.languages if pair[0] in terms)
    return replace(entry, terms=terms, preferred=tuple(t for t in entry.preferred if t in terms), languages=languages)


def tidy_lines(reading: Reading) -> str:
    """A file of Solr rules without the lines that hold no rule and yet stop Lucene. No line moves."""
    lines = (reading.text or "").split("\n")
    for flaw in reading.flaws:
        if flaw.line and flaw.entry is None and flaw.kind != "arrow":
            lines[flaw.line - 1] = "# " * (flaw.kind == "malformed") + flaw.text.strip()
    return "\n".join(lines)
