"""What a ranker may learn from: a lexicon's relations, less the test words and the pairs that people have rated."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product
from pathlib import Path

from synet.core.files import open_text
from synet.evaluation.ranking import is_test_word
from synet.formats.dumps import read_synsets
from synet.text.words import lemma
from synet.vectors.space import plain

Couple = tuple[str, str]
_MOST_SIBLINGS = 40


def couple(first: str, second: str) -> Couple:
    """Two plain terms in a fixed order."""
    return (first, second) if first < second else (second, first)


@cache
def is_held_out(term: str) -> bool:
    """Whether a plain term is a test word, an inflection of one, or a phrase with one in it."""
    return any(is_test_word(word) or is_test_word(lemma(word)) for word in term.split())


@dataclass(frozen=True)
class Labels:
    """Pairs of plain terms by their relation, and the pairs that nothing may be learned from."""

    relations: dict[Couple, str]
    rated: frozenset[Couple]

    @classmethod
    def of(cls, relations: dict[str, Iterable[Iterable[str]]], rated: Iterable[Iterable[str]]) -> "Labels":
        """A pair that is in several relations gets the first of them."""
        barred, spell = frozenset(couple(*map(plain, pair)) for pair in rated), cache(plain)
        kept: dict[Couple, str] = {}
        for relation, pairs in relations.items():
            for pair in pairs:
                first, second = key = couple(*map(spell, pair))
                if first != second and not (is_held_out(first) or is_held_out(second) or key in barred):
                    kept.setdefault(key, relation)
        return cls(kept, barred)

    def relation(self, first: str, second: str) -> str | None:
        """The relation of two plain terms, or None if it is barred. Like inflections take that of their lemmas."""
        key, lemmas = couple(first, second), couple(lemma(first), lemma(second))
        if is_held_out(first) or is_held_out(second) or key in self.rated or lemmas in self.rated:
            return None
        if key not in self.relations and _ending(first) == _ending(second):
            key = lemmas
        return self.relations.get(key, "other")


def _ending(word: str) -> str:
    if lemma(word) == word:
        return ""
    return next((ending for ending in ("s", "ing", "er", "est") if word.endswith(ending)), "ed")


def wordnet_relations(folder: Path) -> dict[str, Iterable[Iterable[str]]]:
    """WordNet's pairs. An adjective is opposed to all that are akin to its antonym, not only to the antonym itself."""
    synsets = {synset.group.concept or "": synset for synset in read_synsets(folder)}
    terms = {concept: synset.group.terms for concept, synset in synsets.items()}
    linked: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for concept, synset in synsets.items():
        for pointer in synset.pointers:
            linked[pointer.symbol][concept].append(pointer.concept)

    def across(*symbols: str) -> Iterable[Couple]:
        links = (link for symbol in symbols for link in linked[symbol].items())
        return (pair for here, targets in links for there in targets for pair in product(terms[here], terms[there]))

    def indirectly_opposed() -> Iterable[Couple]:
        for here, targets in linked["!"].items():
            for near in (near for there in targets for near in linked["&"].get(there, ())):
                yield from product(terms[here], terms[near])

    def siblings() -> Iterable[Couple]:
        for children in *linked["~"].values(), *linked["~i"].values():
            for first, second in combinations(children[:_MOST_SIBLINGS], 2):
                yield terms[first][0], terms[second][0]

    return {
        "synonym": (pair for group in terms.values() for pair in combinations(group, 2)),
        "antonym": [*across("!"), *indirectly_opposed()],
        "akin": across("&", "$", "^"),
        "broader": across("@", "@i", "%p"),
        "sibling": siblings(),
    }


def dictionary_relations(path: Path) -> dict[str, Iterable[Iterable[str]]]:
    """The pairs of a JSON Lines dictionary whose entries have a `word`, and may have `synonyms` and `antonyms`."""
    with open_text(path) as lines:
        entries = [json.loads(line) for line in lines]
    return {
        relation: [(entry["word"], other) for entry in entries for other in entry.get(f"{relation}s", ())]
        for relation in ("synonym", "antonym")
    }
