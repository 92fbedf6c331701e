"""Options that mean the same in every command, and what they turn into."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, TypedDict

import typer

import hexanalog as ha
from hexanalog.basics.errors import InputError
from hexanalog.basics.phrases import printable, quoted
from hexanalog.basics.quantities import parse_ohms, parse_volts
from hexanalog.formats.position_text import split_moves, starter
from hexanalog.games.switching import SwitchingGame
from hexanalog.hardware.kit import Kit

_RECORDS, _GRAPHS, PARTS, _WORK = "Records", "Switching games", "Parts", "Where the work runs"

_POSITION = typer.Argument(
    metavar="POSITION",
    help="A game and its moves (`hex:7 d4 c5`, `birdcage:4`, `graph:FILE`), or a record's path, link or `-`.",
    show_default=False,
)
PositionWords = Annotated[list[str], _POSITION]
PositionOrMoves = Annotated[list[str] | None, _POSITION]
At = Annotated[int | None, typer.Option(metavar="N", help="Stop after N moves.", rich_help_panel=_RECORDS)]
Number = Annotated[
    int | None,
    typer.Option("--game", metavar="N", help="Pick a game from a file of many.", rich_help_panel=_RECORDS),
]
First = Annotated[
    str | None,
    typer.Option(metavar="PLAYER", help="Who starts: cut (the default) or short.", rich_help_panel=_GRAPHS),
]
Terminals = Annotated[
    tuple[str, str] | None,
    typer.Option(
        metavar="A B",
        help="A graph's terminals, if not alpha and beta. B is ground.",
        rich_help_panel=_GRAPHS,
    ),
]
Ohms = Annotated[
    str,
    typer.Option(
        metavar="VALUE", help="The standard resistor: 470, 4k7, 1M (a megohm).", rich_help_panel=PARTS
    ),
]
Volts = Annotated[
    str,
    typer.Option(
        metavar="VALUE", help="The supply. Hex's rails are at plus and minus this.", rich_help_panel=PARTS
    ),
]
Supply = Annotated[str, typer.Option(metavar="VALUE", help="The one supply's volts.", rich_help_panel=PARTS)]
Tolerance = Annotated[
    str, typer.Option(metavar="PERCENT", help="The resistors' tolerance.", rich_help_panel=PARTS)
]
KitFolder = Annotated[
    Path | None,
    typer.Option(
        "--kit", metavar="DIR", help="Use this kit's parts and holes. POSITION may then be moves alone."
    ),
]
Settings = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="PART=VALUE",
        help="Change one resistor: `R_c3=4k7`. Repeatable.",
        rich_help_panel=PARTS,
    ),
]
Solver = Annotated[str, typer.Option(metavar="NAME", help="auto, ngspice, ideal or exact.", parser=str.lower)]
Seed = Annotated[int, typer.Option(metavar="S", min=0, help="The same seed gives the same random draws.")]
Chart = Annotated[
    Path | None, typer.Option("--plot", metavar="FILE", help="Write a chart: .svg, .png or .pdf.")
]
Seconds = Annotated[float, typer.Option(metavar="S", help="Give up with `unknown` after this long.")]
Megabytes = Annotated[int, typer.Option(metavar="MB", help="The memory that the search may use.")]
Jobs = Annotated[int, typer.Option(metavar="J", help="Processes to share the work.", rich_help_panel=_WORK)]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Work on this Dask cluster instead.", rich_help_panel=_WORK),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
Force = Annotated[
    bool, typer.Option("--force", help="Replace an output file even if it may hold your edits.")
]


def output(words: str) -> Any:
    return typer.Option("--output", "--out", "-o", metavar="FILE", help=words)


class Values(TypedDict):
    ohms: float
    volts: float
    parts: dict[str, float]


def part_values(ohms: str, volts: str, settings: Sequence[str] | None) -> Values:
    parts = {}
    for setting in settings or ():
        name, _, value = setting.rpartition("=")
        if not name:
            raise InputError(f"--set takes PART=VALUE, as in R_c3=4k7, not {quoted(setting)}.")
        parts[name] = parse_ohms(value, f"--set {printable(name)}")
    return Values(ohms=parse_ohms(ohms, "--ohms"), volts=parse_volts(volts, "--volts"), parts=parts)


def setting_up(
    words: Sequence[str] | None,
    kit: Kit | None,
    values: Values,
    terminals: tuple[str, str] | None,
    first: str | None,
    at: int | None,
    number: int | None,
) -> tuple[ha.Position, Values]:
    """The position and the parts. A kit brings its own, and takes moves without a game before them."""
    if kit is None:
        if not words:
            raise InputError("Missing argument POSITION: a game and its moves, as in hex:7 d4 c5.")
        return ha.position(*words, at=at, number=number, terminals=terminals, first=first), values
    if values != Values(ohms=1, volts=1, parts={}):
        raise InputError("--kit takes its values from the kit, so it can't go with --ohms, --volts or --set.")
    game, words = kit.position.game, words or []
    if words and re.search(r"[:/]|\.[a-z]{3,4}$|^-$", words[0]) and game.find_site(words[0]) is None:
        if isinstance(game, SwitchingGame) and ":" in words[0]:
            first = starter(words, first) or game.first
            terminals = terminals or (game.terminals if words[0].lower().startswith("graph") else None)
        position = ha.position(*words, at=at, number=number, terminals=terminals, first=first)
    else:
        position = kit.position.play(*list(split_moves(game, words))[:at])
    kit.changes(position)  # refuses a position that the kit can't reach
    return position, Values(ohms=kit.bench.ohms, volts=kit.supply, parts=dict(kit.bench.parts))
