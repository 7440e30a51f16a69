"""How well synonym sets recover gold groups, beyond the pairs that were given."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from synet.core.errors import InputError, SynetError
from synet.core.files import StrPath

Groups = Iterable[Sequence[str]]


def evaluate_sets(
    source: Any, gold: StrPath, *, known: Sequence[Any] = (), split: str | None = None, encoding: str | None = None
) -> dict[str, float]:
    """`score_sets` for a project or synonym file. `split` picks from a `groups.jsonl` whose groups each have one."""
    from synet.formats.dumps.json_groups import read_group_splits
    from synet.shipping.opening import read_source

    read = partial(read_source, encoding=encoding)
    groups = read(gold).sets
    if split is not None:
        splits = read_group_splits(gold, encoding)
        groups = tuple(group for group in groups if splits.get(group.concept or "") == split)
        if not groups:
            raise InputError(gold, f"no group has the split '{split}'. Name one that the file has, or leave it out.")
    given = [group.terms for pairs in known for group in read(pairs).sets]
    return score_sets((group.terms for group in read(source).sets), (group.terms for group in groups), given)


def score_sets(sets: Groups, gold: Groups, given: Groups = ()) -> dict[str, float]:
    """Mean precision, recall and F1 by term, with case folded and the pairs within each `given` group left out.

    A term's answer is the rest of its sets, and its gold the rest of its groups. F1 is averaged over the terms that
    have either, precision over those with an answer, and recall over those with gold. `pair_precision` is the share
    of all new pairs that are right, in which a large set counts for more.
    """
    answers, wanted, known = _synonyms(sets), _synonyms(gold), _synonyms(given)
    precisions, recalls, f1s = [], [], []
    right = claimed = 0
    for term in sorted(answers.keys() | wanted.keys()):
        answer, truth = answers[term] - known[term], wanted[term] - known[term]
        hits = len(answer & truth)
        right, claimed = right + hits, claimed + len(answer)
        if answer:
            precisions.append(hits / len(answer))
        if truth:
            recalls.append(hits / len(truth))
        if answer or truth:
            f1s.append(2 * hits / (len(answer) + len(truth)))
    if not f1s:
        raise SynetError("There is nothing to score: neither the sets nor the gold groups hold a pair that is new.")
    means = (sum(values) / len(values) if values else 0.0 for values in (precisions, recalls, f1s))
    scores = dict(zip(("precision", "recall", "f1"), means, strict=True))
    return {"terms": len(f1s), **scores, "pair_precision": right / max(claimed, 1)}


def _synonyms(groups: Groups) -> dict[str, set[str]]:
    others: dict[str, set[str]] = defaultdict(set)
    for group in groups:
        terms = {term.lower() for term in group}
        for term in terms:
            others[term] |= terms - {term}
    return others
