"""A BERT network's weights, laid out for the kernels of `bert`."""

import json
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

from synet.core.simd import LANES

GROUP = 128
"""The inputs whose products are summed in 16 bits: the first two of each four in one sum, and the others in another."""
WEIGHT_NORM, INPUT_NORM = 160, 204
"""No sum's rounded weights and inputs are longer than these, so that by Cauchy and Schwarz it fits an int16."""
ROUNDING = 4
"""The most that rounding adds to the length of a sum's 64 values."""
ZERO = 128
"""What makes a rounded input unsigned."""
WEIGHT_RANGE = 63
"""Seven bits: without VNNI two 8-bit products are added in 16 bits, and full-range weights would overflow there."""

_LINEARS = (
    ("attention.self.query", "attention.self.key", "attention.self.value"),
    ("attention.output.dense",),
    ("intermediate.dense",),
    ("output.dense",),
)


class Linear(NamedTuple):
    """One matrix product of each layer."""

    weights: np.ndarray
    """(layers, outputs / 16, inputs / 4, 16): four int8 weights in each int32."""
    offsets: np.ndarray
    """(layers, outputs / 16, groups, 16): what the two sums of a group start from, to take `ZERO` out again."""
    scales: np.ndarray
    biases: np.ndarray


class Bert(NamedTuple):
    words: np.ndarray
    positions: np.ndarray
    norms: np.ndarray
    """(1 + 2 * layers, 2, width): the gain and the bias of each normalisation."""
    epsilon: float
    heads: int
    ask: Linear
    """Queries, keys and values, side by side."""
    answer: Linear
    widen: Linear
    narrow: Linear


def is_packable(config: Path) -> bool:
    """Whether a model's configuration is that of a plain BERT, with sizes that the kernels take."""
    try:
        own = json.loads(config.read_bytes())
        kind = own["model_type"], own["hidden_act"], own.get("position_embedding_type", "absolute")
        width, heads = own["hidden_size"], own["num_attention_heads"]
        fits = not (width % GROUP or own["intermediate_size"] % GROUP or heads % 4 or width % (heads * LANES))
        return kind == ("bert", "gelu", "absolute") and fits and not own.get("is_decoder")
    except (OSError, ValueError, LookupError, TypeError):
        return False


def pack(tensors: dict[str, np.ndarray], config: Path) -> Bert:
    """`tensors` has Transformers' names, and matrices of (inputs, outputs). A missing one is a `KeyError`."""
    own = json.loads(config.read_bytes())
    layers = [f"encoder.layer.{layer}" for layer in range(own["num_hidden_layers"])]
    norms = ["embeddings", *(f"{layer}.{part}" for layer in layers for part in ("attention.output", "output"))]

    def joined(parts: tuple[str, ...], kind: str) -> np.ndarray:
        return np.array([np.hstack([tensors[f"{layer}.{part}.{kind}"] for part in parts]) for layer in layers])

    return Bert(
        tensors["embeddings.word_embeddings.weight"],
        tensors["embeddings.position_embeddings.weight"] + tensors["embeddings.token_type_embeddings.weight"][0],
        np.array([[tensors[f"{norm}.LayerNorm.{kind}"] for kind in ("weight", "bias")] for norm in norms]),
        float(own["layer_norm_eps"]),
        own["num_attention_heads"],
        *(pack_linear(joined(parts, "weight"), joined(parts, "bias")) for parts in _LINEARS),
    )


def pack_linear(matrices: np.ndarray, biases: np.ndarray) -> Linear:
    """`matrices` is (layers, inputs, outputs)."""
    layers, inputs, outputs = matrices.shape
    # The axes are: layer, group, four within it, sum, two within that, panel of outputs, lane.
    parts = matrices.reshape(layers, inputs // GROUP, GROUP // 4, 2, 2, outputs // LANES, LANES)
    longest = np.sqrt(np.square(parts).sum(axis=(2, 4))).max(axis=(1, 2)).reshape(layers, outputs)
    scales = np.maximum(np.abs(matrices).max(axis=1) / WEIGHT_RANGE, longest / (WEIGHT_NORM - ROUNDING)).clip(1e-12)
    rounded = np.rint(matrices / scales[:, None]).astype(np.int8).reshape(parts.shape).transpose(0, 5, 1, 2, 6, 3, 4)
    weights = np.ascontiguousarray(rounded).reshape(layers, outputs // LANES, inputs // 4, 4 * LANES).view(np.int32)
    offsets = np.ascontiguousarray(-ZERO * rounded.sum(axis=(3, 6)), np.int16).view(np.int32)[..., 0]
    return Linear(weights, offsets, scales, biases)


def save_packed(bert: Bert, stream: IO[bytes]) -> None:
    """The arrays one after another, each in NumPy's format and on a cache line, so that they can be mapped."""
    numbers = np.array([bert.epsilon, bert.heads])
    for array in (*bert[:3], numbers, *(array for linear in bert[5:] for array in linear)):
        np.save(stream, array)
        stream.write(bytes(-stream.tell() % 64))


def load_packed(path: Path) -> Bert:
    """A file that was cut short is a `ValueError`."""
    arrays = []
    with path.open("rb") as stream:
        for _ in range(4 + len(_LINEARS) * len(Linear._fields)):
            np.lib.format.read_magic(stream)
            shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
            start = stream.tell()
            arrays.append(np.asarray(np.memmap(path, dtype, "r", start, shape)))
            stream.seek(start + -(-arrays[-1].nbytes // 64) * 64)
    words, positions, norms, (epsilon, heads), *rest = arrays
    linears = (Linear(*rest[at : at + 4]) for at in range(0, len(rest), 4))
    return Bert(words, positions, norms, float(epsilon), int(heads), *linears)
