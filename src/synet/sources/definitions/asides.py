"""Other names that no word announces: in brackets, in a subject's list, after a slash, or beside a title."""

import re
from collections.abc import Iterator

import polars as pl

from synet.sources.definitions.boundaries import opens_sentence, read_alias, read_aliases, read_heads, read_subject
from synet.sources.definitions.finds import Find, Stretch
from synet.sources.definitions.sentence import QUOTES, Sentence
from synet.text.languages import Language

_WORDS = r"\p{L}+(?:[ -]\p{L}+){0,2}"
TRIGGERS = (
    r"[\w\"”“»®™] \([;, ]*[\"“„«]?[\p{L} .'’&-]{3,50}[\"”“»]?[),;]",
    rf"^{_WORDS}\p{{L}}{{2}} ?/ ?\p{{L}}{{3}}|^{_WORDS} ?: {_WORDS}\.?$",
)
"""Only the sentences that match one of these are read, or those with a `listed_subject`."""

BINOMIAL = r"^[A-Z][a-z]+(?:us|um|is|[aeosxnr]) [a-z]{2,}(?:us|um|is|ae|[aeiosxr])$"
"""The shape of a species' Latin name."""


def listed_subject(text: pl.Expr, language: Language) -> pl.Expr:
    """Whether a sentence opens as `_in_subject` needs it to."""
    opens = r"^(?:[^ ,;()]+ ){0,4}[^ ,;()]+, (?:[^ ,;()]+ ){0,4}[^ ,;()]+,"
    ors, copulas = ("|".join(sorted(words)) for words in (language.ors, language.grammar.copulas))
    goes_on = rf" (?:{ors}) .* (?:{copulas})|[A-Z][a-z]+ [a-z]+,(?:[^,]+,)? (?:{copulas})"
    return text.str.contains(opens) & text.str.contains(goes_on)


def find_asides(sentence: Sentence) -> Iterator[Find]:
    yield from _in_brackets(sentence)
    if first := read_alias(sentence, sentence.opening):
        yield from _in_subject(sentence, *first)
    yield from _around_slash(sentence)
    yield from _around_colon(sentence)


def _in_brackets(sentence: Sentence) -> Iterator[Find]:
    """As in "The cougar (Puma concolor) is a …" and "Our hoodie (hooded sweatshirt) …"."""
    for bracket, word in enumerate(sentence.words):
        if word != "(" or not sentence.is_spaced(bracket):
            continue
        first = bracket + 1
        while sentence[first] in (";", ","):
            first += 1
        found = read_alias(sentence, first)
        if not found or sentence[found[1]] not in (")", ",", ";") or re.search(r"\d", sentence.quote(found[0])):
            continue
        heads = read_heads(sentence, sentence.before_brackets(bracket))
        after = sentence.after_brackets(bracket)
        subject = list(filter(opens_sentence, heads))
        if subject and (sentence[after] in sentence.grammar.copulas or sentence[after] == ","):
            for place, alias in enumerate(read_aliases(sentence, first)):
                yield from (Find(head, alias, "", "bracketed", "bracket", place) for head in subject)
        elif sentence[found[1]] == ")" or found[0].edge == "quoted":
            yield from (Find(head, found[0], "", "aside", "bracket") for head in heads)


def _in_subject(sentence: Sentence, first: Stretch, end: int) -> Iterator[Find]:
    """As in "A dugout, logboat or monoxylon is a …" and "Bellis perennis, the common daisy, is a …"."""
    second = read_alias(sentence, end + 1) if sentence[end] == "," else None
    if not second:
        return
    head, copulas = first._replace(edge="start"), sentence.grammar.copulas
    names = list(read_aliases(sentence, sentence.opening))
    last = sentence.token_at(names[-1].end)
    after = sentence.after_brackets(last + (sentence[last] in QUOTES.values()))
    after += sentence[after] == ","
    ors = [word for word in sentence.words[end:last] if word in sentence.language.ors]
    if len(names) > 2 and ors and sentence[after] in copulas:
        yield from (Find(head, alias, ors[0], "or", "listed", place) for place, alias in enumerate(names[1:]))
    apposed = sentence[second[1]] == "," and sentence[second[1] + 1] in copulas
    if apposed and (_is_binomial(sentence, first) or _is_binomial(sentence, second[0])):
        yield Find(head, second[0], "", "apposed", "comma")


def _is_binomial(sentence: Sentence, term: Stretch) -> bool:
    name = sentence.quote(term)
    return bool(re.match(BINOMIAL, name)) and not sentence.language.is_word(name.split()[1])


def _around_slash(sentence: Sentence) -> Iterator[Find]:
    """A shop's "Duvet/comforter, queen size"."""
    if "/" in sentence.words[1:4] and sentence.words[:8].count("/") == 1:
        slash = sentence.words.index("/")
        found = read_alias(sentence, slash + 1)
        if found and sentence[found[1]] in ",.:-–":
            for head in filter(opens_sentence, read_heads(sentence, slash)):
                yield Find(head, found[0], "/", "beside", "adjacent")


def _around_colon(sentence: Sentence) -> Iterator[Find]:
    """A glossary's "aubergine: eggplant"."""
    if ":" in sentence.words[1:4]:
        colon = sentence.words.index(":")
        found = read_alias(sentence, colon + 1)
        if found and sentence[found[1]] in ("", ".") and not sentence[found[1] + 1]:
            for head in filter(opens_sentence, read_heads(sentence, colon)):
                yield Find(head, found[0], ":", "beside", "colon")


def find_beside_title(sentence: Sentence, title: Stretch, name: str) -> Iterator[Find]:
    """Under the title "Ada Lovelace": "Augusta Ada Lovelace was a …" first of all, and later "Lovelace wrote …"."""
    words = set(name.split())
    if title.sentences_back == 1:
        for subject in read_subject(sentence):
            if len(words) > 1 and words < set(sentence.quote(subject).split()):
                yield Find(title, subject, "", "titled", "topic")
    elif found := read_alias(sentence, sentence.opening):
        part = sentence.quote(found[0])
        if name.startswith(f"{part} ") or name.endswith(f" {part}"):
            yield Find(title, found[0], "", "clipped", "topic")
