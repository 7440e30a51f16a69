"""Find the synonyms in your own documents, and keep their senses apart."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from synet.errors import SynetError
    from synet.pipeline import expand, mine

# Each name is imported when it is first used, so that a lookup does not wait for NumPy.
_HOMES = {
    "SynetError": "errors",
    "expand": "pipeline",
    "mine": "pipeline",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'synet' has no attribute '{name}'")
    return getattr(import_module(f"synet.{_HOMES[name]}"), name)
