"""A project: the synonyms that a run found, their evidence, and a curator's decisions."""

import random
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from synet.core.errors import InputError, SynetError
from synet.core.files import StrPath
from synet.core.keys import digest
from synet.core.tabular import Table
from synet.records import Status, SynonymSet, Thesaurus
from synet.store import journal, listing
from synet.store.asking import Side, make_decision, make_threshold, resolve
from synet.store.database import get_revision, get_setting
from synet.store.decisions import BY_CURATORS, Action, Contradiction, Decision
from synet.store.effects import Effect, ThresholdChange, make_change, try_change, try_threshold
from synet.store.explanation import Explanation, explain
from synet.store.graph import SenseGraph, sense_graph
from synet.store.history import author
from synet.store.journal import Outcome, StaleError
from synet.store.listing import Filter
from synet.store.lookup import Entry, UnknownTermError, complete_term, decided_findings, look_up
from synet.store.nearby import thesaurus_near
from synet.store.opening import Job, T, is_writable, read, rehearse, write
from synet.store.rows import (
    Finding,
    load_thesaurus,
    rules_holding,
    select_contradictions,
    select_decisions,
    sets_holding,
    weigh,
)
from synet.store.saving import RuleChange, restore_run
from synet.store.synonyms_file import is_current, kept_edits, refresh_synonyms_file
from synet.store.threshold import spread

if TYPE_CHECKING:
    from synet.engines import Loss, Preview

__all__ = [
    "Action",
    "Contradiction",
    "Decision",
    "Effect",
    "Entry",
    "Explanation",
    "Finding",
    "Outcome",
    "Project",
    "RuleChange",
    "StaleError",
    "ThresholdChange",
    "UnknownTermError",
]


class Project:
    """The folder that `mine` or `expand` wrote, or a clone of it. Any threads and processes may use it at once.

    Each decision rewrites the folder's synonyms.txt before it returns. To make many in a row, pass `refresh=False`
    and call `refresh()` at the end.

    Methods that choose pairs take, besides a status, `origin`, `kind`, `search` for text in a term, and `lowest` and
    `highest` for the probability. Methods that decide take `by`, who is deciding, and `seen`, the `revision` of the
    view that they act on: they raise `StaleError` if their terms have been decided on since.
    """

    def __init__(self, folder: StrPath, *, refresh: bool = True) -> None:
        self.folder = Path(folder)
        self._refreshes = refresh
        problem, is_behind = self._read(lambda db: (get_setting(db, "problem"), not is_current(db, self.folder)))
        if problem:
            raise InputError(self.folder / problem[0], problem[1])
        # After a clone or a pull. A file that cannot be written stops no reading, and the next decision reports it.
        if refresh and is_behind and is_writable(self.folder):
            with suppress(SynetError):
                self.refresh()

    def __repr__(self) -> str:
        return f"Project({str(self.folder)!r})"

    @property
    def identity(self) -> str:
        """Differs between projects."""
        return digest(str(self.folder.resolve()))

    @property
    def revision(self) -> str:
        """Changes with every run, decision, undo and pull."""
        return self._read(get_revision)

    @property
    def summary(self) -> dict[str, Any]:
        """What the last finished run recorded about itself."""
        return dict(self._read(lambda db: get_setting(db, "summary")))

    @property
    def threshold(self) -> float:
        """The probability from which a found pair is accepted."""
        return float(self._read(lambda db: get_setting(db, "threshold")))

    def counts(self) -> dict[str, int]:
        """The numbers of `sets`, known `rules`, `decisions`, `contradictions`, and pairs of each status."""
        return self._read(listing.count)

    def thesaurus(self, terms: Iterable[str] | None = None) -> Thesaurus:
        """The accepted sets and rules: all, or those that hold one of `terms` in any case."""
        if terms is None:
            return self._read(load_thesaurus)
        some = [terms] if isinstance(terms, str) else list(terms)
        return self._read(lambda db: Thesaurus(tuple(sets_holding(db, some)), tuple(rules_holding(db, some))))

    def sets(self, search: str = "", *, start: int = 0, limit: int | None = None) -> Table[SynonymSet]:
        """The sets that have this text in a term, or as their id, in alphabetical order."""
        return self._read(lambda db: listing.select_page_of_sets(db, search, start, limit))

    def count_sets(self, search: str = "") -> int:
        return self._read(lambda db: listing.count_sets(db, search))

    def pairs(
        self, status: Status | None = None, *, after: int = 0, limit: int | None = None, **which: Any
    ) -> Table[Finding]:
        """The mined pairs with their evidence, most useful first. To turn the page, pass the last `rank` as `after`."""
        chosen = Filter(status, **which)
        return self._read(lambda db: listing.findings_at(db, listing.select_ranks(db, chosen, after, limit)))

    def count_pairs(self, status: Status | None = None, **which: Any) -> int:
        return len(self._read(lambda db: listing.select_ranks(db, Filter(status, **which))))

    def count_all(self, action: Literal["accept", "reject"], status: Status | None = "suggested", **which: Any) -> int:
        """How many pairs `decide_all` would decide."""
        return len(self._read(lambda db: listing.undecided_pairs(db, Filter(status, **which), action)))

    def sample(self, size: int, status: Status | None = None, *, seed: int = 0, **which: Any) -> Table[Finding]:
        """Some pairs drawn at random, to judge the rest by."""

        def draw(db: sqlite3.Connection) -> Table[Finding]:
            ranks = listing.select_ranks(db, Filter(status, **which))
            return listing.findings_at(db, random.Random(seed).sample(ranks, min(size, len(ranks))))

        return self._read(draw)

    def weights(self) -> dict[frozenset[str], float]:
        """The probability of each accepted pair that the user neither gave nor decided, most useful first."""
        query = (
            "SELECT first, second, probability FROM pairs "
            "WHERE +status = 'accepted' AND origin != 'known' AND decision IS NULL ORDER BY rank"
        )
        return self._read(lambda db: {frozenset(terms): probability for *terms, probability in db.execute(query)})

    def lookup(self, term: str) -> Entry:
        """A term's senses, variants and suggestions. Case matters only if the project has this exact spelling."""
        return self._read(lambda db: look_up(db, term))

    def complete(self, start: str) -> list[str]:
        """A few of the terms that begin with this text."""
        return self._read(lambda db: complete_term(db, start))

    def explain(self, left: str, right: str) -> Explanation:
        """Why two terms are synonyms, or are not: the path between them, its bridges, and the sentences."""
        return self._read(lambda db: explain(db, left, right))

    def graph(self, term: str, sets: Sequence[SynonymSet]) -> SenseGraph:
        """The pairs that hold some senses of a term together, and the refused bridges between them."""
        return self._read(lambda db: sense_graph(db, term, sets))

    def spread(self, steps: int = 20) -> list[int]:
        """A histogram of the probabilities of the undecided pairs that a threshold accepts or holds back."""
        return self._read(lambda db: spread(db, steps))

    def decide(
        self,
        action: Action,
        left: Side,
        right: Side = (),
        *,
        note: str = "",
        source: str = "api",
        by: str | None = None,
        seen: str | None = None,
    ) -> Outcome:
        """Make a decision, which holds for every later run.

        `accept`, `reject` and `one-way` take two terms. `add` and `remove` take a term and a set, `merge` two sets,
        `split` the two halves of one, and `new-set` some terms. A set is its terms, its id, or any one of its terms.
        """
        asked = make_decision(action, left, right, source, note)

        def decide(db: sqlite3.Connection) -> Outcome:
            journal.check_seen(db, seen, asked.terms)
            return make_change(db, resolve(db, asked), lambda: journal.record(db, [asked], by or author(self.folder)))[
                0
            ]

        return self._change(decide)

    def decide_all(
        self,
        action: Literal["accept", "reject"],
        status: Status | None = "suggested",
        *,
        note: str = "",
        source: str = "api",
        by: str | None = None,
        seen: str | None = None,
        **which: Any,
    ) -> Outcome:
        """Accept or reject all the chosen undecided pairs, as one batch. None that looks private is accepted."""

        def decide(db: sqlite3.Connection) -> Outcome:
            journal.check_seen(db, seen)
            if not (decisions := _decisions_on(db, action, Filter(status, **which), source, note)):
                raise SynetError("No undecided pair is chosen. Widen the filter.")
            return journal.record(db, decisions, by or author(self.folder))[0]

        return self._change(decide)

    def set_threshold(
        self, threshold: float, *, source: str = "api", by: str | None = None, seen: str | None = None
    ) -> Outcome:
        """Accept found pairs from this probability up, without a rerun. Going back restores the sets exactly."""

        def move(db: sqlite3.Connection) -> Outcome:
            journal.check_seen(db, seen)
            decision = make_threshold(get_setting(db, "threshold"), threshold, source)
            return journal.record(db, [decision], by or author(self.folder))[0]

        return self._change(move)

    def undo(self, decision: int | str | None = None, *, by: str | None = None, seen: str | None = None) -> Outcome:
        """Undo the decision with this id or key, the batch with this key, or else the latest."""
        who = by or author(self.folder)
        return self._change(
            lambda db: make_change(db, journal.find_one(db, decision), lambda: journal.undo(db, decision, who, seen))
        )

    def confirm(
        self, decision: int | str, *, source: str = "api", by: str | None = None, seen: str | None = None
    ) -> Outcome:
        """Settle a contradiction in favour of the decision with this id or key."""
        return self._change(lambda db: journal.confirm(db, decision, by or author(self.folder), source, seen))

    def try_decision(self, action: Action, left: Side, right: Side = ()) -> Effect:
        """What `decide` would do to the rules. Nothing is changed."""
        asked = make_decision(action, left, right)
        return rehearse(
            self.folder, lambda db: try_change(db, resolve(db, asked), lambda: journal.record(db, [asked], ""))
        )[0]

    def try_all(self, action: Literal["accept", "reject"], status: Status | None = "suggested", **which: Any) -> Effect:
        """What `decide_all` would do to the rules."""

        def trial(db: sqlite3.Connection) -> Effect:
            decisions = _decisions_on(db, action, Filter(status, **which), "api", "")
            return try_change(db, None, lambda: journal.record(db, decisions, ""))[0]

        return rehearse(self.folder, trial)

    def try_undo(self, decision: int | str | None = None) -> Effect:
        """What `undo` would do to the rules."""
        return rehearse(
            self.folder,
            lambda db: try_change(db, journal.find_one(db, decision), lambda: journal.undo(db, decision, "")),
        )[0]

    def try_threshold(self, threshold: float, *, limit: int = 30) -> ThresholdChange:
        """The pairs that another threshold would add or drop, and what it would do to the rules."""
        return rehearse(self.folder, lambda db: try_threshold(db, threshold, limit))

    def decisions(self) -> Table[Decision]:
        """The decisions that stand, oldest first: those neither undone nor replaced by later ones on the same terms."""
        return Table(self._read(lambda db: weigh(db, select_decisions(db, BY_CURATORS)).standing()), Decision.row)

    def decided_pairs(self) -> Table[Finding]:
        """Each pair that a standing decision covers, with its evidence: labelled data to train on."""
        return self._read(decided_findings)

    def history(
        self, search: str = "", *, before: int | None = None, limit: int | None = None, grouped: bool = False
    ) -> Table[Decision]:
        """Every decision and move of the threshold, newest first. To turn the page, pass the last `id` as `before`.

        `search` is text in the terms, the note, the person or the time. With `grouped`, a batch is listed once.
        """
        return self._read(lambda db: listing.select_history(db, search, before, limit, grouped))

    def contradictions(self, *, limit: int | None = None) -> list[Contradiction]:
        """The decisions from separate clones that disagree, latest first."""
        return self._read(lambda db: select_contradictions(db, None, -1 if limit is None else limit))

    def write_sheet(
        self, path: StrPath, status: Status | None = "suggested", *, limit: int | None = None, force: bool = False
    ) -> int:
        """Write the most useful pairs to an .xlsx, .csv or .tsv file, to be decided there. Returns how many."""
        from synet.store.sheet import write_sheet

        findings = self.pairs(status, limit=limit)
        write_sheet(path, findings, force=force)
        return len(findings)

    def read_sheet(self, source: Any, *, encoding: str | None = None, by: str | None = None) -> list[Outcome]:
        """Make all the new decisions of a sheet, a data frame or some `(left, right, decision)` rows, or else none."""
        from synet.store.sheet import read_decisions

        decisions = read_decisions(source, encoding)
        outcomes = self._change(lambda db: journal.record(db, decisions, by or author(self.folder)))
        return [outcome for outcome in outcomes if not outcome.repeated]

    def restore(self) -> RuleChange:
        """Go back to the results of the run before the last. Decisions stay, and a second call goes forward again."""
        return restore_run(self.folder)

    def preview(self, query: str, format: str = "solr") -> "Preview":
        """What a query will find in an engine, with its default analyzer. `synet.preview` takes any other."""
        from synet.engines import Previewer

        # What another engine holds can depend on all the rules, through its limits.
        if format != "solr":
            return Previewer(self.thesaurus(), format, weights=self.weights).preview(query)
        near, english = self._read(lambda db: (thesaurus_near(db, query), get_setting(db, "english")))
        return Previewer(near, english=english).preview(query)

    def export(self, format: str, path: StrPath | None = None, **options: Any) -> "list[Loss]":
        """Write the sets and rules as `synet.write_synonyms` does, and return what the format cannot hold."""
        from synet.engines import write_thesaurus

        options.setdefault("weights", self.weights)
        return write_thesaurus(self.thesaurus(), format, path, **options)

    @property
    def file_is_current(self) -> bool:
        """Whether synonyms.txt has been written since the last run or decision."""
        return self._read(lambda db: is_current(db, self.folder))

    @property
    def kept_edits(self) -> list[Path]:
        """The copies of synonyms.txt that were kept because someone had edited it."""
        return kept_edits(self.folder)

    def refresh(self) -> None:
        """Rewrite synonyms.txt if it is missing, edited, or behind the last run or decision."""
        refresh_synonyms_file(self.folder)

    def _read(self, job: Job[T]) -> T:
        return read(self.folder, job)

    def _change(self, job: Job[T]) -> T:
        result = write(self.folder, job)
        if self._refreshes:
            try:
                self.refresh()
            except SynetError as error:
                raise SynetError(f"The decision is saved, but synonyms.txt does not have it yet. {error}") from error
        return result


def _decisions_on(db: sqlite3.Connection, action: str, which: Filter, source: str, note: str) -> list[Decision]:
    return [make_decision(action, a, b, source, note) for a, b in listing.undecided_pairs(db, which, action)]
