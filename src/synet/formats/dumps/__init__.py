"""Alias groups from dumps, and labelled triples built from groups and a corpus (SYNET, section 4.1)."""

from synet.formats.dumps.groups import GroupFormat, group_format, read_groups
from synet.formats.dumps.mediawiki import read_articles
from synet.formats.dumps.wordnet import read_synsets, read_wordnet, read_wordnet_antonyms

__all__ = [
    "GroupFormat",
    "group_format",
    "read_articles",
    "read_groups",
    "read_synsets",
    "read_wordnet",
    "read_wordnet_antonyms",
]
