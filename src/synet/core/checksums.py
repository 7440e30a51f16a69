"""Telling a damaged file from a whole one."""

import zlib
from collections.abc import Iterable
from pathlib import Path


def checksums(folder: Path, names: Iterable[str]) -> dict[str, int]:
    """A checksum for each of these files in a folder."""
    sums = dict.fromkeys(names, 0)
    for name in sums:
        with (folder / name).open("rb", buffering=0) as stream:
            while block := stream.read(1 << 18):
                sums[name] = zlib.crc32(block, sums[name])
    return sums
