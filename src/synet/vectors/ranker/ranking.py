"""The learned ranker at work on one vocabulary."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import expit
from Stemmer import Stemmer

from synet.core.errors import InputError
from synet.core.files import StrPath, write_atomically
from synet.core.memory import return_free_memory
from synet.core.progress import bar, note
from synet.models import Manifest
from synet.text.words import are_variants, variant_key
from synet.vectors import Vectors
from synet.vectors.neighbours import Neighbours, find_neighbours
from synet.vectors.ranker.evidence import MANY_TERMS, Evidence, gather_evidence
from synet.vectors.ranker.features import Guests, candidates, likely_pairs, pair_features
from synet.vectors.ranker.model import load_ranker, relation_head
from synet.vectors.space import load_array, plain, save_arrays

if TYPE_CHECKING:
    from synet.corpus import TermStream
    from synet.encoder import Encoder

_PAIRS_PER_BATCH = 200_000
_QUERIES_PER_BATCH = 1500
_LEAST_KEPT = 0.01


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A pair that the ranker puts forward. `left` is the more frequent term."""

    left: str
    right: str
    probability: float
    variant: bool
    """Whether the two are variants, or forms of one word that any stemmer joins (remove, removal)."""


class Ranking:
    """Gives pairs of terms the probability that a thesaurus lists them. The order of a pair never matters."""

    def __init__(self, evidence: Evidence, encoder: "Encoder | Manifest | None") -> None:
        """`encoder` gave the evidence its `encoded`. A manifest that names it will do, until a new term needs it."""
        self.evidence, self._model = evidence, load_ranker(evidence.vectors.language)
        self._encoder, self._encoding = (
            (None, encoder) if isinstance(encoder, Manifest) else (encoder, Manifest().with_encoder(encoder))
        )
        self._head = relation_head(evidence.vectors.language, self._encoding.probe)

    @classmethod
    def of(cls, vectors: Vectors) -> "Ranking":
        """A ranking for vectors that come without their corpus."""
        from synet.encoder import default_encoder

        load_ranker(vectors.language)
        note(f"Preparing the learned ranker for {len(vectors):,} terms. A project would keep this work.")
        encoder = default_encoder(vectors.language)
        evidence = gather_evidence(vectors, find_neighbours(vectors), None, encoder)
        return cls(evidence, encoder)

    @classmethod
    def load(cls, folder: StrPath, *, encoder: "Encoder | None" = None) -> "Ranking":
        """Open what `build_ranking` wrote, with the folders `vectors` and `neighbours` beside it."""
        folder = Path(folder)
        saved = json.loads((folder / "ranking.json").read_bytes())
        vectors, neighbours = Vectors.load(folder.parent / "vectors"), Neighbours.load(folder.parent / "neighbours")
        evidence = Evidence.load(folder, vectors, neighbours)
        if len(evidence.topic) != len(vectors) or len(neighbours.ids) != len(vectors):
            raise InputError(folder, "this was made from other vectors. Run synet mine again.")
        named = Manifest(encoder=saved["encoder"], revision=saved.get("revision"), probe=saved.get("probe", []))
        ranking = cls(evidence, encoder if encoder and named.encoder else _with_probe(named))
        # Another release's model leaves the evidence as good as it was, and only its own results are made anew.
        if saved["model"] == ranking._model.manifest.parts:
            ranking._best = load_array(folder, "pairs"), load_array(folder, "probabilities")
            ranking._senses = None if ranking._head is None else load_array(folder, "senses")
        return ranking

    def save(self, folder: StrPath) -> None:
        """Write the evidence and the best pairs."""
        summary = Path(folder, "ranking.json")
        summary.unlink(missing_ok=True)
        self.evidence.save(folder)
        save_arrays(folder, pairs=self._best[0], probabilities=self._best[1])
        if self._senses is not None:
            save_arrays(folder, senses=self._senses)
        with write_atomically(summary) as stream:
            encoding = {name: getattr(self._encoding, name) for name in ("encoder", "revision", "probe")}
            json.dump(encoding | {"model": self._model.manifest.parts}, stream)

    def rank(self, rows: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each of some distinct rows, its candidates' rows and their probabilities, best first."""
        for start in range(0, len(rows), _QUERIES_PER_BATCH):
            batch = rows[start : start + _QUERIES_PER_BATCH]
            queries, others = candidates(self.evidence, self._senses, batch)
            scores = self._score_rows(queries, others)
            for first, end in zip(queries.searchsorted(batch), queries.searchsorted(batch, "right"), strict=True):
                order = first + np.argsort(-scores[first:end], kind="stable")
                yield others[order], scores[order]

    def score(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """The probability of each pair. A term without a vector is judged by its spelling and the encoder alone."""
        vectors = self.evidence.vectors
        rows = {term: vectors.find(term) for pair in pairs for term in pair}
        strangers = sorted(term for term, row in rows.items() if row is None)
        rows |= {term: len(vectors) + at for at, term in enumerate(strangers)}
        left, right = np.array([[rows[term] for term in pair] for pair in pairs], np.int64).reshape(-1, 2).T
        scores = self._score_rows(left, right, Guests(strangers, self._encode(strangers)))
        return np.where(left == right, np.float32(1), scores)

    def suggestions(self, limit: int | None = None, minimum: float = 0.05) -> list[Suggestion]:
        """The most probable pairs of the whole vocabulary.

        A pair comes once, not once for each inflection. A term and a longer one that has all its words are left
        out: a search for Brahms finds Johannes Brahms already, and sendQueryParams is not sendQuery.
        """
        terms, seen = self.evidence.vectors.terms, set()
        stem = Stemmer("english").stemWord
        found: list[Suggestion] = []
        for (a, b), probability in zip(self._best[0].tolist(), self._best[1].tolist(), strict=True):
            if probability < minimum or len(found) == limit:
                break
            left, right = terms[a], terms[b]
            key = frozenset((variant_key(left), variant_key(right)))
            if key not in seen and not _one_holds_other(left, right):
                seen.add(key)
                variant = are_variants(left, right) or stem(plain(left)) == stem(plain(right))
                found.append(Suggestion(left, right, probability, variant))
        return found

    @cached_property
    def _senses(self) -> np.ndarray | None:
        encoded = self.evidence.encoded
        return None if self._head is None or encoded is None else self._head.senses(encoded)

    @cached_property
    def _best(self) -> tuple[np.ndarray, np.ndarray]:
        pairs = likely_pairs(self.evidence, self._senses)
        with bar("Ranking pairs", len(pairs)) as advance:
            scores = self._score_rows(pairs[:, 0], pairs[:, 1], advance=advance)
        order = np.argsort(-scores, kind="stable")[: (scores >= _LEAST_KEPT).sum()]
        return pairs[order], scores[order]

    def _encode(self, terms: list[str]) -> np.ndarray | None:
        if not terms or self._encoding.encoder is None:
            return None
        from synet.encoder import Encoder

        self._encoder = self._encoder or Encoder.load(self._encoding.encoder, revision=self._encoding.revision)
        return self._encoder.embed(terms)

    def _score_rows(
        self,
        left: np.ndarray,
        right: np.ndarray,
        guests: Guests | None = None,
        advance: Callable[[float], None] = lambda _: None,
    ) -> np.ndarray:
        scores = np.empty(len(left), np.float32)
        for start in range(0, len(left), _PAIRS_PER_BATCH):
            batch = slice(start, start + _PAIRS_PER_BATCH)
            features = pair_features(self.evidence, self._head, self._senses, left[batch], right[batch], guests)
            scores[batch] = expit(self._model.trees.log_odds(features))
            advance(len(scores[batch]))
        return scores


def _with_probe(named: Manifest) -> "Encoder | Manifest":
    """A ranking that an earlier release stored has only its encoder's name."""
    from synet.encoder import Encoder

    return Encoder.load(named.encoder) if named.encoder and not named.probe else named


def _one_holds_other(left: str, right: str) -> bool:
    spaced = (re.sub(r"-|(?<=[a-z])(?=[A-Z])", " ", term) for term in (left, right))
    short, long = sorted((set(plain(term).split()) for term in spaced), key=len)
    return short < long


def build_ranking(
    vectors: Vectors,
    neighbours: Neighbours,
    stream: "TermStream",
    folder: StrPath,
    *,
    encoder: "Encoder | None",
    pairs: Iterable[tuple[str, str]] = (),
    reproducible: bool = False,
) -> Ranking:
    """Gather the evidence for a vocabulary, score its likely pairs, and keep both in `folder`.

    `pairs`, such as those that patterns found, become candidates beside the ranker's own.
    """
    load_ranker(vectors.language)
    evidence = gather_evidence(vectors, neighbours, stream, encoder, pairs=pairs, reproducible=reproducible)
    ranking = Ranking(evidence, encoder)
    if len(vectors) >= MANY_TERMS:
        return_free_memory()
    ranking.save(folder)
    return ranking
