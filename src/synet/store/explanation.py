"""Why two terms are synonyms, or why they are not."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Any

from synet.core.errors import SynetError
from synet.core.tabular import Row, Tabular
from synet.records import Origin, Rule, SynonymSet
from synet.store.database import AMONG, get_setting, listed
from synet.store.lookup import find_spellings, finding_for
from synet.store.rows import Finding, decisions_about, is_private, rules_holding, sets_holding, sets_with, weigh
from synet.text.words import fold

_FURTHEST_SETS = 4
_MOST_TERMS_SEARCHED = 2_000
_MOST_BRIDGES = 10
_FOUND: dict[Origin, str] = {
    "known": "you gave them",
    "decision": "you accepted them",
    "pattern": "the documents say so",
    "neighbour": "the documents use them alike",
    "transitive": "they have a synonym in common",
    "catalogue": "the documents write it both ways",
    "queries": "the searches show it",
    "clicks": "the clicks show it",
    "thesaurus": "a thesaurus has them and the documents bear it out",
    "candidates": "your list has them and the documents bear it out",
}


@dataclass(frozen=True, slots=True)
class Bridge:
    """A term between two others. It is refused if it has one sense with `left` and another with `right`."""

    left: str
    term: str
    right: str
    refused: bool
    probability: float | None = None
    """That left and right are synonyms, if the verifier judged this triple."""
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Explanation(Tabular):
    left: str
    right: str
    synonyms: bool
    message: str
    sets: tuple[SynonymSet, ...]
    """The sets that hold both terms."""
    rules: tuple[Rule, ...]
    """The rules that lead from either to the other."""
    finding: Finding | None
    """The evidence on the two terms themselves."""
    path: tuple[str, ...]
    """The shortest chain of accepted pairs from one to the other, even where it crosses a refused bridge."""
    steps: tuple[Finding, ...]
    """The evidence on each pair along a path that has a bridge."""
    bridges: tuple[Bridge, ...]

    def caption(self) -> str:
        return f"{self.left} ~ {self.right}. {self.message}"

    def rows(self) -> list[Row]:
        """A row for each sentence, query or title, on the two terms and along the path between them."""
        rows = []
        for pair in (pair for found in (self.finding, *self.steps) if found for pair in found.evidence):
            said: list[tuple[Any, ...]] = [("sentence", one.text, one.document, None) for one in pair.support]
            shown = said + [(one.kind, one.text, None, one.count) for one in pair.examples] or [(None,) * 4]
            about = {
                name: getattr(pair, name) for name in ("left", "right", "status", "probability", "origin", "bridge")
            }
            rows += [about | dict(zip(("kind", "text", "document", "count"), one, strict=True)) for one in shown]
        return rows


def explain(db: sqlite3.Connection, left: str, right: str) -> Explanation:
    spellings = [(a, b) for a, b in product(find_spellings(db, left), find_spellings(db, right)) if a != b]
    if not spellings:
        raise SynetError(f"“{left}” and “{right}” are the same term. Give two different ones.")
    return max((_explain(db, a, b) for a, b in spellings), key=lambda e: (e.synonyms, bool(e.finding), bool(e.path)))


def _explain(db: sqlite3.Connection, a: str, b: str) -> Explanation:
    shared = tuple(sets_with(db, a, b))
    finding = finding_for(db, a, b)
    rules = [
        rule
        for rule in rules_holding(db, [a])
        if any(x in rule.inputs and y in rule.outputs for x, y in ((a, b), (b, a)))
    ]
    path = _path(db, a, b)
    steps = [step for x, y in pairwise(path) if len(path) > 2 and (step := finding_for(db, x, y))]

    triples = [(path[i - 1], path[i], path[i + 1]) for i in range(1, len(path) - 1)]
    triples += [(a, pair.bridge, b) for pair in (finding.evidence if finding else ()) if pair.bridge]
    if not shared:
        others = set(_mates(db, [b]).get(b, ())) - set(path)
        triples += [(a, term, b) for term in _mates(db, [a]).get(a, ()) if term in others]
    bridges = [_bridge(db, *triple) for triple in list(dict.fromkeys(triples))[:_MOST_BRIDGES]]
    message = _message(finding, shared, rules, path, bridges, get_setting(db, "threshold"))
    synonyms = bool(shared) or _both_ways(rules)
    return Explanation(a, b, synonyms, message, shared, tuple(rules), finding, path, tuple(steps), tuple(bridges))


def _bridge(db: sqlite3.Connection, left: str, term: str, right: str) -> Bridge:
    finding = finding_for(db, left, right)
    judged = [(p.probability, p.reason) for p in (finding.evidence if finding else ()) if p.bridge == term]
    probability, reason = judged[0] if judged else (None, "")
    return Bridge(left, term, right, not sets_with(db, left, term, right), probability, reason)


def _path(db: sqlite3.Connection, a: str, b: str) -> tuple[str, ...]:
    """From set to set first, and then within each set along the pairs that it was built from."""
    path = [a]
    for x, y in pairwise(_shortest(a, b, lambda terms: _mates(db, terms), _FURTHEST_SETS)):
        terms = sets_with(db, x, y)[0].terms
        links = _direct_links(db, terms)
        path += (_shortest(x, y, lambda _, links=links: links, len(terms)) or (x, y))[1:]  # type: ignore[misc]
    return tuple(path) if len(path) > 1 else ()


def _shortest(a: str, b: str, links: Callable[[list[str]], dict[str, list[str]]], longest: int) -> tuple[str, ...]:
    paths: dict[str, tuple[str, ...]] = {a: (a,)}
    frontier = [a]
    while frontier and b not in paths and len(paths[frontier[0]]) <= longest:
        onward, reached = links(frontier), []
        for term in frontier:
            for other in onward.get(term, ()):
                if other not in paths:
                    paths[other] = (*paths[term], other)
                    reached.append(other)
        frontier = reached[:_MOST_TERMS_SEARCHED]
    return paths.get(b, ())


def _mates(db: sqlite3.Connection, terms: Iterable[str]) -> dict[str, list[str]]:
    """For each term, the others in its sets. A set is listed once, under the first term that reaches it."""
    wanted = set(terms)
    mates: dict[str, list[str]] = defaultdict(list)
    for one in sets_holding(db, wanted):
        for term in [term for term in one.terms if term in wanted][:1]:
            mates[term] += [other for other in one.terms if other != term]
    return mates


def _direct_links(db: sqlite3.Connection, terms: Sequence[str]) -> dict[str, list[str]]:
    rows = db.execute(
        f"SELECT first, second FROM pairs WHERE first {AMONG} AND +second {AMONG} "
        "AND +status = 'accepted' AND origin != 'transitive' ORDER BY probability DESC",
        [listed(terms)] * 2,
    ).fetchall()
    verdicts, inside = weigh(db, decisions_about(db, map(fold, terms))), set(terms)
    links = {term: [other for other in verdicts.accepted_with(term) if other in inside] for term in terms}
    for first, second in rows:
        links[first].append(second)
        links[second].append(first)
    return links


def _message(
    finding: Finding | None,
    shared: Sequence[SynonymSet],
    rules: Sequence[Rule],
    path: Sequence[str],
    bridges: Sequence[Bridge],
    threshold: float,
) -> str:
    state = "Synonyms" if shared or _both_ways(rules) else "One-way only" if rules else "Not synonyms"
    if finding and (decision := finding.decision) and (decision.status == "rejected") == (state == "Not synonyms"):
        return f"{state}, by decision {decision.id} of {decision.time[:10]}: {decision}."
    if finding and finding.kind == "variant" and finding.status != "rejected" and not rules:
        return "Variants of one term: they differ only in inflection, case or hyphenation."
    if shared and len(path) > 2:
        return f"Synonyms, through {_quoted(path[1:-1])}."
    if shared and finding and finding.origin == "known":
        return "Synonyms: they are a known pair."
    if shared and not (finding and any(pair.status == "accepted" for pair in finding.evidence)):
        return "Synonyms: they are in one set."
    if finding and finding.status == "accepted" and (shared or any(rule.mined for rule in rules)):
        way = f"“{finding.left}” finds “{finding.right}”, since " if state == "One-way only" else ""
        return f"{state}: {way}{_FOUND[finding.origin]}, with probability {finding.probability:.2f}."
    if rules:
        return f"{state}: a known rule leads from one to the other."
    refused = [bridge.term for bridge in bridges if bridge.refused]
    if finding and finding.status == "suggested":
        return (
            f"Not accepted yet: suggested with probability {finding.probability:.2f}{_why_waiting(finding, threshold)}"
        )
    if finding and finding.status == "accepted":
        return "Not synonyms: they were accepted, but a decision about their set has parted them."
    if refused:
        return f"Not synonyms: they meet only through {_quoted(refused)}, in different senses."
    if finding:
        reason = f": {finding.evidence[0].reason}" if finding.evidence[0].reason else ""
        return f"Not synonyms: refused with probability {finding.probability:.2f}{reason}."
    return "Not synonyms: nothing in the project links them."


def _why_waiting(finding: Finding, threshold: float) -> str:
    if any(map(is_private, finding.evidence)):
        return ". One of the terms looks private, so only a person can accept it."
    if finding.origin == "transitive":
        return f", through “{finding.evidence[0].bridge}”."
    if finding.origin == "neighbour":
        return ". The two are used alike, which is never enough by itself."
    return f", where the threshold is {threshold:g}."


def _both_ways(rules: Sequence[Rule]) -> bool:
    """Of rules that each lead from one of two terms to the other."""
    mined = [set(rule.inputs) for rule in rules if rule.mined]
    return len(set().union(*mined)) == 2


def _quoted(terms: Iterable[str]) -> str:
    return " and ".join(f"“{term}”" for term in dict.fromkeys(terms))
