"""Games in JSON: PlayHex's, our own saved games, and what `inspect --json` prints."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from hexanalog.basics.errors import InputError, check_format, if_malformed
from hexanalog.basics.phrases import printable
from hexanalog.formats.position_json import game_from_json, position_to_json
from hexanalog.formats.position_text import split_moves
from hexanalog.formats.records.record import LazyRecord, Move, Record, Setup, check_game_count, hex_board
from hexanalog.games.base import Game
from hexanalog.games.position import Position

FORMAT_VERSION = 1
RESULTS_KIND = "hexanalog match"
_ABOUT = {"playerred": "PB", "playerblue": "PW", "date": "DT"}
OWN_KEYS = {"format", "game", "first", "graph", "setup", "moves", "machine", *_ABOUT}
START = re.compile(r'(?:\[\s*+)?\{\s*+(?:"|\Z)')


def read_json(text: str) -> list[LazyRecord]:
    """One object, a list of them, or one on each line."""
    games: list[Any] = []
    at, decoder = 0, json.JSONDecoder()
    while start := START.search(text, at):
        try:
            value, at = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            ends = "Unterminated" in error.msg or not re.search(r"[\]}]", text[error.pos :])
            cause = "is cut short" if ends else "is broken"
            raise InputError(f"line {error.lineno}, column {error.colno}: the JSON {cause}.") from None
        except (RecursionError, ValueError):
            raise InputError("the JSON is nested too deeply, or holds a number that is too long.") from None
        if isinstance(value, dict) and value.get("kind") == RESULTS_KIND:
            raise InputError(
                "it holds a match's results. `match --records FILE` writes its games as records."
            )
        if isinstance(value, dict) and isinstance(value.get("games"), list) and value["games"]:
            value = value["games"]
        games += value if isinstance(value, list) else [value]
        check_game_count(len(games))
    return [partial(_checked, game) for game in games]


def write_json(position: Position, machine: str) -> str:
    about = position.annotations.about if position.annotations else {}
    credit = {key: about[tag][0] for key, tag in _ABOUT.items() if tag in about}
    credit |= {"machine": machine} if machine else {}
    return json.dumps({"format": FORMAT_VERSION, **position_to_json(position), **credit}) + "\n"


def _checked(stored: Any) -> Record:
    with if_malformed("this JSON is no game. It needs `boardsize` and `moves`, as PlayHex writes them."):
        return _record({key.lower(): value for key, value in stored.items()})


def _record(stored: Mapping[str, Any]) -> Record:
    listed = stored["moves"] or []
    words = listed.replace(",", " ").split() if isinstance(listed, str) else [word + "" for word in listed]
    about = {tag: [str(stored[key])] for key, tag in _ABOUT.items() if stored.get(key)}
    if "boardsize" in stored:
        board = hex_board(str(stored["boardsize"]).removesuffix(".0"))
        names = " v. ".join(str(stored[key]) for key in ("playerred", "playerblue") if stored.get(key))
        moves = [Move(word.lower()) for word in split_moves(board, words)]
        return Record(board, moves, printable(names), about=about)
    check_format(stored.get("format", 0), FORMAT_VERSION)
    if stored["game"].partition(":")[0] == "tank":
        raise InputError(
            "it is a tank battle. Open it with ha.battle()."
            if "map" in stored
            else "it reports on a tank battle, but lacks its map. `export` saves a whole battle."
        )
    game = game_from_json(stored)
    setups = [_setup(game, stored["setup"])] if "setup" in stored else []
    record = Record(game, [*setups, *map(Move, words)], about=about)
    if "stones" not in stored:
        return record
    with suppress(InputError):  # a report doesn't say how its position was set up
        position = record.replay()
        stones = {player: list(sites) for player, sites in position.stones.items()}
        if (stones, position.to_play) == (stored["stones"], stored["to_play"]):
            return record
    return Record(game, [_setup(game, stored)])


def _setup(game: Game, stored: Mapping[str, Any]) -> Setup:
    sites = {game.player_index(side) + 1: list(map(str, names)) for side, names in stored["stones"].items()}
    return Setup(sites, game.player_index(stored["to_play"]) if stored["to_play"] else None)
