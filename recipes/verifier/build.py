"""The verifiers: for English with the encoder and without, and for Chinese."""

from dataclasses import replace

from recipes import corpora, moedict
from recipes.verifier import data
from synet.encoder import Encoder
from synet.models import SHIPPED
from synet.records import Triple
from synet.verifier import train_verifier
from synet.verifier.loading import NO_ENCODER
from synet.verifier.triples import sample_triples


def extra_triples(language: str, sources: tuple[str, ...]) -> list[Triple]:
    """Triples without support, from the training groups."""
    barred = data.barred_bridges(language)
    return [triple for source in sources for triple in sample_triples(data.groups(source, "train"), barred=barred)]


def chinese_triples(split: str) -> list[Triple]:
    """The two Chinese sets differ only where one sentence is in both bags, so only those triples come from both."""
    listed = [
        t for t in data.triples("with", split) if {s.text for s in t.left_support} & {s.text for s in t.right_support}
    ]
    return data.triples("without", split) + listed


def rebuild(
    name: str, encoder: Encoder | str, credits: list[str], train: list[Triple], dev: list[Triple], extra: list[Triple]
) -> None:
    folder = SHIPPED / f"verifier-{name}"
    model = train_verifier(train, dev, folder, encoder=encoder, extra=extra).model
    sizes = f"{len(train):,} triples with support, {len(extra):,} without, and {len(dev):,} to calibrate on"
    replace(model, manifest=replace(model.manifest, data=[sizes, *credits])).save(folder)


def main() -> None:
    english = data.triples_in("en", "train"), data.triples_in("en", "dev"), extra_triples("en", data.SOURCES["en"])
    rebuild("en", corpora.encoder("en"), data.CREDITS, *english)
    rebuild("en-plain", NO_ENCODER, data.CREDITS, *english)
    # The two Chinese sets have the same groups.
    chinese = chinese_triples("train"), chinese_triples("dev"), extra_triples("zh", ("without",))
    rebuild("zh-plain", NO_ENCODER, [moedict.CREDIT], *chinese)
