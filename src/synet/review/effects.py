"""What a change would do, as the page shows it before the change is made."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from synet.core.layout import DERIVED
from synet.project import Action, Effect, Project
from synet.records import SynonymSet
from synet.review.routing import Answer

MOST_SHOWN = 40


@dataclass(frozen=True, slots=True)
class Change:
    """A decision that is yet to be made."""

    action: Action
    left: list[str]
    right: list[str] = field(default_factory=list)


def describe_effect(project: Project, effect: Effect) -> Answer:
    lists = {name: _some(getattr(effect, name)) for name in ("added", "removed", "gained", "lost")}
    return lists | {"searches": _searches(project, effect)}


def _searches(project: Project, effect: Effect) -> Answer | None:
    """The searches in the project's log that would match other documents. None if there is no log."""
    if not (folder := project.folder / DERIVED / "searches").is_dir():
        return None
    from synet.search.saved import searches_changed

    terms = list(dict.fromkeys(query for query, _ in effect.gained + effect.lost))
    searches = searches_changed(folder, effect.before, effect.after, terms)
    return None if searches is None else _some(searches)


def try_change(project: Project, change: Change) -> Answer:
    return describe_effect(project, project.try_decision(change.action, change.left, change.right))


def choices(project: Project, left: str, right: str, senses: Sequence[Sequence[SynonymSet]]) -> Answer:
    """Each decision that the queue offers on a pair, with its effect, or else with why it is not offered."""
    offers = {
        "accept": Change("accept", [left], [right]),
        "merge": _merge(left, right, senses),
        "reject": Change("reject", [left], [right]),
        "forward": Change("one-way", [left], [right]),
        "backward": Change("one-way", [right], [left]),
    }
    return {
        name: {"why_not": offer} if isinstance(offer, str) else {"change": offer, "effect": try_change(project, offer)}
        for name, offer in offers.items()
    }


def _merge(left: str, right: str, senses: Sequence[Sequence[SynonymSet]]) -> Change | str:
    """The change that makes one set of the two terms' sets, where it is plain which sets those are."""
    if any(right in one.terms for one in senses[0]):
        return f"Nothing to merge: “{left}” and “{right}” are in one set already."
    if not any(senses):
        return "Nothing to merge: neither term has other synonyms. Accept the pair instead."
    sides = [[list(one.terms) for one in sets] or [[term]] for term, sets in zip((left, right), senses, strict=True)]
    options = list(product(*sides))
    options = [(a, b) for a, b in options if not set(a).isdisjoint(b)] or options
    if len(options) > 1:
        term, key = (left, "[") if len(senses[0]) > 1 else (right, "]")
        return f"“{term}” has several senses. Press {key} to see them, and merge or add there."
    shorter, longer = sorted(options[0], key=len)
    return Change("add", shorter, longer) if len(shorter) == 1 else Change("merge", *options[0])


def _some(items: Sequence[Any]) -> Answer:
    return {"count": len(items), "first": items[:MOST_SHOWN]}
