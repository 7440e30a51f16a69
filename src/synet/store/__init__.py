"""A project's files: a run's results and the curators' decisions, and the index that lays one over the other."""

from synet.store.opening import open_project
from synet.store.saving import last_summary, save_run, set_threshold

__all__ = ["last_summary", "open_project", "save_run", "set_threshold"]
