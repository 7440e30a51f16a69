"""Triples as tensors. Each distinct sentence is kept once, and bags point to it."""

import re
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from synet.records import Support, Triple
from synet.text.words import HAN

Sentences = dict[str, Tensor]
"""What a sentence encoder needs, with one row for each sentence."""

_DECOY = re.compile(rf"[{HAN}]{{2}}|\b[^\W\d{HAN}]{{4,}}\b")


@dataclass(frozen=True)
class Examples:
    """n triples, whose bags hold up to l sentences."""

    sentences: Sentences
    bags: Tensor
    """(n, b, l) rows of `sentences`, -1 for padding. The bags are left and right, then their decoys if b is 4."""
    labels: Tensor
    """(n,)"""

    @classmethod
    def from_triples(
        cls,
        triples: Sequence[Triple],
        prepare: Callable[[Sequence[Support]], Sentences],
        *,
        bag_size: int,
        decoys: bool = False,
    ) -> "Examples":
        rows: dict[Support, int] = {}
        index = []
        for triple in triples:
            bags = [
                triple.left_support[:bag_size] or (_bare_mention(triple.left, triple.bridge),),
                triple.right_support[:bag_size] or (_bare_mention(triple.right, triple.bridge),),
            ]
            if decoys:
                bags += [tuple(filter(None, map(_decoy, bag))) for bag in bags]
            index.append([[rows.setdefault(s, len(rows)) for s in bag] + [-1] * (bag_size - len(bag)) for bag in bags])
        return cls(prepare(list(rows)), torch.tensor(index), torch.tensor([triple.label or 0 for triple in triples]))

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def mask(self) -> Tensor:
        """(n, b, l): true for sentences, false for padding."""
        return self.bags >= 0

    def batch(self, chosen: Tensor, device: torch.device) -> "Examples":
        """Some of the triples, with only the sentences that they use."""
        bags = self.bags[chosen]
        bags = bags[..., : int((bags >= 0).sum(-1).max())].clone()
        used, bags[bags >= 0] = bags[bags >= 0].unique(return_inverse=True)
        sentences = {name: column[used].to(device) for name, column in self.sentences.items()}
        return Examples(sentences, bags.to(device), self.labels[chosen].to(device))


def _bare_mention(term: str, bridge: str) -> Support:
    """What stands in for an empty bag, which the paper never meets."""
    return Support(f"{term} ({bridge})", (0, len(term)), (len(term) + 2, len(term) + 2 + len(bridge)))


def _decoy(support: Support) -> Support | None:
    """The sentence as support for a pair of non-synonyms: the bridge, and some other word that is in it."""
    mentions = (support.first, support.second)
    words = [word.span() for word in _DECOY.finditer(support.text)]
    others = [(start, end) for start, end in words if all(end <= a or start >= b for a, b in mentions)]
    if not others:
        return None
    return Support(support.text, others[zlib.crc32(support.text.encode()) % len(others)], support.second)
