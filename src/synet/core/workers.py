"""Where the jobs of a stage that works by shard run: on this machine's cores, or on a Ray cluster."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, contextmanager, nullcontext
from itertools import islice, pairwise
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar, cast

from synet.core.ahead import is_ahead, using_every_core, wait_for_a_core
from synet.core.errors import SynetError, require_extra
from synet.core.threads import thread_count

Result = TypeVar("Result")

_JOBS_WORTH_PROCESSES = 8
_on_ray = False


@contextmanager
def use_ray(address: str | None) -> Iterator[None]:
    """Within this block jobs run on the cluster at `address`, whose nodes must have synet and see the same files."""
    global _on_ray
    if address is None:
        yield
        return
    require_extra("ray", "Running on a cluster")
    import ray

    connected = ray.is_initialized()
    try:
        if not connected:
            ray.init(address=address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, ValueError) as error:
        raise SynetError(f"No Ray cluster answers at {address}. Start one with 'ray start --head'.") from error
    _on_ray = True
    try:
        yield
    finally:
        _on_ray = False
        if not connected:
            ray.shutdown()


def worker_count() -> int:
    """How many jobs can run at once."""
    if not _on_ray:
        return thread_count()
    import ray

    return max(1, int(ray.cluster_resources().get("CPU", 1)))


def split_range(size: int, least: int) -> list[tuple[int, int]]:
    """0 to `size` as one range for each worker, or as fewer where that would leave them under `least` long."""
    parts = max(1, min(worker_count(), size // least))
    return list(pairwise(size * part // parts for part in range(parts + 1)))


def run_jobs(
    function: Callable[..., Result], shared: Sequence[Any], jobs: Sequence[Sequence[Any]], *, holds_gil: bool = False
) -> Iterator[Result]:
    """`function(*shared, *job)` for each job, in the jobs' order. A job may run twice, if its Ray worker dies.

    Locally jobs run on threads, or in processes if there are many and `holds_gil` says that threads would not help.
    """
    if is_ahead():
        for job in jobs:
            wait_for_a_core()
            yield function(*shared, *job)
    elif _on_ray:
        yield from _run_on_ray(function, shared, jobs)
    elif len(jobs) == 1 or thread_count() == 1 or (holds_gil and len(jobs) < _JOBS_WORTH_PROCESSES):
        yield from (function(*shared, *job) for job in jobs)
    else:
        spread = _on_processes(function) if holds_gil else nullcontext(function)
        with spread as call, ThreadPoolExecutor(thread_count()) as threads, using_every_core():
            yield from _in_order((threads.submit(call, *shared, *job) for job in jobs), lambda job: job.result())


@contextmanager
def _on_processes(function: Callable[..., Result]) -> Iterator[Callable[..., Result]]:
    """The function, for threads to call. One call at a time runs in this process, which has no start to wait for."""
    from loky import ProcessPoolExecutor

    here = Lock()

    def call(*arguments: Any) -> Result:
        if not here.acquire(blocking=False):
            return cast(Result, processes.submit(function, *arguments).result())
        try:
            return function(*arguments)
        finally:
            here.release()

    with ProcessPoolExecutor(thread_count() - 1, env={"POLARS_MAX_THREADS": "1", "SYNET_THREADS": "1"}) as processes:
        yield call


def _run_on_ray(
    function: Callable[..., Result], shared: Sequence[Any], jobs: Iterable[Sequence[Any]]
) -> Iterator[Result]:
    import ray

    task, stored = ray.remote(_call_in), [ray.put(value) for value in shared]
    try:
        yield from _in_order((task.remote(Path.cwd(), function, *stored, *job) for job in jobs), cast(Any, ray.get))
    except ray.exceptions.RayTaskError as error:
        raise error.cause from None
    except ray.exceptions.RayError as error:
        raise SynetError(f"The Ray cluster could not finish a job ({error}). Run it again to resume.") from error


def _call_in(folder: Path, function: Callable[..., Result], *arguments: Any) -> Result:
    """Relative paths mean on a worker what they mean to the user."""
    with chdir(folder):
        return function(*arguments)


def _in_order(started: Iterator[Any], wait: Callable[[Any], Result]) -> Iterator[Result]:
    """Only a few jobs run ahead, so that results do not pile up and an error or Ctrl-C ends the stage soon."""
    running = deque(islice(started, 2 * worker_count()))
    while running:
        result = wait(running.popleft())
        running.extend(islice(started, 1))
        yield result
