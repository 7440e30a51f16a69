"""The JSON routes behind the page. Each is a thin call into `Project`."""

import base64
import json
from collections.abc import Callable
from dataclasses import fields, replace
from typing import Annotated, Any

from fastapi import APIRouter, Body, Query, Response

from synet.engines import FORMATS, summarise_losses
from synet.project import Project
from synet.records import Kind, Origin, Status
from synet.shipping.exporting import render_synonyms
from synet.store.decisions import Action
from synet.store.journal import Outcome
from synet.store.lookup import UnknownTermError
from synet.store.rows import Finding

PAGE_OF_PAIRS = 50
PAGE_OF_SENSES = 6
PAGE_OF_DECISIONS = 100

Position = Annotated[int, Query(ge=0, lt=2**63)]
Text = Annotated[str, Query(max_length=1_000)]
Terms = Annotated[list[str], Body()]


def reply(content: Any) -> Response:
    """Records as JSON, without FastAPI's own encoder, which is ten times slower."""
    text = json.dumps(content, default=lambda record: {f.name: getattr(record, f.name) for f in fields(record)})
    return Response(text, media_type="application/json")


def _brief(findings: "tuple[Finding, ...] | list[Finding]") -> list[Finding]:
    return [replace(finding, evidence=()) for finding in findings]


def routes(project: Project, changed: Callable[[], None]) -> APIRouter:
    router = APIRouter()

    def report(outcome: Outcome) -> Response:
        changed()
        return reply({"decision": outcome.decision, "warnings": outcome.warnings(), "counts": project.counts()})

    @router.get("/project")
    def describe() -> Response:
        return reply(
            {
                "name": project.folder.resolve().name,
                "folder": str(project.folder.resolve()),
                "language": project.summary.get("language"),
                "threshold": project.threshold,
                "counts": project.counts(),
                "engines": [name for name, target in FORMATS.items() if target.ambiguous],
                "endings": {name: target.ending for name, target in FORMATS.items()},
            }
        )

    @router.get("/pairs")
    def pairs(
        status: Status | None = None,
        origin: Origin | None = None,
        kind: Kind | None = None,
        search: Text = "",
        after: Position = 0,
    ) -> Response:
        found = project.pairs(status, origin=origin, kind=kind, search=search, after=after, limit=PAGE_OF_PAIRS + 1)
        return reply({"pairs": _brief(found[:PAGE_OF_PAIRS]), "more": len(found) > PAGE_OF_PAIRS})

    @router.get("/pair")
    def pair(left: Text, right: Text) -> Response:
        explanation = project.explain(left, right)
        terms = explanation.left, explanation.right
        sets = project.thesaurus(terms).sets
        senses = [[one for one in sets if term in one.terms][:PAGE_OF_SENSES] for term in terms]
        return reply({"explanation": explanation, "senses": senses})

    @router.get("/term")
    def term(term: Text, start: Position = 0) -> Response:
        entry = project.lookup(term)
        name = entry.spellings[0]
        if len(entry.spellings) > 1:
            raise UnknownTermError(term, list(entry.spellings))
        sets = [sense.set for sense in entry.senses]
        shown = sets[start : start + PAGE_OF_SENSES]
        entry = replace(
            entry, senses=(), suggested=tuple(_brief(entry.suggested)), rejected=tuple(_brief(entry.rejected))
        )
        paging = {"start": start, "size": PAGE_OF_SENSES, "total": len(sets)}
        return reply({"term": name, "entry": entry, "sets": shown, "graph": project.graph(name, shown), **paging})

    @router.get("/senses")
    def senses(term: Text) -> Response:
        return reply([sense.set for sense in project.lookup(term).senses])

    @router.get("/complete")
    def complete(start: Text) -> Response:
        return reply(project.complete(start))

    @router.get("/spread")
    def spread() -> Response:
        return reply(project.spread(50))

    @router.get("/threshold")
    def threshold(value: float) -> Response:
        change = project.try_threshold(value)
        return reply(replace(change, pairs=tuple(_brief(change.pairs))))

    @router.get("/history")
    def history(before: Annotated[int | None, Query(ge=0, lt=2**63)] = None) -> Response:
        found = project.history(before=before, limit=PAGE_OF_DECISIONS + 1)
        return reply({"decisions": found[:PAGE_OF_DECISIONS], "more": len(found) > PAGE_OF_DECISIONS})

    @router.get("/contradictions")
    def contradictions() -> Response:
        return reply(project.contradictions(limit=PAGE_OF_DECISIONS))

    @router.get("/query")
    def query(text: Text, engine: str) -> Response:
        preview = project.preview(text, engine)
        parts = [{"text": part.text, "terms": part.terms} for part in preview.parts]
        return reply({"finds": preview.finds, "parts": parts, "losses": list(dict.fromkeys(preview.losses))})

    @router.get("/export")
    def export(format: str) -> Response:
        content, losses = render_synonyms(project, format)
        return reply({"content": base64.b64encode(content).decode(), "losses": summarise_losses(losses)})

    @router.post("/decide")
    def decide(action: Annotated[Action, Body()], left: Terms, right: Terms) -> Response:
        return report(project.decide(action, left, right, source="page"))

    @router.post("/threshold")
    def set_threshold(value: Annotated[float, Body(embed=True)]) -> Response:
        project.set_threshold(value)
        changed()
        return reply(project.counts())

    @router.post("/undo")
    def undo(decision: Annotated[int, Body(embed=True)]) -> Response:
        return report(project.undo(decision))

    return router
