"""Ways to make sets from a graph of known pairs that use no model."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import combinations

import networkx as nx
from chinese_whispers import chinese_whispers

Groups = Iterable[Sequence[str]]


def two_steps(pairs: Groups) -> list[tuple[str, str]]:
    """Every two terms that share a neighbour."""
    graph = nx.Graph(map(tuple, pairs))
    return [ends for bridge in graph for ends in combinations(graph[bridge], 2)]


def watset(pairs: Groups) -> list[list[str]]:
    """Watset (Ustalov et al. 2019), with Chinese Whispers for both of its steps.

    Each term's neighbours are clustered into senses, each edge is moved to the two senses that hold it, and the graph
    of senses is clustered. It needs triangles, which a tree lacks, so it is also run with the two-step pairs added.
    """
    graph = nx.Graph(map(tuple, pairs))
    senses = {term: _whispers(graph.subgraph(graph[term].keys() - {term})) for term in graph}
    sense_graph = nx.Graph(((a, senses[a][b]), (b, senses[b][a])) for a, b in graph.edges if a != b)
    return _clusters(_whispers(sense_graph), lambda sense: sense[0])


def whispers(pairs: Groups) -> list[list[str]]:
    """Chinese Whispers (Biemann 2006) on the terms themselves."""
    return _clusters(_whispers(nx.Graph(map(tuple, pairs))), lambda term: term)


def _whispers(graph: nx.Graph) -> dict[Hashable, Hashable]:
    ordered = nx.Graph()
    ordered.add_nodes_from(sorted(graph))
    ordered.add_edges_from(sorted(map(sorted, graph.edges)))
    return dict(chinese_whispers(ordered, seed=0).nodes(data="label"))


def _clusters(labels: dict, term_of) -> list[list[str]]:
    clusters = defaultdict(list)
    for node, label in labels.items():
        clusters[label].append(term_of(node))
    return list(clusters.values())
