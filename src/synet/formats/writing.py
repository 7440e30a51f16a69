"""Whole sets and rules, as a table or as JSON Lines."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from synet.formats.entries import Entry, id_of
from synet.formats.structured import dump
from synet.formats.tables import HEADER
from synet.records import Thesaurus


def table_rows(thesaurus: Thesaurus, only_new: bool) -> list[tuple[str, ...]]:
    """One term a row, under its set's id, so that nothing is lost and a spreadsheet can sort and filter it."""
    rows: list[tuple[str, ...]] = [HEADER]
    for group in thesaurus.sets:
        identifier, languages = group.concept or id_of(group), defaultdict(list)
        for term, language in group.languages:
            languages[term].append(language)
        roles = {(term, language): role for term, language, role in group.roles}
        for term in group.new if only_new else group.terms:
            usual = "preferred" if term in group.preferred else "synonym"
            marks = ["yes" if term in marked else "" for marked in (group.new, group.guarded)]
            for language in languages[term] or [""]:
                role = roles.get((term, language), usual).replace("alternative", "synonym")
                rows.append((identifier, term, role, language, *marks, ""))
    for rule in thesaurus.rules:
        identifier = id_of(rule)
        for role, terms in (("from", rule.inputs), ("to", rule.outputs)):
            rows += [(identifier, term, role, "", "", "", rule.phase) for term in terms]
    return rows


def write_json_lines(thesaurus: Thesaurus, only_new: bool) -> Iterator[str]:
    """Whole sets and rules, with all that we know of them."""
    for group in thesaurus.sets:
        record: dict[str, Any] = {"id": id_of(group), "terms": group.terms}
        if group.concept and group.concept != record["id"]:
            record["concept"] = group.concept
        for name in ("preferred", "languages", "roles", "new", "guarded"):
            if value := getattr(group, name):
                record[name] = value
        if group.given is not None and group.terms not in group.given:
            record["given"] = group.given
        if group.new or not only_new:
            yield dump(record | _weights(group)) + "\n"
    for rule in thesaurus.rules:
        marks = ({} if rule.phase == "search" else {"phase": rule.phase}) | ({"mined": True} if rule.mined else {})
        yield dump({"from": rule.inputs, "to": rule.outputs, **marks, **_weights(rule)}) + "\n"


def _weights(entry: Entry) -> dict[str, Any]:
    return {"weights": dict(sorted(entry.weights))} if entry.weights else {}
