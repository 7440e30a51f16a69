"""What a query will find once an export is loaded, without the engine."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from synet.core.errors import SynetError
from synet.engines.export import prepare
from synet.engines.links import Inputs, Link, links_as_written
from synet.engines.losses import Loss
from synet.engines.lucene import REWORDINGS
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
    """An export, planned once, to try queries against. It takes the options of `synet.write_synonyms`.

    With `as_written` the entries are taken as they stand, as by an engine that loads the source itself.
    """

    def __init__(self, thesaurus: Thesaurus, format: str = "solr", *, as_written: bool = False, **options: Any) -> None:
        self.export = export = prepare(thesaurus, format, as_written=as_written, **options)
        if not export.target.ambiguous:
            raise SynetError(f"{format} is not a search engine's format. Choose one such as solr or meilisearch.")
        self.analyzer = export.analyzer
        links = links_as_written(export.thesaurus) if as_written else export.links
        self._inputs = Inputs(links, export.key)

    def parts(self, query: str) -> Iterator[Part]:
        """The query as Lucene rewrites it: left to right, the longest input first, and no output read again."""
        analyzer, inputs, adds = self.analyzer, self._inputs, self.export.target.adds
        words, keys, start = analyzer.rule_words(query), analyzer.rule_key(query), 0
        while start < len(words):
            ends = range(min(len(words), start + inputs.longest), start, -1)
            end = next((end for end in ends if keys[start:end] in inputs.links), start + 1)
            text, links = " ".join(words[start:end]), tuple(inputs.links.get(keys[start:end], ()))
            terms = [text] * (adds or not links) + [term for link in links for term in link.outputs]
            if adds:
                terms += islice(inputs.rewordings(words[start:end], inputs.inside(keys[start:end])), REWORDINGS)
            if links or text not in analyzer.stop_words:
                yield Part(text, tuple({analyzer.key(term): term for term in terms}.values()), links)
            start = end

    def preview(self, query: str) -> Preview:
        """What this query finds."""
        parts, key = tuple(self.parts(query)), self.analyzer.key
        finds = dict.fromkeys(term for part in parts for term in part.terms if key(term) != key(part.text))
        texts = [query.strip(), *(part.text for part in parts)]
        losses = dict.fromkeys(loss for text in texts for loss in self._losses.get(text.lower(), ()))
        return Preview(query, tuple(finds), parts, tuple(losses))

    @cached_property
    def _losses(self) -> dict[str, list[Loss]]:
        by_term = defaultdict(list)
        for loss in self.export.losses:
            for term in loss.terms:
                by_term[term.lower()].append(loss)
        return by_term
