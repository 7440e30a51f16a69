"""The spelling of a triple's three terms."""

from collections.abc import Sequence

import numpy as np

from synet.models.columns import Columns, both_sides, named, prefixed, take
from synet.models.spelling import Spelling, Spellings, bigrams_of, jaccard, spell
from synet.records import Triple

_REST = ("rest_bigrams", "rest_words", "rest_initial", "rest_unmatched", "numerals", "same_side")


def spelling_columns(triples: Sequence[Triple]) -> Columns:
    """Each term's shape, how each two overlap, and how what left and right add to the bridge compares."""
    rows: dict[str, int] = {}
    numbered = [[rows.setdefault(term, len(rows)) for term in (t.left, t.bridge, t.right)] for t in triples]
    (left, bridge, right), terms = np.array(numbered).T, Spellings(rows)

    def side(end: np.ndarray) -> Columns:
        leg = terms.overlap(end, bridge) | {"longer": terms.sizes[end] - terms.sizes[bridge]}
        return take(terms.shapes, end) | prefixed("leg_", leg)

    columns = prefixed("bridge_", take(terms.shapes, bridge)) | prefixed("ends_", terms.overlap(left, right))
    rests = [_rest(spell(t.left), spell(t.bridge), spell(t.right)) for t in triples]
    return prefixed("spelling.", columns | both_sides(side(left), side(right))) | named("spelling", _REST, rests)


def _rest(left: Spelling, bridge: Spelling, right: Spelling) -> tuple[float, ...]:
    """*J. Smith* and *John Smith* add like words to *Smith*; *John Smith* and *Adam Smith* do not."""
    first, second = left.vocabulary - bridge.vocabulary, right.vocabulary - bridge.vocabulary
    unmatched = (
        sum(not any(word.startswith(other) or other.startswith(word) for other in others) for word in own)
        for own, others in ((first, second), (second, first))
    )
    return (
        jaccard(bigrams_of(sorted(first)), bigrams_of(sorted(second))),
        jaccard(first, second),
        jaccard(frozenset(word[:1] for word in first), frozenset(word[:1] for word in second)),
        min(unmatched),
        jaccard(left.numerals, right.numerals),
        (left.words[-1] == right.words[-1] == bridge.words[-1]) - (left.words[0] == right.words[0] == bridge.words[0]),
    )
