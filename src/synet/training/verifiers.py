"""Training a verifier on labelled triples, or on a curator's decisions."""

import os
import zlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

from synet.core.errors import SynetError, require_extra
from synet.core.files import StrPath, check_output
from synet.core.layout import is_project
from synet.core.progress import note
from synet.records import Triple
from synet.text.words import fold
from synet.verifier import adapt_verifier, train_verifier
from synet.verifier.synet.settings import CHECKPOINT, Schedule, Settings
from synet.verifier.triples import read_triples

if TYPE_CHECKING:
    from synet.verifier import Verifier

_HELD_OUT = 5
"""Without dev triples, one bridge in this many is held out."""


def train(
    triples: Any,
    output: StrPath,
    *,
    dev: Any = None,
    base: StrPath | None = None,
    encoder: str | None = None,
    seed: int = 0,
    encoding: str | None = None,
    force: bool = False,
) -> "Verifier":
    """Train the default verifier's trees, and write it to the folder `output`.

    `triples` and `dev` are each a file, a project (whose decisions are the labels), a data frame, an iterable of
    triples, or a list of files and projects.

    `base` is a model to build on: a folder, "shipped" or "none". By default, decisions alone build on the shipped
    verifier, and anything else starts from nothing.
    """
    check_output(output, _is_model, force=force)
    if base is None:
        paths = _paths(triples)
        base = "shipped" if paths and all(map(is_project, paths)) else "none"
    if base == "none":
        return train_verifier(*_split(triples, dev, encoding), Path(output), encoder=encoder, seed=seed)
    learning = _with_both_labels("training", _read(triples, encoding))
    held_out = [] if dev is None else _with_both_labels("dev", _read(dev, encoding))
    start = None if base == "shipped" else base
    return adapt_verifier(start, learning, held_out, Path(output), encoder=encoder, seed=seed)


def train_synet(
    triples: Any,
    output: StrPath,
    *,
    dev: Any = None,
    settings: Settings | None = None,
    schedule: Schedule | None = None,
    vectors: StrPath | None = None,
    device: str = "cpu",
    encoding: str | None = None,
    force: bool = False,
) -> "Verifier":
    """Train SYNET on triples given as for `train`. A run that was stopped goes on from its checkpoint in `output`."""
    require_extra("torch", "Training SYNET")
    check_output(output, _is_model, force=force)
    learning, held_out = _split(triples, dev, encoding)
    from synet.vectors import read_vectors
    from synet.verifier.synet.building import train_network

    settings, schedule = settings or Settings(), schedule or Schedule()
    words = None if vectors is None else read_vectors(vectors, encoding=encoding)
    return train_network(learning, held_out, Path(output), settings, schedule, vectors=words, device=device)


def _is_model(folder: Path) -> bool:
    manifest = folder / "model.json"
    return (folder / CHECKPOINT).is_file() or (manifest.is_file() and b'"architecture"' in manifest.read_bytes())


def _split(triples: Any, dev: Any, encoding: str | None) -> tuple[list[Triple], list[Triple]]:
    learning = _read(triples, encoding)
    if dev is None:
        note("No dev triples were given, so a fifth of the bridges are held out.")
        held_out = [triple for triple in learning if _is_held_out(triple)]
        learning = [triple for triple in learning if not _is_held_out(triple)]
    else:
        held_out = _read(dev, encoding)
    return _with_both_labels("training", learning), _with_both_labels("dev", held_out)


def _with_both_labels(name: str, triples: list[Triple]) -> list[Triple]:
    positives = sum(triple.label == 1 for triple in triples)
    if not 0 < positives < len(triples):
        raise SynetError(
            f"The {name} triples need both labels, but {positives:,} are synonyms and {len(triples) - positives:,} "
            "are not. Add labelled triples, or decide more pairs."
        )
    return triples


def _is_held_out(triple: Triple) -> bool:
    return zlib.crc32(fold(triple.bridge).encode()) % _HELD_OUT == 0


def _read(source: Any, encoding: str | None) -> list[Triple]:
    if paths := _paths(source):
        return [triple for path in paths for triple in _read_path(path, encoding)]
    return read_triples(source, labelled=True)


def _read_path(path: StrPath, encoding: str | None) -> list[Triple]:
    if not is_project(path):
        return read_triples(path, labelled=True, encoding=encoding)
    from synet.project import Project
    from synet.training.adapting import decided_triples

    decided = decided_triples(Project(path))
    note(f"{path}: {len(decided):,} decided pairs have a bridge. The verifier judges no others.")
    return decided


def _paths(source: Any) -> list[StrPath]:
    """The files and projects that a source names: none, if it holds the triples themselves."""
    items = source if isinstance(source, list | tuple) else [source]
    return list(items) if all(isinstance(item, str | os.PathLike) for item in items) else []
