"""`mine` and `expand`, as users call them."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from synet.core.errors import InputError, SynetError
from synet.core.files import StrPath
from synet.core.layout import is_project
from synet.core.progress import note
from synet.core.workers import use_ray
from synet.pipeline.inputs import Input, Role, as_inputs, is_copy, is_given
from synet.pipeline.memory import Memory
from synet.pipeline.settings import PASSING, Settings
from synet.project import Project
from synet.records import SynonymSet, Thesaurus
from synet.store import last_summary, open_project

if TYPE_CHECKING:
    from synet.corpus import Corpus, Source
    from synet.sources import PairSource


def mine(
    corpus: "Source | None" = None,
    output: StrPath | None = None,
    *,
    known: Any = (),
    blocklist: StrPath | Iterable[StrPath] = (),
    queries: Any = None,
    clicks: Any = None,
    candidates: Any = (),
    forget: StrPath | Iterable[StrPath] = (),
    sources: "Sequence[PairSource]" = (),
    encoding: str | None = None,
    layout: Mapping[str, Any] | None = None,
    ray: str | None = None,
    **settings: Any,
) -> Project:
    """Find the synonyms in a corpus, and save them with their evidence in the project folder `output`.

    `corpus` is a path, an iterable of texts or records, a data frame, or a list of those. `known` is your own synonyms,
    and `candidates` are pairs for the corpus to bear out: anything that `read_synonyms` takes, or a list of paths.
    `layout` holds its `columns`, `id_column` and `header` for those. No pair is found for a term in `blocklist`.
    `queries` and `clicks` are logs of searches. `sources` are your own sources of pairs, for this run. `encoding` is
    that of the files named here. `ray` is the address of a cluster to share the work with. `settings` are the fields
    of `Settings`.

    The project remembers its inputs and settings, and `forget` drops some by path or by name. Running it again does
    only what has changed, and keeps every decision.
    """
    if output is None:
        raise SynetError("Name the project's folder with `output`.")
    given: dict[Role, Any] = {"corpus": corpus, "known": known, "blocklist": blocklist}
    given |= {"queries": queries, "clicks": clicks, "candidates": candidates}
    job = "mine" if any(map(is_given, (corpus, queries, clicks, candidates))) else None
    if not is_given(corpus) and not is_project(output):
        raise InputError(
            output, "this is no project yet, so there is nothing to run again. Name the documents to mine."
        )
    with use_ray(ray):
        return _run(job, output, given, forget, {"encoding": encoding, **(layout or {})}, settings, sources=sources)


def expand(
    known: Any,
    output: StrPath,
    *,
    corpus: "Source | Corpus | None" = None,
    forget: StrPath | Iterable[StrPath] = (),
    encoding: str | None = None,
    layout: Mapping[str, Any] | None = None,
    **settings: Any,
) -> Project:
    """Join your known synonyms into sets by transitivity, keeping the senses of each term apart.

    A corpus gives the verifier sentences to judge by; no new terms are taken from it. Arguments are as for `mine`.
    """
    from synet.corpus import Corpus

    built = corpus if isinstance(corpus, Corpus) else None
    given: dict[Role, Any] = {"known": known, "corpus": corpus if built is None else None}
    return _run("expand", output, given, forget, {"encoding": encoding, **(layout or {})}, settings, built=built)


def _run(
    job: str | None,
    output: StrPath,
    given: Mapping[Role, Any],
    forget: StrPath | Iterable[StrPath],
    reading: Mapping[str, Any],
    settings: Mapping[str, Any],
    **more: Any,
) -> Project:
    from synet.pipeline.running import run

    settings = {name: value for name, value in settings.items() if value is not None}
    reading = {name: value for name, value in reading.items() if value not in (None, (), [])}
    Settings(**settings)
    with _working_on(output) as folder:
        memory = Memory(Path(os.path.abspath(folder)))  # noqa: PTH100
        memory.job = job or memory.job
        if memory.is_new and not is_given(given["known"]):
            _recall_known(memory)
        memory.forget([forget] if isinstance(forget, str | os.PathLike) else forget)
        chosen = Settings(**memory.settings | settings)
        memory.settings |= {name: getattr(chosen, name) for name in settings if name not in PASSING}
        for role, source in given.items():
            memory.add(role, as_inputs(role, source, memory.folder, reading, chosen.columns))
        if "encoding" in reading and not any(map(is_given, given.values())):
            for role, some in memory.inputs.items():
                files = [one for one in some if not is_copy(one, memory.folder)]
                memory.add(role, [Input(one.path, {"encoding": reading["encoding"]}) for one in files])
        memory.check()
        run(memory, chosen, **more)
    return Project(folder)


def _recall_known(memory: Memory) -> None:
    """A project of format 1 has no list of its inputs, but its results hold the known pairs."""
    if not last_summary(memory.folder):
        return
    project = Project(memory.folder)
    pairs = [(pair.left, pair.right) for one in project.pairs() for pair in one.evidence if pair.origin == "known"]
    rules = tuple(rule for rule in project.thesaurus().rules if rule.source)
    if pairs or rules:
        note("This project does not list its inputs yet, so its known pairs are kept from its last results.")
        known = Thesaurus(tuple(map(SynonymSet, pairs)), rules)
        memory.add("known", as_inputs("known", known, memory.folder, {}, ()))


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
