"""A result as a table, which pandas and polars take as it is."""

from collections.abc import Iterable, Sequence
from typing import Any

Table = dict[str, list[Any]]
"""Equally long columns by their titles. Each holds one kind of plain value, or None where it has none."""


def table_of(titles: Sequence[str], rows: Iterable[Sequence[Any]]) -> Table:
    table: Table = {title: [] for title in titles}
    for row in rows:
        for column, value in zip(table.values(), row, strict=True):
            column.append(value)
    return table


def as_float(value: Any) -> float | None:
    """The exact solver's Fractions would make a column of objects."""
    return None if value is None else float(value)
