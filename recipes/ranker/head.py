"""Train the relation head. This needs the extra `torch`."""

import numpy as np
import torch
from torch.nn.functional import cross_entropy, normalize

from synet.vectors.ranker.head import RELATIONS, relate, reshape

_HIDDEN, _WIDTH, _PAIR_HIDDEN = 512, 128, 128
_BATCH, _TEMPERATURE = 512, 0.06


def train_head(
    encoded: np.ndarray, pairs: np.ndarray, relations: np.ndarray, *, steps: int = 500, noise: float = 0.2
) -> dict[str, np.ndarray]:
    """Weights from pairs of rows of `encoded`, (pairs, 2), and their indices into `RELATIONS`.

    One loss picks each term's synonym out of a batch, and the other names the relation of a pair.
    """
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    weights = _first_weights(encoded)
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps, pct_start=0.1)
    vectors, labels, diagonal = torch.from_numpy(encoded), torch.from_numpy(relations), torch.arange(_BATCH)
    members = {name: np.flatnonzero(relations == index) for index, name in enumerate(RELATIONS)}
    # Synonyms come first, so that the first pairs of each batch are the ones to be matched.
    shares = {"synonym": 448, "akin": 64, "antonym": 128, "broader": 96, "sibling": 96, "other": 320}
    for _ in range(steps):
        batch = np.concatenate([random.choice(members[name], share) for name, share in shares.items()])
        ends = random.permuted(pairs[batch], axis=1).T
        kept = torch.from_numpy(random.random((2, len(batch), encoded.shape[1]), np.float32) > noise)
        first, second = normalize(reshape(weights, vectors[ends] * kept / (1 - noise)), dim=-1)
        matching = cross_entropy(first[:_BATCH] / _TEMPERATURE @ second.T, diagonal)
        loss = matching + 2 * cross_entropy(relate(weights, first, second), labels[batch])
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return {name: weight.detach().numpy().astype(np.float16) for name, weight in weights.items()}


def _first_weights(encoded: np.ndarray) -> dict[str, torch.Tensor]:
    """The network starts out as the encoder's main axes."""
    axes = np.linalg.eigh(np.cov(encoded.T)).eigenvectors[:, -_WIDTH:]
    weights = {
        "term_skip": torch.tensor(axes * 2, dtype=torch.float32),
        "term_in": torch.randn(encoded.shape[1], _HIDDEN) * 0.2,
        "term_bias": torch.zeros(_HIDDEN),
        "term_out": torch.zeros(_HIDDEN, _WIDTH),
        "product": torch.randn(_WIDTH, _PAIR_HIDDEN) * 2,
        "difference": torch.randn(_WIDTH, _PAIR_HIDDEN) * 0.3,
        "sum": torch.randn(_WIDTH, _PAIR_HIDDEN) * 0.1,
        "pair_bias": torch.zeros(_PAIR_HIDDEN),
        "pair_out": torch.randn(_PAIR_HIDDEN, len(RELATIONS)) * 0.1,
        "relation_bias": torch.zeros(len(RELATIONS)),
    }
    return {name: weight.requires_grad_() for name, weight in weights.items()}
