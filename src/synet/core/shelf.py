"""Work that outlives its stage, so that a run on a changed corpus can take up what still holds."""

import io
import zlib
from collections.abc import Callable, Mapping
from itertools import chain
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


def map_table(
    function: Callable[[pl.DataFrame], pl.DataFrame], rows: pl.DataFrame, shelf: Shelf | None, name: str
) -> pl.DataFrame:
    """`function(rows)`, for a function whose every row of results depends on that row alone.

    It gets equal rows once, and not those of the last call, which the shelf has under `name`. It may get no rows.
    """
    keys = rows.hash_rows().to_frame("key")
    results, wanted = [], keys["key"].is_first_distinct()
    if shelf and (kept := shelf.get(name)) is not None:
        results.append(kept.join(keys, on="key", how="semi"))
        wanted &= ~keys["key"].is_in(kept["key"].implode())
    table = pl.concat([*results, keys.filter(wanted).hstack(function(rows.filter(wanted)))])
    if shelf:
        shelf.put(name, table)
    return keys.join(table, on="key", maintain_order="left").drop("key")


def map_rows(
    function: Callable[..., tuple[Any, ...]], rows: pl.DataFrame, schema: Mapping[str, Any], shelf: Shelf | None
) -> pl.DataFrame:
    """`function(*row)` for each row, as columns with this schema, by `map_table`."""

    def each(new: pl.DataFrame) -> pl.DataFrame:
        made = ([function(*row) for row in some.iter_rows()] for some in new.iter_slices(_ROWS_AT_ONCE))
        return pl.concat(pl.DataFrame(some, dict(schema), orient="row") for some in chain([[]], made))

    return map_table(each, rows, shelf, f"{function.__module__}.{function.__name__}")
