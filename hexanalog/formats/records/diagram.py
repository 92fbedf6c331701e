"""Boards drawn in text: Benzene's `showboard`, and what `inspect` and `play` print."""

import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product

from hexanalog.basics.arrays import Ints
from hexanalog.basics.errors import InputError
from hexanalog.basics.phrases import counted, quoted
from hexanalog.formats.records.record import MAX_SIDE, LazyRecord, Move, Record, Setup, hex_board
from hexanalog.games.base import Game
from hexanalog.games.birdcage import BirdCage
from hexanalog.games.coordinates import column_name, point_name
from hexanalog.games.hex import Hex
from hexanalog.games.misere import Misere
from hexanalog.games.position import Position
from hexanalog.games.projective import Projective
from hexanalog.games.torus import Torus
from hexanalog.games.triangle import Triangle

# All text is in small letters by the time that these see it.
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_LETTERS = re.compile(r"^[ \t]*+a(?:[ \t]++[a-z]{1,2})*+[ \t]*+$", re.MULTILINE)  # a b c
_HEX_ROW = re.compile(r"\s*(?P<row>\d{1,3})(?:\\|(?=[\s\[]))(?P<cells>.*?)(?:\\\d*\s*)?")  # 2\b . w\2
_FREE_CELL = re.compile(r"[.*]|[+-]?\d+(?:[./]\d+)?")  # a dot, a star or a voltage
_MOVES_IN_TITLE = re.compile(r"^(?:hex|birdcage):\S+ after ([a-z0-9 -]+?)(?:  |$)", re.MULTILINE)
_OTHER_TITLE = re.compile(r"^(?!hex:|birdcage:|graph:)(?P<game>[a-z]+:\d\w*) .*solver: ", re.MULTILINE)
_TURN = re.compile(r"^(?P<player>black|white|cut|short)(?: to play|>| plays (?P<site>\w+):)", re.MULTILINE)
# `play` prints no title, so there only the legend tells these from Hex.
_LOOK_ALIKES = (Misere, Triangle, Torus, Projective)
_HEAD_LINES = 20
_MAX_CHARACTERS = 1_000_000
# The states of the two players' sites. A cage draws a link that is cut as x, and a short as a run of #.
_HEX_STATES = {"b": 1, "w": 2}
_CUT = 1
_SHORT = 2


def read_diagrams(text: str) -> list[LazyRecord]:
    lines = _COLOUR_CODE.sub("", text[:_MAX_CHARACTERS]).lower().split("\n")
    if other := _OTHER_TITLE.search("\n".join(lines[:_HEAD_LINES])):
        raise InputError(
            f"this is a board of {other['game']}, and only diagrams of Hex and cages are read. Use `export`."
        )
    if any(game.aim.lower() in line for line in lines for game in _LOOK_ALIKES):
        raise InputError("this is a board of another game, and only Hex and cages are read. Use `export`.")
    found: list[LazyRecord] = []
    for index, line in enumerate(lines):
        if not _names_columns(line):
            continue
        next_row = _HEX_ROW.fullmatch(_around(lines, index + 1, index + 2))
        if "= beta" in _around(lines, index - 1, index):
            found.append(partial(_cage, lines, index))
        elif next_row and next_row["row"] == "1":
            found.append(partial(_hex, lines, index))
    return found


def _names_columns(line: str) -> bool:
    if not _LETTERS.fullmatch(line):
        return False
    return all(letter == column_name(column) for column, letter in enumerate(line.split()))


def _around(lines: Sequence[str], start: int, end: int) -> str:
    """Those of these lines that there are, as one text."""
    return "\n".join(lines[max(start, 0) : max(end, 0)])


def _hex(lines: Sequence[str], top: int) -> Record:
    """`top` is the index of the line with the columns' letters."""
    columns = len(lines[top].split())
    rows = 0
    stones: dict[int, list[str]] = {state: [] for state in _HEX_STATES.values()}
    for number, line in enumerate(lines[top + 1 : top + MAX_SIDE + 2], start=top + 2):
        row = _HEX_ROW.fullmatch(line)
        if not row:
            break
        cells = re.sub(r"[\[\]|]", " ", row["cells"]).split()
        if int(row["row"]) != rows + 1 or len(cells) != columns:
            raise InputError(
                f"line {number}: this should be row {rows + 1}, with {counted(columns, 'cell')}."
            )
        for column, cell in enumerate(cells):
            if cell in _HEX_STATES:
                stones[_HEX_STATES[cell]].append(point_name(column, rows))
            elif not _FREE_CELL.fullmatch(cell):
                raise InputError(f"line {number}: {quoted(cell)} is no cell. A cell is B, W or a dot.")
        rows += 1
    before = _around(lines, top - 3, top)
    after = _around(lines, top + rows + 1, top + rows + 9)
    if _is_cut_short(columns, rows, before, after):
        raise InputError(f"line {top + rows + 1}: the diagram is cut short after row {rows}.")
    return _record([hex_board(columns, rows)], stones, before, after)


def _is_cut_short(columns: int, rows: int, before: str, after: str) -> bool:
    """Only a board's title or foot tells a short rectangle from a square that has lost its last rows."""
    if _LETTERS.search(after) or "joins top to bottom" in after:
        return False
    rectangle = re.search(rf"(?m)^hex:{columns}x(?P<rows>\d{{1,3}})(?: after |  |$)", before)
    return rows < (int(rectangle["rows"]) if rectangle else columns)


def _cage(lines: Sequence[str], foot: int) -> Record:
    """`foot` is the index of the line with the columns' letters. The rows count upwards from there."""
    centres = [letters.end() - 1 for letters in re.finditer(r"\S+", lines[foot])]
    width = len(centres)
    stones: dict[int, list[str]] = {_CUT: [], _SHORT: []}
    for row in range(width):
        index = foot - 2 - row
        line = _around(lines, index, index + 1)
        if line.split()[:1] != [str(row + 1)]:
            raise InputError(f"line {max(index, 0) + 1}: this should be row {row + 1} of the cage.")
        for column in range(row % 2, width, 2):
            mark = line[centres[column] - 1 : centres[column] + 2].strip()
            if mark == "x":
                stones[_CUT].append(point_name(column, row))
            elif mark.startswith("#"):
                stones[_SHORT].append(point_name(column, row))
    cage = BirdCage((width + 1) // 2)
    top = foot - width - 2
    before = _around(lines, top - 3, top)
    after = _around(lines, foot + 1, foot + 8)
    return _record([cage, replace(cage, first="short")], stones, before, after)


def _record(games: Sequence[Game], stones: dict[int, list[str]], before: str, after: str) -> Record:
    """The moves in the title if they lead to this board in one of the games, and else a set-up."""
    game = games[0]
    drawn = game.setup(dict(zip(game.players, stones.values(), strict=True)), game.players[0])
    player = _player_named(drawn, after)
    for moves, candidate in product(map(str.split, _MOVES_IN_TITLE.findall(before)), games):
        with suppress(InputError):
            position = candidate.start().play(*moves)
            if position.stones == drawn.stones and player in (None, position.to_play):
                return Record(candidate, list(map(Move, moves)))
    mover = None
    if player:
        mover = game.player_index(player)
    elif len(stones[2]) == len(stones[1]) + 1:
        mover = 0  # as after swap-pieces
    return Record(game, [Setup(stones, mover)])


def _player_named(drawn: Position, after: str) -> str | None:
    """Whose turn the text under a board says that it is."""
    taken = {site for sites in drawn.stones.values() for site in sites}
    for turn in _TURN.finditer(after):
        # `play` announces a move once it is on the board, and then the other side is to play.
        if turn["player"] in drawn.game.players and turn["site"] not in taken:
            return turn["player"]
    return None


def write_diagram(game: Hex, board: Ints) -> str:
    """The board as Benzene draws it, under a hash that tells positions apart."""
    digest = hashlib.blake2b(game.name.encode() + board.tobytes(), digest_size=8).hexdigest()
    letters = "".join(f"{column_name(column):3}" for column in range(game.columns))
    lines = [f"  {digest}", f"  {letters}"]
    for number, row in enumerate(board.reshape(game.rows, game.columns).tolist(), start=1):
        cells = "  ".join(".BW"[state] for state in row)
        lines.append(f"{number:{number + 1}}\\{cells}\\{number}")
    return "\n".join([*lines, " " * (game.rows + 3) + letters])
