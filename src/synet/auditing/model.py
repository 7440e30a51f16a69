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
from rapidfuzz.distance import JaroWinkler, LCSseq, Levenshtein, Postfix, Prefix

from synet.auditing.splits import Floats, candidate_sides, shape, split_features, word_table, wording
from synet.models import shipped

TermPair = tuple[str, str]

SAME, OPPOSITE, OTHER = range(3)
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
    """`hyper-/hypo-` for *hyperactive* and *hypoactive*: how two words differ at one end of a common stem."""
    front, back = Prefix.similarity(first, second), Postfix.similarity(first, second)
    if back >= 4 and back >= front:
        return "/".join(sorted(word[:-back] + "-" for word in (first, second)))
    return "/".join(sorted("-" + word[front:] for word in (first, second))) if front >= 3 else ""


def _spelling(first: str, second: str) -> tuple[tuple[float, ...], str]:
    words = sorted((words_of(first), words_of(second)), key=lambda some: (sum(map(len, some)), some))
    (short, long), (few, many) = map("".join, words), map(set, words)
    initials = "".join(word[0] for word in words[1])
    features = (
        Levenshtein.normalized_similarity(short, long),
        JaroWinkler.similarity(short, long),
        LCSseq.similarity(short, long) / len(short),
        LCSseq.similarity(short, initials) / max(len(short), len(initials)) * (len(initials) > 1),
        short[0] == long[0] and LCSseq.similarity(short, long) == len(short),
        Prefix.similarity(short, long) / len(short),
        Postfix.similarity(short, long) / len(short),
        short == long,
        short in long,
        len(few & many) / len(few | many),
        few <= many,
        words[0][-1] == words[1][-1],
        min(len(short), 20) / 10,
        len(short) / len(long),
        len(few) == 1,
        len(many) == 1,
        short.isdigit() + long.isdigit(),
    )
    return features, affix_change(short, long)


def spelling_features(pairs: Sequence[TermPair], affixes: Sequence[str]) -> Floats:
    """(pairs, 17 + affixes), the same whichever term comes first."""
    spelling, changes = zip(*(_spelling(*pair) for pair in pairs), strict=True)
    places = {affix: place for place, affix in enumerate(affixes)}
    changed = np.zeros((len(pairs), len(affixes) + 1), np.float32)
    changed[np.arange(len(pairs)), [places.get(change, -1) for change in changes]] = 4
    return np.hstack([np.array(spelling) * 2, changed[:, :-1]], dtype=np.float32)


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
