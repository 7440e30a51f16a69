"""Each term's nearest others by cosine."""

import zipfile
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from synet.core.errors import SynetError, require_extra
from synet.core.files import StrPath, write_atomically
from synet.core.progress import note
from synet.vectors.space import Vectors, load_array, save_arrays

TOP = 117
"""The length of a list, which the IBW paper calls n."""
EXACT_UP_TO = 500_000
MAX_ENTRIES = 2_000_000_000
_OUR_COMMENT = b"synet neighbours, format 1"


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Row i of `ids` holds the rows nearest to row i, best first, and `scores` their cosines: (terms, top) each."""

    ids: np.ndarray
    scores: np.ndarray

    @classmethod
    def load(cls, folder: StrPath) -> "Neighbours":
        """Open a folder that `find_neighbours` wrote."""
        return cls(load_array(folder, "ids"), load_array(folder, "scores"))

    def write(self, path: StrPath) -> None:
        """Write an `.npz` file with the arrays `ids` and `scores`."""
        with write_atomically(path, binary=True) as stream, zipfile.ZipFile(stream, "w") as archive:
            archive.comment = _OUR_COMMENT
            for name, array in ("ids", self.ids), ("scores", self.scores):
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, array)


def is_our_neighbours(path: Path) -> bool:
    """Whether `Neighbours.write` wrote this file."""
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return archive.comment == _OUR_COMMENT


def find_neighbours(
    vectors: Vectors, folder: StrPath | None = None, *, top: int = TOP, exact: bool | None = None, device: str = "cpu"
) -> Neighbours:
    """Find every term's `top` nearest others (all of them, if there are fewer), and keep them in `folder` if given.

    Unless `exact` decides, the search is exact up to 500,000 terms, and approximate beyond if faiss is installed.
    On the device `cuda` it is always exact.
    """
    found = _nearest_rows(vectors.unit, top, exact, device)
    if folder is not None:
        save_arrays(folder, ids=found.ids, scores=found.scores)
    return found


def _nearest_rows(unit: np.ndarray, top: int, exact: bool | None = None, device: str = "cpu") -> Neighbours:
    from synet.vectors.neighbours.approximate import search_approximately
    from synet.vectors.neighbours.exact import search_exactly
    from synet.vectors.neighbours.gpu import search_on_device

    count = len(unit)
    if top < 1 or count * min(top, count) > MAX_ENTRIES:
        raise SynetError(f"Cannot list {top:,} neighbours for each of {count:,} terms. Choose another number.")
    if device != "cpu":
        return Neighbours(*search_on_device(unit, min(top, count - 1), device))
    if exact is None:
        exact = count <= EXACT_UP_TO or find_spec("faiss") is None
        if count > EXACT_UP_TO:
            how = "the extra 'faiss' would make the search quicker" if exact else "the search is approximate"
            note(f"With {count:,} terms, {how}.")
    if not exact:
        require_extra("faiss", "An approximate search")
    search = search_exactly if exact else search_approximately
    return Neighbours(*search(unit, np.arange(count), min(top, count - 1)))


class NeighbourCache:
    """Lists that are found when they are first needed, for a few queries against a large vocabulary."""

    def __init__(self, unit: np.ndarray, top: int, known: Neighbours | None = None) -> None:
        self.unit, self.top = unit, min(top, len(unit) - 1)
        if known is not None and known.ids.shape[1] >= self.top:
            self.ids, self.scores = (np.ascontiguousarray(a[:, : self.top]) for a in (known.ids, known.scores))
            self._found = np.ones(len(unit), bool)
        else:
            self.ids, self.scores = (np.zeros((len(unit), self.top), dtype) for dtype in (np.int32, np.float32))
            self._found = np.zeros(len(unit), bool)

    def fetch(self, rows: np.ndarray) -> np.ndarray:
        """The lists of `rows`, which from now on are in `ids` and `scores`."""
        missing = np.unique(rows[~self._found[rows]])
        if len(missing):
            from synet.vectors.neighbours.exact import search_exactly

            self.ids[missing], self.scores[missing] = search_exactly(self.unit, missing, self.top)
            self._found[missing] = True
        return self.ids[rows]
