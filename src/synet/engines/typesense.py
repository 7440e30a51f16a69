"""Typesense: a synonym set."""

from collections.abc import Iterator
from typing import Any

from synet.engines.bodies import listed, with_ids
from synet.engines.plan import Export, Link
from synet.engines.target import Target
from synet.formats.entries import MADE_UP
from synet.formats.structured import dump

TYPESENSE_VARIANTS = 200


def write_typesense(export: Export) -> Iterator[str]:
    """The body of `PUT /synonym_sets/NAME`. An item has one root, so a rule with several inputs is several items."""
    links: list[Link] = []
    for link in export.links():
        if len(link.outputs) > TYPESENSE_VARIANTS:
            reason = f"Written, but Typesense tries only {TYPESENSE_VARIANTS} variants of a query."
            export.lose("limit", link.outputs[TYPESENSE_VARIANTS:], reason, link.entry)
        links += [link] if link.mutual else [link._replace(inputs=(term,)) for term in link.inputs]
    return listed('{"items": [', (dump(_typesense_item(*named, export)) for named in with_ids(links)), "]}\n")


def _typesense_item(name: str, link: Link, export: Export) -> dict[str, Any]:
    item: dict[str, Any] = {"id": name, "synonyms": link.outputs}
    if not link.mutual:
        root = link.inputs[0]
        item = {"id": name, "root": root, "synonyms": [term for term in link.outputs if term != root]}
        if root not in link.outputs:
            export.lose("not-replaced", [root], "This engine adds synonyms to the term, and keeps it.", link.entry)
    if export.analyzer.tokenizer == "whitespace":
        symbols = {c for c in "".join(link.inputs + link.outputs) if c.isascii() and not c.isalnum() and c != " "}
        item |= {"symbols_to_index": sorted(symbols)} if symbols else {}
    return item


TYPESENSE = Target(write_typesense, ".json", f'"id": "{MADE_UP}', adds=True)
