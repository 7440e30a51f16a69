"""Measures as people type them and as a catalogue writes them: 18v and 18-Volt, 4x8 and 4 ft. x 8 ft."""

from synet.sources.measures.matching import find_measures

__all__ = ["find_measures"]
