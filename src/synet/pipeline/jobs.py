"""`mine` and `expand`, as users call them."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from synet.core.errors import InputError, SynetError
from synet.core.files import StrPath, open_text
from synet.core.workers import use_ray
from synet.pipeline.settings import Settings
from synet.project import Project
from synet.records import Thesaurus
from synet.shipping.opening import read_source
from synet.store import open_project
from synet.text.words import fold

if TYPE_CHECKING:
    from synet.corpus import Corpus, Source


def mine(
    corpus: "Source",
    output: StrPath,
    *,
    known: Any = (),
    blocklist: StrPath | Iterable[str] = (),
    queries: Any = None,
    ray: str | None = None,
    **settings: Any,
) -> Project:
    """Find the synonyms in a corpus, and save them with their evidence in the project folder `output`.

    `corpus` is a path, an iterable of texts or records, a data frame, or a list of those. `known` is your own synonyms:
    anything that `read_synonyms` takes, or a list of paths. No pair is found for a term in `blocklist`, and the terms
    in the query log `queries` lead the review queue. `ray` is the address of a cluster to share the work with.
    `settings` are the fields of `Settings`.

    Running it again on the same folder does only what has changed, and keeps every decision.
    """
    from synet.pipeline.running import run
    from synet.search import QueryLog

    chosen, thesaurus, blocked = Settings(**settings), read_known(known), _read_blocklist(blocklist)
    log = None if queries is None else QueryLog.read(queries)
    with _working_on(output) as folder, use_ray(ray):
        run(folder, corpus, thesaurus, chosen, find=True, blocked=blocked, queries=log)
    return Project(folder)


def expand(known: Any, output: StrPath, *, corpus: "Source | Corpus | None" = None, **settings: Any) -> Project:
    """Join your known synonyms into sets by transitivity, keeping the senses of each term apart.

    A corpus gives the verifier sentences to judge by; no new terms are taken from it. Arguments are as for `mine`.
    """
    from synet.pipeline.running import run

    chosen, thesaurus = Settings(**settings), read_known(known)
    if not thesaurus.sets and not thesaurus.rules:
        raise SynetError("There are no known synonyms to expand. Give a file with two or more terms on a line.")
    with _working_on(output) as folder:
        run(folder, corpus, thesaurus, chosen, find=False)
    return Project(folder)


def read_known(known: Any, **options: Any) -> Thesaurus:
    """One source of synonyms, or a list of files, as one thesaurus."""
    is_files = isinstance(known, list | tuple) and all(_is_file_name(item) for item in known)
    parts = [read_source(source, **options) for source in (known if is_files else [known])]
    return Thesaurus(tuple(one for p in parts for one in p.sets), tuple(rule for p in parts for rule in p.rules))


def _is_file_name(item: Any) -> bool:
    """As against a rule such as "tv, television"."""
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    return os.path.exists(item) or not ("," in item or "=>" in item or "\t" in item)  # noqa: PTH110


def _read_blocklist(blocklist: StrPath | Iterable[str]) -> set[str]:
    if isinstance(blocklist, str | os.PathLike):
        with open_text(blocklist) as lines:
            return _read_blocklist(lines)
    return {fold(" ".join(term.split())) for term in blocklist if term.strip()}


@contextmanager
def _working_on(output: StrPath) -> Iterator[Path]:
    """The project folder, held against a second run."""
    from filelock import FileLock, Timeout

    folder = open_project(output)
    lock = FileLock(folder / ".run.lock", blocking=False)
    try:
        lock.acquire()
    except Timeout as error:
        raise InputError(output, "another run is at work on this project. Wait for it to end.") from error
    try:
        yield folder
    except OSError as error:
        problem = f"the run stopped ({error.strerror or error}). The last results stand. Mend that, and run it again."
        raise InputError(output, problem) from error
    finally:
        lock.release()
