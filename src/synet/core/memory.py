"""Keep the two memory managers from working against a long job."""

import ctypes
import gc
import platform
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def collecting_seldom(objects: int = 200_000) -> Iterator[None]:
    """Records hold no cycles, yet searching them for cycles as they pile up would take up to a third of the time."""
    with _collecting(max, objects):
        yield


@contextmanager
def collecting_often() -> Iterator[None]:
    """For work whose few objects hold much memory in cycles, as an opened Word file does, even within a long job."""
    with _collecting(min, 700):
        yield


@contextmanager
def _collecting(choose: Callable[[int, int], int], objects: int) -> Iterator[None]:
    before = gc.get_threshold()
    gc.set_threshold(before[0] and choose(before[0], objects), *before[1:])
    try:
        yield
    finally:
        gc.set_threshold(*before)


def return_free_memory() -> None:
    """glibc keeps what earlier stages freed, hundreds of megabytes, unless it is asked to give it back."""
    gc.collect(1)
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
