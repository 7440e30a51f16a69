"""From a corpus to direct pairs: patterns on one branch, and vectors, neighbours and the ranker on the other."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import polars as pl

from synet.corpus import Corpus, TermStream, build_stream
from synet.corpus.support import find_support
from synet.encoder import Encoder, default_encoder
from synet.pipeline.pair_files import read_pairs, write_pairs
from synet.pipeline.settings import Settings
from synet.pipeline.stages import Stages
from synet.records import Pair
from synet.sources.definitions.naming import name_terms
from synet.sources.definitions.scanning import find_patterns
from synet.sources.definitions.scoring import score_finds
from synet.sources.neighbours import neighbour_pairs, respelled_pairs
from synet.vectors import TooLittleText, Vectors, adopt_vectors, train_vectors
from synet.vectors.neighbours import Neighbours, find_neighbours
from synet.vectors.ranker import Ranking, build_ranking, has_ranker

_FROM_STREAM = ("vectors", "neighbours", "ranking")
_LIKELY_TERM = 0.5
_SUGGESTION_SUPPORT = 4


def with_support(pairs: Sequence[Pair], corpus: Corpus, limit: int = 16) -> list[Pair]:
    """The pairs with the sentences that mention both terms, and with the rarer term's count."""
    bags = find_support(corpus, [(pair.left, pair.right) for pair in pairs], limit)
    counts = corpus.count([term for pair in pairs for term in (pair.left, pair.right)]).reshape(-1, 2).min(axis=1)
    return [replace(pair, support=bag, frequency=n) for pair, bag, n in zip(pairs, bags, counts.tolist(), strict=True)]


class Finder:
    """The stages that find pairs in one corpus. `notes` gathers what the user should know of those that did not run."""

    def __init__(self, corpus: Corpus, stages: Stages, settings: Settings) -> None:
        self.corpus, self.stages, self.settings = corpus, stages, settings
        self.notes: list[str] = []

    def find(self, known: Sequence[tuple[str, str]]) -> list[Pair]:
        if not has_ranker(self.corpus.language):
            self.notes.append(
                f"synet has no patterns or ranker for the language '{self.corpus.language}'. It uses your known "
                "synonyms, suggests the abbreviations that it finds in brackets, and makes vectors for 'synet "
                "similar'. If the corpus is English or Chinese, say so with --language."
            )
        scored = [self._from_patterns()] if self.settings.patterns else []
        likely = [(p.left, p.right) for folder in scored for p in read_pairs(folder) if p.probability >= _LIKELY_TERM]
        try:
            scored += self._from_vectors(sorted({*known, *likely}))
        except TooLittleText:
            self.stages.clear(*_FROM_STREAM)
            self.notes.append(
                "The corpus is too small for word vectors, so pairs come from patterns and known synonyms alone. "
                "Add documents, or bring vectors with --vectors."
            )
        # Read last, so that their sentences take no memory from the stages above.
        return [pair for folder in scored for pair in read_pairs(folder)]

    def _encoder(self, language: str) -> Encoder | None:
        name, device, cache = self.settings.encoder, self.settings.device, self.stages.folder / "encoder"
        if name is None:
            return default_encoder(language, device=device, cache=cache)
        fits = str(name) != "none" and language == self.corpus.language
        return Encoder.load(name, device=device, cache=cache) if fits else None

    @cached_property
    def _english_encoder(self) -> Encoder | None:
        return self._encoder("en") if self.corpus.language == "en" else None

    def _from_patterns(self) -> Path:
        corpus, stages = self.corpus, self.stages

        def scan(folder: Path) -> None:
            name_terms(find_patterns(corpus), corpus).write_parquet(folder / "finds.parquet")

        def score(folder: Path) -> None:
            write_pairs(score_finds(pl.read_parquet(finds, glob=False), corpus, self._english_encoder), folder)

        finds = stages.run("patterns", "Finding patterns", corpus.key, scan) / "finds.parquet"
        return stages.run("pairs", "Scoring pairs", [corpus.key, self.settings.stamp("encoder")], score)

    def _from_vectors(self, given: list[tuple[str, str]]) -> list[Path]:
        corpus, stages, settings = self.corpus, self.stages, self.settings

        def cut(folder: Path) -> None:
            build_stream(corpus, folder, phrases=(term for pair in given for term in pair))

        def embed(folder: Path) -> None:
            if settings.vectors:
                adopt_vectors(settings.vectors, TermStream(stream), folder)
            else:
                train_vectors(TermStream(stream), folder, reproducible=settings.reproducible)

        def search(folder: Path) -> None:
            find_neighbours(Vectors.load(vectors), folder, device=settings.device)

        def rank(folder: Path) -> None:
            encoder = self._english_encoder or self._encoder(corpus.language)
            parts = Vectors.load(vectors), Neighbours.load(neighbours), TermStream(stream)
            build_ranking(*parts, folder, encoder=encoder, pairs=given, reproducible=settings.reproducible)

        def suggest(folder: Path) -> None:
            pairs = (
                respelled_pairs(Vectors.load(vectors), Neighbours.load(neighbours)) if corpus.language == "en" else []
            )
            pairs += neighbour_pairs(Ranking.load(ranking))
            write_pairs(with_support(pairs, corpus, _SUGGESTION_SUPPORT), folder)

        stream = stages.run("stream", "Choosing terms", [corpus.key, given], cut, feeds=_FROM_STREAM)
        corpus.release()
        inputs = [stages.keys["stream"], settings.stamp("vectors"), settings.reproducible]
        vectors = stages.run("vectors", "Training vectors", inputs, embed, feeds=_FROM_STREAM[1:])
        neighbours = stages.run("neighbours", "Finding neighbours", inputs, search, feeds=_FROM_STREAM[2:])
        if not has_ranker(corpus.language):
            return []
        inputs.append(settings.stamp("encoder"))
        ranking = stages.run("ranking", "Ranking neighbours", inputs, rank, feeds=("suggestions",))
        return [stages.run("suggestions", "Gathering evidence", inputs, suggest)]
