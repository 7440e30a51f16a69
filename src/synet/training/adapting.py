"""A curator's decisions as labelled triples."""

from collections import defaultdict
from dataclasses import replace

from synet.project import Project
from synet.records import Support, Triple


def decided_triples(project: Project) -> list[Triple]:
    """A labelled triple for each accepted or rejected pair that was reached through a bridge, with its support."""
    decided = [
        Triple(pair.left, pair.bridge, pair.right, pair.left_support, pair.right_support, int(one.status == "accepted"))
        for one in project.decided_pairs()
        if one.decision is not None and one.decision.action != "one-way"
        for pair in [pair for pair in one.evidence if pair.bridge][:1]
        if pair.bridge
    ]
    bags: dict[tuple[str, str], tuple[Support, ...]] = defaultdict(tuple)
    for pair in (pair for finding in project.pairs() for pair in finding.evidence if pair.support and not pair.bridge):
        if len(pair.support) > len(bags[pair.left, pair.right]):
            bags[pair.left, pair.right] = pair.support
            bags[pair.right, pair.left] = tuple(replace(s, first=s.second, second=s.first) for s in pair.support)
    return [
        replace(
            triple,
            left_support=triple.left_support or bags[triple.left, triple.bridge],
            right_support=triple.right_support or bags[triple.right, triple.bridge],
        )
        for triple in decided
    ]
