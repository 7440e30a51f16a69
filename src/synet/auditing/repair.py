"""A repaired copy of an audited file. Solr rules keep their comments, their order and every sound line."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from synet.auditing.findings import Edit, Finding
from synet.formats.entries import SIGNATURE, Entry, entries_of
from synet.formats.solr import spell_terms
from synet.records import Rule, SynonymSet, Thesaurus


def _edits_by_entry(findings: Iterable[Finding]) -> dict[int, list[Edit]]:
    edits = defaultdict(list)
    for finding in findings:
        for edit in finding.edits:
            edits[id(edit.entry)].append(edit)
    return edits


def _repaired(entry: Entry, edits: list[Edit]) -> Iterator[Entry]:
    """What takes the entry's place."""

    def named(action: str) -> set[str]:
        return {term for edit in edits if edit.action == action for term in edit.terms}

    if any(edit.action == "delete" for edit in edits):
        return
    removed = named("remove")
    if isinstance(entry, Rule):
        inputs = tuple(term for term in entry.inputs if term not in removed)
        outputs = tuple(t for t in (*(t for t in inputs if t in named("keep")), *entry.outputs) if t not in removed)
        if inputs and outputs and len({*inputs, *outputs}) > 1:
            yield replace(entry, inputs=inputs, outputs=outputs)
        return
    terms = [term for term in entry.terms if term not in removed]
    parted, shared = named("split"), named("one-way")
    if shared >= set(terms):
        # Nothing would be left to find, so the set keeps its first term.
        shared -= set(terms[:1])
    bridges = tuple(term for term in terms if term in shared)
    for is_parted in (False, True):
        side = tuple(term for term in terms if term not in shared and (term in parted) == is_parted)
        if len(side) > 1 or (side and entry.concept and not is_parted):
            yield SynonymSet(side) if is_parted else replace(entry, terms=side)
        if side and bridges:
            yield from (Rule((bridge,), (bridge, *side)) for bridge in bridges)


def repair_thesaurus(thesaurus: Thesaurus, findings: Iterable[Finding]) -> Thesaurus:
    """The thesaurus with the findings' edits made."""
    edits = _edits_by_entry(findings)
    entries: list[Entry] = []
    for entry in entries_of(thesaurus):
        entries += _repaired(entry, edits[id(entry)]) if id(entry) in edits else [entry]
    sets = tuple(entry for entry in entries if isinstance(entry, SynonymSet))
    return Thesaurus(sets, tuple(entry for entry in entries if isinstance(entry, Rule)))


def repair_solr(text: str, findings: Iterable[Finding]) -> str:
    """The file's text with the findings' edits made. Each changed line stays above its replacement, as a comment."""
    lines = text.split("\n")
    for edits in _edits_by_entry(findings).values():
        entry = edits[0].entry
        if entry.line is not None:
            old = lines[entry.line - 1].strip()
            comment = old if old[:1] in ("#", "") else f"# was: {old}"
            lines[entry.line - 1] = "\n".join([comment, *map(_spell, _repaired(entry, edits))])
    kept = "\n".join(lines).rstrip("\n") + "\n"
    return kept if kept.startswith(SIGNATURE) else f"{SIGNATURE} A repaired copy.\n{kept}"


def _spell(entry: Entry) -> str:
    if isinstance(entry, SynonymSet):
        return spell_terms(entry.terms)
    return f"{spell_terms(entry.inputs)} => {spell_terms(entry.outputs)}"
