"""A match's games on disk: a line of JSON with the settings, then a line for each game, in order."""

import json
import os
import sys
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, BinaryIO

from hexanalog.basics.errors import InputError, SolverError, check_format, notify
from hexanalog.basics.files import check_writable, failure_to, is_device
from hexanalog.basics.phrases import quoted
from hexanalog.experiments.match.series import Played
from hexanalog.formats.records.json_records import RESULTS_KIND
from hexanalog.games.base import Game

FORMAT_VERSION = 2
_LONGEST_LINE = 20_000_000
_DIFFERENCES = {
    "position": "its game or its position differs",
    "values": "a machine has another standard resistor or supply",
    "fingerprints": "a machine or a player has the same name, but other values or other code",
}


class ResultsNotWrittenError(SolverError):
    """The file took no more, as when the disk is full. It still holds whole games, and can be resumed."""


class ResultsFile:
    """Opens a file to go on with, or starts one. One from other settings is refused, and left as it was."""

    def __init__(self, path: Path, settings: Mapping[str, Any], game: Game | None) -> None:
        """`game` is None where moves are not sites, as in a tank battle."""
        from filelock import FileLock, Timeout

        path = path.expanduser()
        self._path = path
        self._sites = {site: site for site in game.sites} if game else None  # so that games share strings
        self._name = quoted(path, 200)
        self.games: list[Played] = []
        header = json.dumps({"format": FORMAT_VERSION, "kind": RESULTS_KIND, **settings})
        check_writable(path, b"", force=True)
        if is_device(path):
            raise InputError(f"{self._name} is not a plain file, so a match could not resume from it.")
        lock = path.resolve().with_name(f".{path.resolve().name}.lock")
        with ExitStack() as held:
            try:
                held.enter_context(FileLock(lock, blocking=False))
                held.callback(_remove, lock)
                # With no buffer, so that nothing is left to fail again after a write has failed.
                self._file = held.enter_context(path.open("ab", buffering=0))
                reader = held.enter_context(path.open("rb"))
            except Timeout:
                raise InputError(f"Another match is writing to {self._name}.") from None
            except OSError as error:
                raise InputError(failure_to("write", path, error)) from None
            if not path.stat().st_size:
                self._write_line(header)
            self._read(reader, json.loads(header))
            held.callback(self._sync)
            self.close = held.pop_all().close

    def append(self, games: Iterable[Played]) -> None:
        for game in games:
            self._write_line(json.dumps(_game_json(game)))

    def _write_line(self, line: str) -> None:
        """The whole line, or none of it."""
        end = self._file.seek(0, os.SEEK_END)
        rest = f"{line}\n".encode()
        try:
            while rest:
                written = self._file.write(rest)
                rest = rest[written:]
        except OSError as error:
            with suppress(OSError):  # half a line is dropped on resuming in any case
                self._file.truncate(end)
            raise self._not_written(error) from None

    def _sync(self) -> None:
        try:
            os.fsync(self._file)
        except OSError as error:  # a network's disk may say only here that it is full
            raise self._not_written(error) from None

    def _not_written(self, error: OSError) -> ResultsNotWrittenError:
        return ResultsNotWrittenError(failure_to("write", self._path, error))

    def _read(self, reader: BinaryIO, wanted: Mapping[str, Any]) -> None:
        line = reader.readline(_LONGEST_LINE)
        self._check_header(_parsed(line), wanted)
        self._read_games(reader, ends_line=line.endswith(b"\n"))

    def _check_header(self, stored: dict[str, Any], wanted: Mapping[str, Any]) -> None:
        if stored.get("kind") != RESULTS_KIND or not isinstance(stored.get("format"), int):
            raise InputError(f"{self._name} is not a match's result file. Choose another name.")
        check_format(stored["format"], FORMAT_VERSION, self._name)
        self._fill_in_format_1(stored, wanted)
        for key, value in wanted.items():
            if key != "format" and stored.get(key) != value:
                was = quoted(json.dumps(stored.get(key)))
                why = _DIFFERENCES.get(key, f"its {key} is {was}, not {quoted(json.dumps(value))}")
                raise InputError(f"{self._name} is from other settings: {why}.")

    def _fill_in_format_1(self, stored: dict[str, Any], wanted: Mapping[str, Any]) -> None:
        """The entries that a file of that format may lack."""
        stored.setdefault("values", wanted.get("values"))  # they are in its players' names
        if "fingerprints" in wanted and "fingerprints" not in stored:
            # Such a file has only standard machines, and knows a Python player by its class alone.
            standard = [name and "standard" for name in wanted["machines"]]
            stored |= {"machines": standard, "fingerprints": wanted["fingerprints"]}
            if standard == wanted["machines"] and any(wanted["fingerprints"]):
                notify(f"{self._name} doesn't hold its players' settings, so they are taken to be the same.")

    def _read_games(self, reader: BinaryIO, *, ends_line: bool) -> None:
        end = reader.tell()
        number = 1
        while line := reader.readline(_LONGEST_LINE):
            number += 1
            if game := self._next_game(_parsed(line)):
                self.games.append(game)
                end = reader.tell()
                ends_line = line.endswith(b"\n")
            elif line.strip() and (line.endswith(b"\n") or reader.read(1)):
                raise InputError(f"{self._name}, line {number}: this should be game {len(self.games) + 1}.")
        # A run that was killed may have left half a line, and that game is played again.
        self._file.truncate(end)
        if not ends_line:
            self._write_line("")

    def _next_game(self, stored: Mapping[str, Any]) -> Played | None:
        """None unless this is a whole game, and the one that comes next."""
        number = len(self.games) + 1
        starter = len(self.games) % 2
        moves = stored.get("moves")
        winner = stored.get("winner", "")
        is_next = (stored.get("number"), stored.get("starter")) == (number, starter)
        has_ended = winner is None or (type(winner) is int and winner in (0, 1))
        forfeit = stored.get("forfeit")
        is_forfeit_valid = forfeit is None or (isinstance(forfeit, str) and winner is not None)
        if is_next and has_ended and is_forfeit_valid and isinstance(moves, list):
            with suppress(KeyError, TypeError, ValueError):
                if self._sites is None:
                    mine, theirs = map(int, stored["survivors"])
                    return Played(number, starter, winner, tuple(map(sys.intern, moves)), (mine, theirs))
                sites = tuple(self._sites[move] for move in moves)
                return Played(number, starter, winner, sites, forfeit=forfeit)
        return None


def stored_format(path: Path) -> object:
    """That of the result file that is there already, if one is. Opening it says what else is wrong."""
    path = path.expanduser()
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return _parsed(file.readline(_LONGEST_LINE)).get("format")
    return None


def _game_json(game: Played) -> dict[str, Any]:
    stored = game._asdict()
    if not game.survivors:
        del stored["survivors"]
    if game.forfeit is None:
        del stored["forfeit"]
    return stored


def _remove(lock: Path) -> None:
    with suppress(OSError):  # Windows keeps an open file, and filelock removes it there
        lock.unlink()


def _parsed(line: bytes) -> dict[str, Any]:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
