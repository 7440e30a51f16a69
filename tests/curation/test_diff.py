import json
import shutil

from synet.shipping.changes import diff


def test_each_kind_of_change_between_two_files(tmp_path, cli):
    (tmp_path / "old.txt").write_text(
        "same, alike\ngone, lost\ncar, auto\nbr, bromine, brazil\nsofa, couch\ncouch, settee\ntv => television\n"
    )
    (tmp_path / "new.txt").write_text(
        "alike, same\nfresh, novel\ncar, auto, motor\nbr, bromine\nbr, brazil\nsofa, couch, settee\ntv => telly\n"
    )
    done = cli("diff", tmp_path / "old.txt", tmp_path / "new.txt", "--json")
    changes = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(c["kind"], len(c["old"]), len(c["new"]), c["added"], c["removed"]) for c in changes] == [
        ("removed", 1, 0, [], ["gone", "lost"]),
        ("changed", 1, 1, ["motor"], []),
        ("split", 1, 2, [], []),
        ("merged", 2, 1, [], []),
        ("added", 0, 1, ["fresh", "novel"], []),
        ("changed", 1, 1, ["telly"], ["television"]),
    ]
    assert "changed   car, auto, motor  (+motor)" in cli("diff", tmp_path / "old.txt", tmp_path / "new.txt").stdout


def test_a_project_against_its_past_and_its_export(project, tmp_path, cli):
    shutil.copytree(project.folder, tmp_path / "before")
    project.decide("reject", "automobile", "lemon")
    (change,) = diff(tmp_path / "before", project)
    assert (change.kind, change.old[0].id in {one.id for one in change.new}) == ("split", True)
    project.export("jsonl", tmp_path / "sets.jsonl")
    done = cli("diff", project.folder, tmp_path / "sets.jsonl")
    assert (done.stdout, done.stderr.strip()) == ("", "No changes.")


def test_as_a_gate_it_fails_on_a_lost_match_that_the_baseline_lacks(tmp_path, cli):
    old, new, baseline = tmp_path / "old.txt", tmp_path / "new.txt", tmp_path / "known.jsonl"
    old.write_text("sofa, couch, settee\nTV, television\n")
    new.write_text("sofa, couch\nsofa, settee\ntv, television\nlaptop => notebook\n")
    summary = cli("diff", old, new, "--fail-on", "error", "--markdown", status=1).stdout
    assert "**Failed:** 3 errors, 1 note." in summary
    assert all(f"“{a}” no longer finds “{b}”" in summary for a, b in [("couch", "settee"), ("laptop", "laptop")])
    cli("diff", old, new, "--baseline", baseline, "--update-baseline")
    new.write_text(new.read_text().replace("tv, television", ""))
    assert "2 errors; 4 known" in cli("diff", old, new, "--baseline", baseline, status=1).stderr
