"""The linker.

Training groups are broken up as users' files break them up, and the linker learns which pieces belong together. It
learns first from single pieces, and then from the senses that its own merges make.
"""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.special import expit

from recipes import ENCODER_CACHE, corpora, moedict
from recipes.verifier import data
from synet.core.progress import note
from synet.corpus import Corpus
from synet.encoder import Encoder
from synet.evaluation.sets import score_sets
from synet.models import SHIPPED, Manifest, Model, Trees
from synet.models.columns import Columns, join, take
from synet.records import SynonymSet
from synet.sets import separate_senses
from synet.sets.graph import Couple, SenseGraph
from synet.sets.links import Link, judge_links
from synet.sets.merging import merge_senses
from synet.sets.units import Unit, gather_units
from synet.verifier import load_verifier

Pieces = list[list[str]]
_ONE_WRONG_IN = 100


def components(groups: Sequence[Sequence[str]]) -> Pieces:
    """The terms that transitivity joins, if it has no doubts."""
    rows: dict[str, int] = {}
    edges = np.array([[rows.setdefault(t, len(rows)) for t in (group[0], term)] for group in groups for term in group])
    count, labels = connected_components(coo_array((np.ones(len(edges)), edges.T), (len(rows), len(rows))))
    found: Pieces = [[] for _ in range(count)]
    for term, label in zip(rows, labels.tolist(), strict=True):
        found[label].append(term)
    return found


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
    plans += [
        ("en", "wikidata", tree, 0.3, True, True),
        *(("en", "wordnet", tree, 1.0, own, True) for own in (True, False)),
    ]
    for source, share in ("wikidata", 0.05), ("wordnet", 0.1):
        plans += [
            ("en", source, tree, 2 * share, False, True),
            ("en", source, tree, share, True, False),
            ("en", source, tree, share, False, False),
            ("en", source, star, share, True, True),
            ("en", source, star, share / 2, False, False),
            ("en", source, lines, share, True, True),
            ("en", source, lines, share, False, True),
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
        verifier = load_verifier(language=language, encoder=None if with_encoder else "none", cache=ENCODER_CACHE)
        corpus = corpora.corpus(data.CORPORA[language]) if with_corpus else None
        units = gather_units(pieces, ())
        links = judge_links(units, (), corpus, verifier)
        yield Exercise(units, links, corpus, verifier.encoder, data.barred_bridges(language))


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
        met.append((take(columns, np.array(allowed)), labels[allowed]))
        return np.zeros(len(couples)) if linker is None else expit(linker.log_odds(columns))

    merge_senses(graph, score, lambda _, __, chance: chance >= 0.5)
    return met


def fit(met: list[tuple[Columns, np.ndarray]], rounds: int) -> Trees:
    columns, labels = join([columns for columns, _ in met]), np.concatenate([labels for _, labels in met])
    note(f"{len(labels):,} couples, {labels.mean():.0%} of one sense")
    return Trees.fit(columns, labels, rounds=rounds, learning_rate=0.08, feature_fraction=0.4)


def score_expansion(
    source: str, split: str, *, with_corpus: bool = True, encoder: str | None = None
) -> dict[str, float]:
    """`score_sets` for the shipped models, with default settings, on a file of known pairs."""
    pairs, verifier = data.known_pairs(source, split), load_verifier(encoder=encoder, cache=ENCODER_CACHE)
    corpus = corpora.corpus("wiki") if with_corpus else None
    senses = separate_senses([SynonymSet(tuple(pair)) for pair in pairs], corpus=corpus, verifier=verifier)
    return score_sets([one.terms for one in senses.sets], data.groups(source, split), pairs)


def main() -> None:
    prepared = list(exercises())
    first = fit([rows for exercise in prepared for rows in practise(exercise, None)], 200)
    trees = fit([rows for exercise in prepared for rows in practise(exercise, first)], 900)
    manifest = Manifest(data=[*data.CREDITS, moedict.CREDIT]).with_encoder(corpora.encoder("en"))
    Model(manifest, trees).save(SHIPPED / "linker")
    scores = {source: score_expansion(source, "dev") for source in data.SOURCES["en"]}
    figures = {
        f"{source}, dev: {name}": round(own[name], 3)
        for source, own in scores.items()
        for name in ("pair_precision", "f1")
    }
    Model(replace(manifest, figures=figures), trees).save(SHIPPED / "linker")
