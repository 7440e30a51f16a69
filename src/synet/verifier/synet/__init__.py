"""SYNET (Yu et al. 2020, "SynET: Synonym Expansion using Transitivity"), in PyTorch.

Importing this package, or its `settings`, does not import PyTorch.
"""

from typing import TYPE_CHECKING

from synet.core.errors import require_extra
from synet.core.files import StrPath
from synet.verifier.synet.settings import Schedule, Settings

if TYPE_CHECKING:
    from synet.verifier.synet.stored import NetworkVerifier

__all__ = ["Schedule", "Settings", "load_network"]


def load_network(folder: StrPath, *, device: str = "cpu") -> "NetworkVerifier":
    """Open a SYNET model that `synet train` wrote."""
    require_extra("torch", "A SYNET model")
    from synet.verifier.synet.stored import NetworkVerifier

    return NetworkVerifier.load(folder, device=device)
