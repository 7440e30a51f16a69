"""Records to the rows of the index, and back."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter, itemgetter
from typing import Any

import orjson

from synet.core.tabular import Row
from synet.records import Direction, Example, Kind, Origin, Pair, Rule, Status, Support, SynonymSet, Thesaurus
from synet.store.database import AMONG, get_setting, listed, to_json
from synet.store.decisions import Contradiction, Decision, Verdicts
from synet.text.words import fold

SET_COLUMNS = "id, terms, details"
_PAIR_FIELDS = attrgetter("left", "right", "probability", "origin", "status", "kind", "bridge", "reason", "frequency")
_BAGS = attrgetter("support", "left_support", "right_support")
_SUPPORT_FIELDS = attrgetter("text", "first", "second", "document", "weight")
_SET_DETAILS = ("concept", "preferred", "languages", "new", "guarded", "roles", "weights", "source", "line")
_DECISION_FIELDS = ("action", "left", "right", "note", "by", "time", "source", "key", "batch", "spared", "overrules")


@dataclass(frozen=True, slots=True)
class Finding:
    """All that a project knows of two terms. The probability, origin, kind and direction are the best evidence's."""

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
    direction: Direction | None = None
    searches: int = 0
    rescued: int = 0

    def row(self) -> Row:
        names = "left", "right", "status", "probability", "origin", "kind", "direction", "searches", "rescued"
        said = [
            *(s.text for p in self.evidence for s in p.support),
            *(e.text for p in self.evidence for e in p.examples),
        ]
        more = {"decision": self.decision and self.decision.id, "evidence": said[0] if said else None}
        return {name: getattr(self, name) for name in names} | more


def set_row(one: SynonymSet) -> tuple[str, str, str | None]:
    details = {name: value for name in _SET_DETAILS if (value := getattr(one, name))}
    if one.given is not None:
        details["given"] = one.given
    if one.made_from is not None:
        details["made_from"] = list(map(set_row, one.made_from))
    return one.id, to_json(one.terms), to_json(details) if details else None


def load_set(name: str, terms: str, details: str | None) -> SynonymSet:
    return parse_set(name, orjson.loads(terms), details and orjson.loads(details))


def parse_set(name: str, terms: list[str], details: Any) -> SynonymSet:
    more = {key: _tuples(value) for key, value in details.items()} if details else {}
    if "made_from" in more:
        more["made_from"] = tuple(load_set(*row) for row in more["made_from"])
    return SynonymSet(tuple(terms), name, **more)


def select_sets(db: sqlite3.Connection, where: str = "1", values: Sequence[Any] = ()) -> dict[int, SynonymSet]:
    """The sets that meet an SQL condition, under their numbers."""
    rows = db.execute(f"SELECT number, {SET_COLUMNS} FROM sets WHERE {where}", values).fetchall()
    return {number: load_set(*row) for number, *row in sorted(rows)}


def insert_sets(db: sqlite3.Connection, sets: Mapping[int, SynonymSet], anchor: int | None = None) -> None:
    rows = [(number, *set_row(one), anchor) for number, one in sets.items()]
    db.executemany(f"INSERT INTO sets (number, {SET_COLUMNS}, anchor) VALUES (?, ?, ?, ?, ?)", rows)
    db.executemany("INSERT INTO members VALUES (?, ?)", member_rows(sets))


def delete_sets(db: sqlite3.Connection, where: str, values: Sequence[Any] = ()) -> None:
    members = member_rows(select_sets(db, where, values))
    db.execute(f"DELETE FROM sets WHERE {where}", values)
    db.executemany("DELETE FROM members WHERE folded = ? AND number = ?", members)


def member_rows(sets: Mapping[int, SynonymSet]) -> list[tuple[str, int]]:
    rows = [(folded, number) for number, one in sets.items() for folded in set(map(fold, one.terms))]
    return sorted(rows, key=itemgetter(0))


def sets_by_term(sets: Mapping[int, SynonymSet]) -> dict[str, set[int]]:
    holding = defaultdict(set)
    for number, one in sets.items():
        for term in one.terms:
            holding[term].add(number)
    return holding


def guarded_terms(db: sqlite3.Connection, terms: Iterable[str]) -> set[str]:
    """Which of these terms, in any case, the run marked as being common words too."""
    query = f"SELECT term FROM terms WHERE guarded AND folded {AMONG}"
    return {term for (term,) in db.execute(query, [listed(map(fold, terms))])}


def rule_row(rule: Rule) -> str:
    return to_json([rule.inputs, rule.outputs, rule.phase, rule.source, rule.line, rule.weights])


def parse_rule(row: list[Any], *, mined: bool = False) -> Rule:
    fields = _tuples(row)
    return Rule(*fields[:5], mined=mined, weights=fields[5] if fields[5:] else ())


def _select_rules(db: sqlite3.Connection, where: str = "1", values: Sequence[Any] = ()) -> list[Rule]:
    """The user's rules, and the mined ones that reach the threshold."""
    query = f"SELECT rule, score FROM rules WHERE {where} AND coalesce(score, 1) >= ? ORDER BY number"
    rows = db.execute(query, (*values, get_setting(db, "threshold")))
    return [parse_rule(json.loads(row), mined=score is not None) for row, score in rows]


def evidence_row(pairs: Iterable[Pair]) -> str:
    return to_json([_pair_row(pair) for pair in pairs])


def _pair_row(pair: Pair) -> list[Any]:
    row = [_PAIR_FIELDS(pair), pair.searches, *[list(map(_SUPPORT_FIELDS, bag)) for bag in _BAGS(pair)]]
    if pair.rescued or pair.direction or pair.examples:
        row += [pair.rescued, pair.direction, [(one.kind, one.text, one.count) for one in pair.examples]]
    return row


def parse_pair(row: list[Any]) -> Pair:
    (own, searches, *bags), (rescued, direction, examples) = row[:5], row[5:] or (0, None, ())
    supports = (
        tuple(Support(text, tuple(first), tuple(second), *rest) for text, first, second, *rest in bag) for bag in bags
    )
    fields: tuple[Any, ...] = *own, *supports, searches, rescued, direction, tuple(Example(*one) for one in examples)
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
        evidence = list(map(parse_pair, json.loads(records)))
        for place, pair in enumerate(evidence):
            if score is not None and is_scored(pair):
                now = "accepted" if pair.probability >= threshold else "suggested"
            else:
                now = mined if pair.status == "accepted" else pair.status
            evidence[place] = pair if now == pair.status else replace(pair, status=now)  # type: ignore[arg-type]
        best = evidence[0]
        described = best.probability, best.origin, best.kind, tuple(evidence), decisions.get(decision), rank
        uses = max(pair.searches for pair in evidence), max(pair.rescued for pair in evidence)
        findings.append(Finding(best.left, best.right, status, *described, best.direction, *uses))
    return findings


def is_scored(pair: Pair) -> bool:
    """Whether a threshold decides this pair. It never accepts a variant, or a neighbour that has no other evidence."""
    if pair.status == "accepted":
        return pair.origin not in ("known", "transitive")
    waits = pair.origin in ("known", "transitive", "neighbour") or pair.kind == "variant"
    return pair.status == "suggested" and not waits


def is_private(pair: Pair) -> bool:
    """Whether a term looks like a key or a personal detail, which only a person who sees it may accept."""
    return pair.status == "suggested" and pair.reason.startswith("private:")


def findings_among(db: sqlite3.Connection, terms: Collection[str]) -> list[Finding]:
    """The pairs that have both their terms among these."""
    return select_findings(db, f"first {AMONG} AND +second {AMONG}", [listed(terms)] * 2)


def decision_line(decision: Decision) -> str:
    """A decision as its file has it, with what a reviewer reads first."""
    fields = {name: value for name in _DECISION_FIELDS if (value := getattr(decision, name))}
    return json.dumps(fields, ensure_ascii=False)


def parse_decision(fields: dict[str, Any], **more: Any) -> Decision:
    return Decision(**{name: _tuples(fields[name]) for name in _DECISION_FIELDS if name in fields}, **more)


def insert_decision(db: sqlite3.Connection, decision: Decision, step: int) -> Decision:
    """Add a decision at the end of the history, and return it with its id."""
    words = fold("\n".join([str(decision), decision.by, decision.note, decision.source, decision.time]))
    row = decision.key, decision.action, decision.source, decision.batch, decision_line(decision), words
    query = "INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
    number = db.execute(query, (*row, decision.undone, decision.undone_by, step)).lastrowid or 0
    db.executemany("INSERT INTO decision_terms VALUES (?, ?, ?)", [(fold(t), number, t) for t in decision.terms])
    return replace(decision, id=number)


def select_decisions(db: sqlite3.Connection, where: str, values: Sequence[Any] = ()) -> list[Decision]:
    """The decisions that meet an SQL condition, oldest first."""
    rows = db.execute(f"SELECT line, id, undone, undone_by FROM decisions WHERE {where} ORDER BY id", values)
    return [parse_decision(json.loads(line), id=n, undone=undone, undone_by=by) for line, n, undone, by in rows]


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
        where = "+anchor IS NULL AND number IN (SELECT number FROM members WHERE folded = ?)"
        sets = [one.terms for one in select_sets(db, where, [fold(term)]).values() if term in one.terms]
        return [heir for heir in found if any(heir in terms for terms in sets)]

    def follow(side: tuple[str, ...], other: tuple[str, ...]) -> tuple[str, ...]:
        return (*side, *dict.fromkeys(heir for term in side for heir in heirs(term) if heir not in side + other))

    def widen(made: Decision) -> Decision:
        if made.joins or made.action == "threshold":
            return made
        return replace(made, left=follow(made.left, made.right), right=follow(made.right, made.left))

    return Verdicts(decisions, widen)


def sets_holding(db: sqlite3.Connection, terms: Iterable[str]) -> list[SynonymSet]:
    """The present sets that hold any of these terms, in any case."""
    where = f"NOT hidden AND number IN (SELECT number FROM members WHERE folded {AMONG})"
    return list(select_sets(db, where, [listed(map(fold, terms))]).values())


def sets_with(db: sqlite3.Connection, *terms: str) -> list[SynonymSet]:
    """The present sets that hold all of these terms, as they are spelled."""
    holding = " INTERSECT ".join(["SELECT number FROM members WHERE folded = ?"] * len(terms[:2]))
    sets = select_sets(db, f"NOT hidden AND number IN ({holding})", list(map(fold, terms[:2])))
    return [one for one in sets.values() if set(terms) <= set(one.terms)]


def rules_holding(db: sqlite3.Connection, terms: Iterable[str]) -> list[Rule]:
    """The present rules that name any of these terms, in any case."""
    folded = set(map(fold, terms))
    rules = _select_rules(db, f"number IN (SELECT number FROM rule_terms WHERE folded {AMONG})", [listed(folded)])
    named = folded | {fold(term) for rule in rules for term in rule.inputs}
    rules = weigh(db, decisions_about(db, named)).apply_to_rules(rules)
    return [rule for rule in rules if not folded.isdisjoint(map(fold, rule.inputs + rule.outputs))]


def load_thesaurus(db: sqlite3.Connection) -> Thesaurus:
    """All the sets and rules, with decisions applied."""
    one_way = "SELECT folded FROM decision_terms WHERE decision IN (SELECT id FROM decisions WHERE action = 'one-way')"
    ruled = f"SELECT folded FROM decision_terms WHERE folded IN (SELECT folded FROM rule_terms) UNION {one_way}"
    verdicts = weigh(db, decisions_about(db, [term for (term,) in db.execute(ruled)]))
    return Thesaurus(tuple(select_sets(db, "NOT hidden").values()), tuple(verdicts.apply_to_rules(_select_rules(db))))
