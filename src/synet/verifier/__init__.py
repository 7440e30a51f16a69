"""Verifiers give a triple the probability that its left and right are synonyms.

There are two kinds: `boosted`, the default, and `synet`, the network of the paper.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from synet.verifier.boosted.boosting import adapt_verifier, train_verifier
    from synet.verifier.loading import judge, language_of, load_verifier
    from synet.verifier.protocol import Verifier

__all__ = ["Verifier", "adapt_verifier", "judge", "language_of", "load_verifier", "train_verifier"]
_HOMES = {"Verifier": "protocol", "adapt_verifier": "boosted.boosting", "train_verifier": "boosted.boosting"}


def __getattr__(name: str) -> Any:
    """Each name is imported at its first use, so that the command can read SYNET's settings without NumPy."""
    if name not in __all__:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'loading')}"), name)
