import base64
import json

import pytest
from fastapi.testclient import TestClient

from synet.records import SynonymSet
from synet.review import create_app

TOKEN = "0123456789abcdef"
ACCEPT = {"change": {"action": "accept", "left": ["lorry"], "right": ["truck"]}}


@pytest.fixture(scope="module")
def project(run, tmp_path_factory):
    return run(tmp_path_factory.mktemp("served"))


@pytest.fixture(scope="module")
def client(project):
    with TestClient(create_app(project.folder, hosts=["review.example"]), base_url="http://127.0.0.1:8765") as client:
        client.headers["Synet-Project"] = project.identity
        yield client


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example:8765"},
        {"Host": "127.0.0.1.other.example"},
        {"Host": "other.example@127.0.0.1"},
        {"Host": "["},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:9999"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(client, project, headers):
    assert client.get("/api/pairs", headers=headers).status_code == 403
    assert client.post("/api/decide", json=ACCEPT, headers=headers).status_code == 403
    assert project.history() == []


@pytest.mark.parametrize("host", ["localhost:9000", "[::1]:8765", "Review.Example"])
def test_its_own_names_are_answered(client, host):
    response = client.get("/api/project", headers={"Host": host, "Origin": f"http://{host}"})
    assert response.json()["counts"]["sets"] == 8
    assert "default-src 'self'" in response.headers["Content-Security-Policy"]


def test_a_token_guards_all_but_the_pages_own_files(project):
    client = TestClient(create_app(project.folder, token=TOKEN), base_url="http://localhost")
    assert client.get("/").status_code == client.get("/static/main.js").status_code == 200
    assert client.get("/api/pairs").status_code == 401
    assert client.post("/api/decide", json=ACCEPT, headers={"Authorization": "Bearer wrong"}).status_code == 401
    assert client.get("/api/pairs", headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 200


def test_listening_beyond_loopback_needs_a_good_token(project, cli):
    assert "needs a token" in cli("review", project.folder, "--host", "0.0.0.0", status=2).stderr
    assert "16 or more" in cli("review", project.folder, "--token", "short", status=2).stderr


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("pairs?status=maybe", "status"),
        ("pairs?after=99999999999999999999", "after"),
        ("threshold?value=nan", "from 0 to 1"),
        ("query?text=car&engine=skos", "not a search engine"),
        ("export?format=nothing", "There is no format"),
        ("term?term=automobil", "Did you mean “automobile”"),
    ],
)
def test_a_bad_request_gets_a_message(client, path, message):
    response = client.get(f"/api/{path}")
    assert response.is_client_error
    assert message in response.json()["error"]


def test_undoing_what_was_never_decided_gets_a_message(client):
    assert "no decision" in client.post("/api/undo", json={"key": "nothing"}).json()["error"]


@pytest.mark.parametrize("named", ["", "another"])
def test_a_write_must_name_this_project(client, project, named):
    response = client.post("/api/decide", json=ACCEPT | {"seen": project.revision}, headers={"Synet-Project": named})
    assert (response.status_code, response.json()["swapped"], project.history()) == (409, True, [])


def test_a_write_must_name_the_revision_that_it_saw(client, project):
    assert "seen" in client.post("/api/decide", json=ACCEPT).json()["error"]
    assert project.history() == []


def test_the_export_is_the_projects_own_file(client, project):
    content = client.get("/api/export?format=solr").json()["content"]
    assert base64.b64decode(content) == (project.folder / "synonyms.txt").read_bytes()


def test_every_format_that_the_page_offers_can_be_downloaded(client):
    offered = client.get("/api/project").json()
    assert all(client.get(f"/api/export?format={name}").json()["content"] for name in offered["endings"])
    assert all(client.get(f"/api/query?text=sofa&engine={name}").json()["parts"] for name in offered["engines"])


def test_a_query_finds_what_the_download_holds_and_every_lost_term_is_named(run, tmp_path):
    project = run(tmp_path, [SynonymSet((f"left{n}", f"right{n}")) for n in range(10_200)], [], [])
    client = TestClient(create_app(project.folder), base_url="http://localhost")
    export = client.get("/api/export?format=elasticsearch").json()
    rules = json.loads(base64.b64decode(export["content"]))["synonyms_set"]
    held = {term for rule in rules for term in rule["synonyms"].split(", ")}
    (lost,) = export["losses"]
    assert len(held) + len(lost["terms"]) == 20_400 > len(held)
    for term in [*lost["terms"][:3], *sorted(held)[:3]]:
        finds = client.get("/api/query", params={"engine": "elasticsearch", "text": term}).json()["finds"]
        assert bool(finds) == (term in held)
