"""Places where the text itself says that a thing has two names."""

from synet.patterns.scanning import find_patterns

__all__ = ["find_patterns"]
