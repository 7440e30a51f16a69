"""How many threads synet's parallel steps use."""

import os
from collections.abc import Iterator
from contextlib import contextmanager


def thread_count() -> int:
    """`SYNET_THREADS` if it is set, and otherwise the cores that this process may use."""
    setting = os.environ.get("SYNET_THREADS", "")
    if setting.isdigit() and int(setting) > 0:
        return int(setting)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """For work that has threads of its own. After each product, BLAS's would spin on the cores that those need."""
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, "blas"):
        yield
