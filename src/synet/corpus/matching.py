"""Find many terms at once, by walking a trie of folded tokens over the corpus."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from synet.core.simd import inlined, kernel, lowest_bit
from synet.corpus.filters import Filter, build_filter, may_hold
from synet.corpus.numbering import Numbering, Slots, pair_number
from synet.corpus.tokeniser import GLUE, tokenise_terms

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
    is_term: NDArray[np.bool_]
    """Whether a key is a whole term."""
    edges: Slots
    """An edge is the pair of its node and its key. It leads to the node after its own number."""
    openings: Filter
    """The first two keys of each longer term."""
    steps: Filter
    """Each node and key that has an edge."""
    first_term: NDArray[np.int32]
    """A term that ends at each node, or -1. `next_term` leads to the others that fold alike."""
    next_term: NDArray[np.int32]
    in_capitals: NDArray[np.bool_]

    def of_phrases(self) -> "Lexicon":
        """With this a scan stops only where a phrase may open. It finds every phrase, and few of the single words."""
        return self._replace(is_term=np.zeros_like(self.is_term))


def fold_tokens(tokens: pl.Series) -> pl.Series:
    """The keys by which tokens are matched: `words.fold`, without the space or glue."""
    bare = tokens.str.strip_chars_start(" " + GLUE)
    wide = (bare.str.len_bytes() != bare.str.len_chars()).arg_true()
    composed = bare.gather(wide).str.normalize("NFKC").str.replace_all("’", "'", literal=True)
    return bare.scatter(wide, composed).str.to_lowercase()


def compile_terms(terms: Sequence[str], keys: pl.Series) -> Lexicon:
    """The trie of those terms whose every token is among a corpus's `keys`."""
    tokens, lengths = tokenise_terms(terms)
    folded = fold_tokens(tokens).rename("key").to_frame()
    found = folded.join(keys.to_frame().with_row_index("id"), on="key", how="left", maintain_order="left")
    path_keys = found["id"].cast(pl.Int32).fill_null(-1).to_numpy()

    starts = np.cumsum(lengths) - lengths
    unknown = np.concatenate([[0], np.cumsum(path_keys < 0)])
    live = np.flatnonzero((lengths > 0) & (unknown[starts + lengths] == unknown[starts]))
    longer = starts[live[lengths[live] > 1]]
    edges, nodes, roots = Numbering(), np.zeros(len(terms), np.int32), np.zeros(len(keys), np.int32)
    parents = np.zeros(len(path_keys), np.int32)
    for depth in range(lengths[live].max(initial=0)):
        live = live[lengths[live] > depth]
        parents[starts[live] + depth] = nodes[live]
        step = path_keys[starts[live] + depth]
        nodes[live] = edges.add_pairs(nodes[live], step) + 1
        if depth == 0:
            roots[step] = nodes[live]
    openings = build_filter(path_keys[longer], path_keys[longer + 1])
    in_capitals = np.fromiter(map(str.isupper, terms), np.bool_, len(terms))
    steps = build_filter(parents[parents > 0], path_keys[parents > 0])
    first_term, next_term = _chain(nodes, len(edges) + 1)
    return Lexicon(roots, first_term[roots] >= 0, edges.slots, openings, steps, first_term, next_term, in_capitals)


@kernel
def _chain(nodes: NDArray[np.int32], node_count: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    first_term, next_term = np.full(node_count, -1, np.int32), np.full(len(nodes), -1, np.int32)
    for term, node in enumerate(nodes):
        if node:
            next_term[term], first_term[node] = first_term[node], term
    return first_term, next_term


@inlined
def _openers(text: Text, lexicon: Lexicon, start: int, stop: int) -> int:
    """A bit for each of up to 63 tokens at which a term may open. This loop has no branch to mispredict."""
    last = np.uint64(len(text.tokens) - 1)
    bits, following = 0, np.uint32(text.keys[np.uint32(text.tokens[start])])
    for i in range(min(63, stop - start)):
        key, following = following, np.uint32(text.keys[np.uint32(text.tokens[min(np.uint64(start + i + 1), last)])])
        bits |= (lexicon.is_term[key] | may_hold(lexicon.openings, key, following)) << i
    return bits


@inlined
def find_mentions(text: Text, lexicon: Lexicon, sentence: int, found: NDArray[np.int64]) -> int:
    """Fill `found` with (term, first token, end token), counted from the sentence's start, and return how many."""
    if text.repeats[sentence]:
        return 0
    tokens, _, _, keys, has_lower_case = text
    start, stop = text.sentence_starts[sentence], text.sentence_starts[sentence + 1]
    count = 0
    for block in range(start, stop, 63):
        openers = _openers(text, lexicon, block, stop)
        while openers:
            first = last = block + lowest_bit(openers)
            openers &= openers - 1
            node, lower = lexicon.roots[keys[tokens[first]]], False
            while node:
                lower |= has_lower_case[tokens[last]]
                last += 1
                term = lexicon.first_term[node]
                while term >= 0 and count < len(found):
                    if not (lower and lexicon.in_capitals[term]):
                        found[count, 0], found[count, 1], found[count, 2] = term, first - start, last - start
                        count += 1
                    term = lexicon.next_term[term]
                if last == stop or not may_hold(lexicon.steps, node, keys[tokens[last]]):
                    break
                node = pair_number(lexicon.edges, node, keys[tokens[last]]) + 1
    return count


@kernel
def terms_of_tokens(text: Text, lexicon: Lexicon) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The terms that a token mentions by itself: where each token id's start in the list, and the list."""
    starts, terms = np.zeros(len(text.keys) + 1, np.int32), []
    for token, key in enumerate(text.keys):
        term = lexicon.first_term[lexicon.roots[key]]
        while term >= 0:
            if not (text.has_lower_case[token] and lexicon.in_capitals[term]):
                terms.append(term)
            term = lexicon.next_term[term]
        starts[token + 1] = len(terms)
    return starts, np.array(terms, np.int32)


@kernel
def count_words(text: Text, lexicon: Lexicon, token_counts: NDArray[np.int64]) -> NDArray[np.int64]:
    """The mentions of each term that is one token, from how often the whole text has each, repeats included."""
    fresh, counts = token_counts.copy(), np.zeros(len(lexicon.next_term), np.int64)
    for sentence in np.flatnonzero(text.repeats):
        for token in text.tokens[text.sentence_starts[sentence] : text.sentence_starts[sentence + 1]]:
            fresh[token] -= 1
    starts, terms = terms_of_tokens(text, lexicon)
    for token, count in enumerate(fresh):
        for at in range(starts[token], starts[token + 1]):
            counts[terms[at]] += count
    return counts


@kernel
def count_mentions(text: Text, lexicon: Lexicon, start: int, stop: int) -> NDArray[np.int64]:
    """Each term's mentions in a range of sentences."""
    counts = np.zeros(len(lexicon.next_term), np.int64)
    found = np.empty((MAX_MENTIONS, 3), np.int64)
    for sentence in range(start, stop):
        for i in range(find_mentions(text, lexicon, sentence, found)):
            counts[found[i, 0]] += 1
    return counts
