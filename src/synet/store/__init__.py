"""A project's one SQLite file: the mined sets and their evidence, with a curator's decisions laid over them."""

from synet.core.layout import is_project
from synet.store.database import open_project
from synet.store.runs import last_summary, save_run, set_threshold

__all__ = ["is_project", "last_summary", "open_project", "save_run", "set_threshold"]
