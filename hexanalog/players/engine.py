"""An outside Hex engine that speaks GTP."""

import os
import queue
import shlex
import shutil
import signal
import subprocess
import threading
import time
from contextlib import suppress
from typing import IO

import numpy as np

from hexanalog.basics.errors import InputError, SolverError, quoted
from hexanalog.formats.gtp import MAX_LINE_BYTES, parse_response
from hexanalog.games.hex import Hex
from hexanalog.games.position import FREE, Position
from hexanalog.players.base import Player

DEFAULT_MOVE_SECONDS = 30.0
_MAX_LINES = 1_000


class EnginePlayer(Player):
    """The command is split into words as a shell would, but no shell runs it."""

    uses_chance = False

    def __init__(self, command: str, seconds: float = DEFAULT_MOVE_SECONDS) -> None:
        try:
            self._words = shlex.split(command)
        except ValueError as error:
            raise InputError(
                f"Can't read the engine's command {quoted(command)}: {str(error).lower()}."
            ) from None
        if not self._words or not shutil.which(self._words[0]):
            raise InputError(
                f"gtp:COMMAND needs a program, and {quoted(''.join(self._words[:1]), 200)} is none."
            )
        self._name, self._seconds = f"The engine {quoted(command)}", seconds
        self._process: subprocess.Popen[bytes] | None = None
        self._board = b""

    def new_game(self) -> None:
        self._board = b""

    def choose(self, position: Position, chance: float = 0.0) -> str | None:
        game, board = position.game, position.board.copy()
        assert isinstance(game, Hex)
        known = np.frombuffer(self._board, dtype=np.int8)
        if len(known) != len(board) or ((known != FREE) & (known != board)).any():
            self._ask(f"boardsize {game.columns}" + (f" {game.rows}" if game.rows != game.columns else ""))
            self._ask("clear_board")
            known = np.zeros_like(board)
        # In turn as far as may be, since some engines insist on it.
        new = [np.flatnonzero((board == state) & (known == FREE)).tolist() for state in (1, 2)]
        for _, side, stone in sorted(
            (turn, owner, cell) for owner in (0, 1) for turn, cell in enumerate(new[owner])
        ):
            self._ask(f"play {game.players[side]} {game.sites[stone]}")
        move = self._ask(f"genmove {position.to_play}").strip().lower()
        if move == "resign":
            return None
        if (site := game.find_site(move)) is None or board[site] != FREE:
            raise self._failure(f"played the illegal move {quoted(move)}")
        board[site] = position.mover + 1
        self._board = board.tobytes()
        return move

    def close(self) -> None:
        process, self._process, self._board = self._process, None, b""
        if process and process.stdin:
            with suppress(OSError, subprocess.TimeoutExpired):
                with process.stdin:
                    process.stdin.write(b"quit\n")
                process.wait(0.5)
            if process.poll() is None:
                # Its own group, which also holds whatever a wrapper script started.
                os.killpg(process.pid, signal.SIGKILL) if hasattr(os, "killpg") else process.kill()
                process.wait()

    def _ask(self, command: str) -> str:
        process = self._process or self._start()
        assert process.stdin
        with suppress(OSError):  # a dead engine shows below, as the end of its output
            process.stdin.write(f"{command}\n".encode())
            process.stdin.flush()
        lines: list[str] = []
        deadline = time.monotonic() + self._seconds
        while len(lines) < _MAX_LINES:
            try:
                line = self._output.get(timeout=min(max(deadline - time.monotonic(), 0), 1e6))
            except queue.Empty:
                line = None
            if line is None or (time.monotonic() > deadline and not lines):
                raise self._failure(f"gave no answer to `{command}` in {self._seconds:g} seconds")
            if not line:
                raise self._failure(f"crashed or quit at `{command}`")
            if lines and not line.strip():
                break
            # Some engines chatter on their standard output.
            if lines or line.startswith(("=", "?")):
                lines.append(line)
        try:
            response = parse_response("".join(lines))
        except InputError:
            raise self._failure(f"answered `{command}` with {quoted(lines[0])}, which is not GTP") from None
        if not response.success:
            raise self._failure(f"refused `{command}`: {quoted(response.text)}")
        return response.text

    def _start(self) -> subprocess.Popen[bytes]:
        try:
            self._process = process = subprocess.Popen(
                self._words,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        except OSError as error:
            raise SolverError(f"{self._name} can't be started: {error.strerror}.") from None
        self._output: queue.Queue[str] = queue.Queue(_MAX_LINES)
        threading.Thread(target=_relay, args=(process.stdout, self._output), daemon=True).start()
        return process

    def _failure(self, what: str) -> SolverError:
        self.close()
        return SolverError(f"{self._name} {what}.")


def _relay(stream: IO[bytes], lines: "queue.Queue[str]") -> None:
    with stream:
        while line := stream.readline(MAX_LINE_BYTES):
            lines.put(line.decode(errors="replace"))
    lines.put("")
