"""Where pairs come from. Each source knows nothing of projects, and `table.SOURCES` lists them."""

from synet.sources.protocol import Material, PairSource

__all__ = ["Material", "PairSource"]
