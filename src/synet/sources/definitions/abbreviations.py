"""Abbreviations beside their long forms: "write-ahead log (WAL)", "WAL, write-ahead log", and the like.

The letters decide where a long form starts or ends.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from synet.sources.definitions.boundaries import is_link
from synet.sources.definitions.finds import Find, Stretch
from synet.sources.definitions.sentence import QUOTES, Sentence
from synet.text.abbreviation import LOCANTS, abbreviation_fit, looks_short
from synet.text.languages import Language
from synet.text.words import fold, has_han, without_accents

_CAPITALS = r"\p{Lu}[\w.&/-]*[\p{Lu}\d][\w.+]*"
TRIGGERS = (
    r"[(\[{（]\W?[\d-]*\p{L}[^\s()]{0,15}(?: [^\s()]{1,8}){0,2}[,;(\[)\]}）]",
    r"(?:\p{Lu}[\w.]{0,3}|\p{Lu}\S*[\p{Lu}\d][\w.]*|\S\p{Lu}\w*)\W? ?[(\[（]\W?\d{0,3}\W?\p{L}|[(,;] ?[a-z.]{2,5} \(",
    rf"{_CAPITALS}[\"”“»]?[)\]）]|(?:(?-u:\b)kurz|[–—=:]|-- ?| -) ?[\"“„«]?{_CAPITALS}\W?(?:[,.;–—-]|$)",
    rf"(?:(?-u:\b)(?:or|oder|ou|o|here\w+) |\()[\"“„«]?{_CAPITALS}",
    rf"(?:^|[;:(] ?){_CAPITALS}(?:,| ?[:=]| [–—-]| \w+ (?:for|für)) ",
)
"""Only the sentences that match one of these are read."""

_BRACKETS = frozenset("([{")
_DASHES = frozenset("–—-")
_MARKS = _BRACKETS | _DASHES | frozenset(")]},;:=")
_QUOTES = frozenset([*QUOTES, *QUOTES.values()])
_LOCANTS_BEFORE = re.compile(r"(?<!\S)(?:(?:\d+|[NOS])['′’]*[,:])+$")
_LEAST_FIT = {"bracket": 0.3, "in-bracket": 0.55, "colon": 0.65, "comma": 0.75}
_WORDLIKE_FIT = 0.6
"""For a short form that could be a plain word."""
LOOSE_FIT = 0.7
"""Letters that fit worse may match by chance."""
_FULL_FIT, _RUNNER_UP, _WITH_COMMA = 0.95, 0.04, 0.15
_MOST_READINGS, _LONGEST_SHORT_FORM = 3, 18

Reading = tuple[Stretch, float]


def find_abbreviations(sentence: Sentence) -> Iterator[Find]:
    """The abbreviations that a sentence defines."""
    words, ors = sentence.words, sentence.language.ors
    marks = [i for i, word in enumerate(words) if (word in _MARKS or word in ors) and _sets_off(sentence, i)]
    for mark, following in zip([-1, *marks], [*marks, len(sentence.words)], strict=True):
        if mark > 0:
            yield from _short_form_after(sentence, mark, following)
        if following < len(sentence.words) - 1:
            yield from _short_form_before(sentence, mark, following)


def _sets_off(sentence: Sentence, i: int) -> bool:
    """Not a mark inside a word: Diffie–Hellman, poly(A), Ca(2+). "Or" is one between a word and capitals."""
    word = sentence[i]
    if word.isalpha():
        return sentence[i - 1].isalpha() and not sentence[i - 1].isupper() and sentence[i + 1].isupper()
    if word in _DASHES:
        return word == "—" or sentence.is_spaced(i) or sentence[i - 1] == word or sentence[i + 1] == word
    opening = sentence.opening_bracket(i) if word in ")]" else i if word in "([" else None
    if opening is None or sentence.is_spaced(opening):
        return True
    inside = sentence.text[sentence.ends[opening] : sentence.ends[sentence.after_brackets(opening) - 1] - 1]
    return sum(map(str.isupper, inside)) > 1 or len(inside) > 4


def _link(sentence: Sentence, mark: int) -> str:
    word = sentence[mark]
    if word in _BRACKETS:
        return "bracket"
    if word in ",;" or word.isalpha():
        return "comma" if sentence.opening_bracket(mark) is None else "in-bracket"
    return "colon"


def _is_lead_in(sentence: Sentence, i: int) -> bool:
    """A word that may stand between the two forms: (hereinafter referred to as "ABC")."""
    return sentence[i] in _lead_ins(sentence.language)


@cache
def _lead_ins(language: Language) -> frozenset[str]:
    grammar = language.grammar
    return _QUOTES.union(".", grammar.articles, grammar.fillers, grammar.naming, grammar.prepositions, language.ors)


@lru_cache(maxsize=1 << 16)
def _is_short_form(text: str) -> bool:
    words = text.split()
    if not (len(text) <= _LONGEST_SHORT_FORM and len(words) <= 3 and re.match(r"[\[(]?[^\W_]", text)) or has_han(text):
        return False
    if len(words) > 1:
        return any(word.isupper() or sum(map(str.isupper, word)) > 1 for word in words)
    return bool(re.search(r"[^\W\d_]", text)) and (len(text) <= 7 or not text[1:].islower() or not text.isalpha())


def _least_fit(short: str, link: str) -> float:
    if sum(map(str.isupper, short)) < 2 and not re.search(r"\d", short):
        return _WORDLIKE_FIT if link == "bracket" else _FULL_FIT
    return _LEAST_FIT[link]


def _short_form_after(sentence: Sentence, mark: int, following: int) -> Iterator[Find]:
    """The short form follows a mark, and the long one ends at it."""
    if sentence[mark] in ")]}":
        return
    first = mark + 1
    while first < following - 1 and _is_lead_in(sentence, first):
        first += 1
    # Capitals show where a short form ends though words follow it: (ABC for short).
    rest = range(first + 1, min(first + 4, following)) if sum(map(str.isupper, sentence[first])) > 1 else ()
    cut = next((i for i in rest if sentence[i] != "." and _is_lead_in(sentence, i) and sentence[i + 1] != "."), None)
    end = cut or following
    while end - 1 > first and (sentence[end - 1] in _QUOTES or sentence[end - 1] in (".", "'s")):
        end -= 1
    if first >= end or sentence.ends[end - 1] - sentence.starts[first] > _LONGEST_SHORT_FORM:
        return
    if not _is_short_form(text := sentence.text[sentence.starts[first] : sentence.ends[end - 1]]):
        return
    edge = "quoted" if sentence[first - 1] in _QUOTES else sentence.edge(cut or following)
    short = sentence.stretch(first, end, edge)
    # Between two dashes is as good as in brackets.
    link = "bracket" if sentence[mark] in _DASHES and sentence[following] in _DASHES else _link(sentence, mark)
    if link != "bracket" and (len(text) == 1 or (link == "comma" and text[1:].islower())):
        return
    # In (OR = 1.4) a statistic has its value, and seldom its name before it.
    in_doubt = sentence[following] == "=" or (cut and sentence[cut] not in _QUOTES) or sentence[mark].isalpha()
    least = _FULL_FIT if in_doubt else _least_fit(text, link)
    readings = _long_forms_before(sentence, _before_mark(sentence, mark), text, least)
    if not readings and link == "in-bracket":  # principal component analysis (Pearson 1901; PCA)
        readings = _long_forms_before(
            sentence, _before_mark(sentence, sentence.opening_bracket(mark) or 0), text, _FULL_FIT
        )
    yield from (Find(long, short, "", "initials", link, fit=fit) for long, fit in readings)


def _before_mark(sentence: Sentence, end: int) -> int:
    """Back over what may follow a long form: a remark, a citation, a possessive, quotes."""
    while end:
        opening = sentence.opening_bracket(end - 1) if sentence[end - 1] in ")]" else None
        if opening is not None and (
            sentence.is_spaced(opening) or (sentence[opening] == "[" and sentence[end - 2].isdigit())
        ):
            end = opening
        elif sentence[end - 1] in _QUOTES or sentence[end - 1] in ("'s", ",", "-", "®", "™"):
            end -= 1
        else:
            break
    return end


def _short_form_before(sentence: Sentence, previous: int, mark: int) -> Iterator[Find]:
    """The short form ends at a mark, and the long one follows. Unless that is a bracket, a mark opens it too."""
    end = mark - (sentence[mark - 1] in _QUOTES)
    if sentence[mark] in ")]};" or sentence[mark].isalpha() or end <= previous + 1:
        return
    if sentence[mark] == "," and end - previous > 5:
        return
    first = end - 1
    while first > previous + 1 and not sentence.is_spaced(first) and sentence[first - 1] not in _QUOTES:
        first -= 1
    starts = [first] if sentence[mark] in _BRACKETS else []
    if end - previous <= 5 and sentence[previous] != ",":
        starts.append(previous + 1)
    for start in dict.fromkeys(starts):
        text = sentence.text[sentence.starts[start] : sentence.ends[end - 1]]
        if len(text) > 1 and _is_short_form(text) and (looks_short(text) or sum(map(str.isupper, text)) > 1):
            short, link = sentence.stretch(start, end, sentence.edge(start - 1)), _link(sentence, mark)
            for long, fit in _long_forms_after(sentence, mark + 1, text, max(0.45, _least_fit(text, link))):
                yield Find(short, long, "", "expanded", link, fit=fit)


def _fit(sentence: Sentence, short: str, long: Stretch) -> float:
    text, grammar = sentence.quote(long), sentence.grammar
    if short in sentence.language.function_words:
        return 0.0
    if len(short) == 1:
        return LOOSE_FIT * (" " not in text and len(text) > 3 and fold(text[0]) == fold(short))
    if not (fit := abbreviation_fit(short, text, sentence.language)):
        return fit
    words = text.split()
    # A clause is no name, unless its every word has a letter: what you see is what you get.
    is_clause = any(word in grammar.copulas or word in grammar.pointers for word in words)
    if is_clause and (fit < _FULL_FIT or len(words) != sum(map(str.isalnum, short))):
        return 0.0
    # A comma or capitals throughout more often show a list of short forms.
    return fit if fit >= _FULL_FIT else 0.0 if text.isupper() else fit - _WITH_COMMA * (", " in text)


def _long_forms_before(sentence: Sentence, end: int, short: str, least: float) -> list[Reading]:
    if not end or not (sentence.is_content(end - 1) or sentence[end - 1] in ")]+"):
        return []
    letters = fold(without_accents(short))
    readings: list[Reading] = []
    first, words = end, 0
    while first and words < min(len(short) + 3, 2 * len(short) + 1):
        first -= 1
        word = sentence[first]
        if word in ")]" and (opening := sentence.opening_bracket(first)) is not None:
            # A long form may hold another short form, but no remark: tumour necrosis factor (TNF) receptor.
            if " " in sentence.text[sentence.starts[opening] : sentence.ends[first]]:
                break
            first, word = opening, " "
        elif word in "([{};=" or (word == ":" and sentence.is_spaced(first + 1)) or has_han(word):
            break
        words += sentence.is_spaced(first) and sentence.is_content(first)
        if not _may_open(sentence, word, letters, is_last=words <= 1):
            continue
        for long in _starts(sentence, first, end):
            fit = _fit(sentence, short, long)
            if fit >= (least if sentence.is_content(first) else _FULL_FIT):
                readings.append((_widened(sentence, long, end, fit), fit))
        if readings and readings[-1][1] >= _FULL_FIT:
            break
    return _best(readings)


def _may_open(sentence: Sentence, word: str, letters: str, *, is_last: bool) -> bool:
    """Whether a long form is worth trying from this word on."""
    if not word[:1].isalnum() or word in sentence.grammar.articles or (word.isdigit() and word not in letters):
        return False
    plain = fold(without_accents(word))
    if letters[0].isdigit():
        return True
    if plain in sentence.language.function_words:
        return plain[0] == letters[0] and not re.search(r"\d", letters)
    return plain[0] in letters or (letters[0] in plain and (is_last or not plain.isalpha())) or letters[0] == "x"


def _starts(sentence: Sentence, first: int, end: int) -> Iterator[Stretch]:
    """The long form from a token on, and from after a prefix in it: anti-tumour necrosis factor."""
    whole = sentence.stretch(first, end, "start" if first <= sentence.opening else sentence.edge(first - 1))
    prefix = re.match(r"([^\W\d_]{3,})-(?=\w{3})", sentence[first])
    if prefix and prefix[1].lower() not in LOCANTS:
        yield Stretch(whole.start + prefix.end(), whole.end, "cut")
    yield whole


def _widened(sentence: Sentence, long: Stretch, end: int, fit: float) -> Stretch:
    """Letters that fit loosely do not cut a name or a phrase in two."""
    first = start = sentence.token_at(long.start)
    language = sentence.language
    if sentence[first] in sentence.grammar.connectives and sentence.is_content(first - 1):
        first -= 1
    while fit < LOOSE_FIT and sentence.is_name(first):
        before = first - 1 - is_link(sentence, first - 1)
        word = sentence[before]
        if (
            before <= 0
            or language.capitalises_nouns
            or not word[0].isupper()
            or word.lower() in language.function_words
        ):
            break
        first = before
    # So do the locants of a chemical: (S)-, 4,5',8-, N,N-.
    while first and not sentence.is_spaced(first) and sentence[first - 1] == "-" and not sentence.is_spaced(first - 1):
        first -= 1
        while not sentence.is_spaced(first) and sentence[first - 1] not in _BRACKETS:
            first -= 1
        first -= sentence[first - 1] in _BRACKETS and ")" in sentence.words[first:start]
    long = long if first == start else sentence.stretch(first, end, sentence.edge(first - 1))
    locants = _LOCANTS_BEFORE.search(sentence.text, max(0, long.start - 20), long.start)
    return long._replace(start=locants.start()) if locants else long


def _long_forms_after(sentence: Sentence, first: int, short: str, least: float) -> list[Reading]:
    while _is_lead_in(sentence, first) or sentence[first] == "-":
        first += 1
    readings: list[Reading] = []
    end = first
    while end - first < 2 * len(short) + 6 and sentence[end] and not has_han(sentence[end]):
        end = sentence.after_brackets(end) if sentence[end] in "([" else end + 1
        following = sentence[end]
        is_inside = (
            following[:1] in ("'", ",", ":", "(", "[")
            and not sentence.is_spaced(end + 1)
            and not sentence.is_spaced(end)
        )
        if not is_inside and (following in _QUOTES or following in ",;:.()[]}–—"):
            long = sentence.stretch(first, end, "quoted" if following in _QUOTES else sentence.edge(end))
            if (fit := _fit(sentence, short, long)) >= least:
                readings.append((long, fit))
            if following not in ",([" or fit >= _FULL_FIT:
                break
    return _best(readings)


def _best(readings: list[Reading]) -> list[Reading]:
    """The few that fit best, shortest first."""
    best = sorted(readings, key=lambda reading: -reading[1])[:_MOST_READINGS]
    return [reading for reading in readings if reading in best and reading[1] > best[0][1] - _RUNNER_UP]
