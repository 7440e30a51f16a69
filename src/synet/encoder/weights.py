"""Bringing an encoder's files into the form that we run."""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path

from synet.core.errors import InputError, require_extra
from synet.core.files import write_atomically
from synet.core.progress import note
from synet.encoder.hub import ONNX_WEIGHTS, TORCH_WEIGHTS, fetch
from synet.encoder.packing import is_packable, pack, save_packed

PACKED = "bert.packed"
_FORMAT = 1  # of the converted files: raise it when quantising or exporting changes


@dataclass(frozen=True)
class EncoderFiles:
    network: Path
    tokenizer: Path
    revision: str | None
    fingerprint: str
    """Changes whenever the vectors would."""


def locate(
    name: str, revision: str | None = None, *, int8: bool, packed: bool = False, anew: bool = False
) -> EncoderFiles:
    """Download, convert and quantise an encoder, each only once. With `anew`, earlier conversions are thrown away.

    With `packed`, the network is laid out for our own kernels if they can run it.
    """
    folder, revision = fetch(name, (*ONNX_WEIGHTS, *TORCH_WEIGHTS), revision)
    weights = _weights_in(folder)
    if weights is None:
        wanted = "tokenizer.json and model.onnx (or onnx/model.onnx), or config.json and model.safetensors"
        raise InputError(name, f"this is not an encoder. Name a Hugging Face model or folder that has {wanted}.")
    from huggingface_hub import constants

    status = weights.stat()
    stamp = f"{_FORMAT} {weights.resolve()} {status.st_size} {status.st_mtime_ns}"
    fingerprint = blake2b(stamp.encode(), digest_size=10).hexdigest()
    converted = Path(constants.HF_ASSETS_CACHE) / "synet" / fingerprint
    if anew:
        shutil.rmtree(converted, ignore_errors=True)

    network, tokenizer = weights, folder / "tokenizer.json"
    if weights.name in TORCH_WEIGHTS:
        network, tokenizer = converted / "model.onnx", converted / "tokenizer.json"
        if not network.exists():
            require_extra("torch", f"The encoder {name} has PyTorch weights only, and converting them")
            from synet.encoder.convert import export_to_onnx

            note(f"Converting {name} to ONNX. This is done once.")
            export_to_onnx(folder, network, tokenizer)
    if not int8:
        return EncoderFiles(network, tokenizer, revision, fingerprint)
    if packed and _pack(network, folder / "config.json", converted / PACKED):
        return EncoderFiles(converted / PACKED, tokenizer, revision, f"{fingerprint}-packed")
    quantised = converted / "model-int8.onnx"
    if not quantised.exists():
        from synet.encoder.convert import quantise

        with write_atomically(quantised, binary=True) as stream:
            stream.write(quantise(network))
    return EncoderFiles(quantised, tokenizer, revision, f"{fingerprint}-int8")


def _pack(network: Path, config: Path, target: Path) -> bool:
    """Whether the network is packed in `target`. An empty file records that it lacks the weights of a BERT."""
    if not is_packable(config):
        return False
    if not target.exists():
        from synet.encoder.convert import read_tensors

        with write_atomically(target, binary=True) as stream, suppress(KeyError):
            save_packed(pack(read_tensors(network), config), stream)
    return target.stat().st_size > 0


def _weights_in(folder: Path) -> Path | None:
    for names, companion in ((ONNX_WEIGHTS, "tokenizer.json"), (TORCH_WEIGHTS, "config.json")):
        for name in names:
            if (folder / name).is_file() and (folder / companion).is_file():
                return folder / name
    return None
