"""A running Solr collection or core, whose rules are a file of its configuration or a managed resource."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from synet.core.errors import SynetError
from synet.engines.analysis import LUCENE_STOP_WORDS, Analyzer, parse_stop_words
from synet.engines.links import Link
from synet.engines.live import Index, Item, LineRules, MapRules, Record, live_link, map_of, pairs_of, with_id
from synet.engines.server import FORBIDDEN, Address, Server, segment, tolerating
from synet.engines.solr.rules import CLOUD_BYTES
from synet.engines.stemming import snowball_name
from synet.formats.solr import split_rule, term_in


class _Use(NamedTuple):
    """A field type's query analyzer, cut at its synonym filter."""

    type: Record
    tokenizer: str
    before: list[Record]
    filter: Record
    after: list[Record]


def _kind(step: Record) -> str:
    """A tokenizer's or filter's name, which a schema gives as `synonymGraph` or as `solr.SynonymGraphFilterFactory`."""
    return re.sub(
        r"^.*\.|(token)?filterfactory$|tokenizerfactory$", "", (step.get("name") or step.get("class", "")).lower()
    )


def _uses(types: Iterable[Record], time: str) -> dict[str, _Use]:
    """Each file or resource that the types read at `query` or `index` time, with the first type that does."""
    uses: dict[str, _Use] = {}
    for own in types:
        analyzer = own.get(f"{time}Analyzer") or own.get("analyzer", {})
        steps = analyzer.get("filters", [])
        for place, step in enumerate(steps):
            names = (step.get("managed") or step.get("synonyms", "")).split(",") if "synonym" in _kind(step) else ()
            for name in names:
                uses.setdefault(
                    name.strip(), _Use(own, _kind(analyzer["tokenizer"]), steps[:place], step, steps[place + 1 :])
                )
    return uses


class _Collection(Index):
    format = "solr"
    use: _Use

    def __init__(self, server: Server) -> None:
        super().__init__(server)
        self.root = "" if server.address.url.endswith("/solr") else "/solr"
        self.path = f"{self.root}/{segment(self.name)}"
        if not (found := server.find(f"{self.path}/schema")):
            raise server.error(f"has no collection '{self.name}'. Check --index", 404)
        self.schema = found["schema"]
        self.cloud: Record | None = None
        """Where SolrCloud has the collection: its own name, for an alias, and its configuration's."""

    def choose_rules(self) -> tuple[str, _Use]:
        """The file or resource that the fields' searches use. A default schema has many types that no field does."""
        self.fields = {field["name"]: field["type"] for field in self.schema["fields"]}
        with tolerating(*FORBIDDEN, 404):
            indexed = self.server.call("GET", f"{self.path}/admin/luke", numTerms=0).get("fields", {})
            self.fields = {name: field.get("type") for name, field in indexed.items()} | self.fields
        types = {own["name"]: own for own in self.schema["fieldTypes"]}
        self.types = [types[name] for name in dict.fromkeys(self.fields.values()) if name in types]
        uses, wanted = _uses(self.types, "query"), self.server.address.rules
        if not uses:
            raise SynetError(f"No field of '{self.name}' has a synonym filter for queries. Add one to the schema.")
        if wanted not in uses and (wanted or len(uses) > 1):
            raise SynetError(
                f"Say which of the synonyms of '{self.name}' are meant. Give --rules one of: {', '.join(uses)}."
            )
        name = wanted or next(iter(uses))
        return name, uses[name]

    def locate(self) -> None:
        self.resource, self.use = self.choose_rules()
        if self.resource in _uses(self.types, "index"):
            remedy = "Take it out of the index analyzer, and reindex."
            self.obstacle = f"Documents go through '{self.resource}' too, so new rules would not fit them. {remedy}"
        if str(self.use.type.get("autoGeneratePhraseQueries")).lower() != "true":
            remedy = 'Give it autoGeneratePhraseQueries="true".'
            self.warnings.append(f"In the type {self.use.type['name']}, a synonym's words match apart. {remedy}")
        with tolerating(400):  # what a Solr without ZooKeeper answers
            self._locate_in_cloud(
                self.server.call("GET", f"{self.root}/admin/collections", action="CLUSTERSTATUS")["cluster"]
            )

    def _locate_in_cloud(self, cluster: Record) -> None:
        name, *others = cluster.get("aliases", {}).get(self.name, self.name).split(",")
        if others:
            self.obstacle = f"'{self.name}' stands for several collections. Push to each: {', '.join([name, *others])}."
        configurations = {own: state["configName"] for own, state in cluster["collections"].items()}
        self.cloud = {"name": name, "configuration": configurations[name]}
        if sharing := [own for own in configurations if own != name and configurations[own] == configurations[name]]:
            self.warnings.append(
                f"These share its configuration, and get the rules at their next reload: {', '.join(sharing)}."
            )

    def options(self, words: Iterable[str]) -> dict[str, Any]:
        before, after = ({_kind(step): step for step in steps} for steps in (self.use.before, self.use.after))
        folds = self.ignores_case()
        snowball = before.get("snowballporter")
        stops = [step for step in self.use.before + self.use.after if _kind(step) in ("stop", "managedstop")]
        analyzer = Analyzer(
            "english"
            if "porterstem" in before
            else snowball_name(snowball.get("language", "English"))
            if snowball
            else None,
            frozenset(word for step in stops for word in self._stop_words(step)),
            "whitespace" if self.use.tokenizer == "whitespace" else "standard",
            fold_case=folds or "lowercase" in before,
            fold_accents="asciifolding" in before,
            stops_last=not before.keys() & {"stop", "managedstop"},
        )
        is_standard = "standard" in self.use.filter.get("tokenizerFactory", "").lower()
        parser = Analyzer(tokenizer="standard" if is_standard else "whitespace", fold_case=folds)
        options = {"analyzer": analyzer, "parser": parser, "boosts": "delimitedboost" in after}
        return options | ({"max_bytes": CLOUD_BYTES} if self.cloud else {})

    def ignores_case(self) -> bool:
        return str(self.use.filter.get("ignoreCase")).lower() == "true"

    def _stop_words(self, step: Record) -> Iterable[str]:
        if "managed" in step:
            reply = self.server.call("GET", f"{self.path}/schema/analysis/stopwords/{segment(step['managed'])}")
            return list(reply["wordSet"]["managedList"])
        if "words" not in step:
            return LUCENE_STOP_WORDS
        return parse_stop_words("\n".join(map(self.read_file, step["words"].split(","))))

    def read_file(self, name: str) -> str:
        return self.server.text(f"{self.path}/admin/file", file=name.strip())

    def reload(self) -> None:
        """Nothing applies before this. After a bad rule the status is 200 all the same, and the old rules serve."""
        if self.cloud:
            reply = self.server.call("GET", f"{self.root}/admin/collections", action="RELOAD", name=self.cloud["name"])
        else:
            reply = self.server.call("GET", f"{self.root}/admin/cores", action="RELOAD", core=self.name)
        if failure := reply.get("failure"):
            raise self.server.error(f"could not reload '{self.name}': {str(failure)[:400]}")

    def finds(self, query: str, term: str) -> bool | None:
        own = self.use.type["name"]
        field = next(name for name in self.fields if self.fields[name] == own)
        self.server.call("GET", f"{self.path}/select", q=query, defType="dismax", qf=field, rows=0)
        found = []
        for text in (query, term):
            asked: Record = {"analysis.fieldtype": own, "analysis.query": text}
            steps = self.server.call("GET", f"{self.path}/analysis/field", **asked)["analysis"]["field_types"][own][
                "query"
            ]
            found.append({token["text"] for token in (list(steps.values()) if isinstance(steps, dict) else steps)[-1]})
        return bool(found[0] & found[1])

    def documents(self) -> Iterator[Record]:
        key = self.schema.get("uniqueKey")
        if not key:
            raise self.server.error(f"cannot list the documents of '{self.name}', whose schema has no uniqueKey")
        mark, before = "*", None
        while mark != before:
            reply = self.server.call(
                "GET",
                f"{self.path}/select",
                q="*:*",
                defType="lucene",
                fl="*",
                sort=f"{key} asc",
                rows=1000,
                cursorMark=mark,
            )
            for document in reply["response"]["docs"]:
                # A schemaless collection copies each text field to one that ends in _str.
                own = {
                    n: v
                    for n, v in document.items()
                    if not (n[0] == n[-1] == "_" or (n.endswith("_str") and n[:-4] in document))
                }
                yield with_id(document[key], own)
            mark, before = reply["nextCursorMark"], mark


class _WithFile(LineRules, _Collection):
    def locate(self) -> None:
        super().locate()
        self.place = f"the file {self.resource} of '{self.name}'"
        self.expands = str(self.use.filter.get("expand", True)).lower() == "true"
        self.growth = 1 if self.expands else 3
        if self.use.filter.get("format", "solr") != "solr":
            raise SynetError(f"The rules of '{self.name}' are not in Solr's format. Change the filter to it.")
        if not self.cloud:
            remedy = "Export with --format solr and copy the file there, or use the filter managedSynonymGraph."
            self.obstacle = f"Without SolrCloud, {self.resource} can be changed only on the server. {remedy}"

    def read(self) -> list[Item]:
        text = self.read_file(self.resource)
        return text.removesuffix("\n").split("\n") if text else []

    def write(self, items: list[Item]) -> None:
        assert self.cloud
        content = "\n".join([*items, ""]).encode(errors="surrogateescape") or b"\n"
        place = {"name": self.cloud["configuration"], "filePath": self.resource, "overwrite": "true"}
        self.server.call("POST", f"{self.root}/admin/configs", content, action="UPLOAD", **place)
        self.reload()


class _WithResource(MapRules, _Collection):
    """A key is replaced by its values, so each lists itself."""

    # ZooKeeper holds the map as indented JSON, in which a rule's terms are repeated for each of its inputs.
    growth = 8

    def locate(self) -> None:
        super().locate()
        self.place = f"the managed synonyms '{self.resource}' of '{self.name}'"
        self.map_path = f"{self.path}/schema/analysis/synonyms/{segment(self.resource)}"

    def ignores_case(self) -> bool:
        return str(self._stored().get("initArgs", {}).get("ignoreCase")).lower() == "true"

    def _stored(self) -> Record:
        return dict(self.server.call("GET", self.map_path)["synonymMappings"])

    def read(self) -> list[Item]:
        return pairs_of(self._stored()["managedMap"])

    def write(self, items: list[Item]) -> None:
        """PUT only adds, so a key that loses a value is deleted and put back."""
        live, wanted = map_of(self.read()), map_of(items)
        for term in live:
            if not set(live[term]) <= set(wanted.get(term, ())):
                with tolerating(404):
                    self.server.call("DELETE", f"{self.map_path}/{segment(term)}")
        if changed := {term: others for term, others in wanted.items() if set(others) != set(live.get(term, ()))}:
            self.server.call("PUT", self.map_path, changed)
        self.reload()

    def items(self, content: bytes, links: list[Link]) -> list[Item]:
        rules = [[list(map(term_in, side)) for side in split_rule(line)] for line in content.decode().split("\n")[1:-1]]
        pairs = dict.fromkeys((term, other) for sides in rules for term in sides[0] for other in sides[-1])
        if stuck := dict.fromkeys(term for term, _ in pairs if re.search(r"[/\\%;]|^\.+$", term)):
            self.warnings.append(f"These find no synonyms, as Solr could never delete their rules: {', '.join(stuck)}.")
        return [list(pair) for pair in pairs if pair[0] not in stuck]

    def links(self, items: list[Item]) -> list[Link]:
        return [live_link([term], others) for term, others in map_of(items).items()]

    def file(self, items: list[Item]) -> tuple[str, str]:
        return ".json", json.dumps({"synonymMappings": {"managedMap": map_of(items)}}, ensure_ascii=False, indent=1)


def connect(address: Address) -> Index:
    """The collection, as one or the other kind."""
    collection = _WithFile(Server(address, lambda key: {"Authorization": f"Bearer {key}"}))
    with suppress(SynetError):
        if "managed" in collection.choose_rules()[1].filter:
            return _WithResource(collection.server)
    return collection
