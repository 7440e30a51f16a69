"""The audit's two small networks, over a frozen encoder's vectors. Their card is docs/models/audit.md.

The first tells of two terms whether they mean the same, the opposite or something else. The second reads the first's
verdicts on a whole set and its wording, and tells whether a given split of the set parts two senses.
"""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import Postfix, Prefix

from synet.auditing.splits import Floats, candidate_sides, shape, split_features, word_table, wording
from synet.models import shipped
from synet.models.columns import either_side
from synet.models.spelling import Spellings, spell

TermPair = tuple[str, str]

SAME, OPPOSITE, OTHER = range(3)
SPELLING = (
    *("bigrams", "words", "within", "inside", "initials", "in_order", "prefix", "suffix", "last", "edit_share"),
    *("order_share", "size", "size_ratio", "single_low", "single_high", "digits_low", "digits_high"),
)
_BATCH = 8192


class Split(NamedTuple):
    """A set's likeliest parting into two senses. A bridge belongs to both."""

    probability: float
    left: tuple[str, ...]
    right: tuple[str, ...]
    bridge: str | None


@dataclass(frozen=True)
class TermVectors:
    """Unit vectors of terms, which the encoder takes in lower case."""

    rows: Mapping[str, int]
    matrix: Floats

    @classmethod
    def encode(cls, terms: Sequence[str], encoder: Any) -> "TermVectors":
        distinct = list(dict.fromkeys(term.lower() for term in terms))
        return cls({term: row for row, term in enumerate(distinct)}, encoder.embed(distinct))

    def of(self, terms: Sequence[str]) -> Floats:
        return self.matrix[[self.rows[term.lower()] for term in terms]]


def words_of(term: str) -> list[str]:
    return re.findall(r"[^\W_]+", term.lower()) or [term]


def differing_words(first: str, second: str) -> TermPair | None:
    """`high` and `low` for *high tide* and *low tide*: the one word in which two phrases differ."""
    left, right = words_of(first), words_of(second)
    different = [pair for pair in zip(left, right, strict=False) if pair[0] != pair[1]]
    return different[0] if len(left) == len(right) > 1 and len(different) == 1 else None


def affix_change(first: str, second: str) -> str:
    """`hyper-/hypo-` for *hyperactive* and *hypoactive*: how two terms differ at one end of a common stem."""
    ends = spell(first).letters, spell(second).letters
    front, back = Prefix.similarity(*ends), Postfix.similarity(*ends)
    if back >= 4 and back >= front:
        return "/".join(sorted(word[:-back] + "-" for word in ends))
    return "/".join(sorted("-" + word[front:] for word in ends)) if front >= 3 else ""


def spelling_features(pairs: Sequence[TermPair], affixes: Sequence[str]) -> Floats:
    """(pairs, `SPELLING` and then the affixes), the same whichever term comes first."""
    rows: dict[str, int] = {}
    ends = np.array([[rows.setdefault(term, len(rows)) for term in pair] for pair in pairs]).T
    terms = Spellings(rows)
    short, long = np.sort(terms.sizes[ends], axis=0)
    columns = terms.overlap(*ends) | {"size": np.minimum(short, 20) / 10, "size_ratio": short / np.maximum(long, 1)}
    columns |= either_side("single", *terms.shapes["words"][ends] == 1)
    columns |= either_side("digits", *terms.shapes["digits"][ends])
    places = {affix: place for place, affix in enumerate(affixes)}
    changed = np.zeros((len(pairs), len(affixes) + 1), np.float32)
    changed[np.arange(len(pairs)), [places.get(affix_change(*pair), -1) for pair in pairs]] = 8
    return np.column_stack([*(2 * columns[name] for name in SPELLING), changed[:, :-1]]).astype(np.float32)


def pair_features(first: Any, second: Any, spelling: Any, axes: Any, library: Any = np) -> Any:
    """Where two vectors agree and differ along learned axes, their cosine, and the spelling. NumPy or PyTorch.

    Antonyms agree on most axes and are opposed on a few, which the encoder's own coordinates do not show.
    """
    one, other = library.tanh(first @ axes), library.tanh(second @ axes)
    cosine = (first * second).sum(1)[:, None]
    return library.hstack([one * other, abs(one - other), 4 * cosine, spelling])


class Judge:
    """The two networks, for the terms that have vectors."""

    def __init__(self, vectors: TermVectors, weights: Mapping[str, Any] | None = None) -> None:
        self.vectors = vectors
        self.weights = shipped("audit").weights if weights is None else weights
        self.axes: Floats = self.weights["axes"].astype(np.float32)
        self.affixes: list[str] = list(map(str, self.weights["affixes"]))

    def _run(self, network: str, values: Floats) -> Floats:
        layers = sum(name.startswith(f"{network}.weight") for name in self.weights)
        for layer in range(layers):
            weight, bias = (self.weights[f"{network}.{part}{layer}"].astype(np.float32) for part in ("weight", "bias"))
            values = (np.maximum(values, 0) if layer else values) @ weight + bias
        return values

    def relations(self, pairs: Sequence[TermPair]) -> Floats:
        """(pairs, 3): the log odds of SAME, OPPOSITE and OTHER, each against the other two."""
        logits = np.zeros((len(pairs), 3), np.float32)
        for start in range(0, len(pairs), _BATCH):
            batch = pairs[start : start + _BATCH]
            first, second = (self.vectors.of([pair[side] for pair in batch]) for side in (0, 1))
            features = pair_features(first, second, spelling_features(batch, self.affixes), self.axes)
            logits[start : start + _BATCH] = self._run("pair", features)
        return logits - np.logaddexp(np.roll(logits, 1, axis=1), np.roll(logits, 2, axis=1))

    def candidates(self, sets: Sequence[Sequence[str]]) -> Iterator[tuple[list[int], Floats, Floats, Floats]]:
        """For each batch of sets of one size, three or more: their places, their splits' features, and the sides."""
        by_size = defaultdict(list)
        for place, terms in enumerate(sets):
            if len(terms) > 2:
                by_size[len(terms)].append(place)
        for n, all_places in by_size.items():
            step = max(1, 100_000 // n**3)
            for start in range(0, len(all_places), step):
                places = all_places[start : start + step]
                matrices, shapes, words = self._describe([sets[place] for place in places])
                left, right = candidate_sides(matrices[:, 0] + matrices[:, 1])
                yield places, split_features(matrices, shapes, words, left, right), left, right

    def _describe(self, sets: Sequence[Sequence[str]]) -> tuple[Floats, Floats, Floats]:
        """Of sets of n terms: the terms' likenesses (sets, kinds, n, n), and their shapes and words (sets, n, …)."""
        n = len(sets[0])
        rows, columns = np.triu_indices(n, 1)
        pairs = [pair for terms in sets for pair in itertools.combinations(terms, 2)]
        odds = self.relations(pairs)[:, SAME].clip(-8, 8)
        vectors = self.vectors.of([term for terms in sets for term in terms]).reshape(len(sets), n, -1)
        cosines = (vectors @ vectors.swapaxes(1, 2))[:, rows, columns].ravel()
        likenesses = np.column_stack([1 / (1 + np.exp(-odds)), cosines, odds / 4, [wording(*pair) for pair in pairs]])
        by_set = likenesses.reshape(len(sets), len(rows), -1).swapaxes(1, 2)
        matrices = np.ones((*by_set.shape[:2], n, n), np.float32)
        matrices[..., rows, columns] = matrices[..., columns, rows] = by_set
        looks = np.array([[shape(term) for term in terms] for terms in sets], np.float32)
        shapes = np.concatenate([looks, vectors @ self.weights["topics"]], axis=2)
        return matrices, shapes, np.array([word_table(terms) for terms in sets])

    def splits(self, sets: Sequence[Sequence[str]]) -> list[Split | None]:
        """The likeliest split of each set. A set of fewer than three terms has none."""
        found: list[Split | None] = [None] * len(sets)
        for places, features, left, right in self.candidates(sets):
            odds = self._run("split", features)[..., 0]
            for row, (place, best) in enumerate(zip(places, odds.argmax(1), strict=True)):
                masks = left[row, best], right[row, best], 1 - left[row, best] - right[row, best]
                one, other, bridge = (tuple(t for t, on in zip(sets[place], mask, strict=True) if on) for mask in masks)
                found[place] = Split(float(1 / (1 + np.exp(-odds[row, best]))), one, other, next(iter(bridge), None))
        return found
