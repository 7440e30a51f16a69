"""A number for each document, by which a later corpus knows it again, wherever it stands there."""

import numpy as np
from numpy.typing import NDArray

from synet.core.simd import kernel
from synet.corpus.numbering import MULTIPLIER


@kernel
def fingerprint_documents(
    tokens: NDArray[np.int32],
    word_hashes: NDArray[np.uint64],
    sentence_starts: NDArray[np.int64],
    marks: NDArray[np.uint8],
    firsts: NDArray[np.int64],
    seeds: NDArray[np.uint64],
) -> NDArray[np.uint64]:
    """Of its seed, its words, and each sentence's end and mark. `firsts` has each one's first sentence, and the end."""
    codes = seeds.copy()
    for document, code in enumerate(seeds):
        for sentence in range(firsts[document], firsts[document + 1]):
            for token in tokens[sentence_starts[sentence] : sentence_starts[sentence + 1]]:
                code = ((code ^ (code >> np.uint64(29))) + word_hashes[token]) * MULTIPLIER
            code = ((code ^ (code >> np.uint64(29))) + np.uint64(1 + marks[sentence])) * MULTIPLIER
        codes[document] = code
    return codes
