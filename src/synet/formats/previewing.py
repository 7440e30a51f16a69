"""What a query will find once an export is loaded, without the engine."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from synet.core.errors import SynetError
from synet.formats import engines, postgres
from synet.formats.analysis import Key
from synet.formats.entries import Loss
from synet.formats.plan import Export, Link
from synet.formats.writing import FORMATS, format_name, prepare
from synet.records import SynonymSet

_ADDING = ("meilisearch", "typesense", "querqy")


@dataclass(frozen=True, slots=True)
class Part:
    """A stretch of a query, with the terms that the engine searches for in its place."""

    text: str
    terms: tuple[str, ...]
    links: tuple[Link, ...] = ()


@dataclass(frozen=True, slots=True)
class Preview:
    """What an engine makes of a query."""

    query: str
    finds: tuple[str, ...]
    """The terms that it finds besides the query's own."""
    parts: tuple[Part, ...]
    losses: tuple[Loss, ...]
    """What the export could not hold of the query's terms."""


class Previewer:
    """An export, planned once, to try queries against. It takes the options of `write_synonyms`.

    With `as_written` the entries are taken as they stand, as by an engine that loads the source itself.
    """

    def __init__(self, thesaurus: Any, format: str = "solr", *, as_written: bool = False, **options: Any) -> None:
        format = format_name(format)
        if not FORMATS[format].ambiguous:
            raise SynetError(f"{format} is not a search engine's format. Choose one such as solr or meilisearch.")
        from synet.shipping.opening import read_source

        export = prepare(read_source(thesaurus), format, **options)
        self.analyzer, self._adds = export.analyzer, format in _ADDING
        self._links: dict[Key, list[Link]] = defaultdict(list)
        for link in _written_links(export) if as_written else _loaded_links(export, format):
            for key in {self.analyzer.key(term) for term in link.inputs}:
                self._links[key].append(link)
        self._longest = max(map(len, self._links), default=1)
        self._losses: dict[str, list[Loss]] = defaultdict(list)
        for loss in export.losses:
            for term in loss.terms:
                self._losses[term.lower()].append(loss)

    def parts(self, query: str) -> Iterator[Part]:
        """The query as Lucene rewrites it: left to right, the longest input first, and no output read again."""
        words = [word for word in self.analyzer.words(query) if word not in self.analyzer.stop_words]
        keys, start = self.analyzer.key(query), 0
        while start < len(words):
            ends = range(min(len(words), start + self._longest), start, -1)
            end = next((end for end in ends if keys[start:end] in self._links), start + 1)
            text, links = " ".join(words[start:end]), tuple(self._links.get(keys[start:end], ()))
            terms = [text] * (self._adds or not links) + [term for link in links for term in link.outputs]
            yield Part(text, tuple({self.analyzer.key(term): term for term in terms}.values()), links)
            start = end

    def preview(self, query: str) -> Preview:
        """What this query finds."""
        parts, key = tuple(self.parts(query)), self.analyzer.key
        finds = dict.fromkeys(term for part in parts for term in part.terms if key(term) != key(part.text))
        texts = dict.fromkeys([query.lower().strip(), *(part.text.lower() for part in parts)])
        return Preview(query, tuple(finds), parts, tuple(loss for t in texts for loss in self._losses.get(t, ())))


def _written_links(export: Export) -> list[Link]:
    sets = [Link(group.terms, group.terms, group) for group in export.thesaurus.sets]
    return sets + [Link(rule.inputs, rule.outputs, rule) for rule in export.thesaurus.rules if rule.phase == "search"]


def _loaded_links(export: Export, format: str) -> list[Link]:
    """The links that are left once the format's own limits have been applied."""
    nowhere = SynonymSet(())
    if format == "meilisearch":
        return [Link((term,), tuple(others), nowhere) for term, others in engines.meilisearch_lists(export).items()]
    if format.startswith("postgres"):
        return [Link(tuple(terms), tuple(terms), nowhere) for terms in postgres.replacement_groups(export)]
    if format == "elasticsearch":
        return engines.elasticsearch_links(export)
    return [link for link in export.links() if format != "wordnet" or isinstance(link.entry, SynonymSet)]


def preview(thesaurus: Any, query: str, format: str = "solr", **options: Any) -> Preview:
    """What one query finds in the engine that loads this format."""
    return Previewer(thesaurus, format, **options).preview(query)
