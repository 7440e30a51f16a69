"""What the corpus says of a pair beyond its vectors: how often, and how, the two terms stand together.

Antonyms and siblings are listed side by side ("Monday and Tuesday"), while a writer picks one of two synonyms.
"""

from typing import TYPE_CHECKING

import numpy as np

from synet.core.simd import kernel, on_threads
from synet.core.threads import thread_count
from synet.text.languages import get_language

if TYPE_CHECKING:
    from synet.corpus import TermStream

JOINS = ("near", "adjacent", "and", "or")
_REACH = 12


def count_joins(stream: "TermStream", rows: np.ndarray, lists: np.ndarray) -> np.ndarray:
    """For each term and each neighbour in its list, how often they meet in each way of `JOINS`: (terms, top, 4).

    `rows` gives the row in `lists` of each of the stream's terms, or -1.
    """
    language = get_language(stream.language)
    ands, ors = language.ands, language.ors
    links = np.array([*(2 if term in ands else 3 if term in ors else 0 for term in stream.terms), 0], np.int8)
    joins, parts = np.zeros((*lists.shape, len(JOINS)), np.uint16), thread_count()
    ids, starts, rows = stream.ids, stream.sentence_starts, np.r_[rows, -1].astype(np.int32)
    on_threads(lambda part: _count(ids, starts, rows, links, lists, joins, part, parts), range(parts))
    return joins


@kernel
def _count(
    ids: np.ndarray,
    starts: np.ndarray,
    rows: np.ndarray,
    links: np.ndarray,
    lists: np.ndarray,
    joins: np.ndarray,
    part: int,
    parts: int,
) -> None:
    """Count for one share of the rows, so that no two threads write to the same count."""
    most = np.iinfo(np.uint16).max
    for sentence in range(len(starts) - 1):
        start, end = starts[sentence], starts[sentence + 1]
        for here in range(start, end):
            row = rows[ids[here]]
            if row < 0 or row % parts != part:
                continue
            neighbours = lists[row]
            for there in range(max(start, here - _REACH), min(end, here + _REACH + 1)):
                other, found = rows[ids[there]], np.int32(0)
                for rank in range(len(neighbours)):
                    found = np.int32(found + np.int32(rank + 1) * np.int32(neighbours[rank] == other))
                if found:
                    distance = abs(there - here)
                    way = 1 if distance == 1 else links[ids[(here + there) // 2]] if distance == 2 else 0
                    counts = joins[row, found - 1]
                    counts[0] += counts[0] < most
                    counts[way] += way > 0 and counts[way] < most
