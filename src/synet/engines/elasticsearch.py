"""Elasticsearch: a set of its synonyms API."""

from collections.abc import Iterator

from synet.engines.draft import Draft
from synet.engines.fitting import cut_to_rules, listed
from synet.engines.links import Link, with_ids
from synet.engines.lucene import check_term, fit_links, spell_rule
from synet.engines.target import Target
from synet.formats.entries import MADE_UP
from synet.formats.structured import dump

RULES, RULES_SINCE_9_5 = 10_000, 100_000


def _write(draft: Draft, links: list[Link]) -> Iterator[str]:
    """The body of `PUT /_synonyms/NAME`."""
    rules = (dump({"id": name, "synonyms": spell_rule(link)}) for name, link in with_ids(links))
    return listed('{"synonyms_set": [', rules, "]}\n")


ELASTICSEARCH = Target(
    render=_write,
    ending=".json",
    mark=f'"id": "{MADE_UP}',
    check=check_term,
    fit=lambda draft, links: cut_to_rules(draft, fit_links(draft, links), RULES),
)
