"""Names such as `a1` and `aa12` for the points of a grid. Columns and rows count from 0 here."""

import re
from functools import lru_cache

_POINT = re.compile(r"(?P<letters>[a-z]{1,5})(?P<number>[1-9][0-9]{0,7})")


@lru_cache(maxsize=4096)
def column_name(column: int) -> str:
    """As in a spreadsheet: a to z, then aa, ab and so on."""
    letters = ""
    column += 1
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("a") + letter) + letters
    return letters


def point_name(column: int, row: int) -> str:
    return f"{column_name(column)}{row + 1}"


def parse_point(name: str) -> tuple[int, int] | None:
    """The column and row of a name, or None if it isn't one."""
    match = _POINT.fullmatch(name)
    if not match:
        return None
    column = 0
    for letter in match["letters"]:
        column = column * 26 + ord(letter) - ord("a") + 1
    return column - 1, int(match["number"]) - 1
