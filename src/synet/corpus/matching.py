"""Find many terms at once, by walking a trie of folded tokens over the corpus."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from numba import njit
from numpy.typing import NDArray

from synet.corpus.tokeniser import GLUE, tokenise_terms
from synet.simd import kernel

MAX_MENTIONS = 4096
"""In one sentence, which has at most 1,000 tokens."""


class Text(NamedTuple):
    """A corpus, as compiled code sees it."""

    tokens: NDArray[np.int32]
    sentence_starts: NDArray[np.int64]
    repeats: NDArray[np.bool_]
    keys: NDArray[np.int32]
    """By token id, as is `has_lower_case`."""
    has_lower_case: NDArray[np.bool_]


class Lexicon(NamedTuple):
    """A trie over key ids. Node 0 is the root, and also stands for "no such node"."""

    roots: NDArray[np.int32]
    """The root's child for each key."""
    edge_starts: NDArray[np.int32]
    """Node n's edges are `edge_starts[n]:edge_starts[n + 1]`, sorted by key."""
    edge_keys: NDArray[np.int32]
    edge_nodes: NDArray[np.int32]
    first_term: NDArray[np.int32]
    """A term that ends at each node, or -1. `next_term` leads to the others that fold alike."""
    next_term: NDArray[np.int32]
    in_capitals: NDArray[np.bool_]


def fold_tokens(tokens: pl.Series) -> pl.Series:
    """The keys by which tokens are matched: `words.fold`, without the space or glue."""
    return tokens.str.strip_chars_start(" " + GLUE).str.normalize("NFKC").str.to_lowercase().str.replace_all("’", "'")


def compile_terms(terms: Sequence[str], keys: pl.Series) -> Lexicon:
    """The trie of those terms whose every token is among a corpus's `keys`."""
    tokens, lengths = tokenise_terms(terms)
    folded = fold_tokens(tokens).rename("key").to_frame()
    found = folded.join(keys.to_frame().with_row_index("id"), on="key", how="left", maintain_order="left")
    path_keys = found["id"].cast(pl.Int32).fill_null(-1).to_list()

    edges: dict[tuple[int, int], int] = {}
    first_term = np.full(len(path_keys) + 1, -1, np.int32)
    next_term = np.full(len(terms), -1, np.int32)
    end = 0
    for term, length in enumerate(lengths.tolist()):
        path, end = path_keys[end : end + length], end + length
        if path and -1 not in path:
            node = 0
            for key in path:
                node = edges.setdefault((node, key), len(edges) + 1)
            next_term[term], first_term[node] = first_term[node], term

    parents, edge_keys = np.array(list(edges), np.int32).reshape(-1, 2).T
    order = np.lexsort((edge_keys, parents))
    parents, edge_keys, edge_nodes = parents[order], edge_keys[order], (order + 1).astype(np.int32)
    edge_starts = np.searchsorted(parents, np.arange(len(edges) + 2)).astype(np.int32)
    roots = np.zeros(len(keys), np.int32)
    roots[edge_keys[: edge_starts[1]]] = edge_nodes[: edge_starts[1]]
    in_capitals = np.array([term.isupper() for term in terms], np.bool_)
    return Lexicon(roots, edge_starts, edge_keys, edge_nodes, first_term, next_term, in_capitals)


@njit(inline="always")
def child(starts: NDArray[np.int32], keys: NDArray[np.int32], values: NDArray[np.int32], row: int, key: int) -> int:
    """The value under `key` in one row of a sparse table whose rows are sorted, or 0."""
    low, end = starts[row], starts[row + 1]
    high = end
    while low < high:
        middle = (low + high) >> 1
        if keys[middle] < key:
            low = middle + 1
        else:
            high = middle
    return values[low] if low < end and keys[low] == key else 0


@kernel
def find_mentions(text: Text, lexicon: Lexicon, sentence: int, found: NDArray[np.int64]) -> int:
    """Fill `found` with (term, first token, end token), counted from the sentence's start, and return how many."""
    if text.repeats[sentence]:
        return 0
    tokens, _, _, keys, has_lower_case = text
    roots, edge_starts, edge_keys, edge_nodes, first_term, next_term, in_capitals = lexicon
    start, stop = text.sentence_starts[sentence], text.sentence_starts[sentence + 1]
    count = 0
    for first in range(start, stop):
        node = roots[keys[tokens[first]]]
        last = first
        lower = False
        while node:
            lower |= has_lower_case[tokens[last]]
            term = first_term[node]
            last += 1
            while term >= 0 and count < len(found):
                if not (lower and in_capitals[term]):
                    found[count, 0], found[count, 1], found[count, 2] = term, first - start, last - start
                    count += 1
                term = next_term[term]
            node = child(edge_starts, edge_keys, edge_nodes, node, keys[tokens[last]]) if last < stop else 0
    return count


@kernel
def count_mentions(text: Text, lexicon: Lexicon, start: int, stop: int) -> NDArray[np.int64]:
    """Each term's mentions in a range of sentences."""
    counts = np.zeros(len(lexicon.next_term), np.int64)
    found = np.empty((MAX_MENTIONS, 3), np.int64)
    for sentence in range(start, stop):
        for i in range(find_mentions(text, lexicon, sentence, found)):
            counts[found[i, 0]] += 1
    return counts
