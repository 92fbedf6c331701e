"""Options that mean the same in every command, and what they turn into."""

import json
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, TypedDict

import typer

from hexanalog.basics.errors import InputError, printable, quoted
from hexanalog.basics.files import check_writable, write_atomically
from hexanalog.basics.quantities import parse_ohms, parse_volts
from hexanalog.views.report import FORMAT_VERSION

_GRAPHS, _PARTS = "Switching games", "Parts"

PositionWords = Annotated[
    list[str],
    typer.Argument(
        metavar="POSITION",
        help="A game and its moves: `hex:7 d4 c5`, `hex:8x5`, `birdcage:4 a1` or `graph:FILE`.",
        show_default=False,
    ),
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
        metavar="VALUE", help="The standard resistor: 470, 4k7, 1M (a megohm).", rich_help_panel=_PARTS
    ),
]
Volts = Annotated[
    str,
    typer.Option(
        metavar="VALUE", help="The supply. Hex's rails are at plus and minus this.", rich_help_panel=_PARTS
    ),
]
Settings = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="PART=VALUE",
        help="Change one resistor: `R_c3=4k7`. Repeatable.",
        rich_help_panel=_PARTS,
    ),
]
Solver = Annotated[str, typer.Option(metavar="NAME", help="auto, ngspice, ideal or exact.", parser=str.lower)]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
Force = Annotated[
    bool, typer.Option("--force", help="Replace an output file even if it may hold your edits.")
]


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


def print_json(report: Mapping[str, Any]) -> None:
    print(json.dumps({"format": FORMAT_VERSION, **report}, allow_nan=False))


def write_outputs(outputs: Sequence[tuple[Path, bytes]], *, force: bool) -> None:
    """Check every file before writing any, so that a refusal leaves all as they were."""
    if len({path.resolve() for path, _ in outputs}) < len(outputs):
        raise InputError(f"Two outputs would go to the same file, {quoted(outputs[0][0], 200)}.")
    for path, data in outputs:
        check_writable(path, data, force=force)
    for path, data in outputs:
        write_atomically(path, data, force=force)
        print(f"Wrote {printable(str(path))}", file=sys.stderr)
