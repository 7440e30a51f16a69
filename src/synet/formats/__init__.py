"""Readers and plain writers of synonym files. They know nothing of projects or of engines' limits."""

from synet.formats.reading import read_synonyms

__all__ = ["read_synonyms"]
