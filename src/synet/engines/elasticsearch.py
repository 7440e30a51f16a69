"""Elasticsearch: a set of its synonyms API."""

from collections.abc import Iterator

from synet.engines.bodies import expendability, listed, with_ids
from synet.engines.plan import Export, Link
from synet.engines.solr import check_term, spell_rule
from synet.engines.target import Target
from synet.formats.entries import MADE_UP
from synet.formats.structured import dump

ELASTICSEARCH_RULES = 10_000


def elasticsearch_links(export: Export) -> list[Link]:
    """The links that fit in one synonyms set."""
    links = export.links()
    if not export.limits or len(links) <= ELASTICSEARCH_RULES:
        return links
    ranked = sorted(range(len(links)), key=lambda place: expendability(links[place]))
    reason = (
        f"Left out: a set holds {ELASTICSEARCH_RULES:,} rules. Use --format solr or, if yours holds more, --no-limits."
    )
    for place in ranked[ELASTICSEARCH_RULES:]:
        export.lose("limit", links[place].inputs, reason, links[place].entry)
    return [links[place] for place in sorted(ranked[:ELASTICSEARCH_RULES])]


def write_elasticsearch(export: Export) -> Iterator[str]:
    """The body of `PUT /_synonyms/NAME`."""
    rules = (dump({"id": name, "synonyms": spell_rule(link)}) for name, link in with_ids(elasticsearch_links(export)))
    return listed('{"synonyms_set": [', rules, "]}\n")


ELASTICSEARCH = Target(write_elasticsearch, ".json", f'"id": "{MADE_UP}', check=check_term, loaded=elasticsearch_links)
