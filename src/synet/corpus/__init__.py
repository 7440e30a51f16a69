"""Documents, read and tokenised once into memory-mapped token ids."""

from synet.corpus.building import build_corpus
from synet.corpus.documents import Document
from synet.corpus.index import Corpus
from synet.corpus.sources import Source, read_documents
from synet.corpus.stream import TermStream, build_stream

__all__ = ["Corpus", "Document", "Source", "TermStream", "build_corpus", "build_stream", "read_documents"]
