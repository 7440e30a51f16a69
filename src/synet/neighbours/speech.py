"""The parts of speech that a term can be, as bits. English has LemmInflect's lexicon, and Chinese jieba's tagger."""

from functools import lru_cache

from synet.words import has_han, simplify

NOUN, VERB, ADJECTIVE, ADVERB, OTHER = 1, 2, 4, 8, 16
UNKNOWN = 31
_UNIVERSAL = {"NOUN": NOUN, "PROPN": NOUN, "VERB": VERB, "AUX": VERB, "ADJ": ADJECTIVE, "ADV": ADVERB}
# Chinese verbs and adjectives serve freely as nouns and as each other, so those classes overlap.
_JIEBA = {"n": NOUN, "v": VERB, "a": ADJECTIVE | VERB, "d": ADVERB, "vn": VERB | NOUN, "an": ADJECTIVE | NOUN}


@lru_cache(maxsize=1 << 18)
def parts_of_speech(term: str, language: str) -> int:
    """A term that we know nothing of has every bit, so that no filter removes it."""
    return _english(term) if language == "en" else _chinese(term) if language == "zh" else UNKNOWN


def _english(term: str) -> int:
    from lemminflect import getAllLemmas

    bits = sum({_UNIVERSAL.get(tag, OTHER) for tag in getAllLemmas(term.lower())})
    return (bits | NOUN if term[:1].isupper() else bits) if bits else UNKNOWN


def _chinese(term: str) -> int:
    import rjieba

    tagged = rjieba.tag(simplify(term), False) if has_han(term) else []
    if len(tagged) != 1:
        return UNKNOWN
    return _JIEBA.get(tagged[0][1]) or _JIEBA.get(tagged[0][1][0], UNKNOWN)
