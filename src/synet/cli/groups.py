"""Groups of options that several commands take, each declared once."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any


def with_options(**groups: Callable[..., Any]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command the parameters of each function as options, and pass it that function's result by name."""
    options = {name: inspect.signature(group).parameters for name, group in groups.items()}

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def run(**values: Any) -> None:
            results = {name: groups[name](**{key: values.pop(key) for key in keys}) for name, keys in options.items()}
            command(**values, **results)

        parameters = [
            each.replace(kind=each.KEYWORD_ONLY)
            for name, own in inspect.signature(command).parameters.items()
            for each in (options[name].values() if name in options else [own])
        ]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        return run

    return decorate
