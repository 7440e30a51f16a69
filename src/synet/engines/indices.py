"""What the indices of Elasticsearch and OpenSearch share: their analyzers, and rules inline in their settings."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from typing import Any

from synet.core.errors import SynetError
from synet.engines.analysis import Analyzer
from synet.engines.live import Index, Item, LineRules, Record, with_id
from synet.engines.server import FORBIDDEN, EngineError, Server, segment, tolerating
from synet.engines.stemming import known_stemmer, snowball_name

FILTER = "synet_search"
NO_RULES = "# no rules"
"""An empty list is refused, but a comment is taken."""
PAGE = 1000

_BUILT_IN = {
    "standard": ["lowercase"],
    "english": [{"type": "stemmer", "language": "possessive_english"}, "lowercase", "stop", "porter_stem"],
}
"""The filters of the analyzers that we can spell out, to add synonyms to them."""
_SYNONYM_TYPES = ("synonym", "synonym_graph")


class SearchIndex(Index):
    """An index, with the synonym filter that its searches use, or the settings that will give it one."""

    def __init__(self, server: Server) -> None:
        super().__init__(server)
        found = server.find(f"/{segment(self.name)}")
        if not found:
            raise server.error(f"has no index '{self.name}'. Check --index", 404)
        self.names = list(found)
        self.path = f"/{segment(self.names[0])}"
        settings, self.mappings = found[self.names[0]]["settings"]["index"], found[self.names[0]].get("mappings", {})
        self.is_broken = settings.get("verified_before_close") == "true"
        analysis = settings.get("analysis", {})
        self.filters, self.analyzers = analysis.get("filter", {}), analysis.get("analyzer", {})
        self.tokenizers = analysis.get("tokenizer", {})
        self.fields = {name: self._analyzers_of(field) for name, field in _text_fields(self.mappings).items()}
        self.filter = FILTER
        self.chains: dict[str, Record] = {}
        """The search analyzers that have the filter."""
        self.additions: Record = {}
        """The filters and analyzers that the index still needs."""
        self.new_mappings: Record | None = None

    def _analyzers_of(self, field: Record) -> tuple[str, str]:
        """A field's analyzers for documents and for queries."""
        own = field.get("analyzer", "default")
        return own, field.get("search_analyzer") or ("default_search" if own == "default" else own)

    def _chain(self, name: str) -> Record | None:
        """An analyzer as its tokenizer and filters."""
        if name not in self.analyzers and name.startswith("default"):
            return self._chain("default" if name == "default_search" else "standard")
        own = self.analyzers.get(name, {"type": name})
        if "tokenizer" in own:
            filters = own.get("filter", [])
            return own | {"filter": [filters] if isinstance(filters, str) else filters}
        is_plain = own.keys() == {"type"} and own["type"] in _BUILT_IN
        return {"tokenizer": "standard", "filter": _BUILT_IN[own["type"]]} if is_plain else None

    def _definition(self, step: str | Record) -> Record:
        return self.filters.get(step, {"type": step}) if isinstance(step, str) else step

    def synonym_filters(self) -> dict[str, bool]:
        """The synonym filters that searches use, each with whether documents go through it too."""
        used = list(self.fields.values()) or [("default", "default_search")]
        at_index, at_search = (
            {step for own in names for step in (self._chain(own) or {}).get("filter", ()) if isinstance(step, str)}
            for names in zip(*used, strict=True)
        )
        return {
            name: name in at_index for name in sorted(at_search) if self._definition(name)["type"] in _SYNONYM_TYPES
        }

    def choose_filter(self) -> str | None:
        """The one that is meant, if there is any."""
        filters, wanted = self.synonym_filters(), self.server.address.rules
        named = [name for name in filters if wanted in (name, *set_names(self.filters[name]))]
        if wanted and filters and not named:
            raise SynetError(f"No search of '{self.name}' uses '{wanted}'. Give --rules one of: {', '.join(filters)}.")
        likely = named or [name for name in filters if not filters[name]] or list(filters)
        if likely[1:] and FILTER not in likely:
            raise SynetError(f"'{self.name}' has several synonym filters. Give --rules one of: {', '.join(likely)}.")
        return FILTER if FILTER in likely else next(iter(likely), None)

    def locate(self) -> None:
        if self.names[1:]:
            self.obstacle = f"'{self.name}' stands for several indices. Push to each: {', '.join(self.names)}."
        if self.is_broken:
            self.warnings.append("The index is closed. It will be opened.")
        chosen = self.choose_filter()
        searching = {search for _, search in self.fields.values()} or {"default_search"}
        if chosen is None:
            self._plan_additions(searching)
            return
        self.filter = chosen
        self.chains = {own: c for own in sorted(searching) if (c := self._chain(own)) and chosen in c["filter"]}
        if self.synonym_filters()[chosen]:
            remedy = "Give its fields an analyzer without it, name it in their search_analyzer, and reindex."
            self.obstacle = f"Documents go through the filter '{chosen}' too, so new rules would not fit them. {remedy}"

    def _plan_additions(self, searching: set[str]) -> None:
        """A copy of each search analyzer, with the filter in it. What is indexed stays as it is."""
        renamed: dict[str, str] = {}
        filters: Record = {}
        for own in sorted(searching):
            chain = self._chain(own)
            kinds = [self._definition(step)["type"] for step in chain["filter"]] if chain else []
            if chain and not any("gram" in kind or "delimiter" in kind or kind == "shingle" for kind in kinds):
                filters |= {f"synet_{step['language']}": step for step in chain["filter"] if isinstance(step, dict)}
                steps = [step if isinstance(step, str) else f"synet_{step['language']}" for step in chain["filter"]]
                steps.insert(kinds.index("stop") if "stop" in kinds else len(steps), FILTER)
                renamed[own] = own if own == "default_search" else f"synet_{own}"
                self.chains[renamed[own]] = chain | {"type": "custom", "filter": steps}
        if left := [name for name, (_, search) in self.fields.items() if search not in renamed]:
            problem = f"synet cannot add synonyms to the analyzers of: {', '.join(left)}."
            self.warnings.append(problem)
            if not renamed:
                self.obstacle = f"{problem} Give them a search analyzer with a synonym_graph filter, and push again."
        self.filters |= filters
        self.additions = {"filter": filters, "analyzer": self.chains}
        mappings = deepcopy(self.mappings)
        for name, field in _text_fields(mappings).items():
            indexing, search = self.fields[name]
            if renamed.get(search, search) != search:
                field |= {"analyzer": indexing, "search_analyzer": renamed[search]}
        self.new_mappings = None if mappings == self.mappings else mappings
        self.warnings.append(f"The index has no synonym filter yet. It gets '{FILTER}', in its search analyzers.")

    def options(self, words: Iterable[str]) -> dict[str, Any]:
        before: list[Record] = []
        after: list[Record] = []
        for chain in self.chains.values():
            place = chain["filter"].index(self.filter)
            before += map(self._definition, chain["filter"][:place])
            after += map(self._definition, chain["filter"][place + 1 :])
        kinds = {step["type"] for step in before}
        tokenizers = {self.tokenizers.get(c["tokenizer"], {}).get("type", c["tokenizer"]) for c in self.chains.values()}
        stops = [step for step in before + after if step["type"] == "stop"]
        analyzer = Analyzer(
            next(filter(None, map(_stemmer_of, before)), None),
            self._stop_words(stops, words) if stops else frozenset(),
            "whitespace" if tokenizers == {"whitespace"} else "standard",
            fold_case="lowercase" in kinds,
            fold_accents="asciifolding" in kinds,
            stops_last="stop" not in kinds,
        )
        return {"analyzer": analyzer}

    def _stop_words(self, stops: list[Record], words: Iterable[str]) -> frozenset[str]:
        """Those of the words that the filters remove. Only the engine knows what a list such as `_german_` holds."""
        listed = sorted(set(words))
        pages = (" ".join(listed[start : start + 5 * PAGE]) for start in range(0, len(listed), 5 * PAGE))
        marks = [self.filters[name] for name in ("synet_mark",) if name in self.filters]
        chain = {"tokenizer": "whitespace", "filter": marks + stops}
        return frozenset(listed).difference(*(self._tokens("", chain, page) for page in pages))

    def _tokens(self, path: str, chain: Record, text: str) -> set[str]:
        return {
            token["token"] for token in self.server.call("POST", f"{path}/_analyze", chain | {"text": text})["tokens"]
        }

    def check_lines(self, lines: list[str]) -> None:
        """Have the engine load rules into a copy of each analyzer, which no search uses."""
        own = self._definition(self.filter)
        lenient = own.get("lenient", own.get("updateable", False))
        trial = {"type": "synonym_graph", "synonyms": lines or [NO_RULES], "lenient": lenient}
        for chain in () if self.is_broken else self.chains.values():
            steps = map(self._definition, chain["filter"][: chain["filter"].index(self.filter)])
            copy = {name: chain[name] for name in ("tokenizer", "char_filter") if name in chain}
            with tolerating(*FORBIDDEN):
                self._tokens(self.path, copy | {"filter": [*steps, trial]}, "a")

    def change_filter(self, definition: Record) -> None:
        """Give the index this filter, and the analyzers that it lacks. Only a closed index takes them."""
        filters = self.additions.get("filter", {}) | {self.filter: definition}
        with self._closed():
            self.acknowledged("PUT", "/_settings", {"analysis": self.additions | {"filter": filters}})
        if self.new_mappings:
            self.acknowledged("PUT", "/_mapping", self.new_mappings)

    @contextmanager
    def _closed(self) -> Iterator[None]:
        may_be_closed = True
        try:
            try:
                self.acknowledged("POST", "/_close")
            except EngineError as error:
                may_be_closed = error.status not in FORBIDDEN
                raise
            yield
        finally:
            if may_be_closed:
                self.open()

    def open(self) -> None:
        """Open the index, and wait until it serves searches."""
        for last in (False, False, True):
            try:
                self.acknowledged("POST", "/_open")
                break
            except EngineError as error:
                if last:
                    raise EngineError(f"{error} The index may be CLOSED: send it POST {self.path}/_open.") from None
        self.is_broken = False
        with tolerating(*FORBIDDEN):
            seconds = f"{max(1, int(self.server.address.timeout) - 1)}s"
            self.server.call("GET", f"/_cluster/health{self.path}", wait_for_status="yellow", timeout=seconds)

    def acknowledged(self, method: str, action: str, body: Any = None) -> None:
        """A call on the index that the whole cluster has taken up."""
        if not self.server.call(method, self.path + action, body).get("acknowledged"):
            raise self.server.error(f"did not acknowledge {method} {self.path}{action}")

    def finds(self, query: str, term: str) -> bool | None:
        self.search(f"{self.path}/_search", {"size": 0, "query": {"multi_match": {"query": query, "lenient": True}}})
        found = [self._tokens(self.path, {"analyzer": next(iter(self.chains))}, text) for text in (query, term)]
        return bool(found[0] & found[1])

    def search(self, path: str, body: Record, **options: Any) -> Record:
        """A search that every shard has answered."""
        reply: Record = self.server.call("POST", path, body, **options)
        if reply.get("timed_out") or reply.get("_shards", {}).get("failed"):
            raise self.server.error("answered a search from only some of its shards. Try again when it is healthy")
        return reply

    def hits(self, index: str) -> Iterator[Record]:
        """Every hit of an index, as it was when the first was read."""
        reply = self.search(f"/{segment(index)}/_search", {"size": PAGE, "sort": ["_doc"]}, scroll="5m")
        try:
            while reply["hits"]["hits"]:
                yield from reply["hits"]["hits"]
                # A second try would get the page after the one that was lost.
                reply = self.search("/_search/scroll", {"scroll": "5m", "scroll_id": reply["_scroll_id"]}, again=False)
        finally:
            with suppress(EngineError):
                self.server.call("DELETE", "/_search/scroll", {"scroll_id": [reply["_scroll_id"]]}, again=False)

    def documents(self) -> Iterator[Record]:
        return (with_id(hit["_id"], hit.get("_source", {})) for hit in self.hits(self.name))

    def logs(self) -> dict[str, Iterator[Record]]:
        """User Behavior Insights."""
        names = [name for name in ("ubi_queries", "ubi_events") if self.server.find(f"/{name}")]
        return {name: (hit["_source"] for hit in self.hits(name)) for name in names}


class InlineIndex(LineRules, SearchIndex):
    """An index whose rules stand in its settings."""

    def locate(self) -> None:
        super().locate()
        own = self._definition(self.filter)
        self.place = f"the filter '{self.filter}' of the index '{self.names[0]}'"
        self.expands = str(own.get("expand", True)).lower() == "true"
        self.warnings.append("Searches fail while the index is closed for the change, which takes a few seconds.")
        if "synonyms_path" in own:
            remedy = "Export with --format solr, copy the file to every node, and refresh the search analyzers."
            raise SynetError(
                f"The rules of '{self.name}' are in the file {own['synonyms_path']} on its nodes. {remedy}"
            )
        if own.get("format", "solr") != "solr":
            raise SynetError(f"The rules of '{self.name}' are in WordNet's format. Change the filter to Solr's.")

    def read(self) -> list[Item]:
        (found,) = self.server.call("GET", f"{self.path}/_settings").values()
        own = found["settings"]["index"].get("analysis", {}).get("filter", {}).get(self.filter, {})
        lines = own.get("synonyms", [])
        return [line for line in (lines.split("\n") if isinstance(lines, str) else lines) if line != NO_RULES]

    def check(self, items: list[Item]) -> None:
        self.check_lines(items)

    def write(self, items: list[Item]) -> None:
        new = {"type": "synonym_graph", "lenient": False} if self.additions else {}
        self.change_filter(new | {"synonyms": items or [NO_RULES]})


def set_names(definition: Record) -> list[str]:
    """The sets of Elasticsearch's synonyms API that a filter reads."""
    names = definition.get("synonyms_set", [])
    return [names] if isinstance(names, str) else list(names)


def _stemmer_of(step: Record) -> str | None:
    name = step.get("language") or step.get("name") or "english"
    if step["type"] == "snowball":
        return snowball_name(name)
    return known_stemmer(name) if step["type"] in ("stemmer", "porter_stem") else None


def _text_fields(mapping: Record, prefix: str = "") -> dict[str, Record]:
    fields = {}
    for name, field in (mapping.get("properties", {}) | mapping.get("fields", {})).items():
        if field.get("type") == "text":
            fields[prefix + name] = field
        fields |= _text_fields(field, f"{prefix}{name}.")
    return fields
