"""The corpus as a sequence of terms, words and phrases alike: what vectors are trained on."""

import json
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from synet.core.files import StrPath
from synet.core.simd import kernel
from synet.corpus.collocations import find_collocations
from synet.corpus.index import Corpus
from synet.corpus.matching import MAX_MENTIONS, Lexicon, Text, find_mentions
from synet.corpus.tokeniser import GLUE, tokenise_terms
from synet.text.words import has_han

_BLOCK = 1 << 16


class TermStream:
    """`ids` index `terms`, which go from the most frequent down. A rare word is -1, and punctuation is left out."""

    def __init__(self, folder: StrPath) -> None:
        self.folder = Path(folder)
        self.language: str = json.loads((self.folder / "stream.json").read_bytes())["language"]
        table = pl.read_parquet(self.folder / "terms.parquet", glob=False)
        self.terms: list[str] = table["term"].to_list()
        self.counts: NDArray[np.int64] = table["count"].to_numpy()
        self.sentence_starts: NDArray[np.int64] = np.asarray(np.load(self.folder / "starts.npy", mmap_mode="r"))

    def release(self) -> None:
        """Give back the memory of the mapped ids. They come again when they are needed."""
        self.__dict__.pop("ids", None)

    @cached_property
    def ids(self) -> NDArray[np.int32]:
        if not self.sentence_starts[-1]:
            return np.empty(0, np.int32)
        return np.asarray(np.memmap(self.folder / "ids.bin", np.int32, "r"))


def default_min_count(tokens: int) -> int:
    """10, lowered for a small corpus."""
    return 10 if tokens >= 5_000_000 else 5 if tokens >= 500_000 else 3 if tokens >= 100_000 else 2


def build_stream(
    corpus: Corpus,
    folder: StrPath,
    *,
    phrases: Iterable[str] = (),
    min_count: int | None = None,
    collocations: bool = True,
) -> TermStream:
    """Read each sentence from the left, taking the longest term at each place. `phrases` are terms known beforehand."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    min_count = min_count or default_min_count(len(corpus.tokens))
    word_of_token, words = _words(corpus, min_count)
    given = pl.Series(list(dict.fromkeys(phrases)), dtype=pl.String)
    given = given.filter(tokenise_terms(given.to_list())[1] > 1)
    found = find_collocations(corpus, max(min_count, 5)) if collocations else []
    candidates = list(dict.fromkeys([*given, *found, *corpus.segments]))
    is_given = frozenset(filter(has_han, given))
    glued = corpus.words["word"].str.starts_with(GLUE).to_numpy()

    def blocks(terms: list[str]) -> Iterator[tuple[NDArray[np.int32], NDArray[np.int64]]]:
        lexicon, recuts = corpus.lexicon(terms), np.array([term in is_given for term in terms], np.bool_)
        return corpus.scan(_read_terms, lexicon, recuts, glued, word_of_token, len(words), block=_BLOCK)

    def count(terms: list[str]) -> NDArray[np.int64]:
        size = len(words) + len(terms)
        return sum((np.bincount(ids, minlength=size) for ids, _ in blocks(terms)), np.zeros(size, np.int64))

    counts = count(candidates)
    # A rare phrase gives its place back to its words. A rare Chinese word stays whole, as a rare English one does.
    enough = counts[len(words) :] >= min_count
    kept = [term for term, keep in zip(candidates, enough, strict=True) if keep or has_han(term)]
    counts = count(kept) if len(kept) < len(candidates) else counts

    order = np.argsort(-counts, kind="stable")[: (counts >= min_count).sum()]
    ranks = np.full(len(counts), -1, np.int32)
    ranks[order] = np.arange(len(order))
    lengths = [np.zeros(1, np.int64)]
    with (folder / "ids.bin").open("wb") as file:
        for ids, block_lengths in blocks(kept):
            file.write(ranks[ids].tobytes())
            lengths.append(block_lengths[block_lengths > 0])
    np.save(folder / "starts.npy", np.cumsum(np.concatenate(lengths)))
    terms = pl.concat([words, pl.Series(kept, dtype=pl.String)]).gather(order)
    pl.DataFrame({"term": terms, "count": counts[order]}).write_parquet(folder / "terms.parquet")
    (folder / "stream.json").write_text(json.dumps({"language": corpus.language, "min_count": min_count}))
    return TermStream(folder)


def common_words(corpus: Corpus) -> list[str]:
    """Nearly the one-word terms that a stream will have, the commonest first."""
    min_count = default_min_count(len(corpus.tokens))
    word_of_token, words = _words(corpus, min_count)
    counts = np.bincount(word_of_token + 1, corpus.words["count"].to_numpy(), len(words) + 1)[1:]
    return words.gather(np.argsort(-counts, kind="stable")[: (counts >= min_count).sum()]).to_list()


def _words(corpus: Corpus, min_count: int) -> tuple[NDArray[np.int32], pl.Series]:
    """The word of each token id (-1 for punctuation), and each word's usual spelling.

    The cases of a word count as one, except that a short form in capitals (US, IT) is kept from the common word.
    """
    spelling, count = pl.col("spelling"), pl.col("count")
    capitals, lower = spelling.str.contains(r"^[\p{Lu}.]{2,6}$"), spelling.str.contains(r"^\p{Ll}")
    both_occur = (count.filter(capitals).sum() >= min_count) & (count.filter(lower).sum() >= min_count)
    tokens = (
        corpus.words.with_row_index("token")
        .with_columns(spelling=corpus.spellings.str.strip_chars_start())
        .filter(spelling.str.contains(r"[\p{L}\p{N}]") & ~spelling.is_in(["'s", "’s"]))
        .with_columns(
            unit=(pl.col("key") * 2 + (capitals & both_occur.over("key"))).rank("dense") - 1,
            # A token with no space before it may owe its capital to the start of a sentence.
            weight=count * pl.when(pl.col("word").str.starts_with(" ") | lower).then(1.0).otherwise(0.01),
        )
    )
    word_of_token = np.full(len(corpus.words), -1, np.int32)
    word_of_token[tokens["token"].to_numpy()] = tokens["unit"].to_numpy()
    usual = tokens.sort("unit", "weight", "token", descending=[False, True, False])
    return word_of_token, usual.unique("unit", keep="first", maintain_order=True)["spelling"]


@kernel
def _read_terms(
    text: Text,
    lexicon: Lexicon,
    recuts: NDArray[np.bool_],
    glued: NDArray[np.bool_],
    word_of_token: NDArray[np.int32],
    word_count: int,
    first_sentence: int,
    end_sentence: int,
) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """Term ids, with phrases numbered after the words, and how many of them each sentence has.

    A phrase starts and ends where the segmenter cuts. One marked in `recuts` moves the cuts that run through it.
    """
    tokens, starts = text.tokens, text.sentence_starts
    ids = np.empty(starts[end_sentence] - starts[first_sentence], np.int32)
    lengths = np.zeros(end_sentence - first_sentence, np.int64)
    found = np.empty((MAX_MENTIONS, 3), np.int64)
    cut = np.empty(MAX_MENTIONS, np.bool_)
    size = 0
    for sentence in range(first_sentence, end_sentence):
        if text.repeats[sentence]:
            continue
        start, length = starts[sentence], starts[sentence + 1] - starts[sentence]
        mentions = find_mentions(text, lexicon, sentence, found)
        for i in range(length):
            cut[i] = not glued[tokens[start + i]]
        cut[length] = True
        for i in range(mentions):
            first, end = found[i, 1], found[i, 2]
            if recuts[found[i, 0]] and cut[first + 1 : end].any():
                cut[first + 1 : end] = False
                cut[first] = cut[end] = True
        position = mention = 0
        before = size
        while position < length:
            term, end = word_of_token[tokens[start + position]], position + 1
            while mention < mentions and found[mention, 1] <= position:
                if found[mention, 1] == position and cut[position] and cut[found[mention, 2]]:
                    term, end = word_count + found[mention, 0], found[mention, 2]
                mention += 1
            if term >= 0:
                ids[size] = term
                size += 1
            position = end
        lengths[sentence - first_sentence] = size - before
    return ids[:size], lengths
