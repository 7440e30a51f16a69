"""The protocol of a running engine: what `push` and `pull` ask of one index, and the three shapes that rules have."""

import json
import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from synet.engines.links import Link, links_as_written
from synet.engines.lucene import spell_rule
from synet.engines.server import Server
from synet.formats.entries import MADE_UP, Reading, thesaurus_of
from synet.formats.solr import read_rule
from synet.records import Rule

Item = Any
"""One of an engine's rules, as JSON: an object, a line or a pair of terms."""
Record = dict[str, Any]

BEGIN, END = "# synet: begin. The next push replaces the rules from here.", "# synet: end."


class Index(ABC):
    """An index of a running engine. Making one checks that it exists, and changes nothing."""

    format: str
    """The export from which its rules are made."""

    growth = 1
    """How many bytes the engine may need for each one of the export."""

    def __init__(self, server: Server) -> None:
        self.server, self.name = server, server.address.index
        self.place = ""
        """Where the rules are kept, in words."""
        self.warnings: list[str] = []
        """What the user should know before a push."""
        self.obstacle: str | None = None
        """Why the rules can be read but not written, with the remedy."""
        self.elsewhere: list[Item] = []
        """Rules that apply to the index too, from places that are left alone."""
        self.is_broken = False
        """Whether it needs a write even if its rules are right."""

    @abstractmethod
    def locate(self) -> None:
        """Find where the rules are kept, or will be."""

    @abstractmethod
    def options(self, words: Iterable[str]) -> dict[str, Any]:
        """The export's options that follow from the index: its analyzer, as far as these words show it, and limits."""

    @abstractmethod
    def read(self) -> list[Item]:
        """All the rules."""

    def check(self, items: list[Item]) -> None:  # noqa: B027
        """Have the engine try rules without applying them, if it can."""

    @abstractmethod
    def write(self, items: list[Item]) -> None:
        """Make these all the rules, and return when searches use them."""

    @abstractmethod
    def finds(self, query: str, term: str) -> bool | None:
        """Whether a search for `query` finds `term`, or None if the index cannot show it."""

    @abstractmethod
    def documents(self) -> Iterator[Record]:
        """Every document, with its `id`."""

    def queries(self) -> dict[str, int]:
        """The queries that the engine has counted."""
        return {}

    def logs(self) -> dict[str, Iterator[Record]]:
        """The engine's own records of searches and clicks, by name."""
        return {}

    @abstractmethod
    def items(self, content: bytes, links: list[Link]) -> list[Item]:
        """An export's rules."""

    @abstractmethod
    def split(self, items: list[Item], pushed: list[Item]) -> tuple[list[Item], list[Item]]:
        """The rules that are not ours, and those that are. `pushed` is what we wrote last, as far as is known here."""

    def join(self, theirs: list[Item], ours: list[Item]) -> list[Item]:
        """The reverse of `split`."""
        return theirs + ours

    @abstractmethod
    def links(self, items: list[Item]) -> list[Link]:
        """What rules do, for those that are synonyms."""

    def describe(self, items: list[Item]) -> list[str]:
        """Rules in Solr's syntax, for people to read."""
        return list(map(spell_rule, self.links(items)))

    @abstractmethod
    def file(self, items: list[Item]) -> tuple[str, str]:
        """The ending and the text of a file that holds these rules."""


def live_link(inputs: Sequence[str], outputs: Sequence[str]) -> Link:
    """A rule that stands in the engine, as one does on a line of the user's."""
    return Link(tuple(inputs), tuple(outputs), Rule(tuple(inputs), tuple(outputs), line=0))


def rooted_link(root: str | None, synonyms: Sequence[str]) -> Link:
    """Synonyms that find one another or, if they have a root, are added to it."""
    return live_link([root], [root, *synonyms]) if root else live_link(synonyms, synonyms)


def solr_links(lines: Iterable[str], *, expand: bool = True) -> list[Link]:
    """What some Solr rules do. A line without a clear meaning does nothing."""
    reading = Reading("the live rules", lenient=True)
    entries = [entry for line in lines for entry in read_rule(line, 0, reading, expand=expand)]
    return links_as_written(thesaurus_of(entries))


def with_id(identifier: Any, fields: Record) -> Record:
    """A document under the id that the engine's logs use for it. Another `id` of its own becomes `source_id`."""
    own = {} if str(fields.get("id", identifier)) == str(identifier) else {"source_id": fields["id"]}
    return {"id": identifier} | {name: value for name, value in fields.items() if name != "id"} | own


def version_of(text: str) -> tuple[int, ...]:
    """A version's first two numbers."""
    return tuple(map(int, re.findall(r"\d+", text)[:2]))


class ObjectRules(Index):
    """Each rule is an object with an id, which shows whether it is ours."""

    id_field = "id"
    wrapper: str | None
    """The key under which a body lists them."""

    def items(self, content: bytes, links: list[Link]) -> list[Item]:
        body = json.loads(content)
        return list(body[self.wrapper] if self.wrapper else body)

    def split(self, items: list[Item], pushed: list[Item]) -> tuple[list[Item], list[Item]]:
        ours = [item for item in items if item[self.id_field].startswith(MADE_UP)]
        return [item for item in items if not item[self.id_field].startswith(MADE_UP)], ours

    def file(self, items: list[Item]) -> tuple[str, str]:
        return ".json", json.dumps({self.wrapper: items} if self.wrapper else items, ensure_ascii=False, indent=1)


class LineRules(Index):
    """Each rule is a line in Solr's syntax. Ours stand between two comments."""

    format = "solr"
    expands = True
    """Whether `a, b` goes both ways there. If not, it replaces both by `a`."""

    def items(self, content: bytes, links: list[Link]) -> list[Item]:
        lines = content.decode().split("\n")[1:-1]
        return [f"{line} => {line}" if link.mutual and not self.expands and " => " not in line else line
                for line, link in zip(lines, links, strict=True)]  # fmt: skip

    def split(self, items: list[Item], pushed: list[Item]) -> tuple[list[Item], list[Item]]:
        marks = [line.strip() for line in items]
        if BEGIN not in marks or END not in marks[marks.index(BEGIN) :]:
            return [line for line in items if line.strip() not in (BEGIN, END)], []
        start = marks.index(BEGIN)
        end = marks.index(END, start)
        return items[:start] + items[end + 1 :], [line.rstrip("\r") for line in items[start + 1 : end]]

    def join(self, theirs: list[Item], ours: list[Item]) -> list[Item]:
        return theirs + ([BEGIN, *ours, END] if ours else [])

    def links(self, items: list[Item]) -> list[Link]:
        return solr_links(items, expand=self.expands)

    def describe(self, items: list[Item]) -> list[str]:
        return [line.strip() for line in items if line.strip() and not line.startswith("#")]

    def file(self, items: list[Item]) -> tuple[str, str]:
        return ".txt", "\n".join(items if self.expands else map(spell_rule, self.links(items)))


class MapRules(Index):
    """The rules are one map from a term to its synonyms, held here as pairs. Only our own record tells ours."""

    def split(self, items: list[Item], pushed: list[Item]) -> tuple[list[Item], list[Item]]:
        ours = set(map(tuple, pushed))
        return [pair for pair in items if tuple(pair) not in ours], [pair for pair in items if tuple(pair) in ours]

    def join(self, theirs: list[Item], ours: list[Item]) -> list[Item]:
        return list(map(list, dict.fromkeys(map(tuple, theirs + ours))))

    def describe(self, items: list[Item]) -> list[str]:
        return [f"{term} finds {other}" for term, other in items if term != other]


def pairs_of(synonyms: dict[str, list[str]]) -> list[Item]:
    """A map's rules."""
    return [[term, other] for term, others in synonyms.items() for other in others]


def map_of(pairs: Iterable[Item]) -> dict[str, list[str]]:
    """The reverse of `pairs_of`."""
    synonyms = defaultdict(list)
    for term, other in pairs:
        synonyms[term].append(other)
    return dict(synonyms)
