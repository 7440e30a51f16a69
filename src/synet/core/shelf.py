"""Work that outlives its stage, so that a run on a changed corpus can take up what still holds."""

import io
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import polars as pl

from synet.core.files import write_atomically

_ROWS_AT_ONCE = 20_000


class Shelf:
    """Tables under names. What is damaged, or was put under another `key`, is not there."""

    def __init__(self, folder: Path, key: str) -> None:
        self._folder, self._key = folder, key

    def _seal(self, content: bytes) -> bytes:
        return f"{self._key} {zlib.crc32(content)}\n".encode()

    def get(self, name: str) -> pl.DataFrame | None:
        try:
            with (self._folder / name).open("rb") as stream:
                seal, content = stream.readline(), stream.read()
        except FileNotFoundError:
            return None
        return pl.read_parquet(content) if seal == self._seal(content) else None

    def put(self, name: str, table: pl.DataFrame) -> None:
        table.write_parquet(buffer := io.BytesIO(), compression="lz4", statistics=False)
        with write_atomically(self._folder / name, binary=True) as stream:
            stream.writelines([self._seal(content := buffer.getvalue()), content])


def map_rows(
    function: Callable[..., tuple[Any, ...]], rows: pl.DataFrame, schema: Mapping[str, Any], shelf: Shelf | None
) -> pl.DataFrame:
    """`function(*row)` for each row, as columns with this schema.

    It is called once for equal rows, and not for those of the last call, which the shelf has under the function's name.
    """
    name, keys = f"{function.__module__}.{function.__name__}", rows.hash_rows().to_frame("key")
    results, wanted = [pl.DataFrame(schema={"key": pl.UInt64, **schema})], keys["key"].is_first_distinct()
    if shelf and (kept := shelf.get(name)) is not None:
        results.append(kept.join(keys, on="key", how="semi"))
        wanted &= ~keys["key"].is_in(kept["key"].implode())
    for some in keys.hstack(rows).filter(wanted).iter_slices(_ROWS_AT_ONCE):
        made = pl.DataFrame([function(*row) for row in some.drop("key").iter_rows()], dict(schema), orient="row")
        results.append(some.select("key").hstack(made))
    table = pl.concat(results)
    if shelf:
        shelf.put(name, table)
    return keys.join(table, on="key", maintain_order="left").drop("key")
