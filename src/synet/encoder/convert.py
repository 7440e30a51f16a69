"""One-time conversions: PyTorch weights to ONNX, and float32 ONNX to int8."""

import io
import re
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from google.protobuf.message import DecodeError
from onnx.helper import make_node, make_opsetid
from onnx.numpy_helper import from_array, to_array

from synet.core.errors import InputError
from synet.core.files import write_atomically
from synet.encoder.packing import WEIGHT_RANGE

_RUNTIME = "com.microsoft"


def _load(path: Path) -> onnx.ModelProto:
    try:
        return onnx.load(path)
    except DecodeError as error:
        raise InputError(path, "this ONNX file is damaged. Download the encoder again.") from error


def read_tensors(path: Path) -> dict[str, np.ndarray]:
    """A network's float32 weights, by their names in Transformers. An exported matrix is named after its bias."""
    graph = _load(path).graph
    stored = {one.name: to_array(one) for one in graph.initializer if one.data_type == onnx.TensorProto.FLOAT}
    products = {node.output[0]: node.input[1] for node in graph.node if node.op_type == "MatMul"}
    for node in graph.node:
        for bias, product in (node.input, node.input[::-1]) if node.op_type == "Add" else ():
            if bias.endswith(".bias") and products.get(product) in stored:
                stored[bias.removesuffix("bias") + "weight"] = stored[products[product]]
    return {re.sub(r"^.*?(?=embeddings\.|encoder\.)", "", name, count=1): array for name, array in stored.items()}


def quantise(path: Path) -> bytes:
    """The network with its weight matrices in int8, and each token's activations scaled by their own maximum.

    ONNX Runtime's own quantiser takes one scale for a whole batch. That loses more, and makes a text's vector
    depend on the other texts in its batch.
    """
    model = _load(path)
    graph = model.graph
    weights = {tensor.name: tensor for tensor in graph.initializer}
    opset = max((entry.version for entry in model.opset_import if not entry.domain), default=0)
    constants = {"int8/step": np.float32(1 / 127), "int8/zero": np.uint8(128), "int8/last": np.array([-1])}
    nodes, scaled = [], set()
    for node in graph.node:
        if node.op_type != "MatMul" or node.input[1] not in weights or len(weights[node.input[1]].dims) != 2:
            nodes.append(onnx.NodeProto.FromString(node.SerializeToString()))
            continue
        source, name = node.input
        matrix = to_array(weights[name])
        scales = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / WEIGHT_RANGE
        constants |= {f"{name}/int8": np.rint(matrix / scales).astype(np.int8), f"{name}/scales": scales}
        if source not in scaled:
            scaled.add(source)
            nodes += _scale_rows(source, opset)
        factors = [f"{source}/int8", f"{name}/int8", "int8/step", f"{name}/scales", "int8/zero"]
        product = f"{node.output[0]}/unscaled"
        nodes.append(make_node("MatMulIntegerToFloat", factors, [product], domain=_RUNTIME))
        nodes.append(make_node("Mul", [product, f"{source}/max"], node.output))
    used = {name for node in nodes for name in node.input}
    for name in weights.keys() - used:
        graph.initializer.remove(weights[name])
    graph.initializer.extend(from_array(np.asarray(value), name) for name, value in constants.items() if name in used)
    del graph.node[:]
    graph.node.extend(nodes)
    if all(entry.domain != _RUNTIME for entry in model.opset_import):
        model.opset_import.append(make_opsetid(_RUNTIME, 1))
    return bytes(model.SerializeToString())


def _scale_rows(source: str, opset: int) -> list[onnx.NodeProto]:
    """The nodes that give `source/max`, (…, 1), and `source/int8`, which is `source` divided by it."""
    if opset >= 18:  # the axes moved from an attribute to an input
        largest = make_node("ReduceMax", [f"{source}/abs", "int8/last"], [f"{source}/max"])
    else:
        largest = make_node("ReduceMax", [f"{source}/abs"], [f"{source}/max"], axes=[-1])
    return [
        make_node("Abs", [source], [f"{source}/abs"]),
        largest,
        make_node("Div", [source, f"{source}/max"], [f"{source}/unit"]),
        make_node("QuantizeLinear", [f"{source}/unit", "int8/step", "int8/zero"], [f"{source}/int8"]),
    ]


def export_to_onnx(folder: Path, network: Path, tokenizer: Path) -> None:
    """Write a Transformers model as an ONNX network from token ids to hidden states, with its tokenizer."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    class HiddenStates(torch.nn.Module):
        def __init__(self, model: torch.nn.Module) -> None:
            super().__init__()
            self.model = model

        def forward(self, input_ids: torch.Tensor) -> Any:
            # Batches are never padded, so the network needs no mask.
            return self.model(input_ids=input_ids).last_hidden_state

    try:
        model = AutoModel.from_pretrained(folder, attn_implementation="eager", dtype=torch.float32)
        vocabulary = AutoTokenizer.from_pretrained(folder).backend_tokenizer
    except (OSError, ValueError) as error:
        raise InputError(folder, f"Transformers cannot open this encoder ({error}). Download it again.") from error
    exported = io.BytesIO()
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")  # the tracer warns of every shape check in Transformers
        torch.onnx.export(
            HiddenStates(model).eval(),
            (torch.full((2, 7), 5),),
            exported,  # type: ignore[arg-type]
            input_names=["input_ids"],
            output_names=["states"],
            dynamic_axes={name: {0: "texts", 1: "tokens"} for name in ("input_ids", "states")},
            opset_version=17,
            dynamo=False,
        )
    with write_atomically(tokenizer) as stream:
        stream.write(vocabulary.to_str())
    with write_atomically(network, binary=True) as stream:
        stream.write(exported.getbuffer())
