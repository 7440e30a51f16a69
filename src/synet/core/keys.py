"""Keys for cached results."""

import hashlib
import json
from pathlib import Path
from typing import Any


def digest(*parts: Any) -> str:
    """A short key for some settings. A `Path` among them stands for its content."""
    hasher = hashlib.blake2b(digest_size=12)
    for part in parts:
        if isinstance(part, Path):
            with part.open("rb") as stream:
                hasher.update(hashlib.file_digest(stream, "blake2b").digest())
        else:
            hasher.update(json.dumps(part, default=repr).encode())
    return hasher.hexdigest()


def file_stamp(path: Path) -> list[Any]:
    """What changes when a file, or any file in a folder, changes. Nothing is read."""
    if path.is_dir():
        return [file_stamp(child) for child in sorted(path.iterdir())]
    status = path.stat()
    return [str(path.resolve()), status.st_size, status.st_mtime_ns]
