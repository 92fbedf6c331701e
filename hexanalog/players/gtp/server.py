"""What the Hex machine answers to each GTP command."""

import re
from collections.abc import Callable
from inspect import signature

import numpy as np

from hexanalog.basics.errors import HexanalogError, InputError, if_malformed
from hexanalog.basics.phrases import printable
from hexanalog.formats.gtp import Command, Response
from hexanalog.formats.records.diagram import write_diagram
from hexanalog.games.coordinates import parse_point
from hexanalog.games.hex import Hex
from hexanalog.games.position import FREE, PASS, SPECIAL_MOVES, SWAP_PIECES, SWAP_SIDES, Position, on_board
from hexanalog.machines.machine import Machine
from hexanalog.machines.read import read
from hexanalog.machines.reading import Reading
from hexanalog.machines.registry import machine_for
from hexanalog.machines.values import NO_VALUES, Values
from hexanalog.players.gtp.displays import shaded_field, summary, voltage_labels
from hexanalog.solvers.registry import check_solver

DEFAULT_SIDE = 11
MAX_SIDE = 100  # within ngspice's limit; HexGui stops at 63

# Clients compare these texts, so no reason is added to them.
_SYNTAX_ERROR = "syntax error"
_ILLEGAL_MOVE = "illegal move"
_UNACCEPTABLE_SIZE = "unacceptable size"
_RESIGN = "resign"
_CONCESSIONS = (_RESIGN, "forfeit")
_COLOURS = {"b": 0, "black": 0, "w": 1, "white": 1}
# Each is a way of drawing, a label and a command. HexGui replaces %m with the colour to move.
_ANALYSES = (
    "pspairs/Voltages/hexanalog-voltages",
    "gfx/Field/hexanalog-field %m",
    "plist/Best Path/hexanalog-path %m",
    "plist/Candidates/hexanalog-candidates %m",
    "string/Reading/hexanalog-reading %m",
    "string/Show Board/showboard",
    "string/Final Score/final_score",
)


class Engine:
    """One client's board. A command that fails leaves it as it was."""

    def __init__(
        self,
        version: str,
        solver: str,
        machine: str | Machine = "standard",
        values: Values = NO_VALUES,
        *,
        benzene_swap: bool = False,
    ) -> None:
        """A machine that is named is made for each size. Any other plays on its own board alone."""
        self.has_quit = False
        self._version = version
        self._solver = solver
        self._benzene_swap = benzene_swap
        self._machine_or_name = machine
        self._values = values
        game = machine.game if isinstance(machine, Machine) else Hex(DEFAULT_SIDE, DEFAULT_SIDE)
        if type(game) is not Hex:
            raise InputError(f"A GTP engine plays Hex, and this machine is for {printable(game.name)}.")
        self._set_game(game)
        self._history = [self._game.start()]
        self._handlers = self._make_handlers()

    def respond(self, command: Command) -> Response:
        try:
            return Response(True, self._run(command) or "", command.id)
        except HexanalogError as error:
            return Response(False, printable(str(error)), command.id)

    def _make_handlers(self) -> dict[str, Callable[..., str | None]]:
        """By command. A handler's parameters are its command's arguments."""
        return {
            "protocol_version": lambda: "2",
            "name": self._name,
            "version": lambda: self._version,
            "known_command": lambda name: "true" if name in self._handlers else "false",
            "list_commands": lambda: "\n".join(sorted(self._handlers)),
            "quit": self._quit,
            "boardsize": self._boardsize,
            "clear_board": self._clear_board,
            "play": self._play,
            "genmove": self._genmove,
            "reg_genmove": self._choose,
            "undo": self._undo,
            "showboard": lambda: "\n\n" + write_diagram(self._game, self._position.board),
            "final_score": self._final_score,
            "all_legal_moves": lambda colour=None: " ".join(self._turn_of(colour).legal_moves),
            "komi": lambda points: _check_numbers(points),
            "time_settings": lambda main, overtime, stones: _check_numbers(main, overtime, stones),
            "time_left": self._time_left,
            "hexgui-analyze_commands": lambda: "\n".join(_ANALYSES),
            "hexanalog-voltages": lambda colour=None: voltage_labels(self._read(colour)),
            "hexanalog-field": lambda colour=None: shaded_field(self._read(colour)),
            "hexanalog-path": lambda colour=None: " ".join(self._read(colour).path or ()),
            "hexanalog-candidates": lambda colour=None: " ".join(self._read(colour).candidates),
            "hexanalog-reading": lambda colour=None: summary(self._read(colour)),
            # HexGui's Solve button falls back on this, and shows the answer in the status bar.
            "gogui-gfx-analyze": lambda colour=None: summary(self._read(colour)),
        }

    def _run(self, command: Command) -> str | None:
        if command.overlong:
            raise InputError("line too long")
        handler = self._handlers.get(command.name.lower())
        if handler is None:
            raise InputError("unknown command")
        arguments = [argument.lower() for argument in command.arguments]
        with if_malformed(_SYNTAX_ERROR):
            signature(handler).bind(*arguments)
        return handler(*arguments)

    @property
    def _position(self) -> Position:
        return self._history[-1]

    def _turn_of(self, colour: str | None) -> Position:
        if colour is None:
            return self._position
        return on_board(self._game, self._position.board, _player(colour))

    def _read(self, colour: str | None) -> Reading:
        return read(self._turn_of(colour), self._solver, machine=self._machine)

    def _set_game(self, game: Hex) -> None:
        machine = machine_for(game, self._machine_or_name, self._values)
        if self._solver != "auto":
            check_solver(self._solver, machine.node_count)
        self._game = game
        self._machine = machine

    def _name(self) -> str:
        if self._machine.is_standard:
            return "hexanalog"
        return f"hexanalog ({printable(self._machine.name)})"

    def _quit(self) -> None:
        self.has_quit = True

    def _boardsize(self, columns: str, rows: str | None = None) -> None:
        size = _side(columns), _side(rows or columns)
        try:
            self._set_game(Hex(*size))
        except InputError:
            raise InputError(_UNACCEPTABLE_SIZE) from None
        self._clear_board()

    def _clear_board(self) -> None:
        self._history = [self._game.start()]

    def _play(self, colour: str, move: str) -> None:
        # Position.play is too strict here. HexGui sets a position up by playing its stones in board order,
        # so one colour may move many times running, and stones may follow a winning chain.
        player = _player(colour)
        board = self._position.board.copy()
        next_player = 1 - player
        special = SPECIAL_MOVES.get(move)
        if special == SWAP_PIECES and self._benzene_swap:
            special = SWAP_SIDES
        if special is None and move not in _CONCESSIONS:
            board[self._free_site(move)] = player + 1
        elif special == SWAP_PIECES:
            mirrored = self._game.mirrored(self._opening_against(player))
            if mirrored is None:
                raise InputError(_ILLEGAL_MOVE)
            board[:] = FREE
            board[mirrored] = player + 1
        elif special == SWAP_SIDES:
            self._opening_against(player)
            next_player = player
        # A pass or a concession changes no stone, but it can be undone like any move.
        self._history.append(on_board(self._game, board, next_player))

    def _free_site(self, move: str) -> int:
        site = self._game.find_site(move)
        if site is None:
            raise InputError(_ILLEGAL_MOVE if parse_point(move) else _SYNTAX_ERROR)
        if self._position.board[site] != FREE:
            raise InputError(_ILLEGAL_MOVE)
        return site

    def _opening_against(self, player: int) -> int:
        """The stone that this player may swap: the opponent's, if it is the only move so far."""
        position = self._position
        stones = np.flatnonzero(position.board)
        is_after_first_stone = len(self._history) == 2 and len(stones) > 0
        if not is_after_first_stone or position.to_play != self._game.players[player]:
            raise InputError(_ILLEGAL_MOVE)
        return int(stones[0])

    def _choose(self, colour: str) -> str:
        player = self._game.players[_player(colour)]
        winner = self._position.winner
        if winner:
            # A resignation by the winner would go into the client's record as a loss.
            return PASS if winner == player else _RESIGN
        return self._read(colour).move or PASS

    def _genmove(self, colour: str) -> str:
        move = self._choose(colour)
        # HexGui sends no undo for these two, so they must leave nothing to take back.
        if move not in (PASS, _RESIGN):
            self._play(colour, move)
        return move

    def _undo(self) -> None:
        if len(self._history) == 1:
            raise InputError("cannot undo")
        self._history.pop()

    def _final_score(self) -> str:
        if not self._position.winner:
            raise InputError("cannot score")
        return f"{self._position.winner[0].upper()}+"

    def _time_left(self, colour: str, seconds: str, stones: str = "0") -> None:
        """The machine needs no clock, so the arguments are only checked."""
        _player(colour)
        _check_numbers(seconds, stones)


def _player(colour: str) -> int:
    if colour not in _COLOURS:
        raise InputError(_SYNTAX_ERROR)
    return _COLOURS[colour]


def _side(word: str) -> int:
    if not re.fullmatch(r"-?[0-9]+", word):
        raise InputError(_SYNTAX_ERROR)
    if not 1 <= float(word) <= MAX_SIDE:  # int() raises on thousands of digits
        raise InputError(_UNACCEPTABLE_SIZE)
    return int(float(word))


def _check_numbers(*words: str) -> None:
    """For the settings that mean nothing to the machine, though referees send them."""
    with if_malformed(_SYNTAX_ERROR):
        for word in words:
            float(word)
