"""Rebuild shipped verifiers: `python -m benchmarks.verifier.rebuild [en] [zh] [plain]`."""

import sys

from benchmarks.verifier import data
from synet.encoder import default_encoder
from synet.records import Triple
from synet.triples import sample_triples
from synet.verifier import train_verifier
from synet.verifier.loading import NO_ENCODER, SHIPPED


def extra_triples(language: str) -> list[Triple]:
    """Triples without support, from the training groups. The two Chinese sets have the same groups."""
    sources = data.SOURCES["en"] if language == "en" else ["without"]
    barred = data.barred_bridges(language)
    return [triple for source in sources for triple in sample_triples(data.groups(source, "train"), barred=barred)]


def rebuild(name: str) -> None:
    languages = ("en", "zh") if name == "plain" else (name,)
    train, dev = ([t for language in languages for t in data.triples_in(language, split)] for split in ("train", "dev"))
    extra = [triple for language in languages for triple in extra_triples(language)]
    encoder = NO_ENCODER if name == "plain" else default_encoder(name, cache=data.CACHE)
    train_verifier(train, dev, SHIPPED / name, encoder=encoder, extra=extra)
    print(f"{name}: {len(train):,} triples with support, {len(extra):,} without, {len(dev):,} for calibration")


if __name__ == "__main__":
    for model in sys.argv[1:] or ("en", "zh", "plain"):
        rebuild(model)
