"""Print docs/api.md from the docstrings of the public names: `make reference`."""

import inspect
import re
from collections.abc import Iterator
from importlib import import_module

import synet

MODULES = {
    "synet": sorted(synet.__all__, key=lambda name: (name[0].isupper(), name)),
    "synet.records": ["Thesaurus", "SynonymSet", "Rule", "Pair", "Example", "Support", "Triple"],
    "synet.sources": ["PairSource", "Material"],
    "synet.sets": ["separate_senses"],
    "synet.verifier": ["Verifier", "load_verifier"],
    "synet.encoder": ["Encoder"],
}


def signature(name: str, value: object) -> str:
    """Without annotations, which the source has, and with the quotes that ruff wants in a code block."""
    parameters = [
        one.replace(annotation=one.empty) for one in inspect.signature(value).parameters.values() if one.name != "self"
    ]
    return name + str(inspect.Signature(parameters)).replace("'", '"')


def members(kind: type) -> Iterator[str]:
    fields = re.findall(r'(?m)^    ([a-z]\w*): .*\n(?:    """((?s:.*?))""")?', inspect.getsource(kind))
    for name, text in fields:
        yield f"- `{name}`" + f": {' '.join(text.split())}" * bool(text)
    for name, value in vars(kind).items():
        is_method = inspect.isfunction(value) or isinstance(value, classmethod | staticmethod)
        if not name.startswith("_") and name not in dict(fields) and (is_method or hasattr(value, "__get__")):
            title = signature(name, getattr(kind, name)) if is_method else name
            text = " ".join((inspect.getdoc(getattr(kind, name)) or "").split())
            yield f"- `{title}`" + f": {text}" * bool(text)


def reference() -> str:
    blocks = ["# Python API", "Generated from the docstrings by `make reference`."]
    for module, names in MODULES.items():
        blocks.append(f"## `{module}`")
        for name in names:
            value = getattr(import_module(module), name)
            blocks += [f"### `{name}`"]
            if not inspect.isclass(value):
                blocks.append(f"```python\n{signature(name, value)}\n```")
            blocks += [inspect.getdoc(value), "\n".join(members(value)) if inspect.isclass(value) else ""]
    return "\n\n".join(filter(None, blocks)) + "\n"


if __name__ == "__main__":
    print(reference(), end="")
