"""Find the synonyms in your own documents, and keep their senses apart."""

from synet.errors import SynetError

__all__ = ["SynetError"]
