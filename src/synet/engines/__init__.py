"""Search engines: their analyzers, the rules that each one gets, and what a query then finds."""

from synet.engines.analysis import Analyzer
from synet.engines.losses import summarise_losses
from synet.engines.previewing import Preview, Previewer
from synet.engines.table import FORMATS
from synet.engines.writing import render_thesaurus, write_thesaurus
from synet.formats.entries import Loss

__all__ = [
    "FORMATS",
    "Analyzer",
    "Loss",
    "Preview",
    "Previewer",
    "render_thesaurus",
    "summarise_losses",
    "write_thesaurus",
]
