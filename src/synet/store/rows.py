"""Records to the rows of the SQLite file, and back."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any

from synet.records import Example, Kind, Origin, Pair, Rule, Status, Support, SynonymSet
from synet.store.database import AMONG, get_setting, listed, to_json
from synet.store.decisions import Contradiction, Decision, Verdicts
from synet.text.words import fold

SET_COLUMNS = "id, terms, details"
_PAIR_FIELDS = attrgetter("left", "right", "probability", "origin", "status", "kind", "bridge", "reason", "frequency")
_BAGS = attrgetter("support", "left_support", "right_support")
_SUPPORT_FIELDS = attrgetter("text", "first", "second", "document", "weight")
_SET_DETAILS = ("concept", "preferred", "languages", "new", "guarded", "source", "line")


@dataclass(frozen=True, slots=True)
class Finding:
    """All that a project knows of two terms. The probability, origin and kind are those of the best evidence."""

    left: str
    right: str
    status: Status
    """With decisions applied."""
    probability: float
    origin: Origin
    kind: Kind
    evidence: tuple[Pair, ...]
    """As mined, at the project's threshold, best first: one for each source and each bridge."""
    decision: Decision | None
    rank: int
    """The place in the review queue."""


def set_row(one: SynonymSet) -> tuple[str, str | None]:
    details = {name: value for name in _SET_DETAILS if (value := getattr(one, name))}
    if one.given is not None:
        details["given"] = one.given
    return to_json(one.terms), to_json(details) if details else None


def load_set(name: str, terms: str, details: str | None) -> SynonymSet:
    more = {} if details is None else {key: _tuples(value) for key, value in json.loads(details).items()}
    return SynonymSet(tuple(json.loads(terms)), name, **more)


def insert_sets(db: sqlite3.Connection, sets: Mapping[int, SynonymSet], anchor: str | None = None) -> None:
    rows = [(number, one.id, *set_row(one), anchor) for number, one in sets.items()]
    db.executemany(f"INSERT INTO sets (number, {SET_COLUMNS}, anchor) VALUES (?, ?, ?, ?, ?)", rows)
    db.executemany("INSERT INTO members VALUES (?, ?)", member_rows(sets))


def delete_sets(db: sqlite3.Connection, where: str, values: Sequence[Any] = ()) -> list[SynonymSet]:
    """Delete the sets that meet an SQL condition, and return them."""
    rows = db.execute(f"SELECT number, {SET_COLUMNS} FROM sets WHERE {where}", values).fetchall()
    sets = {number: load_set(*row) for number, *row in rows}
    db.execute(f"DELETE FROM sets WHERE {where}", values)
    db.executemany("DELETE FROM members WHERE folded = ? AND number = ?", member_rows(sets))
    return list(sets.values())


def member_rows(sets: Mapping[int, SynonymSet]) -> list[tuple[str, int]]:
    return sorted({(fold(term), number) for number, one in sets.items() for term in one.terms})


def guarded_terms(db: sqlite3.Connection, terms: Iterable[str]) -> set[str]:
    """Which of these terms, in any case, the run marked as being common words too."""
    query = f"SELECT term FROM terms WHERE guarded AND folded {AMONG}"
    return {term for (term,) in db.execute(query, [listed(map(fold, terms))])}


def rule_row(rule: Rule, score: float | None = None) -> str:
    return to_json([rule.inputs, rule.outputs, rule.phase, rule.source, rule.line, score])


def select_rules(db: sqlite3.Connection, where: str = "1", values: Sequence[Any] = ()) -> list[Rule]:
    """The user's rules, and the mined ones that reach the threshold."""
    threshold, rules = get_setting(db, "threshold"), []
    for (row,) in db.execute(f"SELECT rule FROM rules WHERE {where} ORDER BY number", values):
        fields = _tuples(json.loads(row))
        score = fields[5] if fields[5:] else None
        if score is None or score >= threshold:
            rules.append(Rule(*fields[:5], mined=score is not None))
    return rules


def evidence_row(pairs: Iterable[Pair]) -> str:
    return to_json([_pair_row(pair) for pair in pairs])


def _pair_row(pair: Pair) -> list[Any]:
    row = [_PAIR_FIELDS(pair), pair.searches, *[list(map(_SUPPORT_FIELDS, bag)) for bag in _BAGS(pair)]]
    if pair.rescued or pair.direction or pair.examples:
        row += [pair.rescued, pair.direction, [(one.kind, one.text, one.count) for one in pair.examples]]
    return row


def _load_pair(row: list[Any]) -> Pair:
    (own, searches, *bags), (rescued, direction, examples) = row[:5], row[5:] or (0, None, ())
    support, left, right = (
        tuple(Support(text, tuple(first), tuple(second), *rest) for text, first, second, *rest in bag) for bag in bags
    )
    fields = *own, support, left, right, searches, rescued, direction, tuple(Example(*one) for one in examples)
    return Pair(*fields)


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value


def select_findings(db: sqlite3.Connection, where: str, values: Sequence[Any] = (), limit: int = -1) -> list[Finding]:
    """The pairs that meet an SQL condition, most useful first."""
    rows = db.execute(
        "SELECT status, decision, rank, score, mined, (SELECT records FROM evidence WHERE evidence.rank = pairs.rank) "
        f"FROM pairs WHERE rank IN (SELECT rank FROM pairs WHERE {where} ORDER BY +rank LIMIT ?) ORDER BY rank",
        (*values, limit),
    ).fetchall()
    decisions = {d.id: d for d in select_decisions(db, f"id {AMONG}", [listed(row[1] for row in rows if row[1])])}
    threshold, findings = get_setting(db, "threshold"), []
    for status, decision, rank, score, mined, records in rows:
        evidence = list(map(_load_pair, json.loads(records)))
        for place, pair in enumerate(evidence):
            if score is not None and is_scored(pair):
                now = "accepted" if pair.probability >= threshold else "suggested"
            else:
                now = mined if pair.status == "accepted" else pair.status
            evidence[place] = pair if now == pair.status else replace(pair, status=now)  # type: ignore[arg-type]
        best = evidence[0]
        described = best.probability, best.origin, best.kind, tuple(evidence), decisions.get(decision), rank
        findings.append(Finding(best.left, best.right, status, *described))
    return findings


def is_scored(pair: Pair) -> bool:
    """Whether a threshold decides this pair. It never accepts a variant, or a neighbour that has no other evidence."""
    if pair.status == "accepted":
        return pair.origin not in ("known", "transitive")
    waits = pair.origin in ("known", "transitive", "neighbour") or pair.kind == "variant" or is_private(pair)
    return pair.status == "suggested" and not waits


def is_private(pair: Pair) -> bool:
    """Whether a term looks like a key or a personal detail, which only a person may accept."""
    return pair.status == "suggested" and pair.reason.startswith("private:")


def findings_among(db: sqlite3.Connection, terms: Collection[str]) -> list[Finding]:
    """The pairs that have both their terms among these."""
    return select_findings(db, f"first {AMONG} AND +second {AMONG}", [listed(terms)] * 2)


def select_decisions(db: sqlite3.Connection, where: str, values: Sequence[Any] = ()) -> list[Decision]:
    """The decisions that meet an SQL condition, oldest first."""
    query = f"SELECT action, sides, id, time, source, note, undone FROM decisions WHERE {where} ORDER BY id"
    return [Decision(action, *_tuples(json.loads(sides)), *rest) for action, sides, *rest in db.execute(query, values)]


def contradiction_row(found: Contradiction) -> tuple[str, str, str]:
    return listed(decision.id for decision in (found.holds, *found.against)), listed(found.terms), found.message


def select_contradictions(db: sqlite3.Connection, among: Iterable[int] | None, limit: int = -1) -> list[Contradiction]:
    """The open contradictions, latest first: all, or those that involve one of these decisions."""
    rows = db.execute(
        "SELECT decisions, terms, message FROM contradictions WHERE ?1 IS NULL OR EXISTS "
        "(SELECT 1 FROM json_each(decisions) WHERE value IN (SELECT value FROM json_each(?1))) "
        "ORDER BY (SELECT max(value) FROM json_each(decisions)) DESC, decisions LIMIT ?2",
        (None if among is None else listed(among), limit),
    )
    found = []
    for numbers, terms, message in rows.fetchall():
        decisions = {decision.id: decision for decision in select_decisions(db, f"id {AMONG}", [numbers])}
        holds, *against = (decisions[number] for number in json.loads(numbers))
        found.append(Contradiction(holds, tuple(against), tuple(json.loads(terms)), message))
    return found


def decisions_about(db: sqlite3.Connection, folded: Iterable[str]) -> list[Decision]:
    """The decisions, not undone, that name any of these folded terms."""
    where = f"undone IS NULL AND id IN (SELECT decision FROM decision_terms WHERE folded {AMONG})"
    return select_decisions(db, where, [listed(folded)])


def mined_spellings(db: sqlite3.Connection, term: str) -> list[str]:
    """The mined terms that are this one in any case."""
    return [found for (found,) in db.execute("SELECT term FROM terms WHERE folded = ?", (fold(term),))]


def weigh(db: sqlite3.Connection, decisions: Iterable[Decision]) -> Verdicts:
    """What decisions mean for the present run.

    Next month's corpus may write `Automobile` where this month's wrote `automobile`. So a rejection also holds for the
    same term in another case, once its own spelling is gone or where the run put both spellings in one set.
    """

    def heirs(term: str) -> list[str]:
        found = mined_spellings(db, term)
        if term not in found or len(found) == 1:
            return found
        query = (
            "SELECT terms FROM sets WHERE +anchor IS NULL AND number IN (SELECT number FROM members WHERE folded = ?)"
        )
        sets = [json.loads(terms) for (terms,) in db.execute(query, (fold(term),))]
        return [other for other in found if any(term in terms and other in terms for terms in sets)]

    def follow(side: tuple[str, ...], other: tuple[str, ...]) -> tuple[str, ...]:
        return (*side, *dict.fromkeys(heir for term in side for heir in heirs(term) if heir not in side + other))

    return Verdicts(
        decisions,
        lambda d: (
            d if d.action == "accept" else replace(d, left=follow(d.left, d.right), right=follow(d.right, d.left))
        ),
    )


def sets_holding(db: sqlite3.Connection, terms: Iterable[str]) -> list[SynonymSet]:
    """The present sets that hold any of these terms, in any case."""
    where = f"NOT hidden AND number IN (SELECT number FROM members WHERE folded {AMONG})"
    query = f"SELECT {SET_COLUMNS} FROM sets WHERE {where} ORDER BY number"
    return [load_set(*row) for row in db.execute(query, [listed(map(fold, terms))])]


def rules_holding(db: sqlite3.Connection, terms: Iterable[str]) -> list[Rule]:
    """The present one-way rules that name any of these terms, in any case."""
    folded = set(map(fold, terms))
    given = select_rules(db, f"number IN (SELECT number FROM rule_terms WHERE folded {AMONG})", [listed(folded)])
    named = folded | {fold(term) for rule in given for term in rule.inputs}
    rules = weigh(db, decisions_about(db, named)).apply_to_rules(given)
    return [rule for rule in rules if not folded.isdisjoint(map(fold, rule.inputs + rule.outputs))]
