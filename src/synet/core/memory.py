"""Keep the two memory managers from working against a long job."""

import ctypes
import gc
import platform
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """Records hold no cycles, yet searching them for cycles as they pile up would take up to a third of the time."""
    before = gc.get_threshold()
    gc.set_threshold(before[0] and max(before[0], 20_000_000), *before[1:])
    try:
        yield
    finally:
        gc.set_threshold(*before)


def return_free_memory() -> None:
    """glibc keeps what earlier stages freed, hundreds of megabytes, unless it is asked to give it back."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
