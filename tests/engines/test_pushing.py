"""`push` and `pull`: on real OpenSearch, Solr and Meilisearch, and on stand-ins for the other three."""

import json
import os
import re
import signal
import ssl
import subprocess
from contextlib import ExitStack
from functools import partial
from types import SimpleNamespace

import pytest

import synet
from synet.core.errors import SynetError
from synet.formats import read_synonyms
from synet.records import SynonymSet
from synet.shipping.pulling import pull
from synet.shipping.pushing import push, roll_back

from .standins import KEY, Algolia, Elasticsearch, Proxy, Typesense, serving

DOCUMENTS = SOFA, TV, FRIDGE = ["a sofa", "a television", "a fridge"]
OWN = ["tv", "television"]
STAND_INS = {"elasticsearch": Elasticsearch, "typesense": Typesense, "algolia": Algolia}
KINDS = ["opensearch", "solr", "solr-managed", "meilisearch", *STAND_INS]
WRITES = r"(PUT|PATCH|DELETE) |POST .*(_close|_open|UPLOAD|batch)|.*RELOAD|GET .*/tasks?/"


def open_shop(kind, engine, documents):
    """An index with one rule that someone else wrote."""
    if kind == "opensearch":
        rules = {"type": "synonym_graph", "synonyms": ["# ours", ", ".join(OWN)]}
        analyzer = {"tokenizer": "standard", "filter": ["lowercase", "rules"]}
        engine.create(
            {"settings": {"analysis": {"filter": {"rules": rules}, "analyzer": {"default_search": analyzer}}}},
            documents,
        )
    elif kind == "solr":
        engine.create(b"# ours\ntv, television\n", documents, '<filter name="synonymGraph" synonyms="synonyms.txt"/>')
    elif kind == "solr-managed":
        engine.create(b"", documents, '<filter name="managedSynonymGraph" managed="words"/>')
        engine.call("PUT", f"/solr/{engine.index}/schema/analysis/synonyms/words", dict.fromkeys(OWN, OWN))
        engine.call("GET", f"/solr/admin/collections?action=RELOAD&name={engine.index}")
    elif kind == "meilisearch":
        engine.load([OWN], documents)
    else:
        engine.open_shop(documents, OWN)


@pytest.fixture(autouse=True)
def surroundings(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    for name in STAND_INS:
        monkeypatch.setenv(f"{name.upper()}_API_KEY", KEY)


@pytest.fixture(params=KINDS)
def shop(request):
    kind, name = request.param, request.param.partition("-")[0]
    with ExitStack() as stack:
        engine = stack.enter_context(serving(STAND_INS[name]())) if name in STAND_INS else request.getfixturevalue(name)
        filler = [f"filler {number}" for number in range(1100 * ("pull" in request.node.name))]
        open_shop(kind, engine, DOCUMENTS + filler)
        proxy = stack.enter_context(serving(Proxy(engine.url)))
        place = {"engine": name, "url": proxy.url, "index": engine.index}
        yield SimpleNamespace(
            kind=kind,
            engine=engine,
            proxy=proxy,
            place=place,
            push=partial(push, **place),
            finds=lambda: [bool(engine.search(query)) for query in ("tv", "couch", "icebox")],
        )


def test_pushes_change_only_our_rules_and_roll_back_one_by_one(shop):
    shown = []
    declined = shop.push(["sofa, couch"], confirm=shown.append)
    assert (declined.is_applied, shown[0].removed, shop.finds()) == (False, (), [True, False, False])
    assert not [call for call in shop.proxy.calls if re.match(WRITES, call)]

    first = shop.push(["sofa, couch", "television, tv"])
    assert (first.added, first.probe, shop.finds()) == (declined.added, ("couch", "sofa"), [True, True, False])
    assert "sofa" not in str(json.loads(first.copy.read_text())["before"])
    assert not shop.push(["sofa, couch"]).is_needed

    second = shop.push(["icebox => icebox, fridge"])
    assert (second.removed, shop.finds()) == (first.added, [True, False, True])
    assert "sofa" in str(json.loads(second.copy.read_text())["before"])
    roll_back(**shop.place)
    assert shop.finds() == [True, True, False]
    roll_back(**shop.place)
    assert shop.finds() == [True, False, False]
    with pytest.raises(SynetError, match="No push"):
        roll_back(**shop.place)

    with pytest.raises(SynetError, match=r"has no (index|collection) 'shpo'"):
        shop.push(["sofa, couch"], index="shpo")
    assert not [call for call in shop.proxy.calls if "shpo" in call and not call.startswith("GET")]


def test_a_fault_at_any_step_of_a_push_leaves_the_old_rules_serving(shop):
    """Each step is carried out by the engine, and then reported as failed."""
    shop.push(["sofa, couch"])
    failed = set()

    def fault(call, forward):
        reply, step = forward(), re.sub(r"/\d+$|/(couch|sofa)$", "", call)
        if re.match(WRITES, call) and step not in failed and not struck:
            failed.add(step)
            struck.append(step)
            return 500, b'{"error": "out of disk"}'
        return reply

    shop.proxy.fault = fault
    while True:
        struck = []
        try:
            shop.push(["fridge, icebox"])
            break
        except SynetError as error:
            assert "out of disk" in str(error)
            assert "old rules are back" in str(error)
            assert shop.finds() == [True, True, False], struck
    assert failed
    assert shop.finds() == [True, False, True]


def test_pull_writes_what_mine_reads_and_tells_our_rules_from_the_users(shop, tmp_path):
    shop.push(["sofa, couch"])
    pulled = pull(tmp_path / "shop", **shop.place)
    documents = [json.loads(line) for line in pulled.documents.read_text().splitlines()]
    assert len({document["id"] for document in documents}) == len(documents) == 1103
    assert set(DOCUMENTS) < {document["text"] for document in documents}
    rules, known = ({frozenset(s.terms) for s in read_synonyms(path).sets} for path in (pulled.rules, pulled.known))
    assert (rules, known) == ({frozenset(OWN), frozenset(["sofa", "couch"])}, {frozenset(OWN)})
    logged = shop.kind in ("typesense", "algolia")
    assert pulled.queries.read_text() == "query,count\ncouch,7\n" if logged else pulled.queries is None


@pytest.mark.parametrize("shop", ["meilisearch", "algolia"], indirect=True)
def test_others_rules_go_only_when_asked_and_come_back_with_a_rollback(shop):
    assert shop.push(["sofa, couch"], replace_all=True).kept == 0
    assert shop.finds() == [False, True, False]
    roll_back(**shop.place)
    assert shop.finds() == [True, False, False]


@pytest.mark.parametrize("shop", ["meilisearch"], indirect=True)
def test_a_change_made_while_the_question_waits_is_not_overwritten(shop):
    def meddle(_):
        shop.engine.finish("PUT", "/settings/synonyms", {"icebox": ["fridge"]})
        return True

    with pytest.raises(SynetError, match=r"Someone has just changed.*Nothing was changed"):
        shop.push(["sofa, couch"], confirm=meddle)
    assert shop.finds() == [False, False, True]


@pytest.mark.parametrize("shop", ["opensearch"], indirect=True)
def test_a_signal_while_the_index_is_closed_leaves_it_open(shop):
    def fault(call, forward):
        reply = forward()
        if call.endswith("_close") and shop.proxy.calls.count(call) == 1:
            os.kill(os.getpid(), signal.SIGTERM)
        return reply

    shop.proxy.fault = fault
    with pytest.raises(SynetError, match=r"cut short.*\n.*old rules are back"):
        shop.push(["sofa, couch"], confirm=lambda change: "closed" in " ".join(change.warnings))
    assert shop.finds() == [True, False, False]


@pytest.mark.parametrize("shop", ["opensearch"], indirect=True)
def test_after_an_outage_in_mid_push_a_rollback_opens_the_index(shop):
    shop.proxy.fault = lambda call, forward: (500, b"") if shop.proxy.calls[-1].endswith("_open") else forward()
    with pytest.raises(SynetError, match=r"(?s)may be CLOSED.*NOT be put back.*--rollback"):
        shop.push(["sofa, couch"])
    shop.proxy.fault = lambda call, forward: forward()
    roll_back(**shop.place)
    assert shop.finds() == [True, False, False]


@pytest.mark.parametrize("shop", ["opensearch", "algolia"], indirect=True)
def test_a_key_that_may_only_read_raises_no_alarm(shop):
    shop.proxy.fault = lambda call, forward: (403, b"") if re.match(WRITES, call) else forward()
    with pytest.raises(SynetError, match=r"status 403.*_API_KEY.*\nNothing was changed"):
        shop.push(["sofa, couch"])


@pytest.mark.parametrize("shop", ["solr"], indirect=True)
def test_solr_gets_its_old_file_back_when_a_reload_fails_with_status_200(shop):
    spoilt = iter([b"a => b => c\n"])
    shop.proxy.fault = lambda call, forward: (
        forward(bad) if "UPLOAD" in call and (bad := next(spoilt, None)) else forward()
    )
    with pytest.raises(SynetError, match=r"could not reload.*\n.*old rules are back"):
        shop.push(["sofa, couch"])
    shop.proxy.fault = lambda call, forward: forward()
    # This filter splits its rules at spaces alone, and keeps their case.
    shop.push(["Ice-Box, fridge"])
    assert (shop.engine.search("ice-box"), shop.engine.search("tv")) == ({FRIDGE}, {TV})


@pytest.mark.parametrize("shop", ["elasticsearch"], indirect=True)
def test_passing_faults_are_retried_and_rules_that_do_nothing_are_taken_back(shop):
    trouble = iter([(503, b""), None])
    shop.proxy.fault = lambda call, forward: (
        next(trouble, False) if call == "GET /shop" and len(shop.proxy.calls) < 3 else forward()
    )
    shop.push(["sofa, couch"])
    shop.engine.rules = list
    with pytest.raises(SynetError, match="a search for 'fridge' does not find 'icebox'"):
        shop.push(["fridge, icebox"])
    assert sorted(rule["synonyms"] for rule in shop.engine.sets["words"]) == ["couch, sofa", "tv, television"]


@pytest.mark.parametrize("shop", ["elasticsearch", "algolia"], indirect=True)
def test_a_full_index_is_read_to_its_last_page_and_mined_rules_make_room(shop):
    mined = [SynonymSet((f"a{number}", f"b{number}"), given=()) for number in range(10_050)]
    done = shop.push([*mined, SynonymSet(("sofa", "couch"))])
    assert (done.kept + len(done.added), {loss.mined for loss in done.losses}) == (10_000, {True})
    assert shop.finds() == [True, True, False]


def test_an_index_without_synonyms_gets_them_in_each_of_its_analyzers(opensearch):
    fields = {"text": {"type": "text", "analyzer": "english", "fields": {"plain": {"type": "text"}}}}
    opensearch.create({"settings": {}, "mappings": {"properties": fields}}, ["the hague", "den haag", "two sofas"])
    place = {"engine": "opensearch", "url": opensearch.url, "index": opensearch.index}
    push(["sofa, couch", "the hague, den haag"], **place)
    assert opensearch.search("couch") == {"two sofas"}
    assert opensearch.search("the hague") == opensearch.search("den haag") == {"the hague", "den haag"}
    assert not push(["sofa, couch", "the hague, den haag"], **place).is_needed


@pytest.mark.parametrize("shop", ["elasticsearch"], indirect=True)
def test_elasticsearch_gets_a_set_before_its_index_names_one(shop):
    shop.engine.analysis = {}
    shop.push(["sofa, couch"])
    assert (shop.finds(), shop.engine.is_closed) == ([False, True, False], False)
    assert "closed" not in " ".join(shop.push(["fridge, icebox"]).warnings)


def test_pull_mine_and_push_make_a_search_find_more(meilisearch, tmp_path):
    stated = [
        "The chickpea, also known as the garbanzo bean, is a legume.",
        "A chickpea, also called a garbanzo bean, is round.",
    ]
    meilisearch.load([OWN], [*stated, "chickpea flour", TV])
    place = {"engine": "meilisearch", "url": meilisearch.url, "index": meilisearch.index}
    assert "chickpea flour" not in meilisearch.search("garbanzo bean")
    pulled = pull(tmp_path / "shop", **place)
    project = synet.mine(
        pulled.documents, tmp_path / "project", known=pulled.known, **{"encoder": "none", "language": "en"}
    )
    push(project, **place)
    assert "chickpea flour" in meilisearch.search("garbanzo bean")
    assert meilisearch.search("tv") == {TV}


def test_rules_that_the_analyzer_refuses_are_found_before_the_index_is_closed(opensearch):
    filters = {"long": {"type": "length", "min": 3}, "rules": {"type": "synonym_graph", "synonyms": ["# none"]}}
    analyzer = {"tokenizer": "standard", "filter": ["long", "rules"]}
    opensearch.create({"settings": {"analysis": {"filter": filters, "analyzer": {"default_search": analyzer}}}}, [])
    with serving(Proxy(opensearch.url)) as proxy, pytest.raises(SynetError, match="Nothing was changed"):
        push(["tv, television"], engine="opensearch", url=proxy.url, index=opensearch.index)
    assert not [call for call in proxy.calls if re.match(WRITES, call)]


def test_user_behavior_insights_are_pulled_as_they_are(opensearch, tmp_path):
    opensearch.load([OWN], DOCUMENTS)
    logged = {
        "ubi_queries": {"query_id": "1", "user_query": "tv"},
        "ubi_events": {"query_id": "1", "action_name": "click"},
    }
    for name, record in logged.items():
        opensearch.call("POST", f"/{name}/_doc?refresh=true", record)
    try:
        pulled = pull(tmp_path / "shop", engine="opensearch", url=opensearch.url, index=opensearch.index)
    finally:
        opensearch.call("DELETE", "/ubi_queries,ubi_events")
    assert [json.loads(path.read_text()) for path in (pulled.queries, pulled.clicks)] == list(logged.values())


@pytest.mark.parametrize("shop", ["typesense"], indirect=True)
def test_keys_reach_no_message_and_no_file(shop, tmp_path, monkeypatch):
    shop.push(["sofa, couch"])
    pull(tmp_path / "shop", **shop.place)
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and KEY in path.read_text()]
    monkeypatch.setenv("TYPESENSE_API_KEY", "wr0ng")
    for url in (shop.proxy.url, shop.proxy.url.replace("//", "//me:wr0ng@"), f"{shop.proxy.url}?key=wr0ng"):
        with pytest.raises(SynetError, match="TYPESENSE_API_KEY") as caught:
            shop.push(["sofa, couch"], url=url)
        assert "wr0ng" not in str(caught.value)


def test_tls_is_verified(tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = (
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=t -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(["openssl", *request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with serving(Typesense(), tls) as engine:
        engine.open_shop(DOCUMENTS, OWN)
        place = {"engine": "typesense", "url": engine.url, "index": "shop"}
        with pytest.raises(SynetError, match="--ca-file"):
            push(["sofa, couch"], **place)
        assert push(["sofa, couch"], ca_file=certificate, **place).is_applied


@pytest.mark.parametrize("shop", ["meilisearch"], indirect=True)
def test_the_commands(shop, cli, tmp_path):
    (source := tmp_path / "synonyms.txt").write_text("couch => couch, sofa\n")
    place = [f"--{name}={value}" for name, value in shop.place.items()]
    assert cli("push", source, *place, stdin="", status=1).stdout == "+ couch finds sofa\n"
    assert "'couch' finds 'sofa'" in cli("push", source, *place, stdin="y\n").stderr
    assert "known.json -o PROJECT" in cli("pull", *place, "-o", tmp_path / "shop").stderr
    undone = cli("push", "--rollback", "--yes", "--json", *place)
    assert (json.loads(undone.stdout), shop.finds()) == (
        {"kind": "removed", "rule": "couch finds sofa"},
        [True, False, False],
    )
