"""The errors that a user can cause and mend. The CLI prints them in one line and ends with status 2."""

from importlib.util import find_spec
from os import PathLike


class SynetError(Exception):
    """Something that the user can put right. The message gives the cause and the remedy."""


class InputError(SynetError):
    """A file, or one line of it, cannot be used."""

    def __init__(self, source: str | PathLike[str], problem: str, line: int | None = None) -> None:
        super().__init__(source, problem, line)
        self.source, self.problem, self.line = str(source), problem, line

    def __str__(self) -> str:
        place = self.source if self.line is None else f"{self.source}, line {self.line}"
        return f"{place}: {self.problem}"


class BinaryFileError(InputError):
    """A file that was to be read as text holds none."""


def require_extra(extra: str, purpose: str, *, module: str | None = None) -> None:
    """Refuse to go on with `purpose` unless the extra is installed. It brings `module`, or one of its own name."""
    if find_spec(module or extra) is None:
        raise SynetError(f"{purpose} needs the extra '{extra}'. In synet's folder, run: pip install '.[{extra}]'")
