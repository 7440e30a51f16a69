"""Rebuild the linker: `python -m recipes.linker`.

Training groups are broken up as users' files break them up, and the linker learns which pieces belong together. It
learns first from single pieces, and then from the senses that its own merges make.
"""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from benchmarks.verifier.baselines import components
from recipes.verifier import data
from synet.corpus import Corpus
from synet.encoder import Encoder
from synet.models.columns import Columns
from synet.models.trees import Trees
from synet.records import SynonymSet
from synet.sets.graph import Couple, SenseGraph
from synet.sets.linker import LINKER
from synet.sets.links import Link, judge_links
from synet.sets.merging import merge_senses
from synet.sets.units import Unit, gather_units
from synet.verifier import load_verifier
from synet.verifier.boosted.features import join

Pieces = list[list[str]]
_ONE_WRONG_IN = 100


def tree(terms: list[str], generator: random.Random) -> Pieces:
    """Pairs that just connect the group."""
    terms = generator.sample(terms, len(terms))
    return [[terms[at], generator.choice(terms[:at])] for at in range(1, len(terms))]


def star(terms: list[str], _: random.Random) -> Pieces:
    """A table of (label, alias)."""
    return [[terms[0], alias] for alias in terms[1:]]


def lines(terms: list[str], generator: random.Random) -> Pieces:
    """The group on one line, or on several that overlap."""
    terms = generator.sample(terms, len(terms))
    pieces = [terms[: generator.randint(2, 6)]]
    while (done := len({term for piece in pieces for term in piece})) < len(terms):
        again = generator.sample(terms[:done], generator.randint(1, 2))
        pieces.append(again + terms[done : done + generator.randint(1, 4)])
    return pieces


@dataclass
class Exercise:
    units: list[Unit]
    links: list[Link]
    corpus: Corpus | None
    encoder: Encoder | None
    barred: set[str]


def exercises() -> Iterator[Exercise]:
    """Each style of file, with and without a corpus and an encoder. A piece's `line` is the group that it is from."""
    plans: list[tuple[str, str, Callable[[list[str], random.Random], Pieces], float, bool, bool]] = [
        ("zh", "without", style, 1.0, with_corpus, with_encoder)
        for style, with_corpus, with_encoder in ((tree, True, False), (star, False, False), (lines, True, False))
    ]
    plans += [("en", "wikidata", tree, 0.4, True, True), *[("en", "wordnet", tree, 1.0, True, True)] * 2]
    for source in data.SOURCES["en"]:
        plans += [
            ("en", source, tree, 0.2, False, True),
            ("en", source, tree, 0.1, True, False),
            ("en", source, star, 0.1, True, True),
            ("en", source, star, 0.05, False, False),
            ("en", source, lines, 0.1, True, True),
            ("en", source, lines, 0.1, False, True),
        ]
    for seed, (language, source, style, share, with_corpus, with_encoder) in enumerate(plans):
        generator = random.Random(seed)
        groups = data.groups(source, "train")
        # Groups that share a term are drawn together, so that bridges stay as ambiguous as they are.
        drawn = {t for c in components(groups) if generator.random() < share for t in c}
        pieces = [
            SynonymSet(tuple(piece), line=number)
            for number, terms in enumerate(groups)
            if terms[0] in drawn
            for piece in style(terms, generator)
        ]
        # Real files have wrong lines too. Each is a group of its own, which should join neither of its ends.
        ends = [generator.choice(piece.terms) for piece in generator.sample(pieces, 2 * (len(pieces) // _ONE_WRONG_IN))]
        pieces += [SynonymSet((ends[at], ends[at + 1]), line=-1 - at) for at in range(0, len(ends), 2)]
        verifier = load_verifier(language=language, encoder=None if with_encoder else "none", cache=data.CACHE)
        corpus = data.corpus(language) if with_corpus else None
        units = gather_units(pieces, ())
        links = judge_links(units, (), corpus, verifier)
        yield Exercise(units, links, corpus, verifier.english_encoder, data.barred_bridges(language))


def practise(exercise: Exercise, linker: Trees | None) -> list[tuple[Columns, np.ndarray]]:
    """Every couple of senses that the linker meets, labelled by whether most of both come from one group."""
    graph = SenseGraph(exercise.units, exercise.links, exercise.corpus, exercise.encoder)
    met = []

    def origin(number: int) -> int | None:
        numbers = Counter(group.line for unit in graph.senses[number].units for group in exercise.units[unit].groups)
        return numbers.most_common(1)[0][0]

    def score(graph: SenseGraph, couples: Sequence[Couple]) -> np.ndarray:
        columns = graph.columns(couples)
        allowed = [all(link.triple.bridge.lower() not in exercise.barred for link in graph.links(c)) for c in couples]
        labels = np.array([origin(first) == origin(second) for first, second in couples])
        met.append(({name: column[allowed] for name, column in columns.items()}, labels[allowed]))
        return np.zeros(len(couples)) if linker is None else expit(linker.log_odds(columns))

    merge_senses(graph, score, lambda _, __, chance: chance >= 0.5)
    return met


def fit(met: list[tuple[Columns, np.ndarray]], rounds: int) -> Trees:
    columns, labels = join([columns for columns, _ in met]), np.concatenate([labels for _, labels in met])
    print(f"{len(labels):,} couples, {labels.mean():.0%} of one sense", flush=True)
    return Trees.fit(columns, labels, rounds=rounds, learning_rate=0.08, feature_fraction=0.4)


def main() -> None:
    prepared = list(exercises())
    first = fit([rows for exercise in prepared for rows in practise(exercise, None)], 200)
    fit([rows for exercise in prepared for rows in practise(exercise, first)], 900).save(LINKER)


if __name__ == "__main__":
    main()
