"""A project's derived files: each stage's result in a folder of its own, under a key of its inputs and settings."""

import json
import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from synet.core.checksums import checksums
from synet.core.keys import digest
from synet.core.memory import return_free_memory
from synet.core.progress import note
from synet.core.shelf import Shelf

_PACKAGE = Path(__file__).parent.parent
_LONG = 8.0
"""Seconds."""


@cache
def code_key() -> str:
    """Changes with synet's code and models, so that no upgrade is answered from an older one's cache."""
    return digest(*sorted(path for path in _PACKAGE.rglob("*.*") if path.suffix in (".py", ".xz", ".npz", ".json")))


def _is_whole(folder: Path, key: str) -> bool:
    with suppress(OSError, ValueError, TypeError):
        written, sums = json.loads((folder / "key").read_bytes())
        return bool(written == key and sums == checksums(folder, sums))
    return False


class Stages:
    """Runs stages in a folder, skips those whose result is there, and times the rest."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.keys: dict[str, str] = {}
        self.seconds: dict[str, float] = {}
        self.shelf = Shelf(folder / "shelf", code_key())

    def run(
        self, name: str, title: str, inputs: Any, build: Callable[[Path], Any], *, feeds: tuple[str, ...] = ()
    ) -> Path:
        """The stage's folder, filled by `build` unless it was filled from the same `inputs`.

        The stages in `feeds` number their rows by this one's, and go before it changes.
        """
        folder = self.folder / name
        key = digest(code_key(), inputs)
        if not self.are_whole({name: key}):
            self.clear(*feeds, name)
            folder.mkdir(parents=True)
            # That takes a moment, and only a long stage leaves much behind.
            if max([*self.seconds.values()][-1:], default=0) >= _LONG:
                return_free_memory()
            with self.timed(name, title):
                build(folder)
            # The key is written last: a stage that was cut short has none, and runs again.
            files = (path.relative_to(folder).as_posix() for path in sorted(folder.rglob("*")) if path.is_file())
            (folder / "key").write_text(json.dumps([key, checksums(folder, files)]))
        self.keys[name] = key
        return folder

    def holds(self, name: str, read_inputs: Callable[[Path], Any]) -> bool:
        """Whether a stage has a whole result, for the inputs that it has recorded in its own folder."""
        with suppress(OSError, ValueError):
            return self.are_whole({name: digest(code_key(), read_inputs(self.folder / name))})
        return False

    def are_whole(self, keys: Mapping[str, str]) -> bool:
        """Whether each of these stages has a result under its key, with no file missing or damaged."""
        return all(_is_whole(self.folder / name, key) for name, key in keys.items())

    def clear(self, *names: str) -> None:
        for name in names:
            (self.folder / name / "key" if (self.folder / name).is_dir() else self.folder / name).unlink(
                missing_ok=True
            )
            shutil.rmtree(self.folder / name, ignore_errors=True)

    @contextmanager
    def timed(self, name: str, title: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.seconds[name] = round(time.perf_counter() - start, 1)
        note(f"{title:<28}{self.seconds[name]:>7.1f} s")
