"""Sentences for pairs that were not found in one."""

from collections.abc import Sequence
from dataclasses import replace

from synet.corpus import Corpus
from synet.corpus.support import find_support
from synet.records import Pair


def with_support(pairs: Sequence[Pair], corpus: Corpus, limit: int = 4) -> list[Pair]:
    """The pairs with the sentences that mention both terms, and with the rarer term's count."""
    if not pairs:
        return []
    bags = find_support(corpus, [(pair.left, pair.right) for pair in pairs], limit)
    counts = corpus.count([term for pair in pairs for term in (pair.left, pair.right)]).reshape(-1, 2).min(axis=1)
    return [replace(pair, support=bag, frequency=n) for pair, bag, n in zip(pairs, bags, counts.tolist(), strict=True)]
