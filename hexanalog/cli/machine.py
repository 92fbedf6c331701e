from pathlib import Path
from typing import Annotated

from hexanalog.basics.errors import notify
from hexanalog.basics.files import SCREEN
from hexanalog.basics.phrases import printable
from hexanalog.basics.quantities import parse_ohms, si
from hexanalog.cli import options
from hexanalog.cli.output import deliver, notice_misnamed
from hexanalog.machines.design import game_resistors
from hexanalog.machines.files.writing import machine_json, machine_text
from hexanalog.machines.machine import STANDARD_NAME, Machine, Parts, name_from_file
from hexanalog.views import terminal
from hexanalog.views.machine import show_machine

_SLOW_BRANCHES = 20_000


def machine(
    which: options.WhichGame,
    changed: options.ChangedMachine,
    output: Annotated[Path | None, options.output("Write it as JSON that you can edit.")] = None,
    as_json: options.Json = False,
    force: options.Force = False,
) -> None:
    """Describe a machine, or write it as a file to make your own.

    A value is in ohms, and stands beside the standard resistor. The file keeps that, and the supply.

    Example: `hexanalog machine hex:5 --set R_c3_d3=5 -o mine.json`
    """
    chosen = changed.which.for_game(which.game()).with_parts(changed.parts)
    _warn_of_large_parts(chosen, changed.parts)
    if output and output != SCREEN and output.stem != STANDARD_NAME:
        chosen = chosen.with_name(name_from_file(output))
    notice_misnamed(output, "json")
    if output or as_json:
        with terminal.progress("Writing the machine", shown=len(chosen.wiring.names) > _SLOW_BRANCHES):
            report = {"machine": chosen.name} | machine_json(chosen) if as_json else None
            text = machine_text(chosen)
        deliver(text, output, report, force=force, precious=True)
    else:
        show_machine(terminal.console(), chosen)


def _warn_of_large_parts(chosen: Machine, parts: Parts) -> None:
    """Someone who types 4k7 is most likely thinking of a kit's 10 kΩ, and not of 1 Ω."""
    if chosen.chosen_ohms is not None or game_resistors(chosen.game, chosen.wiring).any():
        return
    for name, value in parts.items():
        ohms = parse_ohms(value)
        if ohms >= 100:
            notify(
                f"{printable(name)} has {si(ohms, 'Ω')} beside standard resistors of 1 Ω, and a kit keeps "
                "that proportion. To set it beside others, give `ohms`."
            )
