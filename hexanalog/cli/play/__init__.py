import contextlib
import shlex
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

import hexanalog as ha
from hexanalog.basics.errors import InputError, TooLargeError
from hexanalog.basics.phrases import printable, quoted
from hexanalog.cli import options
from hexanalog.cli.output import print_json
from hexanalog.cli.play import battle
from hexanalog.cli.play.opponents import AtTheBench, Simulation
from hexanalog.cli.play.sitting import HELP, Sitting
from hexanalog.formats.tank import is_tank
from hexanalog.hardware.meter import read_kit
from hexanalog.machines.registry import machine_for
from hexanalog.machines.swap_rule import MAX_SWAP_SITES
from hexanalog.solvers.registry import choose_solver
from hexanalog.views import terminal
from hexanalog.views.report import position_json


def play(
    context: typer.Context,
    words: options.PositionOrMoves = None,
    side: Annotated[
        str | None,
        typer.Option(
            "--as",
            metavar="PLAYER",
            help="Your side: one of the players, or in tank `both`. By default you move next.",
        ),
    ] = None,
    field: Annotated[bool, typer.Option("--field", help="Show the field from the start.")] = False,
    swap: Annotated[
        bool, typer.Option("--swap", help="The second player may take the first move over.")
    ] = False,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep the game here after every move: .sgf or .json.")
    ] = None,
    kit_folder: options.KitFolder = None,
    solver: options.Solver = "auto",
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
    """Play against the machine. Start from the empty board, any position, or a saved game.

    Example: `hexanalog play hex:7 --as white --swap --save game.sgf`
    """
    if words and is_tank(words[0]):
        battle.play(context, save)
        return
    kit = ha.open_kit(kit_folder) if kit_folder else None
    position, values = options.setting_up(
        words, kit, options.part_values(ohms, volts, settings), terminals, first, at, number
    )
    game = position.game
    human = side.lower() if side else position.to_play or game.players[0]
    if human not in game.players:
        raise InputError(f"--as must be {' or '.join(game.players)}, not {quoted(side)}.")
    if swap and len(game.site_names) > MAX_SWAP_SITES:
        raise TooLargeError(
            f"{printable(game.name)} is too large for --swap: the limit is {MAX_SWAP_SITES} sites."
        )
    given = {"--solver": solver, "--ohms": ohms, "--volts": volts, "--kit": str(kit_folder or "")}
    flags = [(flag, value) for flag, value in given.items() if value not in ("auto", "1", "")]
    flags += [("--set", part) for part in settings or ()]

    solver = choose_solver(solver, machine_for(game).node_count)
    out = terminal.console(stderr=as_json)
    if kit:
        opponent: Simulation = AtTheBench(partial(read_kit, kit, solver=solver), kit, solver, out)
    else:
        opponent = Simulation(partial(ha.read, solver=solver, **values))
    opponent.read(position)  # a bad part or a missing solver must stop the game before it starts

    sitting = Sitting(position, human, opponent, out, field=field, swap=swap)
    if save:
        sitting.save_to(save, force=force)
    out.print(f"You are {human}; the machine is {'on your bench' if kit else f'solved by {solver}'}. {HELP}")
    try:
        with contextlib.suppress(EOFError):
            sitting.run()
    except KeyboardInterrupt:
        sitting.rescue()
        raise
    finally:
        now = sitting.position
        if not now.winner and now.moves:
            if sitting.file:
                again = [str(sitting.file), "--save", str(sitting.file)]
            else:
                again = (
                    [*now.moves[len(kit.position.moves) :]]
                    if kit
                    else [game.name, *now.words(), *game.options]
                )
            again += ["--as", sitting.human, *chain(*flags), *["--swap"] * (swap and len(now.moves) < 2)]
            out.print(f"\nTo go on: hexanalog play {printable(shlex.join(again))}", soft_wrap=True)
    if as_json:
        print_json(position_json(sitting.position) | {"human": sitting.human, "solver": solver})
