"""Models from the Hugging Face hub. One that is in the hub's cache is opened without a request."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from synet.core.errors import InputError, SynetError, require_extra
from synet.core.progress import note

ONNX_WEIGHTS = ("onnx/model.onnx", "model.onnx")
TORCH_WEIGHTS = ("model.safetensors", "pytorch_model.bin")
REVISIONS = {
    "Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}
"""The commits that the shipped models were trained on."""
_VOCABULARIES = ("tokenizer.json", "vocab.txt", "vocab.json")
_DAY = 86_400


class Snapshot(NamedTuple):
    folder: Path
    revision: str | None
    """The hub's commit, or None for a user's folder."""


def turn_off_telemetry() -> None:
    """ONNX Runtime and the hub's client read these when they are first imported. A user's own setting stands."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")


def fetch(name: str, weights: Sequence[str], revision: str | None = None) -> Snapshot:
    """The folder `name`, or that of the hub's model, with its tokenizer and the first of `weights` that it offers."""
    turn_off_telemetry()
    if Path(name).is_dir():
        return Snapshot(Path(name), None)
    revision = revision or REVISIONS.get(name)
    folder = _cached(name, weights, revision) or _download(name, weights, revision)
    return Snapshot(folder, folder.name)


def _cached(name: str, weights: Sequence[str], revision: str | None) -> Path | None:
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    try:
        config = try_to_load_from_cache(name, "config.json", revision=revision)
    except HFValidationError as error:
        raise InputError(name, "there is no such folder, and it is no hub name. Check the encoder's path.") from error
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    whole = all(any((folder / file).is_file() for file in choices) for choices in (_VOCABULARIES, weights))
    return folder if whole else None


def _download(name: str, weights: Sequence[str], revision: str | None) -> Path:
    from huggingface_hub import constants, list_repo_files, snapshot_download

    # Some mirrors ask for a timeout of decades, which overflows the client's wait for a connection.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _DAY)
    try:
        offered = list_repo_files(name, revision=revision)
        chosen = [file for file in weights if file in offered][:1]
        if chosen and chosen[0] in TORCH_WEIGHTS:
            require_extra("torch", f"The encoder {name} has PyTorch weights only, and reading them")
        note(f"Downloading the encoder {name}. This is done once.")
        wanted = [*chosen, "config.json", "*token*.json", *_VOCABULARIES, "merges.txt", "*.model"]
        return Path(snapshot_download(name, revision=revision, allow_patterns=wanted))
    except SynetError:
        raise
    except Exception as error:  # the hub client lets its HTTP library's errors through
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0]
        command = f"hf download {name}{f' --revision {revision}' if revision else ''} --local-dir FOLDER"
        raise SynetError(
            f"Cannot download the encoder {name} ({cause}). Check the name and the network, or fetch it on "
            f"another machine with '{command}' and pass --encoder FOLDER."
        ) from error
