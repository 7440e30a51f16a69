"""What the spelling of two terms says about them."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from synet.core.simd import kernel
from synet.text import speech
from synet.text.words import lemma, variant_key
from synet.vectors.space import plain

_LETTERS = 40
_MOST_ALIKE = 60
"""A key that more terms than this share says too little to make them candidates."""
_WORD = re.compile(r"[^\W_]+")
_TRAITS = ("length", "words", "capital", "capitals", "digits", "hyphen", "speech", "inflected")
_KEYS = ("letters", "variant", "initials", "number", "first", "last", "negates")
_NEGATION = re.compile("(?:un|non|in|im|il|ir|dis|de|anti|mis|counter|[不非無无未])(.+)")
_COMPARISONS = (
    *("edits", "edit_share", "prefix", "suffix", "rest_short", "rest_long", "letter_short", "letter_long"),
    *("end_short", "end_long", "subsequence", "shared_letters"),
)


def _initials(words: list[str]) -> str:
    return "".join(word[0] for word in words if len(word) > 3 or word not in ("of", "the", "and", "for", "in", "on"))


@lru_cache(maxsize=1 << 18)
def _describe(term: str, language: str) -> tuple[int, ...]:
    """The numbers of `_TRAITS`, and then a hash for each of `_KEYS`, which is 0 where the term has no such thing."""
    text = plain(term)
    words = _WORD.findall(text) or [text]
    number = "".join(filter(str.isdigit, text))
    traits = len(text), len(words), term[:1].isupper(), term.isupper(), len(number), "-" in term
    initials = _initials(words) if len(words) > 1 else ""
    negation = _NEGATION.fullmatch(letters := "".join(words))
    keys = letters, variant_key(term), initials, number, words[0], lemma(words[-1]), negation[1] if negation else ""
    grammar = speech.roles(term, language), lemma(words[-1]) != words[-1]
    return *traits, *grammar, *(zlib.crc32(key.encode(errors="replace")) for key in keys)


def spelling_features(terms: Sequence[str], language: str, a: np.ndarray, b: np.ndarray) -> dict[str, np.ndarray]:
    """Features of the pairs (terms[a], terms[b])."""
    table = dict(zip(_TRAITS + _KEYS, np.array([_describe(term, language) for term in terms]).T, strict=True))
    features = {f"{name}_{side}": table[name][rows] for name in _TRAITS for side, rows in (("a", a), ("b", b))}
    features |= {
        f"same_{key}": table[key][a] == table[key][b] for key in ("letters", "variant", "number", "first", "last")
    }
    letters = np.where(table["letters"] == 0, -1, table["letters"])
    for key in "initials", "negates":
        features[key] = (letters[a] == table[key][b]) | (letters[b] == table[key][a])
    ours, theirs = features.pop("speech_a"), features.pop("speech_b")
    features["shared_speech"] = np.bitwise_count(ours & theirs) / np.bitwise_count(ours | theirs)
    features["unknown_a"], features["unknown_b"] = ours == speech.UNKNOWN, theirs == speech.UNKNOWN
    for name in "NOUN", "VERB", "ADJECTIVE", "ADVERB", "NAME", "PLURAL", "PAST", "GERUND":
        bit = getattr(speech, name)
        features[name.lower()] = (ours & bit) // bit + 2 * (theirs & bit) // bit
    codes = np.array([plain(term) for term in terms], f"U{_LETTERS}")
    compared = _compare(codes.view(np.int32).reshape(len(terms), _LETTERS), np.strings.str_len(codes), a, b)
    return features | dict(zip(_COMPARISONS, compared.T, strict=True))


@kernel
def _compare(codes: np.ndarray, lengths: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The columns of `_COMPARISONS`. A term's rest is what remains without the prefix and suffix that the two share.

    The first and last letters of the rests let a model tell colour from color, and unfair from fair.
    """
    result = np.zeros((len(a), len(_COMPARISONS)), np.float32)
    costs = np.empty(_LETTERS + 1, np.int64)
    for pair in range(len(a)):
        short, long = codes[a[pair], : lengths[a[pair]]], codes[b[pair], : lengths[b[pair]]]
        if len(short) > len(long):
            short, long = long, short
        prefix = suffix = followed = shared = 0
        while prefix < len(short) and short[prefix] == long[prefix]:
            prefix += 1
        while suffix < len(short) - prefix and short[-1 - suffix] == long[-1 - suffix]:
            suffix += 1
        for j in range(len(long) + 1):
            costs[j] = j
        for i in range(len(short)):
            diagonal, costs[0], present = costs[0], i + 1, False
            for j in range(len(long)):
                same = short[i] == long[j]
                present |= same
                diagonal, costs[j + 1] = costs[j + 1], min(costs[j + 1] + 1, costs[j] + 1, diagonal + 1 - same)
            shared += present
        for letter in long:
            followed += followed < len(short) and short[followed] == letter
        row = result[pair]
        row[0], row[1], row[2], row[3] = costs[len(long)], costs[len(long)] / max(len(long), 1), prefix, suffix
        for side, term in enumerate((short, long)):
            rest = row[4 + side] = len(term) - prefix - suffix
            if 0 < rest <= 4:
                row[6 + side], row[8 + side] = min(term[prefix], 128), min(term[prefix + rest - 1], 128)
        row[10], row[11] = followed / max(len(short), 1), shared / max(len(short), 1)
    return result


def spelling_candidates(terms: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Pairs of rows that are a phrase and its initials, or that differ only in vowels, doubling and s for z."""
    skeletons, phrases, acronyms = defaultdict(list), defaultdict(list), {}
    for row, term in enumerate(terms):
        words = _WORD.findall(plain(term))
        letters = "".join(words)
        if len(words) > 1 and not term.isupper():
            phrases[_initials(words)].append(row)
        elif term.isupper():
            acronyms[letters] = row
        skeleton = re.sub(r"(.)\1+", r"\1", re.sub("[aeiouy]", "", letters.replace("z", "s")))
        if len(skeleton) > 3:
            skeletons[skeleton].append(row)
    for letters, row in acronyms.items():
        yield from ((row, phrase) for phrase in phrases[letters][:_MOST_ALIKE])
    for rows in skeletons.values():
        if len(rows) <= _MOST_ALIKE:
            yield from ((first, second) for at, first in enumerate(rows) for second in rows[:at])
