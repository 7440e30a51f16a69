"""Terms that are written as one word and as two: bathtub and bath tub, r30 and R-30."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from synet.records import Pair
from synet.search.trials import Searches
from synet.sources.choosing import Proposal, choose, doubted, speaks, weigh
from synet.sources.fitting import Slots
from synet.sources.measures.parsing import is_measure
from synet.sources.protocol import Material
from synet.text.languages import Language

_USUAL = 5
"""The titles from which a term gets a rule for a form that nobody has written yet."""
_SHORTEST_PART = 3
_UNJOINABLE = re.compile(r"\d \d|[^\x00-\u052f\u1e00-\u1fff]")


def find_compounds(material: Material) -> list[Pair]:
    if (searches := material.searches) is None:
        return []
    pairs = weigh(propose_compounds(material, searches), "compounds")
    if not speaks("compounds", material.language):
        # The model takes a prefix of another language for a word: pro pose, des hacen.
        stock, doubt = searches.stock, "nobody has written it so"
        pairs = [one if stock.count(one.left) or stock.queries(one.left) else doubted(one, doubt) for one in pairs]
    return choose(pairs, searches)


def propose_compounds(material: Material, searches: Searches) -> list[Proposal]:
    language, stock, index = material.language, searches.stock, searches.index
    pairs = [pair for pair in dict.fromkeys(_forms(searches, language)) if _is_worth_a_rule(*pair, searches)]
    encoder = material.encoder(language)
    proposals = []
    for left, right in pairs:
        (joined, split), keys = (
            sorted((left, right), key=lambda term: " " in term),
            (searches.key(left), searches.key(right)),
        )
        parts = split.split()
        alone = min(index.mentions(searches.key(part)) for part in parts)
        features = {
            "splits": float(" " in right),
            "left_documents": math.log1p(index.count(keys[0])),
            "right_documents": math.log1p(index.count(keys[1])),
            "queries": math.log1p(stock.queries(left)),
            "shortest_part": min(map(len, parts)),
            "length": len(joined),
            "digits": float(not joined.isalpha()),
            "is_word": float(language.is_word(joined)),
            "parts_are_words": sum(map(language.is_word, parts)) / len(parts),
            "function_words": sum(part in language.function_words for part in parts),
            "bond": index.mentions(searches.key(split)) / max(alone, 1),
            "company": searches.profiles.likeness(*keys),
            "exact": float(joined == "".join(parts)),
        }
        features |= Slots(searches, keys[0]).fit(keys[1])
        reason = "the same letters, written as one word and apart"
        proposals.append(
            Proposal(left, right, "compound", "queries" if stock.queries(left) else "catalogue", reason, features)
        )
    if encoder is not None and pairs:
        lefts, rights = (encoder.embed(side) for side in zip(*pairs, strict=True))
        for proposal, cosine in zip(proposals, (lefts * rights).sum(axis=1).tolist(), strict=True):
            proposal.features["cosine"] = cosine
    return proposals


def _forms(searches: Searches, language: Language) -> Iterator[tuple[str, str]]:
    """Each form that someone has written or may, with another that the documents have."""
    stock = searches.stock
    # Nearly every two words side by side are no compound, and stemming them all would be most of the work.
    joinable = stock.pairs.running_into(chain(stock.words, stock.typed))
    words, phrases = _by_letters(stock.words, searches), _by_letters(joinable, searches)
    for typed in stock.typed:
        split = " ".join(re.findall(r"[\d.,]+|[^\d.,]+", typed))
        found = [split] if split.count(" ") > 1 and searches.index.mentions(searches.key(split)) else []
        yield from ((typed, phrase) for phrase in found or phrases.get(searches.letters(typed), [])[:1])
    for typed in stock.typed_pairs:
        yield from ((typed, word) for word in words.get(searches.letters(typed), [])[:1])
    # With no search to go by, a rule is worth having only for what the titles name.
    for letters in sorted(words.keys() & phrases.keys()):
        word, phrase = words[letters][0], phrases[letters][0]
        titles = [searches.index.in_titles(searches.key(term)) for term in (word, phrase)]
        is_slip = phrase.partition(" ")[0] in language.function_words and not language.is_word(word)
        if sum(titles) > 1 and (all(titles) or min(map(stock.count, (word, phrase))) > 1) and not is_slip:
            yield from ((word, phrase), (phrase, word))
    for typed, written in _foreseen(searches, language):
        if not stock.count(typed) and searches.index.in_titles(searches.key(written)) >= _USUAL:
            yield typed, written


def _foreseen(searches: Searches, language: Language) -> Iterator[tuple[str, str]]:
    """The other way to write a term, where the dictionary shows that there is one."""
    stock = searches.stock
    for word, count in stock.words.items():
        if count >= _USUAL and len(word) >= 2 * _SHORTEST_PART and word.isalpha():
            cuts = ((word[:at], word[at:]) for at in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1))
            # Both parts are words that the documents use as well.
            least, cut = max(((min(map(stock.count, cut)), cut) for cut in cuts), default=(0, ("", "")))
            if least >= _USUAL and all(map(language.is_word, (word, *cut))):
                yield " ".join(cut), word
    for phrase in stock.pairs.usual(_USUAL):
        if (joined := phrase.replace(" ", "")).isalpha() and language.is_word(joined):
            yield joined, phrase


def _by_letters(counts: dict[str, int], searches: Searches) -> dict[str, list[str]]:
    """The terms that are the same once joined and stemmed, the commonest first."""
    terms: dict[str, list[str]] = defaultdict(list)
    for term in sorted(filter(_may_join, counts), key=lambda term: -counts[term]):
        terms[searches.letters(term)].append(term)
    return terms


def _may_join(term: str) -> bool:
    """Not 1 2 and 12, nor the characters of a script without spaces."""
    return len(term) > 1 and not _UNJOINABLE.search(term)


def _is_worth_a_rule(left: str, right: str, searches: Searches) -> bool:
    """A number with a unit is a measure, and a rule that finds nothing new is none."""
    typed, found = searches.key(left), searches.key(right)
    if not (_may_join(left) and _may_join(right)) or is_measure(left) or is_measure(right):
        return False
    joined, split = sorted((left, right), key=lambda term: " " in term)
    start, _, last = split.rpartition(" ")
    # Only the last part may be inflected, and a stemmer must not have eaten it: silver ring is not silver.
    rest = joined.removeprefix(start.replace(" ", ""))
    if rest == joined or searches.key(rest) != searches.key(last) or last == "s":
        return False
    return bool(searches.index.holding(found) & ~searches.index.holding_any(searches.rules.get(typed, [typed])))
