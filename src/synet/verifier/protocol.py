"""What every verifier offers."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

import numpy as np

from synet.core.errors import SynetError
from synet.records import Triple

if TYPE_CHECKING:
    from synet.corpus import Corpus


class Verifier(Protocol):
    def judge(self, triples: Sequence[Triple], corpus: "Corpus | None" = None) -> np.ndarray:
        """Each triple's probability, among candidates of which half are right. Left and right may be swapped."""
        ...


def probabilities(verifier: Verifier, triples: Sequence[Triple], corpus: "Corpus | None" = None) -> np.ndarray:
    """A verifier's answer, checked, since the verifier may be the user's own."""
    chances = np.asarray(verifier.judge(triples, corpus), float)
    if chances.shape != (len(triples),):
        problem = f"an array of shape {chances.shape} for {len(triples):,} triples"
    elif len(wrong := chances[~((chances >= 0) & (chances <= 1))]):
        problem = f"the value {wrong[0]}"
    else:
        return chances
    raise SynetError(f"The verifier returned {problem}. It must return one probability, 0 to 1, for each triple.")
