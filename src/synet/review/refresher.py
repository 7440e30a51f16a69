"""Rewriting synonyms.txt during a review.

A large project takes a second to write out, so a process of its own does that while the page goes on. It writes once
more when its pipe closes, which leaves the file current even if the server was killed outright.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from synet.core.errors import SynetError
from synet.project import Project

_PAUSE_SECONDS = 0.2


@contextmanager
def refreshing(project: Project) -> Iterator[Callable[[], None]]:
    """Yield the function to call after each change. When the block ends, synonyms.txt is current."""
    # -P keeps the user's working folder off the import path, and a session of its own keeps Ctrl-C away.
    command = [sys.executable, "-P", "-c", f"from {__name__} import follow; follow()", str(project.folder)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0, start_new_session=True) as worker:

        def changed() -> None:
            try:
                worker.stdin.write(b".")  # type: ignore[union-attr]
            except BrokenPipeError:
                project.refresh()

        changed()
        yield changed
    project.refresh()


def follow() -> None:
    """The worker. Changes that come while it writes are all met by its next write."""
    with suppress(AttributeError):
        os.nice(10)
    listening = True
    while listening:
        listening = bool(os.read(0, 1 << 16))
        try:
            Project(sys.argv[1]).refresh()
        except (SynetError, OSError) as error:
            print(f"synet: {error}", file=sys.stderr)
        time.sleep(_PAUSE_SECONDS * listening)
