"""In how many passages two terms meet. Whoever searches for a true alias wants the passages of the other name."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from synet.core.simd import kernel
from synet.corpus import Corpus
from synet.corpus.matching import MAX_MENTIONS, Lexicon, Text, find_mentions, terms_of_tokens

_PASSAGE = 100
"""Sentences. A shorter document is one passage."""


def count_overlap(
    corpus: Corpus, terms: Sequence[str], pairs: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
    """Each term's mentions and passages, and for each row of two term numbers the passages that have both."""
    # A pair is checked in each passage that has its first term, so the longer one, which is mostly the rarer, is first.
    lengths = np.array(list(map(len, terms)))[pairs]
    firsts, seconds = np.where(lengths[:, :1] < lengths[:, 1:], pairs[:, ::-1], pairs).astype(np.int64).T
    distinct, places = np.unique(firsts * len(terms) + seconds, return_inverse=True)
    owners, partners = np.divmod(distinct, len(terms))
    starts = np.searchsorted(owners, np.arange(len(terms) + 1))
    lexicon = corpus.lexicon(terms)
    depths = np.arange(len(corpus)) - corpus.first_sentences[corpus.sentence_documents]
    parts = corpus.scan(_count, lexicon.of_phrases(), np.append(depths % _PASSAGE == 0, True), starts, partners)
    mentions, passages, shared = (sum(counts[1:], counts[0]) for counts in zip(*parts, strict=True))
    return np.maximum(mentions, corpus.count_words(lexicon)), passages, shared[places]


@kernel
def _count(
    text: Text,
    lexicon: Lexicon,
    opens: NDArray[np.bool_],
    starts: NDArray[np.int64],
    partners: NDArray[np.int64],
    first: int,
    end: int,
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
    """In the passages that open in a range of sentences. Single words are looked up once a passage, and not counted."""
    size = len(starts) - 1
    mentions, passages, shared = np.zeros(size, np.int64), np.zeros(size, np.int64), np.zeros(len(partners), np.int64)
    last_seen, present = np.full(size, -1, np.int32), np.empty(size + 1, np.int32)
    word_starts, words = terms_of_tokens(text, lexicon)
    found = np.empty((MAX_MENTIONS, 3), np.int64)
    token_seen, distinct = np.full(len(text.keys), -1, np.int32), np.empty(len(text.keys) + 1, np.uint32)
    opening, count, tokens = first + int(opens[first:].argmax()), 0, 0
    for sentence in range(opening, end + opens[end:].argmax()):
        for i in range(find_mentions(text, lexicon, sentence, found)):
            term = found[i, 0]
            mentions[term] += 1
            if last_seen[term] != opening:
                last_seen[term], present[count] = opening, term
                count += 1
        following = sentence + 1
        for at in range(
            text.sentence_starts[sentence], 0 if text.repeats[sentence] else text.sentence_starts[following]
        ):
            token = distinct[tokens] = np.uint32(text.tokens[np.uint64(at)])
            tokens += token_seen[token] != opening
            token_seen[token] = opening
        if opens[following]:
            for token in distinct[:tokens]:
                for at in range(word_starts[token], word_starts[token + 1]):
                    term = present[count] = words[at]
                    count += last_seen[term] != opening
                    last_seen[term] = opening
            for term in present[:count]:
                passages[term] += 1
                for pair in range(starts[term], starts[term + 1]):
                    shared[pair] += last_seen[partners[pair]] == opening
            opening, count, tokens = following, 0, 0
    return mentions, passages, shared
