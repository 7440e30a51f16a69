"""The routes that change the project, and the state that a tab keeps up with."""

import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated

from fastapi import Body

from synet.engines import FORMATS
from synet.project import Outcome, Project
from synet.review.effects import Change
from synet.review.refresher import Refresher
from synet.review.routing import Answer, Routes, Verdict, as_dict
from synet.store.listing import Filter

Key = Annotated[str, Body(embed=True)]
Seen = Annotated[str, Body()]
"""The revision of the view that a change was made in."""


def add_change_routes(routes: Routes, project: Project, refresher: Refresher) -> None:
    turn = threading.Lock()

    def state() -> Answer:
        """What every view shows. It follows each change, and tabs keep asking, so the file keeps up with a pull too."""
        if not project.file_is_current:
            refresher.changed()
        return {
            "identity": project.identity,
            "name": project.folder.resolve().name,
            "threshold": project.threshold,
            "counts": project.counts(),
            "unwritten": refresher.problem,
            "kept_edits": [path.name for path in project.kept_edits],
            "engines": [name for name, target in FORMATS.items() if target.ambiguous],
            "endings": {name: target.ending for name, target in FORMATS.items()},
        }

    def make(change: Callable[[], Outcome]) -> Answer:
        """The answer's own revision is the one before the change, and its state's the one after."""
        with turn:
            before, outcome = project.revision, change()
        return {
            "revision": before,
            "decision": replace(outcome.decision, size=outcome.count),
            "repeated": outcome.repeated,
            "warnings": outcome.warnings(),
            "state": state() | {"revision": outcome.revision},
        }

    routes.get("/project")(state)

    @routes.post("/decide")
    def decide(change: Change, seen: Seen) -> Answer:
        return make(lambda: project.decide(change.action, change.left, change.right, source="page", seen=seen))

    @routes.post("/all")
    def decide_all(action: Verdict, filter: Filter, seen: Seen) -> Answer:
        return make(lambda: project.decide_all(action, **as_dict(filter), source="page", seen=seen))

    @routes.post("/threshold")
    def set_threshold(value: Annotated[float, Body()], seen: Seen) -> Answer:
        return make(lambda: project.set_threshold(value, source="page", seen=seen))

    @routes.post("/confirm")
    def confirm(key: Key, seen: Seen) -> Answer:
        return make(lambda: project.confirm(key, source="page", seen=seen))

    @routes.post("/undo")
    def undo(key: Key) -> Answer:
        return make(lambda: project.undo(key))
