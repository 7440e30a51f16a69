"""What a source of pairs is, and what it may read."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from synet.records import Pair

if TYPE_CHECKING:
    from synet.core.shelf import Shelf
    from synet.corpus import Corpus
    from synet.encoder import Encoder
    from synet.search.trials import Searches
    from synet.text.languages import Language
    from synet.vectors import Vectors
    from synet.vectors.neighbours import Neighbours
    from synet.vectors.ranker import Ranking


class Space(NamedTuple):
    """A corpus's term vectors, their neighbours and, for a language that has one, the ranker's view of them."""

    vectors: "Vectors"
    neighbours: "Neighbours"
    ranking: "Ranking | None"


class Material(Protocol):
    """What a run offers its sources. The costly parts are made at their first use."""

    corpus: "Corpus"
    language: "Language"
    candidates: Sequence[tuple[str, str]]
    """The pairs that the user wants checked."""
    uses_thesaurus: bool
    shelf: "Shelf"
    """Where a source may leave work for the next run."""

    @property
    def found(self) -> list[Pair]:
        """The known pairs and those of the earlier sources, without their sentences."""

    @property
    def space(self) -> Space | None:
        """None if the corpus is too small for vectors. Its files are mapped for as long as it is held."""

    @property
    def searches(self) -> "Searches | None":
        """The log, if any, on an index of the corpus, under the pairs accepted so far.

        Without a log it is None for a large corpus of long documents, and for a script without spaces.
        """

    def encoder(self, language: "Language") -> "Encoder | None": ...


class PairSource(Protocol):
    """Anything that finds pairs. Those that it marks `accepted` are exported."""

    @property
    def name(self) -> str: ...

    def find(self, material: Material) -> Iterable[Pair]: ...


@dataclass(frozen=True)
class BuiltIn:
    """One of synet's own sources. Its pairs are kept until the corpus, the encoder or what it `reads` changes."""

    name: str
    title: str
    find: Callable[[Material], Iterable[Pair]]
    reads: tuple[Literal["space", "searches", "lists"], ...] = ()
