"""A model in its folder: a manifest, with boosted trees, a network's weights, or both."""

import lzma
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np

from synet.core.errors import InputError
from synet.core.files import StrPath, write_atomically
from synet.core.keys import digest
from synet.models.manifest import MANIFEST, Manifest
from synet.models.trees import Trees

SHIPPED = Path(__file__).parent / "shipped"
_TREES, _WEIGHTS = "trees.txt.xz", "weights.npz"
_DAMAGED = "this part of the model is missing or damaged. Copy or train it again."


@dataclass(frozen=True, eq=False)
class Model:
    manifest: Manifest
    trees: Trees = field(default_factory=Trees)
    weights: dict[str, np.ndarray] = field(default_factory=dict)

    @classmethod
    def load(cls, folder: StrPath) -> "Model":
        """Open a folder that `save` wrote, if its files are those that the manifest describes."""
        folder = Path(folder)
        manifest = Manifest.read(folder)
        for name, expected in manifest.parts.items():
            if not (folder / name).is_file() or digest(folder / name) != expected:
                raise InputError(folder / name, _DAMAGED)
        weights = dict(np.load(folder / _WEIGHTS)) if _WEIGHTS in manifest.parts else {}
        if manifest.architecture != "trees":
            return cls(manifest, weights=weights)
        try:
            trees = Trees(lzma.decompress((folder / _TREES).read_bytes()).decode())
        except (OSError, lzma.LZMAError, ValueError) as error:
            raise InputError(folder / _TREES, _DAMAGED) from error
        if manifest.features and manifest.features != trees.names:
            raise InputError(folder, "its trees read other features than its manifest lists. Copy or train it again.")
        return cls(manifest, trees, weights)

    def save(self, folder: StrPath) -> None:
        """The manifest is written last, so that parts of two models never pass for one."""
        folder, parts = Path(folder), []
        if self.trees.text:
            parts.append(_TREES)
            with write_atomically(folder / _TREES, binary=True) as stream:
                stream.write(lzma.compress(self.trees.text.encode()))
        if self.weights:
            parts.append(_WEIGHTS)
            with write_atomically(folder / _WEIGHTS, binary=True) as stream:
                np.savez_compressed(stream, **self.weights)  # type: ignore[arg-type]
        features = self.trees.names or self.manifest.features
        manifest = replace(self.manifest, features=features, parts={name: digest(folder / name) for name in parts})
        with write_atomically(folder / MANIFEST) as stream:
            stream.write(manifest.text())
        shipped.cache_clear()


def is_shipped(name: str) -> bool:
    return (SHIPPED / name / MANIFEST).is_file()


@cache
def shipped(name: str) -> Model:
    """One of the models that come with synet, such as "linker" or "ranker-en"."""
    return Model.load(SHIPPED / name)
