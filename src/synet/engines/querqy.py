"""Querqy's common rules."""

import re
from collections.abc import Iterator

from synet.engines.analysis import Analyzer
from synet.engines.draft import Draft
from synet.engines.fitting import expansions
from synet.engines.links import Link
from synet.engines.plan import Refusal
from synet.engines.target import Target
from synet.formats.entries import SIGNATURE


def _escape(term: str) -> str:
    return re.sub(r'[\\*#"]', r"\\\g<0>", term)


def _check(term: str, analyzer: Analyzer, strict: bool) -> Refusal | None:
    if found := re.search(r":|=>|\$\d|^[@}]", term):
        return "syntax", f"Querqy gives '{found[0]}' a meaning of its own, and has no escape for it"
    return None


def _write(draft: Draft, links: list[Link]) -> Iterator[str]:
    """A mined synonym's weight is the pair's probability, shared out among the mined senses of the input."""
    yield SIGNATURE + "\n"
    # In lower case AND, OR and NOT are words. Querqy ignores case.
    for term, others in expansions(draft, links, str.lower).items():
        senses = len({id(link.entry) for link in others.values() if link.mined})
        yield f"\n{_escape(term)} =>\n"
        for other, link in others.items():
            if link.mined:
                weight = max(round(draft.probabilities.get(frozenset((term, other)), 1.0) / senses, 2), 0.01)
            else:
                weight = next((weight for own, weight in link.entry.weights if own.lower() == other), 1.0)
            yield f"  SYNONYM({weight}): {_escape(other)}\n"


QUERQY = Target(render=_write, ending=".txt", mark=SIGNATURE, check=_check, adds=True, weighs=lambda draft: True)
