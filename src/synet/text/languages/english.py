"""English. Its parts of speech are from LemmInflect's lexicon."""

from functools import lru_cache

from synet.text.languages.base import Language, words
from synet.text.speech import (
    ADJECTIVE,
    ADVERB,
    COMPARED,
    GERUND,
    NAME,
    NOUN,
    PAST,
    PLURAL,
    THIRD_PERSON,
    UNKNOWN,
    VERB,
)
from synet.text.words import without_accents

_UNIVERSAL = {"NOUN": NOUN, "VERB": VERB, "AUX": VERB, "ADJ": ADJECTIVE, "ADV": ADVERB}
_FUNCTION_WORDS = """
    a about above according across after against all almost along already also although always am among an and another
    any are around as at be because been before behind being below between beyond both but by can cannot could despite
    did do does during each either etc even ever every few for from had has have having he hence her here hers herself
    him himself his how however i if in including inside instead into is it its itself just less many may me might more
    most much must my near neither never no nor not now of off often on once only onto or other others otherwise our out
    outside over per perhaps rather same several shall she should simply since so some sometimes still such than that
    the their them themselves then there therefore these they this those though through throughout thus to too toward
    towards under unless unlike until up upon us usually very versus via was we were what when where whereas whether
    which while who whom whose why will with within without would yet you your
"""
_RESPELLINGS = (
    (r"(?<=\w{3})our", "or"),
    (r"(?<=\w{3}[iy])z(?=e|ing|ation|able)", "s"),
    (r"(?<=\w[tbg])re(?=s?\b)", "er"),
    (r"(?<=\w{2})ence(?=s?\b)", "ense"),
    (r"(?<=\w{3})ogue(?=s?\b)", "og"),
    (r"(?<=\w{2}[aeio])ll(?=ed\b|ing|ers?\b|ors?\b|ous|ery|ment|ful|s?\b)", "l"),
    # Only in Greek and Latin stems: a poet is no pet.
    (r"(?<=[hp])ae(?=m|d[aeio]|tog)|(?<=\w{2})ae(?=mi[ac]|o[a-z]|val|an|um|c[ao])|ae(?=sth|tiol|ons?\b)", "e"),
    (r"(?<=\b[cf])ae(?=c[aeu]|s[ai])|(?<=chim)ae|\boe(?=dem|s[ot]|no|cu)|(?<=rrh|ypn|apn|spn)oe", "e"),
    (r"(?<=\bf)oe(?=t)|(?<=\bc)oe(?=l)|(?<=am)oe(?=b)|(?<=hom)oe(?=o)", "e"),
    (r"(?<=sul)ph", "f"),
    (r"(?<=gram)me", ""),
    (r"(?<=dg)e(?=ment)", ""),
)


class English(Language):
    def parts_of_speech(self, term: str) -> int:
        return _look_up(term)

    def roles(self, term: str) -> int:
        """A phrase plays those of its last word. A participle also serves as an adjective, and a gerund as a noun."""
        if term[:1].isupper():
            bits = _look_up(term.lower())
            return NAME if bits == UNKNOWN else bits | NAME
        bits = _look_up(term.replace("_", " ").rpartition(" ")[2])
        return bits | (ADJECTIVE if bits & (PAST | GERUND) else 0) | (NOUN if bits & GERUND else 0)

    def respelling_key(self, term: str) -> str:
        """Accents are a matter of taste."""
        return super().respelling_key(without_accents(term))


@lru_cache(maxsize=1 << 18)
def _look_up(term: str) -> int:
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


ENGLISH = English(
    "en",
    "English",
    function_words=words(_FUNCTION_WORDS),
    ands=words("and"),
    ors=words("or nor"),
    ofs=words("of"),
    stemmer="english",
    encoder="Xenova/all-MiniLM-L6-v2",
    respellings=_RESPELLINGS,
)
