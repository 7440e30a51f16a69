"""What an export could not hold, in a few lines."""

from collections import defaultdict
from collections.abc import Iterable

from synet.formats.entries import Loss

_HEADINGS = {
    "ambiguous-one-way": "written one-way, being in several sets",
    "ambiguous-found": "in several sets, which their synonyms find in every sense",
    "ambiguous-dropped": "left out, being in several sets",
    "common-word": "left out as common words, which would flood results",
    "stop-word": "left out because of stop words",
    "no-token": "left out, as the tokenizer leaves nothing of them",
    "symbols-lost": "left out, as the tokenizer drops their symbols",
    "other-phase": "left out, as their rules apply at another time (see --phase)",
    "one-way-rule": "left out, as the format has no one-way rules",
    "not-replaced": "kept in the query, as the engine cannot replace a term",
    "phrase": "left out, as the format holds single words",
    "phrase-break": "found only without their punctuation",
    "syntax": "left out, as the format cannot spell them",
    "limit": "past one of the engine's limits",
}


def summarise_losses(losses: Iterable[Loss]) -> list[str]:
    """A line for each kind of loss, with a few of its terms."""
    kinds: dict[str, dict[str, None]] = defaultdict(dict)
    for loss in losses:
        kinds[loss.kind].update(dict.fromkeys(loss.terms))
    return [
        f"{len(terms):,} term{'s' * (len(terms) > 1)} {_HEADINGS[kind]}: "
        + ", ".join(map(repr, list(terms)[:5]))
        + (", …" if len(terms) > 5 else "")
        for kind, terms in kinds.items()
    ]
