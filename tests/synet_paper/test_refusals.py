"""What `synet train` turns down before any work is done. None of this needs PyTorch."""

import pytest

from synet.core.errors import SynetError
from synet.training import train
from synet.verifier.synet import Schedule, Settings


def test_an_output_that_is_not_a_model_is_left_alone(make_triples, tmp_path):
    (tmp_path / "model.json").write_text('{"mine": true}')
    with pytest.raises(SynetError, match="synet did not write it"):
        train(make_triples(20), tmp_path, dev=make_triples(10))
    assert [path.name for path in tmp_path.iterdir()] == ["model.json"]


def test_both_labels_are_needed(make_triples, tmp_path):
    with pytest.raises(SynetError, match="dev triples need both labels, but 5 are synonyms and 0"):
        train(make_triples(20), tmp_path, dev=make_triples(10)[1::2])


def test_synets_options_are_not_ignored_in_silence(cli, tmp_path):
    done = cli("train", "triples.jsonl", "-o", tmp_path, "--epochs", 3, status=2)
    assert "Only SYNET takes --epochs" in done.stderr


@pytest.mark.parametrize(
    "switches", [{"perspectives": ()}, {"perspectives": ("m2x",)}, {"frozen": True}, {"bag_size": 0}, {"dropout": 1}]
)
def test_impossible_settings_are_refused(switches):
    with pytest.raises(SynetError):
        Settings(**switches)


def test_the_defaults_are_the_papers():
    settings = Settings()
    assert (settings.width, settings.hidden_width, settings.position_width) == (128, 768, 5)
    assert (settings.dropout, settings.bag_size, settings.bags) == (0.1, 16, "bridge")
    with pytest.raises(SynetError, match="learning rate"):
        Schedule(learning_rate=float("nan"))
