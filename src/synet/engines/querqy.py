"""Querqy's common rules."""

import re
from collections.abc import Iterator

from synet.engines.analysis import Analyzer
from synet.engines.plan import Export, Refusal, expansions
from synet.engines.target import Target
from synet.formats.entries import SIGNATURE


def _escape(term: str) -> str:
    return re.sub(r'[\\*#"]', r"\\\g<0>", term)


def check_term(term: str, analyzer: Analyzer) -> Refusal | None:
    """Some of Querqy's syntax has no escape."""
    if found := re.search(r":|=>|\$\d|^[@}]", term):
        return "syntax", f"Querqy gives '{found[0]}' a meaning of its own, and has no escape for it"
    return None


def write_querqy(export: Export) -> Iterator[str]:
    """A synonym's weight is the pair's probability, shared out among the senses of the input."""
    yield SIGNATURE + "\n"
    given = export.weights() if callable(export.weights) else export.weights
    weights = {frozenset(term.lower() for term in pair): weight for pair, weight in given.items()}
    # In lower case AND, OR and NOT are words. Querqy ignores case.
    for term, others in expansions(export.links(), export, str.lower).items():
        senses = len({id(link.entry) for link in others.values()})
        yield f"\n{_escape(term)} =>\n"
        for other in others:
            weight = weights.get(frozenset((term, other)), 1.0) if weights else 1.0
            yield f"  SYNONYM({max(round(weight / senses, 2), 0.01)}): {_escape(other)}\n"


QUERQY = Target(write_querqy, ".txt", SIGNATURE, check=check_term, adds=True)
