"""What the corpus says of a pair beyond its vectors: how often, and how, the two terms stand together.

Antonyms and siblings are listed side by side ("Monday and Tuesday"), while a writer picks one of two synonyms.
"""

from typing import TYPE_CHECKING

import numpy as np

from synet.core.simd import LANES, equal, kernel, load, lowest_bit, on_threads, prefetch, spread
from synet.core.threads import thread_count
from synet.text.languages import get_language

if TYPE_CHECKING:
    from synet.corpus import TermStream

JOINS = ("near", "adjacent", "and", "or")
LONGEST_LIST = 64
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
    padded = np.pad(lists.astype(np.int32), [(0, 0), (0, LONGEST_LIST - lists.shape[1])], constant_values=-2)
    shares = [(rows >= 0) & (rows % parts == part) for part in range(parts)]
    on_threads(lambda share: _count(ids, starts, rows, links, padded, joins, share), shares)
    return joins


@kernel
def _count(
    ids: np.ndarray,
    starts: np.ndarray,
    rows: np.ndarray,
    links: np.ndarray,
    lists: np.ndarray,
    joins: np.ndarray,
    share: np.ndarray,
) -> None:
    """Count for one `share` of the terms, so that no two threads write to the same count."""
    most, longest = np.iinfo(np.uint16).max, np.diff(starts).max()
    own, places = np.empty(longest, np.int32), np.empty(longest + 1, np.int64)
    for sentence in range(len(starts) - 1):
        words, count = ids[starts[sentence] : starts[sentence + 1]], 0
        for here, word in enumerate(words):
            own[here], places[count] = rows[word], here
            count += share[word]
        for here in places[:count]:
            for lane in range(0, LONGEST_LIST, LANES):
                prefetch(lists, own[here] * LONGEST_LIST + lane)
        for here in places[:count]:
            for there in range(max(0, here - _REACH), min(len(words), here + _REACH + 1)):
                other, found = spread(own[np.uint64(there)]), 0
                for lane in range(0, LONGEST_LIST, LANES):
                    found |= equal(load(lists, own[here] * LONGEST_LIST + lane), other) << lane
                if found:
                    distance = abs(there - here)
                    way = 1 if distance == 1 else links[words[(here + there) // 2]] if distance == 2 else 0
                    counts = joins[own[here], lowest_bit(found)]
                    counts[0] += counts[0] < most
                    counts[way] += way > 0 and counts[way] < most
