"""Real search engines on loopback, each behind the same two calls: `load` an export with documents, and `search`."""

import io
import json
import os
import pwd
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import urllib.error
import urllib.parse
import urllib.request
import zipfile
from contextlib import contextmanager
from pathlib import Path

from synet.shipping.exporting import render_synonyms

PREFIX = Path(os.environ.get("SYNET_ENGINES", "/opt/synet-engines"))


class NotInstalled(Exception):
    pass


class Refused(Exception):
    """The engine did not take what it was sent."""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def unprivileged():
    """OpenSearch and PostgreSQL refuse to run as root."""
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []} if os.geteuid() == 0 else {}


@contextmanager
def scratch(program):
    if not program.exists():
        raise NotInstalled(f"there is no {program}: run .ci/install-engines")
    with tempfile.TemporaryDirectory(prefix="synet-engine-") as folder:
        os.chown(folder, unprivileged().get("user", -1), -1)
        yield Path(folder)


@contextmanager
def running(command, folder, is_ready, env=None):
    with (folder / "output.log").open("w") as log:
        options = {"cwd": folder, "env": os.environ | (env or {}), "stdout": log, "stderr": log, **unprivileged()}
        process = subprocess.Popen(list(map(str, command)), stdin=subprocess.DEVNULL, **options)
    try:
        for _ in range(1500):
            if process.poll() is not None or is_ready():
                break
            time.sleep(0.2)
        if not is_ready():
            raise RuntimeError(f"{command[0]} did not start:\n{(folder / 'output.log').read_text()[-3000:]}")
        yield
    finally:
        process.send_signal(signal.SIGINT)
        try:
            process.wait(20)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


class HttpEngine:
    def __init__(self):
        self.port, self.loads = free_port(), 0

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def index(self):
        """The one that was made last."""
        return f"test{self.loads}"

    def call(self, method, path, body=None):
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        request = urllib.request.Request(self.url + path, data, {"Content-Type": "application/json"}, method=method)
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=300) as response:
                return json.load(response)
        except urllib.error.HTTPError as error:
            raise Refused(error.read().decode()) from None

    def search_all(self, queries):
        return list(map(self.search, queries))

    def answers(self, path):
        try:
            self.call("GET", path)
        except (OSError, Refused):
            return False
        return True


class OpenSearch(HttpEngine):
    def load(self, synonyms, documents=(), format="opensearch", **options):
        """Any format but `opensearch` is read from a file, as Solr and Elasticsearch read theirs."""
        content, losses = render_synonyms(synonyms, format, **options)
        if format == "opensearch":
            self.create(json.loads(content), documents)
        else:
            self.load_file(content, documents, format)
        return losses

    def load_file(self, content, documents=(), format="solr", before=()):
        name = f"synonyms-{self.loads}.txt"
        (self.config / name).write_bytes(content)
        rules = {"type": "synonym_graph", "synonyms_path": name, "format": format, "lenient": False}
        chain = {"tokenizer": "standard", "filter": ["lowercase", *before]}
        analyzers = {"default": chain, "default_search": chain | {"filter": [*chain["filter"], "rules"]}}
        self.create({"settings": {"analysis": {"filter": {"rules": rules}, "analyzer": analyzers}}}, documents)

    def create(self, body, documents):
        self.loads += 1
        body["settings"]["number_of_replicas"] = 0
        self.call("PUT", f"/test{self.loads}", body)
        if documents:
            rows = (row for text in documents for row in ({"index": {}}, {"text": text}))
            lines = "".join(json.dumps(row) + "\n" for row in rows).encode()
            assert not self.call("POST", f"/test{self.loads}/_bulk?refresh=true", lines)["errors"]

    def search(self, query):
        body = {"size": 100, "query": {"match": {"text": {"query": query, "operator": "and"}}}}
        return {hit["_source"]["text"] for hit in self.call("POST", f"/test{self.loads}/_search", body)["hits"]["hits"]}

    def tokens(self, text, *filters):
        analysed = self.call(
            "POST", "/_analyze", {"tokenizer": "standard", "filter": ["lowercase", *filters], "text": text}
        )
        return tuple(token["token"] for token in analysed["tokens"])


@contextmanager
def opensearch(heap="400m"):
    home, engine = PREFIX / "libexec/opensearch", OpenSearch()
    with scratch(home / "bin/opensearch") as folder:
        engine.config = shutil.copytree(home / "config", folder / "config")
        os.chown(engine.config, unprivileged().get("user", -1), -1)
        given = (engine.config / "jvm.options").read_text().splitlines()
        kept = [line for line in given if not any(word in line for word in ("logs/", "G1", "-Xm", "HeapDump"))]
        frugal = [f"-Xms{heap}", f"-Xmx{heap}", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]
        (engine.config / "jvm.options").write_text("\n".join(kept + frugal) + "\n")
        settings = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": engine.port,
            "transport.port": free_port(),
            "path.data": folder / "data",
            "path.logs": folder / "logs",
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
        env = {
            "OPENSEARCH_PATH_CONF": engine.config,
            "OPENSEARCH_JAVA_HOME": PREFIX / "lib/jvm",
            "OPENSEARCH_TMPDIR": folder,
        }
        command = [home / "bin/opensearch", *(f"-E{name}={value}" for name, value in settings.items())]
        with running(command, folder, lambda: engine.answers("/_cluster/health?wait_for_status=yellow"), env):
            yield engine


class Solr(HttpEngine):
    RECIPE = """<filter name="synonymGraph" synonyms="synonyms.txt" ignoreCase="true"
        tokenizerFactory="solr.StandardTokenizerFactory"/>"""

    def load(self, synonyms, documents=(), **options):
        content, losses = render_synonyms(synonyms, "solr", **options)
        self.create(content, documents)
        return losses

    def create(self, rules, documents, filters=RECIPE, both=""):
        """A collection with these query `filters`, and after them those that `both` analyzers have."""
        self.loads += 1
        start = '<tokenizer name="standard"/><filter name="lowercase"/>'
        schema = f"""<schema name="test" version="1.7"><uniqueKey>id</uniqueKey>
            <field name="id" type="string" required="true"/><field name="_version_" type="long"/>
            <field name="text" type="text"/>
            <fieldType name="string" class="solr.StrField"/><fieldType name="long" class="solr.LongPointField"/>
            <fieldType name="text" class="solr.TextField" autoGeneratePhraseQueries="true">
              <analyzer type="index">{start}{both}</analyzer><analyzer type="query">{start}{filters}{both}</analyzer>
            </fieldType></schema>"""
        settings = """<config><luceneMatchVersion>LATEST</luceneMatchVersion>
            <schemaFactory class="ClassicIndexSchemaFactory"/><updateHandler><updateLog/></updateHandler>
            <requestHandler name="/select" class="solr.SearchHandler"/></config>"""
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            for name, content in {
                "schema.xml": schema,
                "solrconfig.xml": settings,
                "synonyms.txt": rules or b"#",
            }.items():
                archive.writestr(name, content)
        self.call("POST", f"/solr/admin/configs?action=UPLOAD&name={self.index}", packed.getvalue())
        self.call(
            "GET",
            f"/solr/admin/collections?action=CREATE&name={self.index}&numShards=1&collection.configName={self.index}",
        )
        rows = [{"id": str(number), "text": text} for number, text in enumerate(documents)]
        self.call("POST", f"/solr/{self.index}/update?commit=true", rows)

    def search(self, query):
        asked = urllib.parse.urlencode(
            {"q": re.sub(r"([^\w ])", r"\\\1", query), "df": "text", "q.op": "AND", "rows": 100}
        )
        return {hit["text"] for hit in self.call("GET", f"/solr/{self.index}/select?{asked}")["response"]["docs"]}


@contextmanager
def solr(heap="400m"):
    """SolrCloud, with its own ZooKeeper."""
    home, engine = PREFIX / "libexec/apache-solr", Solr()
    with scratch(home / "bin/solr") as folder:
        shutil.copy(home / "server/solr/solr.xml", folder)
        keeper = f"\nclientPort={free_port()}\nclientPortAddress=127.0.0.1\nforceSync=no\n"
        (folder / "zoo.cfg").write_text((home / "server/solr/zoo.cfg").read_text() + keeper)
        env = {
            "SOLR_JAVA_HOME": PREFIX / "lib/jvm",
            "SOLR_LOGS_DIR": folder / "logs",
            "SOLR_PID_DIR": folder,
            "SOLR_HOST_BIND": "127.0.0.1",
            "SOLR_SECURITY_MANAGER_ENABLED": "false",
            "STOP_PORT": str(free_port()),
            "GC_TUNE": "-XX:+UseSerialGC -XX:TieredStopAtLevel=1",
        }
        command = [home / "bin/solr", "start", "-f", "-p", engine.port, "-m", heap, "--solr-home", folder]
        with running([*command, "--host", "127.0.0.1"], folder, lambda: engine.answers("/solr/admin/info/health"), env):
            yield engine


class Meilisearch(HttpEngine):
    def finish(self, method, path, body):
        task = self.call(method, f"/indexes/test{self.loads}{path}", body)["taskUid"]
        while (state := self.call("GET", f"/tasks/{task}"))["status"] in ("enqueued", "processing"):
            time.sleep(0.05)
        if state["status"] != "succeeded":
            raise Refused(state["error"])

    def load(self, synonyms, documents=(), **options):
        content, losses = render_synonyms(synonyms, "meilisearch", **options)
        self.loads += 1
        self.finish("PATCH", "/settings", {"typoTolerance": {"enabled": False}, "searchableAttributes": ["text"]})
        self.finish("PUT", "/settings/synonyms", content)
        self.finish("POST", "/documents?primaryKey=id", [{"id": n, "text": text} for n, text in enumerate(documents)])
        return losses

    def search(self, query):
        # The space keeps the last word from matching as a prefix. Quotes would ask for an exact phrase.
        body = {"q": query.replace('"', "") + " ", "matchingStrategy": "all", "limit": 100}
        return {hit["text"] for hit in self.call("POST", f"/indexes/test{self.loads}/search", body)["hits"]}


@contextmanager
def meilisearch():
    program, engine = PREFIX / "bin/meilisearch", Meilisearch()
    with scratch(program) as folder:
        command = [program, "--no-analytics", "--http-addr", f"127.0.0.1:{engine.port}"]
        with running(command, folder, lambda: engine.answers("/health")):
            yield engine


class PostgreSQL:
    DICTIONARIES = (
        ("postgres-synonym", ".syn", "TEMPLATE = synonym, SYNONYMS = {}"),
        ("postgres-thesaurus", ".ths", "TEMPLATE = thesaurus, DICTFILE = {}, DICTIONARY = {}"),
    )

    def __init__(self, psql, dictionaries):
        self.port, self.loads, self.psql, self.dictionaries = free_port(), 0, psql, dictionaries

    def sql(self, statements):
        command = [
            self.psql,
            "-XAtq",
            "-v",
            "ON_ERROR_STOP=1",
            "-h",
            "127.0.0.1",
            "-p",
            str(self.port),
            "-U",
            "postgres",
        ]
        done = subprocess.run(command, input=statements, capture_output=True, text=True)
        if done.returncode:
            raise Refused(done.stderr)
        return done.stdout.splitlines()

    def answers(self):
        try:
            return self.sql("SELECT 1") == ["1"]
        except Refused:
            return False

    def load(self, synonyms, documents=(), format="postgres-thesaurus", **options):
        content, losses = render_synonyms(synonyms, format, **options)
        self.loads += 1
        name = f"test{self.loads}"
        ending, template = next(rest for own, *rest in self.DICTIONARIES if own == format)
        (self.dictionaries / f"{name}{ending}").write_bytes(content)
        stem = f"{name}_stem" if getattr(options.get("analyzer"), "stops_last", False) else "english_stem"
        rows = "".join(
            f"INSERT INTO {name} VALUES ($q${text}$q$, to_tsvector('{name}', $q${text}$q$));" for text in documents
        )
        self.sql(f"""
            CREATE TEXT SEARCH DICTIONARY {name}_stem (TEMPLATE = snowball, LANGUAGE = english);
            CREATE TEXT SEARCH DICTIONARY {name} ({template.format(name, stem)});
            CREATE TEXT SEARCH CONFIGURATION {name} (COPY = english);
            ALTER TEXT SEARCH CONFIGURATION {name} ALTER MAPPING
                FOR asciiword, word, numword, asciihword, hword, numhword, hword_asciipart, hword_part,
                    hword_numpart, uint
                WITH {name}, english_stem;
            CREATE TABLE {name} (text text, words tsvector); {rows}
        """)
        return losses

    def search(self, query):
        return self.search_all([query])[0]

    def search_all(self, queries):
        """In one connection, since each connection reads the dictionary anew."""
        name = f"test{self.loads}"
        select = f"SELECT to_json(ARRAY(SELECT text FROM {name} WHERE words @@ plainto_tsquery('{name}', $q${{}}$q$)));"
        return [set(json.loads(line)) for line in self.sql("\n".join(map(select.format, queries)))]


@contextmanager
def postgresql():
    """PostgreSQL looks for dictionaries relative to its program, so a copy of it keeps ours out of the system's."""
    installed = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=Path("/usr/lib/postgresql/bin/initdb"))
    with scratch(installed) as folder:
        version = installed.parent.parent
        programs = folder / version.relative_to("/") / "bin"
        programs.mkdir(parents=True)
        shutil.copy(version / "bin/postgres", programs)
        (programs.parent / "lib").symlink_to(version / "lib")
        shared = Path("usr/share/postgresql") / version.name
        shutil.copytree("/" / shared, folder / shared, ignore=shutil.ignore_patterns("man", "extension"))
        initdb = [
            installed,
            "-D",
            folder / "data",
            "-U",
            "postgres",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--locale=C.UTF-8",
            "-N",
        ]
        subprocess.run(initdb, check=True, capture_output=True, cwd=folder, **unprivileged())
        engine = PostgreSQL(version / "bin/psql", folder / shared / "tsearch_data")
        command = [programs / "postgres", "-D", folder / "data", "-h", "127.0.0.1", "-p", engine.port, "-k", "", "-F"]
        with running(command, folder, engine.answers):
            yield engine
