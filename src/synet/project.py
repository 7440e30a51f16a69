"""A project: the synonyms that a run found, their evidence, and a curator's decisions."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from synet.core.errors import InputError
from synet.core.files import StrPath
from synet.core.layout import is_project
from synet.records import Kind, Origin, Status, SynonymSet, Thesaurus
from synet.store import journal, queue, set_threshold
from synet.store.database import get_setting, reading, writing
from synet.store.decisions import Action, Contradiction, Decision
from synet.store.explanation import Explanation, explain
from synet.store.graph import SenseGraph, sense_graph
from synet.store.journal import Outcome
from synet.store.lookup import Entry, complete_term, decided_findings, look_up
from synet.store.nearby import thesaurus_near
from synet.store.rows import Finding, rules_holding, select_contradictions, select_decisions, sets_holding, weigh
from synet.store.synonyms_file import load_thesaurus, refresh_synonyms_file
from synet.store.threshold import ThresholdChange, spread, try_threshold

if TYPE_CHECKING:
    from synet.engines import Loss, Preview

__all__ = ["Project", "is_project"]


class Project:
    """The folder that `mine` or `expand` wrote. Any number of threads and processes may use it at once.

    Each decision rewrites the folder's synonyms.txt before it returns. To make many in a row, pass `refresh=False`
    and call `refresh()` at the end.
    """

    def __init__(self, folder: StrPath, *, refresh: bool = True) -> None:
        self.folder = Path(folder)
        self._refreshes = refresh
        with reading(self.folder) as db:
            if get_setting(db, "summary") is None:
                raise InputError(folder, "no run has finished in this project. Run `synet mine` or `expand` again.")

    def __repr__(self) -> str:
        return f"Project({str(self.folder)!r})"

    @property
    def summary(self) -> dict[str, Any]:
        """What the last finished run recorded about itself."""
        with reading(self.folder) as db:
            return dict(get_setting(db, "summary"))

    @property
    def threshold(self) -> float:
        """The probability from which a found pair is accepted."""
        with reading(self.folder) as db:
            return float(get_setting(db, "threshold"))

    def counts(self) -> dict[str, int]:
        """The numbers of `sets`, known `rules`, `decisions`, `contradictions`, and pairs of each status."""
        with reading(self.folder) as db:
            return queue.count(db)

    def thesaurus(self, terms: Iterable[str] | None = None) -> Thesaurus:
        """The accepted sets and one-way rules: all, or those that hold one of `terms` in any case."""
        with reading(self.folder) as db:
            if terms is None:
                return load_thesaurus(db)
            terms = [terms] if isinstance(terms, str) else list(terms)
            return Thesaurus(tuple(sets_holding(db, terms)), tuple(rules_holding(db, terms)))

    def pairs(
        self,
        status: Status | None = None,
        *,
        origin: Origin | None = None,
        kind: Kind | None = None,
        search: str = "",
        after: int = 0,
        limit: int | None = None,
    ) -> list[Finding]:
        """The mined pairs with their evidence, most useful first. To turn the page, pass the last `rank` as `after`."""
        with reading(self.folder) as db:
            return queue.select_queue(db, {"status": status, "origin": origin, "kind": kind}, search, after, limit)

    def lookup(self, term: str) -> Entry:
        """A term's senses, variants and suggestions. Case matters only if the project has this exact spelling."""
        with reading(self.folder) as db:
            return look_up(db, term)

    def complete(self, start: str) -> list[str]:
        """A few of the terms that begin with this text."""
        with reading(self.folder) as db:
            return complete_term(db, start)

    def explain(self, left: str, right: str) -> Explanation:
        """Why two terms are synonyms, or are not: the path between them, its bridges, and the sentences."""
        with reading(self.folder) as db:
            return explain(db, left, right)

    def graph(self, term: str, sets: Sequence[SynonymSet]) -> SenseGraph:
        """The pairs that hold some senses of a term together, and the refused bridges between them."""
        with reading(self.folder) as db:
            return sense_graph(db, term, sets)

    def spread(self, steps: int = 20) -> list[int]:
        """A histogram of the probabilities of the undecided pairs that a threshold accepts or holds back."""
        with reading(self.folder) as db:
            return spread(db, steps)

    def try_threshold(self, threshold: float, *, limit: int = 30) -> ThresholdChange:
        """The pairs that another threshold would add or drop. Nothing is changed."""
        with reading(self.folder) as db:
            return try_threshold(db, threshold, limit)

    def set_threshold(self, threshold: float) -> None:
        """Accept found pairs from this probability up, without a rerun. Going back restores the sets exactly."""
        set_threshold(self.folder, threshold, refresh=self._refreshes)

    def decide(
        self,
        action: Action,
        left: str | Iterable[str],
        right: str | Iterable[str],
        *,
        note: str = "",
        source: str = "api",
    ) -> Outcome:
        """Accept or reject two terms as synonyms, or let `left` find `right` one way. It holds for every later run.

        A side may be several terms: `accept` then merges two sets or adds a term, and `reject` splits or removes.
        """
        decision = journal.make_decision(action, left, right, source, note)
        with writing(self.folder) as db:
            (outcome,) = journal.record(db, [decision])
        self._changed()
        return outcome

    def undo(self, decision: int | None = None) -> Outcome:
        """Undo the decision with this id, or else the latest one. It stays in the history."""
        with writing(self.folder) as db:
            outcome = journal.undo(db, decision)
        self._changed()
        return outcome

    def decisions(self) -> list[Decision]:
        """The decisions that stand, oldest first: those neither undone nor replaced by one on the same terms."""
        with reading(self.folder) as db:
            return weigh(db, select_decisions(db, "undone IS NULL")).standing

    def decided_pairs(self) -> list[Finding]:
        """Each pair that a standing decision covers, with its evidence: labelled data to train on."""
        with reading(self.folder) as db:
            return decided_findings(db)

    def history(self, *, before: int | None = None, limit: int | None = None) -> list[Decision]:
        """Every decision ever made, newest first. To turn the page, pass the last `id` as `before`."""
        where = "id IN (SELECT id FROM decisions WHERE ?1 IS NULL OR id < ?1 ORDER BY id DESC LIMIT ?2)"
        with reading(self.folder) as db:
            return select_decisions(db, where, (before, -1 if limit is None else limit))[::-1]

    def contradictions(self, *, limit: int | None = None) -> list[Contradiction]:
        """The standing decisions that pull against each other, latest first."""
        with reading(self.folder) as db:
            return select_contradictions(db, None, -1 if limit is None else limit)

    def write_sheet(
        self, path: StrPath, status: Status | None = "suggested", *, limit: int | None = None, force: bool = False
    ) -> int:
        """Write the most useful pairs to an .xlsx, .csv or .tsv file, to be decided there. Returns how many."""
        from synet.store.sheet import write_sheet

        findings = self.pairs(status, limit=limit)
        write_sheet(path, findings, force=force)
        return len(findings)

    def read_sheet(self, source: Any) -> list[Outcome]:
        """Make all the new decisions of a sheet, a data frame or some `(left, right, decision)` rows, or else none."""
        from synet.store.sheet import read_decisions

        decisions = read_decisions(source)
        with writing(self.folder) as db:
            outcomes = journal.record(db, decisions, skip_repeats=True)
        self._changed()
        return outcomes

    def preview(self, query: str, format: str = "solr") -> "Preview":
        """What a query will find in an engine, with its default analyzer. `synet.formats.preview` takes any other."""
        from synet.shipping.exporting import preview

        with reading(self.folder) as db:
            return preview(thesaurus_near(db, query), query, format)

    def export(self, format: str, path: StrPath | None = None, **options: Any) -> "list[Loss]":
        """Write the sets and rules as `synet.write_synonyms` does, and return what the format cannot hold."""
        from synet.shipping.exporting import write_synonyms

        return write_synonyms(self, format, path, **options)

    def refresh(self) -> None:
        """Rewrite synonyms.txt if it is missing, or behind the last run or decision."""
        refresh_synonyms_file(self.folder)

    def _changed(self) -> None:
        if self._refreshes:
            self.refresh()
