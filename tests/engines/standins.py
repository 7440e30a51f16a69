"""Stand-ins for Elasticsearch, Typesense and Algolia, after their API references, and a proxy that makes calls fail."""

import json
import re
import threading
import urllib.error
import urllib.request
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

KEY = "s3cr3t-key-0123"


@contextmanager
def serving(app, tls=None):
    """Serve `app.answer(method, target, headers, content) -> (status, content)` on loopback. None hangs up."""

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if reply := app.answer(self.command, self.path, self.headers, content):
                self.send_response(reply[0])
                self.send_header("Content-Length", str(len(reply[1])))
                self.end_headers()
                self.wfile.write(reply[1])

        do_GET = do_PUT = do_POST = do_PATCH = do_DELETE = answer

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        app.url = f"http{'s' * bool(tls)}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield app
        finally:
            server.shutdown()


class Proxy:
    """Passes calls on to an engine. `fault(call, forward)` may answer in its place."""

    def __init__(self, upstream):
        self.upstream, self.calls, self.fault = upstream, [], lambda call, forward: forward()

    def answer(self, method, target, headers, content):
        def forward(content=content):
            request = urllib.request.Request(self.upstream + target, content or None, dict(headers), method=method)
            request.remove_header("Content-length")
            try:
                reply = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
            except urllib.error.HTTPError as error:
                reply = error
            with reply:
                return reply.status, reply.read()

        self.calls.append(f"{method} {target}")
        return self.fault(self.calls[-1], forward)


class StandIn:
    """One index, `shop`. A route gives None for what is not there."""

    index = "shop"

    def answer(self, method, target, headers, content):
        if headers.get(self.KEY_HEADER[0]) != self.KEY_HEADER[1]:
            return 401, json.dumps({"message": f"Invalid key {headers.get(self.KEY_HEADER[0])}"}).encode()
        parts = urlsplit(target)
        body = json.loads(content) if content else {}
        reply = self.route(f"{method} {unquote(parts.path)}", dict(parse_qsl(parts.query)), body)
        if reply is None:
            return 404, b'{"message": "Not found"}'
        return 200, reply if isinstance(reply, bytes) else json.dumps(reply).encode()

    def search(self, query, synonyms=True):
        terms = {query.strip('"')}.union(*(to for start, to in self.rules() if synonyms and query in start))
        return {text for text in self.documents if any(f" {term} " in f" {text} " for term in terms)}


class Elasticsearch(StandIn):
    KEY_HEADER = "Authorization", f"ApiKey {KEY}"

    def open_shop(self, documents, own):
        self.documents, self.sets = documents, {"words": [{"id": "mine", "synonyms": ", ".join(own)}]}
        rules = {"type": "synonym_graph", "synonyms_set": "words", "updateable": "true"}
        analyzer = {"tokenizer": "standard", "filter": ["lowercase", "rules"]}
        self.analysis = {"filter": {"rules": rules}, "analyzer": {"default_search": analyzer}}

    def rules(self):
        names = [own["synonyms_set"] for own in self.analysis.get("filter", {}).values()]
        sides = [rule["synonyms"].split(" => ") for name in names for rule in self.sets[name]]
        return [(rule[0].split(", "), rule[-1].split(", ")) for rule in sides]

    def route(self, call, query, body):
        name = call.rpartition("/")[2]
        if call == "GET /":
            return {"version": {"number": "8.17.0"}}
        if call == "GET /shop":
            mappings = {"properties": {"text": {"type": "text"}}}
            return {"shop": {"settings": {"index": {"analysis": self.analysis}}, "mappings": mappings}}
        if call.startswith("GET /_synonyms/") and name in self.sets:
            start, size = int(query.get("from", 0)), int(query.get("size", 10))
            assert start + size <= 10_000
            return {"count": len(self.sets[name]), "synonyms_set": self.sets[name][start : start + min(size, 700)]}
        if call.startswith("PUT /_synonyms/"):
            assert len(body["synonyms_set"]) <= 10_000
            self.sets[name] = sorted(body["synonyms_set"], key=lambda rule: rule["id"])
            return {"result": "updated", "reload_analyzers_details": {"_shards": {"total": 1, "failed": 0}}}
        if call in ("POST /shop/_close", "POST /shop/_open", "GET /_cluster/health/shop"):
            self.is_closed = call.endswith("_close")
            return {"acknowledged": True}
        if call == "PUT /shop/_settings":
            self.analysis = body["analysis"]
            assert self.is_closed
            assert all(own["synonyms_set"] in self.sets for own in self.analysis["filter"].values())
            return {"acknowledged": True}
        if call == "POST /shop/_analyze":
            terms = {body["text"]}.union(*(to for start, to in self.rules() if body["text"] in start))
            return {"tokens": [{"token": word} for term in terms for word in term.split()]}
        if call == "POST /_search":
            start = body.get("search_after", [-1])[0] + 1
            hits = [{"_id": str(n), "_source": {"text": text}, "sort": [n]} for n, text in enumerate(self.documents)]
            return {"pit_id": body["pit"]["id"], "hits": {"hits": hits[start : start + body["size"]]}}
        return {"POST /shop/_pit": {"id": "p1"}, "DELETE /_pit": {}, "POST /shop/_search": {"hits": {}}}.get(call)


class Typesense(StandIn):
    KEY_HEADER = "X-TYPESENSE-API-KEY", KEY

    def open_shop(self, documents, own):
        self.documents, self.sets = documents, {"words": [{"id": "mine", "synonyms": own}]}
        fields = [{"name": "text", "type": "string", "locale": "en"}]
        self.schema = {"name": "shop", "fields": fields, "synonym_sets": ["words"], "token_separators": ["-"]}

    def rules(self):
        items = [item for name in self.schema["synonym_sets"] for item in self.sets[name]]
        items = [item for item in items if item.get("locale") == "en" or item["id"] == "mine"]
        return [([item["root"]] if item.get("root") else item["synonyms"], item["synonyms"]) for item in items]

    def route(self, call, query, body):
        name = call.rpartition("/")[2]
        if call in ("GET /collections/shop", "PATCH /collections/shop"):
            self.schema |= body
            assert set(self.schema["synonym_sets"]) <= set(self.sets)
            return self.schema
        if call.startswith("PUT /synonym_sets/"):
            self.sets[name] = body["items"]
        if call.startswith("DELETE /synonym_sets/"):
            return self.sets.pop(name, None)
        if "/synonym_sets/" in call and name in self.sets:
            return {"name": name, "items": [{"root": ""} | item for item in self.sets[name]]}
        if call == "GET /collections/shop/documents/search":
            assert query["enable_analytics"] == "false"
            return {"found": len(self.search(query["q"]))}
        if call == "GET /analytics/rules":
            return [{"type": "popular_queries", "collection": "shop", "params": {"destination_collection": "asked"}}]
        exports = {
            "GET /collections/shop/documents/export": [{"id": str(n), "text": t} for n, t in enumerate(self.documents)],
            "GET /collections/asked/documents/export": [{"q": "couch", "count": 7}],
        }
        return "\n".join(map(json.dumps, exports[call])).encode() if call in exports else None


class Algolia(StandIn):
    """A write is applied only when its task has been asked after twice."""

    KEY_HEADER = "x-algolia-api-key", KEY

    def open_shop(self, documents, own):
        self.documents, self.tasks, self.polls = documents, [], 0
        self.synonyms = {
            "mine": {"objectID": "mine", "type": "synonym", "synonyms": own},
            "streets": {"objectID": "streets", "type": "placeholder", "placeholder": "<n>", "replacements": ["1"]},
        }

    def rules(self):
        synonyms = [item for item in self.synonyms.values() if "synonyms" in item]
        return [([item["input"]] if "input" in item else item["synonyms"], item["synonyms"]) for item in synonyms]

    def route(self, call, query, body):
        call = call.replace("/1/indexes/shop/", "", 1)
        if call == "POST synonyms/search":
            marked = [item | {"type": item["type"].lower(), "_highlightResult": {}} for item in self.synonyms.values()]
            start = body["page"] * body["hitsPerPage"]
            return {"hits": marked[start : start + body["hitsPerPage"]], "nbHits": len(marked)}
        if call == "POST synonyms/batch" or call.startswith("DELETE synonyms/"):
            assert "replaceExistingSynonyms" not in query
            self.tasks.append({item["objectID"]: item for item in body} or {call.rpartition("/")[2]: None})
            return {"taskID": len(self.tasks)}
        if re.fullmatch(r"GET task/\d+", call):
            self.polls += 1
            while self.polls % 2 == 0 and self.tasks:
                self.synonyms = {name: item for name, item in (self.synonyms | self.tasks.pop(0)).items() if item}
            return {"status": "notPublished" if self.tasks else "published"}
        if call == "POST query":
            assert body["analytics"] is False
            return {"nbHits": len(self.search(body["query"], body["synonyms"]))}
        if call == "POST browse":
            start = int(body.get("cursor", 0))
            hits = [{"objectID": str(n), "text": text} for n, text in enumerate(self.documents)][start : start + 1000]
            return {"hits": hits} | ({"cursor": str(start + 1000)} if start + 1000 < len(self.documents) else {})
        searches = {"searches": [{"search": "couch", "count": 7}]}
        return {
            "GET settings": {"replicas": []},
            "GET /2/searches": searches,
            "GET /2/searches/noResults": searches,
        }.get(call)
