import numpy as np
import pytest

from synet.core import simd
from synet.encoder import DEFAULT_ENCODERS
from synet.encoder.bert import apply_linear, multiply_in_halves
from synet.encoder.networks import OnnxNetwork, PackedNetwork
from synet.encoder.packing import pack_linear
from synet.encoder.runtime import Runtime
from synet.encoder.weights import locate

pytestmark = pytest.mark.skipif(not simd.HAS_AVX2, reason="these kernels need AVX2")

TEXTS = ["a", "", "heart attack", "Über 3.5% of ψ-cells", "The bank of the river was muddy. " * 5, "word " * 400]


@pytest.mark.parametrize("packed", [True, False])
def test_each_8_bit_network_agrees_with_float32(packed):
    fast, plain = (Runtime(DEFAULT_ENCODERS["en"], None, "cpu", int8, packed) for int8 in (True, False))
    assert isinstance(fast._network, PackedNetwork if packed else OnnxNetwork)
    spans = [[None, (0, 4)]] * len(TEXTS)
    together = fast.pool(TEXTS, spans)
    assert np.vecdot(together, plain.pool(TEXTS, spans), dtype=np.float32).min() > 0.975
    assert np.array_equal(np.concatenate([fast.pool([text], spans[:1]) for text in TEXTS]), together)


@pytest.mark.parametrize("rows", [1, 6, 13])
@pytest.mark.parametrize("spread", ["normal", "signs", "outliers"])
def test_no_sum_overflows_even_where_inputs_and_weights_point_one_way(rows, spread):
    random = np.random.default_rng(rows)
    values = random.standard_cauchy((256, 64)) if spread == "outliers" else random.standard_normal((256, 64))
    matrix = (np.sign(values) if spread == "signs" else values).astype(np.float32)
    inputs = np.ascontiguousarray(matrix.T[:rows] * random.choice([-3, 0.1], (rows, 1)), np.float32)
    biases = random.standard_normal((1, 64), np.float32)
    rounded, outputs = np.zeros(20 * 256, np.uint8), np.zeros((20, 64), np.float32)
    scratch = rounded, rounded.view(np.int32), np.zeros(20, np.float32)
    apply_linear(linear := pack_linear(matrix[None], biases), 0, inputs, scratch, outputs)
    sizes = np.outer(np.linalg.norm(inputs, axis=1), np.linalg.norm(matrix, axis=0))
    assert (abs(outputs[:rows] - inputs @ matrix - biases) < 0.03 * sizes).all()
    # With VNNI that was the other kernel, and the two must agree.
    multiply_in_halves(linear, 0, *scratch[1:], rows, in_halves := np.zeros_like(outputs))
    assert (abs(in_halves - outputs)[:rows] < 1e-5 * (1 + sizes)).all()


@pytest.mark.parametrize("trained", [True, False])
def test_another_bert_is_packed_if_its_export_names_every_weight(tmp_path, monkeypatch, trained):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", tmp_path / "assets")
    tokenizer = transformers.AutoTokenizer.from_pretrained(locate(DEFAULT_ENCODERS["en"], int8=False).tokenizer.parent)
    torch.manual_seed(0)
    shape = {"hidden_size": 128, "num_hidden_layers": 2, "num_attention_heads": 8, "intermediate_size": 256}
    model = transformers.BertModel(transformers.BertConfig(**shape)).eval()
    # An export keeps one of several equal tensors, such as the biases of a new model.
    for tensor in model.parameters() if trained else ():
        tensor.data += 0.05 * torch.randn_like(tensor)
    for part in model, tokenizer:
        part.save_pretrained(tmp_path / "tiny")

    runtime, texts = Runtime(str(tmp_path / "tiny"), None, "cpu", True, True), TEXTS[:-1]
    assert isinstance(runtime._network, PackedNetwork if trained else OnnxNetwork)
    with torch.no_grad():
        means = [model(**tokenizer(text, return_tensors="pt")).last_hidden_state[0].mean(0) for text in texts]
    expected = torch.nn.functional.normalize(torch.stack(means)).numpy()
    assert np.allclose(runtime.pool(texts, [[None]] * len(texts)), expected, atol=0.015)
