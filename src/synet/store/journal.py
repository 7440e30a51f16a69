"""Recording decisions, and undoing them."""

import os
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from synet.core.errors import SynetError
from synet.store.asking import resolve
from synet.store.database import AMONG, get_revision, get_setting, listed, take_step
from synet.store.decisions import UPGRADE, Contradiction, Decision, Verdicts
from synet.store.history import next_time, undo_line
from synet.store.layer import apply_decisions, decisions_within
from synet.store.rows import (
    decision_line,
    insert_decision,
    mined_spellings,
    select_contradictions,
    select_decisions,
    sets_with,
)
from synet.store.threshold import lay_layers
from synet.text.words import fold


class StaleError(SynetError):
    """The project has changed since the view from which a decision was made."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """What came of making or undoing a decision."""

    decision: Decision
    overruled: Decision | None = None
    """The decision that held for this pair until now, if it said otherwise. It stays in the history."""
    contradictions: tuple[Contradiction, ...] = ()
    """The open contradictions that this decision is part of."""
    unknown: tuple[str, ...] = ()
    """The terms that the project did not have. They may be new, or mistyped."""
    repeated: bool = False
    """Whether `decision` had said the same already, so that nothing was recorded."""
    count: int = 1
    """How many decisions were made or undone at once, of which this is the first."""
    revision: str = ""

    def warnings(self) -> list[str]:
        """What the curator should be told."""
        messages = [f"“{term}” is new to the project. If it is mistyped, undo the decision." for term in self.unknown]
        if old := self.overruled:
            messages.append(f"This overrules decision {old.id} of {old.time[:10]}: {old}.")
        return messages + [f"Contradiction: {contradiction.message}" for contradiction in self.contradictions]


def check_seen(db: sqlite3.Connection, seen: str | None, terms: Iterable[str] | None = None) -> None:
    """Refuse if anything has happened since the revision `seen` to these terms, or without any, at all."""
    if seen is None or seen == get_revision(db):
        return
    era, _, step = seen.partition(".")
    if terms is not None and era == get_setting(db, "era") and step.isdecimal():
        naming = f"SELECT decision FROM decision_terms WHERE folded {AMONG}"
        since = select_decisions(db, f"step > ? AND id IN ({naming})", (float(step), listed(map(fold, terms))))
        if not since:
            return
        what = f"“{since[-1]}” was {'undone' if since[-1].undone else 'decided'}"
    else:
        what = "The project has changed"
    raise StaleError(f"{what} since this was shown. Nothing was saved. Look again, and then decide.")


def record(db: sqlite3.Connection, decisions: Sequence[Decision], by: str) -> list[Outcome]:
    """Add decisions to the history as one batch, and apply them. One that stands already is not added again."""
    outcomes: list[Outcome] = []
    waiting: list[Decision] = []
    step, time, batch = 0, "", ""
    for asked in decisions:
        if waiting and not (asked.is_pair and waiting[-1].is_pair):
            _apply(db, waiting)
            waiting = []
        decision = resolve(db, asked)
        verdicts = Verdicts(_sharing_a_pair(db, decision))
        if same := _said_already(db, decision, verdicts):
            outcomes.append(Outcome(same, repeated=True))
            continue
        if not step:
            step, time, batch = take_step(db), next_time(db), _new_key() * (len(decisions) > 1)
        overrules = tuple(other.key for other in verdicts.opposing(decision))
        unknown = tuple(term for term in decision.terms if decision.is_pair and _is_new(db, term))
        # Editing a set is meant to change what earlier decisions put in it, so only a change of mind is reported.
        held = verdicts.on(*decision.terms) if decision.is_pair else None
        decision = replace(decision, key=_new_key(), time=time, by=by, batch=batch, overrules=overrules)
        db.execute("INSERT INTO unsaved VALUES (?)", [decision_line(decision)])
        waiting.append(insert_decision(db, decision, step))
        outcomes.append(Outcome(waiting[-1], held if held and held.key in overrules else None, (), unknown))
    _apply(db, waiting)
    return _completed(db, outcomes)


def confirm(db: sqlite3.Connection, which: int | str, by: str, source: str, seen: str | None = None) -> Outcome:
    """Settle the contradictions that a decision is part of in its favour, by making it again."""
    (decision, *_) = find_decisions(db, which)
    if not select_contradictions(db, [decision.id]):
        raise StaleError(f"That is already settled: nothing contradicts “{decision}” now.")
    check_seen(db, seen, decision.terms)
    return record(db, [Decision(decision.action, decision.left, decision.right, source=source)], by)[0]


def undo(db: sqlite3.Connection, which: int | str | None, by: str, seen: str | None = None) -> Outcome:
    """Undo the decisions that `find_decisions` names. What they overruled stands again."""
    named = find_decisions(db, which)
    if not (chosen := [decision for decision in named if not decision.undone]):
        raise SynetError(f"Decision {named[0].id} is already undone.")
    check_seen(db, seen, (term for decision in chosen for term in decision.terms))
    # Made twice, in two clones or by an earlier release, a decision is still undone at once.
    twins = [twin for decision in chosen for twin in _sharing_a_pair(db, decision) if _is_twin(twin, decision)]
    keys = listed(decision.key for decision in chosen + twins)
    where = f"undone IS NULL AND (key {AMONG} OR (batch != '' AND batch {AMONG} AND +source = '{UPGRADE}'))"
    undone, time = select_decisions(db, where, [keys] * 2), next_time(db)
    db.execute(
        f"UPDATE decisions SET undone = ?, undone_by = ?, step = ? WHERE {where}", (time, by, take_step(db), keys, keys)
    )
    db.execute("INSERT INTO unsaved VALUES (?)", [undo_line([decision.key for decision in undone], time, by)])
    _apply(db, [replace(decision, undone=time) for decision in undone])
    return Outcome(replace(chosen[0], undone=time, undone_by=by), count=len(chosen), revision=get_revision(db))


def find_decisions(db: sqlite3.Connection, which: int | str | None) -> list[Decision]:
    """The decision with this id or key, or the batch with this key.

    None is the latest that stands: a whole batch if it was one gesture, but one row of a sheet.
    """
    if which is None:
        latest = f"SELECT max(id) FROM decisions WHERE undone IS NULL AND source != '{UPGRADE}'"
        if not (last := select_decisions(db, f"id = ({latest})")):
            raise SynetError("There is nothing to undo.")
        which = (last[0].source != "sheet" and last[0].batch) or last[0].key
    if isinstance(which, str):
        found = select_decisions(db, f"key = ?1 OR (batch != '' AND batch = ?1 AND +source != '{UPGRADE}')", [which])
    else:
        found = select_decisions(db, "id = ?", [str(which)])
    if not found:
        raise SynetError(f"There is no decision {which}.")
    return found


def find_one(db: sqlite3.Connection, which: int | str | None) -> Decision | None:
    """The decision that `find_decisions` names, unless that is a batch."""
    first, *others = find_decisions(db, which)
    return None if others else first


def _new_key() -> str:
    return os.urandom(6).hex()


def _apply(db: sqlite3.Connection, decisions: Sequence[Decision]) -> None:
    if any(decision.action == "threshold" for decision in decisions):
        lay_layers(db)
    elif decisions:
        apply_decisions(db, decisions)


def _completed(db: sqlite3.Connection, outcomes: Sequence[Outcome]) -> list[Outcome]:
    involved: dict[int, tuple[Contradiction, ...]] = {}
    for contradiction in select_contradictions(db, [outcome.decision.id for outcome in outcomes]):
        for decision in (contradiction.holds, *contradiction.against):
            involved[decision.id] = (*involved.get(decision.id, ()), contradiction)
    count, revision = sum(not outcome.repeated for outcome in outcomes), get_revision(db)
    return [
        replace(outcome, contradictions=involved.get(outcome.decision.id, ()), count=count, revision=revision)
        for outcome in outcomes
    ]


def _sharing_a_pair(db: sqlite3.Connection, decision: Decision) -> list[Decision]:
    return decisions_within(db, map(fold, decision.terms), len(decision.terms[:2]))


def _is_twin(other: Decision, decision: Decision) -> bool:
    said = [(made.action, made.subject, made.verdict, made.overrules, made.spared) for made in (other, decision)]
    return said[0] == said[1] and decision.action != "threshold"


def _said_already(db: sqlite3.Connection, decision: Decision, verdicts: Verdicts) -> Decision | None:
    """The decision that makes this one needless, if there is one, and no contradiction is waiting for it."""
    if decision.action == "threshold" and decision.left == decision.right and not verdicts.on("", ""):
        return decision
    holders = {}
    for pair in decision.pairs():
        holder = verdicts.on(*pair)
        if holder is None or holder.verdict != decision.verdict or verdicts.unsettled(*pair):
            return None
        holders[holder.id] = holder
    if decision.action == "threshold":
        return holders[max(holders)]
    in_effect = bool(sets_with(db, *decision.terms)) == decision.joins
    return holders[max(holders)] if holders and in_effect else None


def _is_new(db: sqlite3.Connection, term: str) -> bool:
    named = db.execute("SELECT 1 FROM decision_terms WHERE folded = ?", [fold(term)]).fetchone()
    return not (named or mined_spellings(db, term))
