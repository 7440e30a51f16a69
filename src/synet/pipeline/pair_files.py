"""Direct pairs in a Parquet file."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from synet.records import Pair, Support

_FIELDS = ("left", "right", "probability", "origin", "status", "kind", "bridge", "reason", "frequency")


def write_pairs(pairs: Sequence[Pair], folder: Path) -> None:
    columns = {field: [getattr(pair, field) for pair in pairs] for field in _FIELDS}
    pl.DataFrame(columns | {"sentences": [len(pair.support) for pair in pairs]}).write_parquet(folder / "pairs.parquet")
    rows = [(one.text, *one.first, *one.second, one.document) for pair in pairs for one in pair.support]
    schema = {"text": pl.String} | dict.fromkeys("abcd", pl.Int32) | {"document": pl.String}
    pl.DataFrame(rows, schema=schema, orient="row").write_parquet(folder / "support.parquet")


def read_pairs(folder: Path) -> list[Pair]:
    rows = pl.read_parquet(folder / "support.parquet", glob=False).iter_rows()
    support = (Support(text, (a, b), (c, d), document) for text, a, b, c, d, document in rows)
    return [
        Pair(*fields, support=tuple(next(support) for _ in range(sentences)))  # type: ignore[misc]
        for *fields, sentences in pl.read_parquet(folder / "pairs.parquet", glob=False).iter_rows()
    ]
