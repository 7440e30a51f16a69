"""What the frozen encoder says: SYNET's three matches, and the terms' own, as cosines in its pretrained space."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from synet.models.columns import Columns, cosine, either_side
from synet.records import Span, Support, Triple

if TYPE_CHECKING:
    from synet.encoder import Encoder

SENTENCE, TERM, BRIDGE = range(3)
_LONGEST_SENTENCE, _MARGIN = 100, 40
"""Characters. On the dev triples, whole sentences are no more accurate, and take twice the time."""
_BLOCK = 256


def term_vectors(triples: Sequence[Triple], encoder: "Encoder") -> np.ndarray:
    """(triples, 3, width): left, bridge and right, each encoded alone."""
    terms = [term for t in triples for term in (t.left, t.bridge, t.right)]
    return encoder.embed(terms).reshape(len(triples), 3, encoder.width)


def term_columns(terms: np.ndarray) -> Columns:
    """The three terms' cosines, and whether left and right depart from the bridge in the same direction."""
    left, bridge, right = terms.swapaxes(0, 1)
    ends, first, second = cosine(left, right), cosine(left, bridge), cosine(right, bridge)
    return {
        "terms.ends": ends,
        "terms.partial": cosine(left - first[:, None] * bridge, right - second[:, None] * bridge),
        "terms.departure": cosine(left - bridge, right - bridge),
        "terms.over_low": ends - np.minimum(first, second),
        "terms.over_high": ends - np.maximum(first, second),
    } | either_side("terms.leg", first, second)


def phrase_vectors(triples: Sequence[Triple], encoder: "Encoder", joiner: str = " or ") -> np.ndarray:
    """(triples, 2, 3, width): each side as the phrase "term or bridge", which shows the encoder the bridge's sense."""
    legs = [(term, t.bridge) for t in triples for term in (t.left, t.right)]
    texts = [term + joiner + bridge for term, bridge in legs]
    spans = [((0, len(a)), (len(text) - len(b), len(text))) for (a, b), text in zip(legs, texts, strict=True)]
    return encoder.embed_mentions(texts, spans).reshape(len(triples), 2, 3, encoder.width)


def phrase_columns(phrases: np.ndarray, terms: np.ndarray) -> Columns:
    left, right = phrases.swapaxes(0, 1)
    bridge = terms[:, 1]
    matches = cosine(left, right)
    return (
        {f"phrases.{name}": matches[:, part] for part, name in enumerate(("whole", "term", "bridge"))}
        | {"phrases.shift": cosine(left[:, BRIDGE] - bridge, right[:, BRIDGE] - bridge)}
        | either_side("phrases.within", *(cosine(side[:, TERM], side[:, BRIDGE]) for side in (left, right)))
        | either_side("phrases.kept", *(cosine(side[:, BRIDGE], bridge) for side in (left, right)))
        | either_side("phrases.across", cosine(left[:, SENTENCE], terms[:, 2]), cosine(right[:, SENTENCE], terms[:, 0]))
    )


def bag_columns(triples: Sequence[Triple], terms: np.ndarray, encoder: "Encoder", sentences: int) -> Columns:
    """Match the first `sentences` of the two bags. A side without support leaves its columns NaN."""
    places: dict[Support, int] = {}
    rows = np.zeros((len(triples), 2, sentences), np.intp)  # row 0 is all zeros, and pads a short bag
    for row, triple in zip(rows, triples, strict=True):
        for side, bag in enumerate((triple.left_support[:sentences], triple.right_support[:sentences])):
            row[side, : len(bag)] = [places.setdefault(support, len(places) + 1) for support in bag]
    windows = [_window(support) for support in places]
    vectors = np.zeros((len(places) + 1, 3, encoder.width), np.float32)
    if windows:
        vectors[1:] = encoder.embed_mentions([text for text, _ in windows], [spans for _, spans in windows])
    blocks = []
    for start in range(0, len(triples), _BLOCK):
        block = rows[start : start + _BLOCK]
        block = block[:, :, : max(1, np.count_nonzero(block, axis=2).max())]
        blocks.append(_match(vectors[block], block > 0, terms[start : start + _BLOCK]))
    return {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}


def _window(support: Support) -> tuple[str, tuple[Span, Span]]:
    """The sentence or, if it is long, the stretches around its two mentions."""
    text, spans = support.text, (support.first, support.second)
    if len(text) <= _LONGEST_SENTENCE:
        return text, spans
    early, late = sorted(spans)
    start, end = max(0, early[0] - _MARGIN), max(early[1], late[1]) + _MARGIN
    cut = max(0, late[0] - early[1] - 2 * _MARGIN)
    middle = early[1] + _MARGIN
    moved = {early: (early[0] - start, early[1] - start), late: (late[0] - start - cut, late[1] - start - cut)}
    return text[start:middle] + text[middle + cut : end], (moved[support.first], moved[support.second])


@np.errstate(invalid="ignore", divide="ignore")
def _match(bags: np.ndarray, present: np.ndarray, terms: np.ndarray) -> Columns:
    """`bags` is (triples, 2, sentences, 3, width), and `present` (triples, 2, sentences)."""
    sizes = present.sum(axis=2).astype(np.float32)
    means = bags.sum(axis=2) / sizes[:, :, None, None]
    left, right = means.swapaxes(0, 1)
    columns: Columns = {}

    # Mention to mention: each side pooled into one vector.
    matches = cosine(left, right)
    for part, name in enumerate(("sentence", "term", "bridge")):
        columns[f"m2m.{name}"] = matches[:, part]
    columns["m2m.gated"] = cosine(left[:, TERM] + left[:, BRIDGE], right[:, TERM] + right[:, BRIDGE])
    columns["m2m.gap"] = cosine(left[:, TERM] - left[:, BRIDGE], right[:, TERM] - right[:, BRIDGE])
    within = [cosine(side[:, TERM], side[:, BRIDGE]) for side in (left, right)]
    across = [cosine(left[:, TERM], right[:, BRIDGE]), cosine(right[:, TERM], left[:, BRIDGE])]
    columns |= either_side("m2m.within", *within) | either_side("m2m.across", *across)
    columns |= either_side("m2m.loss", within[0] - across[0], within[1] - across[1])
    columns["m2m.term_over_legs"] = matches[:, TERM] - np.minimum(*within)

    # Bag to bag: every sentence of one side against every sentence of the other.
    both = present[:, 0, :, None] & present[:, 1, None, :]
    for part, name in enumerate(("sentence", "term", "bridge")):
        # A product of matrices would round by the size of the longest bag in the block.
        grid = np.where(both, np.vecdot(bags[:, 0, :, None, part], bags[:, 1, None, :, part]), np.nan)
        best = [np.fmax.reduce(grid, axis=axis) for axis in (2, 1)]
        mean = np.vecdot(left[:, part], right[:, part])
        columns[f"b2b.{name}_max"] = np.fmax.reduce(best[0], axis=1)
        columns[f"b2b.{name}_mean"] = mean
        columns |= either_side(
            f"b2b.{name}_best", *(np.nansum(best[i], axis=1) / sizes[:, i] + 0 * mean for i in (0, 1))
        )
        # How alike a bag's own sentences are: the yardstick for how alike two bags of one sense would be.
        own = (np.vecdot(means[:, :, part], means[:, :, part]) * sizes - 1) / np.where(sizes > 1, sizes - 1, np.nan)
        columns |= either_side(f"b2b.{name}_own", own[:, 0], own[:, 1])
        columns[f"b2b.{name}_ratio"] = mean / np.sqrt(np.maximum(own[:, 0] * own[:, 1], 1e-4))

    # Mention to bag: each term, encoded alone, against the other side's sentences.
    ends = terms[:, ::2]
    for part, name in enumerate(("sentence", "term", "bridge")):
        other, own = cosine(ends[:, ::-1], means[:, :, part]), cosine(ends, means[:, :, part])
        best = np.fmax.reduce(np.where(present, np.vecdot(bags[:, :, :, part], ends[:, ::-1, None]), np.nan), axis=2)
        columns |= either_side(f"m2b.{name}", *other.T) | either_side(f"m2b.{name}_max", *best.T)
        columns |= either_side(f"m2b.{name}_loss", *(own[:, ::-1] - other).T)
    return columns
