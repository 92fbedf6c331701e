"""Games in JSON: PlayHex's, our own saved games, and what `inspect --json` prints."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from hexanalog.basics.errors import InputError, check_format, if_malformed
from hexanalog.basics.phrases import printable
from hexanalog.formats.json_syntax import syntax_error
from hexanalog.formats.position_json import game_from_json, position_to_json
from hexanalog.formats.position_text import split_moves
from hexanalog.formats.records.collection import check_game_count
from hexanalog.formats.records.notes import kept_about
from hexanalog.formats.records.record import LazyRecord, Move, Record, Setup, Step, hex_board
from hexanalog.games.base import Game
from hexanalog.games.position import Position

FORMAT_VERSION = 1
RESULTS_KIND = "hexanalog match"
# Our entries, which are PlayHex's too, and SGF's property for each.
ABOUT = {"playerred": "PB", "playerblue": "PW", "date": "DT"}
OWN_KEYS = {"format", "game", "first", "graph", "setup", "moves", "machine", *ABOUT}
START = re.compile(r'(?:\[\s*+)?\{\s*+(?:["“”„]|\Z)')


def read_json(text: str) -> list[LazyRecord]:
    """One object, a list of them, or one on each line."""
    games: list[Any] = []
    end = 0
    while start := START.search(text, end):
        try:
            value, end = json.JSONDecoder().raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            raise syntax_error(error) from None
        except (RecursionError, ValueError):
            raise InputError("the JSON is nested too deeply, or holds a number that is too long.") from None
        games += _games_in(value)
        check_game_count(len(games))
    return [partial(_record, game) for game in games]


def write_json(position: Position, machine: str) -> str:
    stored = {"format": FORMAT_VERSION, **position_to_json(position)}
    about = kept_about(position)
    stored |= {key: about[name][0] for key, name in ABOUT.items() if name in about}
    if machine:
        stored["machine"] = machine
    return json.dumps(stored) + "\n"


def _games_in(value: list[Any] | dict[str, Any]) -> list[Any]:
    if isinstance(value, list):
        return value
    if value.get("kind") == RESULTS_KIND:
        raise InputError("it holds a match's results. `match --records FILE` writes its games as records.")
    games = value.get("games")
    return games if games and isinstance(games, list) else [value]


def _record(given: Any) -> Record:
    with if_malformed("this JSON is no game. It needs `boardsize` and `moves`, as PlayHex writes them."):
        stored = {key.lower(): value for key, value in given.items()}
        about = {name: [str(stored[key])] for key, name in ABOUT.items() if stored.get(key)}
        record = _playhex_record(stored) if "boardsize" in stored else _own_record(stored)
        names = " v. ".join(about[name][0] for name in ("PB", "PW") if name in about)
        return replace(record, title=printable(names), about=about)


def _moves(stored: Mapping[str, Any]) -> list[str]:
    moves = stored["moves"] or []
    if isinstance(moves, str):
        return moves.replace(",", " ").split()
    if not all(isinstance(move, str) for move in moves):
        raise TypeError
    return list(moves)


def _playhex_record(stored: Mapping[str, Any]) -> Record:
    board = hex_board(str(stored["boardsize"]).removesuffix(".0"))
    return Record(board, [Move(word.lower()) for word in split_moves(board, _moves(stored))])


def _own_record(stored: Mapping[str, Any]) -> Record:
    steps: list[Step] = [Move(word) for word in _moves(stored)]
    check_format(stored.get("format", 0), FORMAT_VERSION)
    if stored["game"].partition(":")[0] == "tank":
        if "map" in stored:
            raise InputError("it is a tank battle. Open it with ha.battle().")
        raise InputError("it reports on a tank battle, but lacks its map. `export` saves a whole battle.")
    game = game_from_json(stored)
    if "setup" in stored:
        steps.insert(0, _setup(game, stored["setup"]))
    record = Record(game, steps)
    # A report has the stones, but doesn't say how its position was set up.
    if "stones" in stored and not _leads_to_stones(record, stored):
        return Record(game, [_setup(game, stored)])
    return record


def _leads_to_stones(record: Record, report: Mapping[str, Any]) -> bool:
    try:
        position = record.replay()
    except InputError:
        return False
    stones = {player: list(sites) for player, sites in position.stones.items()}
    return bool(stones == report["stones"] and position.to_play == report["to_play"])


def _setup(game: Game, stored: Mapping[str, Any]) -> Setup:
    sites = {game.player_index(side) + 1: list(map(str, names)) for side, names in stored["stones"].items()}
    return Setup(sites, game.player_index(stored["to_play"]) if stored["to_play"] else None)
