"""The multi-perspective mention matching network (section 3.4).

Shapes: n triples, 2 sides (i and j), bags of l sentences, vectors of d_c. A mask is false for padding.
"""

import torch
from torch import Tensor, nn

from synet.verifier.synet.settings import Settings


def masked_softmax(scores: Tensor, mask: Tensor) -> Tensor:
    """A softmax over the last axis that gives padding no weight."""
    return scores.masked_fill(~mask, torch.finfo(scores.dtype).min).softmax(-1)


class BagToBag(nn.Module):
    """B2B: each bag's mentions, weighted by how well they match the other bag.

    M = Bⁱ W Bʲᵀ;  βᵢ = softmax(the mean of each row of M), βⱼ likewise by column;  V_B2B = Σ βᵏ vᵏ
    W is made symmetric, so that neither side is special.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.eye(width) / width**0.5)

    def forward(self, bags: Tensor, mask: Tensor) -> Tensor:
        """(n, 2, l, d_c) and (n, 2, l) to (n, 2, d_c)."""
        # The mean of a row of M is its mention's match with the mean of the other bag, so M is never formed.
        means = (bags * mask[..., None]).sum(2) / mask.sum(2, keepdim=True)
        others = means.flip(1) @ ((self.weight + self.weight.T) / 2)
        beta = masked_softmax((bags * others[:, :, None]).sum(-1), mask)
        return (beta[..., None] * bags).sum(2)


class MentionToBag(nn.Module):
    """M2B: an LSTM reads one side's bag with the other side's mention in its state, which is 2 d_c wide.

    h′, c = LSTM(vᵗ, [h ⊕ V_m, c]);  h = h′[:d_c] + vᵗ;  V_M2B = the last h
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.cell = nn.LSTMCell(width, 2 * width)

    def forward(self, mentions: Tensor, bags: Tensor, mask: Tensor) -> Tensor:
        """(n, 2, d_c), (n, 2, l, d_c) and (n, 2, l) to (n, 2, d_c)."""
        others = mentions.flip(1).flatten(0, 1)
        state, memory = torch.zeros_like(others), others.new_zeros(len(others), self.cell.hidden_size)
        for vectors, real in zip(bags.flatten(0, 1).unbind(1), mask.flatten(0, 1).unbind(1), strict=True):
            output, next_memory = self.cell(vectors, (torch.cat([state, others], -1), memory))
            state = torch.where(real[:, None], output[:, : state.shape[1]] + vectors, state)
            memory = torch.where(real[:, None], next_memory, memory)
        return state.view_as(mentions)


class Matching(nn.Module):
    """o = W join(V_M2M, Vⁱ_B2B, Vʲ_B2B, Vⁱ_M2B, Vʲ_M2B) + b, where V_M2M = Vⁱ_m ⊙ Vʲ_m."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.join, self.m2m = settings.join, "m2m" in settings.perspectives
        self.b2b = BagToBag(settings.width) if "b2b" in settings.perspectives else None
        self.m2b = MentionToBag(settings.width) if "m2b" in settings.perspectives else None
        two_sided = (self.b2b is not None) + (self.m2b is not None)
        blocks = {"product": 1, "pairwise": self.m2m + two_sided, "concatenation": self.m2m + 2 * two_sided}[self.join]
        self.dropout = nn.Dropout(settings.dropout)
        self.output = nn.Linear(blocks * settings.width, 2)

    def forward(self, mentions: Tensor, bags: Tensor, mask: Tensor) -> Tensor:
        """V_m, (n, 2, d_c), the bags, (n, 2, l, d_c), and their mask to logits, (n, 2)."""
        joint = [mentions[:, 0] * mentions[:, 1]] if self.m2m else []
        sided = [self.b2b(bags, mask)] if self.b2b else []
        sided += [self.m2b(mentions, bags, mask)] if self.m2b else []
        if self.join == "concatenation":
            # The layer is linear, so this is the mean of its outputs for the two orders of the sides.
            matches = torch.cat(joint + [vectors.mean(1).repeat(1, 2) for vectors in sided], -1)
        else:
            products = joint + [vectors[:, 0] * vectors[:, 1] for vectors in sided]
            matches = torch.cat(products, -1) if self.join == "pairwise" else torch.stack(products).prod(0)
        return self.output(self.dropout(matches))
