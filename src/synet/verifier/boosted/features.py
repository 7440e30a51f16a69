"""All that the default verifier knows of a triple."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import numpy as np

from synet.models.columns import Columns, join, take
from synet.records import Support, Triple
from synet.text.words import has_han, simplify
from synet.verifier.boosted.geometry import bag_columns, phrase_columns, phrase_vectors, term_columns, term_vectors
from synet.verifier.boosted.spelling import spelling_columns
from synet.verifier.boosted.wording import shortcut_columns, wording_columns

if TYPE_CHECKING:
    from synet.encoder import Encoder

ENCODED_SENTENCES = 6
"""Of each bag, the encoder reads this many. More are no more accurate; the words of all of them are still read."""
_CHUNK = 2048


def describe(triples: Sequence[Triple], encoder: "Encoder | None") -> Columns:
    """The features of one or more triples. Without an encoder, only those of spelling and wording."""
    # A bridge's triples share sentences, so they stay in one chunk.
    order = np.array(sorted(range(len(triples)), key=lambda index: triples[index].bridge))
    chunks = [_describe([triples[i] for i in order[at : at + _CHUNK]], encoder) for at in range(0, len(order), _CHUNK)]
    return take(join(chunks), np.argsort(order))


def _describe(triples: list[Triple], encoder: "Encoder | None") -> Columns:
    # In one order for both directions, so that not even rounding tells left from right.
    triples = [
        t if t.left <= t.right else Triple(t.right, t.bridge, t.left, t.right_support, t.left_support)
        for t in map(_in_one_script, triples)
    ]
    # This part is Python's work, and goes on while the encoder runs.
    with ThreadPoolExecutor(1) as thread:
        plain = thread.submit(lambda: shortcut_columns(triples) | spelling_columns(triples) | wording_columns(triples))
        if encoder is None:
            return plain.result()
        terms = term_vectors(triples, encoder)
        columns = term_columns(terms) | phrase_columns(phrase_vectors(triples, encoder), terms)
        columns |= bag_columns(triples, terms, encoder, ENCODED_SENTENCES)
        return plain.result() | columns


def _in_one_script(triple: Triple) -> Triple:
    """Chinese in the simplified script, so that both scripts get the same verdict."""
    terms = triple.left, triple.bridge, triple.right
    if not any(map(has_han, terms)):
        return triple
    left, right = (
        tuple(Support(simplify(support.text), support.first, support.second) for support in bag)
        for bag in (triple.left_support, triple.right_support)
    )
    return Triple(simplify(triple.left), simplify(triple.bridge), simplify(triple.right), left, right)
