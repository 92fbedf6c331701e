from pathlib import Path
from typing import Annotated

import typer

import hexanalog as ha
from hexanalog.basics.errors import InputError
from hexanalog.circuits.deck import check_deck_size
from hexanalog.cli import options, tank
from hexanalog.cli.output import deliver, notice_misnamed
from hexanalog.formats.tank import is_tank
from hexanalog.machines.registry import machine_for
from hexanalog.views.report import position_json


def netlist(
    context: typer.Context,
    words: options.PositionWords,
    output: Annotated[
        Path | None,
        options.output("Write the deck here, and not to the screen."),
    ] = None,
    dialect: Annotated[
        str, typer.Option(metavar="NAME", help="ngspice or gnucap.", parser=str.lower)
    ] = "ngspice",
    ohms: options.Ohms = "1",
    volts: options.Volts = "1",
    settings: options.Settings = None,
    at: options.At = None,
    number: options.Number = None,
    first: options.First = None,
    terminals: options.Terminals = None,
    as_json: options.Json = False,
    force: options.Force = False,
) -> None:
    """Export a position as a SPICE deck that you can run and edit.

    Example: `hexanalog netlist birdcage:2 -o bridge.cir`, then `ngspice -b bridge.cir`
    """
    notice_misnamed(output, "deck")
    if words and is_tank(words[0]):
        tank.netlist(context, output)
        return
    position = ha.position(*words, at=at, number=number, terminals=terminals, first=first)
    values = options.part_values(ohms, volts, settings)
    machine = machine_for(position.game)
    check_deck_size(machine.node_count)
    if machine.shorts_supply(position):
        raise InputError(
            f"The game is over: {position.winner} has won. That shorts the supply, so there is no deck."
        )
    deck = ha.circuit(position, **values).to_spice(dialect)
    deliver(deck, output, position_json(position) | {"deck": deck} if as_json else None, force=force)
