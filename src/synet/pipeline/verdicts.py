"""A verifier's verdicts, kept from a rehearsal and from the last run."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import Any

import numpy as np
import polars as pl

from synet.core.shelf import Shelf
from synet.corpus import Corpus
from synet.records import Triple
from synet.verifier.protocol import Verifier

_SHELVED = "verdicts"
_AT_ONCE = 512


class Remembering:
    """Stands in for a verifier that reads nothing but a triple's terms and support. `stamp` tells it from others."""

    def __init__(self, verifier: Verifier, shelf: Shelf, stamp: str) -> None:
        self._verifier, self._shelf, self._stamp = verifier, shelf, stamp
        kept = shelf.get(_SHELVED)
        self._verdicts: dict[bytes, float] = {} if kept is None else dict(kept.iter_rows())

    def __getattr__(self, name: str) -> Any:
        return getattr(self._verifier, name)

    def judge(self, triples: Sequence[Triple], corpus: Corpus | None = None) -> np.ndarray:
        """A call that is cut short keeps most of its work. One that ends leaves its own verdicts on the shelf."""
        keys = list(map(self._key, triples))
        new = {key: triple for key, triple in zip(keys, triples, strict=True) if key not in self._verdicts}
        # A bridge's triples share sentences.
        order = sorted(new, key=lambda key: new[key].bridge)
        for some in (order[start : start + _AT_ONCE] for start in range(0, len(order), _AT_ONCE)):
            self._verdicts |= zip(some, self._verifier.judge([new[key] for key in some]).tolist(), strict=True)
        verdicts = np.array([self._verdicts[key] for key in keys])
        self._shelf.put(_SHELVED, pl.DataFrame({"key": keys, "verdict": verdicts}))
        return verdicts

    def _key(self, triple: Triple) -> bytes:
        bags = [
            [(one.text, one.first, one.second) for one in bag] for bag in (triple.left_support, triple.right_support)
        ]
        content = repr((self._stamp, triple.left, triple.bridge, triple.right, bags))
        return blake2b(content.encode(), digest_size=12).digest()
