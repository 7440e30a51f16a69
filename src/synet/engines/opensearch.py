"""OpenSearch: an index's settings, with its rules inline."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from synet.core.errors import SynetError
from synet.engines.analysis import Analyzer
from synet.engines.draft import Draft
from synet.engines.fitting import listed
from synet.engines.indices import FILTER, NO_RULES, InlineIndex
from synet.engines.links import Link
from synet.engines.lucene import check_term, fit_links, spell_rule
from synet.engines.plan import plan_links
from synet.engines.server import Server
from synet.engines.target import Target
from synet.formats.structured import dump
from synet.records import Thesaurus

_SNOWBALL_NAMES = {"porter2": "English", "dutch_porter": "Dutch"}
_NOT_IN_LUCENE = ("czech", "esperanto", "persian", "polish", "sesotho")


def _chain(analyzer: Analyzer) -> tuple[dict[str, Any], list[str], list[str]]:
    """The filters that the analyzer needs, and the names of those before and after the synonyms."""
    filters: dict[str, Any] = {}
    stops = sorted(analyzer.stop_words)
    if analyzer.stemmer in _NOT_IN_LUCENE:
        remedy = "Leave out --stemmer, and add the language's own stemmer to both analyzers of the settings"
        raise SynetError(f"OpenSearch has no Snowball stemmer for {analyzer.stemmer}. {remedy}.")
    if analyzer.stemmer and stops:
        # Stemming comes first, so the stop words are marked: or else "was" would stay, as "wa", and "one" go, as "on".
        stops = [f"{word}#" for word in stops]
        filters["synet_mark"] = {"type": "stemmer_override", "rules": [f"{word[:-1]} => {word}" for word in stops]}
    if analyzer.stemmer == "english":
        filters["synet_stemmer"] = {"type": "porter_stem"}
    elif analyzer.stemmer:
        language = _SNOWBALL_NAMES.get(analyzer.stemmer, analyzer.stemmer.capitalize())
        filters["synet_stemmer"] = {"type": "snowball", "language": language}
    before = ["lowercase"] * analyzer.fold_case + ["asciifolding"] * analyzer.fold_accents + list(filters)
    after = {"synet_stop": {"type": "stop", "stopwords": stops}} if stops else {}
    return filters | after, before, list(after)


def _index_links(draft: Draft) -> list[Link] | None:
    """The settings hold the rules of both times, so none is lost for being of the other."""
    draft.losses[:] = [loss for loss in draft.losses if loss.kind != "other-phase"]
    if not (rules := tuple(rule for rule in draft.thesaurus.rules if rule.phase != "search")):
        return None
    own = replace(draft, thesaurus=Thesaurus((), rules), phase="index")
    links = fit_links(own, plan_links(own, check_term, "two-way"))
    draft.losses += own.losses
    return links


def _write(draft: Draft, links: list[Link]) -> Iterator[str]:
    """The body of `PUT /INDEX`: analyzers for every text field, with each rule applied at its own time."""
    if draft.phase == "index":
        raise SynetError("The format opensearch holds the rules of both times. Leave out --phase.")
    filters, before, after = _chain(draft.analyzer)
    rules = {FILTER: ("synonym_graph", links)}
    if (at_index := _index_links(draft)) is not None:
        rules["synet_index"] = "synonym", at_index
    analyzers = {
        name: {"tokenizer": draft.analyzer.tokenizer, "filter": [*before, *[own] * (own in rules), *after]}
        for name, own in (("default", "synet_index"), ("default_search", FILTER))
    }
    yield f'{{"settings": {{"analysis": {{\n"analyzer": {dump(analyzers)},\n"filter": {{'
    yield "".join(f"\n{dump(name)}: {dump(settings)}," for name, settings in filters.items())
    for name, (kind, own) in rules.items():
        opening = f'{"," * (name != FILTER)}\n"{name}": {{"type": "{kind}", "lenient": false, "synonyms": ['
        yield from listed(opening, [dump(spell_rule(link)) for link in own] or [dump(NO_RULES)], "]}")
    yield "}}}}\n"


OPENSEARCH = Target(
    render=_write,
    ending=".json",
    mark=f'"{FILTER}"',
    analyzer=lambda given: replace(given, stops_last=True) if given.stop_words else given,
    check=check_term,
    fit=fit_links,
    connect=lambda address: InlineIndex(Server(address, lambda key: {"Authorization": f"ApiKey {key}"})),
)
