"""How many threads synet's parallel steps use."""

import os


def thread_count() -> int:
    """`SYNET_THREADS` if it is set, and otherwise the cores that this process may use."""
    setting = os.environ.get("SYNET_THREADS", "")
    if setting.isdigit() and int(setting) > 0:
        return int(setting)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
