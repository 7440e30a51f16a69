"""The labelled triples, groups and known pairs that the verifiers and the linker learn from and are scored on."""

import json
from functools import cache
from pathlib import Path

from recipes import DATA, RUNS, corpora, moedict
from synet.core.files import open_text
from synet.dataset.building import build_dataset
from synet.formats.dumps.json_groups import read_group_splits
from synet.records import Triple
from synet.verifier.triples import read_triples

SOURCES = {"en": ("wikidata", "wordnet"), "zh": ("with", "without")}
CORPORA = {"en": "wiki", "zh": "moedict"}
CREDITS = ["WordNet 3.0's nouns (train)", "Wikidata's aliases (train)", "sentences from English Wikipedia"]
FOLDER = RUNS / "verifier"


@cache
def triples(source: str, split: str) -> list[Triple]:
    if source in SOURCES["en"]:
        return read_triples(DATA / "triples" / f"{source}-{split}.jsonl.xz")
    return read_triples(chinese_dataset(source) / f"{split}.jsonl")


def triples_in(language: str, split: str) -> list[Triple]:
    return [triple for source in SOURCES[language] for triple in triples(source, split)]


@cache
def named_groups(source: str, split: str) -> dict[str, list[str]]:
    """One split's groups, by id."""
    english = source in SOURCES["en"]
    path = DATA / "triples" / f"{source}-groups.jsonl.xz" if english else chinese_dataset(source) / "groups.jsonl"
    with open_text(path) as stream:
        return {group["id"]: group["terms"] for group in map(json.loads, stream) if group["split"] == split}


def groups(source: str, split: str) -> list[list[str]]:
    return list(named_groups(source, split).values())


def known_pairs(source: str, split: str) -> list[list[str]]:
    """A random spanning tree of each group."""
    text = (DATA / "triples" / f"{source}-{split}-pairs.tsv").read_text(encoding="utf-8")
    return [line.split("\t") for line in text.splitlines()]


@cache
def barred_bridges(language: str) -> set[str]:
    """Nothing is learned from a triple whose bridge a dev or test triple has."""
    return {triple.bridge.lower() for split in ("dev", "test") for triple in triples_in(language, split)}


def chinese_dataset(source: str) -> Path:
    """The folder of the triples from the dictionary, which are built at the first call.

    One alias list often holds all three terms of a positive triple, so there are two sets: `with` such sentences and
    `without` them. A pair is rarely named twice in a dictionary, so one support sentence is enough.
    """
    if not (FOLDER / "without" / "groups.jsonl").exists():
        aliases, corpus = moedict.alias_groups(moedict.read_senses()), corpora.corpus("moedict")
        build_dataset(aliases, corpus, FOLDER / "with", min_support=1, held_out=0.2)
        splits = read_group_splits(FOLDER / "with" / "groups.jsonl")  # a group is in the same split of both sets
        build_dataset(
            aliases,
            corpus,
            FOLDER / "without",
            min_support=1,
            shared_sentences=False,
            held_out=0.2,
            concept_splits=splits,
        )
    return FOLDER / source
