"""Rewriting synonyms.txt during a review.

A large project takes a second to write out, so a process of its own does that while the page goes on. It writes once
more when its pipe closes, which leaves the file current even if the server was killed outright.
"""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from synet.core.errors import SynetError
from synet.project import Project

_PAUSE_SECONDS = 0.2
_RETRY_SECONDS = 2.0


class Refresher:
    """Has synonyms.txt follow a project, and tries again for as long as a write fails."""

    def __init__(self, project: Project) -> None:
        self.problem: str | None = None
        """Why the last write failed."""
        self._project = project
        self._worker: subprocess.Popen[bytes] | None = None
        self._stopping = threading.Event()

    @contextmanager
    def running(self) -> Iterator[None]:
        """When the block ends, synonyms.txt is current, or the reason is on standard error."""
        # -P keeps the user's working folder off the import path, and a session of its own keeps Ctrl-C away.
        command = [sys.executable, "-P", "-c", f"from {__name__} import follow; follow()", str(self._project.folder)]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, bufsize=0, start_new_session=True) as worker:
            self._worker = worker
            listener = threading.Thread(target=self._listen, args=[worker.stdout], daemon=True)
            listener.start()
            self.changed()
            try:
                yield
            finally:
                self._stopping.set()
                worker.stdin.close()  # type: ignore[union-attr]
                listener.join()
        if problem := _write(self._project):
            print(f"synet: {problem}", file=sys.stderr)

    def changed(self) -> None:
        """Ask for a write. If the worker is gone, it is made here."""
        if self._worker and self._worker.stdin:
            with suppress(OSError, ValueError):
                self._worker.stdin.write(b".")
                return
        self.problem = _write(self._project)

    def _listen(self, reports: Iterator[bytes]) -> None:
        for report in reports:
            self.problem = json.loads(report)
            if self.problem and not self._stopping.wait(_RETRY_SECONDS):
                self.changed()


def _write(project: Project) -> str | None:
    """Bring the file up to date, or say why that failed."""
    try:
        project.refresh()
    except (SynetError, OSError) as error:
        return str(error)
    return None


def follow() -> None:
    """The worker. Changes that come while it writes are all met by its next write."""
    with suppress(AttributeError):
        os.nice(10)
    project, listening = Project(sys.argv[1], refresh=False), True
    while listening:
        listening = bool(os.read(0, 1 << 16))
        report = json.dumps(_write(project)).encode() + b"\n"
        with suppress(OSError):
            os.write(1, report)
        time.sleep(_PAUSE_SECONDS * listening)
