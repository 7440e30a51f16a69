"""SYNET (Yu et al. 2020, "SynET: Synonym Expansion using Transitivity"), in PyTorch.

Importing this package, or its `settings`, does not import PyTorch.
"""

from typing import TYPE_CHECKING

from synet.errors import require_extra
from synet.files import StrPath
from synet.network.settings import Schedule, Settings

if TYPE_CHECKING:
    from synet.network.stored import NetworkVerifier

__all__ = ["Schedule", "Settings", "load_network"]


def load_network(folder: StrPath, *, device: str = "cpu") -> "NetworkVerifier":
    """Open a SYNET model that `synet train` wrote."""
    require_extra("torch", "A SYNET model")
    from synet.network.stored import NetworkVerifier

    return NetworkVerifier.load(folder, device=device)
