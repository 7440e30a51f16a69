"""Scores for lists of similar terms, against a thesaurus, and for pair scores, against human ratings."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from os import PathLike
from typing import Any, Literal, NamedTuple

import numpy as np

from synet.core.errors import SynetError
from synet.core.memory import collecting_seldom
from synet.vectors.lookup import Method, Similar
from synet.vectors.space import plain

Split = Literal["all", "train", "test"]
QUERY_WORDS = 20_000
_RESAMPLES = 1000


class Estimate(NamedTuple):
    """A figure with its 95% bootstrap interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.3f} ({self.low:.3f} to {self.high:.3f})"

    @staticmethod
    def flatten(row: Mapping[str, Any]) -> dict[str, Any]:
        """A row for JSON, in which each estimate is a number, with `NAME_interval` beside it. Undefined is None."""
        flat = dict(row)
        for name, estimate in row.items():
            if isinstance(estimate, Estimate):
                flat[name], *flat[f"{name}_interval"] = (x if np.isfinite(x) else None for x in estimate)
        return flat


def bootstrap(statistic: Callable[..., Any], *columns: np.ndarray) -> Estimate:
    """A statistic of equally long columns, whose rows are resampled together."""
    random, size = np.random.default_rng(0), len(columns[0])
    draws = (random.integers(size, size=size) for _ in range(_RESAMPLES))
    with np.errstate(divide="ignore", invalid="ignore"):
        values = [statistic(*(column[rows] for column in columns)) for rows in draws]
        return Estimate(float(statistic(*columns)), *np.quantile(values, [0.025, 0.975]).tolist())


def is_test_word(word: str) -> bool:
    """Whether a word is in the third of all words that no ranker learns from."""
    return zlib.crc32(word.lower().encode()) % 3 == 0


def partners(groups: Iterable[Sequence[str]]) -> dict[str, set[str]]:
    """For each term, the others that share a group with it."""
    others: dict[str, set[str]] = defaultdict(set)
    for group in groups:
        keys = set(map(plain, group))
        for key in keys:
            others[key] |= keys - {key}
    return dict(others)


@dataclass(frozen=True)
class Gold:
    """Each term's synonyms and, where they are known, its antonyms."""

    synonyms: Mapping[str, set[str]]
    antonyms: Mapping[str, set[str]] = field(default_factory=dict)

    @classmethod
    @collecting_seldom()
    def read(cls, source: Any, encoding: str | None = None) -> "Gold":
        """From a WordNet database folder, or from anything that `read_synonyms` takes."""
        from synet.formats.dumps import read_wordnet, read_wordnet_antonyms
        from synet.formats.dumps.wordnet import is_wordnet

        if isinstance(source, str | PathLike) and is_wordnet(source):
            return cls(partners(group.terms for group in read_wordnet(source)), partners(read_wordnet_antonyms(source)))
        from synet.formats import read_synonyms

        thesaurus = read_synonyms(source, encoding=encoding)
        rules = ((term, output) for rule in thesaurus.rules for term in rule.inputs for output in rule.outputs)
        return cls(partners([*(group.terms for group in thesaurus.sets), *rules]))

    def queries(self, terms: Sequence[str], split: Split = "all", words: int = QUERY_WORDS) -> dict[str, set[str]]:
        """Those of the first `words` single words that have a synonym among `terms`, each with those synonyms."""
        vocabulary = dict.fromkeys(map(plain, terms))
        frequent = islice((key for key in vocabulary if " " not in key), words)
        wanted = (word for word in frequent if split == "all" or is_test_word(word) == (split == "test"))
        answers = {word: {other for other in self.synonyms.get(word, ()) if other in vocabulary} for word in wanted}
        return {word: synonyms for word, synonyms in answers.items() if synonyms}


def score_lists(lists: Iterable[Sequence[str]], queries: Mapping[str, set[str]], gold: Gold) -> dict[str, np.ndarray]:
    """For each query: whether its first term is a synonym, F(k) = 2 hits / (k + synonyms), and whether an antonym."""
    rows = []
    for terms, (query, synonyms) in zip(lists, queries.items(), strict=True):
        keys = [plain(term) for term in terms[:20]]
        first = set(keys[:1])
        f_scores = [2 * len(synonyms.intersection(keys[:k])) / (k + len(synonyms)) for k in (10, 20)]
        rows.append([bool(first & synonyms), *f_scores, bool(first & gold.antonyms.get(query, set()))])
    return dict(zip(("p_at_1", "f_10", "f_20", "antonym_first"), np.array(rows, float).T, strict=True))


def summarise(scores: Mapping[str, np.ndarray], cosine: Mapping[str, np.ndarray]) -> dict[str, Estimate]:
    """The means of `score_lists`, and their ratios to those of cosine on the same queries."""
    summary = {name: bootstrap(np.mean, values) for name, values in scores.items()}
    for name in "p_at_1", "f_10":
        summary[f"{name}_ratio"] = bootstrap(lambda ours, theirs: ours.sum() / theirs.sum(), scores[name], cosine[name])
    return summary


@collecting_seldom()
def evaluate_ranking(
    similar: Similar, gold: Gold, methods: Sequence[Method], *, split: Split = "all", words: int = QUERY_WORDS
) -> list[dict[str, Any]]:
    """A row of figures for each method, first with variants in the lists and then without."""
    queries = gold.queries(similar.vectors.terms, split, words)
    if not queries:
        raise SynetError("No frequent word has a gold synonym in the vocabulary. Use gold of the corpus's language.")
    rows = []
    for variants in True, False:
        scores = {}
        for method in dict.fromkeys(["cosine", *methods]):
            answers = similar.lookup(queries, method=method, top=20, variants=variants)
            scores[method] = score_lists(([match.term for match in a.similar] for a in answers), queries, gold)
        for method in methods:
            summary = summarise(scores[method], scores["cosine"])
            rows.append({"method": method, "variants": variants, "queries": len(queries), **summary})
    return rows
