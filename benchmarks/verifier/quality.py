"""Score the shipped verifiers: `python -m benchmarks.verifier.quality [dev|test] [en|zh]`."""

import sys
from dataclasses import replace

import numpy as np
from opencc import OpenCC

from recipes import ENCODER_CACHE
from recipes.verifier import data
from synet.evaluation.verifying import cut_support, score_verifier, shortcut_probabilities
from synet.records import Triple
from synet.verifier import judge, load_verifier


def report(name: str, triples: list[Triple], chances: np.ndarray) -> None:
    print(
        "| {name} | {accuracy:.3f} ({accuracy_interval[0]:.2f}–{accuracy_interval[1]:.2f}) | {precision:.3f} "
        "| {recall:.3f} | {f1:.3f} | {auc:.3f} | {calibration_error:.3f} |".format(
            name=name, **score_verifier(triples, chances)
        ),
        flush=True,
    )


def simplified(triples: list[Triple]) -> list[Triple]:
    """The triples in the simplified script, converted phrase by phrase as a publisher would."""
    convert = OpenCC("tw2s").convert

    def bag(supports: tuple) -> tuple:
        return tuple(replace(s, text=convert(s.text)) for s in supports)

    return [
        Triple(convert(t.left), convert(t.bridge), convert(t.right), bag(t.left_support), bag(t.right_support), t.label)
        for t in triples
    ]


def main(split: str = "test", *languages: str) -> None:
    for language in languages or data.SOURCES:
        opened = (load_verifier(language=language, encoder=name, cache=ENCODER_CACHE) for name in ("none", None))
        verifiers = {verifier.name: verifier for verifier in opened}
        for source in data.SOURCES[language]:
            triples = data.triples(source, split)
            train = data.triples_in("en", "train") if language == "en" else data.triples(source, "train")
            print(f"\n| {source}, {len(triples):,} | accuracy | precision | recall | F1 | AUC | calibration error |")
            report("shortcuts only", triples, shortcut_probabilities(train, triples))
            for name, verifier in verifiers.items():
                report(name, triples, verifier.judge(triples))
                report(f"{name}, one sentence", triples, verifier.judge(cut_support(triples, 1)))
                report(f"{name}, no support", triples, verifier.judge(cut_support(triples, 0)))
                if language == "zh":
                    report(f"{name}, simplified script", triples, verifier.judge(simplified(triples)))
            skewed = [t for t in triples if not t.label] + [t for t in triples if t.label][::4]
            report(f"{name}, one in five right, prior 0.2", skewed, judge(skewed, verifier, prior=0.2))


if __name__ == "__main__":
    main(*sys.argv[1:])
