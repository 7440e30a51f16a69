"""The copies that `push` keeps: what an index's rules were before each push, and which of them are ours."""

import hashlib
import json
import os
import re
from dataclasses import asdict, dataclass
from pathlib import Path

from synet.core.errors import InputError
from synet.core.files import StrPath, write_atomically
from synet.engines.live import Index, Item

KEPT = 20


@dataclass(frozen=True, slots=True)
class Copy:
    """One push, as noted before it is made."""

    before: list[Item]
    """All the rules that were live."""
    ours_before: list[Item]
    ours: list[Item]
    taken: list[Item]
    """The rules that were not ours, and that the user had us remove."""
    is_done: bool = False


class History:
    """The pushes to one place of one index."""

    def __init__(self, index: Index, folder: StrPath | None = None) -> None:
        address = index.server.address
        state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state")
        # A URL is spelt in many ways, and these are the commonest.
        url = address.url.lower().removesuffix("/solr").replace("//localhost", "//127.0.0.1")
        digest = hashlib.blake2b(f"{url}\n{index.place}".encode(), digest_size=5).hexdigest()
        name = f"{address.engine}-{re.sub(r'[^A-Za-z0-9_]+', '-', address.index)[:60]}-{digest}"
        self.folder = Path(folder or state / "synet" / "pushes") / name

    def _files(self) -> list[Path]:
        return sorted(self.folder.glob("[0-9]" * 6 + ".json"))

    def last(self) -> tuple[Path, Copy] | None:
        """The latest push that has not been rolled back."""
        if not (files := self._files()):
            return None
        try:
            return files[-1], Copy(**json.loads(files[-1].read_bytes()))
        except (ValueError, TypeError):
            raise InputError(files[-1], "this copy of a push is damaged. Move it away.") from None

    def pushed(self) -> list[Item]:
        """The rules that are ours if they are live. A push that was killed may have written its own, or not."""
        if not (last := self.last()):
            return []
        return last[1].ours if last[1].is_done else last[1].ours + last[1].ours_before

    def keep(self, copy: Copy, path: Path | None = None) -> Path:
        """Store a copy as the latest, or in the place of the one at `path`."""
        files = self._files()
        path = path or self.folder / f"{int(files[-1].stem) + 1 if files else 1:06}.json"
        with write_atomically(path) as stream:
            json.dump(asdict(copy), stream, indent=0)
        for old in files[:-KEPT]:
            old.unlink()
        return path
