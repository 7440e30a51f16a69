"""WordNet's prolog facts, as Lucene reads them."""

import re
import zlib
from collections.abc import Iterator

from synet.engines.draft import Draft
from synet.engines.fitting import two_way_only
from synet.engines.links import Link
from synet.engines.lucene import check_term, fit_links
from synet.engines.target import Target
from synet.formats.entries import id_of


def _fit(draft: Draft, links: list[Link]) -> list[Link]:
    """A synset goes both ways. So then do a phrase and its rewordings, and no term keeps its edge stop words."""
    fitted = fit_links(draft, two_way_only(draft, links, "WordNet"))
    return [link._replace(inputs=link.outputs) for link in fitted if link.mutual or not link.mined]


def _write(draft: Draft, links: list[Link]) -> Iterator[str]:
    """Nine-digit ids, each synset in one run of lines, and nothing else."""
    synsets: dict[int, tuple[str, ...]] = {}
    for link in links:
        own = getattr(link.entry, "concept", None) or id_of(link.entry)
        synset = int(own) if re.fullmatch("[1-4][0-9]{8}", own) else 10**8 + zlib.crc32(own.encode()) % (99 * 10**6)
        while synset in synsets:
            synset += 1
        synsets[synset] = link.outputs
    for synset in sorted(synsets):
        for number, term in enumerate(synsets[synset], 1):
            word = term.replace("'", "''")
            yield f"s({synset},{number},'{word}',{'nnvarn'[synset // 10**8]},1,0).\n"


WORDNET = Target(render=_write, ending=".pl", ambiguous=("two-way", "drop"), check=check_term, fit=_fit)
