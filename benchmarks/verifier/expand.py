"""Score sense separation beside graph clustering: `python -m benchmarks.verifier.expand [dev|test]`."""

import sys

from benchmarks.verifier import baselines
from recipes import DATA
from recipes.verifier import data
from synet.evaluation.sets import score_sets
from synet.records import SynonymSet
from synet.sets import separate_senses
from synet.verifier import load_verifier


def known_pairs(source: str, split: str) -> list[list[str]]:
    text = (DATA / "triples" / f"{source}-{split}-pairs.tsv").read_text(encoding="utf-8")
    return [line.split("\t") for line in text.splitlines()]


def main(split: str = "test") -> None:
    def senses(
        pairs: list[list[str]], *, with_corpus: bool = True, encoder: str | None = None
    ) -> list[tuple[str, ...]]:
        verifier = load_verifier(encoder=encoder, cache=data.CACHE)
        corpus = data.corpus("en") if with_corpus else None
        groups = [SynonymSet(tuple(pair)) for pair in pairs]
        return [group.terms for group in separate_senses(groups, corpus=corpus, verifier=verifier).sets]

    methods = {
        "connected components": baselines.components,
        "all two-step pairs": baselines.two_steps,
        "Chinese Whispers": baselines.whispers,
        "Watset": baselines.watset,
        "Watset, two-step pairs added": lambda pairs: baselines.watset([*pairs, *baselines.two_steps(pairs)]),
        "synet, no corpus and no encoder": lambda pairs: senses(pairs, with_corpus=False, encoder="none"),
        "synet, no corpus": lambda pairs: senses(pairs, with_corpus=False),
        "synet": senses,
    }
    print("| F1 (precision, recall) | WordNet | Wikidata |\n|---|---|---|")
    for name, method in methods.items():
        cells = []
        for source in ("wordnet", "wikidata"):
            pairs = known_pairs(source, split)
            scores = score_sets(method(pairs), data.groups(source, split), pairs)
            cells.append("{f1:.3f} ({precision:.2f}, {recall:.2f})".format(**scores))
        print("|", " | ".join([name, *cells]), "|", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
