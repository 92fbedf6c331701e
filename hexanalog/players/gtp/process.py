"""An outside engine's process: its pipes, and making sure that it ends."""

import os
import queue
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from subprocess import DEVNULL, PIPE
from typing import IO

from hexanalog.formats.gtp import MAX_LINE_BYTES

_MAX_WAITING_LINES = 1_000
_GRACE_SECONDS = 0.5
_LONGEST_WAIT_SECONDS = 1e6  # a lock refuses an endless timeout
# Leads the engine's process group, and ends the group when its input closes: also if we are killed.
_GUARD = "import os, signal; os.read(0, 1); os.killpg(0, signal.SIGKILL)"


class EngineProcess:
    """A running engine. Neither it nor what it starts outlives this process."""

    def __init__(self, words: list[str]) -> None:
        self._output: queue.Queue[str] = queue.Queue(_MAX_WAITING_LINES)
        self._last_error: bytes | None = None
        self._is_closed = False
        self._guard = None
        if sys.platform != "win32":
            guard = [sys.executable, "-I", "-S", "-c", _GUARD]
            self._guard = subprocess.Popen(guard, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, process_group=0)
        try:
            group = self._guard.pid if self._guard else None
            self._engine = subprocess.Popen(words, stdin=PIPE, stdout=PIPE, stderr=PIPE, process_group=group)
        except BaseException:
            self._end_group()
            raise
        self._error_reader = threading.Thread(
            target=self._keep_last_error, args=(self._engine.stderr,), daemon=True
        )
        self._error_reader.start()
        threading.Thread(target=self._queue_output, args=(self._engine.stdout,), daemon=True).start()

    def send(self, command: str) -> None:
        assert self._engine.stdin
        with suppress(OSError):  # a dead engine shows as the end of its output
            self._engine.stdin.write(f"{command}\n".encode())
            self._engine.stdin.flush()

    def read_line(self, seconds: float) -> str | None:
        """None if no line comes in time. As from a file, an empty string is the end of the output."""
        try:
            return self._output.get(timeout=min(max(seconds, 0), _LONGEST_WAIT_SECONDS))
        except queue.Empty:
            return None

    def last_error(self) -> str | None:
        """For an engine that has ended: the last line of its standard error that isn't blank."""
        self._error_reader.join(_GRACE_SECONDS)
        if self._last_error is None:
            return None
        return self._last_error.decode(errors="replace").strip()

    def close(self) -> None:
        import psutil

        self._is_closed = True
        children = []
        with suppress(psutil.Error):  # Windows has no process groups, so there they are ended one by one
            children = psutil.Process(self._engine.pid).children(recursive=True)
        try:
            self._ask_to_quit()
        finally:
            self._end_group()
            for child in children:
                with suppress(psutil.Error):
                    child.kill()
            self._engine.kill()
            self._engine.wait()

    def _ask_to_quit(self) -> None:
        assert self._engine.stdin
        self.send("quit")
        with suppress(OSError):
            self._engine.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._engine.wait(_GRACE_SECONDS)

    def _end_group(self) -> None:
        if sys.platform != "win32" and self._guard:
            with self._guard, suppress(OSError):
                os.killpg(self._guard.pid, signal.SIGKILL)

    def _queue_output(self, stream: IO[bytes]) -> None:
        with stream:
            while not self._is_closed:
                line = stream.readline(MAX_LINE_BYTES).decode(errors="replace")
                self._queue_line(line)
                if not line:
                    return

    def _queue_line(self, line: str) -> None:
        """An engine that floods us fills the queue, so wait for room only until it is closed."""
        while not self._is_closed:
            with suppress(queue.Full):
                self._output.put(line, timeout=0.2)
                return

    def _keep_last_error(self, stream: IO[bytes]) -> None:
        with stream:
            while line := stream.readline(MAX_LINE_BYTES):
                if line.strip():
                    self._last_error = line
