"""The routes that change nothing. Each is a thin call into `Project`."""

import base64
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Annotated

from fastapi import Body, Depends

from synet.engines import Previewer, group_losses
from synet.project import Finding, Project, UnknownTermError
from synet.review.effects import Change, choices, describe_effect, try_change
from synet.review.routing import Answer, Position, Routes, Text, Verdict, as_dict
from synet.shipping.exporting import previewer, render_synonyms
from synet.store.listing import Filter

PAGE_OF_SENSES = 6
SAMPLE = 12
MOST_CONTRADICTIONS = 100

Filtered = Annotated[Filter, Depends()]


def _brief(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(replace(finding, evidence=()) for finding in findings)


def add_pair_routes(routes: Routes, project: Project) -> None:
    @routes.get("/pairs")
    def pairs(filter: Filtered, after: Position = 0, limit: Position = 50) -> Answer:
        found = project.pairs(**as_dict(filter), after=after, limit=limit + 1)
        total = project.count_pairs(**as_dict(filter))
        return {"pairs": _brief(found[:limit]), "more": len(found) > limit, "total": total}

    @routes.get("/sample")
    def sample(filter: Filtered, seed: Position = 0) -> Answer:
        found = project.sample(SAMPLE, seed=seed, **as_dict(filter))
        return {"pairs": _brief(found), "total": project.count_pairs(**as_dict(filter))}

    @routes.get("/pair")
    def pair(left: Text, right: Text, deciding: bool = False) -> Answer:
        explanation = project.explain(left, right)
        terms = explanation.left, explanation.right
        sets = project.thesaurus(terms).sets
        senses = [[one for one in sets if term in one.terms] for term in terms]
        return {
            "explanation": explanation,
            "senses": [some[:PAGE_OF_SENSES] for some in senses],
            "choices": choices(project, *terms, senses) if deciding else None,
        }

    @routes.get("/spread")
    def spread() -> Answer:
        return {"spread": project.spread(50)}


def add_set_routes(routes: Routes, project: Project) -> None:
    @routes.get("/term")
    def term(term: Text, start: Position = 0) -> Answer:
        entry = project.lookup(term)
        name = entry.spellings[0]
        if len(entry.spellings) > 1:
            raise UnknownTermError(term, list(entry.spellings))
        sets = [sense.set for sense in entry.senses]
        start = min(start, max(0, len(sets) - 1) // PAGE_OF_SENSES * PAGE_OF_SENSES)
        shown = sets[start : start + PAGE_OF_SENSES]
        entry = replace(entry, senses=(), suggested=_brief(entry.suggested), rejected=_brief(entry.rejected))
        paging = {"start": start, "size": PAGE_OF_SENSES, "total": len(sets)}
        return {"term": name, "entry": entry, "sets": shown, "graph": project.graph(name, shown), **paging}

    @routes.get("/senses")
    def senses(term: Text) -> Answer:
        return {"sets": [sense.set for sense in project.lookup(term).senses]}

    @routes.get("/sets")
    def sets(search: Text = "", limit: Position = 100) -> Answer:
        total = project.count_sets(search)
        return {"rows": project.sets(search, limit=limit), "more": total > limit, "total": total}

    @routes.get("/complete")
    def complete(start: Text) -> Answer:
        return {"terms": project.complete(start)}


def add_history_routes(routes: Routes, project: Project) -> None:
    @routes.get("/history")
    def history(search: Text = "", limit: Position = 100) -> Answer:
        found = project.history(search=search, limit=limit + 1, grouped=True)
        return {"rows": found[:limit], "more": len(found) > limit}

    @routes.get("/contradictions")
    def contradictions() -> Answer:
        return {"rows": project.contradictions(limit=MOST_CONTRADICTIONS)}


def add_rule_routes(routes: Routes, project: Project) -> None:
    """The rules as they are and as they would be. All come from the plan that the file is written from."""

    @lru_cache(maxsize=1)
    def planned(engine: str, revision: str) -> Previewer:
        return previewer(project, engine)

    @routes.get("/query")
    def query(engine: str, text: Text = "") -> Answer:
        preview = planned(engine, project.revision).preview(text)
        parts = [{"text": part.text, "terms": part.terms} for part in preview.parts]
        return {"finds": preview.finds, "parts": parts, "losses": list(dict.fromkeys(preview.losses))}

    @routes.get("/export")
    def export(format: str) -> Answer:
        content, losses = render_synonyms(project, format)
        groups = [group._asdict() for group in group_losses(losses)]
        return {"content": base64.b64encode(content).decode(), "losses": groups}

    @routes.get("/threshold")
    def threshold(value: float) -> Answer:
        change = project.try_threshold(value)
        return as_dict(change) | {"pairs": _brief(change.pairs), "effect": describe_effect(project, change.effect)}

    @routes.post("/try")
    def try_one(change: Annotated[Change, Body(embed=True)]) -> Answer:
        return {"effect": try_change(project, change)}

    @routes.post("/try-all")
    def try_all(action: Verdict, filter: Filter) -> Answer:
        effect = describe_effect(project, project.try_all(action, **as_dict(filter)))
        return {"effect": effect, "total": project.count_all(action, **as_dict(filter))}
