"""Cues in a language with spaces: "also known as", "auch … genannt", an appositive "or", and their kin."""

import re
from collections.abc import Iterator
from functools import cache

import polars as pl
import regex

from synet.sources.definitions.boundaries import (
    opens_sentence,
    read_alias,
    read_aliases,
    read_heads,
    read_subject,
)
from synet.sources.definitions.finds import Find, Passage, Stretch
from synet.sources.definitions.sentence import QUOTES, Sentence
from synet.text.languages.grammar import Cue, Grammar

_HEADWORD = re.compile(r"((?:[^\s.,;:()]+ ){0,4}[^\s.,;:()]+)(?: \([^()]*\))?(?: ?:| [–—]) ")
_HEADING = re.compile(r"(?:[^\s.,;:()]+ ){0,4}[^\s.,;:()!?]+")
_LOOK_AROUND = regex.compile(r"\(\?<?[=!]((?:\\.|\[(?:\\.|[^\]])*\]|[^()]|\((?1)\))*+)\)")
_SET_OFF = ("bracket", "in-bracket", "comma", "colon")
_TOPIC_REACH = 4
"""Sentences after a title, in which "It" still stands for it."""

Possible = list[tuple[Cue, int]]
"""Cues that a sentence may have, each with an offset before which it has none."""


def _ignores_case(cue: Cue) -> bool:
    """A capital may open a cue, unless that would make it look like the name that it needs."""
    return cue.needs != "name" and cue.family != "or"


@cache
def _pattern(cue: Cue) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-])(?=[^\W\d])(?{'i' * _ignores_case(cue)}:{cue.pattern})(?:(?![\w-])|(?<=['’]))")


@cache
def _loose_pattern(cue: Cue) -> str:
    """For Polars, which cannot look around, and is slow to compile a pattern that ignores case."""
    loose = _LOOK_AROUND.sub("", cue.pattern).replace(r"\w", "[^ ]")
    lowered = re.sub(r"(?<!\\)\w", lambda letter: letter[0].lower(), loose)
    return f"(?:^|[^a-z])(?:{lowered if _ignores_case(cue) else loose})"


def possible_cues(texts: pl.Series, grammar: Grammar) -> list[Possible]:
    """The cues that each text may have. Polars finds them far sooner than `re`."""
    table = texts.to_frame("text").with_columns(lower=pl.col("text").str.to_lowercase())
    starts = {}
    for number, cue in enumerate(grammar.cues):
        text = pl.col("lower" if _ignores_case(cue) else "text")
        # The offset is in bytes.
        spare = text.str.len_bytes() - pl.col("text").str.len_chars().cast(pl.Int64)
        starts[str(number)] = (text.str.find(_loose_pattern(cue)) - spare).clip(0)
    possible: list[Possible] = [[] for _ in range(len(texts))]
    for cue, column in zip(grammar.cues, table.select(**starts), strict=True):
        for row, start in zip(column.is_not_null().arg_true().to_list(), column.drop_nulls().to_list(), strict=True):
            possible[row].append((cue, start))
    return possible


def _matches(text: str, possible: Possible) -> Iterator[tuple[Cue, re.Match[str]]]:
    """The cues in a text from the left, none within another."""
    ahead = [(cue, match) for cue, start in possible if (match := _pattern(cue).search(text, start))]
    while ahead:
        yield (first := min(ahead, key=lambda found: found[1].start()))
        end = first[1].end()
        later = ((cue, match if match.start() >= end else match.re.search(text, end)) for cue, match in ahead)
        ahead = [(cue, match) for cue, match in later if match]


def find_cues(sentence: Sentence, passage: Passage, possible: Possible) -> Iterator[Find]:
    """The finds that words announce in one sentence."""
    grammar = sentence.grammar
    subject: list[Stretch] = []
    for cue, match in _matches(sentence.text, possible):
        first, after = sentence.token_at(match.start()), sentence.token_at(match.end())
        link, end = _attach(sentence, first)
        if not _is_usable(sentence, cue, link, end, after):
            continue
        heads = _heads(sentence, passage, link, end, subject)
        aliases = list(read_aliases(sentence, after))
        if aliases and link != "in-bracket":
            subject = [head for head, _ in heads if opens_sentence(head)]
        closer = sentence[sentence.token_at(aliases[-1].end + 1 + (aliases[-1].edge == "quoted"))] if aliases else ""
        words = f"{match[0]} … {closer}" if closer in grammar.closers else match[0]
        for place, alias in enumerate(aliases):
            yield from (Find(head, alias, words, cue.family, how, place) for head, how in heads)


def _attach(sentence: Sentence, cue: int) -> tuple[str, int]:
    """How a cue hangs on to its head, and the token at which that head ends."""
    language, grammar, end = sentence.language, sentence.grammar, cue
    linking = grammar.copulas, grammar.relatives, language.ands, language.ors
    while any(sentence[end - 1] in words for words in linking) or sentence.is_adverb(end - 1):
        end -= 1
    between = sentence.words[end:cue]
    bracket = sentence.opening_bracket(end)
    if end == 0 or (end == 1 and sentence[0].lower() in grammar.pronouns):
        return "topic", 0
    if sentence[end - 1] in ("(", "["):
        return "bracket", sentence.before_brackets(end - 1)
    if bracket is not None and not sentence[end - 1][:1].isalnum():
        return "in-bracket", sentence.before_brackets(bracket)
    if not (language.ands | grammar.buts).isdisjoint(between):
        return "chain", end
    if sentence[end - 1] in (",", "—", "–", ":"):
        return "colon" if sentence[end - 1] == ":" else "comma", sentence.before_brackets(end - 1)
    return "adjacent" if grammar.copulas.isdisjoint(between) else "copula", sentence.before_brackets(end)


def _heads(
    sentence: Sentence, passage: Passage, link: str, end: int, subject: list[Stretch]
) -> list[tuple[Stretch, str]]:
    """What a cue may speak of, each with how it hangs on to that. `subject` is what an earlier cue spoke of."""
    if link == "topic":
        return [(head, link) for head in _topic(passage)]
    if link == "chain":
        return [(head, link) for head in subject or read_subject(sentence)]
    in_predicate = not sentence.grammar.copulas.isdisjoint(sentence.words[:end])
    # In "A, or B, also known as C" every name is A's.
    if subject and link == "comma" and not in_predicate:
        return [(head, "chain") for head in subject]
    heads = [(head, link) for head in read_heads(sentence, end)]
    if any(opens_sentence(head) for head, _ in heads):
        return heads
    # In "A is a small bird, also called B" and "A: a small bird, also called B", the nearest term describes A.
    if link in ("comma", "adjacent") and passage.opens_paragraph[0]:
        headword = _HEADWORD.match(sentence.text)
        if headword and headword.end() <= sentence.starts[end - 1]:
            return [*heads, (Stretch(*headword.span(1), "title"), "topic")]
        if in_predicate or not heads:
            return [*heads, *((head, "chain") for head in read_subject(sentence))]
    if not in_predicate and passage.title and passage.title.sentences_back == 1:
        heads.append((passage.title, "topic"))
    return heads


def _topic(passage: Passage) -> list[Stretch]:
    """What a cue with no subject speaks of: the paragraph's headword, the heading above it, or the title."""
    back = passage.paragraph
    if back and (headword := _HEADWORD.match(passage.texts[back])):
        return [Stretch(*headword.span(1), "title", back)]
    if passage.title and passage.title.sentences_back <= _TOPIC_REACH:
        return [passage.title]
    above = passage.texts[back + 1 : back + 2]
    if back < _TOPIC_REACH and above and passage.opens_paragraph[back + 1] and _HEADING.fullmatch(above[0]):
        return [Stretch(0, len(above[0]), "title", back + 1)]
    return []


def _is_usable(sentence: Sentence, cue: Cue, link: str, end: int, after: int) -> bool:
    """Rule out the everyday uses of a cue's words."""
    found = read_alias(sentence, after)
    if found is None:
        return False
    alias, following = found[0], sentence[sentence.after_brackets(found[1])]
    if cue.family == "or":
        return _is_other_name(sentence, link, end, alias, following)
    if cue.needs == "pause":
        labelled = link == "topic" and sentence[after] == ":"
        return link in _SET_OFF or labelled or (link in ("copula", "chain") and cue.family != "called")
    if cue.needs == "name":
        is_name = not sentence.text[alias.start].islower() or alias.edge == "quoted"
        closed = following in (",", ";", ")") or following in sentence.language.ors
        no_name = sentence[after].lower() in sentence.grammar.no_names or sentence[after][0].isdigit()
        return link in _SET_OFF and not no_name and (is_name or (cue.family == "bare-also" and closed))
    return True


def _is_other_name(sentence: Sentence, link: str, end: int, alias: Stretch, following: str) -> bool:
    """Whether an "or" may give another name, and not another thing."""
    in_field = sentence[0].lower() in sentence.grammar.prepositions  # In anatomy, the kneecap or patella is …
    if link == "adjacent":
        is_subject = any(map(opens_sentence, read_heads(sentence, end)))
        defines = following in sentence.grammar.copulas and (is_subject or in_field)
        return defines or (is_subject and following == ",") or (alias.edge == "quoted" and sentence[end - 1] in QUOTES)
    # After another comma, "or" closes a list of different things.
    in_list = link == "comma" and "," in sentence.words[max(0, end - 4) : end] and not in_field
    closed = following in (",", ")", ";", ".") or following in sentence.language.ors or alias.edge == "quoted"
    closed |= following in sentence.grammar.copulas
    return link in ("bracket", "comma") and not in_list and closed
