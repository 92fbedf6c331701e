"""A position as JSON that stands on its own: a user's graph is copied in, since its file may change."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from hexanalog.basics.errors import InputError
from hexanalog.formats.graphs import game_from_rows
from hexanalog.formats.position_text import game
from hexanalog.games.base import Game
from hexanalog.games.graph import GraphGame
from hexanalog.games.position import Position
from hexanalog.games.switching import SwitchingGame


def game_to_json(board: Game) -> dict[str, Any]:
    stored: dict[str, Any] = {"game": board.name}
    if isinstance(board, SwitchingGame):
        stored["first"] = board.first
    if isinstance(board, GraphGame):
        stored["graph"] = {"links": board.links, "nodes": board.nodes, "terminals": board.terminals}
    return stored


def position_to_json(position: Position) -> dict[str, Any]:
    board, stored = position.game, game_to_json(position.game)
    if (origin := position.origin) != board.start():
        stored["setup"] = {"stones": origin.stones, "to_play": board.players[origin.mover]}
    return stored | {"moves": position.moves}


def position_from_json(stored: Mapping[str, Any]) -> Position:
    board = game_from_json(stored)
    origin = board.setup(**stored["setup"]) if "setup" in stored else board.start()
    return origin.play(*stored["moves"])


def game_from_json(stored: Mapping[str, Any]) -> Game:
    name = stored["game"]
    if not name.strip().lower().startswith("graph"):
        return game(name, first=stored.get("first"))
    if "graph" not in stored:
        raise InputError("it names a graph, but doesn't hold it.")
    graph = stored["graph"]
    bare = game_from_rows(graph["links"], graph["terminals"])
    source = name.partition(":")[2]
    whole = GraphGame.from_links(bare.links, bare.terminals, nodes=graph["nodes"], source=source)
    return replace(whole, first=stored.get("first", "cut"))
