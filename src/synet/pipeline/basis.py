"""The text that a project's vectors were trained on, and whether they still serve for the corpus as it is now."""

from pathlib import Path

import numpy as np

from synet.corpus import Corpus, TermStream

MOST_CHANGE = 0.03
"""The share of the tokens that may have come or gone since."""
_FILE = "basis.npz"


def save_basis(corpus: Corpus, folder: Path, choices: str, inputs: str) -> None:
    """Record in a stream's folder the corpus that it is made from, the user's `choices`, and its stage's `inputs`."""
    np.savez(folder / _FILE, documents=corpus.fingerprints, sizes=_sizes(corpus), choices=choices)
    (folder / "inputs").write_text(inputs)


def stored_inputs(folder: Path) -> str:
    return (folder / "inputs").read_text()


def still_serves(corpus: Corpus, folder: Path, choices: str) -> bool:
    """Whether the stream in `folder` is of nearly this corpus, and has no term that left with a deleted document."""
    with np.load(folder / _FILE) as basis:
        documents, sizes, earlier_choices = basis["documents"], basis["sizes"], str(basis["choices"])
    gone = sizes[~np.isin(documents, corpus.fingerprints)].sum()
    new = _sizes(corpus)[~np.isin(corpus.fingerprints, documents)].sum()
    if earlier_choices != choices or gone + new > MOST_CHANGE * sizes.sum():
        return False
    return not gone or bool(corpus.count(TermStream(folder).terms).all())


def _sizes(corpus: Corpus) -> np.ndarray:
    return np.diff(corpus.sentence_starts[corpus.first_sentences])
