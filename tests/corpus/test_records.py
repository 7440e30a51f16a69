"""Feeds, exports and tables: each record is a document, under its own id, with its title first."""

import csv
import io
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from synet import SynetError
from synet.corpus import Document
from tests.corpus import writers

SOFA, LAMP = "A sofa, or couch, seats three & more.", "A lamp gives light."
RECORDS = [{"id": "7", "title": "Sofa", "blurb": SOFA}, {"id": "8", "title": "Lamp", "blurb": LAMP}]
RIGHT = [Document("7", f"Sofa\n{SOFA}", titled=True), Document("8", f"Lamp\n{LAMP}", titled=True)]
BARE = [{key: record[key] for key in ("title", "blurb")} for record in RECORDS]
HITS = [
    {"_index": "shop", "_id": r["id"], "_score": 1.0, "_source": bare} for r, bare in zip(RECORDS, BARE, strict=True)
]


def each(form):
    return "".join(form.format(**record, escaped=record["blurb"].replace("&", "&amp;")) for record in RECORDS)


def json_lines(*values):
    return "\n".join(map(json.dumps, values))


def scroll(hits):
    return {"_scroll_id": "abc", "took": 1, "_shards": {"total": 1}, "hits": {"total": {"value": 2}, "hits": hits}}


EXPORTS = {
    "scroll.json": json.dumps(scroll(HITS)),
    "pages.json": "".join(json.dumps(scroll(hits), indent=1) for hits in (HITS[:1], HITS[1:], [])),
    "dump.ndjson": json_lines(*HITS),
    "bulk.ndjson": json_lines(
        {"index": {"_id": 7}}, BARE[0], {"delete": {"_id": 1}}, {"update": {"_id": "8"}}, {"doc": BARE[1]}
    ),
    "solr.json": json.dumps(
        {
            "responseHeader": {"status": 0, "params": {"q": "all of the things there are"}},
            "response": {"docs": [{"id": r["id"], "name_t": [r["title"]], "b": [r["blurb"]]} for r in RECORDS]},
        }
    ),
    "typesense.json": json.dumps({"hits": [{"document": r, "highlights": [{"snippet": "x"}]} for r in RECORDS]}),
    "algolia.json": json.dumps(
        {"hits": [{"objectID": r["id"], **b, "_highlightResult": b} for r, b in zip(RECORDS, BARE, strict=True)]}
    ),
    "graphql.json": json.dumps({"data": {"shop": {"edges": [{"cursor": "c", "node": r} for r in RECORDS]}}}),
    "wrapped.json": json.dumps({"count": 2, "furniture": [{**r, "variants": [{"sku": "a1"}]} for r in RECORDS]}),
    "keyed.json": json.dumps({"7": BARE[0], "8": BARE[1]}, indent=1),
    "ids.jsonl": each(
        '{{"category_id": "c", "url": "a/b", "productId": "{id}", "title": "{title}", "blurb": "{blurb}"}}\n'
    ),
    "feed.rss": '<rss xmlns:g="g"><channel><title>Shop</title>'
    + each(
        "<item><g:id>{id}</g:id><title>{title}</title><description><![CDATA[<p>{escaped}</p>]]></description>"
        "<g:availability>in_stock</g:availability></item>"
    )
    + "</channel></rss>",
    "feed.atom": '<feed xmlns="a">'
    + each(
        '<entry><id>{id}</id><title>{title}</title><updated>2024-01-01T10:00:00Z</updated><link href="x"/>'
        "<content><div><p>{escaped}</p></div></content></entry>"
    )
    + "</feed>",
    "own.xml": "<shop><goods>"
    + each('<thing id="{id}"><name>{title}</name><about>{escaped}</about></thing>')
    + "</goods></shop>",
    "rows.xml": "<posts>" + each('<row Id="{id}" Title="{title}" Body="{escaped}"/>') + "</posts>",
    "solr.xml": "<add>"
    + each('<doc><field name="id">{id}</field><field name="title">{title}</field><b>{escaped}</b></doc>')
    + "</add>",
    "shopify.csv": "Handle,Title,Body (HTML),Variant SKU,Variant Inventory Policy,Published,Image Src\n"
    + each('{id},{title},"{escaped}<br>",a1,deny,TRUE,https://x.example/a.jpg\n{id},,,a2,deny,,\n'),
    "woocommerce.csv": "ID,SKU,Name,Short description,Date sale price starts,Regular price,Tax status\n"
    + each('{id},a1,{title},"<b>{escaped}</b>\\n",,9.5,taxable\n'),
    "excel.csv": "sep=;\nOur shop;;\n\nid;title;blurb\n" + each("{id};{title};{blurb}\n;;\n"),
    "book.xlsx": writers.workbook(
        {
            r["title"]: [["Stock"], [], ["", "ID", "Name", "Blurb"], ["", int(r["id"]), r["title"], r["blurb"]]]
            for r in RECORDS
        }
    ),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_every_export_gives_the_same_records(name, read):
    assert read(name, EXPORTS[name]) == RIGHT


def test_all_text_fields_count_and_are_named(read):
    record = {
        "text": None,
        "content": "500 g",
        "about": "请写信至a@x.example。",
        "mail": "a@x.example",
        "tags": ["dry"],
    }
    assert read("a.jsonl", json_lines(record)) == [Document("a.jsonl:1", "500 g\n请写信至a@x.example。\ndry")]
    assert read.report.notes() == ["Fields read from a.jsonl: content, about, tags."]


def test_a_record_with_a_list_of_its_own_stays_one(read):
    record = {"id": "o1", "title": "Order", "items": [{"note": "Fragile"}, {"note": "Heavy"}]}
    assert read("a.json", json.dumps(record, indent=1)) == [Document("o1", "Order\nFragile\nHeavy", titled=True)]


@pytest.mark.parametrize(
    ("cell", "right"),
    [
        ("Salt&nbsp;&amp; pepper<br>Mill", ["Salt & pepper", "Mill"]),
        ("&lt;p&gt;One&lt;/p&gt;&lt;p&gt;Two&lt;/p&gt;", ["One", "Two"]),
        ("<b>One</b>\nTwo", ["One", "Two"]),
        ("<p>One\nline</p>", ["One line"]),
        ("If a<b and c>d, use List<String> in R&D&copy", ["If a<b and c>d, use List<String> in R&D&copy"]),
    ],
)
def test_html_in_a_field_is_read_and_text_is_left(cell, right, lines):
    assert lines("a.jsonl", json_lines({"text": cell})) == right


@pytest.mark.parametrize("mark", ",\t;")
@pytest.mark.parametrize("later", ["Pot", 'Pot 12"', '12" pot'])
def test_a_stray_quote_swallows_no_row(mark, later, read):
    rows = [["id", "title", "text"], ["1", '"Big pan', "Hot"], ["2", "Lid", "Flat"], ["3", later, "Deep"]]
    documents = read("a.csv", "\n".join(map(mark.join, rows)))
    assert [(d.name, d.text) for d in documents] == [(n, f"{title}\n{text}") for n, title, text in rows[1:]]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], derandomize=True)
@given(st.lists(st.text('xy ,;"\n', max_size=12).map("w{}w".format), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_what_a_csv_writer_wrote_comes_back(read, texts, mark):
    stream = io.StringIO()
    csv.writer(stream, delimiter=mark).writerows([("id", "text"), *enumerate(texts)])
    assert [document.text for document in read("a.csv", stream.getvalue())] == texts


def test_tables_without_a_header_or_with_one_column_lose_no_text(read, lines):
    assert read("a.tsv", f"7\t{SOFA}\n8\t{LAMP}\n") == [Document("7", SOFA), Document("8", LAMP)]
    assert lines("a.csv", f"text\n{SOFA}\n{SOFA}\n") == [SOFA, SOFA]
    assert lines("a.csv", f"id,text\n1,{LAMP}\n2,{LAMP},and heat\n") == [LAMP, LAMP, "and heat"]


def test_a_long_feed_is_streamed(read, monkeypatch):
    from synet.corpus.readers import pieces

    monkeypatch.setattr(pieces, "_PIECE", 300)
    monkeypatch.setattr(pieces, "MAX_RECORD", 2000)
    items = each("<item><id>{id}</id><title>{title}</title><about>{escaped}</about></item>\n") * 100
    assert read("a.xml", f"<items>{items}</items>") == RIGHT * 100


def test_docbook_is_prose(lines):
    book = """<?xml version="1.0"?><!DOCTYPE book SYSTEM "docbook.dtd" [<!ENTITY app "Frob">]>
    <book><chapter><title>On <command>frob</command></title>
      <para>&app; keeps a <emphasis>write</emphasis>-ahead<indexterm><primary>WAL</primary></indexterm>
        log<footnote><para>A note.</para></footnote> &mdash; on &os; too.<screen>$ frob</screen></para>
      <authorgroup><author>Ann</author><author>Ben</author></authorgroup>
    </chapter></book>"""
    assert lines("a.xml", book) == ["On frob", "Frob keeps a write-ahead log — on os too.", "Ann", "Ben", "A note."]


def test_xml_neither_fetches_nor_multiplies(lines, tmp_path):
    (tmp_path / "secret").write_text("hidden")
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    doctype = f'<!DOCTYPE p [<!ENTITY e0 "ha">{laughs}<!ENTITY file SYSTEM "secret">]>'
    assert lines("a.xml", f"{doctype}<p>The &file; is &e12; here.</p>") == ["The file is here."]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xml", "<a>\n<b>Cut", "line 2: this is not well-formed XML"),
        ("a.xml", "<a>" * 5000, "not well-formed XML .*depth"),
        ("a.json", "[" * 100_000, "nested too deeply"),
    ],
)
def test_bad_markup_is_named(name, content, message, read):
    with pytest.raises(SynetError, match=message):
        read(name, content)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], derandomize=True, max_examples=40)
@given(
    st.lists(st.fixed_dictionaries({"id": st.integers()}, optional={"name": st.text(), "tags": st.lists(st.text())}))
)
def test_json_lines_give_what_one_json_list_gives(read, records):
    assert read("a.jsonl", json_lines(*records)) == read("a.json", json.dumps(records, indent=1))
