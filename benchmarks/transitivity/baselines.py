"""The baselines of SYNET's section 4.2. They share its sentence encoders, so that only the matching differs."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cosine_similarity

from synet.records import Support
from synet.vectors import Vectors
from synet.verifier.synet.examples import Examples, Sentences
from synet.verifier.synet.matching import masked_softmax
from synet.verifier.synet.model import BRIDGE, TERM, TripleModel
from synet.verifier.synet.sentences import SentenceEncoder
from synet.verifier.synet.settings import Settings


class WordVectors(SentenceEncoder):
    """Reads no sentence: a mention's state is its own word vector, or else the mean of its words' vectors."""

    def __init__(self, settings: Settings, vectors: Vectors) -> None:
        super().__init__(settings)
        self.vectors, self.width = vectors, vectors.matrix.shape[1]

    def prepare(self, supports: Sequence[Support]) -> Sentences:
        mentions = [one.text[start:end] for one in supports for start, end in (one.first, one.first, one.second)]
        found = {mention: self._vector(mention) for mention in set(mentions)}
        states = np.array([found[mention] for mention in mentions], np.float16)
        return {"states": torch.from_numpy(states).view(len(supports), 3, -1)}

    def _vector(self, term: str) -> np.ndarray:
        for parts in ([term], term.replace("-", " ").split(), term):
            if rows := [row for row in map(self.vectors.find, parts) if row is not None]:
                return self.vectors.unit[rows].mean(0) * self.width**0.5 / 2
        return np.zeros(self.width)


def mean_over_bags(vectors: Tensor, mask: Tensor) -> Tensor:
    """(n, 2, l, d) to (n, 2, d)."""
    return (vectors * mask[..., None]).sum(2) / mask.sum(2, keepdim=True)


def perceptron(*widths: int, dropout: float) -> nn.Sequential:
    layers = []
    for inputs, outputs in pairwise(widths):
        layers += [nn.Linear(inputs, outputs), nn.ReLU(), nn.Dropout(dropout)]
    return nn.Sequential(*layers[:-2])


def as_logits(scores: Tensor) -> Tensor:
    """(n,) log odds to (n, 2)."""
    return torch.stack([torch.zeros_like(scores), scores], -1)


class Concatenation(TripleModel):
    """The rows Word2vec, BiLSTM and BERT: a perceptron over [V_i ⊕ V_j], each the mean of its term's mentions."""

    def __init__(self, settings: Settings, encoder: SentenceEncoder) -> None:
        super().__init__(settings, encoder)
        self.head = perceptron(2 * settings.width, 2 * settings.width, 2, dropout=settings.dropout)

    def forward(self, batch: Examples) -> Tensor:
        terms = mean_over_bags(self.embed(batch)[..., TERM, :], batch.mask)
        return (self.head(terms.flatten(1)) + self.head(terms.flip(1).flatten(1))) / 2


class SynonymNet(TripleModel):
    """Zhang et al. 2019: bilateral matching of two terms' contexts, with a leaky unit, and then a cosine.

    Each context attends over the other term's contexts and the leaky unit. A context counts for as much as its
    strongest match. Both losses only rank, so the threshold is learned apart, passing no gradient back.
    """

    MARGIN = 0.75
    SHARPNESS = 5

    def __init__(self, settings: Settings, encoder: SentenceEncoder, *, triplet: bool) -> None:
        super().__init__(settings, encoder)
        self.triplet = triplet
        self.match = nn.Parameter(torch.eye(settings.width) / settings.width**0.5)
        self.leak = nn.Parameter(torch.zeros(settings.width))
        self.threshold = nn.Parameter(torch.tensor(0.5))

    def similarity(self, first: Tensor, first_mask: Tensor, second: Tensor, second_mask: Tensor) -> Tensor:
        """Two bags of contexts, (n, l, d), to (n,)."""
        return cosine_similarity(
            self._gather(first, first_mask, second, second_mask, self.match),
            self._gather(second, second_mask, first, first_mask, self.match.T),
        )

    def _gather(self, own: Tensor, own_mask: Tensor, other: Tensor, other_mask: Tensor, match: Tensor) -> Tensor:
        contexts = torch.cat([own, self.leak.expand(len(own), 1, -1)], 1)
        mask = torch.cat([own_mask, own_mask.new_ones(len(own), 1)], 1)
        weights = masked_softmax((contexts @ match @ other.mT).mT, mask[:, None])  # (n, other's, own and leak)
        informativeness = (weights * other_mask[..., None]).amax(1)[:, :-1]
        return (informativeness[..., None] * own).sum(1)

    def forward(self, batch: Examples) -> Tensor:
        contexts, mask = self.embed(batch)[..., TERM, :], batch.mask
        cosines = self.similarity(contexts[:, 0], mask[:, 0], contexts[:, 1], mask[:, 1])
        return as_logits(self.SHARPNESS * (cosines - self.threshold))

    def loss(self, batch: Examples) -> Tensor:
        contexts, mask, labels = self.embed(batch)[..., TERM, :], batch.mask, batch.labels.float()
        left, right = (contexts[:, 0], mask[:, 0]), (contexts[:, 1], mask[:, 1])
        cosines = self.similarity(*left, *right)
        if self.triplet:  # left, its synonym right, and the right term of another triple
            strangers = self.similarity(*left, *(part.roll(1, 0) for part in right))
            ranking = labels * (strangers - cosines + self.MARGIN).relu()
        else:
            ranking = labels * (1 - cosines) ** 2 / 4 + (1 - labels) * (cosines - self.MARGIN).relu() ** 2
        scores = self.SHARPNESS * (cosines.detach() - self.threshold)
        return ranking.mean() + binary_cross_entropy_with_logits(scores, labels)


class SynSetMine(TripleModel):
    """Shen et al. 2019: a term belongs in a set S by as much as q(S ∪ {term}) exceeds q(S), where q(S) = g(pool φ).

    The score is the mean for adding left to {bridge, right}, and right to {bridge, left}.
    """

    def __init__(self, settings: Settings, encoder: SentenceEncoder, *, mean: bool) -> None:
        super().__init__(settings, encoder)
        self.mean = mean
        self.member = nn.Sequential(nn.Linear(settings.width, 250), nn.ReLU())
        self.scorer = perceptron(250, 250, 500, 250, 1, dropout=settings.dropout)

    def forward(self, batch: Examples) -> Tensor:
        vectors = self.embed(batch)
        terms, bridges = (self.member(mean_over_bags(vectors[..., part, :], batch.mask)) for part in (TERM, BRIDGE))
        pairs = terms + bridges
        grown = pairs + terms.flip(1)
        if self.mean:
            pairs, grown = pairs / 2, grown / 3
        return as_logits((self.scorer(grown) - self.scorer(pairs)).mean((1, 2)))
