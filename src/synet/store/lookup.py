"""A term's senses."""

import sqlite3
from dataclasses import dataclass

from synet.core.errors import SynetError
from synet.core.tabular import Row, Table, Tabular
from synet.records import Rule, SynonymSet
from synet.store.database import AMONG, listed
from synet.store.decisions import BY_CURATORS, Decision
from synet.store.rows import (
    Finding,
    decisions_about,
    mined_spellings,
    rules_holding,
    select_decisions,
    select_findings,
    sets_holding,
    weigh,
)
from synet.text.words import fold

MOST_LISTED = 50
"""Of a term's suggested pairs, and of its rejected ones."""


class UnknownTermError(SynetError):
    """The project has no set, pair or decision with this term."""

    def __init__(self, term: str, near: list[str]) -> None:
        super().__init__(term, near)
        self.term, self.near = term, near

    def __str__(self) -> str:
        advice = f"Did you mean {', '.join(f'“{term}”' for term in self.near)}?" if self.near else "Check its spelling."
        return f"The project has no synonyms or suggestions for “{self.term}”. {advice}"


@dataclass(frozen=True, slots=True)
class Sense:
    """One of a term's sets. `synonyms` is the set less the term and its variants."""

    set: SynonymSet
    synonyms: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Entry(Tabular):
    """What a project holds on one term."""

    spellings: tuple[str, ...]
    """The term if the project has it exactly, and otherwise the same term in each case that it has."""
    senses: tuple[Sense, ...]
    variants: tuple[str, ...]
    rules: tuple[Rule, ...]
    suggested: tuple[Finding, ...]
    rejected: tuple[Finding, ...]
    other_cases: tuple[str, ...]
    """Terms with entries of their own that differ from this one only in case, as `us` does from `US`."""

    def caption(self) -> str:
        return " / ".join(self.spellings)

    def other(self, finding: Finding) -> str:
        """The term of a pair that is not this entry's."""
        return finding.right if finding.left in self.spellings else finding.left

    def rows(self) -> list[Row]:
        """A row for each term that this one is linked with, or was refused with."""
        links: list[tuple[str, str, str | None, float | None]] = []
        links += [(term, "synonym", sense.set.id, None) for sense in self.senses for term in sense.synonyms]
        links += [(term, "variant", None, None) for term in self.variants]
        for rule in self.rules:
            relation, terms = (
                ("found by", rule.inputs) if set(rule.inputs).isdisjoint(self.spellings) else ("finds", rule.outputs)
            )
            links += [(term, relation, None, None) for term in terms if term not in self.spellings]
        links += [(self.other(one), one.status, None, one.probability) for one in self.suggested + self.rejected]
        return [dict(zip(("term", "relation", "set", "probability"), link, strict=True)) for link in links]


def spell_entry(entry: SynonymSet | Rule) -> str:
    """A set or a rule, for a reader."""
    if isinstance(entry, SynonymSet):
        return ", ".join(entry.terms) + (f"  [{entry.id}]" if entry.id else "")
    return ", ".join(entry.inputs) + (f" => {', '.join(entry.outputs)}" if entry.inputs != entry.outputs else "")


def look_up(db: sqlite3.Connection, term: str) -> Entry:
    names = find_spellings(db, term)
    sets = [one for one in sets_holding(db, names) if not set(names).isdisjoint(one.terms)]
    # A `+` keeps SQLite off that column's index, which would be far slower here than the terms' own.
    own, values = f"(first {AMONG} OR second {AMONG})", [listed(names)] * 2
    rows = db.execute(
        f"SELECT first, second FROM pairs WHERE {own} AND +kind = 'variant' AND +status != 'rejected'", values
    )
    cases = [other for one in sets for other in one.terms if fold(other) == fold(names[0])]
    variants = dict.fromkeys(other for other in [*(t for row in rows for t in row), *cases] if other not in names)
    return Entry(
        names,
        tuple(Sense(one, tuple(t for t in one.terms if t not in names and t not in variants)) for one in sets),
        tuple(variants),
        tuple(rule for rule in rules_holding(db, names) if not set(names).isdisjoint(rule.inputs + rule.outputs)),
        tuple(select_findings(db, f"{own} AND +status = 'suggested' AND +kind != 'variant'", values, MOST_LISTED)),
        tuple(select_findings(db, f"{own} AND +status = 'rejected'", values, MOST_LISTED)),
        tuple(other for other in mined_spellings(db, names[0]) if other not in names and other not in variants),
    )


def find_spellings(db: sqlite3.Connection, term: str) -> tuple[str, ...]:
    """The term if the project has it exactly, else the term in each case that it has, else an error."""
    tidy = " ".join(term.split())
    decided = [t for d in decisions_about(db, [fold(tidy)]) for t in d.left + d.right if fold(t) == fold(tidy)]
    found = tuple(dict.fromkeys([*mined_spellings(db, term), *mined_spellings(db, tidy), *decided]))
    if not found:
        raise UnknownTermError(term, near_terms(db, tidy))
    return next(((exact,) for exact in (term, tidy) if exact in found), found)


def near_terms(db: sqlite3.Connection, term: str, limit: int = 5) -> list[str]:
    """The project's terms that look most like this one."""
    from difflib import get_close_matches

    # A slip of the finger leaves the start or the end of a term whole.
    text = fold(term)
    part = max(1, (len(text) - 1) // 2)
    spelled: dict[str, str] = {}
    # The index finds the same start at once. The whole table is read only if that gives nothing close.
    for condition in ("folded >= ?1 AND folded < ?1 || char(0x10FFFF)", "instr(folded, ?2)"):
        query = f"SELECT folded, term FROM terms WHERE {condition} ORDER BY abs(length(folded) - ?3) LIMIT 1000"
        spelled.update(db.execute(query, (text[:part], text[-part:], len(text))))
        if get_close_matches(text, spelled, 1, 0.8):
            break
    return [spelled[match] for match in get_close_matches(text, spelled, limit, 0.65)]


def complete_term(db: sqlite3.Connection, start: str, limit: int = 10) -> list[str]:
    """The project's terms that begin with this text, in any case."""
    begun = "folded >= ?1 AND folded < ?1 || char(0x10FFFF) AND folded != ''"
    stands = "(SELECT undone IS NULL FROM decisions WHERE id = decision)"
    query = (
        f"SELECT folded, term FROM terms WHERE {begun} "
        f"UNION SELECT folded, term FROM decision_terms WHERE {begun} AND {stands} ORDER BY 1, 2 LIMIT ?2"
    )
    return [term for _, term in db.execute(query, (fold(start), limit))]


def finding_for(db: sqlite3.Connection, a: str, b: str) -> Finding | None:
    """What the run or the curator said about two terms."""
    mined = select_findings(db, "first = ? AND second = ?", sorted((a, b)))
    if mined:
        return mined[0]
    decision = weigh(db, decisions_about(db, [fold(a)])).on(a, b)
    return None if decision is None else _decided_only(a, b, decision)


def decided_findings(db: sqlite3.Connection) -> Table[Finding]:
    """Every decided pair, oldest first, with such evidence as the present run has for it."""
    mined = {frozenset((found.left, found.right)): found for found in select_findings(db, "decision IS NOT NULL")}
    decided = weigh(db, select_decisions(db, BY_CURATORS)).decided()
    return Table((mined.get(frozenset((a, b))) or _decided_only(a, b, made) for a, b, made in decided), Finding.row)


def _decided_only(a: str, b: str, decision: Decision) -> Finding:
    probability = float(decision.status == "accepted")
    return Finding(a, b, decision.status, probability, "decision", "synonym", (), decision, 0)
