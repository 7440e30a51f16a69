"""Making a project's folder, and reading or changing the project through an index that is in step with its files."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Literal, TypeVar

from synet.core.errors import InputError
from synet.core.files import StrPath, check_output, write_atomically
from synet.core.layout import DECISIONS, DERIVED, FORMAT_1_FILE, FORMAT_FILE, MINED, has_format_1, is_project
from synet.core.memory import collecting_seldom
from synet.core.progress import note
from synet.store.database import DamagedError, delete_indexes, get_setting, index_path, open_index, put_setting
from synet.store.history import history_stamp, load_history, next_time, save_history
from synet.store.indexing import index_run, make_tables, pack_indexed_run
from synet.store.results import Run, is_whole, read_run, run_stamp, write_run
from synet.store.threshold import lay_layers

FORMAT = 2
NO_RUN = "no run has finished in this project. Run `synet mine` or `expand`."

T = TypeVar("T")
Job = Callable[[sqlite3.Connection], T]

_IGNORED = """\
# synet writes these again in each clone.
/synonyms.txt
.*.lock
.*.part
# A clone needs these, whatever the repository ignores elsewhere.
!/decisions/*.jsonl
!/mined/*.lzma
"""


def open_project(folder: StrPath) -> Path:
    """Claim `folder` for a run: create the project, or check that this release can write to the one that is there."""
    folder = Path(folder)
    if folder.exists() and not folder.is_dir():
        raise InputError(folder, "this is a file, and a project is a folder. Choose another output.")
    check_output(folder, is_project)
    try:
        if not has_format_1(folder) and not (folder / FORMAT_FILE).exists():
            _mark(folder)
        _check_format(folder)
    except OSError as error:
        raise InputError(folder, f"{str(error.strerror).lower()}. Choose a folder that you can write to.") from error
    return folder


def read(folder: Path, job: Job[T]) -> T:
    """Do a job on a view of the project at one moment. It waits for a writer only if the index is behind the files."""
    return _transact(folder, job, "read")


def write(folder: Path, job: Job[T]) -> T:
    """Make a change that is on the disk, whole, on return, or else has left no trace. Writers take turns."""
    return _transact(folder, job, "write")


def rehearse(folder: Path, job: Job[T]) -> T:
    """Make a change, to see what comes of it, and keep none of it."""
    return _transact(folder, job, "rehearse")


def _transact(folder: Path, job: Job[T], mode: Literal["read", "write", "rehearse"]) -> T:
    def attempt() -> T:
        with open_index(folder) as db:
            db.execute(begin := "BEGIN" if mode == "read" else "BEGIN IMMEDIATE")
            if [get_setting(db, "run"), get_setting(db, "history")] != [run_stamp(folder), history_stamp(folder)]:
                db.execute("COMMIT")
                db.execute("BEGIN IMMEDIATE")
                _catch_up(db, folder)
                db.execute("COMMIT")
                db.execute(begin)
            result = job(db)
            if mode == "write":
                save_history(db, folder)
                db.execute("COMMIT")
            return result

    if not is_project(folder):
        cause = (
            f"{FORMAT_1_FILE} is damaged, or not synet's" if (folder / FORMAT_1_FILE).exists() else "it has no results"
        )
        raise InputError(folder, f"this is not a project: {cause}. Make one with `synet mine -o`.")
    if not is_writable(folder):
        if mode == "write":
            raise InputError(folder, "this folder is read-only. Check its permissions, or work on a copy.")
        folder = Path(_mirror(folder.resolve(), repr([run_stamp(folder), history_stamp(folder)])).name)
    _check_format(folder)
    with collecting_seldom():
        try:
            return attempt()
        except DamagedError:
            note(f"The index of {folder} was damaged. Building it again.")
            delete_indexes(folder)
            return attempt()


def is_writable(folder: Path) -> bool:
    return all(os.access(path, os.W_OK) for path in (folder, folder / DERIVED, index_path(folder)) if path.exists())


@cache
def _mirror(folder: Path, _stamp: str) -> "tempfile.TemporaryDirectory[str]":
    """A copy of a read-only project, in which its index can be kept up. It lasts as long as the process."""
    mirror = tempfile.TemporaryDirectory(prefix="synet-")
    for pattern in (FORMAT_FILE, f"{FORMAT_1_FILE}*", f"{DECISIONS}/*.jsonl", f"{MINED}/*", f"{DERIVED}/index-*"):
        for path in folder.glob(pattern):
            copy = Path(mirror.name, path.relative_to(folder))
            copy.parent.mkdir(exist_ok=True)
            shutil.copyfile(path, copy)
            os.utime(copy, ns=(path.stat().st_atime_ns, path.stat().st_mtime_ns))
    return mirror


def _mark(folder: Path) -> None:
    """The format's number comes first, so that the folder is known as ours whenever a process is killed."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / FORMAT_FILE).write_text(f"{FORMAT}\n", newline="")
    ignore = folder / ".gitignore"
    if (own := ignore.read_bytes() if ignore.exists() else b"").find(b"/synonyms.txt") < 0:
        with write_atomically(ignore, binary=True) as stream:
            stream.write(own + b"\n" * bool(own) + _IGNORED.encode())


def _check_format(folder: Path) -> None:
    """Refuse a later format, upgrade an earlier one, and make room for the index."""
    marker = folder / FORMAT_FILE
    if marker.exists() and (found := marker.read_bytes().strip()).isdigit() and int(found) > FORMAT:
        problem = (
            f"this project has format {int(found)}, and this release of synet reads up to {FORMAT}. Upgrade synet."
        )
        raise InputError(folder, problem)
    if has_format_1(folder):
        from synet.store.upgrading import upgrade

        upgrade(folder, _mark)
    elif not marker.exists():
        raise InputError(folder, NO_RUN)
    if not (folder / DERIVED / ".gitignore").exists():
        with write_atomically(folder / DERIVED / ".gitignore") as stream:
            stream.write("*\n")


def _catch_up(db: sqlite3.Connection, folder: Path) -> None:
    """Take in what git, an editor or a process that was killed has left in the files."""
    if has_new_history := get_setting(db, "history") != history_stamp(folder):
        load_history(db, folder)
    if _load_run(db, folder) or has_new_history:
        lay_layers(db)


def _load_run(db: sqlite3.Connection, folder: Path) -> bool:
    """Bring the index and the latest run's file into line, and say whether the index has another run now."""
    indexed, stamp = get_setting(db, "run", ()), run_stamp(folder)
    if stamp == indexed:
        return False
    if stamp and indexed and stamp[0] == indexed[0] and not get_setting(db, "problem"):
        if not is_whole(path := folder / MINED / stamp[0]):
            note(f"{path} was damaged. Writing it again.")
            write_run(folder, pack_indexed_run(db, next_time(db)))
            path.unlink()
        put_setting(db, "run", run_stamp(folder))
        return False
    run, problem = Run([], [], [], [], {}), None if stamp else ["", NO_RUN]
    try:
        run = read_run(folder / MINED / stamp[0]) if stamp else run
    except InputError as error:
        problem = [f"{MINED}/{Path(error.source).name}", error.problem]
    index_run(db, run, make_tables(run))
    put_setting(db, "run", stamp)
    put_setting(db, "problem", problem)
    return True
