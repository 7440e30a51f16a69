"""How many of a project's accepted pairs are right.

python -m benchmarks.pairs.sample PROJECT NAME [--size 200] [--chinese] [--everyday] [--learned]

Draws pairs from its sets and rules, and a quarter as many that were not accepted, and shuffles them. Those without a
label in samples/NAME.tsv are printed as lines for it, each with a sentence but no score or status: put "right" or the
kind of error in place of the question mark, and leave the sentence out. Once all have a label, the figures are printed.
"""

import argparse
import random
from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path

from recipes.definitions.labels import RIGHT, pair_key, read_labels, training_labels
from recipes.searches.training import read_labels as search_labels
from synet import Project
from synet.core.keys import digest
from synet.text.kinds import kind_of
from synet.text.words import has_han

SAMPLES = Path(__file__).parent / "samples"

Terms = tuple[str, str]


def accepted_pairs(project: Project) -> list[Terms]:
    """Every two terms that share an accepted set."""
    return sorted({pair for one in project.thesaurus().sets for pair in combinations(sorted(one.terms), 2)})


def draw(pairs: list[Terms], size: int, seen: set, salt: list[int]) -> list[Terms]:
    """The unseen pairs with the lowest hashes, so that a rerun that changes little keeps most of its sample."""
    keyed = {pair_key(*pair): pair for pair in pairs}
    return [keyed[key] for key in sorted(keyed, key=lambda key: digest(key, *salt)) if key not in seen][:size]


def sentence(project: Project, pair: Terms) -> str:
    """The pair's own best sentence or, where it has none, one of its longer term."""
    longer = max(pair, key=len)
    findings = [one for one in project.pairs(search=longer, limit=50) if longer in (one.left, one.right)]
    for finding in sorted(findings, key=lambda one: {one.left, one.right} != set(pair)):
        if support := finding.evidence[0].support:
            (start, _), (_, end) = sorted((support[0].first, support[0].second))
            return support[0].text[max(0, start - 15, end - 110) : end + 10]
        if examples := finding.evidence[0].examples:
            return examples[0].text[:60]
    return ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project")
    parser.add_argument("name")
    parser.add_argument("--size", type=int, default=200)
    parser.add_argument("--chinese", action="store_true", help="count only the pairs with a Chinese term")
    parser.add_argument(
        "--everyday", action="store_true", help="count only the everyday words that no sentence defines"
    )
    parser.add_argument("--learned", action="store_true", help="also draw the pairs that a shipped model learned from")
    parser.add_argument("--draw", type=int, help="another sample, once one has been read for tuning")
    options = parser.parse_args()
    salt = [options.draw] if options.draw else []
    searches = (pair for name in ("compounds", "misspellings", "everyday") for _, pair in search_labels(name))
    seen = set() if options.learned else {*training_labels(), *(pair_key(*pair) for pair in searches)}
    project, path = Project(options.project), SAMPLES / f"{options.name}.tsv"
    found = {(one.left, one.right): one for one in project.pairs()}
    stated = {pair_key(*pair): one.kind for pair, one in found.items()}

    def kind(pair: Terms) -> str:
        return stated.get(pair_key(*pair)) or kind_of(*pair, project.summary["language"])

    def counts(pair: Terms) -> bool:
        if options.everyday and (pair not in directed or any(one.origin == "pattern" for one in found[pair].evidence)):
            return False
        return kind(pair) != "variant" and (not options.chinese or any(map(has_han, pair)))

    directed = {pair for pair, one in found.items() if any(own.direction for own in one.evidence)}
    rules = sorted(pair for pair in directed if found[pair].status == "accepted")
    in_sets = list(filter(counts, accepted_pairs(project) + rules))
    refused = {pair for pair, one in found.items() if one.status != "accepted"} - set(in_sets)
    accepted, others = (
        draw(in_sets, options.size, seen, salt),
        draw(list(filter(counts, refused)), options.size // 4, seen, salt),
    )
    labels, sheet = read_labels(path) if path.exists() else {}, accepted + others
    random.Random(0).shuffle(sheet)
    if missing := [pair for pair in sheet if pair_key(*pair) not in labels]:
        for pair in missing:
            print(*pair, "?", kind(pair), sentence(project, pair), sep="\t")
        return
    print(f"{len(in_sets):,} pairs accepted: {dict(Counter(map(kind, in_sets)))}")
    verdicts = defaultdict(Counter)
    for pair in accepted:
        for group in ("accepted", kind(pair)):
            verdicts[group][labels[pair_key(*pair)].label] += 1
    verdicts["not accepted"] = Counter(labels[pair_key(*pair)].label for pair in others)
    for group, tally in verdicts.items():
        print(f"{group}: {tally[RIGHT]} of {tally.total()} right", {k: n for k, n in tally.items() if k != RIGHT})


if __name__ == "__main__":
    main()
