"""The plurals in a log that a stemmer does not join to their singulars: shelves and shelf."""

from synet.records import Pair
from synet.sources.choosing import choose, forward
from synet.sources.protocol import Material
from synet.text.speech import NOUN, PLURAL, UNKNOWN

_SAME_WORD = 0.95
_USUAL = 10


def find_inflections(material: Material) -> list[Pair]:
    if (searches := material.searches) is None or not searches.queries:
        return []
    language, stock, pairs = material.language, searches.stock, []
    for word in dict.fromkeys([*stock.typed, *stock.words]):
        if len(word) < 4 or not word.isalpha() or searches.key(singular := language.lemma(word)) == searches.key(word):
            continue
        parts = language.parts_of_speech(word), language.parts_of_speech(singular)
        # A word that is a singular too, as data and media are, has a meaning of its own.
        if UNKNOWN not in parts and parts[0] & PLURAL and not parts[0] & NOUN and parts[1] & NOUN:
            both = ((word, singular), (singular, word))
            ways = [way for way in both if stock.count(way[1]) >= _USUAL and searches.trial(*way).widened]
            pairs += [forward(*way, _SAME_WORD, "queries", "variant", "an irregular plural") for way in ways]
    return choose(pairs, searches)
