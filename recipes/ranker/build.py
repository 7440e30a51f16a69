"""Rebuild a shipped ranker: `python -m recipes.ranker.build en` (or `zh`). It needs the extra `torch`."""

import argparse
import json
from dataclasses import replace
from itertools import chain, combinations

import numpy as np

from recipes import DATA, corpora
from recipes.ranker.labels import Labels, dictionary_relations, wordnet_relations
from recipes.ranker.trees import FOLDS, View, draw_examples, train_heads, train_trees
from synet.core.files import open_text
from synet.core.progress import show_progress
from synet.encoder import default_encoder
from synet.evaluation.ratings import read_ratings
from synet.vectors import Vectors
from synet.vectors.neighbours import find_neighbours
from synet.vectors.ranker.evidence import Evidence, assemble_evidence
from synet.vectors.ranker.head import RelationHead
from synet.vectors.ranker.model import MODELS, save_model
from synet.vectors.space import save_arrays


def rated_pairs() -> list[tuple[str, str]]:
    files = [*corpora.RATINGS.glob("*.txt"), *corpora.RATINGS.glob("antonyms/*.test")]
    return [(pair.left, pair.right) for file in files for pair in read_ratings(file)]


def english_labels() -> Labels:
    relations = wordnet_relations(corpora.WORDNET)
    with open_text(DATA / "triples" / "wikidata-groups.jsonl.xz") as lines:
        aliases = [group["terms"] for group in map(json.loads, lines) if group["split"] == "train"]
    relations["synonym"] = chain(relations["synonym"], *(combinations(terms, 2) for terms in aliases))
    return Labels.of(relations, rated_pairs())


def chinese_labels() -> Labels:
    from recipes.chinese_triples import alias_groups, read_senses

    relations = dictionary_relations(DATA / "chinese" / "moedict.jsonl.xz")
    aliases = (combinations(group.terms, 2) for group in alias_groups(read_senses()))
    relations["synonym"] = chain(relations["synonym"], *aliases)
    return Labels.of(relations, rated_pairs())


def as_vectors_file(full: Evidence, size: int, encoder: bool = True) -> Evidence:
    """What the ranker would know of the most frequent terms if it had their vectors and no corpus."""
    vectors = Vectors(full.vectors.terms[:size], full.vectors.matrix[:size], full.vectors.language)
    return assemble_evidence(vectors, find_neighbours(vectors), None, full.encoded[:size] if encoder else None, None)


def english_views() -> list[View]:
    wiki, shard = corpora.evidence("wiki"), View(corpora.evidence("wiki-shard"), 4000, 1500)
    return [
        View(wiki, 14_000, 5000),
        shard,
        View(corpora.evidence("wiki-pages"), 2500, 1200),
        View(as_vectors_file(wiki, 40_000), 2000, 700),
        replace(shard, listed=800, unlisted=300, with_head=False),
        View(corpora.without_encoder("wiki-shard"), 1000, 400),
    ]


def chinese_views() -> list[View]:
    full = corpora.evidence("moedict")
    return [
        View(full, 6000, 1500),
        View(corpora.without_encoder("moedict"), 5000, 1200),
        View(as_vectors_file(full, 15_000), 700, 200),
        View(as_vectors_file(full, 15_000, encoder=False), 700, 200),
    ]


def english_heads(labels: Labels) -> list[dict[str, np.ndarray]]:
    """The relation heads, which are kept so that a stopped run need not train them again."""
    folders = [corpora.FOLDER / "heads" / str(fold) for fold in range(FOLDS + 1)]
    if not (folders[-1] / "relation_bias.npy").exists():
        heads = train_heads(corpora.evidence("wiki"), labels, default_encoder("en"))
        for folder, head in zip(folders, heads, strict=True):
            save_arrays(folder, **head)
    return [{file.stem: np.load(file) for file in sorted(folder.glob("*.npy"))} for folder in folders]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=["en", "zh"])
    language = parser.parse_args().language
    if language == "en":
        labels, views, rounds = english_labels(), english_views(), 400
        *fold_heads, head = english_heads(labels)
    else:
        labels, views, rounds, fold_heads, head = chinese_labels(), chinese_views(), 200, [], None
    heads = [RelationHead(weights) for weights in fold_heads]
    examples = [part for view in views for part in draw_examples(view, labels, heads)]
    save_model(MODELS / language, train_trees(examples, rounds), head, default_encoder(language).name)


if __name__ == "__main__":
    with show_progress():
        main()
