"""Which pairs become rules of their own, by what they do to searches."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, repeat

import numpy as np
from scipy.special import expit

from synet.models import shipped
from synet.records import THRESHOLD, Kind, Origin, Pair
from synet.search.trials import Searches
from synet.text.languages import Language

FLOOR = 0.25
"""A pair that is less likely than this is not worth a curator's time, and is not kept."""
DOUBTFUL = 0.6
"""The most that a pair gets when its rule would do harm, or no good."""
_RESCUES_A_LOSS, _MATCHES_A_GAIN = 4, 8


@dataclass(slots=True)
class Proposal:
    """That a search for `left` should also find `right`, with what a model needs to weigh that."""

    left: str
    right: str
    kind: Kind
    origin: Origin
    reason: str
    features: dict[str, float]

    def as_pair(self, probability: float) -> Pair:
        return forward(self.left, self.right, probability, self.origin, self.kind, self.reason)


def forward(left: str, right: str, probability: float, origin: Origin, kind: Kind, reason: str) -> Pair:
    status = "accepted" if probability >= THRESHOLD else "suggested"
    return Pair(left, right, round(probability, 4), origin, status, kind, reason=reason, direction="forward")  # type: ignore[arg-type]


def columns_of(proposals: Sequence[Proposal], names: Iterable[str]) -> Mapping[str, np.ndarray]:
    """A feature that a proposal lacks is unknown."""
    names = list(names)
    values = chain.from_iterable(map(one.features.get, names, repeat(np.nan)) for one in proposals)
    table = np.fromiter(values, np.float32).reshape(len(proposals), len(names))
    return dict(zip(names, np.ascontiguousarray(table.T), strict=True))


def probabilities(proposals: Sequence[Proposal], model: str) -> list[float]:
    """What a shipped model gives each proposal."""
    if not proposals:
        return []
    trees = shipped(model).trees
    return list(expit(trees.log_odds(dict(columns_of(proposals, trees.names)))).tolist())


def weigh(proposals: Sequence[Proposal], model: str) -> list[Pair]:
    """The proposals that are worth keeping, as pairs."""
    weighed = zip(proposals, probabilities(proposals, model), strict=True)
    return [proposal.as_pair(probability) for proposal, probability in weighed if probability >= FLOOR]


def speaks(model: str, language: Language) -> bool:
    """Whether a shipped model learned from this language."""
    return shipped(model).manifest.language == language.code


def doubted(pair: Pair, doubt: str) -> Pair:
    """A pair that waits for review, whatever its model says."""
    if pair.probability <= DOUBTFUL:
        return pair
    return replace(pair, status="suggested", probability=DOUBTFUL, reason=f"{pair.reason}, but {doubt}")


def choose(pairs: Iterable[Pair], searches: Searches) -> list[Pair]:
    """Try forward pairs on the searches, the shortest inputs first, and hold back those that take matches away."""
    key, chosen = searches.key, []
    for pair in sorted(pairs, key=lambda pair: (len(key(pair.left)), -pair.probability, pair.left, pair.right)):
        if _does_harm(pair, searches):
            pair = doubted(pair, "as a phrase it would lose documents that searches find today")
        if pair.status == "accepted":
            searches.add(pair)
        chosen.append(pair)
    return both_ways([_with_evidence(pair, searches) for pair in chosen])


def _does_harm(pair: Pair, searches: Searches) -> bool:
    """An engine takes an input of several words for a phrase, so its words no longer match apart."""
    if len(typed := searches.key(pair.left)) < 2:
        return False
    trial, index = searches.trial(pair.left, pair.right), searches.index
    if _RESCUES_A_LOSS * trial.emptied > trial.rescued:
        return True
    # A document that has the numbers of a measure apart is no loss.
    if pair.kind == "measure":
        return False
    apart = searches.common(index.holding((token,)) for token in typed)
    gained = (index.holding(searches.key(pair.right)) & ~apart).bit_count()
    return trial.narrowed > trial.widened or (not trial.rescued and apart.bit_count() > _MATCHES_A_GAIN * gained)


def _with_evidence(pair: Pair, searches: Searches) -> Pair:
    """Under all the chosen rules, since a search may need two of them."""
    trial, index = searches.trial(pair.left, pair.right), searches.index
    left, right = (index.holding(searches.key(term)) for term in (pair.left, pair.right))
    examples = (*pair.examples, *trial.examples)
    if not any(example.kind == "title" for example in examples):
        examples += (*searches.titles(right & ~left, 2), *searches.titles(left & ~right, 1))
    counts = {"searches": trial.searches, "rescued": trial.rescued, "frequency": right.bit_count()}
    return replace(pair, examples=tuple(dict.fromkeys(examples)), **counts)  # type: ignore[arg-type]


def both_ways(pairs: Iterable[Pair]) -> list[Pair]:
    """One pair for each two terms: two-way if both directions have the same status, or else the better direction."""
    best: dict[frozenset[str], Pair] = {}
    for pair in sorted(pairs, key=lambda pair: -pair.probability):
        first = best.setdefault(frozenset((pair.left, pair.right)), pair)
        if first.left != pair.left and first.status == pair.status and first.direction == "forward":
            best[frozenset((pair.left, pair.right))] = replace(
                first,
                direction="both",
                searches=max(first.searches, pair.searches),
                rescued=first.rescued + pair.rescued,
                examples=tuple(dict.fromkeys(first.examples + pair.examples)),
            )
    return list(best.values())
