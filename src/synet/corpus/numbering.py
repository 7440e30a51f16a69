"""Number 64-bit hashes in the order in which they come."""

import numpy as np
from numpy.typing import NDArray

from synet.core.simd import inlined, kernel, prefetch

Slots = NDArray[np.void]
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

_SLOT = np.dtype([("hash", "u8"), ("number", "i8")])
_AHEAD = 16


class Numbering:
    """A hash table that grows. Things with the same hash are taken for the same."""

    def __init__(self) -> None:
        self.slots = np.zeros(2, _SLOT)
        self._known = [np.zeros(0, np.uint64)]
        self._size = 0

    def __len__(self) -> int:
        return self._size

    def add(self, hashes: NDArray[np.uint64]) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """Each hash's number, and the places of those that came for the first time."""
        hashes = np.require(hashes, requirements=["C", "W"])
        needed = 3 * (self._size + len(hashes)) // 2 + 1
        if needed > len(self.slots):
            # The earliest go in first. They tend to be the commonest, and so are found at the first try.
            self.slots, self._known = np.zeros(1 << needed.bit_length(), _SLOT), [np.concatenate(self._known)]
            _add(self._known[0], self.slots, 0, np.empty(self._size, np.int32))
        numbers = np.empty(len(hashes), np.int32)
        fresh = _add(hashes, self.slots, self._size, numbers)
        self._known.append(hashes[fresh])
        self._size += len(fresh)
        return numbers, fresh

    def add_pairs(self, firsts: NDArray[np.int32], seconds: NDArray[np.int32]) -> NDArray[np.int32]:
        """The number of each ordered pair. A pair is its own hash, so no two are confused."""
        return self.add(firsts.astype(np.uint64) << 32 | seconds.astype(np.uint64))[0]


@inlined
def _home(code: np.uint64, slots: Slots) -> np.uint64:
    return (((code * MULTIPLIER) >> np.uint64(32)) * np.uint64(len(slots))) >> np.uint64(32)


@inlined
def _slot(code: np.uint64, slots: Slots) -> np.uint64:
    """Where the hash is, or belongs. Numbers are stored from 1, so that 0 marks a free slot."""
    slot = _home(code, slots)
    while slots[slot].hash != code and slots[slot].number:
        slot = (slot + np.uint64(1)) & np.uint64(len(slots) - 1)
    return slot


@inlined
def pair_number(slots: Slots, first: int, second: int) -> int:
    """The number that `add_pairs` gave a pair, or -1."""
    return slots[_slot(np.uint64(first << 32 | second), slots)].number - 1


@kernel
def _add(hashes: NDArray[np.uint64], slots: Slots, size: int, numbers: NDArray[np.int32]) -> NDArray[np.int64]:
    fresh = np.empty(len(hashes), np.int64)
    added = 0
    for i in range(len(hashes)):
        prefetch(slots, _home(hashes[min(i + _AHEAD, len(hashes) - 1)], slots))
        entry = slots[_slot(hashes[i], slots)]
        if not entry.number:
            fresh[added] = i
            added += 1
            entry.hash, entry.number = hashes[i], size + added
        numbers[i] = entry.number - 1
    return fresh[:added].copy()
