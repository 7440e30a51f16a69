"""Solr: `synonyms.txt`, whose rules are also those of Elasticsearch and OpenSearch."""

from collections.abc import Iterator

from synet.engines.analysis import Analyzer
from synet.engines.plan import Export, Link, Refusal
from synet.engines.target import Target
from synet.formats.entries import SIGNATURE
from synet.formats.solr import spell_terms


def check_term(term: str, analyzer: Analyzer) -> Refusal | None:
    """Lucene refuses a phrase from which a stop word leaves a hole, and silently cuts one that ends in a stop word."""
    if analyzer.stop_words and (stops := [word for word in analyzer.words(term) if word in analyzer.stop_words]):
        return "stop-word", f"it holds the stop word '{stops[0]}'; put the stop filter after the synonym filter"
    return None


def spell_rule(link: Link) -> str:
    """A link as one Solr rule."""
    return spell_terms(link.inputs) if link.mutual else f"{spell_terms(link.inputs)} => {spell_terms(link.outputs)}"


def write_solr(export: Export) -> Iterator[str]:
    """`synonyms.txt`."""
    yield f"{SIGNATURE} It will replace edits made here. Apply these rules at {export.phase} time only.\n"
    for link in export.links():
        yield spell_rule(link) + "\n"


SOLR = Target(write_solr, ".txt", SIGNATURE, check=check_term)
