"""Synsets and antonyms from a WordNet database folder, in the format of its manual page wndb(5)."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from synet.core.errors import InputError
from synet.core.files import StrPath, open_text
from synet.records import SynonymSet

_FILES = {"n": "data.noun", "v": "data.verb", "a": "data.adj", "r": "data.adv"}
_ADJECTIVE_POSITION = re.compile(r"\((a|p|ip)\)$")


class Pointer(NamedTuple):
    """A relation to another synset, such as `!` (antonym), `@` (hypernym) or `&` (similar to)."""

    symbol: str
    concept: str
    words: tuple[int, int] | None
    """Which term here and which there, counted from 0, or None if the relation holds between the whole synsets."""


class Synset(NamedTuple):
    """One line of a data file."""

    group: SynonymSet
    pointers: list[Pointer]


def is_wordnet(folder: StrPath) -> bool:
    """Whether the folder holds WordNet's data files."""
    return any((Path(folder) / name).is_file() for name in _FILES.values())


def read_wordnet(folder: StrPath, parts: str = "nvar", *, singletons: bool = False) -> Iterator[SynonymSet]:
    """The synsets of some parts of speech (noun, verb, adjective, adverb), with concepts such as `00002137-n`."""
    return (synset.group for synset in read_synsets(folder, parts) if singletons or len(synset.group.terms) > 1)


def read_wordnet_antonyms(folder: StrPath) -> Iterator[tuple[str, str]]:
    """Each pair of antonyms, once."""
    synsets = {synset.group.concept: synset for synset in read_synsets(folder)}
    pairs = (
        sorted((synset.group.terms[words[0]], synsets[concept].group.terms[words[1]]))
        for synset in synsets.values()
        for symbol, concept, words in synset.pointers
        if symbol == "!" and words and concept in synsets
    )
    return iter(dict.fromkeys((first, second) for first, second in pairs))


def read_synsets(folder: StrPath, parts: str = "nvar") -> Iterator[Synset]:
    """Every synset, even of one term, with its relations."""
    if not is_wordnet(folder):
        raise InputError(folder, "there is no data.noun here. Name WordNet's database folder, often called dict.")
    for part in parts:
        path = Path(folder) / _FILES[part]
        if not path.is_file():
            continue
        with open_text(path) as stream:
            for number, line in enumerate(stream, 1):
                if not line[0].isspace():  # the licence is indented
                    try:
                        yield _parse_synset(line, part, str(path), number)
                    except (ValueError, IndexError, TypeError) as error:
                        raise InputError(path, "this is not a synset. Copy the database again.", number) from error


def _parse_synset(line: str, part: str, source: str, number: int) -> Synset:
    fields = line.partition(" | ")[0].split()
    end = 4 + 2 * int(fields[3], 16)
    terms = tuple(_ADJECTIVE_POSITION.sub("", word).replace("_", " ") for word in fields[4:end:2])
    pointers = [_parse_pointer(*fields[at : at + 4]) for at in range(end + 1, end + 1 + 4 * int(fields[end]), 4)]
    return Synset(SynonymSet(terms, concept=f"{fields[0]}-{part}", source=source, line=number), pointers)


def _parse_pointer(symbol: str, offset: str, part: str, numbers: str) -> Pointer:
    words = None if numbers == "0000" else (int(numbers[:2], 16) - 1, int(numbers[2:], 16) - 1)
    return Pointer(symbol, f"{offset}-{'a' if part == 's' else part}", words)
