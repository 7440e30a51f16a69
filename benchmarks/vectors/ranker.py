"""The learned ranker's figures on one corpus: `python -m benchmarks.vectors.ranker wiki` (`postgres`, `moedict`)."""

import argparse
import random
from itertools import pairwise

import numpy as np

from benchmarks.vectors.ibw import markdown
from recipes import corpora
from recipes.ranker.build import gold_for, similar_in
from synet.evaluation.ranking import Gold, bootstrap, evaluate_ranking
from synet.evaluation.ratings import evaluate_ratings, read_ratings, spearman
from synet.vectors.lookup import Similar
from synet.vectors.ranker import Ranking
from synet.vectors.space import plain

METHODS = "cosine", "intimacy", "learned"


def ranking_table(similar: Similar, gold: Gold) -> str:
    rows = evaluate_ranking(similar, gold, METHODS, split="test")
    return markdown([list(rows[0]), *(row.values() for row in rows)])


def ratings_table(similar: Similar, files: list[str]) -> str:
    rows = [["", "covered", *METHODS, "learned, all pairs"]]
    for file in files:
        rated = read_ratings(corpora.RATINGS / f"{file}.txt")
        found = evaluate_ratings(similar, rated, METHODS)
        scores, ratings = (
            similar.score((pair[:2] for pair in rated), method="learned"),
            np.array([pair.rating for pair in rated]),
        )
        covered = f"{found[0]['covered']} of {len(rated)}"
        rows.append([file, covered, *(row["spearman"] for row in found), bootstrap(spearman, scores, ratings)])
    return markdown(rows)


def calibration_table(similar: Similar, gold: Gold) -> str:
    """How many of the test words' first ten terms are in the gold, by the probability that they were given."""
    queries = gold.queries(similar.vectors.terms, "test")
    answers = similar.lookup(queries, method="learned")
    pairs = [(match.score, plain(match.term) in queries[one.term]) for one in answers for match in one.similar]
    scores, listed = np.array(pairs).T
    rows = [["probability", "pairs", "mean", "in the gold"]]
    for low, high in pairwise([0, 0.05, 0.1, 0.2, 0.4, 0.6, 1]):
        if (inside := (scores >= low) & (scores < high)).any():
            rows.append([f"{low} to {high}", inside.sum(), *(f"{x[inside].mean():.2f}" for x in (scores, listed))])
    return markdown(rows)


def blind_sample(ranking: Ranking) -> str:
    """The first 200 suggestions that are not variants, shuffled among 50 from far down the list."""
    pairs = [found for found in ranking.suggestions(minimum=0) if not found.variant]
    draw = random.Random(0).sample
    return "\n".join(f"{found.left}\t{found.right}" for found in draw(pairs[:200] + draw(pairs[2000:], 50), 250))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", choices=["wiki", "postgres", "moedict"])
    parser.add_argument("--sample", action="store_true", help="print suggestions to label instead")
    parser.add_argument("--no-encoder", action="store_true")
    parser.add_argument("--project", help="score this project of the corpus, and not the recipes' vectors")
    options = parser.parse_args()
    similar = Similar.open(options.project) if options.project else similar_in(options.corpus)
    if options.no_encoder:
        similar.ranking = Ranking(corpora.without_encoder(options.corpus), None)
    if options.sample:
        print(blind_sample(similar.ranking))
        return
    gold = gold_for(options.corpus)
    files = ["zh-cos960", "zh-wordsim297"] if options.corpus == "moedict" else ["simlex999", "simverb3500"]
    print(ranking_table(similar, gold), ratings_table(similar, files), calibration_table(similar, gold), sep="\n")


if __name__ == "__main__":
    main()
