"""The protocol of an engine: what synet must know to write its rules, and to say what a query will find there."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from synet.engines.analysis import Analyzer
from synet.engines.draft import Draft
from synet.engines.links import Link
from synet.engines.live import Index
from synet.engines.plan import Check
from synet.engines.senses import Ambiguous
from synet.engines.server import Address


@dataclass(frozen=True, slots=True, kw_only=True)
class Target:
    """A search engine, or another format that we write."""

    render: Callable[[Draft, list[Link]], Iterable[str] | bytes]
    """The export's content, given the links that `fit` left."""
    ending: str
    mark: str | None = None
    """Text near the start of every such file of ours. Some formats have no room for one."""
    ambiguous: tuple[Ambiguous, ...] = ("one-way", "two-way", "drop")
    """What it can do with a term of several senses, the default first. Empty for a format that holds whole sets."""
    analyzer: Callable[[Analyzer], Analyzer] = lambda given: given
    """The engine's analyzer, given what the user said of it."""
    check: Check = lambda term, analyzer, strict: None
    fit: Callable[[Draft, list[Link]], list[Link]] = lambda draft, links: links
    """The planned links as the engine will hold them, within its limits. The file and the preview both show these."""
    options: tuple[str, ...] = ()
    """Those of `Draft` that only some targets take."""
    adds: bool = False
    """Whether every rule that matches adds to the query. Otherwise the longest input is replaced, as in Lucene."""
    weighs: Callable[[Draft], bool] = lambda draft: False
    """Whether the weights that the user gave are written."""
    usual_bytes: tuple[int, str] | None = None
    """A size past which some installations refuse the export, and which those are. It is not cut unless asked."""
    connect: Callable[[Address], Index] | None = None
    """Opens an index of the running engine, for `push` and `pull`."""
