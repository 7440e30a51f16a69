"""More labelled triples, without support, from groups of synonyms."""

import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import combinations, product

from synet.records import Triple
from synet.text.words import fold


def sample_triples(
    groups: Iterable[Sequence[str]], *, barred: Collection[str] = (), per_bridge: int = 12, seed: int = 0
) -> list[Triple]:
    """About as many right triples as wrong ones, with no bridge that is in `barred` (in any case).

    Right triples come first from the bridges that also give wrong ones, so that a model cannot pass by telling
    which bridges look ambiguous.
    """
    generator = random.Random(seed)
    senses: dict[str, list[list[str]]] = defaultdict(list)
    spellings: dict[str, str] = {}
    for group in groups:
        terms = {fold(term): term for term in group}
        for key, term in terms.items():
            senses[key].append([other for other in terms.values() if other != term][:40])
            spellings.setdefault(key, term)
    for term in barred:
        senses.pop(fold(term), None)

    triples: list[Triple] = []
    spare: list[Triple] = []
    for key, own in senses.items():
        right = [pair for sense in own for pair in combinations(sense, 2)]
        wrong = [
            (left, other)
            for first, second in combinations(own[:20], 2)
            for left, other in product(first, second)
            if fold(left) != fold(other)
            and not any(fold(other) in map(fold, s) for s in senses.get(fold(left), [[other]]))
        ]
        for label, pairs in enumerate((wrong, right)):
            chosen = generator.sample(pairs, min(len(pairs), per_bridge if len(own) > 1 else 1))
            (triples if len(own) > 1 else spare).extend(Triple(a, spellings[key], b, label=label) for a, b in chosen)
    lacking = len(triples) - 2 * sum(triple.label == 1 for triple in triples)
    return triples + generator.sample(spare, min(len(spare), max(lacking, len(triples) // 10)))
