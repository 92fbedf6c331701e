"""Positions as the page names them. A request is a stranger's text, so it is bounded and opens no file."""

import re
from collections.abc import Mapping
from typing import Any, TypeVar

from hexanalog.basics.errors import InputError, TooLargeError, UnrecognisedError
from hexanalog.basics.phrases import printable, quoted, suggestion
from hexanalog.formats.records import position as read_position
from hexanalog.formats.records import to_record
from hexanalog.formats.tank import is_tank
from hexanalog.formats.tank.maps import HEADER
from hexanalog.games.graph import GraphGame
from hexanalog.games.position import Position, on_board, with_stone_toggled
from hexanalog.games.registry import GAMES
from hexanalog.games.switching import SwitchingGame
from hexanalog.machines.read import read

MAX_SITES, MAX_GRAPH_NODES, MAX_GRAPH_LINKS, MAX_MOVES, MAX_TEXT = 700, 40, 150, 1_500, 30_000
_HUGE = re.compile(r"(?i)\b(?!graph)[a-z]+:\s*(?:\d+\s*[x×]\s*)?0*[1-9]\d{2}")

Request = Mapping[str, Any]
Value = TypeVar("Value")


def field(request: Request, name: str, kind: type[Value], default: Value) -> Value:
    value = request.get(name)
    if value is not None and type(value) is not kind:
        raise InputError(f"The request's {name} must be of type {kind.__name__}, not {quoted(value)}.")
    return default if value is None else value


def parsed(text: str) -> Position:
    if len(text) > MAX_TEXT or _HUGE.search(text[:300]):
        raise TooLargeError(f"That is too large for the workbench, which goes up to {MAX_SITES} sites.")
    refuse_tank(text)
    try:
        return bounded(read_position(text))
    except UnrecognisedError:
        nearest = suggestion(re.split(r"[\s:\d]", text.strip())[0], GAMES)
        raise InputError(
            f"{quoted(text)} is no link, record or position.{nearest} "
            "A position is a game and its moves, as in hex:7 d4 c5."
        ) from None


def refuse_tank(text: str) -> None:
    if is_tank(text) or HEADER in text:
        raise InputError("Tank battles start from the Game menu. Saved ones open in `hexanalog play`.")


def address(position: Position) -> str:
    game = position.game
    if isinstance(game, GraphGame):
        return to_record(position, "json").strip()
    first = ["first=short"] if isinstance(game, SwitchingGame) and game.first == "short" else []
    return " ".join([game.name, *first, *position.words()])


def located(request: Request) -> tuple[Position, Position]:
    """The whole game, and the position in it that the page shows."""
    whole = parsed(field(request, "position", str, "hex:7"))
    at = field(request, "at", int, len(whole.moves))
    return whole, whole if at >= len(whole.moves) else whole.origin.play(*whole.moves[: max(at, 0)])


def after_action(request: Request, shown: Position) -> Position | None:
    """None if the request asks for no change."""
    match field(request, "action", str, ""):
        case "":
            return None
        case "play":
            return bounded(shown.play(field(request, "site", str, "")))
        case "machine":
            return shown.play(move) if (move := read(shown).move) else None
        case "stone":
            return with_stone_toggled(
                shown, field(request, "site", str, ""), field(request, "player", str, "")
            )
        case "turn":
            return on_board(shown.game, shown.board, 1 - shown.mover)
        case other:
            raise InputError(f"There is no action {quoted(other)}.")


def bounded(position: Position) -> Position:
    game = position.game
    if isinstance(game, GraphGame):
        check_graph_size(len(game.nodes), len(game.links))
    if len(game.site_names) > MAX_SITES or len(position.moves) > MAX_MOVES:
        raise TooLargeError(
            f"{printable(game.name)} is too large for the workbench: the limit is {MAX_SITES} sites."
        )
    return position


def check_graph_size(nodes: int, links: int) -> None:
    if nodes > MAX_GRAPH_NODES or links > MAX_GRAPH_LINKS:
        raise TooLargeError(
            f"The workbench takes graphs of up to {MAX_GRAPH_NODES} nodes and {MAX_GRAPH_LINKS} links."
        )
