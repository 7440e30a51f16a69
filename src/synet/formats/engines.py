"""The request bodies of Elasticsearch, OpenSearch, Meilisearch and Typesense, with one rule a line for small diffs."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import starmap
from typing import Any

from synet.formats.analysis import Analyzer
from synet.formats.entries import Entry
from synet.formats.plan import Export, Link, Refusal, expansions, link_id
from synet.formats.solr import spell_rule
from synet.formats.structured import dump
from synet.records import SynonymSet
from synet.text.words import has_han, without_accents

ELASTICSEARCH_RULES = 10_000
MEILISEARCH_KEY_WORDS, MEILISEARCH_SYNONYMS, MEILISEARCH_WORDS = 3, 50, 100
MEILISEARCH_WORD_BYTES, MEILISEARCH_BYTES = 250, 2 << 20
TYPESENSE_VARIANTS = 200
_WORD = re.compile(r"[^\W_]+")
_PHRASE_BREAK = re.compile(r"\w\W*([.,] |[;!?()\[\]{}|])\W*\w")


def _listed(opening: str, items: Iterable[str], closing: str) -> Iterator[str]:
    yield opening
    for number, item in enumerate(items):
        yield f"{',' if number else ''}\n{item}"
    yield f"\n{closing}"


def _with_ids(links: Iterable[Link]) -> Iterator[tuple[str, Link]]:
    taken: dict[str, int] = {}
    for link in links:
        name = link_id(link)
        taken[name] = taken.get(name, 0) + 1
        yield name if taken[name] == 1 else f"{name}-{taken[name]}", link


def elasticsearch_links(export: Export) -> list[Link]:
    """The links that fit in one synonyms set."""
    links = export.links()
    if not export.limits or len(links) <= ELASTICSEARCH_RULES:
        return links
    ranked = sorted(range(len(links)), key=lambda place: _expendability(links[place]))
    reason = (
        f"Left out: a set holds {ELASTICSEARCH_RULES:,} rules. Use --format solr or, if yours holds more, --no-limits."
    )
    for place in ranked[ELASTICSEARCH_RULES:]:
        export.lose("limit", links[place].inputs, reason, links[place].entry)
    return [links[place] for place in sorted(ranked[:ELASTICSEARCH_RULES])]


def _expendability(link: Link) -> tuple[bool, bool]:
    """When not all fits, mined sets go before the user's own, and ambiguous terms before clear ones."""
    entry = link.entry
    return (len(entry.new) == len(entry.terms), not link.mutual) if isinstance(entry, SynonymSet) else (False, False)


def write_elasticsearch(export: Export) -> Iterator[str]:
    """The body of `PUT /_synonyms/NAME`."""
    rules = (dump({"id": name, "synonyms": spell_rule(link)}) for name, link in _with_ids(elasticsearch_links(export)))
    return _listed('{"synonyms_set": [', rules, "]}\n")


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
        yield from _listed(opening, [dump(spell_rule(link)) for link in links] or [dump("# no rules")], "]}")
    yield "}}}}\n"


def check_meilisearch(term: str, analyzer: Analyzer) -> Refusal | None:
    """Meilisearch does not index very long words."""
    if len(term) > 60 and any(len(word.encode()) > MEILISEARCH_WORD_BYTES for word in analyzer.words(term)):
        return "limit", f"Meilisearch skips a word of more than {MEILISEARCH_WORD_BYTES} bytes"
    return None


def _meilisearch_words(term: str) -> int:
    if has_han(term):
        import rjieba

        return sum(any(map(str.isalnum, word)) for word in rjieba.cut(term, False))
    return len(_WORD.findall(term))


def meilisearch_lists(export: Export) -> dict[str, list[str]]:
    """Each query term with its synonyms, cut to what Meilisearch reads."""
    spellings: dict[str, str] = {}
    lists = {}
    # Of two keys that fold alike Meilisearch would keep only one list, so they share a spelling.
    spell = cache(lambda term: spellings.setdefault(without_accents(term.lower()), term.lower()))
    added = expansions(export.links(), export, spell)
    sizes = {term: _meilisearch_words(term) for term in spellings.values()}
    for term, link in {term: link for others in added.values() for term, link in others.items()}.items():
        if _PHRASE_BREAK.search(term):
            reason = "Written, but found only without its punctuation, at which Meilisearch ends a phrase."
            export.lose("phrase-break", [term], reason, link.entry)
    for term, others in added.items():
        entry: Entry = next(iter(others.values())).entry
        if sizes[term] > MEILISEARCH_KEY_WORDS:
            reason = f"Its synonyms find it, but it finds none: a key has {MEILISEARCH_KEY_WORDS} words at most."
            export.lose("limit", [term], reason, entry)
            continue
        kept: list[str] = []
        words = 0
        for other in others:
            words += sizes[other]
            if len(kept) == MEILISEARCH_SYNONYMS or words > MEILISEARCH_WORDS:
                reason = f"'{term}' does not find these: a term has {MEILISEARCH_SYNONYMS} synonyms, of "
                export.lose("limit", list(others)[len(kept) :], f"{reason}{MEILISEARCH_WORDS} words, at most.", entry)
                break
            kept.append(other)
        lists[term] = sorted(kept)
    room = MEILISEARCH_BYTES - 4
    for term in sorted(lists, key=lambda term: min(map(_expendability, added[term].values()))) if export.limits else ():
        room -= len(_meilisearch_line(term, lists[term]).encode(errors="replace")) + 2 if room >= 0 else 0
        if room < 0:
            reason = "It finds no synonyms: Meilisearch 1.5 takes 2 MiB of them. If yours takes more, use --no-limits."
            export.lose("limit", [term], reason, next(iter(added[term].values())).entry)
            del lists[term]
    return lists


def _meilisearch_line(term: str, others: list[str]) -> str:
    return f"{dump(term)}:[{','.join(map(dump, others))}]"


def write_meilisearch(export: Export) -> Iterator[str]:
    """The body of `PUT /indexes/NAME/settings/synonyms`."""
    return _listed("{", starmap(_meilisearch_line, meilisearch_lists(export).items()), "}\n")


def write_typesense(export: Export) -> Iterator[str]:
    """The body of `PUT /synonym_sets/NAME`. An item has one root, so a rule with several inputs is several items."""
    links: list[Link] = []
    for link in export.links():
        if len(link.outputs) > TYPESENSE_VARIANTS:
            reason = f"Written, but Typesense tries only {TYPESENSE_VARIANTS} variants of a query."
            export.lose("limit", link.outputs[TYPESENSE_VARIANTS:], reason, link.entry)
        links += [link] if link.mutual else [link._replace(inputs=(term,)) for term in link.inputs]
    return _listed('{"items": [', (dump(_typesense_item(*named, export)) for named in _with_ids(links)), "]}\n")


def _typesense_item(name: str, link: Link, export: Export) -> dict[str, Any]:
    item: dict[str, Any] = {"id": name, "synonyms": link.outputs}
    if not link.mutual:
        root = link.inputs[0]
        item = {"id": name, "root": root, "synonyms": [term for term in link.outputs if term != root]}
        if root not in link.outputs:
            export.lose("not-replaced", [root], "This engine adds synonyms to the term, and keeps it.", link.entry)
    if export.analyzer.tokenizer == "whitespace":
        symbols = {c for c in "".join(link.inputs + link.outputs) if c.isascii() and not c.isalnum() and c != " "}
        item |= {"symbols_to_index": sorted(symbols)} if symbols else {}
    return item
