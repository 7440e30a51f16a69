"""Each term's nearest others, by cosine and by intimacy."""

from synet.vectors.neighbours.lists import TOP, NeighbourCache, Neighbours, find_neighbours

__all__ = ["TOP", "NeighbourCache", "Neighbours", "find_neighbours"]
