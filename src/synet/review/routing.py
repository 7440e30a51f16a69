"""What the JSON routes share: their parameters, their answers, and the check that a tab is on this project."""

import json
from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, Query, Request, Response

from synet.core.errors import SynetError
from synet.project import Project

Answer = dict[str, Any]
Position = Annotated[int, Query(ge=0, lt=2**62)]
Text = Annotated[str, Query(max_length=1_000)]
Verdict = Annotated[Literal["accept", "reject"], Body()]


class OtherProjectError(SynetError):
    """The tab was opened on another project than the one that is served now."""


def as_dict(record: Any) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(record)}


class Routes:
    """A router for one project. Each answer holds the revision that it was read at, which a later write names."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.router = APIRouter(dependencies=[Depends(self._check_project)])

    def get(self, path: str) -> Callable[[Callable[..., Answer]], None]:
        return lambda route: self._add("GET", path, route)

    def post(self, path: str) -> Callable[[Callable[..., Answer]], None]:
        return lambda route: self._add("POST", path, route)

    def _add(self, method: str, path: str, route: Callable[..., Answer]) -> None:
        @wraps(route)
        def respond(**parameters: Any) -> Response:
            # The revision is read first, so that an answer is never taken for newer than it is.
            answer = {"revision": self._project.revision} | route(**parameters)
            # FastAPI's own encoder is ten times slower.
            return Response(json.dumps(answer, default=as_dict), media_type="application/json")

        self.router.add_api_route(path, respond, methods=[method], response_model=None)

    def _check_project(self, request: Request) -> None:
        named = request.headers.get("synet-project")
        if named != self._project.identity and (named or request.method != "GET"):
            name = self._project.folder.resolve().name
            raise OtherProjectError(f"This address now serves another project, “{name}”. This tab cannot change it.")
