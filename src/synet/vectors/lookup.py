"""Looking up the terms most like a given one, by cosine, by intimacy or by the learned ranker."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

import numpy as np

from synet.core.errors import InputError, SynetError
from synet.core.files import StrPath
from synet.text.languages import get_language
from synet.text.words import are_variants
from synet.vectors import Vectors, read_vectors
from synet.vectors.neighbours import TOP, NeighbourCache, Neighbours
from synet.vectors.neighbours.intimacy import Intimacy, pair_cosines

if TYPE_CHECKING:
    from synet.vectors.ranker import Ranking

Method = Literal["cosine", "intimacy", "learned"]
_Ranked = tuple[np.ndarray, np.ndarray]
"""The rows of a term's candidates and their scores, best first."""


@dataclass(frozen=True, slots=True)
class Match:
    """A term in a list. Its score is a cosine, an intimacy or a probability, according to the method."""

    term: str
    score: float


@dataclass(frozen=True, slots=True)
class SimilarTerms:
    """The answer for one term."""

    term: str
    found_as: str | None
    """The vocabulary's spelling of the term, or None if the term has no vector."""
    similar: tuple[Match, ...] = ()
    variants: tuple[str, ...] = ()
    """Inflections, cases and hyphenations of the term that were taken out of `similar`."""


class Similar:
    """Lists and pair scores over one vocabulary. Intimacy compares lists of `n` neighbours."""

    def __init__(
        self,
        vectors: Vectors,
        neighbours: Neighbours | None = None,
        ranking_folder: Path | None = None,
        *,
        n: int = TOP,
        intimacy: Intimacy | None = None,
    ) -> None:
        self.vectors, self.intimacy = vectors, intimacy or Intimacy()
        self._neighbours, self._ranking_folder, self._n = neighbours, ranking_folder, n
        self.default_method: Method = "learned" if ranking_folder else "intimacy"

    @classmethod
    def open(
        cls,
        source: StrPath,
        *,
        language: str | None = None,
        encoding: str | None = None,
        n: int = TOP,
        intimacy: Intimacy | None = None,
    ) -> "Similar":
        """Open a project's folder or a vectors file. A file's `language` is guessed from its terms unless given."""
        if not Path(source).is_dir():
            read = read_vectors(source, encoding=encoding)
            return cls(Vectors(read.terms, read.matrix, language or read.language), n=n, intimacy=intimacy)
        derived = Path(source, "derived")
        if not (derived / "vectors" / "terms.json").exists():
            remedy = "Name a vectors file, or run synet mine on a corpus that is large enough for vectors."
            raise InputError(source, f"this folder holds no project with vectors. {remedy}")
        neighbours = Neighbours.load(derived / "neighbours") if (derived / "neighbours/scores.npy").exists() else None
        ranking = derived / "ranking" if (derived / "ranking/ranking.json").exists() else None
        return cls(Vectors.load(derived / "vectors"), neighbours, ranking, n=n, intimacy=intimacy)

    def lookup(
        self,
        terms: str | Iterable[str],
        *,
        method: Method | None = None,
        top: int = 10,
        variants: bool | None = None,
        same_part_of_speech: bool | None = None,
    ) -> list[SimilarTerms]:
        """Each term's `top` most similar terms, best first. A term without a vector gets an empty list.

        Unless told otherwise, `learned` lists variants apart, and `intimacy` keeps to the term's parts of speech.
        """
        method = self._checked(method)
        if top < 1:
            raise SynetError(f"Cannot list {top} terms. Ask for one or more.")
        variants = method != "learned" if variants is None else variants
        same_part = method == "intimacy" if same_part_of_speech is None else same_part_of_speech
        terms = [terms] if isinstance(terms, str) else list(terms)
        found = [self.vectors.find(term) for term in terms]
        rows = np.array(sorted({row for row in found if row is not None}), np.intp)
        ranked = dict(zip(rows.tolist(), self._rank(rows, method, top) if len(rows) else (), strict=True))
        return [
            SimilarTerms(term, None) if row is None else self._answer(term, row, ranked[row], top, variants, same_part)
            for term, row in zip(terms, found, strict=True)
        ]

    def score(self, pairs: Iterable[Sequence[str]], *, method: Method | None = None) -> np.ndarray:
        """A score for each pair of terms. Cosine and intimacy give NaN where a term has no vector."""
        method, couples = self._checked(method), [(left, right) for left, right in pairs]
        if method == "learned":
            return self.ranking.score(couples)
        rows = np.array([[self.vectors.find(term) for term in pair] for pair in couples], float).reshape(-1, 2)
        known = ~np.isnan(rows).any(axis=1)
        left, right = rows[known].astype(np.intp).T
        scores = np.full(len(rows), np.nan, np.float32)
        if method == "cosine":
            scores[known] = pair_cosines(self.vectors.unit, left, right)
        else:
            scores[known] = self.intimacy.between(self._lists, left, right)
        return scores

    @cached_property
    def ranking(self) -> "Ranking":
        """The project's ranking or, for bare vectors, one that is built now."""
        from synet.vectors.ranker import Ranking

        return Ranking.load(self._ranking_folder) if self._ranking_folder else Ranking.of(self.vectors)

    @cached_property
    def _lists(self) -> NeighbourCache:
        return NeighbourCache(self.vectors.unit, self._n, self._neighbours)

    def _checked(self, method: Method | None) -> Method:
        if method is not None and method not in get_args(Method):
            raise SynetError(f"There is no method {method!r}. Choose one of {', '.join(get_args(Method))}.")
        return method or self.default_method

    def _rank(self, rows: np.ndarray, method: Method, top: int) -> Iterable[_Ranked]:
        if method == "learned":
            return self.ranking.rank(rows)
        lists = self._lists if top <= self._n else NeighbourCache(self.vectors.unit, top, self._neighbours)
        ids = lists.fetch(rows)
        if method == "cosine":
            return zip(ids, lists.scores[rows], strict=True)
        scores = self.intimacy.of_neighbours(lists, rows)
        order = np.argsort(-scores, axis=1)
        return zip(np.take_along_axis(ids, order, 1), np.take_along_axis(scores, order, 1), strict=True)

    def _answer(self, term: str, row: int, ranked: _Ranked, top: int, variants: bool, same_part: bool) -> SimilarTerms:
        spelling, language = self.vectors.terms[row], get_language(self.vectors.language)
        parts = language.roles(spelling) if same_part else 0
        matches: list[Match] = []
        set_apart = []
        for other_row, score in zip(ranked[0].tolist(), ranked[1].tolist(), strict=True):
            other = self.vectors.terms[other_row]
            if not variants and are_variants(spelling, other, language.code):
                set_apart.append(other)
            elif not same_part or parts & language.roles(other):
                matches.append(Match(other, score))
                if len(matches) == top:
                    break
        return SimilarTerms(term, spelling, tuple(matches), tuple(set_apart))
