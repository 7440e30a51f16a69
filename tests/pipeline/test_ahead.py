from threading import Event

import pytest

from synet.core.ahead import using_every_core, working_ahead
from synet.core.workers import run_jobs


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setenv("SYNET_THREADS", "2")


def test_a_task_runs_while_a_core_is_idle_and_a_failure_is_dropped():
    done = Event()
    with working_ahead() as queue:
        queue(lambda: 1 / 0)
        queue(done.set)
        assert done.wait(60)


def test_no_task_starts_while_every_core_is_in_use():
    ran = []
    with using_every_core(), working_ahead() as queue:
        queue(lambda: ran.append(True))
    assert not ran


def test_a_task_is_given_up_between_its_jobs_when_the_block_ends():
    started = Event()

    def endless():
        while True:
            list(run_jobs(started.set, [], [(), ()]))

    with working_ahead() as queue:
        task = queue(endless)
        assert started.wait(60)
    assert task.done()
