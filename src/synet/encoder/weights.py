"""Finding an encoder's files, on the hub or in a folder, and bringing them into the form that we run."""

from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path

from synet.core.errors import InputError, SynetError, require_extra
from synet.core.files import write_atomically
from synet.core.progress import note

_NETWORKS = ("onnx/model.onnx", "model.onnx")
_TORCH_WEIGHTS = ("model.safetensors", "pytorch_model.bin")
_FORMAT = 1  # of the converted files: raise it when quantising or exporting changes


@dataclass(frozen=True)
class EncoderFiles:
    network: Path
    tokenizer: Path
    fingerprint: str
    """Changes whenever the vectors would."""


def locate(name: str, *, int8: bool) -> EncoderFiles:
    """Download, convert and quantise an encoder, each only if that has not been done before."""
    from huggingface_hub import constants

    folder = Path(name) if Path(name).is_dir() else _downloaded(name) or _download(name)
    weights = _weights_in(folder)
    if weights is None:
        wanted = "tokenizer.json and model.onnx (or onnx/model.onnx), or config.json and model.safetensors"
        raise InputError(name, f"this is not an encoder. Name a Hugging Face model or folder that has {wanted}.")
    status = weights.stat()
    stamp = f"{_FORMAT} {weights.resolve()} {status.st_size} {status.st_mtime_ns}"
    fingerprint = blake2b(stamp.encode(), digest_size=10).hexdigest()
    converted = Path(constants.HF_ASSETS_CACHE) / "synet" / fingerprint

    network, tokenizer = weights, folder / "tokenizer.json"
    if weights.name in _TORCH_WEIGHTS:
        network, tokenizer = converted / "model.onnx", converted / "tokenizer.json"
        if not network.exists():
            require_extra("torch", f"The encoder {name} has PyTorch weights only, and converting them")
            from synet.encoder.convert import export_to_onnx

            note(f"Converting {name} to ONNX. This is done once.")
            export_to_onnx(folder, network, tokenizer)
    if not int8:
        return EncoderFiles(network, tokenizer, fingerprint)
    quantised = converted / "model-int8.onnx"
    if not quantised.exists():
        from synet.encoder.convert import quantise

        with write_atomically(quantised, binary=True) as stream:
            stream.write(quantise(network))
    return EncoderFiles(quantised, tokenizer, f"{fingerprint}-int8")


def _weights_in(folder: Path) -> Path | None:
    for names, companion in ((_NETWORKS, "tokenizer.json"), (_TORCH_WEIGHTS, "config.json")):
        for name in names:
            if (folder / name).is_file() and (folder / companion).is_file():
                return folder / name
    return None


def _downloaded(name: str) -> Path | None:
    """The model's folder in the hub's cache, found without touching the network."""
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    try:
        config = try_to_load_from_cache(name, "config.json")
    except HFValidationError as error:
        raise InputError(name, "there is no such folder, and it is no hub name. Check the encoder's path.") from error
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    has_tokenizer = any((folder / file).exists() for file in ("tokenizer.json", "vocab.txt"))
    return folder if has_tokenizer and _weights_in(folder) else None


def _download(name: str) -> Path:
    from huggingface_hub import list_repo_files, snapshot_download

    try:
        offered = list_repo_files(name)
        weights = [file for file in (*_NETWORKS, *_TORCH_WEIGHTS) if file in offered][:1]
        if weights and weights[0] in _TORCH_WEIGHTS:
            require_extra("torch", f"The encoder {name} has PyTorch weights only, and converting them")
        note(f"Downloading the encoder {name}. This is done once.")
        return Path(snapshot_download(name, allow_patterns=[*weights, "config.json", "*token*.json", "vocab.txt"]))
    except SynetError:
        raise
    except Exception as error:  # the hub client lets its HTTP library's errors through
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0]
        raise SynetError(
            f"Cannot download the encoder {name} ({cause}). Check the name and the network, or fetch it on "
            f"another machine with 'hf download {name} --local-dir FOLDER' and pass --encoder FOLDER."
        ) from error
