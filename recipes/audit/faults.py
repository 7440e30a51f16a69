"""Clean groups from the shared splits, and faults planted in them."""

import random
from collections import defaultdict
from functools import cache
from itertools import pairwise

from recipes import WORDNET
from recipes.verifier import data
from synet.formats.dumps import read_synsets

LARGEST = 12


@cache
def groups(source, split):
    """One split's groups, by id."""
    return {name: tuple(terms[:LARGEST]) for name, terms in data.named_groups(source, split).items()}


@cache
def synsets():
    return {synset.group.concept: synset for synset in read_synsets(WORDNET)}


def antonyms(concept):
    """(a term of this synset, its antonym, the antonym's synset)."""
    every = synsets()
    return [
        (
            every[concept].group.terms[pointer.words[0]],
            every[pointer.concept].group.terms[pointer.words[1]],
            pointer.concept,
        )
        for pointer in every[concept].pointers
        if pointer.symbol == "!" and pointer.words
    ]


def bridged(sets, seed=0):
    """Pairs of sets that share exactly one term: one pair at most for each set and term."""
    holders, chance = defaultdict(list), random.Random(seed)
    for terms in sets:
        for term in terms:
            holders[term].append(terms)
    pairs = []
    for found in holders.values():
        chance.shuffle(found)
        pairs += [(a, b) for a, b in pairwise(found) if len(set(a) & set(b)) == 1]
    return pairs


def unrelated(sets, count, seed=0):
    """Pairs of sets, drawn at random, that share no term."""
    chance = random.Random(seed)
    return [(a, b) for a, b in (chance.sample(sets, 2) for _ in range(count)) if not set(a) & set(b)]


def merge(first, second):
    return tuple(dict.fromkeys(first + second))
