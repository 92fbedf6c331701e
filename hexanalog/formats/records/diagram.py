"""Boards drawn in text: Benzene's `showboard`, and what `inspect` and `play` print."""

import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from hexanalog.basics.arrays import Ints
from hexanalog.basics.errors import InputError
from hexanalog.basics.phrases import counted, quoted
from hexanalog.formats.records.record import MAX_SIDE, LazyRecord, Move, Record, Setup, hex_board
from hexanalog.games.base import Game
from hexanalog.games.birdcage import BirdCage
from hexanalog.games.coordinates import column_name, point_name
from hexanalog.games.hex import Hex
from hexanalog.games.misere import Misere
from hexanalog.games.projective import Projective
from hexanalog.games.torus import Torus
from hexanalog.games.triangle import Triangle

_LETTERS = re.compile(r"^[ \t]*+a(?:[ \t]++[a-z]{1,2})*+[ \t]*+$", re.MULTILINE)
_HEX_ROW = re.compile(r"\s*(\d{1,3})(?:\\|(?=[\s\[]))(.*?)(?:\\\d*\s*)?")
_FREE = re.compile(r"[.*]|[+-]?\d+(?:[./]\d+)?")
_TITLE = re.compile(r"^(?:hex|birdcage):\S+ after ([a-z0-9 -]+?)(?:  |$)", re.MULTILINE)
_OTHER_GAME = re.compile(r"^(?!hex:|birdcage:|graph:)([a-z]+:\d\w*) .*solver: ", re.MULTILINE)
# `play` prints no title, so there only the legend tells these from Hex.
_LOOK_ALIKES = (Misere, Triangle, Torus, Projective)
_HEAD_LINES = 20
_TURN = re.compile(r"^(black|white|cut|short)(?: to play|>| plays (\w+):)", re.MULTILINE)
_MAX_CHARACTERS = 1_000_000


def read_diagrams(text: str) -> list[LazyRecord]:
    lines = re.sub(r"\x1b\[[\d;]*m", "", text[:_MAX_CHARACTERS]).lower().split("\n")
    if other := _OTHER_GAME.search("\n".join(lines[:_HEAD_LINES])):
        raise InputError(
            f"this is a board of {other[1]}, and only Hex and cages are read from diagrams. Use `export`."
        )
    if any(game.aim.lower() in line for line in lines for game in _LOOK_ALIKES):
        raise InputError("this is a board of another game, and only Hex and cages are read. Use `export`.")
    found: list[LazyRecord] = []
    for index, line in enumerate(lines):
        letters = line.split()
        if not _LETTERS.fullmatch(line) or letters != list(map(column_name, range(len(letters)))):
            continue
        if index and "= beta" in lines[index - 1]:
            found.append(partial(_cage, lines, index))
        elif (row := _HEX_ROW.fullmatch("".join(lines[index + 1 : index + 2]))) and row[1] == "1":
            found.append(partial(_hex, lines, index))
    return found


def _hex(lines: Sequence[str], top: int) -> Record:
    columns, rows = len(lines[top].split()), 0
    stones: dict[int, list[str]] = {1: [], 2: []}
    for number, line in enumerate(lines[top + 1 : top + MAX_SIDE + 2], start=top + 2):
        if not (row := _HEX_ROW.fullmatch(line)):
            break
        cells = re.sub(r"[\[\]|]", " ", row[2]).split()
        if int(row[1]) != rows + 1 or len(cells) != columns:
            raise InputError(
                f"line {number}: this should be row {rows + 1}, with {counted(columns, 'cell')}."
            )
        for column, cell in enumerate(cells):
            if cell in ("b", "w"):
                stones[1 + (cell == "w")].append(point_name(column, rows))
            elif not _FREE.fullmatch(cell):
                raise InputError(f"line {number}: {quoted(cell)} is no cell. A cell is B, W or a dot.")
        rows += 1
    after = "\n".join(lines[top + rows + 1 : top + rows + 9])
    before = "\n".join(lines[max(top - 3, 0) : top])
    # Only a board's title or foot tells a short rectangle from a square that has lost its last rows.
    named = re.search(rf"(?m)^hex:{columns}(?:x(\d{{1,3}}))?(?: after |  |$)", before)
    has_foot = _LETTERS.search(after) or "joins top to bottom" in after
    if not has_foot and rows < (int(named[1] or columns) if named else columns):
        raise InputError(f"line {top + rows + 1}: the diagram is cut short after row {rows}.")
    return _record([hex_board(columns, rows)], stones, before, after)


def _cage(lines: Sequence[str], foot: int) -> Record:
    centres = [letters.end() - 1 for letters in re.finditer(r"\S+", lines[foot])]
    width = len(centres)
    stones: dict[str, list[str]] = {"x": [], "#": []}
    for row in range(width):
        number = foot - 2 - row
        if number < 0 or lines[number].split()[:1] != [str(row + 1)]:
            raise InputError(f"line {max(number, 0) + 1}: this should be row {row + 1} of the cage.")
        for column in range(row % 2, width, 2):
            mark = lines[number][centres[column] - 1 : centres[column] + 2].strip()
            stones.get(mark if mark == "x" else mark[:1].strip("x"), []).append(point_name(column, row))
    cage, top = BirdCage((width + 1) // 2), max(foot - width - 2, 0)
    before, after = "\n".join(lines[max(top - 3, 0) : top]), "\n".join(lines[foot + 1 : foot + 8])
    return _record([cage, replace(cage, first="short")], {1: stones["x"], 2: stones["#"]}, before, after)


def _record(games: Sequence[Game], stones: dict[int, list[str]], before: str, after: str) -> Record:
    """The moves in the title if they still lead to this board, and else a set-up."""
    game = games[0]
    drawn = game.setup(dict(zip(game.players, stones.values(), strict=True)), game.players[0])
    taken = {site for sites in stones.values() for site in sites}
    # `play` announces a move once it is on the board, and then the other side is to play.
    turns = (name for name, site in _TURN.findall(after) if site not in taken and name in game.players)
    player = next(turns, None)
    for moves, candidate in product(map(str.split, _TITLE.findall(before)), games):
        with suppress(InputError):
            position = candidate.start().play(*moves)
            if position.stones == drawn.stones and player in (None, position.to_play):
                return Record(candidate, list(map(Move, moves)))
    mover = None if player is None else game.player_index(player)
    if mover is None and np.count_nonzero(drawn.board == 2) == np.count_nonzero(drawn.board == 1) + 1:
        mover = 0  # as after swap-pieces
    return Record(game, [Setup(stones, mover)])


def write_diagram(game: Hex, board: Ints) -> str:
    """The board as Benzene draws it, under a hash that tells positions apart."""
    digest = hashlib.blake2b(game.name.encode() + board.tobytes(), digest_size=8).hexdigest()
    letters = "".join(f"{column_name(column):3}" for column in range(game.columns))
    lines = [f"  {digest}", f"  {letters}"]
    for number, row in enumerate(board.reshape(game.rows, game.columns).tolist(), start=1):
        cells = "  ".join(".BW"[state] for state in row)
        lines.append(f"{number:{number + 1}}\\{cells}\\{number}")
    return "\n".join([*lines, " " * (game.rows + 3) + letters])
