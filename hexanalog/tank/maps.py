"""Maps as plain text: a line for each row, with a dot for open ground and W for woods."""

import re
from typing import NamedTuple

import numpy as np

from hexanalog.basics.errors import InputError, TooLargeError, check_format
from hexanalog.basics.phrases import counted, quoted
from hexanalog.games.hex import Hex
from hexanalog.tank.terrain import DEFAULT_MOVES, TANKS, Terrain

FORMAT_VERSION = 1
MAX_SIDE = 26
MIN_ROWS = 3
MAX_MOVES = 500
MAX_MAP_BYTES = 100_000
HEADER = "hexanalog tank map"
# A spreadsheet leaves its separators at the end of these lines.
_HEADER_LINE = re.compile(rf"{HEADER} ?(?P<version>\d{{1,9}})[,; ]*")
_MOVES_LINE = re.compile(r"moves\W*?(?P<moves>-?\d{1,9})[,; ]*")


class _Line(NamedTuple):
    number: int
    text: str
    """In lower case, with single spaces."""

    @property
    def marks(self) -> str:
        return re.sub("[ ,;]", "", self.text)

    def fault(self, cause: str) -> InputError:
        return InputError(f"line {self.number}: {cause}")


def read_map(text: str) -> Terrain:
    """Messages start with the line's number."""
    lines = _lines_below_title(text)
    moves = DEFAULT_MOVES
    rows: list[_Line] = []
    for line in lines:
        if rows and line.text.startswith(HEADER):
            raise line.fault("a second map starts here. Keep one to a file.")
        if not line.marks or line.text.startswith("#"):
            continue
        if header := _HEADER_LINE.fullmatch(line.text):
            check_format(int(header["version"]), FORMAT_VERSION, f"line {line.number}: this map")
        elif limit := _MOVES_LINE.fullmatch(line.text):
            moves = int(limit["moves"])
            if not 1 <= moves <= MAX_MOVES:
                raise line.fault(f"moves must be from 1 to {MAX_MOVES}, not {moves}.")
        else:
            _check_marks(line)
            rows.append(line)
    if not rows:
        raise InputError("it has no rows of . and W, so it is no map.")
    columns = len(rows[0].marks)
    _refuse_rows_that_look_like_comments(lines, columns)
    _check_shape(rows)

    marks = "".join(row.marks for row in rows)
    woods = frozenset(cell for cell, mark in enumerate(marks) if mark == "w")
    return Terrain(Hex(columns, len(rows)), woods, moves)


def write_map(terrain: Terrain) -> str:
    marks = np.where(terrain.wooded, "W", ".").reshape(-1, terrain.grid.columns)
    rows = (" " * index + " ".join(row) for index, row in enumerate(marks))
    return "\n".join([f"{HEADER} {FORMAT_VERSION}", f"moves {terrain.moves}", *rows, ""])


def _lines_below_title(text: str) -> list[_Line]:
    """What stands above the header is a title."""
    lines = [_Line(number, " ".join(line.lower().split())) for number, line in enumerate(text.split("\n"), 1)]
    for index, line in enumerate(lines):
        if line.text.startswith(HEADER):
            return lines[index:]
    return lines


def _check_marks(line: _Line) -> None:
    if line.text.startswith(("hexanalog", "moves")):
        raise line.fault(f"expected '{HEADER} {FORMAT_VERSION}' or 'moves N', not {quoted(line.text)}.")
    if unknown := re.search("[^.w]", line.marks):
        raise line.fault(f"{quoted(unknown[0])} is no terrain. Write . for open and W for woods.")


def _refuse_rows_that_look_like_comments(lines: list[_Line], columns: int) -> None:
    """The terminal draws woods as #, and a row that starts with one would vanish."""
    for line in lines:
        if len(line.marks) == columns and re.fullmatch("#+[.w][#.w]*", line.marks):
            raise line.fault("'#' is no terrain. Write . for open and W for woods.")


def _check_shape(rows: list[_Line]) -> None:
    widths = [len(row.marks) for row in rows[:MAX_SIDE]]
    usual = max(widths, key=widths.count)
    for index, row in enumerate(rows):
        width = len(row.marks)
        if max(width, index + 1) > MAX_SIDE:
            raise TooLargeError(
                f"line {row.number}: the map is too large. The limit is {MAX_SIDE} cells a side."
            )
        is_back_line = index in (0, len(rows) - 1)
        if is_back_line and width < TANKS:
            raise row.fault(f"this back line is too short, with {counted(width, 'cell')} for {TANKS} tanks.")
        if width != usual:
            raise row.fault(f"this row has {counted(width, 'cell')}, and the others have {usual}.")
    if len(rows) < MIN_ROWS:
        raise rows[-1].fault(f"a map needs at least {MIN_ROWS} rows.")
