"""A source's pairs in Parquet files."""

import json
from collections.abc import Sequence
from dataclasses import astuple
from itertools import islice
from pathlib import Path

import polars as pl

from synet.records import Example, Pair, Status, Support

_FIELDS = ("left", "right", "probability", "origin", "status", "kind", "reason", "frequency")
_FIELDS += ("searches", "rescued", "direction")  # type: ignore[assignment]


def write_pairs(pairs: Sequence[Pair], folder: Path) -> None:
    columns = {field: [getattr(pair, field) for pair in pairs] for field in _FIELDS}
    columns["examples"] = [json.dumps(list(map(astuple, pair.examples))) if pair.examples else "" for pair in pairs]
    pl.DataFrame(columns | {"sentences": [len(pair.support) for pair in pairs]}).write_parquet(folder / "pairs.parquet")
    rows = [(one.text, *one.first, *one.second, one.document) for pair in pairs for one in pair.support]
    schema = {"text": pl.String} | dict.fromkeys("abcd", pl.Int32) | {"document": pl.String}
    pl.DataFrame(rows, schema=schema, orient="row").write_parquet(folder / "support.parquet")


def read_pairs(folder: Path, *, evidence: bool = True, only: Status | None = None) -> list[Pair]:
    """The pairs, with their sentences and examples unless `evidence` is off. `only` picks those of one status."""
    rows = pl.read_parquet(folder / "support.parquet", glob=False).iter_rows() if evidence else ()
    support = (Support(text, (a, b), (c, d), document) for text, a, b, c, d, document in rows)
    pairs = (
        Pair(
            **dict(zip(_FIELDS, fields, strict=True)),
            support=tuple(islice(support, sentences)),
            examples=tuple(Example(*example) for example in json.loads(examples)) if evidence and examples else (),
        )
        for *fields, examples, sentences in pl.read_parquet(folder / "pairs.parquet", glob=False).iter_rows()
    )
    return [pair for pair in pairs if only in (None, pair.status)]
