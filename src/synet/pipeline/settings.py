"""What a user can choose about a run."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from synet.core.errors import InputError, SynetError
from synet.core.files import StrPath
from synet.core.keys import file_stamp
from synet.records import Kind

if TYPE_CHECKING:
    from synet.verifier import Verifier

PASSING = ("threshold", "device")
"""The settings that synet.toml does not keep: the threshold is kept with the decisions, and a device is a machine's."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The keyword options of `mine` and `expand`."""

    columns: Sequence[str] = ()
    """The text columns of tables and JSON records. By default: a title and a text column, or else all with prose."""
    language: str | None = None
    """An ISO 639-1 code. By default it is detected."""
    threshold: float | None = field(default=None, repr=False)
    """The probability from which a found pair is accepted. By default the project's own, which starts at 0.8."""
    patterns: bool = True
    thesaurus: bool = True
    """Whether the shipped thesaurus proposes pairs for the corpus to bear out."""
    leave_out: Sequence[str] = ()
    """The kinds of pair to find none of, such as `translation`."""
    vectors: StrPath | None = None
    """A word2vec, GloVe or fastText file to use instead of training on the corpus."""
    model: "StrPath | Verifier | None" = field(default=None, repr=False)
    """A verifier, or the folder of one that `train` wrote, instead of the shipped one."""
    encoder: StrPath | None = None
    """A folder with a copy of the default encoder, or "none" to do without."""
    device: str = "cpu"
    reproducible: bool = False
    """Give the same result bit for bit, at some cost in time."""

    def __post_init__(self) -> None:
        for name in ("columns", "leave_out"):
            value = getattr(self, name)
            object.__setattr__(self, name, (value,) if isinstance(value, str) else tuple(value))
        if unknown := [kind for kind in self.leave_out if kind not in get_args(Kind)]:
            raise SynetError(f"There is no kind of pair '{unknown[0]}'. Choose among: {', '.join(get_args(Kind))}.")
        if self.language:
            object.__setattr__(self, "language", self.language.lower().replace("_", "-").split("-")[0])
        if self.language is not None and not (len(self.language) == 2 and self.language.isalpha()):
            raise SynetError(f"'{self.language}' is no language code. Give two letters, such as en, zh or de.")
        if self.threshold is not None and not 0 < self.threshold <= 1:
            raise SynetError(f"The threshold is a probability above 0 and at most 1, not {self.threshold}.")
        for path in (self.vectors, self.model):
            if isinstance(path, str | PathLike) and not Path(path).exists():
                raise InputError(path, "there is no such file or folder. Check the path.")

    def stamp(self, name: str) -> Any:
        """What stands for a setting in a cache key: a file's size and time, or else the value."""
        value = getattr(self, name)
        return file_stamp(Path(value)) if isinstance(value, str | PathLike) and Path(value).exists() else value
