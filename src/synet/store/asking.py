"""From what a user asks for to the decision that is recorded."""

import sqlite3
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice, product
from typing import get_args

from synet.core.errors import SynetError
from synet.records import SynonymSet
from synet.store.decisions import Action, Decision, Verdicts
from synet.store.rows import (
    decisions_about,
    findings_among,
    mined_spellings,
    rules_holding,
    select_sets,
    sets_holding,
    sets_with,
)
from synet.text.words import fold

Side = str | Iterable[str]

ACTIONS: tuple[Action, ...] = tuple(action for action in get_args(Action) if action != "threshold")
LONGEST_TERM = 1_000
MOST_PAIRS = 500_000
"""That one decision may cover: a merge of two sets of 500 terms."""

_WITH_A_SET: dict[str, tuple[Action, Action]] = {"accept": ("add", "merge"), "reject": ("remove", "split")}


def make_decision(action: str, left: Side, right: Side = (), source: str = "api", note: str = "") -> Decision:
    """Check a decision, as far as that can be done without a project.

    With several terms on a side, `accept` means `add` or `merge`, and `reject` means `remove` or `split`.
    """
    name = next((name for name in ACTIONS if name == action), None)
    if name is None:
        raise SynetError(f"“{action}” is not a decision. Use {', '.join(ACTIONS)}.")
    first, second = (tuple(dict.fromkeys(map(_clean, [s] if isinstance(s, str) else s))) for s in (left, right))
    if name in _WITH_A_SET and len(first + second) > 2:
        first, second = (second, first) if len(second) == 1 else (first, second)
        name = _WITH_A_SET[name][len(first) > 1]
    if name == "new-set":
        first, second = tuple(dict.fromkeys(first + second)), ()
    elif name in ("add", "remove"):
        # What is left of a set of two must not be taken for the name of another set.
        name = "accept" if name == "add" and len(second) == 2 and first[:1] in (second[:1], second[1:]) else name
        second = tuple(term for term in second if term not in first)
    decision = Decision(name, first, second, source=source, note=note)
    if not (first and (second or name == "new-set") and any(decision.pairs())):
        raise SynetError("A decision needs two different terms" + ("." if name == "new-set" else ", one on each side."))
    if name == "one-way" and len(first + second) > 2:
        raise SynetError("A one-way decision leads from one term to one other. Make one for each pair.")
    if name in ("add", "remove") and len(first) > 1:
        raise SynetError(f"“{name}” takes one term, and then the set. Make a decision for each term.")
    return decision


def make_threshold(old: float, new: float, source: str = "api") -> Decision:
    if not 0 <= new <= 1:
        raise SynetError(f"A threshold is a probability, and {new} is not. Give one from 0 to 1.")
    return Decision("threshold", (str(float(old)),), (str(float(new)),), source=source)


def _clean(term: str) -> str:
    term = " ".join(term.split())
    if not term:
        raise SynetError("A term is empty. Give two terms.")
    if len(term) > LONGEST_TERM or any(unicodedata.category(character) in ("Cc", "Cs") for character in term):
        raise SynetError(f"{term[:40]!a} is not a term. Give plain text of {LONGEST_TERM:,} characters at most.")
    return term


def resolve(db: sqlite3.Connection, decision: Decision) -> Decision:
    """Spell out what a decision means in the project as it stands, so that it means the same after any later run."""
    if decision.action in ("add", "remove", "merge"):
        decision = _with_whole_sets(db, decision)
    if next(islice(decision.pairs(), MOST_PAIRS, None), None):
        raise SynetError(f"One decision can cover {MOST_PAIRS:,} pairs at most. Make it in smaller steps.")
    if decision.is_pair:
        return _keep_direction(db, _respell(db, decision))
    if decision.action in ("remove", "split"):
        named = set(decision.terms)
        others = [terms for one in sets_holding(db, decision.left) if not named <= (terms := set(one.terms))]
        spared = tuple(pair for pair in decision.pairs() if any(terms.issuperset(pair) for terms in others))
        return replace(decision, spared=spared if sets_with(db, *decision.terms) else ())
    return decision


def _with_whole_sets(db: sqlite3.Connection, decision: Decision) -> Decision:
    """A side that stands for a set may be its id, or any one of its terms."""
    left, right = decision.left, decision.right
    if decision.action == "remove":
        term = _spelling(db, left[0])
        sets = [one for one in _sets_named(db, right) if term in one.terms]
        if len(right) > 1:
            return decision
        if not sets:
            raise SynetError(f"“{term}” is in no set with “{right[0]}”. `synet lookup` shows its sets.")
        pair = [one for one in sets if len(one.terms) == 2]
        return _restate(decision, "remove", [term], _only(pair or sets, right).terms)
    lefts, rights = _sets_named(db, left) if decision.action == "merge" else [], _sets_named(db, right)
    if decision.action == "merge" and not rights:
        left, right, lefts, rights = right, left, rights, lefts
    if not rights or (len(left + right) == 2 and any(one in rights for one in lefts)):
        return _restate(decision, "accept", decision.left, decision.right)
    if not lefts:
        return _restate(decision, "add", left, _only(rights, right).terms)
    # Of a term's several senses, the one meant is the one that has a term in common with the other set.
    meeting = [(a, b) for a, b in product(lefts, rights) if not set(a.terms).isdisjoint(b.terms)]
    first, second = meeting[0] if len(meeting) == 1 else (_only(lefts, left), _only(rights, right))
    return _restate(decision, "merge", first.terms, second.terms)


def _restate(decision: Decision, action: Action, left: Side, right: Side) -> Decision:
    return make_decision(action, left, right, decision.source, decision.note)


def _sets_named(db: sqlite3.Connection, side: tuple[str, ...]) -> list[SynonymSet]:
    if len(side) > 1:
        return [SynonymSet(side)]
    by_id = select_sets(db, "id = ? AND NOT hidden", side).values()
    return list({one.terms: one for one in by_id or sets_with(db, _spelling(db, side[0]))}.values())


def _only(sets: list[SynonymSet], side: tuple[str, ...]) -> SynonymSet:
    if len(sets) > 1:
        choices = "; ".join(f"{one.id} ({', '.join(one.terms[:4])})" for one in sets[:6])
        raise SynetError(f"“{side[0]}” is in {len(sets)} sets. Name one by its id, or by another term: {choices}.")
    return sets[0]


def _spelling(db: sqlite3.Connection, term: str) -> str:
    """The term as typed, unless the project's sets have it in just one other case."""
    found = {own for one in sets_holding(db, [term]) for own in one.terms if fold(own) == fold(term)}
    return found.pop() if len(found) == 1 else term


def _respell(db: sqlite3.Connection, decision: Decision) -> Decision:
    """Read `nyc` as `NYC` if the project has no `nyc`, and has this pair in just that one other spelling."""
    typed = decision.left + decision.right
    options = [[term] if term in (found := mined_spellings(db, term)) else found for term in typed]
    candidates = [(a, b) for a, b in product(*options) if a != b and (a, b) != typed]
    candidates = [pair for pair in candidates if findings_among(db, pair) or sets_with(db, *pair)]
    if len(candidates) != 1 or Verdicts(decisions_about(db, [fold(typed[0])])).on(*typed):
        return decision
    return replace(decision, left=candidates[0][:1], right=candidates[0][1:])


def _keep_direction(db: sqlite3.Connection, decision: Decision) -> Decision:
    """To accept a misspelling is to let it find the right word, which should not find it in turn."""
    query = "SELECT 1 FROM pairs WHERE first = ? AND second = ? AND kind = 'misspelling'"
    if decision.action != "accept" or not db.execute(query, sorted(decision.terms)).fetchone():
        return decision
    (found,) = findings_among(db, decision.terms)
    if found.direction != "forward" or leads(db, found.right, found.left):
        return decision
    return replace(decision, action="one-way", left=(found.left,), right=(found.right,))


def leads(db: sqlite3.Connection, query: str, found: str) -> bool:
    """Whether a set or a rule leads from one term to the other."""
    return bool(sets_with(db, query, found)) or any(
        query in rule.inputs and found in rule.outputs for rule in rules_holding(db, [query])
    )
