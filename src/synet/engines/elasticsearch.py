"""Elasticsearch: a set of its synonyms API."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from synet.core.errors import SynetError
from synet.engines.draft import Draft
from synet.engines.fitting import cut_to_rules, listed
from synet.engines.indices import PAGE, InlineIndex, SearchIndex, set_names
from synet.engines.links import Link, with_ids
from synet.engines.live import Index, Item, ObjectRules, Record, solr_links, version_of
from synet.engines.lucene import check_term, fit_links, spell_rule
from synet.engines.server import FORBIDDEN, Address, EngineError, Server, segment, tolerating
from synet.engines.target import Target
from synet.formats.entries import MADE_UP
from synet.formats.structured import dump

RULES, RULES_SINCE_9_5 = 10_000, 100_000


def _write(draft: Draft, links: list[Link]) -> Iterator[str]:
    """The body of `PUT /_synonyms/NAME`."""
    rules = (dump({"id": name, "synonyms": spell_rule(link)}) for name, link in with_ids(links))
    return listed('{"synonyms_set": [', rules, "]}\n")


class _Paging(SearchIndex):
    def hits(self, index: str) -> Iterator[Record]:
        opened = {"id": self.server.call("POST", f"/{segment(index)}/_pit", keep_alive="5m")["id"]}
        body: Record = {"size": PAGE, "sort": ["_shard_doc"]}
        try:
            while hits := (reply := self.search("/_search", body | {"pit": opened | {"keep_alive": "5m"}}))["hits"][
                "hits"
            ]:
                yield from hits
                opened["id"], body["search_after"] = reply.get("pit_id", opened["id"]), hits[-1]["sort"]
        finally:
            with suppress(EngineError):
                self.server.call("DELETE", "/_pit", opened, again=False)


class _Inline(_Paging, InlineIndex):
    """An index whose rules stand in its settings, as before the synonyms API."""


class _WithSet(ObjectRules, _Paging):
    """An index whose search analyzers read a set of the synonyms API."""

    format, wrapper = "elasticsearch", "synonyms_set"

    def locate(self) -> None:
        super().locate()
        wanted, names = self.server.address.rules, set_names(self.filters.get(self.filter, {}))
        self.set = wanted if wanted in names or (wanted and not names) else (names or [f"{MADE_UP}{self.names[0]}"])[0]
        self.place = f"the synonyms set '{self.set}'"
        self.elsewhere = [rule for name in names if name != self.set for rule in self._read(name)]
        if self.additions:
            self.warnings.append("Searches fail while the index is closed for that, which takes a few seconds.")
        else:
            self.warnings.append("Every index that uses the set gets the new rules. Searches go on meanwhile.")

    def options(self, words: Iterable[str]) -> dict[str, Any]:
        most = RULES
        with tolerating(*FORBIDDEN):
            most = RULES_SINCE_9_5 if version_of(self.server.call("GET", "/")["version"]["number"]) >= (9, 5) else RULES
        return super().options(words) | {"max_rules": most}

    def read(self) -> list[Item]:
        return self._read(self.set)

    def _read(self, name: str) -> list[Item]:
        """A page has ten rules unless more are asked for, and `from` stops at 10,000."""
        rules: list[Item] = []
        while True:
            place = {"from": len(rules)} if len(rules) < RULES else {"search_after": rules[-1]["id"]}
            size = RULES - len(rules) % RULES
            page = self.server.find(f"/_synonyms/{segment(name)}", size=size, **place) or {
                "count": 0,
                "synonyms_set": [],
            }
            rules += page["synonyms_set"]
            if len(rules) >= page["count"]:
                return rules
            if not page["synonyms_set"]:
                raise self.server.error(f"gave only {len(rules):,} of the {page['count']:,} rules of '{name}'")

    def check(self, items: list[Item]) -> None:
        """The API checks only syntax, and a rule that cannot be analysed would keep the index from opening."""
        self.check_lines([rule["synonyms"] for rule in items])

    def write(self, items: list[Item]) -> None:
        reply = self.server.call("PUT", f"/_synonyms/{segment(self.set)}", {"synonyms_set": items})
        if (shards := reply.get("reload_analyzers_details", {}).get("_shards", {})).get("failed"):
            raise self.server.error(f"could not reload the analyzers of {shards['failed']} shards")
        # The set must be there before an index names it.
        if self.additions and items:
            self.change_filter({"type": "synonym_graph", "synonyms_set": self.set, "updateable": True})
        elif self.is_broken:
            self.open()

    def links(self, items: list[Item]) -> list[Link]:
        return solr_links(rule["synonyms"] for rule in items)


def _connect(address: Address) -> Index:
    index = _WithSet(Server(address, lambda key: {"Authorization": f"ApiKey {key}"}))
    with suppress(SynetError):
        if (name := index.choose_filter()) and not set_names(index.filters[name]):
            return _Inline(index.server)
    return index


ELASTICSEARCH = Target(
    render=_write,
    ending=".json",
    mark=f'"id": "{MADE_UP}',
    check=check_term,
    fit=lambda draft, links: cut_to_rules(draft, fit_links(draft, links), RULES),
    options=("max_rules",),
    connect=_connect,
)
