"""Archives and folders: everything readable is read, and everything else is named."""

import gzip
import os
import random
import subprocess
import sys

import pytest

from synet import SynetError
from synet.corpus import build_corpus
from synet.corpus.readers import archives
from tests.corpus import writers

ODD = {
    "core": bytes(range(256)),
    "tsconfig.json": b"{\n// a comment\n}",
    "latin.txt": b"caf\xe9",
    "cut.pdf": writers.pdf([["Text."]])[:99],
    "empty.docx": b"",
    "old.doc": b"\xd0\xcf\x11\xe0",
    "cut.zip": writers.zipped({"a.txt": "Text."})[:30],
}
GOOD = {"a.txt": b"One.", "sub/b.pdf.gz": gzip.compress(writers.pdf([["Two."]])), "sub/c.md": b"Three."}
LITTER = {"__MACOSX/._a.txt": b"\0", ".git/HEAD": b"ref", "~$empty.docx": b"\0", "logo.png": b"\0"}


@pytest.mark.parametrize("name", ["docs", "docs.zip", "docs.tar.gz", "docs.tgz"])
def test_odd_files_are_skipped_and_named(name, tmp_path):
    members, source = ODD | GOOD | LITTER, tmp_path / name
    if name == "docs":
        for member, content in members.items():
            (source / member).parent.mkdir(parents=True, exist_ok=True)
            (source / member).write_bytes(content)
    else:
        source.write_bytes(writers.zipped(members) if name.endswith("zip") else writers.tarred(members))
    corpus = build_corpus(source, tmp_path / "corpus")
    assert corpus.sentences(range(3)).to_list() == ["One.", "Two.", "Three."]
    assert corpus.places([1]).to_list() == [f"{source}/sub/b.pdf.gz, page 1"]
    assert len(corpus.notes) == len(ODD) + 1
    assert all(any(note.startswith(f"Skipped {source}/{odd}") for note in corpus.notes) for odd in ODD)
    assert "logo.png" in corpus.notes[-1]


def test_a_folder_of_nothing_but_odd_files_says_why(tmp_path):
    (tmp_path / "old.doc").write_bytes(ODD["old.doc"])
    with pytest.raises(SynetError, match=r"no text.*old\.doc.*Save it as \.docx"):
        build_corpus(tmp_path, tmp_path / ".corpus")


def test_links_are_followed_once_and_projects_passed_over(tmp_path):
    docs, other = tmp_path / "docs", tmp_path / "other"
    for path in (docs / "a.txt", other / "b.txt", docs / "project" / "synet.toml", docs / "project" / "synonyms.txt"):
        path.parent.mkdir(exist_ok=True)
        path.write_text("Words.")
    for name, target in {"link": other, "again": other, "loop": docs, "up": tmp_path, "gone.txt": "none"}.items():
        (docs / name).symlink_to(target)
    corpus = build_corpus(docs, tmp_path / "corpus")
    assert corpus.documents.to_list() == [str(docs / "a.txt"), str(docs / "again" / "b.txt")]
    assert "gone.txt" in corpus.notes[0]


def test_nesting_has_a_limit_and_names_lead_nowhere(read, tmp_path):
    content = b"Deepest."
    for depth in range(archives.MAX_DEPTH + 1):
        content = writers.zipped({"../a.txt": f"Level {depth}.", "in.zip": content})
    assert len(read("a.zip", content)) == archives.MAX_DEPTH
    assert "packed over" in read.report.faults[0]
    assert not (tmp_path.parent / "a.txt").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="The caps are Linux's.")
def test_bombs_are_refused_under_a_cap_on_memory_and_time(tmp_path):
    blanks = gzip.compress(b" " * (1 << 24))
    block = writers.zipped({"a.txt": b" " * (1 << 22)})
    bombs = {
        "flat.zip": writers.zipped({"a.txt": b" " * (archives.FREE_BYTES + 1)}),
        "nested.zip": writers.zipped(
            {f"{n}.zip": writers.zipped({f"{n}.zip": block for n in range(99)}) for n in range(9)}
        ),
        "member.tgz": writers.tarred({"a.txt": blanks * 999}),
        "pdf.pdf.gz": gzip.compress(blanks * 999),
    }
    bombs["word.docx"] = bombs["flat.zip"]
    (tmp_path / "docs").mkdir()
    for name, content in bombs.items():
        (tmp_path / "docs" / name).write_bytes(content)
    script = """
import resource, sys
from pathlib import Path
from synet.corpus.readers import Reading, read_file
held = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (held + (1 << 28),) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
reading = Reading()
for path in Path(sys.argv[1]).iterdir():
    sum(1 for _ in reading.leniently(read_file(path, reading)))
print(*reading.report.faults, sep="\\n")
"""
    run = subprocess.run(
        [sys.executable, "-c", script, tmp_path / "docs"],
        capture_output=True,
        text=True,
        check=True,
        env=os.environ | {"TMPDIR": str(tmp_path)},
    )
    assert ["times its size" in line for line in run.stdout.splitlines()] == [True] * len(bombs)
    assert [path.name for path in tmp_path.iterdir()] == ["docs"]


@pytest.mark.parametrize(
    ("name", "content"),
    {
        "a.pdf": writers.pdf([["Some text."]]),
        "a.epub": writers.epub(["Some text."]),
        "a.xlsx": writers.workbook({"S": [["text"], ["Some text."]]}),
        "a.tar": writers.tarred({"a.txt": b"Some text."}, "w")[:1024],
        "a.xml": b"<a><item><name>Some</name></item><p>text &amp; more.</p></a>",
        "a.csv": b'id,text\n1,"Some\ntext."\n',
    }.items(),
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damage_anywhere_gives_text_or_a_message(name, content, read):
    draw = random.Random(0)
    for _ in range(40):
        place = draw.randrange(len(content))
        try:
            read(name, content[:place] + draw.randbytes(2) + content[place + draw.choice([2, 9, len(content)]) :])
        except SynetError as error:
            assert str(error).startswith(name)


def test_a_member_that_is_locked_or_cut_short_is_named_with_what_was_read(lines, read):
    content = bytearray(writers.zipped({"locked.txt": "Secret.", "cut.jsonl": '{"text": "Whole."}\n{"text": "Cut'}))
    content[content.index(b"PK\1\2") + 8] |= 1
    assert lines("a.zip", bytes(content)) == ["Whole."]
    locked, cut = read.report.faults
    assert locked.startswith("Skipped a.zip/locked.txt: it needs a password")
    assert cut.startswith("Read only part of a.zip/cut.jsonl, line 2")
