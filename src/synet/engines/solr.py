"""Solr: `synonyms.txt`."""

from collections.abc import Iterator
from functools import partial

from synet.engines.draft import Draft
from synet.engines.fitting import cut_to_bytes
from synet.engines.links import Link
from synet.engines.lucene import check_term, fit_links, spell_rule
from synet.engines.target import Target
from synet.formats.entries import SIGNATURE

CLOUD_BYTES = 1_000_000
"""ZooKeeper, which keeps SolrCloud's files, takes a little more by default."""


def _heading(draft: Draft) -> str:
    return f"{SIGNATURE} Apply these rules at {draft.phase} time only.\n"


def _line(draft: Draft, link: Link) -> str:
    """A weight goes on the right alone: on the left it would be part of the word that a query must match."""
    if draft.boosts and (weights := dict(link.entry.weights)):
        link = link._replace(outputs=tuple(f"{t}|{weights[t]:g}" if t in weights else t for t in link.outputs))
    return spell_rule(link) + "\n"


def _fit(draft: Draft, links: list[Link]) -> list[Link]:
    return cut_to_bytes(draft, fit_links(draft, links), len(_heading(draft)), partial(_line, draft))


def _write(draft: Draft, links: list[Link]) -> Iterator[str]:
    yield _heading(draft)
    yield from map(partial(_line, draft), links)


SOLR = Target(
    render=_write,
    ending=".txt",
    mark=SIGNATURE,
    check=check_term,
    fit=_fit,
    weighs=lambda draft: draft.boosts,
    usual_bytes=(CLOUD_BYTES, "SolrCloud"),
)
