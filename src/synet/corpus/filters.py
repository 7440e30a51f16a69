"""One bit that tells of most pairs of numbers that they are not in a set, without a search."""

import numpy as np
from numpy.typing import NDArray

from synet.core.simd import inlined, kernel
from synet.corpus.numbering import MULTIPLIER

Filter = NDArray[np.uint8]

_BYTES_A_PAIR = 4


@kernel
def build_filter(firsts: NDArray[np.int32], seconds: NDArray[np.int32]) -> Filter:
    bits = np.zeros(min(1 << 28, max(1 << 10, _BYTES_A_PAIR * len(firsts))), np.uint8)
    for i in range(len(firsts)):
        byte, bit = _place(bits, firsts[i], seconds[i])
        bits[byte] |= bit
    return bits


@inlined
def may_hold(bits: Filter, first: int, second: int) -> bool:
    byte, bit = _place(bits, first, second)
    return bits[byte] & bit != 0


@inlined
def _place(bits: Filter, first: int, second: int) -> tuple[np.uint64, np.int64]:
    code = (np.uint64(first) * np.uint64(0x2545F491) + np.uint64(second)) * MULTIPLIER >> np.uint64(32)
    return code * np.uint64(len(bits)) >> np.uint64(32), 1 << (np.int64(code) & 7)
