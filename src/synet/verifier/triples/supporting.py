"""Support for triples, from a corpus."""

from collections.abc import Sequence
from dataclasses import replace

from synet.corpus import Corpus
from synet.corpus.support import find_support
from synet.records import Triple


def add_support(triples: Sequence[Triple], corpus: Corpus) -> list[Triple]:
    """Fill each empty bag, in one pass over the corpus. A bag that has sentences keeps them."""
    sides = ((t, term, bag) for t in triples for term, bag in ((t.left, t.left_support), (t.right, t.right_support)))
    legs = list(dict.fromkeys((term, triple.bridge) for triple, term, bag in sides if not bag))
    bags = dict(zip(legs, find_support(corpus, legs) if legs else [], strict=True))
    return [
        replace(
            t,
            left_support=t.left_support or bags[t.left, t.bridge],
            right_support=t.right_support or bags[t.right, t.bridge],
        )
        for t in triples
    ]
