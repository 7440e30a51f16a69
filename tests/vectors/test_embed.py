import numpy as np
import pytest

from synet.core.simd import padded
from synet.vectors import TooLittleText, embed, read_vectors, train_vectors
from synet.vectors.lookup import Similar
from synet.vectors.skipgram import _train_sentences


@pytest.mark.parametrize(("dimensions", "places"), [(7, 1), (200, 1), (50, 6)])
def test_the_kernel_takes_the_steps_of_plain_gradient_descent(dimensions, places):
    random = np.random.default_rng(0)
    inputs, outputs = (random.standard_normal((rows, dimensions)) * 0.2 for rows in (30 * places, 30))
    targets, reaches = random.integers(30, size=(40, 6), dtype=np.int32), random.integers(1, 4, 40)
    targets[:, 0] = np.arange(40) % 30
    starts, rate = np.array([0, 12, 12, 13, 40]), np.float32(0.05)
    fast = padded(inputs), padded(outputs)
    _train_sentences(*fast, targets, starts, reaches, rate)

    for centre, (row, reach) in enumerate(zip(targets, reaches, strict=True)):
        sentence = np.searchsorted(starts, np.arange(40), "right")
        offsets = [o for o in range(-reach, reach + 1) if o and 0 <= centre + o < 40]
        offsets = [o for o in offsets if sentence[centre + o] == sentence[centre]]
        context = [
            targets[centre + o, 0] * places + ([-3, -2, -1, 1, 2, 3].index(o) if places > 1 else 0) for o in offsets
        ]
        errors = np.eye(6)[0] - 1 / (1 + np.exp(-inputs[context] @ outputs[row].T))
        errors[:, 1:][:, row[1:] == row[0]] = 0
        moves = errors @ outputs[row], errors.T @ inputs[context]
        np.add.at(inputs, np.array(context, int), rate * moves[0])
        np.add.at(outputs, row, rate * moves[1])
    np.testing.assert_allclose(fast[0][:, :dimensions], inputs, atol=5e-4)
    np.testing.assert_allclose(fast[1][:, :dimensions], outputs, atol=5e-4)


def test_terms_that_stand_for_each_other_end_up_close(stream, planted):
    similar = Similar(train_vectors(stream, dimensions=32))
    for first, second in planted:
        assert second in [match.term for match in similar.lookup(first, method="cosine", top=3)[0].similar]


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
