"""WordNet's prolog facts, as Lucene reads them."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import replace

from synet.engines.plan import Export, Link
from synet.engines.solr import check_term
from synet.engines.target import Target
from synet.formats.entries import id_of
from synet.records import SynonymSet, Thesaurus


def write_wordnet(export: Export) -> Iterator[str]:
    """Prolog facts as Lucene reads them: nine-digit ids, each synset in one run of lines, and nothing else."""
    for rule in export.thesaurus.rules:
        export.lose("one-way-rule", rule.inputs, "Left out: WordNet has no one-way rules.", rule)
    synsets: dict[int, tuple[str, ...]] = {}
    for link in replace(export, thesaurus=Thesaurus(export.thesaurus.sets)).links():
        own = getattr(link.entry, "concept", None) or id_of(link.entry)
        synset = int(own) if re.fullmatch("[1-4][0-9]{8}", own) else 10**8 + zlib.crc32(own.encode()) % (99 * 10**6)
        while synset in synsets:
            synset += 1
        synsets[synset] = link.outputs
    for synset in sorted(synsets):
        for number, term in enumerate(synsets[synset], 1):
            word = term.replace("'", "''")
            yield f"s({synset},{number},'{word}',{'nnvarn'[synset // 10**8]},1,0).\n"


def _loaded(export: Export) -> list[Link]:
    return [link for link in export.links() if isinstance(link.entry, SynonymSet)]


WORDNET = Target(write_wordnet, ".pl", None, ("two-way", "drop"), check_term, loaded=_loaded)
