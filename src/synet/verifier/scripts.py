"""One corpus may mix scripts, and an encoder of English reads only the Latin one."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from synet.records import Triple
from synet.verifier.trees import TreeVerifier

if TYPE_CHECKING:
    from synet.corpus import Corpus


def is_latin(*terms: str) -> bool:
    """False if most of the terms have letters, and no Latin ones."""
    others = sum(min(filter(str.isalpha, term), default="a") > "\u036f" for term in terms if not term.isascii())
    return 2 * others <= len(terms)


class ScriptVerifier:
    """The main language's verifier for the triples in its script, and a second, opened when needed, for the rest."""

    def __init__(self, main: TreeVerifier, open_other: Callable[[], TreeVerifier], *, latin: bool) -> None:
        self.name, self.notice, self.english_encoder = main.name, main.notice, main.english_encoder
        self.main, self._open_other, self._latin = main, open_other, latin

    @cached_property
    def _other(self) -> TreeVerifier:
        return self._open_other()

    def judge(self, triples: Sequence[Triple], corpus: "Corpus | None" = None) -> np.ndarray:
        own = np.array([is_latin(t.left, t.bridge, t.right) == self._latin for t in triples], bool)
        probabilities = np.empty(len(triples))
        probabilities[own] = self.main.judge([triples[index] for index in np.flatnonzero(own)])
        if not own.all():
            probabilities[~own] = self._other.judge([triples[index] for index in np.flatnonzero(~own)])
        return probabilities
