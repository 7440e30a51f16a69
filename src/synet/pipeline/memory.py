"""What a project remembers of its runs: the inputs and settings in its synet.toml, which people may edit."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import ParseError

from synet.core.errors import InputError, SynetError
from synet.core.files import StrPath, open_text, write_atomically
from synet.core.layout import SETTINGS_FILE
from synet.core.progress import note
from synet.pipeline.inputs import ROLES, Input, Role, drop_unused_copies, is_copy
from synet.pipeline.settings import PASSING, Settings

_NEW = """\
# What `synet mine -o PROJECT` reads. Edit it freely; paths start from this folder.
# An input is a path, or a table such as { path = "old.csv", encoding = "cp1252" }.
job = "mine"

[inputs]

[settings]
"""
_READING = {"encoding": str, "columns": list, "id_column": str, "header": bool}
_DEFAULTS = {field.name: field.default for field in fields(Settings) if field.name not in PASSING}
_PATHS = ("vectors", "model", "encoder")


class Memory:
    """The file as it was read, with a run's changes. Saving keeps its comments and layout."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.path = folder, folder / SETTINGS_FILE
        self.is_new = not self.path.exists()
        self._document = self._parse()
        content = self._document.unwrap()
        self._check("entry", content, {"job": str, "inputs": dict, "settings": dict})
        self.job: str = content.get("job", "mine")
        if self.job not in ("mine", "expand"):
            raise InputError(self.path, f"there is no job '{self.job}'. Write mine or expand.")
        listed, settings = content.get("inputs", {}), content.get("settings", {})
        self._check("input", listed, dict.fromkeys(ROLES, list | str | dict))
        types = {name: list | str if value == () else type(value or "") for name, value in _DEFAULTS.items()}
        self._check("setting", settings, types | {name: bool for name, v in _DEFAULTS.items() if isinstance(v, bool)})
        self.inputs = {role: self._read_inputs(listed.get(role, [])) for role in ROLES}
        self.settings = {name: self._read_setting(name, value) for name, value in settings.items()}

    def _parse(self) -> tomlkit.TOMLDocument:
        if self.is_new:
            return tomlkit.parse(_NEW)
        with open_text(self.path) as stream:
            try:
                return tomlkit.parse(stream.read())
            except ParseError as error:
                raise InputError(self.path, f"this is not valid TOML ({error}). Mend it.", error.line) from error

    def _check(self, what: str, table: Mapping[str, Any], types: Mapping[str, Any]) -> None:
        for name, value in table.items():
            if name not in types:
                raise InputError(self.path, f"there is no {what} '{name}'. Choose among: {', '.join(types)}.")
            if not isinstance(value, types[name]):
                raise InputError(self.path, f"the {what} '{name}' cannot be {value!r}. Mend it, or remove it.")

    def _read_inputs(self, entries: Any) -> list[Input]:
        inputs = []
        for entry in entries if isinstance(entries, list) else [entries]:
            reading = {"path": ""} | entry if isinstance(entry, dict) else {"path": entry}
            self._check("key", reading, {"path": str} | _READING)
            if not (path := reading.pop("path")):
                raise InputError(self.path, "an input has no path. Give it one, or remove it.")
            inputs.append(Input(self._found(path), reading))
        return inputs

    def _read_setting(self, name: str, value: Any) -> Any:
        # An encoder may also be a name on the hub.
        is_path = name in _PATHS and (name != "encoder" or (value != "none" and self._found(value).exists()))
        return self._found(value) if is_path else value

    def _found(self, path: str) -> Path:
        return Path(os.path.normpath(self.folder / Path(path).expanduser()))

    def _written(self, path: StrPath) -> str:
        """Relative for what moves with the project: what lies beside it, or in its repository."""
        path = Path(os.path.abspath(path))  # noqa: PTH100
        root = next((up for up in self.folder.parents if (up / ".git").exists()), self.folder.parent)
        return Path(os.path.relpath(path, self.folder) if path.is_relative_to(root) else path).as_posix()

    def forget(self, names: Iterable[StrPath]) -> None:
        """Drop inputs by their paths or by their role, and settings by their names."""
        for name in names:
            paths = {Path(os.path.abspath(name)), self._found(str(name))}  # noqa: PTH100
            kept = {role: [one for one in some if one.path not in paths] for role, some in self.inputs.items()}
            if kept != self.inputs:
                self.inputs = kept
            elif name in ROLES:
                self.inputs[name] = []
            elif self.settings.pop(str(name), None) is None:
                held = [self._written(one.path) for some in self.inputs.values() for one in some] + [*self.settings]
                raise InputError(self.path, f"'{name}' is not remembered here. It has: {', '.join(held) or 'nothing'}.")

    def add(self, role: Role, inputs: list[Input]) -> None:
        """Remember more inputs. One that is named again keeps its place, and new data replaces the earlier data."""
        held = {one.path: one for one in self.inputs[role]}
        if any(is_copy(one, self.folder) for one in inputs):
            for path in {path for path, one in held.items() if is_copy(one, self.folder)} - {
                one.path for one in inputs
            }:
                note(f"The data given as {role} replaces that of the last run.")
                del held[path]
        for one in inputs:
            held[one.path] = Input(one.path, {**held.get(one.path, one).reading, **one.reading})
        self.inputs[role] = list(held.values())

    def check(self) -> None:
        """Refuse to run without something that the last run had."""
        for role, some in self.inputs.items():
            if gone := next((one.path for one in some if not one.path.exists()), None):
                raise SynetError(
                    f"{gone} is gone, and {self.path} names it as {role}. Put it back, mend the path there, or run "
                    f"again with --forget {self._written(gone)}"
                )

    def save(self) -> None:
        inputs = {role: list(map(self._entry, some)) for role, some in self.inputs.items() if some}
        settings = {name: self._setting(name, value) for name, value in self.settings.items()}
        settings = {name: value for name, value in settings.items() if value not in (None, [], _DEFAULTS[name])}
        if self._document.get("job", "mine") != self.job:
            self._document["job"] = self.job
        for title, values in (("inputs", inputs), ("settings", settings)):
            table = self._document.setdefault(title, tomlkit.table())
            for name in set(table) - set(values):
                del table[name]
            for name, value in values.items():
                if name not in table or table[name] != value:
                    table[name] = _listed(table.get(name), value) if title == "inputs" else value
        with write_atomically(self.path) as stream:
            stream.write(self._document.as_string())
        drop_unused_copies((one for some in self.inputs.values() for one in some), self.folder)

    def _setting(self, name: str, value: Any) -> Any:
        """As TOML holds it, or None for an object of the user's."""
        if name not in _PATHS:
            return list(value) if isinstance(value, tuple) else value
        if not isinstance(value, str | os.PathLike):
            return None
        return self._written(value) if value != "none" and Path(value).exists() else str(value)

    def _entry(self, one: Input) -> Any:
        path = self._written(one.path)
        return {"path": path, **one.reading} if one.reading else path


def _listed(old: Any, entries: list[Any]) -> Any:
    """An array with an input on each line, so that git can merge it. The lines that stay keep their comments."""
    array = old if isinstance(old, tomlkit.items.Array) else tomlkit.array()
    for at in reversed(range(len(array))):
        if array[at] not in entries:
            del array[at]
    for at, entry in enumerate(entries):
        if entry not in array:
            array.insert(at, entry)
    return array if array is old else array.multiline(True)
