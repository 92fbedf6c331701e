"""Tank battles as people name and save them."""

import json
import re
from importlib import resources
from pathlib import Path
from typing import NamedTuple

from hexanalog.basics.errors import InputError, quoted, whole_number
from hexanalog.basics.files import decode, read_bytes
from hexanalog.formats.position_text import exists
from hexanalog.formats.tank.maps import MAX_MAP_BYTES, read_map, write_map
from hexanalog.games.tank.battle import Battle
from hexanalog.games.tank.terrain import Terrain, generated

FORMAT_VERSION = 1
_KIND = "hexanalog tank battle"
_MAX_SAVED_BYTES = 50_000_000


class Theatre(NamedTuple):
    """Where battles are fought. Without a terrain, each seed brings a generated one."""

    name: str
    terrain: Terrain | None

    def opening(self, seed: int, map_seed: int) -> Battle:
        if self.terrain:
            return Battle.opening(self.terrain, seed, self.name)
        return Battle.opening(generated(map_seed), seed, f"tank:{map_seed}")


def is_tank(word: object) -> bool:
    """Whether a position's first word names the tank game, or a saved battle."""
    if re.match(r"(?i)\s*tank(:|\s|$)", text := str(word)):
        return True
    if not (exists(text) and Path(text).expanduser().is_file()):
        return False
    try:
        with Path(text).expanduser().open("rb") as file:
            return _KIND.encode() in file.read(300).replace(b"\0", b"")
    except OSError:
        return False


def theatre(spec: str) -> Theatre:
    """`tank`, `tank:MAPFILE`, `tank:SEED` for a generated map, or `tank:random`."""
    family, _, source = (part.strip() for part in spec.partition(":"))
    if family.lower() != "tank":
        raise InputError(f"Expected tank, tank:MAPFILE, tank:SEED or tank:random, not {quoted(spec)}.")
    if not source:
        return Theatre("tank", read_map(resources.files(__name__).joinpath("field.txt").read_text()))
    if not exists(source) and re.fullmatch(r"(?i)random|\d{1,19}", source):
        return Theatre(f"tank:{source.lower()}", generated(int(source)) if source.isdigit() else None)
    text = decode(read_bytes(Path(source), MAX_MAP_BYTES), Path(source))
    try:
        return Theatre(f"tank:{source}", read_map(text))
    except InputError as error:
        raise type(error)(f"{quoted(source, 200)}: {error}") from None


def battle(
    source: str | Path = "tank", *moves: str, seed: int = 0, at: int | None = None, number: int = 1
) -> Battle:
    """A battle on a map, or a saved one, and then these moves. `seed` decides a new battle's coins.

    `at` stops after so many moves, and `number` picks a battle from a file of many.
    """
    if re.match(r"(?i)\s*tank(:|\s*$)", str(source)):
        start = theatre(str(source)).opening(whole_number(seed, "seed", 0), seed).play(*moves)
        return _stopped(start, at)
    text = decode(read_bytes(Path(source), _MAX_SAVED_BYTES), Path(source))
    try:
        return _stopped(_saved(text, number), at).play(*moves)
    except InputError as error:
        raise type(error)(f"{quoted(source, 200)}: {error}") from None


def write_battle(fought: Battle) -> str:
    """With the map itself, since its file may change."""
    stored = {"format": FORMAT_VERSION, "kind": _KIND, "game": fought.name, "seed": fought.seed}
    return json.dumps(stored | {"map": write_map(fought.terrain), "moves": fought.moves}) + "\n"


def _saved(text: str, number: int) -> Battle:
    starts = [found.start() for found in re.finditer(r"(?m)^\{", text)] or [0]
    try:
        stored = json.JSONDecoder().raw_decode(
            text, starts[whole_number(number, "--game", 1, len(starts)) - 1]
        )[0]
        if stored["format"] > FORMAT_VERSION:
            raise InputError(f"it has format {quoted(stored['format'])}, which needs a newer hexanalog.")
        start = Battle.opening(
            read_map(stored["map"]), whole_number(stored["seed"], "its seed", 0), str(stored["game"])
        )
        return start.play(*stored["moves"])
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError("it is not a whole saved battle.") from None


def _stopped(fought: Battle, at: int | None) -> Battle:
    return fought if at is None else fought.at(whole_number(at, "--at", 0, len(fought.moves)))
