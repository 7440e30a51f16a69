"""What every verifier offers."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from synet.records import Triple

if TYPE_CHECKING:
    import numpy as np

    from synet.corpus import Corpus


class Verifier(Protocol):
    name: str

    def judge(self, triples: Sequence[Triple], corpus: "Corpus | None" = None) -> "np.ndarray":
        """Each triple's probability, among candidates of which half are right. Left and right may be swapped."""
        ...
