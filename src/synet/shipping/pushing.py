"""Putting rules into a running engine, so that a failure leaves it as it was."""

import json
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from synet.core.errors import SynetError
from synet.core.files import StrPath
from synet.engines import Analyzer, Loss, prepare
from synet.engines.live import Index, Item
from synet.engines.server import FORBIDDEN, EngineError, tolerating
from synet.engines.table import connected
from synet.formats.entries import entries_of, terms_of
from synet.records import Thesaurus
from synet.shipping.exporting import weights_of
from synet.shipping.history import Copy, History
from synet.shipping.opening import read_source

_PROBES, _ENOUGH_MISSES = 20, 3


@dataclass(frozen=True, slots=True)
class Push:
    """A change to an index's rules."""

    place: str
    added: tuple[str, ...]
    removed: tuple[str, ...]
    kept: int
    """How many live rules are not ours, and stay as they are."""
    warnings: tuple[str, ...] = ()
    losses: tuple[Loss, ...] = ()
    is_needed: bool = True
    """False if the index has these rules already."""
    is_applied: bool = False
    probe: tuple[str, str] | None = None
    """A query, and a synonym that the engine was then seen to search for."""
    copy: Path | None = None
    """The file that holds the rules as they were."""


Confirm = Callable[[Push], bool]


def push(
    source: Any,
    *,
    engine: str,
    url: str,
    index: str,
    confirm: Confirm | None = None,
    replace_all: bool = False,
    history: StrPath | None = None,
    analyzer: Analyzer | None = None,
    max_rules: int | None = None,
    max_bytes: int | None = None,
    **connection: Any,
) -> Push:
    """Put the synonyms of a project or a file into a running engine, in the place of those that synet put there before.

    `confirm` is shown the change, and nothing is written unless it returns true. `replace_all` also removes the rules
    that are not ours. `history` is the folder for copies of the old rules. The analyzer and the limits are read from
    the engine unless given. `connection` takes `rules`, `ca_file` and `timeout`; keys come from the environment.
    """
    thesaurus = read_source(source)
    with _session(engine, url, index, history, connection) as (live, copies):
        before = live.read()
        theirs, ours_before = live.split(before, copies.pushed())
        taken, theirs = (theirs, []) if replace_all else ([], theirs)
        options = _options(live, thesaurus, theirs, analyzer=analyzer, max_rules=max_rules, max_bytes=max_bytes)
        beside = live.links(theirs + live.elsewhere)
        export = prepare(thesaurus, live.format, weights=weights_of(source), beside=beside, **options)
        ours = _without(live.items(export.content, export.links), theirs)
        change = replace(_change(live, before, theirs, ours), losses=tuple(export.losses))
        if not change.is_needed or not (confirm is None or confirm(change)):
            return change
        copy, after = Copy(before, ours_before, ours, taken), live.join(theirs, ours)
        _check(live, before, after)
        path = copies.keep(copy)
        probe = _apply(live, before, after, _without(ours, ours_before), path, path.unlink)
        copies.keep(replace(copy, is_done=True), path)
        return replace(change, is_applied=True, probe=probe, copy=path)


def roll_back(
    *,
    engine: str,
    url: str,
    index: str,
    confirm: Confirm | None = None,
    history: StrPath | None = None,
    **connection: Any,
) -> Push:
    """Undo the latest push to an index, and with each further call the one before. Others' changes since then stay."""
    with _session(engine, url, index, history, connection) as (live, copies):
        if not (last := copies.last()):
            raise SynetError(f"No push to {live.place} is on record in {copies.folder.parent}. Check --history.")
        path, copy = last
        before = live.read()
        theirs = live.split(before, copies.pushed())[0]
        theirs = _without(copy.taken, theirs) + theirs
        change = _change(live, before, theirs, copy.ours_before)
        if not change.is_needed:
            path.unlink()
        elif confirm is None or confirm(change):
            _check(live, before, after := live.join(theirs, copy.ours_before))
            probe = _apply(live, before, after, copy.ours_before, path, lambda: None)
            path.unlink()
            return replace(change, is_applied=True, probe=probe)
        return change


@contextmanager
def _session(
    engine: str, url: str, index: str, history: StrPath | None, connection: dict[str, Any]
) -> Iterator[tuple[Index, History]]:
    from filelock import FileLock

    with connected(engine, url, index, **connection) as live:
        live.locate()
        if live.obstacle:
            raise SynetError(live.obstacle)
        copies = History(live, history)
        copies.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(copies.folder / ".lock"):
            yield live, copies


def _options(live: Index, thesaurus: Thesaurus, theirs: list[Item], **given: Any) -> dict[str, Any]:
    """The export's options: the user's or else the engine's, with the room that the other rules leave."""
    words = Analyzer().words
    options = live.options(word for entry in entries_of(thesaurus) for term in terms_of(entry) for word in words(term))
    options |= {name: value for name, value in given.items() if value}
    if "max_rules" in options:
        options["max_rules"] -= len(theirs)
    if "max_bytes" in options:
        used = len(live.file(theirs)[1].encode(errors="replace"))
        options["max_bytes"] = (options["max_bytes"] - used) // live.growth
    return options


def _spelt(items: list[Item]) -> list[str]:
    return [json.dumps(item, sort_keys=True) for item in items]


def _without(items: list[Item], others: list[Item]) -> list[Item]:
    known = set(_spelt(others))
    return [item for item, spelt in zip(items, _spelt(items), strict=True) if spelt not in known]


def _change(live: Index, before: list[Item], theirs: list[Item], ours: list[Item]) -> Push:
    after = live.join(theirs, ours)
    old, new = (dict.fromkeys(live.describe(items)) for items in (before, after))
    return Push(
        live.place,
        tuple(rule for rule in new if rule not in old),
        tuple(rule for rule in old if rule not in new),
        len(live.describe(theirs + live.elsewhere)),
        tuple(live.warnings),
        is_needed=live.is_broken or set(_spelt(before)) != set(_spelt(after)),
    )


def _holds(live: Index, items: list[Item]) -> bool:
    """Whether these are the live rules. An engine may give them back in another order or case."""
    found, wanted = ({rule.lower() for rule in live.describe(some)} for some in (live.read(), items))
    return found == wanted


def _check(live: Index, before: list[Item], after: list[Item]) -> None:
    try:
        live.check(after)
        # No engine checks a version on a write, so this look is all that guards another's change.
        if not _holds(live, before):
            raise EngineError(f"Someone has just changed {live.place}.")
    except EngineError as error:
        raise EngineError(f"{error} Nothing was changed.") from None


def _write(live: Index, items: list[Item]) -> None:
    live.write(items)
    if not _holds(live, items):
        raise live.server.error("gave back other rules than it was sent")


def _apply(
    live: Index, before: list[Item], after: list[Item], new: list[Item], copy: Path, forget: Callable[[], None]
) -> tuple[str, str] | None:
    """Write the rules, read them back and try one. `forget` is called if this fails and the old rules are live."""
    with _interrupting_once():
        try:
            _write(live, after)
            return _probe(live, new)
        except BaseException as error:
            cause = str(error) if isinstance(error, SynetError) else f"The push was cut short ({type(error).__name__})."
            try:
                was_forbidden = isinstance(error, EngineError) and error.status in FORBIDDEN and _holds(live, before)
                if not was_forbidden:
                    _write(live, before)
            except SynetError as second:
                remedy = f"They are in {copy}. When the engine is well, run the command again with --rollback."
                raise EngineError(f"{cause}\nThe old rules could NOT be put back. {second} {remedy}") from None
            forget()
            outcome = "Nothing was changed" if was_forbidden else "The old rules are back in place"
            raise EngineError(f"{cause}\n{outcome}.") from None


def _probe(live: Index, new: list[Item]) -> tuple[str, str] | None:
    """A new rule that is seen to work. One may fail for a reason of its own, such as a filter that we do not know."""
    key = Analyzer("english").key
    pairs = ((link.inputs[0], term) for link in live.links(new) for term in link.outputs[:3])
    missed = []
    for query, term in islice((pair for pair in pairs if set(key(pair[0])).isdisjoint(key(pair[1]))), _PROBES):
        found = None
        with tolerating(*FORBIDDEN):  # a key that may change settings need not be one that may search
            found = live.finds(query, term)
        if found:
            return query, term
        missed += [(query, term)] * (found is False)
        if len(missed) == _ENOUGH_MISSES:
            break
    if missed:
        raise live.server.error("took the rules, but a search for '{}' does not find '{}'".format(*missed[0]))
    return None


@contextmanager
def _interrupting_once() -> Iterator[None]:
    """A signal to stop ends the push as a failure would. Further ones wait until the old rules are back."""
    numbers = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
    if threading.current_thread() is not threading.main_thread():
        numbers = []

    def interrupt(*_: Any) -> None:
        for number in numbers:
            signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt

    handlers = {number: signal.signal(number, interrupt) for number in numbers}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
