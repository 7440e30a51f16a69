"""What the two sentence encoders share: cutting a sentence down to its mentions, and pooling over them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from synet.records import Span, Support
from synet.verifier.synet.examples import Sentences
from synet.verifier.synet.settings import Settings

_LONGEST_MENTION = 32
_CHUNK_TOKENS = {"cpu": 2048, "cuda": 65_536}

Tokens = tuple[list[int], Span, Span]
"""A sentence's token ids, and the tokens that the term and the bridge take up."""


class SentenceEncoder(nn.Module):
    """m sentences to (m, 3, d_h): h_s, then the mean of h_t over the term's tokens, and over the bridge's."""

    width: int
    """d_h"""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = settings

    def prepare(self, supports: Sequence[Support]) -> Sentences:
        """Do for each sentence all that training does not change."""
        raise NotImplementedError

    def encode(self, ids: Tensor, lengths: Tensor, spans: Tensor) -> tuple[Tensor, Tensor]:
        """(m, t) ids, (m,) lengths and (m, 2, 2) spans to h_s, (m, d_h), and the states h_t, (m, t, d_h)."""
        raise NotImplementedError

    def save(self, folder: Path) -> None:
        """Write what is needed to build this encoder again, apart from its trained weights."""

    def forward(self, sentences: Sentences) -> Tensor:
        if "states" in sentences:
            return sentences["states"].float()
        return self.in_order(sentences, list(self.pooled_chunks(sentences)))

    def pooled_chunks(self, sentences: Sentences) -> Iterator[Tensor]:
        """The result for sentences of like length, longest first, so that little padding is computed."""
        device = next(self.parameters()).device
        order = sentences["lengths"].argsort(descending=True, stable=True)
        while len(order):
            longest = int(sentences["lengths"][order[0]])
            rows, order = order.tensor_split([max(1, _CHUNK_TOKENS[device.type] // longest)])
            ids, lengths, spans = (sentences[name][rows].long().to(device) for name in ("ids", "lengths", "spans"))
            with torch.autocast(device.type, torch.bfloat16, enabled=self.settings.bfloat16):
                whole, states = self.encode(ids[:, :longest], lengths, spans)
            positions = torch.arange(longest, device=device)
            inside = ((positions >= spans[..., :1]) & (positions < spans[..., 1:])).float()  # (m, 2, t)
            mentions = inside @ states.float() / inside.sum(-1, keepdim=True)
            yield torch.cat([whole.float()[:, None], mentions], 1)

    @staticmethod
    def in_order(sentences: Sentences, chunks: list[Tensor]) -> Tensor:
        """Undo the sorting of `pooled_chunks`."""
        return torch.cat(chunks)[sentences["lengths"].argsort(descending=True, stable=True).argsort()]


def around_mentions(ids: Sequence[int], offsets: Sequence[Span], support: Support, window: int) -> Tokens:
    """The tokens that lie within `window` of a mention. `offsets` gives each token's characters."""
    ids, offsets = ids or [0], offsets or [(0, 1)]  # a text can be all spaces
    mentions = [_token_span(offsets, span) for span in (support.first, support.second)]
    kept = sorted({at for start, end in mentions for at in range(max(start - window, 0), min(end + window, len(ids)))})
    term, bridge = ((kept.index(start), kept.index(start) + end - start) for start, end in mentions)
    return [ids[at] for at in kept], term, bridge


def _token_span(offsets: Sequence[Span], span: Span) -> Span:
    """The tokens that overlap some characters, or the nearest token if the tokeniser dropped them all."""
    inside = [at for at, (start, end) in enumerate(offsets) if start < span[1] and end > span[0]]
    inside = inside[:_LONGEST_MENTION] or [min(range(len(offsets)), key=lambda at: abs(offsets[at][0] - span[0]))]
    return inside[0], inside[-1] + 1


def stack_tokens(sentences: Sequence[Tokens], padding: int) -> Sentences:
    """`ids`, (m, t); `lengths`, (m,); and `spans`, (m, 2, 2)."""
    lengths = [len(ids) for ids, _, _ in sentences]
    padded = np.full((len(sentences), max(lengths)), padding, np.int32)
    for row, (ids, _, _) in zip(padded, sentences, strict=True):
        row[: len(ids)] = ids
    spans = torch.tensor([(term, bridge) for _, term, bridge in sentences])
    return {"ids": torch.from_numpy(padded), "lengths": torch.tensor(lengths), "spans": spans}
