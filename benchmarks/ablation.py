"""Each shipped model beside a simpler rule, on test data: `python -m benchmarks.ablation [MODEL]...`.

Where a rule needs a threshold, it is chosen on dev.
"""

import sys
from functools import cache

import numpy as np
from scipy.special import expit

from recipes import ENCODER_CACHE, corpora
from recipes.audit.build import found_share, planted, suspicions
from recipes.linker import score_expansion
from recipes.ranker.build import gold_for, similar_in
from recipes.verifier import data
from synet.auditing.model import affix_change
from synet.evaluation.ranking import score_lists
from synet.evaluation.sets import score_sets
from synet.evaluation.verifying import score_verifier
from synet.models import shipped
from synet.records import SynonymSet
from synet.sets.graph import SenseGraph
from synet.sets.links import judge_links
from synet.sets.merging import merge_senses
from synet.sets.units import gather_units
from synet.vectors import Vectors
from synet.vectors.lookup import Similar
from synet.vectors.neighbours import Neighbours
from synet.verifier import load_verifier

SOURCES = data.SOURCES["en"]


def row(*cells) -> None:
    print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else cell for cell in cells), "|", flush=True)


def cosines(pairs) -> np.ndarray:
    return np.vecdot(*(corpora.encoder("en").embed(side) for side in zip(*pairs, strict=True)))


def verifier() -> None:
    dev = data.triples_in("en", "dev")
    near, labels = cosines([(t.left, t.right) for t in dev]), [t.label for t in dev]
    cut = max(np.arange(0, 1, 0.01), key=lambda cut: np.mean((near >= cut) == labels))
    methods = {
        "the encoder's cosine of left and right": lambda ts: expit(cosines([(t.left, t.right) for t in ts]) - cut),
        "the verifier": load_verifier(cache=ENCODER_CACHE).judge,
    }
    row("accuracy", *SOURCES)
    for name, judge in methods.items():
        tests = (data.triples(source, "test") for source in SOURCES)
        row(name, *(score_verifier(test, judge(test), resamples=0)["accuracy"] for test in tests))


def linker() -> None:
    @cache
    def judged(source: str, split: str):
        units = gather_units([SynonymSet(tuple(pair)) for pair in data.known_pairs(source, split)], ())
        return units, judge_links(units, (), corpora.corpus("wiki"), load_verifier(cache=ENCODER_CACHE))

    def mean_verdict(graph: SenseGraph, couples) -> np.ndarray:
        return expit([np.mean([link.log_odds for link in graph.links(couple)]) for couple in couples])

    def by_rule(source: str, split: str, cut: float) -> dict[str, float]:
        graph = SenseGraph(*judged(source, split), None, None)
        merge_senses(graph, mean_verdict, lambda _, __, chance: chance >= cut)
        sets = [sense.terms for sense in graph.senses.values()]
        return score_sets(sets, data.groups(source, split), data.known_pairs(source, split))

    cuts = np.arange(0.6, 1, 0.02)
    cut = next(cut for cut in cuts if all(by_rule(source, "dev", cut)["pair_precision"] >= 0.9 for source in SOURCES))
    row("F1 (pairs right)", *SOURCES)
    methods = {f"the verifier's mean verdict, from {cut:.2f}": lambda source, split: by_rule(source, split, cut)}
    for name, score in (methods | {"the linker": score_expansion}).items():
        row(name, *("{f1:.3f} ({pair_precision:.1%})".format(**score(source, "test")) for source in SOURCES))


def ranker() -> None:
    for corpus in "wiki", "moedict":
        similar, gold = similar_in(corpus), gold_for(corpus)
        evidence, vectors = similar.ranking.evidence, similar.vectors
        blended = Neighbours(evidence.blend_ids, evidence.blend_scores)
        methods = {
            "cosine of the corpus's vectors": (similar, "cosine"),
            "cosine of the encoder's": (Similar(Vectors(vectors.terms, evidence.encoded, vectors.language)), "cosine"),
            "cosine of both, with the place vectors": (Similar(vectors, blended, n=blended.ids.shape[1]), "cosine"),
            "the ranker": (similar, "learned"),
        }
        queries = gold.queries(vectors.terms, "test")
        row(corpus, "P@1", "F(10)", "antonym first")
        for name, (space, method) in methods.items():
            answers = space.lookup(queries, method=method, top=20, variants=False)
            scores = score_lists(([match.term for match in one.similar] for one in answers), queries, gold)
            row(name, *(float(scores[figure].mean()) for figure in ("p_at_1", "f_10", "antonym_first")))


def audit() -> None:
    cases, weights = planted("test"), shipped("audit").weights
    affixes = set(weights["affixes"].tolist())

    def least_alike(terms) -> float:
        vectors = corpora.encoder("en").embed([term.lower() for term in terms])
        return -(vectors @ vectors.T).min()

    rules = {
        "antonyms": lambda pair: float(affix_change(*pair) in affixes),
        "mixed senses": least_alike,
    }
    row("found at 5% false alarms", "cases", "negating affixes; the lowest cosine", "the networks")
    for kind, sides in suspicions(cases, weights).items():
        by_rule = found_share(*([rules[kind](case) for case in side] for side in cases[kind]))
        row(kind, str(len(sides[0])), by_rule, found_share(*sides))


if __name__ == "__main__":
    ablations = {ablation.__name__: ablation for ablation in (verifier, linker, ranker, audit)}
    for name in sys.argv[1:] or ablations:
        ablations[name]()
