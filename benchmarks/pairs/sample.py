"""How many of the pairs in a project's accepted sets are right.

python -m benchmarks.pairs.sample PROJECT

Draws 200 pairs from the sets and 50 that were not accepted, and shuffles them. Those without a label yet are printed
with a sentence but no score or status: add a line to sample-labels.tsv for each, with its key and "right" or the kind
of error. Once all have one, the figures are printed.
"""

import json
import random
import sys
from collections import Counter, defaultdict
from itertools import combinations

from recipes import DATA
from recipes.definitions.labels import SAMPLES, TRAINING, pair_key, read_labels
from synet import Project
from synet.core.files import open_text
from synet.corpus import Corpus
from synet.corpus.support import find_support
from synet.text.kinds import kind_of
from synet.text.words import are_variants, fold


def draw(pairs: list[tuple[str, str]], size: int) -> list[tuple[str, str]]:
    """The pairs with the lowest hashes, so that a rerun that changes little keeps most of its sample. A pair that the
    scorer learned from is never drawn."""
    seen = read_labels(TRAINING)
    keyed = {pair_key(*pair): pair for pair in pairs}
    return [keyed[key] for key in sorted(keyed) if key not in seen][:size]


def sentence(project: Project, pair: tuple[str, str]) -> str:
    """The pair's own best sentence or, where it has none, one of its longer term."""
    longer = max(pair, key=len)
    findings = [one for one in project.pairs(search=longer, limit=50) if longer in (one.left, one.right)]
    for finding in sorted(findings, key=lambda one: {one.left, one.right} != set(pair)):
        if support := finding.evidence[0].support:
            start, end = max(support[0].first, support[0].second)
            return support[0].text[max(0, start - 90) : end + 20]
    return ""


def recall(project: Project, together: set[frozenset[str]]) -> None:
    """Of the test groups' pairs that some sentence of the corpus mentions together."""
    corpus = Corpus(project.folder / "derived" / "corpus")
    suggested = {frozenset((fold(p.left), fold(p.right))) for p in project.pairs(status="suggested")}
    for source in ("wikidata", "wordnet"):
        with open_text(DATA / "triples" / f"{source}-groups.jsonl.xz") as lines:
            groups = [row["terms"] for row in map(json.loads, lines) if row["split"] == "test"]
        pairs = sorted({pair for terms in groups for pair in combinations(terms, 2) if not are_variants(*pair)})
        bags = find_support(corpus, pairs, 1)
        gold = {frozenset(map(fold, pair)) for pair, bag in zip(pairs, bags, strict=True) if bag}
        shares = len(gold & together) / len(gold), len(gold & (together | suggested)) / len(gold)
        print(f"{source}: of {len(gold):,} supported pairs {shares[0]:.1%} accepted, {shares[1]:.1%} with suggestions")


def main(folder: str) -> None:
    project = Project(folder)
    in_sets = sorted({pair for one in project.thesaurus().sets for pair in combinations(sorted(one.terms), 2)})
    kinds = {pair: kind_of(*pair) for pair in in_sets}
    accepted = draw([pair for pair in in_sets if kinds[pair] != "variant"], 200)
    others = draw([(p.left, p.right) for p in project.pairs() if p.status != "accepted" and p.kind != "variant"], 50)
    labels = read_labels(SAMPLES)
    sheet = accepted + others
    random.Random(0).shuffle(sheet)
    if missing := [pair for pair in sheet if pair_key(*pair) not in labels]:
        for pair in missing:
            print(pair_key(*pair), " ~ ".join(pair), sentence(project, pair), sep="\t")
        return
    print(f"{len(in_sets):,} pairs in sets: {dict(Counter(kinds.values()))}")
    verdicts = defaultdict(Counter)
    for pair in accepted:
        for group in ("accepted", kinds[pair]):
            verdicts[group][labels[pair_key(*pair)]] += 1
    verdicts["not accepted"] = Counter(labels[pair_key(*pair)] for pair in others)
    for group, counts in verdicts.items():
        print(
            f"{group}: {counts['right']} of {counts.total()} right", {k: n for k, n in counts.items() if k != "right"}
        )
    if project.summary["tokens"] > 50_000_000:
        recall(project, {frozenset(map(fold, pair)) for pair in in_sets})


if __name__ == "__main__":
    main(sys.argv[1])
