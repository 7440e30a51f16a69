"""A repaired copy differs from its source only where the fault was. `&` is the faulty term: no token is left of it."""

import json
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from synet.auditing import audit
from synet.core.errors import InputError
from synet.core.progress import show_progress
from synet.encoder import default_encoder
from synet.formats import read_synonyms
from synet.formats.entries import entries_of, sides_of
from synet.formats.sheets import read_workbook, write_sheets

SKOS = "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n# why\n"


def repair(folder, name, text, encoder="none", encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    result = audit(folder / name, target="solr", encoder=encoder, encoding=encoding)
    result.write_repaired(folder / f"new-{name}", force=True)
    return (folder / f"new-{name}").read_bytes().decode(encoding)


def marked(text):
    """A text without and with its repairs: «what goes» and ⟦what comes⟧."""
    pieces = text.replace("«", "\0-").replace("⟦", "\0+").replace("»", "\0=").replace("⟧", "\0=")
    parts = f"={pieces}".split("\0")
    return tuple("".join(part[1:] for part in parts if part[0] in signs) for signs in ("=-", "=+"))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "# why\r\n\r\nand,  plus|0.5«, &»\r\nIT,information technology\r\nC++ , cpp"),
        ("a.txt", "«&, »and, plus\nsofa, couch\n«couch, sofa\n»a\\,b, «, »c«, c»\n«  »# note\n⟦# ⟧a => b => c\n"),
        ("a.txt", "⟦# why\n⟧sofa, couch« # why»\ntelly => ⟦telly, ⟧television\n"),
        ("a.txt", "telly«, box» => ⟦telly, ⟧television\n⟦box => box, television\n⟧"),
        ("a.txt", "br, bridge\nbr, branch\nphone -> mobile\n"),
        ("a.yml", "# why\n- search: and«, &», plus  # since May\n\n# why\n- index: a1, b1\n«- search: and, plus, &\n»"),
        ("a.yml", "synonyms:\n  - 'o''clock«, &», hour'\n  - [and«, '&'», plus]\n  - - x1\n«    - '&'\n»    - y1\n"),
        ("a.yml", "- search: telly«, box» => ⟦telly, ⟧television\n⟦- search: box => box, television\n⟧# why\n"),
        ("a.yml", "synonyms: |\n  sofa, couch\n«  couch, sofa\n»  and, plus«, &»\n"),
        ("a.json", '{"synonyms_set": [\n\t{"id": "1", "synonyms": "caf\\u00e9«, &», \\ud83d\\ude00, bistro"}\n]}'),
        ("a.json", '[\n "sofa, couch"«,\n "couch, sofa"»,\n "a1, b1"«,\n "b1, a1"»\n]\n'),
        ("a.json", '[«"&, x1", »"a1, b1"]'),
        (
            "a.json",
            '[{"id": "t", "synonyms": "telly«, box» => ⟦telly, ⟧tv"}⟦, {"id": "t-2", "synonyms": "box => box, tv"}⟧]',
        ),
        ("a.json", '[{"objectID": "1", "type": "synonym", "synonyms": [\n «"&",\n »"and",\n "plus"\n]}]'),
        ("a.json", '{"name": "m", "format": "solr", "synonyms": "sofa, couch«\\ncouch, sofa»\\nand, plus«, &»"}'),
        ("a.json", '{"and": ["plus"«, "&"»], "x1": ["y1"]}'),
        ("a.json", '{"initArgs": {}, "managedMap": {"telly": [⟦"telly", ⟧"television"]}}'),
        ("a.jsonl", '{"terms": ["and"«, "&"», "plus"], "note": "why"}\n["a1", "b1"]\n«["b1", "a1"]\n»'),
        ("a.csv", 'Our list\n\nterm;synonym 1;synonym 2;note\nand;«&»;plus;why\nx1;y1;;"a; b"\n«x1;y1;;\n»'),
        ("a.csv", 'term,synonyms\nand,"plus«, &»"\n'),
        ("a.csv", "store,term,synonym\nuk,x1,y1\nus,x1,y1\n"),
        ("a.json", '{"analysis": {"filter": {"a": {"synonyms": ["x1, y1"]}, "b": {"synonyms": ["x1, y1"]}}}}'),
        ("a.csv", "and«,&»,plus\nx1,y1\n"),
        ("a.csv", "id,term,note\n1,and,why\n«1,&,\n»1,plus,\n"),
        ("a.obo", '[Term]\nid: X:1\nname: and ! why\n«synonym: "&" EXACT []\n»synonym: "plus" EXACT []\n'),
        ("a.ttl", SKOS + '<1> skos:prefLabel "and"@en ;\n  skos:altLabel "plus"@en«, "&"@en» .\n'),
        ("a.ttl", SKOS + '<1> skos:prefLabel "and" ;\n«  skos:altLabel "&" ;\n»  skos:altLabel "plus" .\n'),
        ("a.txt", "# why\nand =>\n  SYNONYM: plus\n«  SYNONYM: &\n»  UP(5): new\n"),
        ("a.txt", "# why\nplus > and\n«& > and\n»"),
    ],
)
def test_only_the_fault_changes(tmp_path, name, text):
    before, after = marked(text)
    assert repair(tmp_path, name, before) == after


def test_a_workbook_keeps_its_sheets_and_other_cells(tmp_path):
    def sheets(fault):
        rows = [
            ["Our list"],
            [],
            ["term", "synonyms", "note"],
            ["x1", "y1", "two\nlines"],
            ["and", f"plus{fault}", "=a"],
        ]
        return {"Notes": [["Ask Ann, then Bo", '"']], "Shop": rows, "Blog": [["x1", "y1"]]}

    for name, fault in (("a.xlsx", ", &"), ("expected.xlsx", "")):
        with (tmp_path / name).open("wb") as stream:
            write_sheets(stream, sheets(fault))
    audit(tmp_path / "a.xlsx", target="solr", encoder="none").write_repaired(tmp_path / "b.xlsx")
    assert read_workbook(tmp_path / "b.xlsx") == read_workbook(tmp_path / "expected.xlsx")


def test_a_table_keeps_its_encoding(tmp_path):
    before, after = marked("term,synonyms\ncafé,bistro«|&»\n")
    for encoding in ("utf-8-sig", "cp1252"):
        assert repair(tmp_path, "a.csv", before, encoding=encoding) == after


def test_antonyms_are_parted_and_sound_pairs_stay(tmp_path):
    before, after = marked(
        "- indoor, interior«, outdoor»\n"
        "- upload => upload«, download», send\n"
        "- «download, »send file => upload\n"
        "- pain, chronic pain\n- tax claim, tax reclaim\n- immanuel, manuel\n"
        "- mouse, rodent\n- mouse, pointing device\n"
        "- doctor, physician, medic, automobile, car, motorcar\n"
    )
    after = after.replace("send file => upload", "send file => send file, upload")
    assert repair(tmp_path, "a.yml", before, default_encoder("en")) == after


def test_what_cannot_be_changed_in_place_is_left_and_named(tmp_path, capsys):
    text = "from,to\ntelly,television\n"
    with show_progress():
        assert repair(tmp_path, "a.csv", text) == text
    assert "line 2 of the source: the entry of 'telly' cannot be changed" in capsys.readouterr().err


def test_another_ending_converts_and_no_other_file_is_written_over(tmp_path):
    (tmp_path / "a.yml").write_text("- and, &, plus\n")
    result = audit(tmp_path / "a.yml", target="solr", encoder="none")
    result.write_repaired(tmp_path / "a.jsonl")
    assert [group.terms for group in read_synonyms(tmp_path / "a.jsonl").sets] == [("and", "plus")]
    result.write_repaired(tmp_path / "b.yml")
    result.write_repaired(tmp_path / "b.yml")
    with pytest.raises(InputError, match="did not write"):
        result.write_repaired(tmp_path / "a.yml")


def pairs(path):
    sides = map(sides_of, entries_of(read_synonyms(path)))
    return {(left, right) for inputs, outputs in sides for left, right in product(inputs, outputs) if left != right}


SIDE = st.lists(st.sampled_from(["&", "IT", "C++", "br", "bridge", "branch", "café", "a b"]), min_size=1, max_size=4)
RULES = st.lists(st.lists(SIDE.map(", ".join), min_size=1, max_size=2).map(" => ".join), max_size=6)
SAVE = {
    "a.txt": "\n".join,
    "a.json": json.dumps,
    "b.json": lambda rules: json.dumps({"synonyms_set": [{"id": "x", "synonyms": rule} for rule in rules]}, indent=1),
    "a.yml": lambda rules: "".join(f"# why\n- search: '{rule}'\n" for rule in rules),
}


@pytest.mark.parametrize("name", SAVE)
@given(rules=RULES)
def test_a_repair_loses_and_adds_no_pair_but_those_of_the_faulty_term(tmp_path_factory, name, rules):
    folder = tmp_path_factory.mktemp("repair")
    repair(folder, name, SAVE[name](["sofa, couch", *rules]))
    assert pairs(folder / f"new-{name}") == {pair for pair in pairs(folder / name) if "&" not in pair}
