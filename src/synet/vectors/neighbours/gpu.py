"""Exact neighbours in PyTorch, for a GPU."""

import numpy as np

from synet.core.devices import pick_device
from synet.core.progress import bar

_TILE_SCORES = 1 << 28


def search_on_device(unit: np.ndarray, top: int, device: str) -> tuple[np.ndarray, np.ndarray]:
    """As `search_exactly` for every row. A tile of scores takes 1 GB on the device."""
    chosen = pick_device(device)
    import torch

    matrix = torch.tensor(unit, device=chosen)
    ids, scores = np.empty((len(unit), top), np.int32), np.empty((len(unit), top), np.float32)
    step = max(1, _TILE_SCORES // len(unit))
    with bar("Finding neighbours", len(unit)) as advance:
        for start in range(0, len(unit), step):
            tile = matrix[start : start + step] @ matrix.T
            tile.diagonal(start).fill_(-torch.inf)
            best = tile.topk(top)
            ids[start : start + step], scores[start : start + step] = best.indices.cpu(), best.values.cpu()
            advance(len(tile))
    return ids, scores
