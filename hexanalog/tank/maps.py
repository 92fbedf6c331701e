"""Maps as plain text: a line for each row, with a dot for open ground and W for woods."""

import re

import numpy as np

from hexanalog.basics.errors import InputError, TooLargeError, check_format
from hexanalog.basics.phrases import counted, quoted
from hexanalog.games.hex import Hex
from hexanalog.tank.terrain import DEFAULT_MOVES, TANKS, Terrain

FORMAT_VERSION = 1
MAX_SIDE, MIN_ROWS, MAX_MOVES, MAX_MAP_BYTES = 26, 3, 500, 100_000
HEADER = "hexanalog tank map"


def read_map(text: str) -> Terrain:
    """Messages start with the line's number."""
    moves, rows = DEFAULT_MOVES, list[tuple[int, str]]()
    lines = [(number, " ".join(line.lower().split())) for number, line in enumerate(text.split("\n"), 1)]
    # What stands above the header is a title.
    start = next((index for index, (_, line) in enumerate(lines) if line.startswith(HEADER)), 0)
    for number, line in lines[start:]:
        if rows and line.startswith(HEADER):
            raise InputError(f"line {number}: a second map starts here. Keep one to a file.")
        if not line.strip(",; ") or line.startswith("#"):
            continue
        if version := re.fullmatch(rf"{HEADER} ?(\d{{1,9}})[,; ]*", line):
            check_format(int(version[1]), FORMAT_VERSION, f"line {number}: this map")
        elif limit := re.fullmatch(r"moves\W*?(-?\d{1,9})[,; ]*", line):
            if not 1 <= (moves := int(limit[1])) <= MAX_MOVES:
                raise InputError(f"line {number}: moves must be from 1 to {MAX_MOVES}, not {moves}.")
        elif line.startswith(("hexanalog", "moves")):
            raise InputError(
                f"line {number}: expected '{HEADER} {FORMAT_VERSION}' or 'moves N', not {quoted(line)}."
            )
        else:
            rows.append((number, re.sub("[ ,;]", "", line)))
            if unknown := re.search("[^.w]", rows[-1][1]):
                raise InputError(
                    f"line {number}: {quoted(unknown[0])} is no terrain. Write . for open and W for woods."
                )
    # The terminal draws woods as #, and a row that starts with one would vanish as a comment.
    for number, line in lines[start:] if rows else ():
        marks = re.sub("[ ,;]", "", line)
        if re.fullmatch("#[#.w]*", marks) and marks.strip("#") and len(marks) == len(rows[0][1]):
            raise InputError(f"line {number}: '#' is no terrain. Write . for open and W for woods.")
    _check_shape(rows)
    cells = "".join(row for _, row in rows)
    woods = frozenset(cell for cell, mark in enumerate(cells) if mark == "w")
    return Terrain(Hex(len(rows[0][1]), len(rows)), woods, moves)


def write_map(terrain: Terrain) -> str:
    marks = np.where(terrain.wooded, "W", ".").reshape(-1, terrain.grid.columns)
    rows = (" " * index + " ".join(row) for index, row in enumerate(marks))
    return "\n".join([f"{HEADER} {FORMAT_VERSION}", f"moves {terrain.moves}", *rows, ""])


def _check_shape(rows: list[tuple[int, str]]) -> None:
    if not rows:
        raise InputError("it has no rows of . and W, so it is no map.")
    widths = [len(row) for _, row in rows]
    usual = max(widths[:MAX_SIDE], key=widths[:MAX_SIDE].count)
    for index, (number, row) in enumerate(rows):
        if max(len(row), index + 1) > MAX_SIDE:
            raise TooLargeError(f"line {number}: the map is too large. The limit is {MAX_SIDE} cells a side.")
        if index in (0, len(rows) - 1) and len(row) < TANKS:
            cells = counted(len(row), "cell")
            raise InputError(f"line {number}: this back line is too short, with {cells} for {TANKS} tanks.")
        if len(row) != usual:
            raise InputError(
                f"line {number}: this row has {counted(len(row), 'cell')}, and the others have {usual}."
            )
    if len(rows) < MIN_ROWS:
        raise InputError(f"line {rows[-1][0]}: a map needs at least {MIN_ROWS} rows.")
