"""Results that print as a table in a notebook, and turn into data frames."""

from collections.abc import Callable, Iterable
from html import escape
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    import polars as pl

Row = dict[str, Any]
T = TypeVar("T")

_MOST_SHOWN = 50


class Tabular:
    __slots__ = ()

    def rows(self) -> list[Row]:
        """Plain values, under the same keys in each row."""
        raise NotImplementedError

    def caption(self) -> str:
        return ""

    def to_polars(self) -> "pl.DataFrame":
        import polars as pl

        return pl.DataFrame(self.rows(), infer_schema_length=None)

    def to_pandas(self) -> Any:
        """Needs pandas, which synet does not install."""
        from importlib import import_module

        return import_module("pandas").DataFrame(self.rows())

    def _repr_html_(self) -> str:
        rows = self.rows()
        head = "".join(f"<th>{escape(name)}</th>" for name in (rows[0] if rows else ()))
        body = "".join(f"<tr>{''.join(map(_cell, row.values()))}</tr>" for row in rows[:_MOST_SHOWN])
        count = f"{len(rows):,} row{'s' * (len(rows) != 1)}" + f", {_MOST_SHOWN} shown" * (len(rows) > _MOST_SHOWN)
        # The classes keep a notebook from reading the text between two dollar signs as a formula.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p>{escape(self.caption() or count)}</p>'
            f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
        )


class Table(list[T], Tabular):
    """A list of records, with the function that makes a row of one."""

    def __init__(self, records: Iterable[T], row: Callable[[T], Row]) -> None:
        super().__init__(records)
        self._row = row

    def rows(self) -> list[Row]:
        return list(map(self._row, self))


def _cell(value: Any) -> str:
    if isinstance(value, float):
        value = f"{value:.2f}"
    text = ", ".join(value) if isinstance(value, list) else "" if value is None else str(value)
    return f'<td style="text-align: left">{escape(text)}</td>'
