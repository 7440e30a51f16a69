import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from synet.core.errors import InputError
from synet.vectors import Vectors, adopt_vectors, read_vectors, write_vectors

TERMS = ["US", "us", "café", "C++", "鳥", "1999"]
MATRIX = np.random.default_rng(0).standard_normal((6, 5)).astype(np.float32)
LINES = [" ".join([term, *map(repr, row.tolist())]) for term, row in zip(TERMS, MATRIX, strict=True)]
TEXT = "6 5\n" + "\n".join(LINES) + "\n"
BINARY = b"6 5\n" + b"".join(term.encode() + b" " + row.tobytes() for term, row in zip(TERMS, MATRIX, strict=True))


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode(),
        "\n".join(LINES).encode(),
        TEXT.replace("\n", " \n").encode(),
        TEXT.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        TEXT.replace(" ", "\t").encode(),
        TEXT.encode("utf-16"),
        BINARY,
        gzip.compress(BINARY),
    ],
    ids=["word2vec", "glove", "fasttext", "windows", "tabs", "utf-16", "binary", "gzip"],
)
def test_every_format_is_told_from_its_content(tmp_path, content):
    (tmp_path / "vectors").write_bytes(content)
    vectors = read_vectors(tmp_path / "vectors")
    assert vectors.terms == TERMS
    assert (vectors.matrix == MATRIX).all()


@pytest.mark.parametrize("name", ["v.bin", "v.txt", "v.bin.gz"])
def test_gensim_and_we_read_each_other(tmp_path, name):
    keyed = pytest.importorskip("gensim.models").KeyedVectors
    write_vectors(Vectors([*TERMS[:-1], "New York"], MATRIX), tmp_path / name)
    theirs = keyed.load_word2vec_format(tmp_path / name, binary="bin" in name)
    assert theirs.index_to_key == [*TERMS[:-1], "New_York"]
    theirs.save_word2vec_format(str(tmp_path / name), binary="bin" in name)
    ours = read_vectors(tmp_path / name)
    assert (ours.matrix == MATRIX).all()
    assert ours.find("new york") == 5


@given(
    arrays(np.float32, st.tuples(st.integers(1, 5), st.integers(1, 9)), elements=st.floats(-9, 9, width=32)),
    st.sampled_from(["v.bin", "v.vec"]),
)
def test_what_is_written_is_read(tmp_path_factory, matrix, name):
    path = tmp_path_factory.mktemp("vectors") / name
    write_vectors(Vectors(TERMS[: len(matrix)], matrix), path)
    assert (read_vectors(path).matrix == matrix).all()


@pytest.mark.parametrize("values", [b"i_S@", b"i_S@i_S@", b"\n_S@"])
def test_floats_that_look_like_text_are_read_as_floats(tmp_path, values):
    matrix = np.frombuffer(values, "<f4")[None]
    write_vectors(Vectors(["one"], matrix), tmp_path / "v.bin")
    assert (read_vectors(tmp_path / "v.bin").matrix == matrix).all()


@pytest.mark.parametrize("end", [b"", b"\n"])
@pytest.mark.parametrize("dimensions", [2, 50])
def test_a_binary_term_may_hold_spaces(tmp_path, end, dimensions):
    terms = [f"{head} {'x' * length}".strip() for head in ("new", "a b c", "東京") for length in range(9)]
    matrix = np.random.default_rng(0).standard_normal((len(terms), dimensions)).astype("<f4")
    records = (term.encode() + b" " + row.tobytes() + end for term, row in zip(terms, matrix, strict=True))
    (tmp_path / "v.bin").write_bytes(b"%d %d\n" % matrix.shape + b"".join(records))
    vectors = read_vectors(tmp_path / "v.bin")
    assert vectors.terms == terms
    assert (vectors.matrix == matrix).all()


@pytest.mark.parametrize("odd", [" ", "\n", "\t", "\u00a0", "US"])
@pytest.mark.parametrize("binary", [False, True])
def test_blank_and_repeated_terms_are_left_out(tmp_path, odd, binary):
    rows = zip([*TERMS[:2], odd, *TERMS[3:]], MATRIX, strict=True)
    spell = (lambda row: row.tobytes()) if binary else (lambda row: " ".join(map(repr, row.tolist())).encode())
    (tmp_path / "v").write_bytes(b"6 5\n" + b"".join(b"%s %s\n" % (term.encode(), spell(row)) for term, row in rows))
    vectors = read_vectors(tmp_path / "v")
    assert vectors.terms == TERMS[:2] + TERMS[3:]
    assert (vectors.matrix == np.delete(MATRIX, 2, axis=0)).all()


def test_binary_terms_in_another_encoding_need_its_name(tmp_path):
    (tmp_path / "v.bin").write_bytes(b"1 5\n" + "café ".encode("cp1252") + MATRIX[0].tobytes())
    with pytest.raises(InputError, match="--encoding"):
        read_vectors(tmp_path / "v.bin")
    assert read_vectors(tmp_path / "v.bin", encoding="cp1252").terms == ["café"]


def test_a_glove_term_may_hold_spaces(tmp_path):
    (tmp_path / "glove.txt").write_text("the 1 2\n. . . 3 4\n")
    assert read_vectors(tmp_path / "glove.txt").terms == ["the", ". . ."]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no vectors"),
        (b"Some prose, and no numbers.\n", "word2vec"),
        (BINARY[:-3], "breaks off after 5"),
        (BINARY.replace(b"6 5", b"5 5"), "more than the 5"),
        (BINARY.replace(b"6 5", b"99999999999 5"), "breaks off"),
        (b"2 2\na 1 2\n", "promises 2 vectors, but holds 1"),
        (b"a 1 2\nb 1\n", "line 2: expected a term and 2 numbers"),
        (b"a 1 2\nb 0.1 0.2 0.3\n", "line 2: expected a term and 2 numbers"),
        (b"a 1 2\nb 1 x\n", "line 2: 'x' is not a number"),
        (b"a 1 2\nb 1 nan\n", "'b' is not finite"),
        (b"\x80\x04\x95pickled", "saved model"),
    ],
)
def test_a_bad_file_gets_its_cause(tmp_path, content, message):
    (tmp_path / "bad").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_vectors(tmp_path / "bad")


def test_a_term_is_found_as_spelled_before_any_case():
    vectors = Vectors(TERMS, MATRIX)
    assert [vectors.find(term) for term in ("us", "US", "Us", "CAFÉ", "C#")] == [1, 0, 0, 2, None]


def test_a_users_vectors_are_cut_to_the_corpus(tmp_path, stream):
    write_vectors(Vectors(["zebra", "monday", "CAR", "the"], MATRIX[:4]), tmp_path / "own.vec")
    adopt_vectors(tmp_path / "own.vec", stream, tmp_path / "kept")
    kept = Vectors.load(tmp_path / "kept")
    assert kept.terms == ["the", "Monday", "car"]
    assert (kept.matrix == MATRIX[[3, 1, 2]]).all()

    write_vectors(Vectors(TERMS, MATRIX), tmp_path / "own.vec")
    with pytest.raises(InputError, match="no vectors for the corpus"):
        adopt_vectors(tmp_path / "own.vec", stream, tmp_path / "kept")
