"""Labelled triples with their support, by distant supervision from alias groups (SYNET, section 4.1)."""

import json
import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice
from pathlib import Path
from typing import Any

from synet.core.errors import SynetError
from synet.core.files import StrPath, check_output, write_atomically
from synet.core.memory import collecting_seldom
from synet.core.progress import note
from synet.corpus import Corpus, build_corpus
from synet.corpus.support import find_support
from synet.dataset.sampling import SPLITS, Leg, sample_triples
from synet.formats.dumps.groups import group_format, read_groups
from synet.formats.dumps.json_groups import read_group_splits
from synet.records import Support, SynonymSet, Triple
from synet.text.words import are_variants, fold, has_han
from synet.verifier.triples import write_triples

BAG_SIZE = 16
_TERMS_PER_GROUP = 24
_GROUPS_AT_ONCE = 200_000
_MANIFEST = "dataset.json"


@dataclass(frozen=True, slots=True)
class Dataset:
    """Triples by split, and how many pairs have each number of support sentences (the paper's figure 2)."""

    splits: dict[str, list[Triple]]
    known_support: Counter[int]
    """For the pairs (left, bridge) and (right, bridge)."""
    candidate_support: Counter[int]
    """For the pairs (left, right)."""

    def sizes(self) -> list[dict[str, Any]]:
        """The paper's table 1."""
        labels = {split: Counter(triple.label for triple in triples) for split, triples in self.splits.items()}
        return [{"split": s, "total": n.total(), "positive": n[1], "negative": n[0]} for s, n in labels.items()]


@collecting_seldom()
def build_dataset(
    groups: Iterable[Any] | StrPath,
    corpus: Any,
    folder: StrPath,
    *,
    language: str | None = None,
    columns: Sequence[str] = (),
    encoding: str | None = None,
    min_support: int = 2,
    shared_sentences: bool = True,
    held_out: float = 0.1,
    concept_splits: Mapping[str, str] | None = None,
    per_bridge: int = 20,
    seed: int = 0,
    force: bool = False,
) -> Dataset:
    """Write `train.jsonl`, `dev.jsonl`, `test.jsonl` and `groups.jsonl` to `folder`.

    `groups` holds paths, sets or lists of terms, or is a data frame. `corpus` is a `Corpus`, or what one is built
    from. Dev and test each get about `held_out` of the triples. Without `shared_sentences`, a sentence that mentions
    all three terms, and so gives the answer away, is no support. A group keeps the split that `concept_splits`, or
    its own line in a file of groups, gives it.
    """
    if not (0 < held_out < 0.5 and 0 <= min_support <= BAG_SIZE and per_bridge > 0):
        raise SynetError(
            f"The held-out share must lie between 0 and 0.5, and the least support within 0 to {BAG_SIZE}."
        )
    folder = Path(folder)
    check_output(folder, lambda path: (path / _MANIFEST).is_file(), force=force)
    named = dict(concept_splits or {})
    with tempfile.TemporaryDirectory(prefix="synet-") as scratch:
        if not isinstance(corpus, Corpus):
            corpus = build_corpus(
                corpus, Path(scratch) / "corpus", columns=columns, language=language, encoding=encoding
            )
        read = _read_all(groups, corpus.language, named, encoding)
        sets, mentioned = _mentioned_terms(read, corpus, required=min_support > 0)
        bags = _find_bags(mentioned, corpus, BAG_SIZE if shared_sentences else 4 * BAG_SIZE)

        def make(left: str, bridge: str, right: str, label: int) -> Triple | None:
            sides = bags[left, bridge], bags.get((right, bridge), ())
            if not shared_sentences:
                sides = _without(sides[0], right), _without(sides[1], left)
            if min(map(len, sides)) < min_support or are_variants(left, right):
                return None
            return Triple(left, bridge, right, sides[0][:BAG_SIZE], sides[1][:BAG_SIZE], label)

        legs = [
            Leg(term, bridge, index)
            for index, terms in enumerate(mentioned)
            for pair in combinations(terms, 2)
            if pair in bags and len(bags[pair]) >= min_support
            for term, bridge in (pair, pair[::-1])
        ]
        shares = dict(zip(SPLITS, (1 - 2 * held_out, held_out, held_out), strict=True))
        given = {
            i: named[group.concept or ""] for i, group in enumerate(sets) if named.get(group.concept or "") in SPLITS
        }
        splits, group_splits = sample_triples(
            [group.terms for group in sets], legs, make, shares=shares, given=given, per_bridge=per_bridge, seed=seed
        )
        if not any(splits.values()):
            raise SynetError(
                f"No triples: {len(sets):,} groups gave {len(legs) // 2:,} pairs with {min_support} or more support "
                "sentences. Positives need a group of three terms, and negatives a term that is in two groups. "
                "Add groups or text, or lower --min-support."
            )
        dataset = _describe(splits, corpus)
    for split in (split for split, triples in splits.items() if not triples):
        note(f"The {split} split is empty, because too few ambiguous terms have support. Add groups or text.")
    _write(dataset, sets, group_splits, folder)
    return dataset


def _read_all(groups: Any, language: str, splits: dict[str, str], encoding: str | None) -> Iterable[SynonymSet]:
    """Stream the groups of every source, and add the splits that files name to `splits`."""
    for item in [groups] if isinstance(groups, str | Path) or hasattr(groups, "columns") else groups:
        if isinstance(item, SynonymSet):
            yield item
        elif isinstance(item, str | Path) and (found := group_format(item, encoding)):
            splits.update(read_group_splits(item, encoding) if found == "groups" else {})
            yield from read_groups(item, language=language, format=found, encoding=encoding)
        elif isinstance(item, str | Path) or hasattr(item, "columns"):
            from synet.formats import read_synonyms

            yield from read_synonyms(item, encoding=encoding).sets
        else:
            yield SynonymSet(tuple(item))


def _mentioned_terms(
    groups: Iterable[SynonymSet], corpus: Corpus, *, required: bool
) -> tuple[list[SynonymSet], list[list[str]]]:
    """The groups that can give a pair, and the commonest terms of each. A dump's other groups are never held."""
    sets, mentioned = [], []
    stream = iter(groups)
    while batch := list(islice(stream, _GROUPS_AT_ONCE)):
        terms = list({term: None for group in batch for term in group.terms})
        counts = dict(zip(terms, corpus.count(terms).tolist(), strict=True))
        for group in batch:
            usable = [term for term in group.terms if counts[term] or not required]
            if len(usable) > 1:
                sets.append(group)
                mentioned.append(sorted(usable, key=counts.__getitem__, reverse=True)[:_TERMS_PER_GROUP])
    return sets, mentioned


def _find_bags(groups: list[list[str]], corpus: Corpus, limit: int) -> dict[tuple[str, str], tuple[Support, ...]]:
    """The support of each pair within a group, in both orders."""
    ordered = {(min(pair), max(pair)) for terms in groups for pair in combinations(terms, 2)}
    pairs = sorted(pair for pair in ordered if not are_variants(*pair))
    bags = dict(zip(pairs, find_support(corpus, pairs, limit=limit), strict=True))
    return bags | {
        (second, first): tuple(replace(one, first=one.second, second=one.first) for one in bag)
        for (first, second), bag in bags.items()
    }


def _without(bag: tuple[Support, ...], term: str) -> tuple[Support, ...]:
    """The sentences that do not mention `term`, outside the two mentions that make them support."""
    mention = re.compile(re.escape(fold(term)) if has_han(term) else rf"(?<!\w){re.escape(fold(term))}(?!\w)")

    def mentions(support: Support) -> bool:
        text = fold(support.text)
        spans = (support.first, support.second)
        return any(not any(a <= m.start() and m.end() <= b for a, b in spans) for m in mention.finditer(text))

    return tuple(support for support in bag if not mentions(support))


def _describe(splits: dict[str, list[Triple]], corpus: Corpus) -> Dataset:
    triples = [triple for found in splits.values() for triple in found]
    known = {
        frozenset((term, triple.bridge)): len(bag)
        for triple in triples
        for term, bag in ((triple.left, triple.left_support), (triple.right, triple.right_support))
    }
    candidates = sorted({(min(t.left, t.right), max(t.left, t.right)) for t in triples})
    return Dataset(splits, Counter(known.values()), Counter(map(len, find_support(corpus, candidates, limit=BAG_SIZE))))


def _write(dataset: Dataset, sets: list[SynonymSet], group_splits: Mapping[int, str], folder: Path) -> None:
    with write_atomically(folder / _MANIFEST) as stream:
        json.dump({"format": 1, "splits": dataset.sizes()}, stream)
    for split, triples in dataset.splits.items():
        write_triples(triples, folder / f"{split}.jsonl")
    with write_atomically(folder / "groups.jsonl") as stream:
        for index, split in sorted(group_splits.items()):
            row = {"id": sets[index].concept or str(index), "split": split, "terms": sets[index].terms}
            print(json.dumps(row, ensure_ascii=False), file=stream)
