"""What each group of features adds: `python -m benchmarks.verifier.features`.

Each row is a smaller model than the shipped one, trained on the full bags alone. It is scored on every training triple,
by four folds of bridges, and on dev: the test triples are too few to tell such small differences apart.
"""

import zlib

import numpy as np
from scipy.special import expit

from recipes import corpora
from recipes.verifier import data
from synet.evaluation.verifying import score_verifier
from synet.models import Trees
from synet.models.columns import take
from synet.verifier.boosted.features import describe

PERSPECTIVES = {"m2m", "b2b", "m2b"}
EVERYTHING = {"shortcuts", "spelling", "wording", "terms", "phrases", *PERSPECTIVES}
FOLDS = 4
ROWS = {
    "everything": EVERYTHING,
    **{f"without {group}": EVERYTHING - {group} for group in ("m2m", "b2b", "m2b")},
    "without all three": EVERYTHING - PERSPECTIVES,
    **{f"without {group}": EVERYTHING - {group} for group in ("spelling", "wording")},
    "without terms and phrases": EVERYTHING - {"terms", "phrases"},
    **{f"{group} alone": {group} for group in ("m2m", "b2b", "m2b")},
    "the three alone": PERSPECTIVES,
}


def main() -> None:
    parts = [(source, split) for source in data.SOURCES["en"] for split in ("train", "dev")]
    triples = [triple for part in parts for triple in data.triples(*part)]
    sources, splits = np.array([part for part in parts for _ in data.triples(*part)]).T
    columns = describe(triples, corpora.encoder("en"))
    labels = np.array([triple.label for triple in triples])
    folds = np.array([zlib.crc32(triple.bridge.lower().encode()) % FOLDS for triple in triples])
    print("| accuracy / AUC | Wikidata | WordNet |\n|---|---|---|")
    for name, groups in ROWS.items():
        own = {key: column for key, column in columns.items() if key.partition(".")[0] in groups}
        chances = np.zeros(len(triples))
        for fold in range(FOLDS):
            seen = (folds != fold) & (splits == "train")
            trees = Trees.fit(take(own, seen), labels[seen], rounds=300, num_leaves=16)
            chances[folds == fold] = expit(trees.log_odds(take(own, folds == fold)))
        cells = [
            "{accuracy:.3f} / {auc:.3f}".format(
                **score_verifier([triples[i] for i in rows], chances[rows], resamples=0)
            )
            for rows in (np.flatnonzero(sources == source) for source in data.SOURCES["en"])
        ]
        print("|", " | ".join([name, *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
