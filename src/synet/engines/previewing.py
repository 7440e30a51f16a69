"""What a query will find once an export is loaded, without the engine."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from synet.core.errors import SynetError
from synet.engines.analysis import Key
from synet.engines.plan import Export, Link
from synet.engines.table import FORMATS, format_name
from synet.engines.writing import prepare
from synet.formats import read_synonyms
from synet.formats.entries import Loss
from synet.records import Thesaurus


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

    def __init__(self, thesaurus: Thesaurus, format: str = "solr", *, as_written: bool = False, **options: Any) -> None:
        format = format_name(format)
        if not FORMATS[format].ambiguous:
            raise SynetError(f"{format} is not a search engine's format. Choose one such as solr or meilisearch.")
        export = prepare(read_synonyms(thesaurus), format, **options)
        self.analyzer, self._adds = export.analyzer, FORMATS[format].adds
        self._links: dict[Key, list[Link]] = defaultdict(list)
        for link in _written_links(export) if as_written else FORMATS[format].loaded(export):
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
