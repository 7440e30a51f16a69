"""Rebuild shipped verifiers: `python -m recipes.verifier.build [en] [en-plain] [zh] [zh-plain]`."""

import sys

from recipes.verifier import data
from synet.encoder import default_encoder
from synet.records import Triple
from synet.verifier import train_verifier
from synet.verifier.loading import NO_ENCODER, SHIPPED
from synet.verifier.triples import sample_triples


def extra_triples(language: str) -> list[Triple]:
    """Triples without support, from the training groups. The two Chinese sets have the same groups."""
    sources = data.SOURCES["en"] if language == "en" else ["without"]
    barred = data.barred_bridges(language)
    return [triple for source in sources for triple in sample_triples(data.groups(source, "train"), barred=barred)]


def learning_triples(language: str, split: str) -> list[Triple]:
    """The two Chinese sets differ only where one sentence is in both bags, so only those triples come from both."""
    if language == "en":
        return data.triples_in(language, split)
    listed = [
        t for t in data.triples("with", split) if {s.text for s in t.left_support} & {s.text for s in t.right_support}
    ]
    return data.triples("without", split) + listed


def rebuild(name: str) -> None:
    language, _, plain = name.partition("-")
    train, dev, extra = learning_triples(language, "train"), learning_triples(language, "dev"), extra_triples(language)
    encoder = NO_ENCODER if plain else default_encoder(language, cache=data.CACHE)
    train_verifier(train, dev, SHIPPED / name, encoder=encoder, extra=extra)
    print(f"{name}: {len(train):,} triples with support, {len(extra):,} without, {len(dev):,} for calibration")


if __name__ == "__main__":
    for model in sys.argv[1:] or ("en", "en-plain", "zh", "zh-plain"):
        rebuild(model)
