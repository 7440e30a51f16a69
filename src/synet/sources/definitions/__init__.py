"""Places where the text itself says that a thing has two names, and the scorer that weighs them."""

from synet.sources.definitions.scoring import find_definitions

__all__ = ["find_definitions"]
