"""Find the synonyms in your own documents, and keep their senses apart."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from synet.auditing import audit as audit
    from synet.core.errors import InputError as InputError
    from synet.core.errors import SynetError as SynetError
    from synet.core.progress import show_progress as show_progress
    from synet.dataset.building import build_dataset as build_dataset
    from synet.engines import Analyzer as Analyzer
    from synet.formats import read_synonyms as read_synonyms
    from synet.pipeline import expand as expand
    from synet.pipeline import mine as mine
    from synet.pipeline.settings import Settings as Settings
    from synet.project import Project as Project
    from synet.shipping.changes import diff as diff
    from synet.shipping.exporting import preview as preview
    from synet.shipping.exporting import write_synonyms as write_synonyms
    from synet.shipping.impact import measure_impact as measure_impact
    from synet.shipping.pulling import pull as pull
    from synet.shipping.pushing import push as push
    from synet.shipping.pushing import roll_back as roll_back
    from synet.training import train as train
    from synet.training import train_synet as train_synet
    from synet.vectors import Vectors as Vectors
    from synet.vectors import embed as embed
    from synet.vectors import read_vectors as read_vectors
    from synet.vectors.lookup import Similar as Similar
    from synet.verifier import judge as judge

# Each name is imported when it is first used, so that a lookup does not wait for NumPy.
_NAMES = {
    "auditing": ["audit"],
    "shipping.changes": ["diff"],
    "dataset.building": ["build_dataset"],
    "core.errors": ["InputError", "SynetError"],
    "engines": ["Analyzer"],
    "formats": ["read_synonyms"],
    "shipping.exporting": ["preview", "write_synonyms"],
    "shipping.pulling": ["pull"],
    "shipping.pushing": ["push", "roll_back"],
    "shipping.impact": ["measure_impact"],
    "pipeline": ["expand", "mine"],
    "pipeline.settings": ["Settings"],
    "core.progress": ["show_progress"],
    "project": ["Project"],
    "vectors.lookup": ["Similar"],
    "training": ["train", "train_synet"],
    "vectors": ["Vectors", "embed", "read_vectors"],
    "verifier": ["judge"],
}
_HOMES = {name: home for home, names in _NAMES.items() for name in names}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'synet' has no attribute '{name}'")
    return getattr(import_module(f"synet.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
