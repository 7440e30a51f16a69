"""Word sequences that occur together far more often than chance would have them."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from synet.core.simd import kernel
from synet.corpus.index import Corpus
from synet.corpus.matching import Text
from synet.corpus.numbering import MULTIPLIER
from synet.text.languages import ENGLISH, get_language
from synet.text.words import HAN

_LONGEST = 4
_MIN_ASSOCIATION = 0.45
_BREAK, _LINK, _CONTENT = 0, 1, 2


def find_collocations(corpus: Corpus, min_count: int) -> list[str]:
    """Runs of two to four content words, or with "of" between, whose normalised PMI is high however they are split."""
    keys = corpus.keys
    key_counts = np.bincount(corpus.text.keys, corpus.words["count"].to_numpy(), len(keys))
    total = len(corpus.tokens)
    language = get_language(corpus.language)
    # Frequency stands in where we have no list of function words. Texts in any language quote some English.
    common = (key_counts > total / 400) & (not language.function_words)
    content = keys.str.contains(rf"^[\p{{L}}--{HAN}]") & ~keys.is_in(
        list(language.function_words | ENGLISH.function_words)
    )
    roles = np.where(content.to_numpy() & (key_counts >= min_count) & ~common, _CONTENT, _BREAK).astype(np.int8)
    roles[keys.is_in(list(language.ofs | ENGLISH.ofs)).to_numpy()] = _LINK

    bits = min(26, total.bit_length() + 1)
    # NumPy asks for large pages, and Numba does not.
    rough = np.zeros(1 << bits, np.uint8)
    starts, lengths, counts = _count_runs(corpus.text, roles[corpus.text.keys], min(min_count, 255), rough, bits).T
    following = corpus.text.keys[corpus.tokens.take(starts[:, None] + np.arange(_LONGEST), mode="clip")]
    runs = [tuple(row[:length]) for row, length in zip(following.tolist(), lengths.tolist(), strict=True)]
    links = set(np.flatnonzero(roles == _LINK).tolist())
    count_of = dict(zip(runs, counts.tolist(), strict=True))

    def count(part: tuple[int, ...]) -> float:
        part = tuple(key for key in part if key not in links) if part[0] in links or part[-1] in links else part
        return float(key_counts[part[0]] if len(part) == 1 else count_of.get(part, total))

    chance = np.array([max(count(run[:i]) * count(run[i:]) for i in range(1, len(run))) for run in runs])
    association = np.log(counts * total / chance) / np.log(total / counts)
    kept = (counts >= min_count) & (association >= _MIN_ASSOCIATION)
    phrases: pl.Series = corpus.stretches(starts[kept], starts[kept] + lengths[kept])
    return phrases.to_list()


@kernel
def _count_runs(
    text: Text, roles: NDArray[np.int8], min_count: int, rough: NDArray[np.uint8], bits: int
) -> NDArray[np.int64]:
    """Rows of (an example's start, length, count). A first pass, into the `rough` table, rules out rare runs."""
    tokens, sentence_starts, repeats, keys, has_lower_case = text
    rows = {np.uint64(0): 0}
    found = [(0, 0, 0)]
    for exact in (False, True):
        for sentence in range(len(repeats)):
            opening, stop = sentence_starts[sentence], sentence_starts[sentence + 1]
            for start in range(opening, opening if repeats[sentence] else stop):
                if roles[tokens[start]] != _CONTENT:
                    continue
                code = np.uint64(keys[tokens[start]] + 1) * MULTIPLIER
                for last in range(start + 1, min(start + _LONGEST, stop)):
                    role = roles[tokens[last]]
                    if role == _BREAK:
                        break
                    code = ((code ^ (code >> np.uint64(29))) + np.uint64(keys[tokens[last]])) * MULTIPLIER
                    cell = code >> np.uint64(64 - bits)
                    if role == _LINK:
                        continue
                    if not exact:
                        rough[cell] += rough[cell] < 255
                    elif rough[cell] < min_count:
                        break
                    elif code not in rows:
                        rows[code] = len(found)
                        found.append((start, last + 1 - start, 1))
                    else:
                        example, length, count = found[rows[code]]
                        # The usual spelling is seen inside a sentence, and not in a heading in capitals.
                        better = start > opening and has_lower_case[tokens[last]] and count < 8
                        found[rows[code]] = (start if better else example, length, count + 1)
    table = np.array(found)
    return table[table[:, 2] >= min_count]
