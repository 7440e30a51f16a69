"""Typesense: a synonym set."""

import string
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from synet.engines.analysis import Analyzer
from synet.engines.draft import Draft
from synet.engines.fitting import listed, with_one_root
from synet.engines.links import Link, with_ids
from synet.engines.target import Target
from synet.formats.entries import MADE_UP, squeeze
from synet.formats.structured import dump

VARIANTS = 200


def _analyzer(given: Analyzer) -> Analyzer:
    """Unless the collection's own symbols are known, those are kept that tell `C++` and `C#` from `C`."""
    symbols = {"standard": "#+", "whitespace": string.punctuation, "joining": given.symbols}[given.tokenizer]
    return replace(given, tokenizer="joining", symbols=symbols, fold_case=True)


def _fit(draft: Draft, links: list[Link]) -> list[Link]:
    fitted = with_one_root(draft, links)
    for link in fitted:
        if len(link.outputs) > VARIANTS:
            reason = f"Written, but Typesense tries only {VARIANTS} variants of a query."
            draft.lose("limit", link.outputs[VARIANTS:], reason, link.entry, link.mined)
    return fitted


def _item(name: str, link: Link, draft: Draft) -> dict[str, Any]:
    # A query is split at the collection's separators, but a synonym only at spaces.
    spaces = dict.fromkeys(map(ord, draft.analyzer.separators), " ")
    root, *synonyms = (squeeze(term.translate(spaces)) for term in (link.inputs[0], *link.outputs))
    symbols = sorted(set(draft.analyzer.symbols).intersection("".join([root, *synonyms])))
    item = {"root": not link.mutual and root, "synonyms": synonyms, "symbols_to_index": symbols, "locale": draft.locale}
    return {"id": name} | {field: value for field, value in item.items() if value}


def _write(draft: Draft, links: list[Link]) -> Iterator[str]:
    """The body of `PUT /synonym_sets/NAME`."""
    return listed('{"items": [', (dump(_item(name, link, draft)) for name, link in with_ids(links)), "]}\n")


TYPESENSE = Target(render=_write, ending=".json", mark=f'"id": "{MADE_UP}', analyzer=_analyzer, fit=_fit, adds=True)
