from pathlib import Path
from typing import Annotated

import typer

import hexanalog as ha
from hexanalog.basics.errors import InputError
from hexanalog.cli import options, tank
from hexanalog.cli.output import deliver, notice_misnamed, print_json
from hexanalog.formats.records import kind_for, listed_records
from hexanalog.formats.records.record import contents
from hexanalog.formats.tank import battle_contents, is_tank
from hexanalog.views.report import position_json


def export(
    context: typer.Context,
    words: options.PositionWords,
    output: Annotated[
        Path | None,
        options.output("Write it here, and not to the screen."),
    ] = None,
    kind: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="KIND",
            help="sgf, link (hexworld), json (any game) or map (tank).",
            parser=str.lower,
        ),
    ] = None,
    listing: Annotated[bool, typer.Option("--list", help="List the games in a file of many.")] = False,
    at: options.At = None,
    number: options.Number = None,
    first: options.First = None,
    terminals: options.Terminals = None,
    as_json: options.Json = False,
    force: options.Force = False,
) -> None:
    """Write a game as SGF, as a hexworld link or as JSON.

    Example: `hexanalog export hex:7 d4 c5 --format link`
    """
    if listing:
        if output or kind:
            raise InputError("--list only prints, so it can't go with --output or --format.")
        games = battle_contents(words[0]) if is_tank(words[0]) else contents(listed_records(words))
        if as_json:
            print_json({"games": games})
        for entry in [] if as_json else games:
            print("{number:>6}  {game:<9} {moves:>3} moves  {title}".format(**entry).rstrip())
        return
    if is_tank(words[0]):
        tank.export(context, output)
        return
    position = ha.position(*words, at=at, number=number, terminals=terminals, first=first)
    text = ha.to_record(position, kind := kind or kind_for(output, position.game))
    notice_misnamed(output, kind)
    deliver(text, output, position_json(position) | {"record": text} if as_json else None, force=force)
