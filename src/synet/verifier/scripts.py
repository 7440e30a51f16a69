"""One corpus may mix scripts, and an encoder of English reads only the Latin one."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from synet.records import Triple
from synet.text.languages import CHINESE, ENGLISH
from synet.text.words import has_han
from synet.verifier.boosted.judging import BoostedVerifier

if TYPE_CHECKING:
    from synet.corpus import Corpus


def is_latin(*terms: str) -> bool:
    """False if most of the terms have letters, and no Latin ones."""
    others = sum(min(filter(str.isalpha, term), default="a") > "\u036f" for term in terms if not term.isascii())
    return 2 * others <= len(terms)


class ScriptVerifier:
    """Sends each triple to the verifier for "en", "zh" or "other", by its script. Each is opened when it is needed."""

    def __init__(self, main: BoostedVerifier, language: str, open_other: Callable[[str], BoostedVerifier]) -> None:
        self.main, self.name, self.notice, self.encoder = main, main.name, main.notice, main.encoder
        self._opened, self._open_other = {language: main}, open_other

    def judge(self, triples: Sequence[Triple], corpus: "Corpus | None" = None) -> np.ndarray:
        scripts = np.array([_script_of(triple.left, triple.bridge, triple.right) for triple in triples])
        probabilities = np.empty(len(triples))
        for script in set(scripts.tolist()):
            if script not in self._opened:
                self._opened[script] = self._open_other(script)
            rows = np.flatnonzero(scripts == script).tolist()
            probabilities[rows] = self._opened[script].judge([triples[row] for row in rows])
        return probabilities


def _script_of(*terms: str) -> str:
    return ENGLISH.code if is_latin(*terms) else CHINESE.code if any(map(has_han, terms)) else "other"
