"""What a curator decided, what that means for any two terms, and where decisions disagree."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from synet.records import Rule, Status

Action = Literal["accept", "reject", "one-way"]
ACTIONS: tuple[Action, ...] = ("accept", "reject", "one-way")


@dataclass(frozen=True, slots=True)
class Decision:
    """A statement about each term of `left` with each term of `right`.

    With one term a side it decides a pair. With more, `accept` merges two sets or adds a term to one, and `reject`
    splits a set or removes a term from one. A term on both sides of a split stays in both halves. `one-way` lets a
    query for `left` find `right`, and not the reverse.
    """

    action: Action
    left: tuple[str, ...]
    right: tuple[str, ...]
    id: int = 0
    time: str = ""
    source: str = "api"
    note: str = ""
    undone: str | None = None
    """When it was undone."""

    @property
    def is_pair(self) -> bool:
        return len(self.left) == len(self.right) == 1

    @property
    def status(self) -> Status:
        return "rejected" if self.action == "reject" else "accepted"

    @property
    def subject(self) -> frozenset[frozenset[str]]:
        """A later decision with the same subject replaces this one."""
        return frozenset((frozenset(self.left), frozenset(self.right)))

    def agrees_with(self, other: "Decision") -> bool:
        """Whether two decisions on one subject say the same."""
        return self.action == other.action and (self.action != "one-way" or self.left == other.left)

    def pairs(self) -> Iterator[tuple[str, str]]:
        """The pairs that this decides."""
        both = set(self.left) & set(self.right)
        return ((a, b) for a in self.left if a not in both for b in self.right if b not in both)

    def __str__(self) -> str:
        sign = {"accept": "=", "reject": "≠", "one-way": "→"}[self.action]
        return f"{self.action} {_side(self.left)} {sign} {_side(self.right)}"


@dataclass(frozen=True, slots=True)
class Contradiction:
    """Decisions that pull against each other. Undoing one settles it, and so does making `holds` a second time."""

    holds: Decision
    against: tuple[Decision, ...]
    terms: tuple[str, ...]
    message: str


class Verdicts:
    """The decisions that stand, from some that are not undone, oldest first.

    `widen` may restate a decision with further spellings of its terms, for which it is to hold too.
    """

    def __init__(self, decisions: Iterable[Decision], widen: Callable[[Decision], Decision] = lambda d: d) -> None:
        latest: dict[frozenset[frozenset[str]], Decision] = {}
        self._confirmed: set[int] = set()
        for decision in decisions:
            before = latest.pop(decision.subject, None)
            if before and before.agrees_with(decision):
                self._confirmed.add(decision.id)
            latest[decision.subject] = decision
        self.standing = list(latest.values())
        self._widened = {decision.id: widen(decision) for decision in self.standing}
        self._about: dict[str, dict[str, list[Decision]]] = defaultdict(dict)
        # A decision about one pair outranks one about whole sets; after that the later one does.
        for decision in sorted(self.standing, key=lambda decision: decision.is_pair):
            for a, b in self._widened[decision.id].pairs():
                self._about[b][a] = self._about[a][b] = [*self._about[a].get(b, ()), decision]

    def on(self, a: str, b: str) -> Decision | None:
        """The decision that holds for two terms."""
        decisions = self._about.get(a, {}).get(b)
        return decisions[-1] if decisions else None

    def decided(self) -> Iterator[tuple[str, str, Decision]]:
        """Each decided pair once, with the decision that holds for it."""
        return ((a, b, d) for d in self.standing for a, b in d.pairs() if self.on(a, b) is d)

    def accepted_with(self, term: str) -> list[str]:
        return [other for other, made in self._about.get(term, {}).items() if made[-1].action == "accept"]

    def apart_from(self, term: str) -> set[str]:
        """The terms that may not share a set with this one."""
        return {other for other, made in self._about.get(term, {}).items() if made[-1].action != "accept"}

    def allows(self, query: str, found: str) -> bool:
        """Whether a rule may lead from one term to the other."""
        decision = self.on(query, found)
        if decision is not None and decision.action == "one-way":
            return query in self._widened[decision.id].left
        return decision is None or decision.action == "accept"

    def apply_to_rules(self, rules: Iterable[Rule]) -> list[Rule]:
        """The user's rules less what was rejected, and then a rule for each one-way decision."""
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

    def contradictions(self) -> list[Contradiction]:
        """Pairs that are decided both ways, and rejected pairs that a chain of accepted ones joins."""
        found: dict[tuple[int, ...], Contradiction] = {}
        for a, b, holds in self.decided():
            against = tuple(other for other in self._about[a][b] if other.action != holds.action)
            terms: tuple[str, ...] = (a, b)
            if against:
                message = f"“{a}” and “{b}” are decided both ways. Decision {holds.id} holds: {holds}."
            elif holds.action == "reject" and (chain := self._chain(a, b, avoiding={*holds.left, *holds.right})):
                terms = chain
                against = tuple(dict.fromkeys(self._about[x][y][-1] for x, y in pairwise(chain)))
                message = (
                    f"“{a}” and “{b}” are rejected, yet accepted pairs join them: {' = '.join(chain)}. "
                    "They are kept in separate senses."
                )
            else:
                continue
            if holds.id not in self._confirmed or any(other.id > holds.id for other in against):
                key = (holds.id, *(other.id for other in against))
                found.setdefault(key, Contradiction(holds, against, terms, message))
        return list(found.values())

    def _chain(self, start: str, end: str, avoiding: set[str]) -> tuple[str, ...]:
        if not self.accepted_with(end):
            return ()
        seen, chains = set(avoiding), deque([(start,)])
        while chains:
            chain: tuple[str, ...] = chains.popleft()
            for other in self.accepted_with(chain[-1]):
                if other == end:
                    return (*chain, end)
                if other not in seen:
                    seen.add(other)
                    chains.append((*chain, other))  # type: ignore[arg-type]
        return ()


def _side(terms: tuple[str, ...]) -> str:
    return terms[0] if len(terms) == 1 else "{" + ", ".join(terms) + "}"
