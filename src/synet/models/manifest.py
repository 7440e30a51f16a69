"""What a model's folder says of the model: what it reads, what it learned from, and how well it does."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from synet.core.errors import InputError

FORMAT = 1
MANIFEST = "model.json"
_PROBE_TOLERANCE = 0.03  # int8 and float32 runs of one encoder differ by less


class EncoderIdentity(Protocol):
    """As much of an encoder as a manifest records."""

    name: str
    revision: str | None

    @property
    def probe(self) -> list[float]: ...


@dataclass(frozen=True, kw_only=True)
class Manifest:
    architecture: str = "trees"
    language: str | None = None
    encoder: str | None = None
    """The hub name or folder of the encoder whose vectors the model reads."""
    revision: str | None = None
    probe: list[float] = field(default_factory=list)
    """A few numbers of one of that encoder's vectors, which tell it from any other."""
    data: list[str] = field(default_factory=list)
    """What the model learned from, in words."""
    figures: dict[str, float] = field(default_factory=dict)
    """What its recipe measured, on data that it did not learn from."""
    calibration: list[list[float]] = field(default_factory=list)
    """Slopes and intercepts on the log odds, for a model that has them."""
    features: list[str] = field(default_factory=list)
    parts: dict[str, str] = field(default_factory=dict)
    """The digest of each other file in the folder."""

    def with_encoder(self, encoder: EncoderIdentity | None) -> "Manifest":
        if encoder is None:
            return self
        name = str(Path(encoder.name).resolve()) if Path(encoder.name).is_dir() else encoder.name
        return replace(self, encoder=name, revision=encoder.revision, probe=encoder.probe)

    def fits(self, probe: Sequence[float]) -> bool:
        """Whether the encoder with this probe is the one that the model was trained on."""
        return len(probe) == len(self.probe) > 0 and bool(np.allclose(probe, self.probe, atol=_PROBE_TOLERANCE))

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        """Fields that an earlier release did not write keep their defaults."""
        try:
            saved: dict[str, Any] = dict(json.loads((folder / MANIFEST).read_bytes()))
            version, saved["architecture"] = int(saved["format"]), str(saved["architecture"])
        except (OSError, ValueError, TypeError, KeyError) as error:
            raise InputError(folder, "this is not a model. Name a folder that 'synet train' wrote.") from error
        if version > FORMAT:
            raise InputError(folder, f"this model has format {version}, from a later synet. Upgrade synet.")
        known, blank = {one.name: saved[one.name] for one in fields(cls) if one.name in saved}, cls()
        for name, value in known.items():
            default = getattr(blank, name)
            if not isinstance(value, str | None if default is None else type(default)):
                raise InputError(folder / MANIFEST, f"'{name}' is damaged. Copy or train the model again.")
        return cls(**known)

    def text(self) -> str:
        """JSON with a field a line, so that a rebuild's changes can be read."""
        entries = {"format": FORMAT} | {one.name: getattr(self, one.name) for one in fields(self)}
        lines = (f'  "{name}": {json.dumps(value, ensure_ascii=False)}' for name, value in entries.items())
        return "{\n" + ",\n".join(lines) + "\n}\n"
