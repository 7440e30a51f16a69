"""Everyday synonyms, which no sentence defines: something proposes a pair, and the corpus must bear it out."""

from synet.sources.everyday.deciding import find_everyday

__all__ = ["find_everyday"]
