"""An outside Hex engine that speaks GTP."""

import os
import shutil
import sys
import time
from contextlib import suppress

import numpy as np

from hexanalog.basics.arrays import Ints
from hexanalog.basics.errors import InputError, SolverError
from hexanalog.basics.phrases import quoted
from hexanalog.basics.shell import split_command
from hexanalog.formats.gtp import parse_response
from hexanalog.games.hex import Hex
from hexanalog.games.position import FREE, Position
from hexanalog.players.base import Player, PlayerFaultError
from hexanalog.players.gtp.process import EngineProcess

DEFAULT_MOVE_SECONDS = 30.0
_MAX_RESPONSE_LINES = 1_000


class EnginePlayer(Player):
    """The command is split into words as a shell would, but no shell runs it."""

    def __init__(self, command: str, seconds: float = DEFAULT_MOVE_SECONDS) -> None:
        self._words = _command_words(command)
        self._name = f"The engine {quoted(command)}"
        self._seconds = seconds
        self._process: EngineProcess | None = None
        self._engines_board: Ints | None = None  # None until a game has started

    def new_game(self) -> None:
        self._engines_board = None

    def choose(self, position: Position, chance: float = 0.0) -> str | None:
        game = position.game
        assert isinstance(game, Hex)
        board = position.board.copy()
        self._send_board(game, board)

        answer = self._ask(f"genmove {position.to_play}")
        first_line = answer.strip().partition("\n")[0]
        move = first_line.strip().lower()
        if move == "resign":
            return None
        site = game.find_site(move)
        if site is None or board[site] != FREE:
            raise self._failure(f"played the illegal move {quoted(move)}")
        board[site] = position.mover + 1
        self._engines_board = board
        return move

    def close(self) -> None:
        process = self._process
        self._process = None
        self._engines_board = None
        if process:
            process.close()

    def _send_board(self, game: Hex, board: Ints) -> None:
        """Play the stones that the engine lacks, in a new game if its board can't lead to this one."""
        known = self._engines_board
        if known is None or not _can_lead_to(known, board):
            self._start_game(game)
            known = np.zeros_like(board)
        stones = []
        for player in (0, 1):
            cells = np.flatnonzero((board == player + 1) & (known == FREE)).tolist()
            stones += [(turn, player, cell) for turn, cell in enumerate(cells)]
        # In turn as far as may be, since some engines insist on it.
        for _, player, cell in sorted(stones):
            self._ask(f"play {game.players[player]} {game.sites[cell]}")

    def _start_game(self, game: Hex) -> None:
        """A failure here belongs to no game, so it is never a forfeit."""
        if self._process:
            with suppress(PlayerFaultError):  # it died after its last game, and is started afresh below
                self._clear_board(game)
                return
        try:
            self._clear_board(game)
        except PlayerFaultError as fault:
            raise SolverError(str(fault)) from None

    def _clear_board(self, game: Hex) -> None:
        if game.rows == game.columns:
            self._ask(f"boardsize {game.columns}")
        else:
            self._ask(f"boardsize {game.columns} {game.rows}")
        self._ask("clear_board")

    def _ask(self, command: str) -> str:
        process = self._running_process()
        process.send(command)
        lines = self._response_lines(process, command)
        try:
            response = parse_response("".join(lines))
        except InputError:
            raise self._failure(f"answered `{command}` with {quoted(lines[0])}, which is not GTP") from None
        if not response.success:
            raise self._failure(f"refused `{command}`: {quoted(response.text)}")
        return response.text

    def _running_process(self) -> EngineProcess:
        if self._process is None:
            try:
                self._process = EngineProcess(self._words)
            except OSError as error:
                raise SolverError(f"{self._name} can't be started: {error.strerror}.") from None
        return self._process

    def _response_lines(self, process: EngineProcess, command: str) -> list[str]:
        """A response runs from a line that starts with = or ? to a blank one."""
        lines: list[str] = []
        deadline = time.monotonic() + self._seconds
        while len(lines) < _MAX_RESPONSE_LINES:
            line = process.read_line(deadline - time.monotonic())
            is_late = not lines and time.monotonic() > deadline  # chatter must not keep us waiting
            if line is None or is_late:
                raise self._failure(f"gave no answer to `{command}` in {self._seconds:g} seconds")
            if not line:
                error = process.last_error()
                saying = "" if error is None else f", saying {quoted(error, 200)}"
                raise self._failure(f"crashed or quit at `{command}`{saying}")
            if lines and not line.strip():
                break
            if lines or _starts_response(line):
                lines.append(line)
        return lines

    def _failure(self, what: str) -> PlayerFaultError:
        """The engine is ended, so the next command starts it afresh."""
        self.close()
        return PlayerFaultError(f"{self._name} {what}.")


def _command_words(command: str) -> list[str]:
    try:
        words = [os.path.expanduser(word) for word in split_command(command)]  # noqa: PTH111
    except ValueError as error:
        cause = str(error).lower()
        raise InputError(f"Can't read the engine's command {quoted(command)}: {cause}.") from None
    name = words[0] if words else ""
    program = shutil.which(name)
    if not program:
        raise InputError(f"gtp:COMMAND needs a program, and {quoted(name, 200)} is none.")
    if sys.platform == "win32":  # Popen finds no .bat itself
        words[0] = program
    return words


def _can_lead_to(earlier: Ints, later: Ints) -> bool:
    if len(earlier) != len(later):
        return False
    taken = earlier != FREE
    return np.array_equal(earlier[taken], later[taken])


def _starts_response(line: str) -> bool:
    """Some engines chatter on their standard output, with rules such as `=====` too."""
    return line.startswith(("=", "?")) and not line.startswith(("==", "??"))
