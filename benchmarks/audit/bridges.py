"""How the audit rates a term that two pairs share: `python -m benchmarks.audit.bridges [dev|test]`.

The pairs come from one group, or from two groups that share only that term. No term is in two cases.
"""

import random
import sys

from recipes import corpora
from recipes.audit.faults import bridged, groups
from synet.auditing import audit
from synet.shipping.gates import SEVERITIES

SAMPLE = 500


def cases(source, split, chance):
    """(bridge, left, right) of one sense, and of two."""
    sets = list(groups(source, split).values())
    yield "one sense", [chance.sample(terms, 3) for terms in sets if len(terms) > 2]
    sides = [(*set(a) & set(b), sorted(set(a) - set(b)), sorted(set(b) - set(a))) for a, b in bridged(sets)]
    yield "two senses", [(bridge, chance.choice(a), chance.choice(b)) for bridge, a, b in sides if a and b]


def apart(triples, chance):
    seen = set()
    for triple in chance.sample(triples, len(triples)):
        if seen.isdisjoint(terms := {term.lower() for term in triple}):
            seen |= terms
            yield triple


def main(split="test"):
    encoder, chance = corpora.encoder("en"), random.Random(0)
    print("| bridges | number | error | warning | note |\n|---|---|---|---|---|")
    for source in ("wordnet", "wikidata"):
        for kind, triples in cases(source, split, chance):
            sample, rated = list(apart(triples, chance))[:SAMPLE], dict.fromkeys(SEVERITIES, 0)
            # In small files, since a long list of pairs is given the benefit of the doubt.
            for start in range(0, len(sample), 10):
                rows = [[bridge, other] for bridge, *others in sample[start : start + 10] for other in others]
                for finding in audit(rows, encoder=encoder):
                    rated[finding.severity] += finding.kind == "ambiguous-bridge"
            shares = " | ".join(f"{count / len(sample):.1%}" for count in rated.values())
            print(f"| {source}: {kind} | {len(sample):,} | {shares} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
