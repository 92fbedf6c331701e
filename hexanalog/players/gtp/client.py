"""An outside Hex engine that speaks GTP."""

import os
import queue
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from contextlib import suppress
from typing import IO

import numpy as np

from hexanalog.basics.errors import InputError, SolverError
from hexanalog.basics.phrases import quoted
from hexanalog.basics.shell import split_command
from hexanalog.formats.gtp import MAX_LINE_BYTES, parse_response
from hexanalog.games.hex import Hex
from hexanalog.games.position import FREE, Position
from hexanalog.players.base import Player, PlayerFaultError

DEFAULT_MOVE_SECONDS = 30.0
_MAX_LINES = 1_000
# Leads the engine's process group, and ends the group when its input closes: also if we are killed.
_GUARD = "import os, signal; os.read(0, 1); os.killpg(0, signal.SIGKILL)"


class EnginePlayer(Player):
    """The command is split into words as a shell would, but no shell runs it."""

    def __init__(self, command: str, seconds: float = DEFAULT_MOVE_SECONDS) -> None:
        try:
            self._words = [os.path.expanduser(word) for word in split_command(command)]  # noqa: PTH111
        except ValueError as error:
            cause = str(error).lower()
            raise InputError(f"Can't read the engine's command {quoted(command)}: {cause}.") from None
        if not self._words or not (program := shutil.which(self._words[0])):
            raise InputError(
                f"gtp:COMMAND needs a program, and {quoted(''.join(self._words[:1]), 200)} is none."
            )
        self._words[0] = program if sys.platform == "win32" else self._words[0]  # Popen finds no .bat itself
        self._name, self._seconds = f"The engine {quoted(command)}", seconds
        self._process: _Process | None = None
        self._board = b""

    def new_game(self) -> None:
        self._board = b""

    def choose(self, position: Position, chance: float = 0.0) -> str | None:
        game, board = position.game, position.board.copy()
        assert isinstance(game, Hex)
        known = np.frombuffer(self._board, dtype=np.int8)
        if len(known) != len(board) or ((known != FREE) & (known != board)).any():
            self._start_game(game)
            known = np.zeros_like(board)
        # In turn as far as may be, since some engines insist on it.
        new = [np.flatnonzero((board == state) & (known == FREE)).tolist() for state in (1, 2)]
        stones = ((turn, owner, cell) for owner in (0, 1) for turn, cell in enumerate(new[owner]))
        for _, side, stone in sorted(stones):
            self._ask(f"play {game.players[side]} {game.sites[stone]}")
        move = self._ask(f"genmove {position.to_play}").strip().partition("\n")[0].strip().lower()
        if move == "resign":
            return None
        if (site := game.find_site(move)) is None or board[site] != FREE:
            raise self._failure(f"played the illegal move {quoted(move)}")
        board[site] = position.mover + 1
        self._board = board.tobytes()
        return move

    def close(self) -> None:
        process, self._process, self._board = self._process, None, b""
        if process:
            process.close()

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
        try:
            process = self._process = self._process or _Process(self._words)
        except OSError as error:
            raise SolverError(f"{self._name} can't be started: {error.strerror}.") from None
        process.send(command)
        lines: list[str] = []
        deadline = time.monotonic() + self._seconds
        while len(lines) < _MAX_LINES:
            try:
                line = process.output.get(timeout=min(max(deadline - time.monotonic(), 0), 1e6))
            except queue.Empty:
                line = None
            if line is None or (time.monotonic() > deadline and not lines):
                raise self._failure(f"gave no answer to `{command}` in {self._seconds:g} seconds")
            if not line:
                raise self._failure(f"crashed or quit at `{command}`{process.last_words()}")
            if lines and not line.strip():
                break
            # Some engines chatter on their standard output.
            if lines or (line.startswith(("=", "?")) and not line.startswith(("==", "??"))):
                lines.append(line)
        try:
            response = parse_response("".join(lines))
        except InputError:
            raise self._failure(f"answered `{command}` with {quoted(lines[0])}, which is not GTP") from None
        if not response.success:
            raise self._failure(f"refused `{command}`: {quoted(response.text)}")
        return response.text

    def _failure(self, what: str) -> PlayerFaultError:
        """The engine is ended, so the next command starts it afresh."""
        self.close()
        return PlayerFaultError(f"{self._name} {what}.")


class _Process:
    """A running engine. Neither it nor what it starts outlives this process."""

    def __init__(self, words: list[str]) -> None:
        self.output: queue.Queue[str] = queue.Queue(_MAX_LINES)
        self._errors: deque[bytes] = deque(maxlen=1)
        self._closed = False
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        self._guard = None
        if sys.platform != "win32":
            guard = [sys.executable, "-I", "-S", "-c", _GUARD]
            self._guard = subprocess.Popen(guard, stdin=pipe, stdout=nowhere, stderr=nowhere, process_group=0)
        try:
            group = self._guard.pid if self._guard else None
            self._engine = subprocess.Popen(words, stdin=pipe, stdout=pipe, stderr=pipe, process_group=group)
        except BaseException:
            self._end_group()
            raise
        self._listener = threading.Thread(target=self._listen, args=(self._engine.stderr,), daemon=True)
        self._listener.start()
        threading.Thread(target=self._relay, args=(self._engine.stdout,), daemon=True).start()

    def send(self, command: str) -> None:
        assert self._engine.stdin
        with suppress(OSError):  # a dead engine shows as the end of its output
            self._engine.stdin.write(f"{command}\n".encode())
            self._engine.stdin.flush()

    def last_words(self) -> str:
        self._listener.join(0.5)
        lines = (line.decode(errors="replace").strip() for line in self._errors.copy())
        return "".join(f", saying {quoted(line, 200)}" for line in lines)

    def close(self) -> None:
        import psutil

        assert self._engine.stdin
        self._closed, children = True, []
        with suppress(psutil.Error):  # Windows has no process groups, so there they are ended one by one
            children = psutil.Process(self._engine.pid).children(recursive=True)
        try:
            self.send("quit")
            with suppress(OSError):
                self._engine.stdin.close()
            with suppress(subprocess.TimeoutExpired):
                self._engine.wait(0.5)
        finally:
            self._end_group()
            for child in children:
                with suppress(psutil.Error):
                    child.kill()
            self._engine.kill()
            self._engine.wait()

    def _end_group(self) -> None:
        if sys.platform != "win32" and self._guard:
            with self._guard, suppress(OSError):
                os.killpg(self._guard.pid, signal.SIGKILL)

    def _relay(self, stream: IO[bytes]) -> None:
        with stream:
            while not self._closed:
                line = stream.readline(MAX_LINE_BYTES).decode(errors="replace")
                while not self._closed:  # an engine that floods us fills the queue
                    with suppress(queue.Full):
                        self.output.put(line, timeout=0.2)
                        break
                if not line:
                    return

    def _listen(self, stream: IO[bytes]) -> None:
        with stream:
            self._errors.extend(filter(bytes.strip, iter(lambda: stream.readline(MAX_LINE_BYTES), b"")))
