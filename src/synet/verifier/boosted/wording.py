"""What the words of the support say, without an encoder: who is mentioned with whom, and how."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import nan

import numpy as np

from synet.models.columns import Columns, both_sides, either_side, named
from synet.models.spelling import jaccard, spell, split_words
from synet.records import Support, Triple
from synet.text.words import fold

# What may stand between two mentions, in folded text.
_NAMING = re.compile(
    r"(known|referred to) as|called|named|termed|abbreviated|\balso\b|\baka\b|short for|sometimes|officially"
    r"|[称叫名作即]"
)
_BESIDE = re.compile(r"""[\s"'“”「」]*(,? ?or( the| an?)?|\(( ?or)?|/|或)[\s"'“”「」]*""")
_LISTED = re.compile(r"""[\s"'“”「」]*[,、][\s"'“”「」]*""")
_JOINED = re.compile(r"\b(and|than|between|from|not|unlike|versus|of|in)\b|[与和及]")
_NEAR = 60
_BAG = (
    "distance",
    "median_distance",
    "naming",
    "beside",
    "listed",
    "joined",
    "compound",
    "capital",
    "term_capital",
    "spread",
)
_CROSS = ("mentions", "mention_count", "mention_distance", "mention_naming", "mention_joined", "has_words")
_SHARED = ("sentences", "words", "rare_words", "names", "near_words", "same_capitals")


@dataclass(frozen=True, slots=True)
class _Bag:
    sentences: list[tuple[str, Support]]
    """Each sentence in lower case, and as it was given."""
    words: frozenset[str]
    rare_words: frozenset[str]
    names: frozenset[str]
    near_words: frozenset[str]
    measures: tuple[float, ...]


def wording_columns(triples: Sequence[Triple]) -> Columns:
    """Each bag by itself, each against the other side's term, and the two bags against each other."""
    bags = {bag: _read(bag) for bag in {bag for t in triples for bag in (t.left_support, t.right_support)}}
    lefts, rights = [bags[t.left_support] for t in triples], [bags[t.right_support] for t in triples]
    crossings = (
        [_cross(bag, t.right, t.bridge) for bag, t in zip(lefts, triples, strict=True)],
        [_cross(bag, t.left, t.bridge) for bag, t in zip(rights, triples, strict=True)],
    )
    return (
        both_sides(*(named("wording", _BAG, [bag.measures for bag in side]) for side in (lefts, rights)))
        | both_sides(*(named("wording", _CROSS, side) for side in crossings))
        | named("wording", tuple(f"shared_{name}" for name in _SHARED), list(map(_share, lefts, rights)))
    )


def shortcut_columns(triples: Sequence[Triple]) -> Columns:
    """What says nothing of meaning, and yet predicts a little: the bridge's length and the bags' sizes."""
    sizes = np.array([(len(t.left_support), len(t.right_support)) for t in triples], np.float32).reshape(-1, 2)
    lengths = np.array([len(t.bridge) for t in triples], np.float32)
    return {"shortcuts.bridge_length": lengths} | either_side("shortcuts.bag", sizes[:, 0], sizes[:, 1])


def _lower(text: str) -> str:
    """Lower case, with every offset kept."""
    lower = text.lower()
    return lower if len(lower) == len(text) else text


def _read(bag: tuple[Support, ...]) -> _Bag:
    sentences = [(_lower(support.text), support) for support in bag]
    words: set[str] = set()
    near: set[str] = set()
    names: set[str] = set()
    rows = []
    for text, support in sentences:
        (start, gap_start), (gap_end, end) = sorted((support.first, support.second))
        gap = fold(text[gap_start:gap_end])
        before, after = text[:start], text[end:]
        words.update(split_words(f"{before} {gap} {after}"))
        near.update(split_words(f"{before[-25:]} {after[:25]}"))
        names.update(re.findall(r"(?<=[a-z,] )[A-Z]\w+", support.text))
        capitals = (support.text[at].isupper() for at, _ in (support.second, support.first))
        rows.append((len(gap), *_link(gap), gap in ("", " ", "-"), *capitals))
    measures: tuple[float, ...] = (nan,) * len(_BAG)
    if rows:
        distances, *shares = zip(*rows, strict=True)
        spread = len(words) / len(rows)
        measures = (min(distances), sorted(distances)[len(rows) // 2], *(sum(s) / len(s) for s in shares), spread)
    rare = frozenset(word for word in words if len(word) > 6)
    return _Bag(sentences, frozenset(words), rare, frozenset(names), frozenset(near), measures)


def _link(gap: str) -> tuple[bool, bool, bool, bool]:
    """Whether the text between two mentions names, sets beside, lists or contrasts them."""
    if len(gap) > _NEAR:
        return False, False, False, False
    naming, joined = _NAMING.search(gap), _JOINED.search(gap)
    return bool(naming), bool(_BESIDE.fullmatch(gap)), bool(_LISTED.fullmatch(gap)), bool(joined)


def _cross(bag: _Bag, term: str, bridge: str) -> tuple[float, ...]:
    """How one side's sentences mention the other side's term, apart from their own two mentions."""
    if not bag.sentences:
        return (nan,) * len(_CROSS)
    wanted = _lower(term)
    gaps = [gap for text, support in bag.sentences if (gap := _gap_to(wanted, text, support)) is not None]
    links = [_link(gap) for gap in gaps]
    own = spell(term).vocabulary - spell(bridge).vocabulary
    return (
        len(gaps) / len(bag.sentences),
        len(gaps),
        min(map(len, gaps), default=nan),
        sum(any(link[:3]) for link in links) / len(links) if links else nan,
        sum(link[3] for link in links) / len(links) if links else nan,
        len(own & bag.words) / len(own) if own else nan,
    )


def _gap_to(term: str, text: str, support: Support) -> str | None:
    """The shortest stretch of text between a free mention of `term` and one of the sentence's own mentions."""
    gaps = []
    start = text.find(term)
    while start >= 0:
        end = start + len(term)
        edges = text[start - 1 : start] + text[end : end + 1]
        spans = (support.first, support.second)
        whole = not any(edge.isalnum() and edge < "\u2e80" for edge in edges)  # Chinese has no word edges
        if whole and not any(a <= start and end <= b for a, b in spans):
            gaps += [text[b:start] if b <= start else text[end:a] for a, b in spans]
        start = text.find(term, end)
    return min(gaps, key=len, default=None)


def _share(left: _Bag, right: _Bag) -> tuple[float, ...]:
    if not left.sentences or not right.sentences:
        return (nan,) * len(_SHARED)
    texts = [{text for text, _ in bag.sentences} for bag in (left, right)]
    capital = _BAG.index("capital")
    return (
        len(texts[0] & texts[1]) / min(map(len, texts)),
        jaccard(left.words, right.words),
        _contained(left.rare_words, right.rare_words),
        _contained(left.names, right.names),
        _contained(left.near_words, right.near_words),
        abs(left.measures[capital] - right.measures[capital]),
    )


def _contained(first: frozenset[str], second: frozenset[str]) -> float:
    return len(first & second) / min(len(first), len(second)) if first and second else nan
