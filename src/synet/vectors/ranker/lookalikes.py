"""Candidates by spelling alone, which their vectors may not bring together."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from synet.vectors.space import plain_words

_MOST_ALIKE = 60
"""A key that more terms than this share says too little to make them candidates."""
_SKIPPED = ("of", "the", "and", "for", "in", "on")


def lookalikes(terms: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Pairs of rows that are a phrase and its initials, or that differ only in vowels, doubling and s for z."""
    skeletons, phrases, acronyms = defaultdict(list), defaultdict(list), {}
    for row, term in enumerate(terms):
        words = plain_words(term)
        letters = "".join(words)
        if len(words) > 1 and not term.isupper():
            phrases["".join(word[0] for word in words if word not in _SKIPPED)].append(row)
        elif term.isupper():
            acronyms[letters] = row
        skeleton = re.sub(r"(.)\1+", r"\1", re.sub("[aeiouy]", "", letters.replace("z", "s")))
        if len(skeleton) > 3:
            skeletons[skeleton].append(row)
    for letters, row in acronyms.items():
        yield from ((row, phrase) for phrase in phrases[letters][:_MOST_ALIKE])
    for rows in skeletons.values():
        if len(rows) <= _MOST_ALIKE:
            yield from ((first, second) for at, first in enumerate(rows) for second in rows[:at])
