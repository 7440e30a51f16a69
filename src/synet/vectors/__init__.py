"""Term vectors: training them, and reading and writing their files."""

from synet.vectors.embedding import TooLittleText, adopt_vectors, embed, train_vectors
from synet.vectors.files import read_vectors, write_vectors
from synet.vectors.space import Vectors

__all__ = ["TooLittleText", "Vectors", "adopt_vectors", "embed", "read_vectors", "train_vectors", "write_vectors"]
