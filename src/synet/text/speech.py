"""The parts of speech that a term can be, as bits. English has LemmInflect's lexicon, and Chinese jieba's tagger.

As in the Penn Treebank's tags, inflected forms are classes of their own: one term can stand for another only in the
same form.
"""

from functools import lru_cache

from synet.text.words import has_han, simplify

NOUN, VERB, ADJECTIVE, ADVERB, PLURAL, THIRD_PERSON, PAST, GERUND, COMPARED, NAME = (1 << bit for bit in range(10))
UNKNOWN = (1 << 10) - 1
_UNIVERSAL = {"NOUN": NOUN, "VERB": VERB, "AUX": VERB, "ADJ": ADJECTIVE, "ADV": ADVERB}
# Chinese verbs and adjectives serve freely as nouns and as each other, so those classes overlap.
_JIEBA = {"n": NOUN, "v": VERB, "a": ADJECTIVE | VERB, "d": ADVERB, "vn": VERB | NOUN, "an": ADJECTIVE | NOUN}


@lru_cache(maxsize=1 << 18)
def parts_of_speech(term: str, language: str) -> int:
    """A term that we know nothing of has every bit, so that no filter removes it."""
    return _english(term) if language == "en" else _chinese(term) if language == "zh" else UNKNOWN


@lru_cache(maxsize=1 << 18)
def roles(term: str, language: str) -> int:
    """The parts that a term can play in a sentence, which two terms must share to stand for each other.

    A phrase plays those of its last word. A participle also serves as an adjective, and a gerund as a noun.
    """
    if language != "en":
        return parts_of_speech(term, language)
    if term[:1].isupper():
        bits = parts_of_speech(term.lower(), language)
        return NAME if bits == UNKNOWN else bits | NAME
    bits = parts_of_speech(term.replace("_", " ").rpartition(" ")[2], language)
    return bits | (ADJECTIVE if bits & (PAST | GERUND) else 0) | (NOUN if bits & GERUND else 0)


def _english(term: str) -> int:
    from lemminflect import getAllLemmas

    word, bits = term.lower(), 0
    for tag, lemmas in getAllLemmas(word).items():
        for lemma in lemmas:
            bits |= _UNIVERSAL.get(tag, 0) if lemma == word else _inflection(word, _UNIVERSAL.get(tag, 0))
    return (bits | NOUN if term[:1].isupper() else bits) if bits else UNKNOWN


def _inflection(word: str, part: int) -> int:
    if part == VERB:
        return GERUND if word.endswith("ing") else THIRD_PERSON if word.endswith("s") else PAST
    return PLURAL if part == NOUN else COMPARED


def _chinese(term: str) -> int:
    import rjieba

    tagged = rjieba.tag(simplify(term), False) if has_han(term) else []
    if len(tagged) != 1:
        return UNKNOWN
    return _JIEBA.get(tagged[0][1]) or _JIEBA.get(tagged[0][1][0], UNKNOWN)
