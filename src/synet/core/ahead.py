"""Filling a cache ahead of need, on a core that would otherwise be idle."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager

from synet.core.threads import thread_count

_thread = threading.local()
_idle = threading.Event()
_idle.set()


@contextmanager
def working_ahead() -> Iterator[Callable[[Callable[[], object]], object]]:
    """Yield a function that queues a task for a thread of its own. The task's jobs run one by one while a core is idle.

    What is undone at the end of the block, or fails, is dropped: it is done, or reported, when it is needed.
    """
    ended = threading.Event()

    def run(task: Callable[[], object]) -> None:
        _thread.ended = ended
        wait_for_a_core()
        task()

    with ThreadPoolExecutor(1) as thread:
        try:
            yield lambda task: thread_count() > 1 and thread.submit(run, task)
        finally:
            ended.set()


def is_ahead() -> bool:
    """Whether this is the thread of `working_ahead`."""
    return hasattr(_thread, "ended")


def wait_for_a_core() -> None:
    """Call this before each job. It holds up only the thread that works ahead."""
    while is_ahead():
        if _thread.ended.is_set():
            raise CancelledError
        if _idle.wait(0.05):
            return


@contextmanager
def using_every_core() -> Iterator[None]:
    if not is_ahead():
        _idle.clear()
    try:
        yield
    finally:
        if not is_ahead():
            _idle.set()
