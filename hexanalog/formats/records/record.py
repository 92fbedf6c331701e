"""A game as a record tells it, in any dialect, and its replay under the rules."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from hexanalog.basics.errors import IllegalMoveError, InputError, TooLargeError, found_in, notify
from hexanalog.basics.phrases import quoted
from hexanalog.formats.records.notes import Annotations, Notes, Properties, merged, without_result
from hexanalog.games.base import Game
from hexanalog.games.hex import Hex
from hexanalog.games.position import FREE, PASS, SPECIAL_MOVES, Position, on_board

MAX_SIDE = 128
MAX_MOVES = 20_000
ENDINGS = ("resign", "forfeit")
# How many steps after a set-up are searched for the colour that moves next.
_LOOK_AHEAD = 50


class Move(NamedTuple):
    """`mover` is an index in the game's players, where the record names one."""

    text: str
    where: str = ""
    mover: int | None = None

    @property
    def is_ending(self) -> bool:
        return self.text in ENDINGS


class Setup(NamedTuple):
    """Sites by their new state, and the side to move if the record says it."""

    sites: Mapping[int, Sequence[str]]
    mover: int | None = None
    where: str = ""


Step = Move | Setup | Notes
"""Notes are about the position that the steps before them have led to."""


@dataclass(frozen=True)
class Record:
    game: Game
    steps: Sequence[Step]
    title: str = ""
    cursor: int | None = None
    """The number of moves at which the record was left, if not its end."""
    about: Properties = field(default_factory=dict)
    unkept: tuple[str, ...] = ()
    """What was passed over, since no record that we write can hold it."""

    def __post_init__(self) -> None:
        if sum(not isinstance(step, Notes) for step in self.steps) > MAX_MOVES:
            raise TooLargeError(f"the game is too long: the limit is {MAX_MOVES:,} moves.")

    @property
    def length(self) -> int:
        return len(self._indices_of_moves())

    def replay(self, at: int | None = None, to_play: str | None = None) -> Position:
        """The position after `at` moves. `to_play` settles a set-up that doesn't say whose turn it is."""
        if at is None:
            at = self.length if self.cursor is None else self.cursor
        check_stop(at, self.length)
        is_whole = at == self.length
        steps = self.steps if is_whole else self.steps[: self._indices_of_moves()[at]]
        replay = _Replay(self.game.start())
        for index, step in enumerate(steps):
            if isinstance(step, Move):
                replay.move(step)
            elif isinstance(step, Setup):
                replay.set_up(step, self._mover_after(index, to_play))
            else:
                replay.note(step)
        return replay.finished(self.about if is_whole else without_result(self.about), self.unkept)

    def _indices_of_moves(self) -> list[int]:
        return [at for at, step in enumerate(self.steps) if isinstance(step, Move) and not step.is_ending]

    def _mover_after(self, index: int, to_play: str | None) -> int | None:
        """As the set-up at this index says, or the steps after it, or else the user."""
        for step in self.steps[index : index + _LOOK_AHEAD]:
            if not isinstance(step, Notes) and step.mover is not None:
                return step.mover
        return self.game.player_index(to_play) if to_play else None


# A file of many games gives one of these for each, and only the chosen one is read.
LazyRecord = Callable[[], Record]


class _Replay:
    """Stones wait to be played all at once, since looking for a winner after each would be slow."""

    def __init__(self, start: Position) -> None:
        self._position = start
        self._waiting: list[Move] = []
        self._has_resigned = False
        self._notes: dict[int, list[Notes]] = {}  # by the number of moves made
        self._unkept: list[str] = []

    def move(self, move: Move) -> None:
        if move.is_ending:
            self._has_resigned = True
            return
        if self._has_resigned:
            with found_in(move.where):
                raise IllegalMoveError(f"{quoted(move.text)} comes after a player has resigned.")
        is_in_turn = move.mover in (None, self._position.mover_after(len(self._waiting)))
        if is_in_turn and move.text not in SPECIAL_MOVES:
            self._waiting.append(move)
        else:
            self._position = _played(_in_turn(self._current(), move), [move])

    def set_up(self, setup: Setup, mover: int | None) -> None:
        """A set-up starts the moves afresh. Earlier comments go to its start."""
        before = self._current()
        with found_in(setup.where):
            self._position = _set_up(before, setup, mover)
        if self._position is before:
            return
        earlier = merged([notes for each in self._notes.values() for notes in each])
        self._notes = {0: [Notes(earlier.properties)]}
        if before.moves:
            self._unkept.append("order of moves before stones were set up")
        if earlier.variations:
            self._unkept.append("variations from before stones were set up")

    def note(self, notes: Notes) -> None:
        moves_made = len(self._position.moves) + len(self._waiting)
        self._notes.setdefault(moves_made, []).append(notes)

    def finished(self, about: Properties, unkept: Sequence[str]) -> Position:
        position = self._current()
        notes = [merged(self._notes.get(made, ())) for made in range(len(position.moves) + 1)]
        unkept = tuple(dict.fromkeys([*unkept, *self._unkept]))
        if not (about or unkept or any(each != Notes() for each in notes)):
            return position
        return replace(
            position, annotations=Annotations(about, position.origin, position.moves, notes, unkept)
        )

    def _current(self) -> Position:
        self._position = _played(self._position, self._waiting)
        self._waiting = []
        return self._position


def check_stop(at: int | None, moves: int) -> None:
    if at is not None and not 0 <= at <= moves:
        raise InputError(f"`at` must be from 0 to {moves}, the number of moves, not {at}.")


def hex_board(columns: str | int, rows: str | int | None = None) -> Hex:
    sides = [str(side).strip() for side in (columns, rows or columns)]
    if not all(side.isdecimal() for side in sides):
        raise InputError(f"{quoted(columns)} is not a board's size.")
    if any(len(side) > 9 or int(side) > MAX_SIDE for side in sides):
        raise TooLargeError(f"the board is too large: records go up to {MAX_SIDE} a side.")
    return Hex(*map(int, sides))


def _played(position: Position, moves: Sequence[Move]) -> Position:
    """If a move is bad, halving the list finds it, so that the message has its line."""
    if len(moves) == 1:
        with found_in(moves[0].where):
            return position.play(moves[0].text)
    with suppress(InputError):
        return position.play(*(move.text for move in moves))
    half = len(moves) // 2
    return _played(_played(position, moves[:half]), moves[half:])


def _in_turn(position: Position, move: Move) -> Position:
    """Editors let either colour move. A swap's own tag is no guide, since dialects differ on it."""
    if move.mover in (None, position.mover) or move.text.startswith("swap") or position.winner:
        return position
    if not position.moves:
        return on_board(position.game, position.board, 1 - position.mover)
    player = position.game.players[1 - position.mover].capitalize()
    notify(f"{player} moves twice in a row ({move.where}), which is read as a pass by the other.")
    return position.play(PASS)


def _set_up(position: Position, setup: Setup, mover: int | None) -> Position:
    """The same position, if the set-up changes nothing."""
    game = position.game
    board = position.board.copy()
    board[[game.site_index(site) for site in setup.sites.get(FREE, ())]] = FREE
    stones = {game.players[state - 1]: sites for state, sites in setup.sites.items() if state != FREE}
    added = game.setup(stones, game.players[0]).board
    board = np.where(added == FREE, board, added)
    if np.array_equal(board, position.board) and mover in (None, position.mover):
        return position
    if mover is None:
        return game.setup(on_board(game, board, 0).stones)  # the counts must tell the turn
    return on_board(game, board, mover)
