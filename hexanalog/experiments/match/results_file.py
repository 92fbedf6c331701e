"""A match's games on disk: a line of JSON with the settings, then a line for each game, in order."""

import json
import os
import sys
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from hexanalog.basics.errors import InputError, check_format, notify
from hexanalog.basics.files import check_writable, write_atomically
from hexanalog.basics.phrases import quoted
from hexanalog.experiments.match.series import Played
from hexanalog.formats.records.json_records import RESULTS_KIND
from hexanalog.games.base import Game

FORMAT_VERSION = 1
_LONGEST_LINE = 20_000_000
_DIFFERENCES = {
    "position": "its game or its position differs",
    "fingerprints": "a machine or a player has the same name, but other values or other code",
}


class ResultsFile:
    """Opens a file to go on with, or starts one. One from other settings is refused, and left as it was."""

    def __init__(self, path: Path, settings: Mapping[str, Any], game: Game | None) -> None:
        """`game` is None where moves are not sites, as in a tank battle."""
        from filelock import FileLock, Timeout

        path = path.expanduser()
        self._sites = {site: site for site in game.sites} if game else None  # so that games share strings
        self._name, self.games = quoted(path, 200), list[Played]()
        header = json.dumps({"format": FORMAT_VERSION, "kind": RESULTS_KIND, **settings})
        check_writable(path, b"", force=True)
        if path.exists() and not path.is_file():
            raise InputError(f"{self._name} is not a plain file, so a match could not resume from it.")
        lock = path.resolve().with_name(f".{path.resolve().name}.lock")
        with ExitStack() as held:
            try:
                held.enter_context(FileLock(lock, blocking=False))
                held.callback(_remove, lock)
                if not path.exists() or not path.stat().st_size:
                    write_atomically(path, f"{header}\n".encode())
                self._file = held.enter_context(path.open("r+b"))
            except Timeout:
                raise InputError(f"Another match is writing to {self._name}.") from None
            except OSError as error:
                raise InputError(f"Can't write {self._name}: {str(error.strerror).lower()}.") from None
            self._read(json.loads(header))
            held.callback(os.fsync, self._file)
            self.close = held.pop_all().close

    def append(self, games: Iterable[Played]) -> None:
        rows = (
            {key: each for key, each in game._asdict().items() if each or key != "survivors"}
            for game in games
        )
        self._file.write("".join(json.dumps(row) + "\n" for row in rows).encode())
        self._file.flush()

    def _read(self, wanted: Mapping[str, Any]) -> None:
        line = self._file.readline(_LONGEST_LINE)
        stored = _parsed(line)
        if stored.get("kind") != RESULTS_KIND or not isinstance(stored.get("format"), int):
            raise InputError(f"{self._name} is not a match's result file. Choose another name.")
        check_format(stored["format"], FORMAT_VERSION, self._name)
        if "fingerprints" in wanted and "fingerprints" not in stored:
            # The first release had only standard machines, and knew a Python player by its class alone.
            standard = [name and "standard" for name in wanted["machines"]]
            stored |= {"machines": standard, "fingerprints": wanted["fingerprints"]}
            if standard == wanted["machines"] and any(wanted["fingerprints"]):
                notify(f"{self._name} doesn't hold its players' settings, so they are taken to be the same.")
        for key in (key for key, value in wanted.items() if stored.get(key) != value):
            was, now = (quoted(json.dumps(settings.get(key))) for settings in (stored, wanted))
            why = _DIFFERENCES.get(key, f"its {key} is {was}, not {now}")
            raise InputError(f"{self._name} is from other settings: {why}.")
        end, ends_line, number = self._file.tell(), line.endswith(b"\n"), 1
        while line := self._file.readline(_LONGEST_LINE):
            number += 1
            if game := self._next_game(_parsed(line)):
                self.games.append(game)
                end, ends_line = self._file.tell(), line.endswith(b"\n")
            elif line.strip() and (line.endswith(b"\n") or self._file.read(1)):
                raise InputError(f"{self._name}, line {number}: this should be game {len(self.games) + 1}.")
        # A run that was killed may have left half a line, and that game is played again.
        self._file.seek(end)
        self._file.truncate()
        self._file.write(b"" if ends_line else b"\n")

    def _next_game(self, stored: Mapping[str, Any]) -> Played | None:
        number, starter, moves = len(self.games) + 1, len(self.games) % 2, stored.get("moves")
        winner = stored.get("winner", "")
        is_next = (stored.get("number"), stored.get("starter")) == (number, starter)
        has_ended = winner is None or (type(winner) is int and winner in (0, 1))
        if is_next and has_ended and isinstance(moves, list):
            with suppress(KeyError, TypeError, ValueError):
                if self._sites is None:
                    mine, theirs = map(int, stored["survivors"])
                    return Played(number, starter, winner, tuple(map(sys.intern, moves)), (mine, theirs))
                return Played(number, starter, winner, tuple(map(self._sites.__getitem__, moves)))
        return None


def _remove(lock: Path) -> None:
    with suppress(OSError):  # Windows keeps an open file, and filelock removes it there
        lock.unlink()


def _parsed(line: bytes) -> dict[str, Any]:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
