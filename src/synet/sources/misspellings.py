"""Misspellings in a log, each to the word that the documents have. The query's other words tell which was meant."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA, Postfix, Prefix

from synet.core.threads import thread_count
from synet.records import Pair
from synet.search.trials import Searches, Use
from synet.sources.choosing import Proposal, choose, speaks, weigh
from synet.sources.fitting import Slots
from synet.sources.protocol import Material
from synet.text.languages import Language
from synet.text.speech import UNKNOWN
from synet.text.words import without_accents

_SOUNDS = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        ("[ '.]", ""),
        ("ph", "f"),
        ("^[kg]n", "n"),
        ("^wr", "r"),
        ("(?<=[aeiou])gh|(?<=[wr])h", ""),
        ("t?ch|sh|[tsc]i(?=[ao])", "S"),
        ("c(?=[eiy])|z", "s"),
        ("[cq]", "k"),
        ("x", "ks"),
        ("d?g(?=[eiy])", "j"),
        ("(?<=[aeiour])tt?(?=[aeiouy]|le)", "d"),
        ("(?<=...)e(?=s?$)", ""),
        ("[aeiouy]+", "a"),
        (r"(.)\1+", r"\1"),
    )
]
_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS = {letter: (row, at + row / 2) for row, letters in enumerate(_ROWS) for at, letter in enumerate(letters)}
_CANDIDATES, _CANDIDATES_BESIDE = 8, 40
_RARE, _TIMES_AS_COMMON = 12, 4
"""A catalogue has misspellings too: a word in so few documents, beside one that is so much commoner."""
_USUAL_PHRASE = 3
_CELLS_AT_ONCE = 30_000_000
_MOST_TYPED = 40_000
"""The most words, and the most phrases, that are looked up, the most searched first."""


def find_misspellings(material: Material) -> list[Pair]:
    if (searches := material.searches) is None or not searches.queries or not material.language.spaced:
        return []
    pairs = choose(weigh(propose_for_words(material.language, searches), "misspellings"), searches)
    return pairs + choose(weigh(propose_for_phrases(material.language, searches), "misspellings"), searches)


def propose_for_words(language: Language, searches: Searches) -> list[Proposal]:
    """The best correction of each typed word that is no everyday one, and that the documents lack or hardly have."""
    stock, index, key = searches.stock, searches.index, searches.key
    typed = [word for word in _typed_words(searches) if not _is_everyday(word, language)]
    typed = [
        word for word in typed if index.holding_any(searches.rules.get(key(word), [key(word)])).bit_count() <= _RARE
    ]
    phrases = [term for term in stock.pairs.usual(_USUAL_PHRASE) if _has_full_words(term, language)]
    proposals = []
    for word, near in _near(typed, [term for term in (*stock.words, *phrases) if _is_letters(term)], searches):
        near = [other for other in near if index.count(key(other)) > _TIMES_AS_COMMON * index.count(key(word))]
        if near and key(word) not in searches.rules:
            proposals.append(_best(word, near, Slots(searches, key(word)), language, searches))
    return proposals


def propose_for_phrases(language: Language, searches: Searches) -> list[Proposal]:
    """Corrections that hold only beside another word, since each word by itself may be meant: step latter."""
    index, stock, key = searches.index, searches.stock, searches.key
    words = [
        word
        for word in _typed_words(searches)
        if word not in language.function_words and key(word) not in searches.rules
    ]
    uses = _failing_phrases(language, searches)
    failing = {word for phrase in uses for word in phrase.split()}
    words = [word for word in words if word in failing]
    written = [word for word, count in stock.words.items() if count > 1 and _is_letters(word)]
    near = dict(_near(words, written, searches, _CANDIDATES_BESIDE))
    broken = [phrase for phrase in uses if not all(map(stock.count, phrase.split()))]
    joined = dict(_near(broken, [word for word in written if len(word) > 5], searches, 2))
    proposals = []
    for phrase, own in uses.items():
        first, second = phrase.split()
        others = [f"{word} {second}" for word in near.get(first, ())]
        others += [f"{first} {word}" for word in near.get(second, ())]
        others = [other for other in others if index.mentions(key(other)) > 1]
        others += [
            word for word in joined.get(phrase, ()) if min(OSA.distance(word, first), OSA.distance(word, second)) > 2
        ]
        if others:
            proposals.append(_best(phrase, others, Slots(searches, (), own), language, searches))
    return proposals


def _failing_phrases(language: Language, searches: Searches) -> dict[str, list[Use]]:
    """Two words side by side in a query that finds nothing, which the documents do not put together."""
    uses: dict[str, list[Use]] = defaultdict(list)
    for number in range(len(searches.queries)):
        if len(uses) >= _MOST_TYPED:
            break
        if len(typed := searches.words(number)) > 1 and not searches.matches(searches.query_key(number)):
            for at in range(len(typed) - 1):
                uses[f"{typed[at]} {typed[at + 1]}"].append(Use(number, at, at + 2))
    return {
        phrase: own
        for phrase, own in uses.items()
        if _is_letters(phrase) and language.function_words.isdisjoint(phrase.split())
        if not searches.index.mentions(key := searches.key(phrase)) and searches.matches(key).bit_count() <= 2
    }


def _has_full_words(phrase: str, language: Language) -> bool:
    return all(len(word) > 2 and word not in language.function_words for word in phrase.split())


def _typed_words(searches: Searches) -> list[str]:
    return [word for word in searches.stock.typed if len(word) > 2 and _is_letters(word)][:_MOST_TYPED]


def _is_letters(term: str) -> bool:
    """Model numbers and sizes are never corrected."""
    return term.replace(" ", "").replace("'", "").isalpha()


def _is_everyday(word: str, language: Language) -> bool:
    """In a language that the model has not learned, any word of the dictionary is left alone."""
    is_listed = language.parts_of_speech(word) != UNKNOWN or word in language.function_words
    return is_listed or (not speaks("misspellings", language) and language.is_word(word))


@lru_cache(maxsize=1 << 18)
def _sound(term: str) -> str:
    """A rough spelling by sound, in which the letters that people confuse are one."""
    term = without_accents(term)
    for pattern, sound in _SOUNDS:
        term = pattern.sub(sound, term)
    return term


def _near(
    typed: Sequence[str], written: Sequence[str], searches: Searches, limit: int = _CANDIDATES
) -> Iterator[tuple[str, list[str]]]:
    """For each typed term, the written ones that are a slip or two away by letters or by sound, the likeliest first."""
    letters = [term.replace(" ", "") for term in written]
    by_sound = defaultdict(list)
    for at, term in enumerate(written):
        by_sound[_sound(term)].append(at)
    lengths, by_length = np.array(list(map(len, letters))), defaultdict(list)
    for term in typed:
        by_length[len(term.replace(" ", ""))].append(term)
    for length, terms in by_length.items():
        most = 1 if length < 5 else 2 if length < 9 else 3
        columns = np.flatnonzero(abs(lengths - length) <= most)
        choices, step = [letters[at] for at in columns], _CELLS_AT_ONCE // max(len(columns), 1) + 1
        for start in range(0, len(terms) if choices else 0, step):
            block = terms[start : start + step]
            options: dict[str, Any] = {"score_cutoff": most, "dtype": np.uint8, "workers": thread_count()}
            distances = process.cdist(
                [term.replace(" ", "") for term in block], choices, scorer=OSA.distance, **options
            )
            for term, row in zip(block, distances, strict=True):
                alike = [at for at in by_sound.get(_sound(term), ()) if OSA.distance(term, letters[at]) <= most + 1]
                near = (written[at] for at in {*columns[row <= most].tolist(), *alike})
                others = (other for other in near if searches.letters(other) != searches.letters(term))
                ranked = sorted(others, key=lambda other: (-_plausibility(term, other, searches), other))
                if ranked:
                    yield term, ranked[:limit]


def _cost(typed: str, meant: str) -> float:
    """How unlikely a slip is. Those that keep the sound, or hit the next key, are the likely ones."""
    spaces = abs(typed.count(" ") - meant.count(" "))
    typed, meant = typed.replace(" ", ""), meant.replace(" ", "")
    edits, at = OSA.distance(typed, meant), Prefix.similarity(typed, meant)
    sounds = OSA.distance(_sound(typed), _sound(meant))
    if edits == 1 and len(typed) == len(meant):
        (row, column), (other_row, other_column) = _KEYS.get(typed[at], (9, 0)), _KEYS.get(meant[at], (-9, 0))
        is_slip = sorted(typed) == sorted(meant) or max(abs(row - other_row), abs(column - other_column)) <= 1
    else:
        is_slip = len(meant) - len(typed) == edits
    return (
        2.0 * edits
        + 1.5 * min(sounds, edits)
        - 0.9 * bool(is_slip and sounds)
        + 1.3 * (_sound(typed)[:1] != _sound(meant)[:1])
        + spaces
    )


def _plausibility(typed: str, meant: str, searches: Searches) -> float:
    stock = searches.stock
    return 0.35 * math.log1p(stock.count(meant)) + 0.35 * math.log1p(stock.queries(meant)) - _cost(typed, meant)


def _best(typed: str, near: Sequence[str], slots: Slots, language: Language, searches: Searches) -> Proposal:
    """The likeliest correction, given the other words of the queries."""
    index, stock, key = searches.index, searches.stock, searches.key
    scored: dict[tuple[str, ...], tuple[float, str, dict[str, float]]] = {}
    for meant in near:
        if key(meant) not in scored:
            fit = slots.fit(key(meant))
            context = 1.5 * fit["met"] + fit["best_lift"] + fit["whole"] + 1.5 * fit["beside"] if fit else 0.0
            scored[key(meant)] = _plausibility(typed, meant, searches) + context, meant, fit
    (score, meant, fit), *rivals = sorted(scored.values(), key=lambda entry: -entry[0])
    changed = [pair for pair in zip(typed.split(), meant.split(), strict=False) if pair[0] != pair[1]]
    word, other = (
        changed[0] if typed.count(" ") == meant.count(" ") else (typed.replace(" ", ""), meant.replace(" ", ""))
    )
    features = fit | {
        "score": score,
        "margin": min(score - rivals[0][0], 8) if rivals else 8,
        "cost": _cost(word, other),
        "edits": OSA.distance(word, other),
        "edit_share": OSA.distance(word, other) / len(other),
        "sound_edits": OSA.distance(_sound(word), _sound(other)),
        "length": len(word),
        "longer": len(word) - len(other),
        "same_letters": float(set(word) == set(other)),
        "same_end": Postfix.similarity(word, other),
        "stranger": stock.strangeness(word) - stock.strangeness(other),
        "two_words": any(stock.count(word[:at]) and stock.count(word[at:]) for at in range(3, len(word) - 2)),
        "rivals": len(rivals),
        "same_start": Prefix.similarity(word, other),
        "is_phrase": float(" " in typed),
        "words_added": meant.count(" ") - typed.count(" "),
        "typed_is_word": language.is_word(word) + _is_everyday(word, language),
        "meant_is_word": language.is_word(other) + _is_everyday(other, language),
        "typed_documents": math.log1p(index.count(key(word))),
        "meant_documents": math.log1p(index.count(key(meant))),
        "typed_queries": math.log1p(stock.queries(word)),
        "query_ratio": math.log((stock.queries(meant) + 0.5) / (stock.queries(typed) + 0.5)),
    }
    reason = "the documents have this beside the other word" if " " in typed else "the documents have this spelling"
    return Proposal(typed, meant, "misspelling", "queries", reason, features)
