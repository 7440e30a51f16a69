from types import SimpleNamespace

import numba
import numpy as np
import pytest

from synet.core import simd
from synet.vectors import TooLittleText, embed, read_vectors, train_vectors
from synet.vectors.lookup import Similar
from synet.vectors.skipgram import _merge, _train_on_copies, _train_sentences


@pytest.mark.parametrize(("dimensions", "places"), [(7, 1), (200, 1), (50, 6)])
def test_the_kernel_takes_the_steps_of_plain_gradient_descent(dimensions, places):
    random = np.random.default_rng(0)
    inputs, outputs = (random.standard_normal((rows, dimensions)) * 0.2 for rows in (30 * places, 30))
    targets, reaches = random.integers(30, size=(40, 6), dtype=np.int32), random.integers(1, 4, 40)
    targets[:, 0] = np.arange(40) % 30
    targets[[4, 5, 7, 20], 0] = 4, 4, 4, 22
    starts, rate = np.array([0, 12, 12, 13, 40]), np.float32(0.05)
    fast = simd.padded(inputs), simd.padded(outputs)
    _train_sentences(*fast, dimensions, targets, starts, reaches, rate)

    for centre, (row, reach) in enumerate(zip(targets, reaches, strict=True)):
        sentence = np.searchsorted(starts, np.arange(40), "right")
        offsets = [o for o in range(-reach, reach + 1) if o and 0 <= centre + o < 40]
        offsets = [o for o in offsets if sentence[centre + o] == sentence[centre]]
        context = [
            targets[centre + o, 0] * places + ([-3, -2, -1, 1, 2, 3].index(o) if places > 1 else 0) for o in offsets
        ]
        errors = np.eye(6)[0] - 1 / (1 + np.exp(-inputs[context] @ outputs[row].T))
        errors[:, 1:][:, row[1:] == row[0]] = 0
        for first in range(0, len(context), 2):
            pair, steps = context[first : first + 2], rate * errors[first : first + 2]
            before = inputs[pair]
            for target, step in zip(row, steps.T, strict=True):
                np.add.at(inputs, pair, np.outer(step, outputs[target]))
                outputs[target] += step @ before
    np.testing.assert_allclose(fast[0][:, :dimensions], inputs, atol=1e-4)
    np.testing.assert_allclose(fast[1][:, :dimensions], outputs, atol=1e-4)


@pytest.mark.parametrize("places", [1, 4])
def test_a_thread_learns_on_its_own_copies_what_it_would_on_the_shared_rows(places):
    random, (terms, copied) = np.random.default_rng(0), (30, 20)
    plain = [simd.padded(random.standard_normal((rows, 24)) * 0.2) for rows in (terms * places, terms)]
    # Another thread's copies come first, and are not touched.
    tables = [
        simd.padded(np.vstack([one, *[one[: copied * n]] * 4])) for one, n in zip(plain, (places, 1), strict=True)
    ]
    steps = random.integers(terms, size=(200, 6), dtype=np.int32), np.r_[0:201:10], random.integers(1, 3, 200)
    rate, home = np.float32(0.05), terms + 2 * copied
    _train_sentences(*plain, 24, *steps, rate)
    _train_on_copies(*tables, 24, *steps, rate, home, np.zeros((2, copied), np.uint8), 5)
    for table, expected, rows in zip(tables, plain, (places, 1), strict=True):
        assert not np.allclose(table[: copied * rows], table[terms * rows :][: copied * rows], atol=1e-3)
        _merge(table, rows, np.arange(copied, dtype=np.int32), home, copied)
        np.testing.assert_allclose(table[: terms * rows], expected, atol=1e-4)


def test_the_sigmoid_is_close_for_any_logit():
    @numba.njit
    def apply(values):
        for start in range(0, len(values), simd.LANES):
            simd.store(values, start, simd.sigmoid(simd.load(values, start)))

    logits = np.r_[-3e38, np.linspace(-20, 20, 1598), 3e38].astype(np.float32)
    expected = (1 + np.tanh(logits / 2)) / 2
    apply(logits)
    np.testing.assert_allclose(logits, expected, atol=4e-4)


def test_terms_that_stand_for_each_other_end_up_close(stream, planted):
    similar = Similar(train_vectors(stream, dimensions=32))
    for first, second in planted:
        assert second in [match.term for match in similar.lookup(first, method="cosine", top=3)[0].similar]


def test_a_large_corpus_gets_centred_vectors_that_keep_those_terms_close(stream, planted, monkeypatch):
    monkeypatch.setattr("synet.vectors.embedding.PLENTY", 0)
    # So few terms are all common, and are thinned so much that it takes many copies of the text.
    copies, size = np.arange(100)[:, None], len(stream.ids)
    starts = np.r_[(stream.sentence_starts[:-1] + size * copies).ravel(), size * len(copies)]
    parts = {"terms": stream.terms, "counts": stream.counts, "language": "en"}
    vectors = train_vectors(SimpleNamespace(ids=np.tile(stream.ids, 100), sentence_starts=starts, **parts))
    assert np.abs(vectors.matrix.mean(axis=0)).max() < 1e-4
    for first, second in planted:
        assert second in [match.term for match in Similar(vectors).lookup(first, method="cosine", top=3)[0].similar]


def test_the_reproducible_mode_repeats_itself(stream):
    first, again, other = (train_vectors(stream, epochs=2, seed=seed, reproducible=True).matrix for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()


def test_too_little_text_is_refused():
    with pytest.raises(TooLittleText, match="too small"):
        embed(["One short sentence, and one more short sentence."])


def test_embed_replaces_its_own_file_and_no_other(cli, text_file, tmp_path):
    cli("embed", text_file, "-o", tmp_path / "v.bin", "--epochs", 1, "--dimensions", 10)
    assert read_vectors(tmp_path / "v.bin").matrix.shape[1] == 10
    embed(text_file, tmp_path / "v.bin", epochs=1, dimensions=12)
    assert read_vectors(tmp_path / "v.bin").matrix.shape[1] == 12

    (tmp_path / "theirs.txt").write_text("1 2\nword 0.5 0.5\n")
    assert "did not write" in cli("embed", text_file, "-o", tmp_path / "theirs.txt", status=2).stderr
    assert read_vectors(tmp_path / "theirs.txt").terms == ["word"]
