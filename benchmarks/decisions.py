"""What a verifier gains from 50, 200 and 1,000 decisions: `python -m benchmarks.decisions`.

WordNet's dev pairs are expanded into a project. A simulated curator decides its transitive suggestions in the review
queue's order, and then other transitive pairs at random, by the dev groups. Models trained on those decisions judge a
sample of the two-step candidates of the test pairs, which are right if a test group holds both terms. The models are
thrown away.
"""

import math
import random
import shutil
import tempfile
from collections import defaultdict
from itertools import combinations
from pathlib import Path

import numpy as np

from recipes import DATA, RUNS, corpora
from recipes.verifier import data
from synet.corpus import Corpus
from synet.evaluation.verifying import score_verifier
from synet.pipeline.jobs import expand
from synet.project import Project
from synet.records import Triple
from synet.text.words import fold
from synet.training import train
from synet.verifier import load_verifier
from synet.verifier.triples.supporting import add_support

FOLDER = RUNS / "network" / "decisions"
TRIPLES = DATA / "triples"
COUNTS = (50, 200, 1000)
CANDIDATES = 3000


def gold_pairs(split: str) -> set[frozenset[str]]:
    groups = data.groups("wordnet", split)
    return {frozenset(map(fold, pair)) for terms in groups for pair in combinations(terms, 2)}


def sample_candidates(corpus: Corpus) -> list[Triple]:
    neighbours = defaultdict(list)
    for first, second in data.known_pairs("wordnet", "test"):
        neighbours[first].append(second)
        neighbours[second].append(first)
    gold = gold_pairs("test")
    candidates = [
        Triple(left, bridge, right, label=int(frozenset((fold(left), fold(right))) in gold))
        for bridge, terms in neighbours.items()
        for left, right in combinations(terms, 2)
        if fold(left) != fold(right) and right not in neighbours[left]
    ]
    return add_support(random.Random(0).sample(candidates, CANDIDATES), corpus)


def simulate_decisions(project: Project, count: int) -> None:
    """Decide further pairs until `count` are decided."""
    gold = gold_pairs("dev")
    undecided = [one for one in project.pairs(origin="transitive") if one.decision is None]
    random.Random(0).shuffle(undecided)
    undecided.sort(key=lambda one: one.rank if one.status == "suggested" else math.inf)
    queue = undecided[: count - len(project.decisions())]
    right = [frozenset((fold(one.left), fold(one.right))) in gold for one in queue]
    project.read_sheet([(one.left, one.right, ("reject", "accept")[ok]) for one, ok in zip(queue, right, strict=True)])


def main() -> None:
    shutil.rmtree(FOLDER / "project", ignore_errors=True)
    corpus = corpora.corpus("wiki")
    project = expand(TRIPLES / "wordnet-dev-pairs.tsv", FOLDER / "project", corpus=corpus)
    test = sample_candidates(corpus)
    labels = np.array([triple.label for triple in test])
    encoder = corpora.encoder("en")
    if not (FOLDER / "wikidata" / "model.json").exists():
        train(TRIPLES / "wikidata-train.jsonl.xz", FOLDER / "wikidata", dev=TRIPLES / "wikidata-dev.jsonl.xz")
    bases = {"shipped": None, "trained on Wikidata alone": FOLDER / "wikidata"}

    def report(base: str, count: int, model: Path | None) -> None:
        probabilities = load_verifier(model, encoder=encoder).judge(test)
        scores = score_verifier(test, probabilities)
        low, high = scores["precision_interval"]
        best = labels[np.argsort(-probabilities)[: len(test) // 4]].mean()
        cells = f"{scores['precision']:.3f} ({low:.2f}–{high:.2f}) | {scores['recall']:.3f} | {best:.3f}"
        print(f"| {base} | {count:,} | {cells} | {scores['auc']:.3f} |", flush=True)

    print(f"{labels.mean():.1%} of the {len(test):,} candidates are right.\n")
    print("| base | decisions | precision | recall | precision of the best quarter | AUC |\n" + "| --- " * 6 + "|")
    for name, base in bases.items():
        report(name, 0, base)
    for count in COUNTS:
        simulate_decisions(project, count)
        for name, base in bases.items():
            with tempfile.TemporaryDirectory() as model:
                train(project.folder, model, base=base)
                report(name, len(project.decisions()), Path(model))


if __name__ == "__main__":
    main()
