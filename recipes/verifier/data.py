"""The labelled triples, groups and corpora that the verifiers learn from and are scored on."""

import json
import os
from functools import cache
from pathlib import Path

from recipes import DATA, RUNS, chinese_triples
from synet.core.files import open_text
from synet.corpus import Corpus, build_corpus
from synet.records import Triple
from synet.verifier.triples import read_triples

SOURCES = {"en": ("wikidata", "wordnet"), "zh": ("with", "without")}
FOLDER = RUNS / "verifier"
CACHE = FOLDER / "cache"


@cache
def triples(source: str, split: str) -> list[Triple]:
    if source in SOURCES["en"]:
        return read_triples(DATA / "triples" / f"{source}-{split}.jsonl.xz")
    return read_triples(_chinese() / source / f"{split}.jsonl")


def triples_in(language: str, split: str) -> list[Triple]:
    return [triple for source in SOURCES[language] for triple in triples(source, split)]


def groups(source: str, split: str) -> list[list[str]]:
    english = source in SOURCES["en"]
    path = DATA / "triples" / f"{source}-groups.jsonl.xz" if english else _chinese() / source / "groups.jsonl"
    with open_text(path) as stream:
        return [group["terms"] for group in map(json.loads, stream) if group["split"] == split]


@cache
def barred_bridges(language: str) -> set[str]:
    """Nothing is learned from a triple whose bridge a dev or test triple has."""
    return {triple.bridge.lower() for split in ("dev", "test") for triple in triples_in(language, split)}


@cache
def corpus(language: str) -> Corpus:
    """`SYNET_WIKIPEDIA` may name a corpus of data/wikipedia that is already built."""
    if language == "zh":
        return Corpus(_chinese() / "corpus")
    built = os.environ.get("SYNET_WIKIPEDIA")
    return Corpus(built) if built else build_corpus([DATA / "wikipedia"], FOLDER / "wikipedia")


def _chinese() -> Path:
    if not (chinese_triples.FOLDER / "without" / "groups.jsonl").exists():
        chinese_triples.main()
    return chinese_triples.FOLDER
