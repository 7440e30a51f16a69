"""SYNET: sentence vectors (section 3.1), the auxiliary task (3.2), the mention encoder (3.3) and the loss (3.5).

Shapes: n triples, b bags each (left, right, and perhaps their decoys), l sentences a bag, vectors of d_c.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from synet.verifier.synet.examples import Examples
from synet.verifier.synet.matching import Matching, masked_softmax
from synet.verifier.synet.sentences import SentenceEncoder
from synet.verifier.synet.settings import Settings

SENTENCE, TERM, BRIDGE = range(3)


class TripleModel(nn.Module):
    """A classifier of triples over a sentence encoder. `forward` takes a batch and gives logits, (n, 2)."""

    def __init__(self, settings: Settings, encoder: SentenceEncoder) -> None:
        super().__init__()
        self.settings, self.encoder = settings, encoder
        self.dropout = nn.Dropout(settings.dropout)
        self.sentence = nn.Linear(encoder.width, settings.width)
        self.mention = nn.Linear(encoder.width, settings.width)

    def embed(self, batch: Examples) -> Tensor:
        """(n, b, l, 3, d_c): v_s = tanh(W_s h_s + b_s), and v_m = tanh(W_m mean(h_t) + b_m) for term and bridge."""
        states = self.dropout(self.encoder(batch.sentences))
        vectors = torch.cat([self.sentence(states[:, :TERM]), self.mention(states[:, TERM:])], 1).tanh()
        return vectors.index_select(0, batch.bags.clamp(min=0).flatten()).unflatten(0, batch.bags.shape)

    def loss(self, batch: Examples) -> Tensor:
        return cross_entropy(self(batch), batch.labels)


class Reading(NamedTuple):
    """All that SYNET makes of a batch."""

    logits: Tensor
    """(n, 2): whether left and right are synonyms."""
    attention: Tensor
    """(n, b, l): the weight α of each sentence."""
    summaries: Tensor
    """(n, b, 3, d_c): V_S = Σ αᵏ V_sᵏ for each bag. Its last two parts are V_mi and V_mb."""


class Synet(TripleModel):
    """The whole model of the paper's figure 4."""

    def __init__(self, settings: Settings, encoder: SentenceEncoder) -> None:
        super().__init__(settings, encoder)
        self.relation = nn.Parameter(torch.randn(3 * settings.width) * 0.02)  # v_r
        self.auxiliary = nn.Linear(3 * settings.width, 2)  # W_o and b_o
        self.gate = nn.Parameter(torch.zeros(settings.width))  # g̃
        self.matching = Matching(settings)

    def read(self, batch: Examples) -> Reading:
        """α = softmax(V_s · v_r), with V_s = [v_s ⊕ v_mi ⊕ v_mb];  V_m = g ⊙ V_mb + (1 − g) ⊙ V_mi, g = σ(g̃)"""
        vectors, mask = self.embed(batch), batch.mask
        scores = vectors.flatten(-2) @ self.relation
        attention = masked_softmax(torch.zeros_like(scores) if self.settings.auxiliary == "none" else scores, mask)
        summaries = (attention[..., None, None] * vectors).sum(2)
        gate = self.gate.sigmoid()
        mentions = gate * summaries[:, :2, BRIDGE] + (1 - gate) * summaries[:, :2, TERM]
        bags = vectors[:, :2, :, BRIDGE if self.settings.bags == "bridge" else TERM]
        return Reading(self.matching(mentions, bags, mask[:, :2]), attention, summaries)

    def forward(self, batch: Examples) -> Tensor:
        return self.read(batch).logits

    def loss(self, batch: Examples) -> Tensor:
        """The mean of L_mm + L_aux, where L_aux = −Σ log softmax(W_o V_S + b_o)[the bag's label]."""
        reading = self.read(batch)
        loss = cross_entropy(reading.logits, batch.labels)
        if self.settings.auxiliary == "none":
            return loss
        log_probabilities = self.auxiliary(reading.summaries.flatten(-2)).log_softmax(-1)  # (n, b, 2)
        correct = torch.cat([log_probabilities[:, :2, 1], log_probabilities[:, 2:, 0]], 1)
        return loss - (correct * batch.mask.any(-1)).sum(1).mean()
