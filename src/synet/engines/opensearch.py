"""OpenSearch: an index's settings, with its rules inline."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from synet.engines.bodies import listed
from synet.engines.plan import Export
from synet.engines.solr import check_term, spell_rule
from synet.engines.target import Target
from synet.formats.structured import dump


def write_opensearch(export: Export) -> Iterator[str]:
    """The body of `PUT /INDEX`: analyzers for every text field, with each rule applied at its own time."""
    analyzer, rules = export.analyzer, export.thesaurus.rules
    filters: dict[str, Any] = {}
    before = ["lowercase"] * analyzer.fold_case + ["asciifolding"] * analyzer.fold_accents
    if analyzer.stop_words:
        filters["synet_stop"] = {"type": "stop", "stopwords": sorted(analyzer.stop_words)}
    if analyzer.stemmer:
        filters["synet_stemmer"] = {"type": "snowball", "language": analyzer.stemmer.capitalize()}
    if analyzer.stemmer == "english":
        filters["synet_stemmer"] = {"type": "porter_stem"}
    before += filters
    phases = {"search": "synonym_graph"} | ({"index": "synonym"} if any(r.phase != "search" for r in rules) else {})
    analyzers = {
        name: {"tokenizer": analyzer.tokenizer, "filter": before + [f"synet_{phase}"] * (phase in phases)}
        for name, phase in (("default", "index"), ("default_search", "search"))
    }
    yield f'{{"settings": {{"analysis": {{\n"analyzer": {dump(analyzers)},\n"filter": {{'
    yield "".join(f"\n{dump(name)}: {dump(settings)}," for name, settings in filters.items())
    for phase, kind in phases.items():
        own = replace(export.thesaurus, rules=tuple(rule for rule in rules if rule.phase in (phase, "both")))
        links = replace(export, thesaurus=own, phase="index" if phase == "index" else "search").links()
        opening = f'{"," * (phase == "index")}\n"synet_{phase}": {{"type": "{kind}", "lenient": false, "synonyms": ['
        # OpenSearch refuses an empty list, but takes a comment.
        yield from listed(opening, [dump(spell_rule(link)) for link in links] or [dump("# no rules")], "]}")
    yield "}}}}\n"


OPENSEARCH = Target(write_opensearch, ".json", '"synet_search"', check=check_term)
