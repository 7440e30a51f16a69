"""Synonym sets, one for each sense, from groups and pairs that share terms."""

from synet.sets.separating import Senses, separate_senses

__all__ = ["Senses", "separate_senses"]
