"""Abbreviations beside their long forms: "write-ahead log (WAL)" and "WAL (write-ahead log)"."""

from collections.abc import Iterator

from synet.sources.definitions.boundaries import ARTICLES, Sentence, edge_of
from synet.sources.definitions.finds import Find, Stretch
from synet.text.abbreviation import abbreviation_fit, looks_short

TRIGGER = r"\(\W?[\w.&/-]*\p{Lu}[\w.&/-]*\W?[),;]|\p{Lu}[\w.]*\W? \(\W?\w|\([a-z.]{2,5}\)"
"""Only the sentences that match this are read."""

_QUOTES = frozenset('"“”‘’')
_MIN_FIT = 0.45


def find_abbreviations(sentence: Sentence) -> Iterator[Find]:
    """The abbreviations that a sentence defines. The letters decide where the long form starts."""
    for bracket, word in enumerate(sentence.words):
        if word != "(" or not bracket:
            continue
        first = bracket + 1 + (sentence[bracket + 1] in _QUOTES)
        end = next(
            (i for i in range(first, len(sentence.words)) if sentence[i] in ",;()" or sentence[i] in _QUOTES), first
        )
        outer_end = bracket - (sentence[bracket - 1] in _QUOTES)
        if end == first or not outer_end:
            continue
        inner = sentence.stretch(first, end, edge_of(sentence[end]))
        inner_text = sentence.text[inner.start : inner.end]
        outer_end -= sentence[outer_end - 1] in ("'s", "’s", "'", ",") and outer_end > 1
        if looks_short(inner_text):
            if found := _long_form_before(sentence, outer_end, inner_text):
                yield Find(found[0], inner, "brackets", "initials", "bracket", fit=found[1])
        elif looks_short(sentence[outer_end - 1]) and not sentence[outer_end - 1].islower():
            short = sentence.stretch(outer_end - 1, outer_end, edge_of(sentence[outer_end - 2]))
            first += sentence[first] in ("for", "the") and end - first > 1
            long = sentence.stretch(first, end, inner.edge)
            fit = abbreviation_fit(sentence[outer_end - 1], sentence.text[long.start : long.end])
            if fit >= _MIN_FIT:
                yield Find(short, long, "brackets", "expanded", "bracket", fit=fit)


def _long_form_before(sentence: Sentence, end: int, short: str) -> tuple[Stretch, float] | None:
    best: tuple[Stretch, float] | None = None
    initial = next(character for character in short.lower() if character.isalnum())
    for first in range(end - 1, max(-1, end - 2 * len(short) - 4), -1):
        word = sentence[first]
        if word in "()[];:" or word in _QUOTES or (word == "," and not sentence.is_name(first - 1)):
            break
        if initial not in word[:2].lower() or (word.lower() in ARTICLES and word.islower()):
            continue
        opens = first == 0 or (first == 1 and sentence[0].lower() in ARTICLES)
        long = sentence.stretch(first, end, "start" if opens else edge_of(sentence[first - 1]))
        fit = abbreviation_fit(short, sentence.text[long.start : long.end]) - (0 if sentence.is_content(first) else 0.2)
        if fit >= _MIN_FIT and (best is None or fit > best[1]):
            best = long, fit
    return best
