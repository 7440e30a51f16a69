"""The lines of `synonyms.txt`."""

from collections.abc import Iterator
from functools import partial

from synet.engines.draft import Draft
from synet.engines.fitting import cut_to_bytes
from synet.engines.links import Link
from synet.engines.lucene import fit_links, spell_rule
from synet.formats.entries import SIGNATURE, in_order, tidy

CLOUD_BYTES = 1_000_000
"""ZooKeeper, which keeps SolrCloud's files, takes a little more by default."""


def _heading(draft: Draft) -> str:
    return f"{SIGNATURE} Apply these rules at {draft.phase} time only.\n"


def _line(draft: Draft, link: Link) -> str:
    """A weight goes on the right alone: on the left it would be part of the word that a query must match."""
    weights = dict(link.entry.weights) if draft.boosts else {}
    if weights or draft.parser:
        outputs = (_spell(draft, term) + (f"|{weights[term]:g}" if term in weights else "") for term in link.outputs)
        link = link._replace(inputs=tidy(_spell(draft, term) for term in link.inputs), outputs=tidy(outputs))
    return spell_rule(link) + "\n"


def _spell(draft: Draft, term: str) -> str:
    """Solr does not put its rules through the field's analyzer: `wi-fi` fires only if it is written `wi fi`."""
    return term if not draft.parser or draft.parser.key(term) == draft.key(term) else " ".join(draft.key(term))


def fit_file(draft: Draft, links: list[Link]) -> list[Link]:
    """One link for each line, in the lines' order."""
    lines = {_line(draft, link)[:-1]: link for link in sorted(fit_links(draft, links), key=lambda link: not link.mined)}
    return cut_to_bytes(draft, [lines[line] for line in in_order(lines)], len(_heading(draft)), partial(_line, draft))


def write_file(draft: Draft, links: list[Link]) -> Iterator[str]:
    yield _heading(draft)
    yield from map(partial(_line, draft), links)
