"""Synonym files in, and search engines' files out."""

from synet.formats.analysis import Analyzer
from synet.formats.entries import Loss
from synet.formats.previewing import Preview, Previewer, preview
from synet.formats.reading import read_synonyms
from synet.formats.writing import FORMATS, render_synonyms, summarise_losses, write_synonyms

__all__ = [
    "FORMATS",
    "Analyzer",
    "Loss",
    "Preview",
    "Previewer",
    "preview",
    "read_synonyms",
    "render_synonyms",
    "summarise_losses",
    "write_synonyms",
]
