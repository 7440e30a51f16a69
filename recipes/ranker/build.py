"""The rankers for English and Chinese."""

import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, combinations

import numpy as np

from recipes import DATA, WORDNET, corpora, moedict
from recipes.ranker.labels import Labels, dictionary_relations, wordnet_relations
from recipes.ranker.trees import View, draw_examples, train_heads, train_trees
from synet.core.files import open_text
from synet.evaluation.ranking import Gold, evaluate_ranking, partners
from synet.evaluation.ratings import read_ratings
from synet.models import SHIPPED, Manifest, Model
from synet.vectors import Vectors
from synet.vectors.lookup import Similar
from synet.vectors.neighbours import find_neighbours
from synet.vectors.ranker.evidence import Evidence, assemble_evidence
from synet.vectors.ranker.head import RelationHead


def rated_pairs() -> list[tuple[str, str]]:
    files = [*corpora.RATINGS.glob("*.txt"), *corpora.RATINGS.glob("antonyms/*.test")]
    return [(pair.left, pair.right) for file in files for pair in read_ratings(file)]


def english_labels() -> Labels:
    relations = wordnet_relations(WORDNET)
    with open_text(DATA / "triples" / "wikidata-groups.jsonl.xz") as lines:
        aliases = [group["terms"] for group in map(json.loads, lines) if group["split"] == "train"]
    relations["synonym"] = chain(relations["synonym"], *(combinations(terms, 2) for terms in aliases))
    return Labels.of(relations, rated_pairs())


def chinese_labels() -> Labels:
    relations = dictionary_relations(moedict.FILE)
    aliases = (combinations(group.terms, 2) for group in moedict.alias_groups(moedict.read_senses()))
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


def gold_for(corpus: str) -> Gold:
    if corpus == "moedict":
        return Gold(*map(partners, dictionary_relations(moedict.FILE).values()))
    return Gold.read(WORDNET)


def similar_in(corpus: str) -> Similar:
    similar = Similar(*corpora.vectors(corpus))
    similar.ranking = corpora.ranking(corpus)
    return similar


def rebuild(
    corpus: str,
    labels: Labels,
    views: Sequence[View],
    heads: Sequence[dict[str, np.ndarray]],
    *,
    rounds: int,
    data: list[str],
) -> None:
    """`heads` is what `train_heads` gives, or empty. The model is scored on the test words of `corpus`."""
    language = views[0].evidence.vectors.language
    fold_heads = [RelationHead(weights) for weights in heads[:-1]]
    trees = train_trees([part for view in views for part in draw_examples(view, labels, fold_heads)], rounds)
    manifest = Manifest(language=language, data=data).with_encoder(corpora.encoder(language))
    model, folder = Model(manifest, trees, heads[-1] if heads else {}), SHIPPED / f"ranker-{language}"
    model.save(folder)
    scores = evaluate_ranking(similar_in(corpus), gold_for(corpus), ["learned"], split="test")[-1]
    figures = {f"{corpus}, test words: {name}": round(scores[name].value, 3) for name in ("p_at_1", "f_10")}
    replace(model, manifest=replace(manifest, figures=figures)).save(folder)


def main() -> None:
    labels = english_labels()
    heads = train_heads(corpora.evidence("wiki"), labels, corpora.encoder("en"))
    data = ["WordNet 3.0's relations", "Wikidata's aliases (train)", "English Wikipedia's text"]
    rebuild("wiki", labels, english_views(), heads, rounds=400, data=data)
    rebuild("moedict", chinese_labels(), chinese_views(), [], rounds=200, data=[moedict.CREDIT])
