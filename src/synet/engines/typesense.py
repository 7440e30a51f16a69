"""Typesense: a synonym set."""

import string
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from synet.engines.analysis import Analyzer
from synet.engines.draft import Draft
from synet.engines.fitting import listed, with_one_root
from synet.engines.links import Link, with_ids
from synet.engines.live import Item, ObjectRules, Record, rooted_link
from synet.engines.server import FORBIDDEN, Address, Server, segment, tolerating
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


class _Collection(ObjectRules):
    """Our rules get a set of their own, unless the user names one: other collections may share those that are there."""

    format, wrapper = "typesense", "items"

    def __init__(self, address: Address) -> None:
        super().__init__(Server(address, lambda key: {"X-TYPESENSE-API-KEY": key}))
        alias = None
        with tolerating(*FORBIDDEN):
            alias = self.server.find(f"/aliases/{segment(self.name)}")
        self.path = f"/collections/{segment(alias['collection_name'] if alias else self.name)}"
        self.schema = self.server.find(self.path)
        if not self.schema:
            raise self.server.error(f"has no collection '{self.name}'. Check --index", 404)
        self.fields = [f for f in self.schema["fields"] if f["type"].startswith("string") and f.get("index", True)]
        self.set = address.rules or f"{MADE_UP}{self.name}"

    def locate(self) -> None:
        self.place = f"the synonym set '{self.set}' of the collection '{self.name}'"
        if "synonym_sets" not in self.schema and self.server.find("/synonym_sets") is None:
            self.obstacle = "This Typesense is older than 30, and has no synonym sets. Upgrade it."
            self.elsewhere = self.server.call("GET", f"{self.path}/synonyms")["synonyms"]
        for name in self.schema.get("synonym_sets", ()):
            self.elsewhere += self._read(name) if name != self.set else []
        if len({field.get("locale", "") for field in self.fields}) > 1:
            self.warnings.append(
                f"The rules apply where the first field searched has the locale of '{self.fields[0]['name']}'."
            )

    def options(self, words: Iterable[str]) -> dict[str, Any]:
        symbols, separators = ("".join(self.schema.get(name, ())) for name in ("symbols_to_index", "token_separators"))
        locale = self.fields[0].get("locale") if self.fields else None
        return {"analyzer": Analyzer(tokenizer="joining", symbols=symbols, separators=separators), "locale": locale}

    def read(self) -> list[Item]:
        return self._read(self.set)

    def _read(self, name: str) -> list[Item]:
        found = self.server.find(f"/synonym_sets/{segment(name)}") or {"items": []}
        return [{field: value for field, value in item.items() if value} for item in found["items"]]

    def write(self, items: list[Item]) -> None:
        """A set does nothing until the collection lists it."""
        path, is_wanted = f"/synonym_sets/{segment(self.set)}", bool(items or self.server.address.rules)
        if is_wanted:
            self.server.call("PUT", path, {"items": items})
        linked = self.server.call("GET", self.path).get("synonym_sets", [])
        if (self.set in linked) != is_wanted:
            names = [*linked, self.set] if is_wanted else [name for name in linked if name != self.set]
            self.server.call("PATCH", self.path, {"synonym_sets": names})
        if not is_wanted:
            with tolerating(404):
                self.server.call("DELETE", path)

    def finds(self, query: str, term: str) -> bool | None:
        def has_hits(text: str) -> bool:
            exact: Record = {"num_typos": 0, "prefix": "false", "drop_tokens_threshold": 0, "enable_analytics": "false"}
            reply = self.server.call("GET", f"{self.path}/documents/search", q=text, query_by=",".join(names), **exact)
            return bool(reply["found"])

        names = [field["name"] for field in self.fields if "*" not in field["name"]]
        return has_hits(query) if names and has_hits('"' + term.replace('"', " ") + '"') else None

    def documents(self) -> Iterator[Record]:
        return self.server.lines(f"{self.path}/documents/export")

    def queries(self) -> dict[str, int]:
        """Popular queries are only those with hits, so those without are added. Two rules may count the same ones."""
        rules = self.server.find("/analytics/rules") or []
        counts: dict[str, Counter[str]] = {"popular_queries": Counter(), "nohits_queries": Counter()}
        for rule in rules["rules"] if isinstance(rules, dict) else rules:
            options = rule.get("params", {})
            sources = options.get("source", {}).get("collections", [rule.get("collection")])
            if rule["type"] in counts and {self.name, self.schema["name"]} & set(sources):
                name = options.get("destination_collection") or options["destination"]["collection"]
                rows = self.server.lines(f"/collections/{segment(name)}/documents/export")
                counts[rule["type"]] |= Counter({row["q"]: row["count"] for row in rows})
        return sum(counts.values(), Counter())

    def links(self, items: list[Item]) -> list[Link]:
        return [rooted_link(item.get("root"), item["synonyms"]) for item in items]


TYPESENSE = Target(
    render=_write,
    ending=".json",
    mark=f'"id": "{MADE_UP}',
    analyzer=_analyzer,
    fit=_fit,
    options=("locale",),
    adds=True,
    connect=_Collection,
)
