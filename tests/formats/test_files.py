import gzip
import io
import json
import os
import stat
import sys
from importlib.metadata import version

import pytest
from hypothesis import given
from hypothesis import strategies as st

from synet.core.errors import BinaryFileError, InputError, SynetError
from synet.core.files import open_text, write_atomically
from synet.core.progress import note, show_progress
from synet.core.terminal import guard_output, print_file, printable

WORDS = "стул, табурет\n"


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        (tmp_path / "a").write_bytes(content)
        with open_text(tmp_path / "a", **options) as stream:
            return "".join(stream)

    return read


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_byte_order_mark_outranks_the_option(read, encoding):
    assert read(WORDS.encode(encoding)) == read(WORDS.encode(encoding), encoding="cp1252") == WORDS


@pytest.mark.parametrize(
    ("header", "encoding"),
    [
        ("<?xml version='1.0' encoding='KOI8-R'?>\n", "koi8-r"),
        ('<?xml version="1.0" encoding="utf-16"?>\n', "utf-8"),
        ("microsoft-cp1251\nстул|1\n", "cp1251"),
    ],
)
def test_a_header_names_the_encoding(read, header, encoding):
    assert read((header + WORDS).encode(encoding), encoding="cp1252") == header + WORDS


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("above", [0, 5000])
def test_other_bytes_are_refused_with_their_line(read, end, above):
    content = (f"sofa, couch{end}" * above + WORDS).encode("cp1251")
    for saved in (content, gzip.compress(content)):
        with pytest.raises(InputError, match="--encoding") as refusal:
            read(saved)
        assert refusal.value.line == above + 1
        assert read(saved, encoding="windows-1251").endswith(WORDS)


def test_binary_data_and_unknown_encodings_are_refused(read):
    with pytest.raises(BinaryFileError):
        read(WORDS.encode("utf-16-le"))
    assert read(WORDS.encode("utf-16-le"), encoding="utf-16-le") == WORDS
    for name in ("klingon", "hex"):
        with pytest.raises(SynetError, match="not a known encoding"):
            read(b"a", encoding=name)


def test_the_command_takes_the_encoding_and_tells_its_version(cli, tmp_path):
    (tmp_path / "a.txt").write_bytes(WORDS.encode("cp1251"))
    assert "a.txt, line 1" in cli("export", tmp_path / "a.txt", "-f", "jsonl", status=2).stderr
    assert "табурет" in cli("export", tmp_path / "a.txt", "-f", "jsonl", "--encoding", "cp1251").stdout
    assert cli("--version").stdout == f"synet {version('synet')}\n"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
@pytest.mark.parametrize("mode", [0o600, 0o664, 0o444])
def test_a_rewritten_file_keeps_its_permissions(tmp_path, mode):
    (tmp_path / "a").write_text("old")
    (tmp_path / "a").chmod(mode)
    os.utime(tmp_path / "a", (0, 0))
    with write_atomically(tmp_path / "a"):
        assert {stat.S_IMODE(path.stat().st_mode) for path in tmp_path.iterdir()} == {mode}
    after = (tmp_path / "a").stat()
    assert (stat.S_IMODE(after.st_mode), after.st_size, after.st_mtime > 0) == (mode, 0, True)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no named pipes among its files")
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    with write_atomically(tmp_path / "pipe") as stream:
        stream.write("rules")
    assert (os.read(reader, 9), (tmp_path / "pipe").is_fifo()) == (b"rules", True)
    os.close(reader)


@given(st.text(st.characters(max_codepoint=0x2100)))
def test_printable_text_has_no_controls_and_json_reads_it_back(text):
    assert not set(printable(text)) & set("\x00\x07\x08\x1b\x7f\x9b\u202e")
    assert json.loads(printable(json.dumps(text, ensure_ascii=False))) == text


@pytest.mark.parametrize("terminal", [False, True])
def test_only_a_file_sent_to_a_pipe_keeps_its_escape_codes(monkeypatch, terminal):
    out, err = io.TextIOWrapper(io.BytesIO(), write_through=True, newline=""), io.StringIO()
    monkeypatch.setattr(out, "isatty", lambda: terminal)
    monkeypatch.setattr(sys, "stdout", out)
    monkeypatch.setattr(sys, "stderr", err)
    guard_output()
    with show_progress():
        note("\x1b[2J :smile:")
    print("\x1b]0;title\x07", file=sys.stderr)
    print("a\rb")
    print_file(b"\x1b[1m")
    assert err.getvalue() == "\\u001b[2J :smile:\n\\u001b]0;title\\u0007\n"
    assert out.buffer.getvalue() == b"a\\u000db\n" + (b"\\u001b[1m" if terminal else b"\x1b[1m")
