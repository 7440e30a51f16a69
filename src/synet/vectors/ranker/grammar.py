"""What their language says of two terms: parts of speech, inflection, numbers and negation."""

import re
import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from synet.models.columns import Columns
from synet.text import speech
from synet.text.languages import Language
from synet.text.words import variant_key
from synet.vectors.space import plain, plain_words

_TRAITS = ("speech", "inflected", "hyphen")
_KEYS = ("letters", "variant", "number", "last", "negates")
_NEGATION = re.compile("(?:un|non|in|im|il|ir|dis|de|anti|mis|counter|[不非無无未])(.+)")
_ROLES = ("NOUN", "VERB", "ADJECTIVE", "ADVERB", "NAME", "PLURAL", "PAST", "GERUND")


@lru_cache(maxsize=1 << 18)
def _describe(term: str, language: Language) -> tuple[int, ...]:
    """The numbers of `_TRAITS`, and then a hash for each of `_KEYS`, which is 0 where the term has no such thing."""
    words = plain_words(term) or [plain(term)]
    letters, last = "".join(words), language.lemma(words[-1])
    negation, number = _NEGATION.fullmatch(letters), "".join(filter(str.isdigit, letters))
    keys = letters, variant_key(term, language.code), number, last, negation[1] if negation else ""
    traits = language.roles(term), last != words[-1], "-" in term
    return *traits, *(zlib.crc32(key.encode(errors="replace")) for key in keys)


def grammar_columns(terms: Sequence[str], language: Language, a: np.ndarray, b: np.ndarray) -> Columns:
    """Features of the pairs (terms[a], terms[b])."""
    table = dict(zip(_TRAITS + _KEYS, np.array([_describe(term, language) for term in terms]).T, strict=True))
    columns = {f"{side}_{name}": table[name][rows] for name in _TRAITS for side, rows in (("a", a), ("b", b))}
    columns |= {f"same_{key}": table[key][a] == table[key][b] for key in ("variant", "number", "last")}
    letters = np.where(table["letters"] == 0, -1, table["letters"])
    columns["negates"] = (letters[a] == table["negates"][b]) | (letters[b] == table["negates"][a])
    ours, theirs = columns.pop("a_speech"), columns.pop("b_speech")
    columns["shared_speech"] = np.bitwise_count(ours & theirs) / np.bitwise_count(ours | theirs)
    columns["a_unknown"], columns["b_unknown"] = ours == speech.UNKNOWN, theirs == speech.UNKNOWN
    for name in _ROLES:
        bit = getattr(speech, name)
        columns[name.lower()] = (ours & bit) // bit + 2 * (theirs & bit) // bit
    return columns
