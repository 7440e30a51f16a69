import csv

import polars as pl
import pytest

from synet.core.errors import SynetError
from synet.formats.sheets import read_sheet, write_sheet


def standing(project):
    return [str(decision) for decision in project.decisions()]


def edit(path, changes):
    """Change cells as a curator would: `changes` maps a row's first term to new values by heading."""
    header, *rows = (row.cells for row in read_sheet(path))
    rows = [dict(zip(header, row, strict=True)) | changes.get(row[0], {}) for row in rows]
    write_sheet(path, header, [list(row.values()) for row in rows])


@pytest.mark.parametrize("name", ["pairs.csv", "pairs.tsv", "pairs.xlsx"])
def test_a_sheet_goes_out_and_comes_back(project, tmp_path, cli, name):
    sheet = tmp_path / name
    cli("decide", project.folder, "write-sheet", sheet)
    answers = {"sofa": "Yes", "lorry": "backwards", "increase": "REJECT ", "007": "one way"}
    edit(sheet, {left: {"decision": answer, "note": "checked"} for left, answer in answers.items()})
    assert "New decisions: 4" in cli("decide", project.folder, "read-sheet", sheet).stderr
    assert standing(project) == [
        "accept sofa = settee",
        "one-way truck → lorry",
        "reject increase ≠ decrease",
        "one-way 007 → =Bond",
    ]
    assert {(decision.source, decision.note) for decision in project.history()} == {("sheet", "checked")}
    assert "truck => truck, lorry" in (project.folder / "synonyms.txt").read_text()
    assert project.read_sheet(sheet) == []


def test_a_sheet_can_merge_and_is_undone_as_one(project, senses):
    rows = [("sofa", "settee", "merge"), ("divan", "couch", "m"), ("lorry", "truck", "merge")]
    assert [outcome.decision.action for outcome in project.read_sheet(rows)] == ["merge", "add", "accept"]
    assert senses(project, "couch") == ["couch divan settee sofa"]
    assert project.read_sheet(rows) == []
    project.undo(project.history()[0].batch)
    assert project.decisions() == []


def test_no_cell_is_a_formula(project, tmp_path):
    project.write_sheet(tmp_path / "pairs.csv")
    cells = [cell for row in csv.reader((tmp_path / "pairs.csv").read_text("utf-8-sig").splitlines()) for cell in row]
    assert "'=Bond" in cells
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]


def test_terms_that_a_spreadsheet_converted_are_restored_and_edits_are_kept(project, tmp_path):
    sheet = tmp_path / "pairs.csv"
    project.write_sheet(sheet, None)
    changes = {"007": {"left": "7", "right": "#NAME?"}, "金丝雀": {"left": "???"}, "laptop": {"right": "netbook"}}
    edit(sheet, {left: cells | {"decision": "a"} for left, cells in changes.items()})
    project.read_sheet(sheet)
    assert set(standing(project)) == {"accept 007 = =Bond", "accept 金丝雀 = 芙蓉", "accept laptop = netbook"}


def test_a_sheet_as_people_save_it(project, tmp_path):
    text = "Synonyms, May;;\r\n;;\r\nDecision;Right;Left\r\nreject;café;car\r\n;truck;lorry\r\n"
    (tmp_path / "mine.csv").write_bytes(text.encode("utf-16"))
    project.read_sheet(tmp_path / "mine.csv")
    assert standing(project) == ["reject car ≠ café"]


def test_frames_and_rows_are_sheets_too(project):
    project.read_sheet(pl.DataFrame({"left": ["lorry", "a"], "right": ["truck", "b"], "decision": ["accept", None]}))
    project.read_sheet([("car", "lemon", "reject"), {"left": "x", "right": "y", "decision": True}])
    assert standing(project) == ["accept lorry = truck", "reject car ≠ lemon", "accept x = y"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("left,right,decision\na,b,accept\nc,d,perhaps\n", "line 3: “perhaps” is not a decision"),
        ("left,right,decision\na,b,accept\nb,a,reject\n", "line 3: .* contradicts line 2"),
        ("left,right,decision\na,b,accept\nc,,reject\n", "line 3: A term is empty"),
        ("left,right,decision,decision\na,b,accept,reject\n", "two columns are headed decision"),
        ("a,b,accept\n", "no row has the headings"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_taken(project, tmp_path, text, message):
    (tmp_path / "bad.csv").write_text(text)
    with pytest.raises(SynetError, match=message):
        project.read_sheet(tmp_path / "bad.csv")
    assert project.history() == []


def test_a_sheet_with_work_in_it_is_not_overwritten(project, tmp_path):
    sheet = tmp_path / "pairs.csv"
    project.write_sheet(sheet)
    assert project.write_sheet(sheet, limit=2) == 2
    edit(sheet, {"sofa": {"decision": "accept"}})
    with pytest.raises(SynetError, match="may hold your work"):
        project.write_sheet(sheet)
    assert project.write_sheet(sheet, force=True) == 5
