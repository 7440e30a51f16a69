"""Run a synet command, and measure its time and memory."""

import subprocess
import sys
import time
from typing import NamedTuple

import psutil


class Run(NamedTuple):
    seconds: float
    gigabytes: float
    """The peak of its processes' resident memory together, mapped files included."""
    status: int
    output: str
    messages: str


def synet(*arguments, seconds: float = 3600, gigabytes: float = 16, check: bool = True) -> Run:
    """The command is killed if it passes either cap."""
    command = [sys.executable, "-m", "synet", *map(str, arguments)]
    start, peak = time.perf_counter(), 0.0
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        while True:
            try:
                output, messages = process.communicate(timeout=0.05)
                break
            except subprocess.TimeoutExpired:
                peak = max(peak, _resident(process))
                if peak > gigabytes or time.perf_counter() - start > seconds:
                    process.kill()
    if check and process.returncode:
        raise SystemExit(f"{' '.join(command[3:5])} ended with status {process.returncode}: {messages}")
    return Run(time.perf_counter() - start, peak, process.returncode, output, messages)


def _resident(process: psutil.Process) -> float:
    try:
        return sum(one.memory_info().rss for one in (process, *process.children(recursive=True))) / 1e9
    except psutil.Error:
        return 0
