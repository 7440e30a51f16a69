"""Algolia: a batch of synonyms."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from synet.engines.draft import Draft
from synet.engines.fitting import cut_to_rules, listed, with_one_root
from synet.engines.links import Link, with_ids
from synet.engines.target import Target
from synet.formats.entries import MADE_UP
from synet.formats.structured import dump

RULES = 10_000


def _fit(draft: Draft, links: list[Link]) -> list[Link]:
    return cut_to_rules(draft, with_one_root(draft, links), RULES)


def _synonym(name: str, link: Link) -> dict[str, Any]:
    kind = {"type": "synonym"} if link.mutual else {"type": "oneWaySynonym", "input": link.inputs[0]}
    return {"objectID": name, **kind, "synonyms": link.outputs}


def _write(draft: Draft, links: list[Link]) -> Iterator[str]:
    """The body of `POST /1/indexes/NAME/synonyms/batch`."""
    return listed("[", (dump(_synonym(name, link)) for name, link in with_ids(links)), "]\n")


ALGOLIA = Target(
    render=_write,
    ending=".json",
    mark=f'"objectID": "{MADE_UP}',
    analyzer=lambda given: replace(given, fold_case=True, fold_accents=True),
    fit=_fit,
    adds=True,
)
