import bz2
import csv
import gzip
import io
import json
import lzma

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from xopen import xopen

from synet import SynetError
from synet.corpus import build_corpus
from synet.corpus.readers import files, pieces

TEXTS = ["The café serves crème brûlée, and tea.", "A sofa is a long seat. It has cushions."]
SENTENCES = ["The café serves crème brûlée, and tea.", "A sofa is a long seat.", "It has cushions."]


def sentences(sources, folder, **options):
    corpus = build_corpus(sources, folder / "corpus", **options)
    return [corpus.sentence(n) for n in range(len(corpus)) if not corpus.repeats[n]]


def table(delimiter, above=""):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter).writerows([["ID", "Text"], [1, TEXTS[0]], [], ["", ""], [2, TEXTS[1]]])
    return above + stream.getvalue()


FILES = {
    "a.txt": "\n".join(TEXTS),
    "a.md": f"---\ntags: [x]\n---\n{TEXTS[0].replace('tea', '[tea](http://x.y)')}\n\n```\ncode()\n```\n- {TEXTS[1]}",
    "a.HTML": f"<nav>Home</nav><script>x()</script><p>{TEXTS[0].replace('é', '&eacute;')}<div><b>{TEXTS[1]}</b></div>",
    "a.jsonl": "\n\n".join(json.dumps({"id": n, "text": text}) for n, text in enumerate(TEXTS)),
    "a.json": json.dumps([{"body": text} for text in TEXTS], indent=1),
    "one.json": json.dumps({"content": TEXTS}, indent=1),
    "commas.csv": table(","),
    "semicolons.csv": table(";", "Export of Monday;\r\n\r\n"),
    "a.tsv": table("\t", "Notes\r\n"),
    "wiki_00": "".join(f'<doc id="1" title="T">\n{text}\n</doc>\n' for text in TEXTS),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", FILES)
def test_every_format_and_encoding_gives_the_same_sentences(name, encoding, tmp_path):
    (tmp_path / name).write_bytes(FILES[name].encode(encoding))
    assert sentences(tmp_path / name, tmp_path, encoding="cp1252" if encoding == "cp1252" else None) == SENTENCES


@pytest.mark.parametrize("ending", ["gz", "bz2", "xz", "zst"])
def test_compressed_files_in_a_folder(ending, tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "logo.png").write_bytes(b"\x89PNG\0\0")
    with xopen(tmp_path / "docs" / f"a.jsonl.{ending}", "wt", encoding="utf-8") as stream:
        stream.write(FILES["a.jsonl"])
    assert sentences(tmp_path / "docs", tmp_path) == SENTENCES


def test_parquet_frames_and_iterables(tmp_path):
    frame = pl.DataFrame({"sku": ["x1", "x2"], "blurb": TEXTS, "note": ["Unwanted words.", None]})
    frame.write_parquet(tmp_path / "a.parquet")
    for source in (tmp_path / "a.parquet", frame, frame.to_dicts(), TEXTS, iter(TEXTS)):
        assert sentences(source, tmp_path, columns=["Blurb"]) == SENTENCES
    assert build_corpus(frame, tmp_path / "named", columns=["blurb"]).document(2) == "x2"


def test_short_records_count_and_boilerplate_counts_once(tmp_path):
    titles = [f"acme wireless noise cancelling headphones, model {n}" for n in range(5)]
    (tmp_path / "a.txt").write_text("\n".join([*titles, *["All rights reserved"] * 3]))
    corpus = build_corpus(tmp_path / "a.txt", tmp_path / "corpus")
    assert corpus.count(["headphones", "rights reserved"]).tolist() == [5, 1]
    assert corpus.sentence(1) == titles[1]


def test_hard_wrapped_prose_is_joined(tmp_path):
    (tmp_path / "a.txt").write_text(
        "The log that guards the database is the write-ahead\nlog of the server. It grows.\n"
    )
    assert sentences(tmp_path / "a.txt", tmp_path)[0].endswith("write-ahead log of the server.")


def test_indented_prose_is_joined_on_every_line(tmp_path):
    words = "the log that guards the database is written ahead of the data"
    (tmp_path / "a.txt").write_text(f"    So {words}\n    and {words} \n    and {words}\n    too. It grows.\n")
    assert sentences(tmp_path / "a.txt", tmp_path) == [f"So {words} and {words} and {words} too.", "It grows."]


def test_awkward_terms_survive(tmp_path):
    corpus = build_corpus(["In the U.S. we use C++, C#, .NET and wi-fi at AT&T's café. It is US law for us."], tmp_path)
    terms = ["U.S.", "C++", "C#", "C", ".NET", "Wi-Fi", "fi", "AT&T", "café", "cafe", "US"]
    assert corpus.count(terms).tolist() == [1, 1, 1, 0, 1, 1, 0, 1, 1, 0, 1]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("金絲雀是一種小鳥，也有人叫牠 canary。", "zh"),
        ("der Hund läuft jeden Morgen mit seinem Besitzer durch den großen Park und spielt dort gern. " * 4, "de"),
        ("het is in de stad dat we over de brug liepen, en hij was er ook met een fiets van zijn broer. " * 4, "nl"),
        ("the dog runs through the park with its owner every morning, and it likes to play there. " * 4, "en"),
        ("Acme X200 Pro Max 64GB", "en"),
    ],
)
def test_language(text, language, tmp_path):
    assert build_corpus([text], tmp_path).language == language


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b" \n\n", "has no text"),
        ("a.txt", bytes(range(256)) * 20, "binary data"),
        ("a.txt.gz", gzip.compress(b"Some words. " * 999)[:40], "truncated"),
        ("a.txt.bz2", bz2.compress(b"Some words. " * 999)[:40], "truncated"),
        ("a.txt.xz", lzma.compress(b"Some words. " * 999)[:60], "truncated"),
        ("a.jsonl", b'{"text": "Whole."}\n{"text": "Cut', "line 2: this is not valid JSON"),
        ("a.parquet", b"PAR1 and no more", "the file is damaged"),
    ],
)
def test_bad_files_are_named_with_their_cause(name, content, message, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(SynetError, match=message):
        build_corpus(tmp_path / name, tmp_path / "corpus")


def test_a_mistyped_folder_in_a_list_is_not_taken_for_text(tmp_path):
    with pytest.raises(SynetError, match="dcos: there is no such file"):
        build_corpus(["dcos"], tmp_path)


def test_a_missing_column_lists_the_others(tmp_path):
    (tmp_path / "a.csv").write_text(FILES["commas.csv"], encoding="utf-8")
    with pytest.raises(SynetError, match=r"no column 'body'.*ID, Text"):
        build_corpus(tmp_path / "a.csv", tmp_path / "corpus", columns=["body"])


def test_a_record_past_the_limit_is_refused_but_a_long_line_of_text_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(pieces, "MAX_RECORD", 1 << 20)
    words = " ".join(f"w{n}" for n in range(300_000))
    (tmp_path / "a.txt").write_text(words)
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": words}))
    assert len(build_corpus(tmp_path / "a.txt", tmp_path / "corpus").tokens) == 300_000
    with pytest.raises(SynetError, match="one record has over"):
        build_corpus(tmp_path / "a.jsonl", tmp_path / "corpus")


def test_only_new_files_are_read(tmp_path, monkeypatch):
    docs = tmp_path / "docs"
    docs.mkdir()
    (docs / "a.txt").write_text(TEXTS[0], encoding="utf-8")
    build_corpus(docs, tmp_path / "corpus")
    (docs / "b.txt").write_text(TEXTS[1])
    opened, open_text = [], files.open_text
    monkeypatch.setattr(files, "open_text", lambda path, **k: opened.append(path.name) or open_text(path))
    assert sentences(docs, tmp_path) == SENTENCES
    assert opened == ["b.txt"]
    (docs / "a.txt").unlink()
    assert sentences(docs, tmp_path) == SENTENCES[1:]


@given(st.lists(st.text(st.sampled_from("aBs1 .,-'’+#&(é芙蓉鸟。\n\t") | st.characters(categories=["L", "P", "S"]))))
def test_no_character_is_lost(tmp_path_factory, texts):
    import unicodedata

    corpus = build_corpus(iter(["start", *texts]), tmp_path_factory.mktemp("corpus"))
    written = unicodedata.normalize("NFC", " ".join(["start", *texts]))
    assert "".join("".join(corpus.sentences(range(len(corpus)))).split()) == "".join(written.split())
