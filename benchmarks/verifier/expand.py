"""Score sense separation beside graph clustering: `python -m benchmarks.verifier.expand [dev|test]`."""

import sys

from benchmarks.verifier import baselines
from recipes.linker import components, score_expansion
from recipes.verifier import data
from synet.evaluation.sets import score_sets

BASELINES = {
    "connected components": components,
    "all two-step pairs": baselines.two_steps,
    "Chinese Whispers": baselines.whispers,
    "Watset": baselines.watset,
    "Watset, two-step pairs added": lambda pairs: baselines.watset([*pairs, *baselines.two_steps(pairs)]),
}
SETTINGS = {
    "synet, no corpus and no encoder": {"with_corpus": False, "encoder": "none"},
    "synet, no corpus": {"with_corpus": False},
    "synet": {},
}


def score(name: str, source: str, split: str) -> dict[str, float]:
    if name in SETTINGS:
        return score_expansion(source, split, **SETTINGS[name])
    pairs = data.known_pairs(source, split)
    return score_sets(BASELINES[name](pairs), data.groups(source, split), pairs)


def main(split: str = "test") -> None:
    print("| | WordNet: pairs right | F1 (precision, recall) | Wikidata: pairs right | F1 (precision, recall) |")
    print("|---" * 5 + "|")
    cell = "{pair_precision:.1%} | {f1:.3f} ({precision:.2f}, {recall:.2f})"
    for name in *BASELINES, *SETTINGS:
        cells = (cell.format(**score(name, source, split)) for source in ("wordnet", "wikidata"))
        print("|", " | ".join([name, *cells]), "|", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
