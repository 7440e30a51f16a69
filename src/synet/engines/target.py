"""What synet needs to know of an engine, or of another format that it writes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from synet.engines.analysis import Analyzer
from synet.engines.plan import Ambiguous, Check, Export, Link


@dataclass(frozen=True, slots=True)
class Target:
    """A format that we write."""

    write: Callable[[Export], Iterator[str]]
    ending: str
    mark: str | None
    """Text near the start of every such file of ours. Some formats have no room for one."""
    ambiguous: tuple[Ambiguous, ...] = ("one-way", "two-way", "drop")
    """What it can do with a term of several senses, the default first. Empty for a format that holds whole sets."""
    check: Check = lambda term, analyzer: None
    """Its own objection to a term."""
    analyzer: Callable[[Analyzer], Analyzer] = lambda given: given
    """The engine's analyzer, given what the user said of it."""
    loaded: Callable[[Export], list[Link]] = Export.links
    """The links that are left once its limits have been applied."""
    adds: bool = False
    """Whether it keeps a query's own term, whatever the rule says."""
