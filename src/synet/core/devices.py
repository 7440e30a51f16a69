"""The device that PyTorch works on."""

from typing import TYPE_CHECKING

from synet.core.errors import SynetError, require_extra

if TYPE_CHECKING:
    import torch


def pick_device(name: str) -> "torch.device":
    """The device that a user named, if it is there."""
    if name not in ("cpu", "cuda"):
        raise SynetError(f"There is no device '{name}'. Choose cpu or cuda.")
    require_extra("torch", f"The device {name}")
    import torch

    if name == "cuda" and not torch.cuda.is_available():
        raise SynetError("PyTorch finds no CUDA device. Install its CUDA build, or use --device cpu.")
    return torch.device(name)
