"""A SYNET model in a folder, and at work as a verifier. The folder holds JSON and safetensors only."""

import json
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from synet.core.devices import pick_device
from synet.core.errors import InputError
from synet.core.files import StrPath
from synet.core.threads import thread_count
from synet.models.manifest import FORMAT, MANIFEST
from synet.records import Triple
from synet.verifier.synet.bilstm import BiLstmEncoder
from synet.verifier.synet.epochs import batches, predict, trained_weights
from synet.verifier.synet.examples import Examples
from synet.verifier.synet.model import Synet
from synet.verifier.synet.settings import BILSTM, Settings
from synet.verifier.synet.transformer import TransformerEncoder

if TYPE_CHECKING:
    from synet.corpus import Corpus

_WEIGHTS = "weights.safetensors"
_PARTS = (_WEIGHTS, "words.json", "vectors.safetensors", "encoder")
_TRIPLES_AT_ONCE = 4096


class NetworkVerifier:
    """Judges triples by their own support."""

    def __init__(self, model: Synet, name: str) -> None:
        self.model, self.name = model, name

    @classmethod
    def load(cls, folder: StrPath, *, device: str = "cpu") -> "NetworkVerifier":
        """Open a folder that `save` wrote."""
        folder = Path(folder)
        torch.set_num_threads(thread_count())
        try:
            manifest = json.loads((folder / MANIFEST).read_bytes())
            if manifest["format"] > FORMAT:
                raise InputError(folder, "a newer release of synet wrote this model. Upgrade synet.")
            settings = Settings(**manifest["settings"] | {"perspectives": tuple(manifest["settings"]["perspectives"])})
            if settings.encoder == BILSTM:
                model = Synet(settings, BiLstmEncoder.load(settings, folder))
            else:
                model = Synet(settings, TransformerEncoder.load(settings, folder, manifest.get("revision")))
            weights = load_file(folder / _WEIGHTS)
            model.load_state_dict({name: weights[name] for name in trained_weights(model)}, strict=False)
        except (FileNotFoundError, SafetensorError, KeyError, TypeError, ValueError, RuntimeError) as error:
            raise InputError(
                folder, "this model is incomplete or damaged. Copy it again, or train it again."
            ) from error
        return cls(model.to(pick_device(device)), f"SYNET ({settings.encoder})")

    def save(self, folder: Path, card: dict[str, Any]) -> None:
        """Write the model with an account of its training. An older model stays whole until this one is written."""
        draft = folder / ".draft"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        self.model.encoder.save(draft)
        save_file(trained_weights(self.model), draft / _WEIGHTS)
        manifest = {"format": FORMAT, "architecture": "synet", "settings": asdict(self.model.settings)}
        manifest |= {"revision": getattr(self.model.encoder, "revision", None)} | card
        (draft / MANIFEST).write_text(json.dumps(manifest, indent=2), "utf-8")
        # The manifest leaves first and arrives last, so that parts of two models never pass for one.
        for name in (MANIFEST, *_PARTS):
            if (folder / name).exists():
                (folder / name).rename(draft / f"old-{name}")
        for name in (*_PARTS, MANIFEST):
            if (draft / name).exists():
                (draft / name).rename(folder / name)
        shutil.rmtree(draft)

    def judge(self, triples: Sequence[Triple], corpus: "Corpus | None" = None) -> np.ndarray:
        """(n,): the probability that each triple's left and right are synonyms."""
        return np.concatenate([np.empty(0), *(predict(self.model, examples) for examples in self._examples(triples))])

    @torch.no_grad()
    def weigh_support(self, triples: Sequence[Triple]) -> list[tuple[list[float], list[float]]]:
        """The attention α on each left and right support sentence. Those past the bag size were not read, and get 0."""
        attention = (
            sides
            for examples in self._examples(triples)
            for batch in batches(self.model, examples)
            for sides in self.model.read(batch).attention.tolist()
        )
        return [
            (_padded(left, len(triple.left_support)), _padded(right, len(triple.right_support)))
            for triple, (left, right) in zip(triples, attention, strict=True)
        ]

    def _examples(self, triples: Sequence[Triple]) -> Iterator[Examples]:
        for start in range(0, len(triples), _TRIPLES_AT_ONCE):
            some = triples[start : start + _TRIPLES_AT_ONCE]
            yield Examples.from_triples(some, self.model.encoder.prepare, bag_size=self.model.settings.bag_size)


def _padded(weights: list[float], length: int) -> list[float]:
    return (weights + [0.0] * length)[:length]
