"""Positions as the page names them. A request is a stranger's text, so it is bounded and opens no file."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, TypeVar

from hexanalog.basics.errors import InputError, TooLargeError, notify
from hexanalog.basics.phrases import printable, quoted
from hexanalog.formats.graphs import game_from_text
from hexanalog.formats.records import position as read_position
from hexanalog.formats.records import to_record
from hexanalog.games.graph import GraphGame
from hexanalog.games.position import Position
from hexanalog.games.switching import SwitchingGame
from hexanalog.machines.read import read

MAX_SITES, MAX_GRAPH_NODES, MAX_GRAPH_LINKS, MAX_MOVES, MAX_TEXT = 700, 40, 150, 1_500, 30_000
_SHORT_FIRST = re.compile(r"(?i)\sfirst=short\b")
_MOVE_LIST = re.compile(r"(?i)(1\.\s*)?[a-z]\d+\b")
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
    first = "short" if _SHORT_FIRST.search(text) and not text.startswith("{") else None
    return _bounded(read_position(_SHORT_FIRST.sub("", text) if first else text, first=first))


def opened(request: Request) -> dict[str, Any]:
    """A pasted position or link, or a dropped record or graph."""
    text = field(request, "text", str, "").strip()
    position: Position | None
    if request.get("is_file") is not True and "\n" not in text:
        if _MOVE_LIST.match(text):
            raise InputError("Those moves could be on any board. Name the game first, as in: hex:11 a1 b2.")
        return {"position": address(parsed(text))}
    try:
        position = read_position(f"\n{text}")
    except InputError as error:
        position = None
        with suppress(InputError):
            position = game_from_text(text, None, "").start()
            notify("The file is read as a graph from alpha to beta.")
        if position is None:
            cause = str(error).partition("': ")[2] or str(error)
            if "no record" in cause:
                cause += " A graph needs one link a line, and terminals named alpha and beta."
            raise InputError(f"Can't open that: {cause}") from None
    return {"position": address(_bounded(position))}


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


def after_action(request: Request, shown: Position, solver: str) -> Position | None:
    """None if the request asks for no change."""
    game, player = shown.game, field(request, "player", str, "")
    match field(request, "action", str, ""):
        case "":
            return None
        case "play":
            return _bounded(shown.play(field(request, "site", str, "")))
        case "machine":
            return shown.play(move) if (move := read(shown, solver).move) else None
        case "stone":
            site = game.find_site(name := field(request, "site", str, ""))
            if site is None:
                raise InputError(f"{quoted(name)} is no site of {printable(game.name)}.")
            name = game.sites[site]
            stones = {
                owner: [other for other in sites if other != name] for owner, sites in shown.stones.items()
            }
            owner = game.players[game.player_index(player)]
            stones[owner] += [] if name in shown.stones[owner] else [name]
            return game.setup(stones, game.players[shown.mover])
        case "turn":
            return game.setup(shown.stones, game.players[1 - shown.mover])
        case other:
            raise InputError(f"There is no action {quoted(other)}.")


def _bounded(position: Position) -> Position:
    game = position.game
    if isinstance(game, GraphGame) and (
        len(game.nodes) > MAX_GRAPH_NODES or len(game.links) > MAX_GRAPH_LINKS
    ):
        raise TooLargeError(
            f"The workbench takes graphs of up to {MAX_GRAPH_NODES} nodes and {MAX_GRAPH_LINKS} links."
        )
    if len(game.site_names) > MAX_SITES or len(position.moves) > MAX_MOVES:
        raise TooLargeError(
            f"{printable(game.name)} is too large for the workbench: the limit is {MAX_SITES} sites."
        )
    return position
