"""Direct pairs, each with a probability and its evidence: known ones, pattern finds and neighbours."""

from synet.pairs.guarding import find_guarded
from synet.pairs.known import adopt_spellings, known_pairs
from synet.pairs.nearby import neighbour_pairs, respelled_pairs
from synet.pairs.scoring import find_pairs, score_finds
from synet.pairs.table import read_pairs, write_pairs

__all__ = [
    "adopt_spellings",
    "find_guarded",
    "find_pairs",
    "known_pairs",
    "neighbour_pairs",
    "read_pairs",
    "respelled_pairs",
    "score_finds",
    "write_pairs",
]
