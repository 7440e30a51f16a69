import json

import pytest

from synet import InputError, SynetError
from synet.search import LogReader, QueryLog


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def read(tmp_path, queries=None, clicks=None):
    reader = LogReader()
    for name, content in (("queries.txt", queries), ("clicks.txt", clicks)):
        if content is not None:
            (tmp_path / name).write_text(content)
            reader.read(tmp_path / name, clicks=name == "clicks.txt")
    return reader.log()


@pytest.mark.parametrize(
    "content",
    [
        "time,query,results_count\n2031-03-01 09:00,lamp,0\n2031-03-01 09:05,Lamp,0\n2031-03-02 11:00,rug,870\n",
        "Num results;Search term;Date\n0;lamp;1.3.2031\n0;lamp;1.3.2031\n870;rug;2.3.2031\n",
        "hits\tkeyword\tsearches\n0\tlamp\t2\n870\trug\t1\n",
        "query,count\nlamp,0\nlamp,0\nrug,870\n",
        "date,search_term,searches with results,total searches\n2031-03-01,lamp,0,1\n2031-03-02,lamp,0,1\n,rug,1,1\n",
        "2031-03-01T09:00:00Z\tlamp\n2031-03-01T09:05:00Z\tlamp\n2031-03-02T11:00:00Z\trug\n",
        '{"searches": [{"search": "lamp", "count": 2, "nbHits": 0}, {"search": "rug", "count": 1, "nbHits": 870}]}',
        '{"lamp": 2, "rug": 1}',
    ],
)
def test_a_count_of_results_is_no_count_of_searches(tmp_path, content):
    assert read(tmp_path, content).counts == {"lamp": 2, "rug": 1}


@pytest.mark.parametrize("name", ["log.txt", "log.csv", "log.tsv"])
def test_under_a_header_of_one_column_a_comma_is_part_of_a_query(tmp_path, name):
    (tmp_path / name).write_text("query\nlamp\nrug, red\nlamp\n")
    assert QueryLog.read(tmp_path / name).counts == {"lamp": 2, "rug, red": 1}


def test_personal_queries_are_dropped_and_products_kept():
    personal = ["jo.bloggs@example.com", "+44 20 7946 0958", "(555) 010-4477", "order #88213", "12 Acacia Avenue"]
    personal += ["4111 1111 1111 1111", "where is 112-8846521-0098231", "Lindenstraße 14", "740 evergreen terrace"]
    products = [
        "3/4 inch street elbow",
        "2 way switch",
        "dcd771c2",
        "1/2 in drive socket",
        "12000 btu",
        "100 ct lights",
    ]
    log = QueryLog.read(personal + products)
    assert (list(log.counts), log.personal) == (products, len(personal))


@pytest.mark.parametrize(
    "content",
    [
        "lamp\tP1\t3\nrug\tP2\t1\n",
        "Clicks,Product ID,Search query\n2,P1,lamp\n1,P1,Lamp\n1,P2,rug\n0,P3,rug\n4,,Total\n",
    ],
)
def test_a_table_of_clicks(tmp_path, content):
    log = read(tmp_path, "lamp\nlamp\n", content)
    assert log.clicks == {("lamp", "P1"): 3, ("rug", "P2"): 1}
    assert log.counts == {"lamp": 2, "rug": 1}


def test_ubi_events_are_joined_to_their_queries(tmp_path):
    def event(action, document):
        attributes = {"object": {"object_id": document}, "position": {"ordinal": 1}}
        return {"action_name": action, "query_id": "q2", "session_id": "s", "event_attributes": attributes}

    def query(name, text, second):
        fields = {"query_id": name, "client_id": "c", "timestamp": f"2031-03-01T09:00:{second}Z"}
        return fields | {"user_query": text, "query": '{"match_all": {}}', "query_response_hit_ids": ["P1"]}

    events = lines(event("impression", "P9"), event("click", 7), {"_source": event("add_to_cart", 7)})
    log = read(tmp_path, lines(query("q2", "sofa", 40), query("q1", "couch", 10)), events)
    assert (log.counts, log.clicks) == ({"sofa": 1, "couch": 1}, {("sofa", "7"): 2})
    assert log.rewordings == {("couch", "sofa"): 1}


def test_only_queries_close_together_in_one_session_are_rewordings(tmp_path):
    rows = ["a,1930000000,couch", "b,1930000001,lamp", "a,1930000020,sofa", "a,1930009000,rug"]
    assert read(tmp_path, clicks="\n".join(["session_id,timestamp,query", *rows])).rewordings == {("couch", "sofa"): 1}


def test_a_plain_log_given_as_clicks_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no click"):
        read(tmp_path, clicks="query,count\nlamp,3\n")


def test_events_without_their_queries_are_refused(tmp_path):
    with pytest.raises(SynetError, match="--queries"):
        read(tmp_path, clicks=lines({"query_id": "q1", "object_id": "P1"}, {"query_id": "q2", "object_id": "P2"}))
