"""A search index of the user's documents, under their own analyzer."""

import json
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from functools import cache, cached_property, lru_cache, reduce
from itertools import pairwise
from operator import and_, or_
from pathlib import Path, PurePath

import numpy as np
from numpy.typing import NDArray

from synet.corpus import Corpus
from synet.engines.analysis import Analyzer, Key

Matches = int
"""Some documents, as the bits of a number."""

_BREAK = 0
"""The word that ends each line, so that no phrase runs over from one field into the next."""
_SENTENCES_AT_ONCE = 100_000
_CACHE_BYTES = 120_000_000
_LONGEST_TITLE, _TITLE_WORDS = 200, 40
_K1, _B = 1.2, 0.75


class SearchIndex:
    """Where each word stands. A query is a list of parts, and each part a list of keys that stand for one another."""

    def __init__(
        self,
        analyzer: Analyzer,
        names: list[str],
        titles: list[str],
        words: list[str],
        text: NDArray[np.int32],
        starts: NDArray[np.int64],
    ) -> None:
        self.analyzer, self.names = analyzer, names
        self.titles = titles
        """The start of each document's first line."""
        self.words = words
        """The words, before stemming, by number."""
        self.text, self.starts = text, starts
        """All documents as the numbers of their words, and where each one starts."""
        self.tokens: dict[str, int] = {"": _BREAK}
        stems = ("".join(analyzer.key(word)) for word in words)
        self.token_of = np.array([self.tokens.setdefault(stem, len(self.tokens)) for stem in stems], np.int32)
        self.holding = lru_cache(_CACHE_BYTES // (len(names) // 8 + 300))(self._holding)
        """The documents that hold a key as a phrase."""
        self.mentions = lru_cache(1 << 17)(lambda key: len(self.places(key)))
        """How often they hold it."""

    @classmethod
    def of(cls, documents: Iterable[tuple[str, str]], analyzer: Analyzer) -> "SearchIndex":
        """Index some documents, each a name and a text."""
        numbers = {"": _BREAK}

        # No tokenizer joins across a space, so each stretch between spaces is analysed once.
        @cache
        def numbered(chunk: str) -> bytes:
            words = (word for word in analyzer.words(chunk) if word not in analyzer.stop_words)
            return array("i", [numbers.setdefault(word, len(numbers)) for word in words]).tobytes()

        names, titles, text, starts = [], [], array("i"), [0]
        for name, body in documents:
            for line in body.split("\n"):
                text.frombytes(b"".join(map(numbered, line.split())))
                text.append(_BREAK)
            names.append(name)
            titles.append(body[:_LONGEST_TITLE].partition("\n")[0])
            starts.append(len(text))
        return cls(analyzer, names, titles, list(numbers), np.frombuffer(text, np.int32), np.array(starts))

    def save(self, folder: Path) -> None:
        analyzer = asdict(self.analyzer) | {"stop_words": sorted(self.analyzer.stop_words)}
        (folder / "index.json").write_text(json.dumps([analyzer, self.names, self.titles, self.words]))
        np.savez(folder / "index.npz", text=self.text, starts=self.starts)

    @classmethod
    def load(cls, folder: Path) -> "SearchIndex":
        analyzer, names, titles, words = json.loads((folder / "index.json").read_bytes())
        with np.load(folder / "index.npz") as arrays:
            return cls(Analyzer(**analyzer), names, titles, words, arrays["text"], arrays["starts"])

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each document's number, by its name. A file may be named without its folder or ending."""
        paths = ((PurePath(name), at) for at, name in enumerate(self.names) if "." in name or "/" in name)
        short = {own: at for path, at in paths for own in (path.stem, path.name)}
        return short | {name: at for at, name in enumerate(self.names)}

    @cached_property
    def stream(self) -> NDArray[np.int32]:
        """`text` as tokens."""
        return self.token_of[self.text]

    @cached_property
    def _postings(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        bounds = np.concatenate([[0], np.cumsum(np.bincount(self.stream, minlength=len(self.tokens)))])
        return np.argsort(self.stream, kind="stable"), bounds

    def places(self, key: Key) -> NDArray[np.int64]:
        """Where in `text` a key starts as a phrase, in order."""
        tokens = [self.tokens.get(token, _BREAK) for token in key]
        if not tokens or _BREAK in tokens:
            return np.empty(0, np.int64)
        order, bounds = self._postings
        rarest = min(range(len(tokens)), key=lambda at: bounds[tokens[at] + 1] - bounds[tokens[at]])
        found = order[bounds[tokens[rarest]] : bounds[tokens[rarest] + 1]] - rarest
        for offset, token in enumerate(tokens):
            if offset != rarest:
                found = found[self.stream.take(found + offset, mode="wrap") == token]
        return found

    def documents_at(self, places: NDArray[np.int64]) -> NDArray[np.int64]:
        """The document that each place is in."""
        return self.starts.searchsorted(places, "right") - 1

    def _holding(self, key: Key) -> Matches:
        if not len(places := self.places(key)):
            return 0
        flags = np.zeros(len(self), np.bool_)
        flags[self.documents_at(places)] = True
        return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")

    def count(self, key: Key) -> int:
        """How many documents hold a key as a phrase."""
        return self.holding(key).bit_count()

    def in_titles(self, key: Key) -> int:
        """How often a key stands in a first line that is short enough for a title."""
        places = self.places(key)
        return int((places < self._title_ends[self.documents_at(places)]).sum())

    @cached_property
    def _title_ends(self) -> NDArray[np.int64]:
        breaks, starts = np.flatnonzero(self.text == _BREAK), self.starts[:-1]
        ends = breaks[breaks.searchsorted(starts)]
        return np.where(ends - starts <= _TITLE_WORDS, ends, starts)

    def holding_any(self, keys: Iterable[Key]) -> Matches:
        return reduce(or_, map(self.holding, keys))

    def matching(self, parts: Sequence[Sequence[Key]]) -> Matches:
        """The documents that match every part."""
        return reduce(and_, map(self.holding_any, parts)) if parts and all(parts) else 0

    def best(self, parts: Sequence[Sequence[Key]], limit: int) -> list[int]:
        """The best documents by BM25 that match any part. Synonyms count as one term, as common as the commonest."""
        scores = np.zeros(len(self), np.float32)
        for part in parts:
            places = np.concatenate([self.places(key) for key in part])
            documents, times = np.unique(self.documents_at(places), return_counts=True)
            holders = max(map(self.count, part))
            weight = np.log(1 + (len(self) - holders + 0.5) / (holders + 0.5))
            scores[documents] += weight * times / (times + self._norms[documents])
        found = np.flatnonzero(scores)
        if len(found) > limit:
            found = found[scores[found] >= np.partition(scores[found], -limit)[-limit]]
        return list(found[np.argsort(-scores[found], kind="stable")[:limit]].tolist())

    @cached_property
    def _norms(self) -> NDArray[np.float64]:
        lengths = np.add.reduceat(self.text != _BREAK, self.starts[:-1], dtype=np.int64)
        return np.asarray(_K1 * (1 - _B + _B * lengths / max(lengths.mean(), 1)))


def numbers_in(matches: Matches) -> Iterator[int]:
    """The numbers of some documents, in order."""
    while matches:
        lowest = matches & -matches
        yield lowest.bit_length() - 1
        matches ^= lowest


def documents_of(corpus: Corpus) -> Iterator[tuple[str, str]]:
    """The names and texts of a built corpus, a paragraph a line."""
    owners = corpus.sentence_documents
    starts = [0, *(np.flatnonzero(np.diff(owners)) + 1).tolist(), len(owners)]
    names = corpus.documents.gather(owners[starts[:-1]]).to_list()
    offset = 0
    sentences: list[str] = []
    for name, (start, end) in zip(names, pairwise(starts), strict=True):
        if end > offset + len(sentences):
            last = min(len(owners), max(end, start + _SENTENCES_AT_ONCE))
            texts = zip(corpus.opens_paragraph[start:last], corpus.sentences(np.arange(start, last)), strict=True)
            offset, sentences = start, [("\n" if opens else " ") + text for opens, text in texts]
        yield name, "".join(sentences[start - offset : end - offset])[1:]
