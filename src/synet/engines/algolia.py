"""Algolia: a batch of synonyms."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count
from typing import Any

from synet.engines.draft import Draft
from synet.engines.fitting import cut_to_rules, listed, with_one_root
from synet.engines.links import Link, with_ids
from synet.engines.live import Item, ObjectRules, Record, rooted_link, with_id
from synet.engines.server import Address, Server, segment, tolerating
from synet.engines.target import Target
from synet.formats.entries import MADE_UP
from synet.formats.structured import dump

RULES, PAGE = 10_000, 1000


def _fit(draft: Draft, links: list[Link]) -> list[Link]:
    return cut_to_rules(draft, with_one_root(draft, links), RULES)


def _synonym(name: str, link: Link) -> dict[str, Any]:
    kind = {"type": "synonym"} if link.mutual else {"type": "oneWaySynonym", "input": link.inputs[0]}
    return {"objectID": name, **kind, "synonyms": link.outputs}


def _write(draft: Draft, links: list[Link]) -> Iterator[str]:
    """The body of `POST /1/indexes/NAME/synonyms/batch`."""
    return listed("[", (dump(_synonym(name, link)) for name, link in with_ids(links)), "]\n")


class _Index(ObjectRules):
    format, wrapper, id_field = "algolia", None, "objectID"

    def __init__(self, address: Address) -> None:
        hosted = re.fullmatch(r"https://(\w+)(?:-dsn)?\.algolia\.net", address.url, re.IGNORECASE)
        application = address.setting("APP_ID") or (hosted[1].upper() if hosted else "")

        def headers(key: str) -> dict[str, str]:
            return {"x-algolia-application-id": application, "x-algolia-api-key": key}

        spares = [f"https://{hosted[1]}-{number}.algolianet.com" for number in (1, 2, 3)] if hosted else []
        super().__init__(Server(address, headers, spares))
        region = "de" if address.setting("REGION").lower() in ("de", "eu") else "us"
        self.analytics = Server(
            replace(address, url=f"https://analytics.{region}.algolia.com") if hosted else address, headers
        )
        self.path = f"/1/indexes/{segment(self.name)}"
        # A write to an index that is not there would create it.
        self.settings = self.server.find(f"{self.path}/settings")
        if self.settings is None:
            raise self.server.error(f"has no index '{self.name}'. Check --index", 404)

    def locate(self) -> None:
        self.place = f"the synonyms of the index '{self.name}'"
        if replicas := self.settings.get("replicas"):
            self.warnings.append(f"Its replicas get the same change: {', '.join(replicas)}.")

    def options(self, words: Iterable[str]) -> dict[str, Any]:
        return {"max_rules": RULES}

    def read(self) -> list[Item]:
        synonyms: list[Item] = []
        for page in count():
            reply = self.server.call("POST", f"{self.path}/synonyms/search", {"page": page, "hitsPerPage": PAGE})
            for hit in reply["hits"]:
                own = {name: value for name, value in hit.items() if name != "_highlightResult"}
                synonyms.append(own | {"type": "oneWaySynonym"} if own["type"] == "onewaysynonym" else own)
            if len(synonyms) >= reply["nbHits"] or not reply["hits"]:
                break
        if len(synonyms) < reply["nbHits"]:
            raise self.server.error(f"gave only {len(synonyms):,} of the index's {reply['nbHits']:,} synonyms")
        return synonyms

    def write(self, items: list[Item]) -> None:
        """Only what differs is sent, by id. What goes is deleted first, to make room."""
        live, wanted = ({item["objectID"]: item for item in some} for some in (self.read(), items))
        path, tasks = f"{self.path}/synonyms", []
        for name in sorted(live.keys() - wanted.keys()):
            with tolerating(404):
                tasks.append(self.server.call("DELETE", f"{path}/{segment(name)}", forwardToReplicas="true"))
        changed = [item for name, item in wanted.items() if live.get(name) != item]
        for start in range(0, len(changed), PAGE):
            tasks.append(
                self.server.call("POST", f"{path}/batch", changed[start : start + PAGE], forwardToReplicas="true")
            )
        # An index does its tasks in order.
        if tasks:
            task = f"{self.path}/task/{tasks[-1]['taskID']}"
            self.server.wait("its task", lambda: self.server.call("GET", task)["status"] == "published")

    def finds(self, query: str, term: str) -> bool | None:
        def has_hits(text: str, synonyms: bool) -> bool:
            exact = {"typoTolerance": False, "queryType": "prefixNone", "removeWordsIfNoResults": "none"}
            body = {"query": text, "synonyms": synonyms, "analytics": False, "advancedSyntax": True, "hitsPerPage": 1}
            return bool(self.server.call("POST", f"{self.path}/query", body | exact)["nbHits"])

        return has_hits(query, True) if has_hits('"' + term.replace('"', " ") + '"', False) else None

    def documents(self) -> Iterator[Record]:
        body: Record = {"hitsPerPage": PAGE}
        while body:
            reply = self.server.call("POST", f"{self.path}/browse", body)
            yield from (with_id(hit.pop("objectID"), hit) for hit in reply["hits"])
            body = {"cursor": reply["cursor"]} if reply.get("cursor") else {}

    def queries(self) -> dict[str, int]:
        """The thousand commonest searches of the last eight days, and the thousand commonest that found nothing."""
        replies = [
            self.analytics.call("GET", f"/2/searches{kind}", index=self.name, limit=PAGE) for kind in ("/noResults", "")
        ]
        return {row["search"]: row["count"] for reply in replies for row in reply["searches"]}

    def links(self, items: list[Item]) -> list[Link]:
        return [
            rooted_link(item.get("input") or item.get("word"), terms)
            for item in items
            if (terms := item.get("synonyms") or item.get("corrections"))
        ]

    def describe(self, items: list[Item]) -> list[str]:
        return super().describe(items) + [dump(item) for item in items if "placeholder" in item]


ALGOLIA = Target(
    render=_write,
    ending=".json",
    mark=f'"objectID": "{MADE_UP}',
    analyzer=lambda given: replace(given, fold_case=True, fold_accents=True),
    fit=_fit,
    options=("max_rules",),
    adds=True,
    connect=_Index,
)
