"""What a curator decided, what that means for any two terms, and where decisions disagree."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

from synet.core.tabular import Row
from synet.records import Rule, Status

Action = Literal["accept", "reject", "one-way", "add", "remove", "merge", "split", "new-set", "threshold"]

UPGRADE = "upgrade"
"""The source of what a decision of format 1 did beyond its own words. Its batch is that decision's key."""

BY_CURATORS = f"undone IS NULL AND action != 'threshold' AND source != '{UPGRADE}'"
"""SQL for the decisions on terms that people made, and have not undone."""

_WORDING: dict[Action, str] = {
    "accept": "accept {} = {}",
    "reject": "reject {} ≠ {}",
    "one-way": "one-way {} → {}",
    "add": "add {} to {}",
    "remove": "remove {} from {}",
    "merge": "merge {} with {}",
    "split": "split {} from {}",
    "new-set": "new set {}{}",
    "threshold": "threshold {} → {}",
}


@dataclass(frozen=True, slots=True)
class Decision:
    """A statement about pairs of terms. Of two about the same pair, the later holds.

    `accept`, `reject` and `one-way` decide one pair. `add` and `remove` decide the term on the left with each term of
    a set, and `split` each term of one half with each of the other. `merge` and `new-set` accept every pair among their
    terms. A `threshold` has the old and the new one as its sides.
    """

    action: Action
    left: tuple[str, ...]
    right: tuple[str, ...] = ()
    id: int = 0
    """Its place in the history, which a merge in git can shift."""
    time: str = ""
    source: str = "api"
    note: str = ""
    undone: str | None = None
    """When it was undone."""
    key: str = ""
    """Names it in every clone."""
    by: str = ""
    undone_by: str | None = None
    batch: str = ""
    """A key that it shares with the decisions made at once with it, if any."""
    size: int = 1
    """In a grouped history, how many decisions it stands for."""
    spared: tuple[tuple[str, str], ...] = ()
    """The pairs that `remove` or `split` leaves undecided, because another set held them too."""
    overrules: tuple[str, ...] = ()
    """The keys of the decisions that said otherwise when it was made. Any other that does was made in another clone."""

    @property
    def terms(self) -> tuple[str, ...]:
        """Thresholds are all about the one pair of empty terms, and so overrule and contradict each other."""
        return ("",) if self.action == "threshold" else tuple(dict.fromkeys(self.left + self.right))

    @property
    def is_pair(self) -> bool:
        return self.action in ("accept", "reject", "one-way")

    @property
    def joins(self) -> bool:
        """Whether its pairs are to share a set."""
        return self.action in ("accept", "add", "merge", "new-set")

    @property
    def status(self) -> Status:
        return "accepted" if self.joins or self.action == "one-way" else "rejected"

    @property
    def subject(self) -> frozenset[frozenset[str]]:
        return frozenset((frozenset(self.left), frozenset(self.right)))

    @property
    def verdict(self) -> tuple[str, ...]:
        """The same for two decisions that agree about a pair."""
        return self.right if self.action in ("one-way", "threshold") else (self.status, "")

    def pairs(self) -> Iterator[tuple[str, str]]:
        """The pairs that this decides."""
        if self.action == "threshold":
            return iter([("", "")])
        if self.action in ("merge", "new-set"):
            return combinations(self.terms, 2)
        both, spared = set(self.left) & set(self.right), set(self.spared)
        return (
            (a, b) for a in self.left if a not in both for b in self.right if b not in both and (a, b) not in spared
        )

    def row(self) -> Row:
        sides = {"id": self.id, "action": self.action, "left": list(self.left), "right": list(self.right)}
        return sides | {name: getattr(self, name) for name in ("by", "time", "source", "note", "undone")}

    def __str__(self) -> str:
        sides = ("{" + ", ".join(side) + "}" if side[1:] else "".join(side) for side in (self.left, self.right))
        return _WORDING[self.action].format(*sides)


@dataclass(frozen=True, slots=True)
class Contradiction:
    """Decisions that disagree, each made without sight of the other. Undo one, or make `holds` a second time."""

    holds: Decision
    against: tuple[Decision, ...]
    terms: tuple[str, ...]
    message: str


class Verdicts:
    """What some decisions that are not undone, oldest first, say of each pair.

    `widen` may restate a decision with further spellings of its terms, for which it is to hold too.
    """

    def __init__(self, decisions: Iterable[Decision], widen: Callable[[Decision], Decision] = lambda d: d) -> None:
        self._made = list(decisions)
        self.widened = {decision.id: widen(decision) for decision in self._made}
        self._about: dict[str, dict[str, tuple[Decision, ...]]] = defaultdict(dict)
        for decision in self._made:
            for a, b in self.widened[decision.id].pairs():
                self._about[b][a] = self._about[a][b] = (*self._about[a].get(b, ()), decision)

    def about(self, a: str, b: str) -> tuple[Decision, ...]:
        return self._about.get(a, {}).get(b, ())

    def on(self, a: str, b: str) -> Decision | None:
        """The decision that holds for two terms."""
        return (self.about(a, b) or (None,))[-1]

    def decided(self) -> Iterator[tuple[str, str, Decision]]:
        """Each decided pair once, with the decision that holds for it."""
        return ((a, b, d) for d in self._made for a, b in d.pairs() if self.on(a, b) is d)

    def standing(self) -> list[Decision]:
        """The decisions that later ones have not wholly replaced."""
        holding = {decision.id for _, _, decision in self.decided()}
        return [decision for decision in self._made if decision.id in holding or not any(decision.pairs())]

    def opposing(self, decision: Decision) -> list[Decision]:
        """The decisions that say otherwise about one of this one's pairs, oldest first."""
        found = {d.id: d for pair in decision.pairs() for d in self.about(*pair) if d.verdict != decision.verdict}
        return [found[number] for number in sorted(found)]

    def accepted_with(self, term: str) -> list[str]:
        return [other for other, made in self._about.get(term, {}).items() if made[-1].joins]

    def allows(self, query: str, found: str) -> bool:
        """Whether a rule may lead from one term to the other."""
        decision = self.on(query, found)
        if decision is not None and decision.action == "one-way":
            return query in self.widened[decision.id].left
        # What an upgrade splits, format 1 had parted in sets alone.
        return decision is None or decision.joins or (decision.source, decision.action) == (UPGRADE, "split")

    def apply_to_rules(self, rules: Iterable[Rule]) -> list[Rule]:
        """The user's rules less what was rejected, the undecided mined ones, and a rule for each one-way decision."""
        kept = []
        for rule in rules:
            if rule.mined:
                kept += [] if self.on(*rule.outputs) else [rule]
                continue
            inputs_by_outputs: dict[tuple[str, ...], list[str]] = defaultdict(list)
            for term in rule.inputs:
                outputs = tuple(output for output in rule.outputs if self.allows(term, output))
                if outputs == rule.outputs or outputs not in ((), (term,)):
                    inputs_by_outputs[outputs].append(term)
            kept += [replace(rule, inputs=tuple(i), outputs=o) for o, i in inputs_by_outputs.items()]
        return kept + [Rule((a,), (a, b)) for a, b, decision in self.decided() if decision.action == "one-way"]

    def unsettled(self, a: str, b: str) -> tuple[Decision, ...]:
        """The decisions on a pair that disagree with the one that holds, and that nobody has overruled."""
        *earlier, holds = made = self.about(a, b)
        against = [other for other in earlier if other.verdict != holds.verdict and {a, b} <= set(other.terms)]
        settled = {key for decision in made for key in decision.overrules} if against else set()
        return tuple(other for other in against if other.key not in settled)

    def contradictions(self) -> list[Contradiction]:
        found: dict[tuple[int, ...], Contradiction] = {}
        for a, b, holds in self.decided():
            if against := self.unsettled(a, b):
                people = " and ".join(dict.fromkeys(decision.by or "someone" for decision in (*against, holds)))
                message = (
                    f"{people} decided differently about {f'“{a}” and “{b}”' if a else 'the threshold'}, in separate "
                    f"copies of the project. The later decision holds: {holds}."
                )
                key = (holds.id, *(other.id for other in against))
                found.setdefault(key, Contradiction(holds, against, (a, b) if a else (), message))
        return list(found.values())
