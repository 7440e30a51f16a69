"""One reader for each kind of file. `files` chooses among them."""

from synet.corpus.readers.files import SUFFIXES, is_hidden, read_file
from synet.corpus.readers.reading import Reading, Report

__all__ = ["SUFFIXES", "Reading", "Report", "is_hidden", "read_file"]
