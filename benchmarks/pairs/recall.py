"""How many of the test groups' pairs a project of the whole Wikipedia accepts, of those that a sentence has together.

python -m benchmarks.pairs.recall PROJECT

Mine it without thesauri: WordNet is one of the two sources of groups.
"""

import json
import sys
from itertools import combinations

from benchmarks.pairs.sample import accepted_pairs
from recipes import DATA
from recipes.definitions.labels import pair_key
from synet import Project
from synet.core.files import open_text
from synet.corpus import Corpus
from synet.corpus.support import find_support
from synet.text.words import are_variants


def main(folder: str) -> None:
    project = Project(folder)
    corpus = Corpus(project.folder / "derived" / "corpus")
    accepted = {pair_key(*pair) for pair in accepted_pairs(project)}
    either = accepted | {pair_key(one.left, one.right) for one in project.pairs(status="suggested")}
    for source in ("wikidata", "wordnet"):
        with open_text(DATA / "triples" / f"{source}-groups.jsonl.xz") as lines:
            groups = [row["terms"] for row in map(json.loads, lines) if row["split"] == "test"]
        pairs = sorted({pair for terms in groups for pair in combinations(terms, 2) if not are_variants(*pair)})
        gold = {pair_key(*pair) for pair, bag in zip(pairs, find_support(corpus, pairs, 1), strict=True) if bag}
        shares = len(gold & accepted) / len(gold), len(gold & either) / len(gold)
        print(f"{source}: of {len(gold):,} supported pairs {shares[0]:.1%} accepted, {shares[1]:.1%} with suggestions")


if __name__ == "__main__":
    main(sys.argv[1])
