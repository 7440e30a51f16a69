"""What an export could not hold as it was given."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

_HEADINGS = {
    "ambiguous-one-way": "written one-way, being in several sets",
    "ambiguous-found": "in several sets, which their synonyms find in every sense",
    "ambiguous-dropped": "left out, being in several sets",
    "joined": "in several sets, which the engine can hold only as one",
    "common-word": "left out as common words, which would flood results",
    "stop-word": "left out because of stop words",
    "stop-word-cut": "found by their other words, as the index holds no stop words",
    "no-token": "left out, as the tokenizer leaves nothing of them",
    "symbols-lost": "left out, as the tokenizer drops their symbols",
    "other-phase": "left out, as their rules apply at another time (see --phase)",
    "one-way-rule": "left out, as the format has no one-way rules",
    "not-replaced": "kept in the query, as the engine cannot replace a term",
    "overruled": "written one-way, so that your own rules work as before",
    "phrase": "left out, as the format holds single words",
    "phrase-break": "found only without their punctuation",
    "syntax": "left out, as the format cannot spell them",
    "weight": "written without their weights",
    "limit": "past one of the engine's limits",
}


@dataclass(frozen=True, slots=True)
class Loss:
    """Something that a target cannot hold as it was given, and why."""

    kind: str
    terms: tuple[str, ...]
    reason: str
    source: str = ""
    line: int | None = None
    mined: bool = False
    """Whether only mined pairs are affected, and none that the user gave or accepted."""


class LossGroup(NamedTuple):
    """The terms of all the losses of one kind."""

    kind: str
    mined: bool
    heading: str
    terms: tuple[str, ...]


def group_losses(losses: Iterable[Loss]) -> list[LossGroup]:
    """The losses by kind, those of the user's own terms first."""
    kinds: dict[tuple[bool, str], dict[str, None]] = defaultdict(dict)
    for loss in losses:
        kinds[loss.mined, loss.kind].update(dict.fromkeys(loss.terms))
    return [LossGroup(kind, mined, _HEADINGS[kind], tuple(terms)) for (mined, kind), terms in sorted(kinds.items())]


def summarise_losses(losses: Iterable[Loss]) -> list[str]:
    """A line for each kind of loss, with a few of its terms."""
    return [
        f"{len(terms):,} {'mined ' * mined}term{'s' * (len(terms) > 1)} {heading}: "
        + ", ".join(map(repr, terms[:5]))
        + (", …" if len(terms) > 5 else "")
        for _, mined, heading, terms in group_losses(losses)
    ]
