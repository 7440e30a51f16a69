"""Terms with their vectors."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from synet.core.files import StrPath, write_atomically
from synet.text.languages import LANGUAGES, language_by_script
from synet.text.words import fold, simplify

_TELLING_WORDS = 5


def save_arrays(folder: StrPath, **arrays: np.ndarray) -> None:
    """Write each array to `folder` under its name."""
    for name, array in arrays.items():
        with write_atomically(Path(folder, f"{name}.npy"), binary=True) as stream:
            np.save(stream, array)


def load_array(folder: StrPath, name: str) -> np.ndarray:
    """Map an array that `save_arrays` wrote. Changes to it stay in memory."""
    return np.asarray(np.load(Path(folder, f"{name}.npy"), mmap_mode="c"))


def unit_rows(matrix: np.ndarray) -> np.ndarray:
    """The rows as float32 of length 1. A row of zeros stays as it is."""
    matrix = np.asarray(matrix, np.float32)
    lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix, dtype=np.float64)).astype(np.float32)
    return matrix / np.where(lengths > 0, lengths, np.float32(1))[:, None]


def plain(term: str) -> str:
    """A term in one case and one Chinese script, with a space for each `_`."""
    return " ".join((term.lower() if term.isascii() else simplify(fold(term))).replace("_", " ").split())


def plain_words(term: str) -> list[str]:
    """The runs of letters and digits in a term's `plain` form."""
    return re.findall(r"[^\W_]+", plain(term))


@dataclass(frozen=True, eq=False, repr=False)
class Vectors:
    """Row i of `matrix`, (terms, dimensions), is the vector of `terms[i]`. Frequent terms come first."""

    terms: list[str]
    matrix: np.ndarray
    language: str = "en"

    def __len__(self) -> int:
        return len(self.terms)

    def __repr__(self) -> str:
        return f"Vectors({len(self):,} terms, {self.matrix.shape[1]} dimensions)"

    @cached_property
    def unit(self) -> np.ndarray:
        """The vectors at length 1, so that a dot product is a cosine."""
        return unit_rows(self.matrix)

    def find(self, term: str) -> int | None:
        """The row of a term or, failing that, of the most frequent term that is the same in `plain` form."""
        row = self._rows.get(term)
        return self._loose_rows.get(plain(term)) if row is None else row

    @cached_property
    def _rows(self) -> dict[str, int]:
        return dict(zip(reversed(self.terms), range(len(self) - 1, -1, -1), strict=True))

    @cached_property
    def _loose_rows(self) -> dict[str, int]:
        return {plain(self.terms[row]): row for row in reversed(range(len(self)))}

    def save(self, folder: StrPath) -> None:
        """Keep the vectors in a folder, as a project does."""
        save_arrays(folder, matrix=self.matrix)
        with write_atomically(Path(folder, "terms.json")) as stream:
            json.dump({"language": self.language, "terms": self.terms}, stream, ensure_ascii=False)

    @classmethod
    def load(cls, folder: StrPath) -> "Vectors":
        """Open a folder that `save` wrote."""
        saved = json.loads(Path(folder, "terms.json").read_text("utf-8"))
        return cls(saved["terms"], load_array(folder, "matrix"), saved["language"])


def guess_language(terms: list[str]) -> str:
    """The language of a vectors file, which does not state it, by its script or its commonest words; else `und`."""
    frequent = terms[:2000]
    if not (by_script := language_by_script(frequent)).spaced:
        return by_script.code
    words = set(map(fold, frequent[:100]))
    hits, code = max((len(language.function_words & words), code) for code, language in LANGUAGES.items())
    return code if hits >= _TELLING_WORDS else "und"
