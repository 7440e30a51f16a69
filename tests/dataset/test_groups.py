import bz2
import json
from pathlib import Path
from xml.sax.saxutils import escape

import pytest

from synet.core.errors import InputError
from synet.formats.dumps import group_format, read_articles, read_groups, read_synsets, read_wordnet_antonyms

PAGES = {
    "Cashpoint": "#REDIRECT [[automated_teller machine]]",
    "Automated teller machine": """{{About|banking}}
{{Infobox machine
| name = Teller
| other_names = {{hlist|[[Bank|bancomat]]|hole in the wall (British)}}<ref>{{cite web|title=a, b}}</ref>
| inventor = [[Someone]]
}}
[[File:Teller.jpg|thumb|A '''kiosk''' in [[Leeds]]]]
An '''automated teller machine''' or '''cash machine''' is a [[bank]]'s device.<!-- '''no''' --> Its '''keypad''' \
weighs {{convert|2|kg|lb}}.
== Use ==
{| class="wikitable"
| a || b
|}
* It pays&nbsp;out [https://example.org notes].
== References ==
A book.
[[Category:Banking]]""",
    "Atm (disambiguation)": """'''Atm''' may refer to:
* [[Automated teller machine]], in banking
* [[Standard atmosphere]], a unit
* [[Atm fraud]], a crime
* A song by [[Some Band]]
== See also ==
* [[Teller]]
{{disambiguation}}""",
    "Standard atmosphere": "#REDIRECT [[Atmosphere (unit)]]",
    "Geldautomat": "#WEITERLEITUNG [[:Automated%20teller machine]]",
    "Skimming": "#WEITERLEITUNG [[Automated teller machine#Fraud]]",
    "Atms": "#REDIRECT [[Atm (disambiguation)]]",
    "Cash machien": "#REDIRECT [[Automated teller machine]] {{R from misspelling}}",
    "Card skimming": "#REDIRECT [[Automated teller machine#Fraud]]",
    "木芙蓉": "{{植物信息框|别名=木莲、拒霜花<br>地芙蓉}}\n"
    "'''木芙蓉'''，又名'''-{芙蓉花}-'''，是一种灌木。'''花瓣'''很大。",
    "芙蓉": "'''芙蓉'''可以指：\n* [[金丝雀]]，一种鸟\n{{消歧义}}",
    "芙蓉鳥": "#重定向 [[金丝雀]]",
}


def lines(path, *rows, encoding="utf-8"):
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding)
    return path


def by_concept(path, **options):
    return {group.concept: group.terms for group in read_groups(path, **options)}


@pytest.fixture
def dump(tmp_path):
    page = "<page><title>{}</title><ns>{}</ns><revision><text>{}</text></revision></page>\n"
    pages = [page.format(title, 0, escape(text)) for title, text in PAGES.items()]
    pages.append(page.format("Talk:Cash", 1, "'''Hello''' and '''goodbye'''"))
    path = tmp_path / "wiki.xml.bz2"
    xml = f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">\n{"".join(pages)}</mediawiki>'
    path.write_bytes(bz2.compress(xml.encode()))
    return path


def test_a_wiki_gives_bold_names_infobox_aliases_redirects_and_senses(dump):
    assert by_concept(dump) == {
        "Atmosphere (unit)": ("Atmosphere", "Standard atmosphere", "Atm"),
        "Automated teller machine": (
            *("automated teller machine", "cash machine", "bancomat", "hole in the wall", "Cashpoint"),
            *("Geldautomat", "ATM"),
        ),
        "木芙蓉": ("木芙蓉", "芙蓉花", "木莲", "拒霜花", "地芙蓉"),
        "金丝雀": ("金丝雀", "芙蓉鳥", "芙蓉"),
    }


def test_a_wiki_is_a_corpus_of_its_articles(dump):
    assert dict(read_articles(dump)) == {
        "Automated teller machine": "An automated teller machine or cash machine is a bank's device. "
        "Its keypad weighs 2 kg.\nIt pays out notes.",
        "木芙蓉": "木芙蓉，又名芙蓉花，是一种灌木。花瓣很大。",
    }


def test_a_dump_that_is_cut_short_is_refused(dump, tmp_path):
    (tmp_path / "cut.xml").write_bytes(bz2.decompress(dump.read_bytes())[:600])
    with pytest.raises(InputError, match=r"cut\.xml, line \d+: the XML is damaged or cut short"):
        list(read_groups(tmp_path / "cut.xml"))


def entity(id, labels, aliases, **rest):
    return {
        "type": "item",
        "id": id,
        "labels": {code: {"language": code, "value": label} for code, label in labels.items()},
        "aliases": {code: [{"language": code, "value": alias}] for code, alias in aliases.items()} or [],
        **rest,
    }


def test_wikidata_gives_the_items_in_one_language(tmp_path):
    disambiguation = {"P31": [{"mainsnak": {"datavalue": {"value": {"id": "Q4167410"}}}}]}
    entities = [
        entity("Q1", {"en": "canary", "zh": "金丝雀", "zh-tw": "金絲雀"}, {"mul": "Serinus canaria", "zh": "芙蓉"}),
        entity("Q2", {"en": "alone"}, {}),
        entity("Q3", {"en": "Atm"}, {"en": "ATM"}, claims=disambiguation),
        entity("P4", {"en": "father"}, {"en": "dad"}, type="property"),
    ]
    path = tmp_path / "all.json"
    path.write_text("[\n" + ",\n".join(map(json.dumps, entities)) + "\n]\n")
    assert by_concept(path) == {"Q1": ("canary", "Serinus canaria")}
    assert by_concept(path, language="zh") == {"Q1": ("金丝雀", "金絲雀", "芙蓉", "Serinus canaria")}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_baike_articles_keep_the_senses_of_a_title_apart(tmp_path, encoding):
    articles = [
        {
            "title": "芙蓉（锦葵科植物）",
            "infobox": {"中文名": "芙蓉", "别\xa0\xa0名": "木莲、拒霜花[1]等", "科": "锦葵科"},
        },
        {"title": "芙蓉", "id": 7, "infobox": [{"name": "別稱", "value": ["金丝雀", "白玉（北方）"]}]},
        {"title": "石头", "infobox": {"别名": "无"}},
    ]
    assert by_concept(lines(tmp_path / "baike.jsonl", *articles, encoding=encoding), encoding=encoding) == {
        "芙蓉（锦葵科植物）#1": ("芙蓉", "木莲", "拒霜花"),
        "7": ("芙蓉", "金丝雀", "白玉"),
    }


def test_lines_of_groups_keep_their_ids_and_spelling(tmp_path):
    path = lines(tmp_path / "groups.jsonl", {"id": "Q30", "terms": ["US", "us", "US", " U.S."]}, ["sofa", "couch"])
    assert by_concept(path) == {"Q30": ("US", "us", "U.S."), None: ("sofa", "couch")}


@pytest.mark.parametrize("indent", [None, 0, 2])
def test_one_json_array_reads_as_lines_do(tmp_path, indent):
    groups = [{"id": "a", "terms": ["sofa", "couch"]}, {"id": "b", "terms": ["pail", "bucket"]}]
    (tmp_path / "groups.json").write_text(json.dumps(groups, indent=indent))
    assert by_concept(tmp_path / "groups.json") == by_concept(lines(tmp_path / "groups.jsonl", *groups))


@pytest.mark.parametrize("bad", ['{"terms": "a, b"}', '{"terms": ["a", 1]}', '{"terms": ["a", "b"', "7"])
def test_a_bad_line_is_named(tmp_path, bad):
    (tmp_path / "groups.jsonl").write_text('{"terms": ["a", "b"]}\n\n' + bad)
    with pytest.raises(InputError, match="line 3"):
        list(read_groups(tmp_path / "groups.jsonl"))


@pytest.mark.parametrize("text", ["sofa, couch\n", '{"text": "A page."}\n', "<html></html>", "[Term]\nid: X:1\n"])
def test_other_files_are_not_claimed(tmp_path, text):
    (tmp_path / "other").write_text(text)
    assert group_format(tmp_path / "other") is None
    assert group_format(tmp_path) is None


def test_wordnet_gives_synsets_and_antonyms(tmp_path):
    (tmp_path / "data.adj").write_text(
        "  1 The licence.\n"
        "00000100 00 a 02 chilly 0 stone_cold(p) 0 002 ! 00000200 s 0201 & 00000200 s 0000 | not warm\n"
        "00000200 00 s 01 red-hot 0 001 ! 00000100 a 0102 | very warm\n"
    )
    assert by_concept(tmp_path) == {"00000100-a": ("chilly", "stone cold")}
    assert list(read_wordnet_antonyms(tmp_path)) == [("red-hot", "stone cold")]
    assert next(read_synsets(tmp_path)).pointers == [("!", "00000200-a", (1, 0)), ("&", "00000200-a", None)]


def test_the_real_wordnet_is_read_whole():
    folder = Path("/usr/share/wordnet")
    if not folder.is_dir():
        pytest.skip("needs Debian's wordnet-base")
    assert sum(1 for _ in read_synsets(folder, "n")) == 82_115  # the count that WordNet 3.0 states


def test_real_dumps(data):
    wiki = by_concept(data / "dumps" / "enwiki-sample.xml.bz2")
    assert "counting frame" in wiki["Abacus"]
    assert "French Republic" in by_concept(data / "dumps" / "wikidata-entities.json.xz")["Q142"]
    texts = [text for _, text in read_articles(data / "dumps" / "enwiki-sample.xml.bz2")]
    assert sum(map(len, texts)) > 2_000_000
    assert not [markup for text in texts for markup in ("{{", "[[", "<ref", "'''") if markup in text]
