"""The audit's two small networks, over a frozen encoder's vectors. Their card is docs/models/audit.md.

The first tells of two terms whether they mean the same, the opposite or something else. The second reads the first's
verdicts on a whole set, and tells whether a given split of the set parts two senses.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import JaroWinkler, LCSseq, Levenshtein, Postfix, Prefix

Floats = NDArray[np.float32]
TermPair = tuple[str, str]

MODEL_FILE = Path(__file__).with_name("model.npz")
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


def candidate_sides(similarity: Floats) -> tuple[Floats, Floats]:
    """Ways to split sets of n terms, as masks (sets, splits, n) of each side. A term on neither side is the bridge.

    Terms are lined up along the main axis of their similarities, and the line is cut at each place. A bridge lies
    between its senses, so it is the term at the cut.
    """
    n = similarity.shape[1]
    centring = np.eye(n, dtype=np.float32) - 1 / n
    axis = np.linalg.eigh(centring @ similarity @ centring)[1][:, :, -1]
    ranks = axis.argsort(1).argsort(1)[:, None, :]
    cuts = np.array([(at, at + 1) for at in range(1, n - 1)] + [(at, at) for at in range(2, n - 1)])
    return (ranks < cuts[:, :1]).astype(np.float32), (ranks >= cuts[:, 1:]).astype(np.float32)


def split_features(matrices: Floats, shapes: Floats, left: Floats, right: Floats) -> Floats:
    """(sets, splits, features), from likenesses (sets, kinds, n, n), terms' shapes (sets, n, 4) and the sides."""
    bridge = 1 - left - right
    apart = 1 - np.eye(left.shape[2], dtype=np.float32)

    def mean(rows: Floats, columns: Floats) -> Floats:
        total = ((rows[:, None] @ (matrices * apart)) * columns[:, None]).sum(3).swapaxes(1, 2)
        return total / np.maximum(((rows @ apart) * columns).sum(2, keepdims=True), 1)

    def either(first: Floats, second: Floats) -> list[Floats]:
        return [np.minimum(first, second), np.maximum(first, second)]

    across = (left[..., None] * right[:, :, None, :] > 0)[:, :, None]
    highest = np.where(across, matrices[:, None], -9).max((3, 4))
    sizes = [side.sum(2, keepdims=True) for side in (left, right)]
    return np.concatenate(
        [
            mean(left, right),
            highest,
            *either(mean(left + bridge, left + bridge), mean(right + bridge, right + bridge)),
            *either(mean(left, bridge), mean(right, bridge)),
            *either(left @ shapes / sizes[0], right @ shapes / sizes[1]),
            bridge @ shapes,
            *either(*map(np.log, sizes)),
            bridge.sum(2, keepdims=True),
        ],
        axis=2,
    )


def _shape(term: str) -> tuple[float, ...]:
    return term[0].isupper(), term.isupper(), " " in term, min(len(term), 30) / 10


class Judge:
    """The two networks, for the terms that have vectors."""

    def __init__(self, vectors: TermVectors, weights: Mapping[str, Any] | None = None) -> None:
        self.vectors = vectors
        self.weights = dict(np.load(MODEL_FILE) if weights is None else weights)
        self.axes: Floats = self.weights["axes"].astype(np.float32)
        self.affixes: list[str] = list(map(str, self.weights["affixes"]))

    def knows(self, terms: Sequence[str]) -> bool:
        """Whether all these terms have vectors."""
        return all(term.lower() in self.vectors.rows for term in terms)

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
            rows, columns = (side.tolist() for side in np.triu_indices(n, 1))
            step = max(1, 200_000 // n**3)
            for start in range(0, len(all_places), step):
                places = all_places[start : start + step]
                pairs = [
                    (sets[p][row], sets[p][column]) for p in places for row, column in zip(rows, columns, strict=True)
                ]
                odds = self.relations(pairs)[:, SAME].reshape(len(places), -1).clip(-8, 8)
                vectors = self.vectors.of([term for p in places for term in sets[p]]).reshape(len(places), n, -1)
                matrices = np.ones((len(places), 3, n, n), np.float32)
                for kind, values in enumerate((1 / (1 + np.exp(-odds)), odds / 4)):
                    matrices[:, kind, rows, columns] = matrices[:, kind, columns, rows] = values
                matrices[:, 2] = vectors @ vectors.swapaxes(1, 2)
                left, right = candidate_sides(matrices[:, 0] + matrices[:, 2])
                shapes = np.array([[_shape(term) for term in sets[p]] for p in places], np.float32)
                yield places, split_features(matrices, shapes, left, right), left, right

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
