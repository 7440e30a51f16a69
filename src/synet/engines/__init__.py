"""Search engines: their analyzers, the rules that each one gets, and what a query then finds."""

from synet.engines.analysis import Analyzer
from synet.engines.export import Export, prepare
from synet.engines.links import Link
from synet.engines.losses import Loss, group_losses, summarise_losses
from synet.engines.previewing import Preview, Previewer
from synet.engines.table import FORMATS
from synet.engines.writing import write_thesaurus

__all__ = [
    "FORMATS",
    "Analyzer",
    "Export",
    "Link",
    "Loss",
    "Preview",
    "Previewer",
    "group_losses",
    "prepare",
    "summarise_losses",
    "write_thesaurus",
]
