"""Progress bars and messages, on standard error. The library is silent unless `show_progress` is in force."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from synet.core.ahead import is_ahead
from synet.core.terminal import printable, unguarded

if TYPE_CHECKING:
    from rich.console import Console

_console: "Console | None" = None


@contextmanager
def show_progress(enabled: bool = True) -> Iterator[None]:
    """Within this block, long steps draw bars with the time left, and notes are printed."""
    global _console
    from rich.console import Console

    before = _console
    _console = Console(file=unguarded(sys.stderr), markup=False, highlight=False, emoji=False) if enabled else None
    try:
        yield
    finally:
        _console = before


def note(message: str) -> None:
    """Tell the user something about the run."""
    if _console is not None and not is_ahead():
        _console.print(printable(message), soft_wrap=True)


@contextmanager
def bar(description: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Draw a bar for one step, and yield the function that advances it. Any thread may call that function."""
    if _console is None or not _console.is_terminal or is_ahead():
        yield lambda _: None
        return
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    with Progress(*columns, console=_console, transient=True, redirect_stdout=False, redirect_stderr=False) as progress:
        task = progress.add_task(printable(description), total=total)
        yield lambda amount: progress.advance(task, amount)
