"""From groups and found pairs to sets, with the verdict on every link between them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from synet.core.errors import SynetError
from synet.encoder import Encoder
from synet.models import shipped
from synet.records import Pair, SynonymSet
from synet.sets.graph import SenseGraph
from synet.sets.linker import ANCHORED_THRESHOLD, KNOWN_THRESHOLD, Linker, allowance_for
from synet.sets.links import judge_links, language_of
from synet.sets.merging import merge_senses
from synet.sets.results import fill_gaps, make_pairs, make_sets
from synet.sets.units import gather_units
from synet.verifier.protocol import Verifier

if TYPE_CHECKING:
    from synet.corpus import Corpus


class Senses(NamedTuple):
    sets: list[SynonymSet]
    pairs: list[Pair]
    """The pairs that transitivity proposed: accepted, suggested or rejected, each with its bridge and reason."""


def separate_senses(
    groups: Sequence[SynonymSet],
    *,
    found: Sequence[Pair] = (),
    corpus: "Corpus | None" = None,
    verifier: Verifier,
    threshold: float | None = None,
    found_threshold: float = 0.7,
) -> Senses:
    """Merge the groups and pairs that share a term in the same sense, and keep the others apart.

    `groups` are the user's own: none is split or dropped, and two with different concepts never merge. `found` pairs
    bring the sentences that they were found in. Every merge needs the probability `threshold`, if that is given.
    One with a found pair also needs `found_threshold`, unless the pair gives a known term its only sense in the corpus.
    """
    known, anchored = (KNOWN_THRESHOLD, ANCHORED_THRESHOLD) if threshold is None else (threshold, threshold)
    if not (0 < known <= 1 and 0 < found_threshold <= 1):
        raise SynetError("A threshold is a probability. Give a number above 0, and at most 1.")
    units = gather_units(groups, found)
    links = judge_links(units, found, corpus, verifier)
    model, encoder = shipped("linker"), getattr(verifier, "encoder", None)
    is_the_linkers = isinstance(encoder, Encoder) and model.manifest.fits(encoder.probe)
    graph = SenseGraph(units, links, corpus, encoder if is_the_linkers else None)
    allowance = allowance_for(len(groups) if getattr(verifier, "knows_language", True) else 0)
    linker = Linker(model.trees, known, anchored, max(anchored, found_threshold), allowance)
    chances = merge_senses(graph, linker.score, linker.permit)
    sets = list(make_sets(graph, units))
    verdicts = [(link, linker.verdict(graph, link, chances[link.units])) for link in links]
    language = language_of(corpus)
    return Senses(sets, fill_gaps(units, language) + make_pairs(verdicts, units, sets, verifier, language))
