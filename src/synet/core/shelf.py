"""Work that outlives its stage, so that a run on a changed corpus can take up what still holds."""

import zlib
from pathlib import Path

from synet.core.files import write_atomically


class Shelf:
    """Bytes under names. What is damaged, or was put under another `key`, is not there."""

    def __init__(self, folder: Path, key: str) -> None:
        self._folder, self._key = folder, key

    def _seal(self, content: bytes) -> bytes:
        return f"{self._key} {zlib.crc32(content)}\n".encode()

    def get(self, name: str) -> bytes | None:
        try:
            with (self._folder / name).open("rb") as stream:
                seal, content = stream.readline(), stream.read()
        except FileNotFoundError:
            return None
        return content if seal == self._seal(content) else None

    def put(self, name: str, content: bytes) -> None:
        with write_atomically(self._folder / name, binary=True) as stream:
            stream.writelines([self._seal(content), content])
