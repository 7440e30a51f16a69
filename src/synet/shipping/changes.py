"""What changed between two projects or synonym files."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from synet.core.memory import collecting_seldom
from synet.core.tabular import Row, Table
from synet.records import Rule, SynonymSet
from synet.shipping.gates import Finding
from synet.shipping.opening import read_source
from synet.store.effects import Effect
from synet.store.identity import alike_sets
from synet.store.lookup import spell_entry

ChangeKind = Literal["added", "removed", "changed", "split", "merged", "regrouped"]
_Entry = TypeVar("_Entry", SynonymSet, Rule)


@dataclass(frozen=True, slots=True)
class Change:
    """The sets, or the one-way rule, that were there before, and those that took their place."""

    kind: ChangeKind
    old: tuple[SynonymSet | Rule, ...]
    new: tuple[SynonymSet | Rule, ...]
    added: tuple[str, ...]
    """The terms that only the new side has."""
    removed: tuple[str, ...]

    def row(self) -> Row:
        sides = {"old": list(map(spell_entry, self.old)), "new": list(map(spell_entry, self.new))}
        return {"kind": self.kind, **sides, "added": list(self.added), "removed": list(self.removed)}


def match_findings(effect: Effect) -> list[Finding]:
    """For a gate in CI: an error for each match that the new side's rules lose, and a note for each that they gain."""
    return [
        *(Finding("lost-match", "error", (f"{q} → {t}",), (), f"“{q}” no longer finds “{t}”.") for q, t in effect.lost),
        *(Finding("new-match", "note", (f"{q} → {t}",), (), f"“{q}” now finds “{t}”.") for q, t in effect.gained),
    ]


@collecting_seldom()
def diff(old: Any, new: Any, **options: Any) -> Table[Change]:
    """Compare two of: a project, its folder, a `Thesaurus`, or whatever `read_synonyms` takes. Order is ignored."""
    before, after = read_source(old, **options), read_source(new, **options)
    sets = _unmatched(before.sets, after.sets, lambda one: frozenset(one.terms))
    gone, come = _unmatched(before.rules, after.rules, lambda r: (frozenset(r.inputs), frozenset(r.outputs), r.phase))
    changes = [_change(*family) for family in _families(*sets)]
    by_inputs: dict[frozenset[str], tuple[list[Rule], list[Rule]]] = defaultdict(lambda: ([], []))
    for side, rules in enumerate((gone, come)):
        for rule in rules:
            by_inputs[frozenset(rule.inputs)][side].append(rule)
    return Table(changes + [_change(*family) for family in by_inputs.values()], Change.row)


def _unmatched(
    old: Sequence[_Entry], new: Sequence[_Entry], key: Callable[[_Entry], Hashable]
) -> tuple[list[_Entry], list[_Entry]]:
    before, after = ({key(entry): entry for entry in side} for side in (old, new))
    return [e for k, e in before.items() if k not in after], [e for k, e in after.items() if k not in before]


def _families(old: list[SynonymSet], new: list[SynonymSet]) -> Iterator[tuple[list[SynonymSet], list[SynonymSet]]]:
    """The old and new sets that are tied together by a concept or by shared terms."""
    ties = [(n, o) for _, o, n in alike_sets(dict(enumerate(old)), dict(enumerate(new)))]
    concepts = {one.concept: place for place, one in enumerate(old) if one.concept}
    ties += [(place, concepts[one.concept]) for place, one in enumerate(new) if one.concept in concepts]
    tied = defaultdict(list)
    for new_place, old_place in ties:
        tied[old_place].append(len(old) + new_place)
        tied[len(old) + new_place].append(old_place)
    seen: set[int] = set()
    for start in range(len(old) + len(new)):
        family, waiting = [], [start]
        while waiting:
            if (place := waiting.pop()) not in seen:
                seen.add(place)
                family.append(place)
                waiting += tied.get(place, ())
        if family := sorted(family):
            yield [old[p] for p in family if p < len(old)], [new[p - len(old)] for p in family if p >= len(old)]


def _change(old: Sequence[_Entry], new: Sequence[_Entry]) -> Change:
    kinds: dict[tuple[int, int], ChangeKind] = {
        (1, 1): "changed",
        (1, 2): "split",
        (2, 1): "merged",
        (2, 2): "regrouped",
    }
    kind = kinds.get((min(len(old), 2), min(len(new), 2)), "added" if new else "removed")
    before, after = (
        dict.fromkeys(t for e in side for t in (e.inputs + e.outputs if isinstance(e, Rule) else e.terms))
        for side in (old, new)
    )
    added, removed = tuple(t for t in after if t not in before), tuple(t for t in before if t not in after)
    return Change(kind, tuple(old), tuple(new), added, removed)
