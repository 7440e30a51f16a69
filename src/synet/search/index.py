"""A throwaway search index of the user's documents, in Tantivy."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import tantivy
from tantivy import Filter, Occur, Query

from synet.core.errors import SynetError
from synet.engines import Analyzer
from synet.text.words import HAN

_SINGLY = re.compile(f"[{HAN}\u3040-\u309f]")
_SENTENCES_AT_ONCE = 100_000


class SearchIndex:
    """Documents under BM25. A query is a list of parts, and each part a list of phrases that stand for one another."""

    def __init__(self, documents: Iterable[tuple[str, str]], analyzer: Analyzer, folder: str) -> None:
        self._analyzer = _text_analyzer(analyzer)
        builder = tantivy.SchemaBuilder()
        builder.add_text_field("name", stored=True, tokenizer_name="raw", index_option="basic")
        builder.add_text_field("text", tokenizer_name="text")
        self._schema = builder.build()
        index = tantivy.Index(self._schema, folder)
        index.register_tokenizer("text", self._analyzer)
        # One thread keeps the documents in order, and with it the order of tied results.
        writer = index.writer(256_000_000, 1)
        self.names: set[str] = set()
        for name, text in documents:
            writer.add_document(tantivy.Document(name=name, text=_spaced(text)))
            self.names.add(name)
        writer.commit()
        writer.wait_merging_threads()
        index.reload()
        self._searcher = index.searcher()

    def __len__(self) -> int:
        return self._searcher.num_docs

    def _phrase(self, text: str) -> Query | None:
        words: list[Any] = self._analyzer.analyze(_spaced(text))
        if len(words) > 1:
            return Query.phrase_query(self._schema, "text", words)
        return Query.term_query(self._schema, "text", words[0]) if words else None

    def _query(self, parts: Sequence[Sequence[str]], occur: Occur) -> Query:
        choices = ([query for query in map(self._phrase, part) if query] for part in parts)
        return Query.boolean_query([(occur, Query.disjunction_max_query(some)) for some in choices if some])

    def count(self, parts: Sequence[Sequence[str]]) -> int:
        """How many documents match every part."""
        return self._searcher.search(self._query(parts, Occur.Must), 1).count  # type: ignore[attr-defined]

    def best(self, parts: Sequence[Sequence[str]], limit: int) -> list[str]:
        """The names of the best documents that match any part. A document scores by its best phrase for each."""
        hits = self._searcher.search(self._query(parts, Occur.Should), limit, count=False).hits
        return list(dict.fromkeys(str(self._searcher.doc(address)["name"][0]) for _, address in hits))


def _spaced(text: str) -> str:
    """Each Chinese character is a token, as in Lucene's standard analyzer."""
    return text if text.isascii() else _SINGLY.sub(r" \g<0> ", text)


def _text_analyzer(analyzer: Analyzer) -> tantivy.TextAnalyzer:
    tokenizer = tantivy.Tokenizer.whitespace() if analyzer.tokenizer == "whitespace" else tantivy.Tokenizer.simple()
    builder = tantivy.TextAnalyzerBuilder(tokenizer)
    if analyzer.fold_case:
        builder = builder.filter(Filter.lowercase())
    if analyzer.fold_accents:
        builder = builder.filter(Filter.ascii_fold())
    if analyzer.stemmer:
        try:
            builder = builder.filter(Filter.stemmer(analyzer.stemmer))
        except ValueError as error:
            raise SynetError(
                f"The report's index has no stemmer for {analyzer.stemmer}. Leave --stemmer out."
            ) from error
    return builder.build()


def documents_of(corpus: Any, columns: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The names and texts of a built `Corpus`, or of anything that one can be built from."""
    import numpy as np

    from synet.corpus import Corpus, read_documents

    if not isinstance(corpus, Corpus):
        yield from read_documents(corpus, columns)
        return
    owners = corpus.sentence_documents
    starts = [0, *(np.flatnonzero(np.diff(owners)) + 1).tolist(), len(owners)]
    offset = 0
    sentences: list[str] = []
    for start, end in pairwise(starts):
        if end > offset + len(sentences):
            last = min(len(owners), max(end, start + _SENTENCES_AT_ONCE))
            offset, sentences = start, corpus.sentences(np.arange(start, last)).to_list()
        yield corpus.document(start), "\n".join(sentences[start - offset : end - offset])
