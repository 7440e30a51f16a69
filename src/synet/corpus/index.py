"""A tokenised corpus on disk."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from synet.core.files import StrPath, write_atomically
from synet.core.simd import kernel
from synet.core.workers import Result, run_jobs, split_range
from synet.corpus.fingerprints import fingerprint_documents
from synet.corpus.languages import detect_languages
from synet.corpus.matching import Lexicon, Text, compile_terms, count_mentions, count_words
from synet.corpus.tokeniser import GLUE
from synet.text.detection import detect_language


class Corpus:
    """Token ids, with the bounds of sentences and the document that each came from.

    A sentence that repeats an earlier one keeps its place but is marked in `repeats`, and counts for nothing.
    """

    def __init__(self, folder: StrPath) -> None:
        self.folder = Path(folder)
        self._summary = json.loads((self.folder / "corpus.json").read_bytes())
        self.key: str = self._summary["key"]
        """Changes whenever the text does."""
        self.notes: list[str] = self._summary.get("notes", [])
        """For the user: which fields of records were read, and which files were skipped."""
        self.sentence_starts: NDArray[np.int64] = self._array("sentence_starts")
        self.sentence_documents: NDArray[np.int32] = self._array("sentence_documents")
        self.opens_paragraph: NDArray[np.bool_] = self._array("opens_paragraph")
        self.repeats: NDArray[np.bool_] = self._array("repeats")

    def _array(self, name: str) -> NDArray[Any]:
        return np.asarray(np.load(self.folder / f"{name}.npy", mmap_mode="r"))

    def _table(self, name: str) -> pl.DataFrame:
        return pl.read_parquet(self.folder / f"{name}.parquet", glob=False)

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker gets the folder's name, not the arrays, and opens it once for all its jobs."""
        return _reopen, (self.folder.resolve(), self.key)

    def __len__(self) -> int:
        """The number of sentences."""
        return len(self.repeats)

    def release(self) -> None:
        """Give back the memory of the mapped tokens and the word tables. They come again when they are needed."""
        for name in ("tokens", "text", "words", "keys", "spellings", "_letters"):
            self.__dict__.pop(name, None)

    @property
    def language(self) -> str:
        """The main language's ISO 639-1 code. Unless it was given, it is detected at its first use, and kept."""
        if not (self._summary["language"] or self._summary.get("detected")):
            self._summary["detected"] = detect_language(self.sample())
            with write_atomically(self.folder / "corpus.json") as stream:
                json.dump(self._summary, stream)
        return str(self._summary["language"] or self._summary["detected"])

    @cached_property
    def languages(self) -> pl.Series:
        """Each document's language. A language that was given holds for them all."""
        given = self._summary["language"]
        return pl.repeat(given, len(self.documents), eager=True) if given else detect_languages(self)

    @cached_property
    def tokens(self) -> NDArray[np.int32]:
        return np.asarray(np.memmap(self.folder / "tokens.bin", np.int32, "r"))

    @cached_property
    def words(self) -> pl.DataFrame:
        """For each token id: its `word` with the space or glue before it, its `key` id and its `count`."""
        return self._table("words")

    @cached_property
    def keys(self) -> pl.Series:
        """The folded words, by key id."""
        return self._table("keys").to_series()

    @cached_property
    def documents(self) -> pl.Series:
        """The documents' names. A record's name is its own id, if it has one."""
        return self._table("documents").to_series()

    @cached_property
    def first_sentences(self) -> NDArray[np.int64]:
        """Where each document starts, and last the number of sentences."""
        return np.searchsorted(self.sentence_documents, np.arange(len(self.documents) + 1, dtype=np.int32))

    @cached_property
    def fingerprints(self) -> NDArray[np.uint64]:
        """A number for each document, which changes with its text, its language and which of its sentences repeat."""
        words, marks = self.words["word"].hash().to_numpy(), self.opens_paragraph + self.repeats * np.uint8(2)
        seeds = self.languages.hash().to_numpy()
        return np.asarray(
            fingerprint_documents(self.tokens, words, self.sentence_starts, marks, self.first_sentences, seeds)
        )

    @cached_property
    def titles(self) -> NDArray[np.bool_]:
        """For each sentence, whether it is in a record's title."""
        return self._array("titles")

    @cached_property
    def _pagings(self) -> pl.Series:
        return self._table("documents")["paging"]

    @cached_property
    def segments(self) -> list[str]:
        """The Chinese words that the segmenter found."""
        return self._table("segments").to_series().to_list()

    @cached_property
    def spellings(self) -> pl.Series:
        """Each token as it stands in a sentence, with the space before it."""
        return self.words["word"].str.strip_chars_start(GLUE)

    @cached_property
    def text(self) -> Text:
        """The arrays that compiled code reads."""
        words = self.words["word"]
        has_lower_case = words.str.contains(r"\p{Ll}").to_numpy()
        return Text(self.tokens, self.sentence_starts, self.repeats, self.words["key"].to_numpy(), has_lower_case)

    def lexicon(self, terms: Sequence[str]) -> Lexicon:
        """These terms, ready to be looked for."""
        return compile_terms(terms, self.keys)

    def count(self, terms: Sequence[str]) -> NDArray[np.int64]:
        """How often each term is mentioned. Case is ignored, except that a term in capitals matches only capitals."""
        lexicon = self.lexicon(terms)
        return np.asarray(np.maximum(sum(self.scan(count_mentions, lexicon.of_phrases())), self.count_words(lexicon)))

    def count_words(self, lexicon: Lexicon) -> NDArray[np.int64]:
        """`count` for the terms that are one token, which needs no scan. The others get 0."""
        return np.asarray(count_words(self.text, lexicon, self.words["count"].to_numpy()))

    def scan(self, scanner: Callable[..., Result], *arguments: Any, block: int | None = None) -> Iterator[Result]:
        """`scanner(text, *arguments, first sentence, end sentence)` for each `block` of sentences, or each worker."""
        ranges = list(pairwise([*range(0, len(self), block), len(self)])) if block else split_range(len(self), 100_000)
        return run_jobs(_scan_range, (self, scanner, *arguments), ranges)

    @cached_property
    def _letters(self) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
        """All `spellings` in UTF-8, and where each starts."""
        sizes = self.spellings.str.len_bytes().to_numpy()
        letters = np.frombuffer(self.spellings.str.join().item().encode(), np.uint8)
        return letters, np.cumulative_sum(sizes, dtype=np.int64, include_initial=True)

    def _spell(self, starts: ArrayLike, ends: ArrayLike, between: bytes = b"") -> bytes:
        bounds = (np.array(bound, np.int64) for bound in (starts, ends))
        return bytes(_spell_out(self.tokens, *self._letters, *bounds, between[0] if between else -1).data)

    def _bounds(self, numbers: ArrayLike) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        rows = np.asarray(numbers, np.int64)
        return self.sentence_starts[rows], self.sentence_starts[rows + 1]

    def stretches(self, starts: ArrayLike, ends: ArrayLike) -> pl.Series:
        """The text between each start and end in `tokens`."""
        lines = pl.Series("text", [self._spell(starts, ends)]).cast(pl.String).str.split("\n").item()
        return lines.head(-1).str.strip_chars().rename("text")

    def sentences(self, numbers: ArrayLike) -> pl.Series:
        """The text of many sentences."""
        return self.stretches(*self._bounds(numbers))

    def token_lists(self, numbers: ArrayLike) -> list[list[str]]:
        """The tokens of many sentences, each with the space before it."""
        lines = self._spell(*self._bounds(numbers), b"\t").decode().split("\n")
        return [line.split("\t")[1:] for line in lines[:-1]]

    def sentence(self, number: int) -> str:
        """The text of one sentence."""
        start, end = self.sentence_starts[number : number + 2]
        return "".join(self.spellings.gather(self.tokens[start:end]))

    def document(self, number: int) -> str:
        """The name of the document that a sentence is in."""
        return str(self.documents[int(self.sentence_documents[number])])

    def places(self, numbers: ArrayLike) -> pl.Series:
        """Where many sentences stand, as evidence names it: the document, and the page if it has pages."""
        rows = np.asarray(numbers, np.int64)
        owners = self.sentence_documents[rows]
        name, paging = pl.lit(self.documents.gather(owners)), pl.lit(self._pagings.gather(owners))
        paged = pl.format("{}, {} {}", name, paging, pl.lit(pl.Series(self._array("sentence_pages")[rows])))
        return pl.select(pl.when(paging == "").then(name).otherwise(paged)).to_series()

    def sample(self, among: NDArray[np.int64] | None = None) -> str:
        """A few hundred sentences from all over the corpus, or from `among` some."""
        numbers = range(len(self)) if among is None else among
        return " ".join(self.sentences(numbers[:: max(1, len(numbers) // 300)]))


@kernel
def _spell_out(
    tokens: NDArray[np.int32],
    letters: NDArray[np.uint8],
    offsets: NDArray[np.int64],
    starts: NDArray[np.int64],
    ends: NDArray[np.int64],
    mark: int,
) -> NDArray[np.uint8]:
    """Each stretch of tokens as a line, with any `mark` before each token. No token holds a tab or a line end."""
    size = len(starts)
    for row in range(len(starts)):
        for token in tokens[starts[row] : ends[row]]:
            size += offsets[token + 1] - offsets[token] + (mark >= 0)
    text, at = np.empty(size, np.uint8), 0
    for row in range(len(starts)):
        for token in tokens[starts[row] : ends[row]]:
            text[at] = mark
            at += mark >= 0
            for letter in range(offsets[token], offsets[token + 1]):
                text[np.uint64(at)] = letters[np.uint64(letter)]
                at += 1
        text[at] = 10
        at += 1
    return text


@lru_cache(maxsize=1)
def _reopen(folder: Path, key: str) -> Corpus:
    return Corpus(folder)


def _scan_range(corpus: Corpus, scanner: Callable[..., Result], *arguments: Any) -> Result:
    return scanner(corpus.text, *arguments)
