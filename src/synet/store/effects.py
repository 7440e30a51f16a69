"""What a decision, an undo or a threshold would do to synonyms.txt, found by doing it and taking it back."""

import sqlite3
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, partial

from synet.records import Thesaurus
from synet.store import journal
from synet.store.asking import make_threshold
from synet.store.database import AMONG, get_revision, get_setting, listed
from synet.store.decisions import Decision
from synet.store.layer import reach_of
from synet.store.nearby import thesaurus_around
from synet.store.opening import T
from synet.store.rows import Finding, load_thesaurus, select_findings
from synet.store.synonyms_file import add_patch, plan, rule_lines, takes_a_patch
from synet.text.words import fold

_Sides = tuple[tuple[str, ...], tuple[str, ...]]


@dataclass(frozen=True)
class Effect:
    """The sets and rules around a change, before and after it."""

    before: Thesaurus
    after: Thesaurus
    english: bool | None = None
    """Whether the whole project is, where that is known."""

    @cached_property
    def _lines(self) -> tuple[dict[str, None], ...]:
        return tuple(dict.fromkeys(rule_lines(plan(side, self.english).content)) for side in (self.before, self.after))

    @cached_property
    def added(self) -> tuple[str, ...]:
        """The lines that synonyms.txt gains."""
        return tuple(line for line in self._lines[1] if line not in self._lines[0])

    @cached_property
    def removed(self) -> tuple[str, ...]:
        return tuple(line for line in self._lines[0] if line not in self._lines[1])

    @cached_property
    def _finds(self) -> tuple[dict[str, dict[str, str]], ...]:
        """Before and after, what each query in a changed line finds, under the folded terms."""
        queries = {fold(query): query for inputs, _ in _sides(self.added + self.removed) for query in inputs}
        return tuple(_finds_of(_sides(lines) if queries else [], queries) for lines in self._lines)

    @cached_property
    def gained(self) -> tuple[tuple[str, str], ...]:
        """Each query, with a term that it finds only afterwards. Case is ignored."""
        return _only_in(*self._finds[::-1])

    @cached_property
    def lost(self) -> tuple[tuple[str, str], ...]:
        return _only_in(*self._finds)


@dataclass(frozen=True, slots=True)
class ThresholdChange:
    """The pairs whose status another threshold would change."""

    current: float
    threshold: float
    adds: bool
    """True if they would be accepted, false if they would go back to being suggested."""
    count: int
    pairs: tuple[Finding, ...]
    """The most useful of them."""
    effect: Effect


def _sides(lines: Iterable[str]) -> list[_Sides]:
    from synet.formats import read_synonyms

    read = read_synonyms(rules, format="solr") if (rules := list(lines)) else Thesaurus()
    return [(one.terms, one.terms) for one in read.sets] + [(rule.inputs, rule.outputs) for rule in read.rules]


def _finds_of(rules: list[_Sides], queries: dict[str, str]) -> dict[str, dict[str, str]]:
    finds: dict[str, dict[str, str]] = {query: {} for query in queries.values()}
    for inputs, outputs in rules:
        for query in queries.keys() & map(fold, inputs):
            finds[queries[query]] |= {fold(term): term for term in outputs}
    return {query: found or {fold(query): query} for query, found in finds.items()}


def _only_in(finds: dict[str, dict[str, str]], others: dict[str, dict[str, str]]) -> tuple[tuple[str, str], ...]:
    return tuple((query, term) for query in finds for key, term in finds[query].items() if key not in others[query])


def try_change(db: sqlite3.Connection, decision: Decision | None, change: Callable[[], T]) -> tuple[Effect, T]:
    """Make a change that makes or undoes this decision, or without one, any change. Returns its effect and result."""
    if decision is None or decision.action == "threshold":
        look: Callable[[], Thesaurus] = partial(load_thesaurus, db)
    else:
        look = partial(thesaurus_around, db, reach_of(db, decision))
    before, result = look(), change()
    return Effect(before, look(), get_setting(db, "english")), result


def make_change(db: sqlite3.Connection, decision: Decision | None, change: Callable[[], T]) -> T:
    """Make such a change, and leave a patch for synonyms.txt where that is quicker than writing it anew."""
    if decision is None or decision.action == "threshold" or not takes_a_patch(db):
        return change()
    before = get_revision(db)
    effect, result = try_change(db, decision, change)
    add_patch(db, before, effect.removed, effect.added)
    return result


def try_threshold(db: sqlite3.Connection, threshold: float, limit: int) -> ThresholdChange:
    def accepted() -> set[int]:
        return {rank for (rank,) in db.execute("SELECT rank FROM pairs WHERE status = 'accepted'")}

    current, before = get_setting(db, "threshold"), accepted()
    move = make_threshold(current, threshold)
    db.execute("SAVEPOINT trial")
    effect, _ = try_change(db, None, lambda: journal.record(db, [move], ""))
    moved = sorted(before ^ accepted())
    db.execute("ROLLBACK TO trial")
    pairs = select_findings(db, f"rank {AMONG}", [listed(moved[:limit])])
    return ThresholdChange(current, threshold, threshold < current, len(moved), tuple(pairs), effect)
