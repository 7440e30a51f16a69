"""Recording decisions, and undoing them."""

import sqlite3
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import product

from synet.core.errors import SynetError
from synet.store.database import advance_revision, to_json
from synet.store.decisions import ACTIONS, Contradiction, Decision
from synet.store.layer import apply_decisions
from synet.store.rows import (
    findings_among,
    mined_spellings,
    select_contradictions,
    select_decisions,
    sets_holding,
)
from synet.text.words import fold

LONGEST_TERM = 1_000
MOST_PAIRS = 250_000
"""That one decision may cover: a merge or split of two sets of 500 terms."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """What came of making or undoing a decision."""

    decision: Decision
    overruled: Decision | None = None
    """An earlier decision on the same terms, which said otherwise. It stays in the history."""
    contradictions: tuple[Contradiction, ...] = ()
    """The open contradictions that this decision is part of."""
    unknown: tuple[str, ...] = ()
    """The terms that the last run did not have. They may be new, or mistyped."""

    def warnings(self) -> list[str]:
        """What the curator should be told."""
        messages = [
            f"“{term}” is not among the mined terms. If it is mistyped, undo the decision." for term in self.unknown
        ]
        if old := self.overruled:
            messages.append(f"This overrules decision {old.id} of {old.time[:10]}: {old}.")
        return messages + [f"Contradiction: {contradiction.message}" for contradiction in self.contradictions]


def make_decision(
    action: str, left: str | Iterable[str], right: str | Iterable[str], source: str, note: str
) -> Decision:
    """Check what a user asks for."""
    known = [name for name in ACTIONS if name == action]
    if not known:
        raise SynetError(f"“{action}” is not a decision. Use {', '.join(ACTIONS)}.")
    first, second = (tuple(dict.fromkeys(map(_clean, [s] if isinstance(s, str) else s))) for s in (left, right))
    decision = Decision(known[0], first, second, source=source, note=note)
    if len(first) * len(second) > MOST_PAIRS:
        raise SynetError(f"One decision can cover {MOST_PAIRS:,} pairs at most. Make it in smaller steps.")
    if not any(decision.pairs()):
        raise SynetError("A decision needs two different terms, one on each side.")
    if action == "one-way" and not decision.is_pair:
        raise SynetError("A one-way decision leads from one term to one other. Make one for each pair.")
    return decision


def _clean(term: str) -> str:
    term = " ".join(term.split())
    if not term:
        raise SynetError("A term is empty. Give two terms.")
    if len(term) > LONGEST_TERM or any(unicodedata.category(character) in ("Cc", "Cs") for character in term):
        raise SynetError(f"{term[:40]!a} is not a term. Give plain text of {LONGEST_TERM:,} characters at most.")
    return term


def record(db: sqlite3.Connection, decisions: Iterable[Decision], *, skip_repeats: bool = False) -> list[Outcome]:
    """Add decisions to the history, and apply them. With `skip_repeats`, those that already stand are left out."""
    now, outcomes = _now(), []
    for decision in decisions:
        decision = _respell(db, decision)
        before = _on_the_same_terms(db, decision)[-1:]
        repeat = bool(before) and before[0].agrees_with(decision)
        if repeat and skip_repeats:
            continue
        row = (now, decision.action, to_json([decision.left, decision.right]), decision.source, decision.note)
        number = db.execute("INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, NULL)", row).lastrowid or 0
        terms = [(fold(term), number) for term in decision.left + decision.right]
        db.executemany("INSERT OR IGNORE INTO decision_terms VALUES (?, ?)", terms)
        unknown = tuple(t for t in decision.left + decision.right if decision.is_pair and not mined_spellings(db, t))
        overruled = before[0] if before and not repeat else None
        outcomes.append(Outcome(replace(decision, id=number, time=now), overruled, (), unknown))
    return _apply(db, outcomes)


def undo(db: sqlite3.Connection, number: int | None) -> Outcome:
    """Mark a decision, or the latest one that is not undone, as undone. What it overruled stands again."""
    latest = "(SELECT max(id) FROM decisions WHERE undone IS NULL)"
    found = select_decisions(db, f"id = coalesce(?, {latest})", [None if number is None else str(number)])
    if not found:
        raise SynetError("There is nothing to undo." if number is None else f"There is no decision {number}.")
    if found[0].undone:
        raise SynetError(f"Decision {number} is already undone.")
    decision = replace(found[0], undone=_now())
    db.execute("UPDATE decisions SET undone = ? WHERE id = ?", (decision.undone, decision.id))
    return _apply(db, [Outcome(decision)])[0]


def _apply(db: sqlite3.Connection, outcomes: Sequence[Outcome]) -> list[Outcome]:
    if not outcomes:
        return []
    terms = [term for outcome in outcomes for term in outcome.decision.left + outcome.decision.right]
    involved: dict[int, list[Contradiction]] = {}
    apply_decisions(db, terms)
    for contradiction in select_contradictions(db, [outcome.decision.id for outcome in outcomes]):
        for decision in (contradiction.holds, *contradiction.against):
            involved.setdefault(decision.id, []).append(contradiction)
    advance_revision(db)
    return [replace(outcome, contradictions=tuple(involved.get(outcome.decision.id, ()))) for outcome in outcomes]


def _on_the_same_terms(db: sqlite3.Connection, decision: Decision) -> list[Decision]:
    naming = "SELECT decision FROM decision_terms WHERE folded = ?"
    terms = fold(decision.left[0]), fold(decision.right[0])
    earlier = select_decisions(db, f"undone IS NULL AND id IN ({naming} INTERSECT {naming})", terms)
    return [other for other in earlier if other.subject == decision.subject]


def _respell(db: sqlite3.Connection, decision: Decision) -> Decision:
    """Read `nyc` as `NYC` if the project has no `nyc`, and has this pair in just that one other spelling."""
    if not decision.is_pair:
        return decision
    typed = decision.left + decision.right
    options = [[term] if term in (found := mined_spellings(db, term)) else found for term in typed]
    candidates = [(a, b) for a, b in product(*options) if a != b and (a, b) != typed]
    candidates = [
        pair
        for pair in candidates
        if findings_among(db, pair) or any(set(pair) <= set(one.terms) for one in sets_holding(db, pair))
    ]
    if len(candidates) != 1 or _on_the_same_terms(db, decision):
        return decision
    return replace(decision, left=candidates[0][:1], right=candidates[0][1:])


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
