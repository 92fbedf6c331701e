"""A game as a record tells it, in any dialect, and its replay under the rules."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import Any, NamedTuple, TypeVar

import numpy as np

from hexanalog.basics.cached import cached_property
from hexanalog.basics.errors import (
    IllegalMoveError,
    InputError,
    TooLargeError,
    collecting_notices,
    found_in,
    notify,
)
from hexanalog.basics.phrases import quoted
from hexanalog.games.base import Game
from hexanalog.games.hex import Hex
from hexanalog.games.position import FREE, PASS, SPECIAL_MOVES, Position, on_board

MAX_SIDE, MAX_MOVES, MAX_GAMES = 128, 20_000, 500_000
ENDINGS = ("resign", "forfeit")


class Notes(NamedTuple):
    """SGF's properties for a node, and the text of the variations that could take its place."""

    properties: Mapping[str, Sequence[str]] = {}
    variations: str = ""


class Annotations(NamedTuple):
    """What a record says beside its moves. `notes` has an entry for the start, and one for each move."""

    about: Mapping[str, Sequence[str]]
    origin: Position
    moves: tuple[str, ...]
    notes: list[Notes]
    unkept: tuple[str, ...] = ()
    """What no record that we write can hold."""


class Move(NamedTuple):
    """`mover` is an index in the game's players, where the record names one."""

    text: str
    where: str = ""
    mover: int | None = None
    notes: Notes = Notes()


class Setup(NamedTuple):
    """Sites by their new state, and the side to move if the record says it."""

    sites: Mapping[int, Sequence[str]]
    mover: int | None = None
    where: str = ""
    notes: Notes = Notes()


@dataclass(frozen=True)
class Record:
    game: Game
    steps: Sequence[Move | Setup]
    title: str = ""
    cursor: int | None = None
    """The number of moves at which the record was left, if not its end."""
    about: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The players' names, the date and the like, as SGF's properties."""
    unkept: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if len(self.steps) > MAX_MOVES:
            raise TooLargeError(f"the game is too long: the limit is {MAX_MOVES:,} moves.")

    @cached_property
    def _places_of_moves(self) -> list[int]:
        return [
            at for at, step in enumerate(self.steps) if isinstance(step, Move) and step.text not in ENDINGS
        ]

    @property
    def length(self) -> int:
        return len(self._places_of_moves)

    def replay(self, at: int | None = None, to_play: str | None = None) -> Position:
        """The position after `at` moves. `to_play` settles a set-up that doesn't say whose turn it is."""
        at = self.cursor if at is None else at
        check_stop(at, self.length)
        position, run, made = self.game.start(), list[Move](), 0
        for index, step in enumerate(self.steps):
            if isinstance(step, Setup) and not (step.sites or step.mover is not None):
                continue
            if isinstance(step, Setup):
                ahead = self.steps[index + 1 : index + 50]
                following = next((each.mover for each in ahead if each.mover is not None), None)
                hint = self.game.player_index(to_play) if following is None and to_play else following
                position, run = _set_up(_played(position, run), step, hint), []
            elif made == at:
                break
            elif step.text in ENDINGS:
                self._check_last(index)
            else:
                made += 1
                if step.text in SPECIAL_MOVES or step.mover not in (None, position.mover_after(len(run))):
                    position, run = _played(position, run), []
                    position = _played(_in_turn(position, step), [step])
                else:
                    run.append(step)
        position = _played(position, run)
        return replace(position, annotations=self._annotations(position, made))

    def _annotations(self, position: Position, made: int) -> Annotations | None:
        has_notes = self.about or self.unkept or any(step.notes != Notes() for step in self.steps)
        if not has_notes and position.origin == self.game.start():
            return None
        moves = self._places_of_moves
        steps, notes = list(self.steps[: moves[made]] if made < len(moves) else self.steps), []
        about = {key: value for key, value in self.about.items() if key != "RE" or made == len(moves)}
        # From the end back, since a set-up starts the moves afresh, and a pass may have been put in.
        for move in reversed(position.moves):
            last = moves[made - 1] if made else None
            if last is None or (move == PASS and steps[last][0] != PASS):
                notes.append(Notes())
            else:
                notes.append(merged([step.notes for step in steps[last:]]))
                steps, made = steps[:last], made - 1
        notes = [merged([step.notes for step in steps]), *notes[::-1]]
        unkept = self.unkept + ("order of moves before stones were set up",) * bool(made)
        if not (has_notes or made):
            return None
        return Annotations(about, position.origin, position.moves, notes, unkept)

    def _check_last(self, index: int) -> None:
        for step in [each for each in self.steps[index + 1 : index + 50] if each[0]][:1]:
            if isinstance(step, Move) and step.text not in ENDINGS:
                with found_in(step.where):
                    raise IllegalMoveError(f"{quoted(step.text)} comes after a player has resigned.")


# A file of many games gives one of these for each, and only the chosen one is read.
LazyRecord = Callable[[], Record]
Item = TypeVar("Item")


def merged(notes: Sequence[Notes]) -> Notes:
    """As one node's. A node has one comment, so several are joined."""
    properties: dict[str, Sequence[str]] = {}
    for name, values in (item for each in notes for item in each.properties.items()):
        is_more = name == "C" and name in properties
        properties[name] = ["\n\n".join([*properties[name], *values])] if is_more else values
    return Notes(properties, "".join(each.variations for each in notes))


def chosen(games: Sequence[Item], number: int | None) -> Item:
    if number is None and len(games) > 1:
        notify(f"There are {len(games):,} games, and this is the first. `number` picks another of them.")
    if number is not None and not (isinstance(number, Integral) and 1 <= number <= len(games)):
        raise InputError(
            f"`number` must be from 1 to {len(games):,}, the number of games, not {number!r:.40}."
        )
    return games[(number or 1) - 1]


def contents(records: Sequence[LazyRecord]) -> list[dict[str, Any]]:
    return entries(records, lambda record: (record.game.name, record.length, record.title))


def entries(
    games: Sequence[Callable[[], Item]], facts: Callable[[Item], tuple[str, int, str]]
) -> list[dict[str, Any]]:
    """Each game's name, count of moves and title. One that can't be read has the cause as its title."""
    found = []
    for number, lazy in enumerate(games, start=1):
        try:
            with collecting_notices():
                name, moves, title = facts(lazy())
        except InputError as error:
            name, moves, title = "?", 0, str(error)
        found.append({"number": number, "game": name, "moves": moves, "title": title})
    return found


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


def check_game_count(count: int) -> None:
    if count > MAX_GAMES:
        raise TooLargeError(f"it is too large: the limit is {MAX_GAMES:,} games and variations.")


def _played(position: Position, run: Sequence[Move]) -> Position:
    """All at once, since looking for a winner after each stone would be slow."""
    if len(run) == 1:
        with found_in(run[0].where):
            return position.play(run[0].text)
    with suppress(InputError):
        return position.play(*(move.text for move in run))
    return _played(_played(position, run[: len(run) // 2]), run[len(run) // 2 :])


def _in_turn(position: Position, move: Move) -> Position:
    """Editors let either colour move. A swap's own tag is no guide, since dialects differ on it."""
    if move.mover in (None, position.mover) or move.text.startswith("swap") or position.winner:
        return position
    player = position.game.players[1 - position.mover]
    if not position.moves:
        return on_board(position.game, position.board, 1 - position.mover)
    notify(
        f"{player.capitalize()} moves twice in a row ({move.where}), which is read as a pass by the other."
    )
    return position.play(PASS)


def _set_up(position: Position, setup: Setup, hint: int | None) -> Position:
    game, board = position.game, position.board.copy()
    with found_in(setup.where):
        stones = {game.players[state - 1]: sites for state, sites in setup.sites.items() if state}
        changed = game.setup(stones, game.players[0]).board
        board[game.setup({game.players[0]: setup.sites.get(FREE, ())}, game.players[0]).board != FREE] = FREE
        board = np.where(changed, changed, board)
        mover = hint if setup.mover is None else setup.mover
        if np.array_equal(board, position.board) and mover in (None, position.mover):
            return position
        if mover is not None:
            return on_board(game, board, mover)
        return game.setup(on_board(game, board, 0).stones)
