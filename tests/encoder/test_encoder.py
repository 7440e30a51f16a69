import os
import pickle
import shutil
import subprocess
import sys

import numpy as np
import pytest
from huggingface_hub.constants import HF_HOME

from synet.core.errors import SynetError
from synet.encoder import DEFAULT_ENCODERS, Encoder, default_encoder
from synet.encoder.hub import REVISIONS
from synet.encoder.weights import locate

TEXTS = ["car", "automobile", "banana", "The bank of the river was muddy.", "The bank raised its interest rate."]


@pytest.fixture(scope="module")
def encoder():
    return default_encoder("en")


def count_encoded(encoder, monkeypatch):
    encoded, network = [], encoder._runtime._network
    run = network.states
    monkeypatch.setattr(network, "states", lambda ids, starts: encoded.extend(starts[1:]) or run(ids, starts))
    return encoded


def test_vectors_have_unit_length_and_follow_meaning(encoder):
    car, automobile, banana, *_ = vectors = encoder.embed(TEXTS)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-3)
    assert car @ automobile > car @ banana + 0.3
    assert encoder.embed([]).shape == (0, encoder.width)


def test_int8_agrees_with_float32(encoder):
    plain = Encoder.load(DEFAULT_ENCODERS["en"], int8=False)
    assert np.vecdot(plain.embed(TEXTS), encoder.embed(TEXTS)).min() > 0.98


def test_a_vector_does_not_depend_on_its_batch(encoder):
    fresh = default_encoder("en")
    assert np.array_equal(np.concatenate([fresh.embed([text]) for text in TEXTS]), encoder.embed(TEXTS))


def test_a_mention_takes_its_sense_from_its_sentence(encoder):
    texts = [*TEXTS[3:], "The bank lent her the money.", "They fished from the bank of a stream."]
    spans = [[(text.index("bank"), text.index("bank") + 4)] for text in texts]
    river, rate, money, stream = encoder.embed_mentions(texts, spans)[:, 1]
    assert rate @ money > rate @ river
    assert river @ stream > money @ stream


def test_a_span_past_the_token_limit_gets_the_vector_of_its_text(encoder):
    text = "word " * 1000 + "end"
    whole, mention = encoder.embed_mentions([text], [[(5000, 5003)]])[0]
    assert np.array_equal(whole, mention)


def test_nothing_is_encoded_twice_even_between_runs(tmp_path, monkeypatch):
    first = default_encoder("en", cache=tmp_path)
    encoded = count_encoded(first, monkeypatch)
    before = first.embed(TEXTS + TEXTS)
    assert len(encoded) == len(TEXTS)

    second = default_encoder("en", cache=tmp_path)
    encoded = count_encoded(second, monkeypatch)
    assert np.array_equal(second.embed([*TEXTS, "a new text"])[:-1], before[: len(TEXTS)])
    assert len(encoded) == 1


def test_a_worker_reopens_the_encoder_and_gets_the_same_vectors(encoder):
    travelled = pickle.loads(pickle.dumps(encoder._runtime))
    assert np.array_equal(travelled.pool(TEXTS, [[None]] * len(TEXTS)), encoder.embed(TEXTS))


def test_many_jobs_come_back_in_order(encoder):
    texts = [f"{'long ' * (n % 40)}text {n}" for n in range(400)]
    assert np.array_equal(encoder.embed(texts)[::57], default_encoder("en").embed(texts[::57]))


def test_a_folder_serves_as_well_as_a_name_and_a_damaged_conversion_is_made_again(encoder, tmp_path, monkeypatch):
    shutil.copytree(locate(DEFAULT_ENCODERS["en"], int8=False).tokenizer.parent, tmp_path / "copy")
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", tmp_path / "assets")
    assert np.array_equal(Encoder.load(tmp_path / "copy").embed(TEXTS), encoder.embed(TEXTS))
    (converted,) = (tmp_path / "assets").glob("synet/*/*")
    converted.write_bytes(converted.read_bytes()[:1000])
    assert np.array_equal(Encoder.load(tmp_path / "copy").embed(TEXTS), encoder.embed(TEXTS))


def test_a_run_leaves_no_telemetry_and_makes_no_request(encoder, tmp_path):
    program = """if True:
        import os, sys
        def forbid(event, details):
            if event in ("socket.connect", "socket.getaddrinfo"):
                os._exit(3)
        sys.addaudithook(forbid)
        import synet
        synet.judge([("sofa", "couch", "settee")])
        from huggingface_hub.constants import HF_HUB_DISABLE_TELEMETRY
        assert HF_HUB_DISABLE_TELEMETRY
    """
    switches = ("TELEMETRY", "DO_NOT_TRACK", "OFFLINE", "XDG_")
    plain = {name: value for name, value in os.environ.items() if not any(switch in name for switch in switches)}
    homes = dict.fromkeys(["HOME", "USERPROFILE", "LOCALAPPDATA", "TMPDIR"], str(tmp_path)) | {"HF_HOME": HF_HOME}
    subprocess.run([sys.executable, "-c", program], env=plain | homes, cwd=tmp_path, check=True)
    assert [path for path in tmp_path.rglob("*") if path.is_file() and "numba" not in path.parts] == []


def test_default_encoders_are_pinned(encoder):
    assert set(DEFAULT_ENCODERS.values()) <= REVISIONS.keys()
    assert encoder.revision == REVISIONS[encoder.name]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data, _: b"no database" * 100,
        lambda data, _: data[: len(data) // 2],
        lambda data, _: data[:1000] + bytes(len(data) - 1000),
        lambda data, vector: data.replace(vector[:200], bytes(200)),
    ],
)
def test_a_damaged_cache_is_rebuilt(tmp_path, monkeypatch, damage):
    cached = default_encoder("en", cache=tmp_path)
    before, (file,) = cached.embed(TEXTS), tmp_path.iterdir()
    file.write_bytes(damage(file.read_bytes(), before[0].astype(np.float16).tobytes()))
    encoded = count_encoded(cached, monkeypatch)
    assert np.array_equal(cached.embed(TEXTS), before) and encoded
    encoded.clear()
    assert np.array_equal(cached.embed(TEXTS), before) and not encoded


def test_an_encoder_that_cannot_be_downloaded_says_what_to_do(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(SynetError, match=r"Cannot download the encoder some/model.*--encoder FOLDER"):
        Encoder.load("some/model")


def test_a_mirrors_endless_timeout_does_not_stop_a_download(tmp_path):
    program = f"from synet.encoder.hub import fetch; fetch({DEFAULT_ENCODERS['en']!r}, ['config.json'])"
    settings = {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_ETAG_TIMEOUT": "1500000000"}
    subprocess.run([sys.executable, "-c", program], env=os.environ | settings, check=True)
    assert list(tmp_path.rglob("config.json"))


def test_bad_folders_and_devices_are_refused(tmp_path):
    with pytest.raises(SynetError, match="not an encoder"):
        Encoder.load(tmp_path)
    with pytest.raises(SynetError, match="no such folder"):
        Encoder.load(tmp_path / "absent")
    (tmp_path / "tokenizer.json").write_text("{}")
    (tmp_path / "model.onnx").write_text("not a network")
    with pytest.raises(SynetError, match="damaged"):
        Encoder.load(tmp_path)
    with pytest.raises(SynetError, match="cpu or cuda"):
        default_encoder("en", device="abacus")
    assert default_encoder("de") is None


def test_pytorch_weights_are_converted_and_give_the_same_vectors(tmp_path, monkeypatch):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", tmp_path / "assets")
    tokenizer = transformers.AutoTokenizer.from_pretrained(locate(DEFAULT_ENCODERS["en"], int8=False).tokenizer.parent)
    torch.manual_seed(0)
    shape = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
    model = transformers.BertModel(transformers.BertConfig(**shape)).eval()
    model.save_pretrained(tmp_path / "tiny")
    tokenizer.save_pretrained(tmp_path / "tiny")

    with torch.no_grad():
        means = [model(**tokenizer(text, return_tensors="pt")).last_hidden_state[0].mean(0) for text in TEXTS]
    expected = torch.nn.functional.normalize(torch.stack(means)).numpy()
    assert np.allclose(Encoder.load(tmp_path / "tiny").embed(TEXTS), expected, atol=0.01)
