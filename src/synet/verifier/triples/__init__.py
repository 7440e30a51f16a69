"""Triples as JSON Lines: reading them with every field checked, and writing them."""

from synet.verifier.triples.io import TripleSource, read_triples, write_triples
from synet.verifier.triples.sampling import sample_triples

__all__ = ["TripleSource", "read_triples", "sample_triples", "write_triples"]
